//! A request for an interaction, and what the response says about itself.

use super::response::own_steps;
use crate::decode::Part;
use crate::provider::gemini;
use crate::provider::wire::{
    AnswerText, Body, RequestFormat, RequestSettings, Summary, Usage, tokens,
};

pub(super) const FORMAT: RequestFormat = RequestFormat {
    path: |_| "/interactions".into(),
    body,
    history: "input",
    summary,
    answer_text,
    ..gemini::request::FORMAT
};

fn body(request: &RequestSettings<'_>) -> Body {
    Body::new()
        .set("model", Some(request.model))
        .set("stream", request.is_streamed.then_some(true))
        .set("system_instruction", request.system)
        .set("tools", request.tools.clone())
        .set("generation_config.tool_choice", request.choice.clone())
        .set("generation_config.max_output_tokens", request.token_limit())
        .set("response_format.type", request.answer.map(|_| "text"))
        .set("response_format.mime_type", request.answer.map(|_| "application/json"))
        .set("response_format.schema", request.described_answer())
}

fn summary(response: Part<'_>) -> Summary {
    let usage = response.get("usage");
    let usage = Usage {
        input_tokens: tokens(usage, &["total_input_tokens", "total_tool_use_tokens"]),
        cached_tokens: tokens(usage, &["total_cached_tokens"]),
        cache_write_tokens: 0,
        output_tokens: tokens(usage, &["total_output_tokens", "total_thought_tokens"]),
        reasoning_tokens: tokens(usage, &["total_thought_tokens"]),
    };
    Summary::new(response.get("id"), usage)
}

/// A typed answer is the last output.
fn answer_text(response: Part<'_>, is_typed: bool) -> AnswerText {
    let steps = own_steps(response.get("steps"));
    let output =
        steps.filter(|step| step.get("type").word() == "model_output").last().filter(|_| is_typed);
    Ok(output
        .map(|it| it.get("content").items().filter_map(|part| part.get("text").as_str()).collect()))
}
