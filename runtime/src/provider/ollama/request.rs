//! A request for a chat message, and what the response says about itself.

use crate::decode::Part;
use crate::provider::wire::{
    Body, RequestFormat, RequestSettings, Summary, Transition, Usage, system_message, tokens,
};

pub(super) const FORMAT: RequestFormat = RequestFormat {
    path: |_| "/api/chat".into(),
    key_header: "authorization",
    headers: &[],
    body,
    history: "messages",
    transition: |_, _| Transition::Direct,
    // It holds all of the output to the schema, so the model could call no tool.
    takes_answer_schema: |server| !server.has_tools,
    answer_is_strict: false,
    summary,
    answer_text: |_, _| Ok(None),
};

fn body(request: &RequestSettings<'_>) -> Body {
    // The model is not shown the format, so it is told.
    let schema = request.described_answer();
    let told = schema.as_ref().map(|it| format!("Answer with JSON that fits this schema: {it}"));
    let prompt = request.system.into_iter().chain(told.as_deref()).collect::<Vec<_>>().join("\n\n");
    let system = Some(prompt.as_str()).filter(|prompt| !prompt.is_empty());
    Body::new()
        .set("model", Some(request.model))
        .set("stream", Some(request.is_streamed))
        .set("options.num_predict", request.token_limit())
        .set("tools", request.tools.clone())
        .set("format", schema)
        .set("messages", system.map(system_message))
}

fn summary(response: Part<'_>) -> Summary {
    let usage = Usage {
        input_tokens: tokens(response, &["prompt_eval_count"]),
        output_tokens: tokens(response, &["eval_count"]),
        ..Usage::default()
    };
    Summary { usage, ..Summary::default() }
}
