//! A request for a response, and the answer in one.

use crate::decode::Part;
use crate::provider::chat::request as chat;
use crate::provider::wire::{AnswerText, Body, RequestFormat, RequestSettings, Transition};

pub(super) const FORMAT: RequestFormat = RequestFormat {
    path: |_| "/responses".into(),
    body,
    history: "input",
    transition: |_, _| Transition::Direct,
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

/// Commentary is no part of it.
fn answer_text(response: Part<'_>, is_typed: bool) -> AnswerText {
    let messages = response.get("output").items().filter(|it| it.get("type").word() == "message");
    let is_commentary = |message: &Part<'_>| message.get("phase").word() == "commentary";
    let last = messages.clone().filter(|message| !is_commentary(message)).last();
    let parts = || last.into_iter().flat_map(|message| message.get("content").items());
    if let Some(refusal) = parts().find_map(|part| part.get("refusal").non_empty()?.as_str()) {
        return Err(refusal.into());
    }
    let differs = is_typed || messages.clone().any(|message| is_commentary(&message));
    Ok(differs.then(|| parts().filter_map(|part| part.get("text").as_str()).collect()))
}
