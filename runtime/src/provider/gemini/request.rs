//! A request of `generateContent`, and what the response says about itself.

use crate::decode::Part;
use crate::provider::wire::{
    Body, RequestFormat, RequestSettings, Server, Summary, Transition, Usage, path_segment, tokens,
};

pub(in crate::provider) const FORMAT: RequestFormat = RequestFormat {
    path,
    key_header: "x-goog-api-key",
    headers: &[],
    body,
    history: "contents",
    transition: |_, _| Transition::Direct,
    takes_answer_schema,
    answer_is_strict: false,
    summary,
    answer_text: |_, _| Ok(None),
};

fn path(request: &RequestSettings<'_>) -> String {
    let (collection, model) = match request.model.split_once('/') {
        Some((collection @ ("models" | "tunedModels"), model)) => (collection, model),
        _ => ("models", request.model),
    };
    let method =
        if request.is_streamed { "streamGenerateContent?alt=sse" } else { "generateContent" };
    format!("/{collection}/{}:{method}", path_segment(model))
}

fn body(request: &RequestSettings<'_>) -> Body {
    Body::new()
        .set("systemInstruction.parts", request.system_blocks())
        .set("tools", request.tools.clone())
        .set("toolConfig.functionCallingConfig", request.choice.clone())
        .set("generationConfig.maxOutputTokens", request.token_limit())
        .set("generationConfig.responseMimeType", request.answer.map(|_| "application/json"))
        .set("generationConfig.responseJsonSchema", request.described_answer())
}

/// Beside tools, models before Gemini 3 refuse it.
fn takes_answer_schema(server: &Server<'_>) -> bool {
    let version = server.model.split_once("gemini-").map_or("", |(_, rest)| rest);
    let major = version.split(['.', '-']).next().and_then(|major| major.parse::<u32>().ok());
    server.takes_schema_if_it_is("generativelanguage.googleapis.com")
        && (!server.has_tools || major.is_some_and(|major| major >= 3))
}

fn summary(response: Part<'_>) -> Summary {
    let usage = response.get("usageMetadata");
    let usage = Usage {
        input_tokens: tokens(usage, &["promptTokenCount", "toolUsePromptTokenCount"]),
        cached_tokens: tokens(usage, &["cachedContentTokenCount"]),
        cache_write_tokens: 0,
        output_tokens: tokens(usage, &["candidatesTokenCount", "thoughtsTokenCount"]),
        reasoning_tokens: tokens(usage, &["thoughtsTokenCount"]),
    };
    Summary::new(response.get("responseId"), usage)
}
