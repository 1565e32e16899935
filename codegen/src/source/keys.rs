//! The keys under which a tool has its parts, and what a schema looks like.

use toolcast_core::json::{Json, Text};

use super::value::fold;

pub(super) const SCHEMA_KEYS: [&str; 5] =
    ["inputSchema", "input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema"];
pub(super) const OUTPUT_KEYS: [&str; 4] =
    ["outputSchema", "output_schema", "responseJsonSchema", "response_json_schema"];
pub(super) const WRAPPERS: [&str; 3] = ["function", "toolSpec", "tool_spec"];

pub(super) fn is_name(key: &str) -> bool {
    matches!(key, "name" | "Name")
}

pub(super) fn has_name(json: &Json) -> bool {
    json.as_object()
        .unwrap_or_default()
        .iter()
        .any(|(key, it)| is_name(key) && it.as_str().is_some())
}

pub(super) fn is_parameters_key(key: &str) -> bool {
    is_schema_key(key) || key == "arguments" || fold(key) == "params"
}

pub(super) fn is_schema_key(key: &str) -> bool {
    SCHEMA_KEYS.contains(&key) || fold(key) == "jsonschema"
}

/// Whether `json` is evidently a schema. In a map of parameters, `type` would not be a string.
pub(super) fn is_schema(json: &Json) -> bool {
    const TYPES: [&str; 7] = ["object", "dict", "array", "string", "number", "integer", "boolean"];
    let name = json.get("type").and_then(Json::as_str).unwrap_or_default();
    TYPES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether `json` has a parameters key that evidently holds an object's schema.
pub(super) fn has_schema(json: &Json) -> bool {
    let mut members = json.as_object().unwrap_or_default().iter();
    members.any(|(key, value)| {
        let schema = unwrapped(value).map_or(value, |(_, inner)| inner);
        is_schema_key(key) && is_schema(schema) && schema.get("properties").is_some()
    })
}

/// Bedrock writes `{"json": SCHEMA}` and the AI SDK `{"jsonSchema": SCHEMA}`, which as schemas
/// would say nothing.
pub(super) fn unwrapped(json: &Json) -> Option<&(Text, Json)> {
    let [only] = json.as_object()? else { return None };
    matches!(only.0.as_str(), "json" | "jsonSchema").then_some(only)
}
