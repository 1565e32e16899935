//! The JSON that each provider wants around a tool's name, description and schema.

use serde::{Serialize, Serializer};

use super::{Definition, Provider};
use crate::json::Json;

type Members = Vec<(&'static str, Json)>;

/// One tool as its provider lists it. `more` holds the members that only MCP has.
pub(super) fn tool(
    provider: Provider,
    definition: &Definition,
    description: &str,
    schema: Json,
    more: Members,
) -> Json {
    let mut members = vec![("name", definition.wire_name().into())];
    if !description.trim().is_empty() {
        members.push(("description", description.into()));
    } else if provider == Provider::Gemini {
        // Gemini requires one.
        members.push(("description", definition.name().into()));
    }
    members.push(match provider {
        Provider::OpenAiChat | Provider::OpenAiResponses | Provider::Ollama => {
            ("parameters", schema)
        }
        Provider::Anthropic => ("input_schema", schema),
        Provider::Gemini => ("parametersJsonSchema", schema),
        Provider::Bedrock => ("inputSchema", Json::object([("json", schema)])),
        Provider::Mcp => ("inputSchema", schema),
    });
    // Responses may take a missing flag to mean strict.
    if definition.is_strict() || provider == Provider::OpenAiResponses {
        members.push(("strict", definition.is_strict().into()));
    }
    members.extend(more);
    let function = ("type", "function".into());
    Json::object(match provider {
        Provider::OpenAiChat | Provider::Ollama => {
            vec![function, ("function", Json::object(members))]
        }
        Provider::OpenAiResponses => [function].into_iter().chain(members).collect(),
        Provider::Bedrock => vec![("toolSpec", Json::object(members))],
        Provider::Anthropic | Provider::Gemini | Provider::Mcp => members,
    })
}

/// The request's `tools`.
pub(super) fn list(provider: Provider, tools: Vec<Json>) -> Json {
    if provider == Provider::Gemini && !tools.is_empty() {
        return Json::Array(vec![Json::object([("functionDeclarations", Json::Array(tools))])]);
    }
    Json::Array(tools)
}

/// What MCP defines among a tool's other members. A client refuses the whole list over one of the
/// wrong type, so that is an error.
pub(super) fn mcp_members(extra: &Json) -> Result<Members, String> {
    type Test = fn(&Json) -> bool;
    const KNOWN: [(&str, &str, Test); 4] = [
        ("title", "a string", |title| title.as_str().is_some()),
        ("annotations", "an object with a string title and boolean hints", are_annotations),
        ("icons", "an array of objects, each with a `src`", are_icons),
        ("_meta", "an object", |meta| meta.as_object().is_some()),
    ];
    let mut members = Vec::new();
    for (key, wanted, fits) in KNOWN {
        match extra.get(key) {
            None | Some(Json::Null) => {}
            Some(value) if fits(value) => {
                let mut value = value.clone();
                // Some servers write an unset hint as null, which MCP's schema does not allow.
                if let ("annotations", Json::Object(hints)) = (key, &mut value) {
                    hints.retain(|(_, hint)| *hint != Json::Null);
                }
                members.push((key, value));
            }
            Some(_) => return Err(format!("its `{key}` must be {wanted}")),
        }
    }
    Ok(members)
}

fn are_annotations(annotations: &Json) -> bool {
    let fits = |(key, value): &(String, Json)| match key.as_str() {
        "title" => matches!(value, Json::String(_) | Json::Null),
        "readOnlyHint" | "destructiveHint" | "idempotentHint" | "openWorldHint" => {
            matches!(value, Json::Bool(_) | Json::Null)
        }
        _ => true,
    };
    annotations.as_object().is_some_and(|members| members.iter().all(fits))
}

fn are_icons(icons: &Json) -> bool {
    let has_source = |icon: &Json| matches!(icon.get("src"), Some(Json::String(_)));
    icons.as_array().is_some_and(|icons| icons.iter().all(has_source))
}

/// Serialises numbers as numbers, where `Json` itself uses raw text that only serde_json reads.
pub(super) struct Portable<'a>(pub(super) &'a Json);

impl Serialize for Portable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Json::Number(number) => match (number.as_str().parse(), number.as_str().parse()) {
                (Ok(unsigned), _) => serializer.serialize_u64(unsigned),
                (_, Ok(signed)) => serializer.serialize_i64(signed),
                _ => serializer.serialize_f64(number.numeral().to_f64().clamp(f64::MIN, f64::MAX)),
            },
            Json::Array(items) => serializer.collect_seq(items.iter().map(Portable)),
            Json::Object(members) => {
                serializer.collect_map(members.iter().map(|(key, value)| (key, Portable(value))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}
