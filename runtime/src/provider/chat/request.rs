//! A request for a chat completion, and what the response says about itself.

use crate::decode::Part;
use crate::json::write::object;
use crate::provider::wire::{
    AFTER_RESULTS, AnswerText, Body, RequestFormat, RequestSettings, Summary, Transition, Usage,
    system_message, tokens,
};

pub(in crate::provider) const FORMAT: RequestFormat = RequestFormat {
    path: |_| "/chat/completions".into(),
    key_header: "authorization",
    headers: &[],
    body,
    history: "messages",
    transition,
    takes_answer_schema: |server| server.takes_schema_if_it_is("api.openai.com"),
    answer_is_strict: false,
    summary: |response| {
        summary(
            response,
            [
                "prompt_tokens",
                "prompt_tokens_details",
                "completion_tokens",
                "completion_tokens_details",
            ],
        )
    },
    answer_text,
};

fn body(request: &RequestSettings<'_>) -> Body {
    Body::new()
        .set("model", Some(request.model))
        .set("max_completion_tokens", request.token_limit())
        .set("stream", request.is_streamed.then_some(true))
        .set("stream_options.include_usage", request.is_streamed.then_some(true))
        .set("tools", request.tools.clone())
        .set("tool_choice", request.choice.clone())
        .set("response_format.type", request.answer.map(|_| "json_schema"))
        .set("response_format.json_schema", request.named_answer())
        .set("messages", request.system.map(system_message))
}

/// Mistral refuses a user's message right after a result.
fn transition(last: Part<'_>, next: Part<'_>) -> Transition {
    match [last, next].map(|message| message.get("role").word()) {
        ["tool", "user"] => Transition::Through(
            object().text("role", "assistant").text("content", AFTER_RESULTS).end(),
        ),
        _ => Transition::Direct,
    }
}

/// OpenAI Responses has the same counts under other keys.
pub(in crate::provider) fn summary(
    response: Part<'_>,
    [input, of_input, output, of_output]: [&str; 4],
) -> Summary {
    let usage = response.get("usage");
    // xAI counts reasoning only in the total.
    let rest = tokens(usage, &["total_tokens"]).saturating_sub(tokens(usage, &[input]));
    let usage = Usage {
        input_tokens: tokens(usage, &[input]),
        cached_tokens: tokens(usage.get(of_input), &["cached_tokens"]),
        cache_write_tokens: tokens(usage.get(of_input), &["cache_write_tokens"]),
        output_tokens: tokens(usage, &[output]).max(rest),
        reasoning_tokens: tokens(usage.get(of_output), &["reasoning_tokens"]),
    };
    Summary::new(response.get("id"), usage)
}

fn answer_text(response: Part<'_>, _is_typed: bool) -> AnswerText {
    let choice = response.get("choices").items().next();
    let refusal = choice.and_then(|it| it.get("message").get("refusal").non_empty()?.as_str());
    refusal.map_or(Ok(None), |refusal| Err(refusal.into()))
}
