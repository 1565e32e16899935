//! A tool's entry in each provider's request, and the list of them.

use super::offer::{Members, Offer};
use super::rewrite::References;
use super::{Provider, headers};
use crate::json::Json;

/// One tool's entry, or why it cannot have one.
pub(super) fn entry(provider: Provider, mut tool: Offer<'_>) -> Result<Json, String> {
    let function = || ("type".into(), "function".into());
    let typed = |head: Members| [function()].into_iter().chain(head).collect::<Members>();
    let head = match provider {
        Provider::OpenAiChat | Provider::Ollama => tool.head("parameters"),
        Provider::OpenAiResponses => {
            let mut head = typed(tool.head("parameters"));
            // A missing flag may be taken to mean strict.
            head.extend((!tool.is_strict).then(|| ("strict".into(), false.into())));
            head
        }
        Provider::GeminiInteractions => typed(tool.head("parameters")),
        Provider::Anthropic => {
            if is_for_programs(&tool.members)
                && !References::of(&tool.input.graph).recursive.is_empty()
            {
                return Err("code execution cannot call a tool whose schema is recursive: \
                            take it out of `allowed_callers`"
                    .into());
            }
            tool.head("input_schema")
        }
        Provider::Bedrock => {
            tool.head_with("inputSchema", Json::object([("json", tool.rewritten.schema.clone())]))
        }
        Provider::Gemini => {
            let mut head = tool.head("parametersJsonSchema");
            // It requires a description.
            if head[1].0 != "description" {
                head.insert(1, ("description".into(), tool.own_name.into()));
            }
            head
        }
        Provider::Mcp => {
            // Clients from before 2026 refuse the whole list over any other output.
            let output = tool.output.filter(|output| output.is_object);
            tool.members
                .extend(output.map(|output| ("outputSchema".into(), output.schema.clone())));
            let schema = headers::restore(tool.input, tool.rewritten.schema.clone())?;
            tool.head_with("inputSchema", schema)
        }
    };
    let entry = tool.finish(head)?;
    Ok(match provider {
        Provider::OpenAiChat | Provider::Ollama => {
            Json::Object(vec![function(), ("function".into(), entry)])
        }
        Provider::Bedrock => Json::object([("toolSpec", entry)]),
        _ => entry,
    })
}

/// The request's `tools`, or the limit that they break.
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

/// Why a tool with these members cannot be strict, whatever its schema.
pub(super) fn why_not_strict(provider: Provider, members: &Members) -> Option<&'static str> {
    (provider == Provider::Anthropic && is_for_programs(members))
        .then_some("code execution may call it")
}

/// Whether a tool choice can name a tool with these members.
pub(super) fn can_be_named(provider: Provider, members: &Members) -> bool {
    provider != Provider::Anthropic
        || callers(members).is_none_or(|callers| callers.contains(&"direct".into()))
}

fn callers(members: &Members) -> Option<&[Json]> {
    members.iter().find(|(key, _)| key == "allowed_callers")?.1.as_array()
}

fn is_for_programs(members: &Members) -> bool {
    let is_program =
        |caller: &Json| caller.as_str().is_some_and(|it| it.starts_with("code_execution"));
    callers(members).is_some_and(|callers| callers.iter().any(is_program))
}

/// A deferred tool is not in the prompt, and is refused as a cache breakpoint. The last tool before
/// it that is in the prompt ends the same prefix.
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
