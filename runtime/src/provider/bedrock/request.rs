//! A request of Converse, and what the response says about itself.

use crate::decode::Part;
use crate::json::write::{list, object};
use crate::provider::wire::{
    AFTER_RESULTS, Body, RequestFormat, RequestSettings, Summary, Transition, Usage, path_segment,
    tokens,
};

pub(super) const FORMAT: RequestFormat = RequestFormat {
    path: |request| {
        let operation = if request.is_streamed { "converse-stream" } else { "converse" };
        format!("/model/{}/{operation}", path_segment(request.model))
    },
    key_header: "authorization",
    headers: &[],
    body,
    history: "messages",
    transition,
    // Only some models take one.
    takes_answer_schema: |_| false,
    answer_is_strict: true,
    summary,
    answer_text: |_, _| Ok(None),
};

fn body(request: &RequestSettings<'_>) -> Body {
    let format = request.answer.zip(request.described_answer()).map(|(answer, schema)| {
        Body::new()
            .set("type", Some("json_schema"))
            .set("structure.jsonSchema.name", Some(answer.wire_name()))
            .set("structure.jsonSchema.schema", Some(schema.to_string()))
    });
    Body::new()
        .set("system", request.system_blocks())
        .set("inferenceConfig.maxTokens", request.token_limit())
        .set("toolConfig.tools", request.tools.clone())
        .set("toolConfig.toolChoice", request.choice.clone())
        .set("outputConfig.textFormat", format)
}

/// The roles must take turns, and some models refuse results and text in one message.
fn transition(last: Part<'_>, next: Part<'_>) -> Transition {
    let [old, new] = [last, next].map(|message| message.get("content"));
    let has_results = |blocks: Part<'_>| blocks.items().any(|it| it.get("toolResult").is_present());
    let message = |role, content| object().text("role", role).json("content", content).end();
    if [last, next].map(|it| it.get("role").word()) != ["user"; 2]
        || !(old.is_array() && new.is_array())
    {
        Transition::Direct
    } else if has_results(old) && !has_results(new) {
        Transition::Through(message(
            "assistant",
            list([object().text("text", AFTER_RESULTS).end()]),
        ))
    } else {
        Transition::Merged(message("user", list(old.items().chain(new.items()).map(Part::json))))
    }
}

/// Its id is in a header.
fn summary(response: Part<'_>) -> Summary {
    let (read, written) = ("cacheReadInputTokens", "cacheWriteInputTokens");
    let usage = response.get("usage");
    let usage = Usage {
        input_tokens: tokens(usage, &["inputTokens", read, written]),
        cached_tokens: tokens(usage, &[read]),
        cache_write_tokens: tokens(usage, &[written]),
        output_tokens: tokens(usage, &["outputTokens"]),
        reasoning_tokens: 0,
    };
    Summary { usage, ..Summary::default() }
}
