//! A tool's members beside its name, its description and its schema.

use super::rewrite::Keywords;
use crate::check::check;
use crate::json::Json;
use crate::schema::Annotated;

type Test = fn(&Json) -> bool;

/// Each member that only some providers take, with what it must be.
const MEMBERS: [(&str, &str, Test); 10] = [
    ("allowed_callers", "an array of strings", |it| is_list_of(it, is_string)),
    ("annotations", "an object with a string title and boolean hints", are_annotations),
    ("cache_control", "an object with a `type`", |it| it.get("type").is_some_and(is_string)),
    ("defer_loading", "a boolean", |it| it.as_bool().is_some()),
    ("eager_input_streaming", "a boolean", |it| it.as_bool().is_some()),
    ("icons", "an array of objects, each with a `src`", |it| {
        is_list_of(it, |icon| icon.get("src").is_some_and(is_string))
    }),
    ("input_examples", "an array of objects", |it| is_list_of(it, |it| it.as_object().is_some())),
    ("short_description", "a string", is_string),
    ("title", "a string", is_string),
    ("_meta", "an object", |it| it.as_object().is_some()),
];

/// Whether some provider is known to take a tool's member of this name.
#[inline]
pub(super) fn is_optional_member(key: &str) -> bool {
    MEMBERS.iter().any(|(known, ..)| *known == key)
}

/// Adds `members` to the `entry` of a tool. One of the wrong type would fail the whole request.
#[inline]
pub(super) fn add(
    entry: &mut Keywords,
    members: Keywords,
    input: &Annotated,
) -> Result<(), String> {
    for (key, value) in &members.0 {
        if entry.has(key) {
            return Err(format!("its {key:?} is not for a program to set"));
        }
        if let Some((_, wanted, _)) = MEMBERS.iter().find(|(it, _, fits)| key == it && !fits(value))
        {
            return Err(format!("its `{key}` must be {wanted}"));
        }
        let examples = value.as_array().filter(|_| key == "input_examples");
        for (position, example) in examples.into_iter().flatten().enumerate() {
            if let Err(error) = check(&input.graph, input.root, &example.to_string()) {
                let fault = &error.faults()[0];
                return Err(format!("its `input_examples/{position}` is no valid call: {fault}"));
            }
        }
    }
    entry.0.extend(members.0);
    Ok(())
}

#[inline]
fn is_string(json: &Json) -> bool {
    json.as_str().is_some()
}

#[inline]
fn is_list_of(json: &Json, fits: Test) -> bool {
    json.as_array().is_some_and(|items| items.iter().all(fits))
}

#[inline]
fn are_annotations(annotations: &Json) -> bool {
    let hints = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];
    annotations.as_object().is_some()
        && annotations.get("title").is_none_or(is_string)
        && hints.iter().filter_map(|hint| annotations.get(hint)).all(|it| it.as_bool().is_some())
}
