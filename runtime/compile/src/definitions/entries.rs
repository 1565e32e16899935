//! A tool's entry in each provider's request, and the list of them.

use super::rewrite::{Keywords, References};
use super::{Definition, Provider, headers, members};
use crate::json::Json;
use crate::schema::Annotated;

/// One tool's entry, or why it cannot have one. `input` is its schema before it was rewritten.
#[inline]
pub(super) fn entry(
    provider: Provider,
    tool: &Definition,
    input: &Annotated,
    mut members: Keywords,
) -> Result<Json, String> {
    use Provider::*;
    let (description, schema) = tool.declaration();
    let (key, schema) = match provider {
        OpenAiChat | OpenAiResponses | GeminiInteractions | Ollama => {
            ("parameters", schema.clone())
        }
        Anthropic
            if is_for_programs(&members) && !References::of(&input.graph).recursive.is_empty() =>
        {
            return Err("code execution cannot call a tool whose schema is recursive: \
                        take it out of `allowed_callers`"
                .into());
        }
        Anthropic => ("input_schema", schema.clone()),
        Bedrock => ("inputSchema", Json::object([("json", schema.clone())])),
        Gemini => ("parametersJsonSchema", schema.clone()),
        Mcp => ("inputSchema", headers::restore(input, schema.clone())?),
    };
    let mut entry = Keywords::default();
    if matches!(provider, OpenAiResponses | GeminiInteractions) {
        entry.set("type", "function".into());
    }
    entry.set("name", tool.wire_name().into());
    if !description.trim().is_empty() {
        entry.set("description", description.into());
    } else if provider == Gemini {
        // It requires a description.
        entry.set("description", tool.name().into());
    }
    entry.set(key, schema);
    // There, a missing flag may be taken to mean strict.
    if provider == OpenAiResponses || tool.is_strict() {
        entry.set("strict", tool.is_strict().into());
    }
    // Clients from before 2026 refuse the whole list over any other output.
    if let Some(output) = tool.output().filter(|output| provider == Mcp && output.is_object) {
        members.0.push(("outputSchema".into(), output.schema.clone()));
    }
    members::add(&mut entry, members, input)?;
    Ok(match provider {
        OpenAiChat | Ollama => {
            Json::object([("type", "function".into()), ("function", entry.into())])
        }
        Bedrock => Json::object([("toolSpec", entry.into())]),
        _ => entry.into(),
    })
}

/// The request's `tools`, or the limit that they break.
#[inline]
pub(super) fn list(provider: Provider, mut tools: Vec<Json>) -> Result<Json, String> {
    match provider {
        Provider::Anthropic => {
            move_deferred_breakpoints(&mut tools);
            match tools.iter().filter(|tool| tool.get("cache_control").is_some()).count() {
                ..=4 => Ok(Json::Array(tools)),
                count => Err(format!("at most 4 tools with `cache_control`, and {count} have it")),
            }
        }
        Provider::Gemini if !tools.is_empty() => {
            Ok(Json::Array(vec![Json::object([("functionDeclarations", Json::Array(tools))])]))
        }
        _ => Ok(Json::Array(tools)),
    }
}

/// Whether a tool choice can name a tool with these members.
#[inline]
pub(super) fn can_be_named(provider: Provider, members: &Keywords) -> bool {
    provider != Provider::Anthropic
        || callers(members).is_none_or(|callers| callers.contains(&"direct".into()))
}

#[inline]
fn callers(members: &Keywords) -> Option<&[Json]> {
    members.get("allowed_callers")?.as_array()
}

#[inline]
pub(super) fn is_for_programs(members: &Keywords) -> bool {
    let is_program =
        |caller: &Json| caller.as_str().is_some_and(|it| it.starts_with("code_execution"));
    callers(members).is_some_and(|callers| callers.iter().any(is_program))
}

/// A deferred tool is not in the prompt, and is refused as a cache breakpoint. The last tool before
/// it that is in the prompt ends the same prefix.
#[inline]
fn move_deferred_breakpoints(tools: &mut [Json]) {
    let mut breakpoint = None;
    for tool in tools.iter_mut().rev() {
        let is_deferred = tool.get("defer_loading") == Some(&Json::Bool(true));
        let Json::Object(members) = tool else { continue };
        let own = members.iter().position(|(key, _)| key == "cache_control");
        if is_deferred {
            breakpoint = own.map(|place| members.remove(place)).or(breakpoint);
        } else {
            members.extend(breakpoint.take().filter(|_| own.is_none()));
        }
    }
}
