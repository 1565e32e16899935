//! A request for a message, and what the response says about itself.

use crate::decode::Part;
use crate::json::Json;
use crate::provider::wire::{
    Body, RequestFormat, RequestSettings, Summary, Usage, push_message, tokens,
};

/// The API requires a limit. This one leaves room for thinking, and is within every current model's.
const MAX_TOKENS: u64 = 16_384;

pub(super) const FORMAT: RequestFormat = RequestFormat {
    path: |_| "/messages".into(),
    key_header: "x-api-key",
    headers: &[("anthropic-version", "2023-06-01")],
    body,
    history: "messages",
    push_message,
    takes_answer_schema: |server| server.takes_schema_if_it_is("api.anthropic.com"),
    answer_is_strict: true,
    summary,
    answer_text,
};

fn body(request: &RequestSettings<'_>) -> Body {
    let max_tokens = Json::Number(request.max_tokens.unwrap_or(MAX_TOKENS).into());
    Body::new()
        .set("model", Some(request.model))
        .set("max_tokens", Some(max_tokens))
        .set("stream", request.is_streamed.then_some(true))
        .set("system", request.system)
        .set("tools", request.tools.clone())
        .set("tool_choice", request.choice.clone())
        .set("output_config.format.type", request.answer.map(|_| "json_schema"))
        .set("output_config.format.schema", request.described_answer())
        .set("container", request.container)
}

fn summary(response: Part<'_>) -> Summary {
    let (read, written) = ("cache_read_input_tokens", "cache_creation_input_tokens");
    let usage = response.get("usage");
    let usage = Usage {
        input_tokens: tokens(usage, &["input_tokens", read, written]),
        cached_tokens: tokens(usage, &[read]),
        cache_write_tokens: tokens(usage, &[written]),
        output_tokens: tokens(usage, &["output_tokens"]),
        reasoning_tokens: tokens(usage.get("output_tokens_details"), &["thinking_tokens"]),
    };
    let container = response.get("container").get("id").as_str().map(Into::into);
    Summary { container, ..Summary::new(response.get("id"), usage) }
}

/// Text before one of the server's own tools is only a comment.
fn answer_text(response: Part<'_>) -> Result<Option<String>, String> {
    let mut answer = String::new();
    for block in response.get("content").items() {
        match block.get("text").as_str() {
            Some(text) => answer.push_str(text),
            None => answer.clear(),
        }
    }
    Ok(Some(answer).filter(|answer| !answer.is_empty()))
}
