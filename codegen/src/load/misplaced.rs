//! Notices parameters, tools and keywords that stand where they would be passed over in silence.

use toolcast_runtime::__private::Json;

use super::tool::{SCHEMA_KEYS, has_schema, is_name, is_schema};
use super::value::{Member, Value, fold};
use crate::diagnostic::{Problem, nearest};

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

/// The error for a member that looks meant to hold the parameters, under a key that does not.
pub(super) fn stray_parameters(member: &Member<'_>) -> Option<Problem> {
    let Member { key, value } = member;
    let folded = fold(key);
    let is_about_output =
        ["output", "response", "result", "return"].iter().any(|word| folded.contains(word));
    if is_about_output || !matches!(value.json, Json::Object(_) | Json::Array(_)) {
        return None;
    }
    let known = SCHEMA_KEYS.into_iter().chain(["params", "json_schema", "arguments"]);
    let is_foreign = FOREIGN_KEYS.contains(&folded.as_str()) && !value.is_empty();
    let help = match nearest(key, known) {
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
pub(super) fn buried_tool(member: &Member<'_>) -> Option<Problem> {
    let tool = first_tool(&member.value)?;
    let message = format!("`{}` holds a tool, but tools are not looked for there", member.key);
    let problem =
        member.error(message).help("list the tools under `tools`, or in a file of their own");
    Some(if tool.place == member.value.place {
        problem
    } else {
        problem.also(&tool.place, "the tool is here")
    })
}

fn first_tool<'a>(value: &Value<'a>) -> Option<Value<'a>> {
    let is_named = value.members().any(|m| is_name(m.key) && m.value.json.as_str().is_some());
    if is_named && has_schema(value.json) {
        return Some(value.clone());
    }
    value
        .members()
        .map(|member| member.value)
        .chain(value.items())
        .find_map(|inner| first_tool(&inner))
}

/// The warning for a keyword that a misplaced brace has left outside the schema under `key`.
pub(super) fn keyword_beside(member: &Member<'_>, key: &str, schema: &Json) -> Option<Problem> {
    let inside = schema.get(member.key);
    let is_lost = match (member.key, member.value.json) {
        ("required", Json::Array(names)) => {
            let enforced = inside.and_then(Json::as_array).unwrap_or_default();
            names.iter().any(|name| name.as_str().is_some() && !enforced.contains(name))
        }
        ("properties", Json::Object(members)) => {
            inside.is_none() && members.iter().any(|(_, value)| is_schema(value))
        }
        _ => false,
    };
    is_lost.then(|| {
        let message = format!("`{}` is outside the schema, so it is not enforced", member.key);
        Problem::warning(&member.value.place, message)
            .at_key()
            .help(format!("move it into `{key}`"))
    })
}
