//! A tool's entry in each provider's request, and the list of them.

use super::definition::Entry;
use super::rewrite::{Keywords, References};
use super::{Definition, Provider, headers, members};
use crate::json::{Json, Text};
use crate::schema::Annotated;

/// One tool's entry, or why it cannot have one. `input` is its `schema` before that was rewritten.
#[inline]
pub(super) fn entry(
    provider: Provider,
    tool: &Definition,
    mut schema: Json,
    input: &Annotated,
    mut members: Keywords,
) -> Result<Entry, String> {
    use Provider::*;
    let (key, path): (_, &[_]) = match provider {
        OpenAiChat | Ollama => ("parameters", &["function", "parameters"]),
        OpenAiResponses | GeminiInteractions => ("parameters", &["parameters"]),
        Anthropic
            if is_for_programs(&members) && !References::of(&input.graph).recursive.is_empty() =>
        {
            return Err("code execution cannot call a tool whose schema is recursive: \
                        take it out of `allowed_callers`"
                .into());
        }
        Anthropic => ("input_schema", &["input_schema"]),
        Bedrock => {
            schema = Keywords::one("json", schema).into();
            ("inputSchema", &["toolSpec", "inputSchema", "json"])
        }
        Gemini => ("parametersJsonSchema", &["parametersJsonSchema"]),
        Mcp => ("inputSchema", &["inputSchema"]),
    };
    let headless = if provider == Mcp { headers::restore(input, &mut schema)? } else { None };
    let mut entry = Keywords(Vec::with_capacity(4 + members.0.len()));
    if matches!(provider, OpenAiResponses | GeminiInteractions) {
        entry.set("type", Text::from("function").into());
    }
    entry.set("name", tool.alias().map_or_else(|| tool.name.clone(), Text::new).into());
    if !tool.description.trim().is_empty() {
        entry.set("description", tool.description.clone().into());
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
    let json = match provider {
        OpenAiChat | Ollama => {
            Json::object([("type", Text::from("function").into()), ("function", entry.into())])
        }
        Bedrock => Keywords::one("toolSpec", entry.into()).into(),
        _ => entry.into(),
    };
    Ok(Entry { json, path, headless })
}

/// Settles what the entries of `tools` share, or gives the limit that they break.
#[inline]
pub(super) fn settle(provider: Provider, tools: &mut [Definition]) -> Result<(), String> {
    if provider != Provider::Anthropic {
        return Ok(());
    }
    move_deferred_breakpoints(tools);
    match tools.iter().filter(|tool| tool.entry().get("cache_control").is_some()).count() {
        ..=4 => Ok(()),
        count => Err(format!("at most 4 tools with `cache_control`, and {count} have it")),
    }
}

/// The key of the one object in the request's `tools` that lists the entries, unless they stand there themselves.
#[inline]
pub fn group_key(provider: Provider, tools: &[Definition]) -> Option<&'static str> {
    (provider == Provider::Gemini && !tools.is_empty()).then_some("functionDeclarations")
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
fn move_deferred_breakpoints(tools: &mut [Definition]) {
    let mut breakpoint = None;
    for tool in tools.iter_mut().rev().map(|tool| &mut tool.entry.json) {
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
