//! Notices parameters, tools and keywords that stand where they would be passed over in silence.

use toolcast_core::json::Json;

use super::keys::{SCHEMA_KEYS, WRAPPERS, has_name, has_schema, is_parameters_key, is_schema};
use super::value::{Member, Value, fold};
use crate::diagnostic::{Problem, misspelt};

/// Where other frameworks keep parameters, folded.
const FOREIGN_KEYS: [&str; 10] = [
    "args",
    "argsschema",
    "input",
    "inputs",
    "inputparameters",
    "parameterdefinitions",
    "parametersschema",
    "paramsoneof",
    "properties",
    "schema",
];

/// The keywords that constrain an object.
const OBJECT_KEYWORDS: [&str; 18] = [
    "additionalProperties",
    "allOf",
    "anyOf",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "else",
    "if",
    "maxProperties",
    "minProperties",
    "not",
    "oneOf",
    "patternProperties",
    "properties",
    "propertyNames",
    "required",
    "then",
    "unevaluatedProperties",
];

/// The error for a member that looks meant to hold the parameters, under a key that does not.
pub(super) fn stray_parameters(member: &Member<'_>) -> Option<Problem> {
    let Member { key, value } = member;
    let folded = fold(key);
    let is_about_output =
        ["output", "response", "result", "return"].iter().any(|word| folded.contains(word));
    if is_about_output || !matches!(value.json, Json::Object(_) | Json::Array(_)) {
        return None;
    }
    let known = [&SCHEMA_KEYS[..], &["params", "json_schema", "arguments"]].concat();
    let is_foreign = FOREIGN_KEYS.contains(&folded.as_str()) && !value.is_empty();
    let help = match misspelt(key, known) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if is_foreign || is_schema(value.json) && value.get("properties").is_some() => {
            "put the whole schema under `inputSchema`; for no parameters, give that `{}`".to_owned()
        }
        None => return None,
    };
    let message = format!("`{key}` is not a parameters key, so this tool would have no parameters");
    Some(member.error(message).help(help))
}

/// The error for a member that is no envelope, and yet has a tool somewhere in it.
pub(super) fn tool_under_unknown_key(member: &Member<'_>) -> Option<Problem> {
    let tool = first_tool(&member.value)?;
    let message = format!("`{}` holds a tool, but tools are not looked for there", member.key);
    let problem =
        member.error(message).help("list the tools under `tools`, or in a file of their own");
    let is_deeper = !std::ptr::eq(tool.json, member.value.json);
    Some(if is_deeper { problem.also(&tool.place, "the tool is here") } else { problem })
}

/// The error for tools beside the list that is read.
pub(super) fn second_list(member: &Member<'_>) -> Option<Problem> {
    // A saved request has a conversation, which may quote any tool.
    if ["messages", "input", "contents", "output"].contains(&member.key) {
        return None;
    }
    let member =
        first_list(member).or_else(|| first_tool(&member.value).map(|_| member.clone()))?;
    let message = format!("`{}` is a second list of tools, which is not read", member.key);
    Some(
        member
            .error(message)
            .help("move its tools into the first list, or into a file of their own"),
    )
}

/// The member, or one within it, whose key and value both say that it lists tools.
fn first_list<'a>(member: &Member<'a>) -> Option<Member<'a>> {
    let (key, value) = (fold(member.key), &member.value);
    // A request's choice names tools that are declared elsewhere.
    if key == "toolchoice" {
        return None;
    }
    if (key.ends_with("tools") || key.ends_with("functions") || key == "functiondeclarations")
        && lists_tools(value)
    {
        return Some(member.clone());
    }
    first_list_within(value)
}

fn first_list_within<'a>(value: &Value<'a>) -> Option<Member<'a>> {
    let in_members = value.members().find_map(|member| first_list(&member));
    in_members.or_else(|| value.items().find_map(|item| first_list_within(&item)))
}

/// Whether it is an array with a named entry, or a map from names to tools.
fn lists_tools(value: &Value<'_>) -> bool {
    let is_named = |entry: &Value<'_>| {
        let has_name_key = |json: &Json| json.get("name").is_some();
        has_name_key(entry.json)
            || WRAPPERS.iter().any(|key| entry.json.get(key).is_some_and(has_name_key))
    };
    let is_tool = |entry: &Value<'_>| {
        is_named(entry)
            || entry.members().any(|it| is_parameters_key(it.key) || it.key == "description")
    };
    value.items().any(|item| is_named(&item))
        || value.members().all(|it| it.value.json.as_object().is_some())
            && value.members().any(|it| is_tool(&it.value))
}

/// The warning for one page of a longer list.
pub(super) fn next_page(envelope: &Value<'_>) -> Option<Problem> {
    let cursor =
        envelope.members().find(|it| fold(it.key) == "nextcursor" && !it.value.is_empty())?;
    let problem = Problem::warning(
        &cursor.value.place,
        "this is one page of a longer list, so some tools may be missing",
    );
    Some(problem.at_key().help(format!("save the other pages too, and remove `{}`", cursor.key)))
}

fn first_tool<'a>(value: &Value<'a>) -> Option<Value<'a>> {
    if has_name(value.json) && has_schema(value.json) {
        return Some(value.clone());
    }
    let in_members = value.members().find_map(|member| first_tool(&member.value));
    in_members.or_else(|| value.items().find_map(|item| first_tool(&item)))
}

/// The error for a keyword that a misplaced brace has left outside the schema under `key`.
pub(super) fn keyword_beside(member: &Member<'_>, key: &str, schema: &Json) -> Option<Problem> {
    let folded = fold(member.key);
    let keyword = OBJECT_KEYWORDS.into_iter().find(|it| it.eq_ignore_ascii_case(&folded))?;
    let inside = schema.get(keyword);
    let is_declared = |name: &str| schema.get("properties").and_then(|it| it.get(name)).is_some();
    let is_lost = match (keyword, member.value.json) {
        (_, json) if inside.is_some_and(|inside| inside.same_value(json)) => false,
        ("required", Json::Array(names)) => {
            let enforced = inside.and_then(Json::as_array).unwrap_or_default();
            names.iter().any(|name| name.as_str().is_some() && !enforced.contains(name))
        }
        ("properties", Json::Object(members)) => members.iter().any(|(name, value)| {
            let own = inside.and_then(|inside| inside.get(name));
            constrains(value) && !own.is_some_and(|own| own.same_value(value))
        }),
        // A tool may also depend on packages, or on other tools.
        ("dependencies", Json::Object(members)) => {
            members.iter().any(|(name, _)| is_declared(name))
        }
        ("anyOf" | "oneOf" | "allOf", json) => json.as_array().is_some(),
        ("minProperties" | "maxProperties", json) => matches!(json, Json::Number(_)),
        ("additionalProperties" | "unevaluatedProperties", Json::Bool(open)) => *open,
        ("required", _) => false,
        (_, json) => json.as_object().is_some(),
    };
    is_lost.then(|| {
        let message = format!("`{}` is outside the schema, so it is not enforced", member.key);
        let respelt =
            if keyword == member.key { String::new() } else { format!(", as `{keyword}`") };
        member.error(message).help(format!("move it into `{key}`{respelt}"))
    })
}

/// Whether a member of `properties` is a schema, as against a tool's own settings.
fn constrains(json: &Json) -> bool {
    let keywords = ["$ref", "allOf", "anyOf", "const", "enum", "oneOf", "properties"];
    is_schema(json)
        || json.get("type").and_then(Json::as_array).is_some()
        || keywords.iter().any(|keyword| json.get(keyword).is_some())
}
