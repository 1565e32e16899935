//! A request for a response, and the answer in one.

use crate::decode::Part;
use crate::provider::chat::request as chat;
use crate::provider::wire::{Body, RequestFormat, RequestSettings};

pub(super) const FORMAT: RequestFormat = RequestFormat {
    path: |_| "/responses".into(),
    body,
    history: "input",
    summary: |response| {
        chat::summary(
            response,
            ["input_tokens", "input_tokens_details", "output_tokens", "output_tokens_details"],
        )
    },
    answer_text,
    ..chat::FORMAT
};

fn body(request: &RequestSettings<'_>) -> Body {
    Body::new()
        .set("model", Some(request.model))
        .set("max_output_tokens", request.token_limit())
        .set("stream", request.is_streamed.then_some(true))
        .set("instructions", request.system)
        .set("tools", request.tools.clone())
        .set("tool_choice", request.choice.clone())
        .set("text.format", request.named_answer().map(|it| it.set("type", Some("json_schema"))))
}

/// The last message that is no commentary.
fn answer_text(response: Part<'_>) -> Result<Option<String>, String> {
    let is_answer = |item: &Part<'_>| {
        item.get("type").word() == "message" && item.get("phase").word() != "commentary"
    };
    let message = response.get("output").items().filter(is_answer).last();
    let parts = || message.into_iter().flat_map(|message| message.get("content").items());
    match parts().find_map(|part| part.get("refusal").non_empty()?.as_str()) {
        Some(refusal) => Err(refusal.into()),
        None => Ok(Some(parts().filter_map(|part| part.get("text").as_str()).collect())),
    }
}
