//! Respells what schema libraries write and providers refuse. It accepts no more afterwards.

use super::schema::{Members, both, is_anything, is_nothing, list, map, subschemas_mut};
use super::words;
use crate::check::check;
use crate::json::Json;
use crate::schema::{Compiled, Pattern, Reading};

/// The constraints that a listed value may break.
const ON_SCALARS: [&str; 9] = [
    "pattern",
    "format",
    "minLength",
    "maxLength",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
];

/// A pattern applies to declared properties too, each of which then needs a copy of its schema.
const MAX_COPIES: usize = 2;

pub(super) fn tidy(mut schema: Json) -> Json {
    tidy_within(&mut schema, false);
    schema
}

/// `is_tested` is whether accepting less here could make the whole accept more.
fn tidy_within(schema: &mut Json, is_tested: bool) {
    let Json::Object(members) = schema else { return };
    let tests =
        members.iter().any(|(key, _)| ["not", "if", "oneOf", "contains"].contains(&key.as_str()));
    subschemas_mut(schema).into_iter().for_each(|inner| tidy_within(inner, is_tested || tests));
    let mut members = Members::from(std::mem::take(schema));
    if let Some(Json::String(source)) = members.get_mut("pattern")
        && let Some(portable) = Pattern::portable(source)
    {
        *source = portable;
    }
    patterns_for_keys(&mut members);
    if !is_tested {
        drop_impossible_properties(&mut members);
    }
    let is_possible = drop_impossible_values(&mut members)
        && drop_impossible_branches(&mut members)
        && !members.get("not").is_some_and(is_anything);
    *schema = if is_possible { members.into() } else { false.into() };
}

/// Returns whether any value is left.
pub(super) fn drop_impossible_values(schema: &mut Members) -> bool {
    let constraints = schema.0.iter().filter(|(key, _)| ON_SCALARS.contains(&key.as_str()));
    let constraints = Members(constraints.cloned().collect());
    let Some(Json::Array(values)) = schema.get_mut("enum") else { return true };
    if !constraints.is_empty()
        && let Ok(compiled) = Compiled::output(&constraints.into(), Reading::Strict)
    {
        values.retain(|value| check(&compiled.graph, compiled.root, &value.to_string()).is_ok());
    }
    !values.is_empty()
}

/// Returns whether any branch is left.
fn drop_impossible_branches(schema: &mut Members) -> bool {
    for key in ["anyOf", "oneOf"] {
        let Some(Json::Array(branches)) = schema.get_mut(key) else { continue };
        let before = branches.len();
        branches.retain(|branch| !is_nothing(branch));
        let only = match branches.as_slice() {
            [] => return false,
            [only] if before > 1 => Members::from(only.clone()),
            _ => continue,
        };
        let is_bare =
            schema.0.iter().all(|(name, _)| name == key || is_annotation(name) && !only.has(name));
        if is_bare {
            schema.take(key);
            schema.0.splice(0..0, only.0);
        }
    }
    true
}

fn is_annotation(keyword: &str) -> bool {
    super::schema::ANNOTATIONS.contains(&keyword)
}

/// A closed object refuses an undeclared member anyway. An open one says so in words.
fn drop_impossible_properties(schema: &mut Members) {
    let is_closed = !schema.has("patternProperties")
        && schema.get("additionalProperties").is_some_and(is_nothing);
    let required = list(schema.get("required")).to_vec();
    let Some(Json::Object(properties)) = schema.get_mut("properties") else { return };
    let is_refused = |(name, it): &mut (String, Json)| {
        is_nothing(it) && !required.iter().any(|key| key.as_str() == Some(name))
    };
    let refused: Vec<String> = properties
        .extract_if(.., is_refused)
        .map(|(name, _)| format!("Must not have `{name}`."))
        .collect();
    if !is_closed && !refused.is_empty() {
        words::describe(schema, &refused);
    }
}

/// One pattern for every key is a map, and other patterns get their portable form.
fn patterns_for_keys(schema: &mut Members) {
    let Some(Json::Object(patterns)) = schema.get_mut("patternProperties") else { return };
    if let [(source, every)] = patterns.as_slice()
        && Pattern::takes_every_line(source)
    {
        let every = every.clone();
        if map(schema.get("properties")).len() > MAX_COPIES {
            return;
        }
        schema.take("patternProperties");
        if let Some(Json::Object(properties)) = schema.get_mut("properties") {
            properties.iter_mut().for_each(|(_, it)| *it = both(std::mem::take(it), every.clone()));
        }
        return schema.set("additionalProperties", every);
    }
    let mut taken: std::collections::HashSet<String> =
        patterns.iter().map(|(source, _)| source.clone()).collect();
    for (source, _) in patterns {
        if let Some(portable) = Pattern::portable(source).filter(|it| taken.insert(it.clone())) {
            *source = portable;
        }
    }
}
