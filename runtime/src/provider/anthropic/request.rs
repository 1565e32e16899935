//! A request for a message, and what the response says about itself.

use std::collections::HashSet;

use crate::decode::Part;
use crate::json::Json;
use crate::provider::wire::{
    AnswerText, Body, RequestFormat, RequestSettings, Summary, Transition, Usage, tokens,
};

/// The API requires a limit. This one leaves room for thinking, and is within every current model's.
const MAX_TOKENS: u64 = 16_384;

pub(super) const FORMAT: RequestFormat = RequestFormat {
    path: |_| "/messages".into(),
    key_header: "x-api-key",
    headers: &[("anthropic-version", "2023-06-01")],
    body,
    history: "messages",
    transition: |_, _| Transition::Direct,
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
    let counts = response.get("usage");
    let mut usage = usage_of(counts);
    // The totals leave out what was spent on compacting the context.
    let compactions =
        counts.get("iterations").items().filter(|it| it.get("type").word() == "compaction");
    compactions.for_each(|counts| usage += usage_of(counts));
    Summary {
        container: response.get("container").get("id").as_str().map(Into::into),
        has_open_server_call: has_open_server_call(response.get("content")),
        ..Summary::new(response.get("id"), usage)
    }
}

fn usage_of(counts: Part<'_>) -> Usage {
    let (read, written) = ("cache_read_input_tokens", "cache_creation_input_tokens");
    Usage {
        input_tokens: tokens(counts, &["input_tokens", read, written]),
        cached_tokens: tokens(counts, &[read]),
        cache_write_tokens: tokens(counts, &[written]),
        output_tokens: tokens(counts, &["output_tokens"]),
        reasoning_tokens: tokens(counts.get("output_tokens_details"), &["thinking_tokens"]),
    }
}

/// Whether one of the server's own calls has no result, or its code waits for one of ours.
fn has_open_server_call(content: Part<'_>) -> bool {
    let mut open = HashSet::new();
    for block in content.items() {
        match block.get("type").word() {
            "tool_use" => open.extend(block.get("caller").get("tool_id").as_str()),
            kind if kind.ends_with("_tool_use") => open.extend(block.get("id").as_str()),
            _ if open.is_empty() => {}
            _ => _ = open.remove(block.get("tool_use_id").word()),
        }
    }
    !open.is_empty()
}

/// Text before one of the server's own tools is no typed answer.
fn answer_text(response: Part<'_>, is_typed: bool) -> AnswerText {
    if !is_typed {
        return Ok(None);
    }
    let mut answer = String::new();
    for block in response.get("content").items() {
        match block.get("text").as_str() {
            Some(text) => answer.push_str(text),
            None => answer.clear(),
        }
    }
    Ok(Some(answer))
}
