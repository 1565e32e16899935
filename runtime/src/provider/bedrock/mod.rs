//! Bedrock's Converse. Its rules depend on the model. Claude's are the narrowest known, so they are used.

pub(super) mod frames;
mod request;
mod response;
mod stream;

use serde_json::json;

use super::anthropic;
use super::wire::{Api, CallFormat, Choice, ChoiceResult, Content, SentCall, ToolResult};
use crate::json::write::{Object, list, object};
use crate::tool::ToolChoice;

pub(super) static API: Api = Api {
    request: Some(request::FORMAT),
    choose,
    user_message: |text| object().text("role", "user").json("content", text_content(text)).end(),
    call_format: CallFormat { id: "toolUseId", arguments: "input", ..CallFormat::COMMON },
    read: response::read,
    wrapper: Some([r#"{"output":{"message":"#, "}}"]),
    rejected_call: None,
    stream: Some(|| Box::<stream::Events>::default()),
    images: anthropic::API.images,
    result,
    results_member: Some("content"),
};

fn choose(choice: Choice<'_>) -> ChoiceResult {
    Ok(match choice {
        Choice::All(ToolChoice::Forbidden) => return Err("way to forbid offered tools"),
        Choice::All(ToolChoice::Allowed) => json!({"auto": {}}),
        Choice::All(ToolChoice::Forced) => json!({"any": {}}),
        Choice::Named(name) => json!({"tool": {"name": name}}),
        Choice::Among(..) => return Err("tool choice for a subset; offer only those tools"),
    })
}

fn result(start: Object, call: &SentCall, result: &ToolResult<'_>) -> Object {
    let content = list(result.contents().map(block));
    // Only some models are documented to take a status, so success goes without.
    start.with("toolResult", |json| {
        Object::after(json)
            .optional_text("toolUseId", call.id())
            .json("content", if content == "[]" { text_content("(no output)") } else { content })
            .optional("status", result.is_error().then_some("\"error\""))
            .end()
    })
}

fn text_content(text: &str) -> String {
    list([block(Content::Text(text.into()))])
}

fn block(content: Content<'_>) -> String {
    match content {
        Content::Json(json) if json.starts_with('{') => object().json("json", json),
        Content::Json(json) => object().text("text", json),
        Content::Text(text) => object().text("text", &text),
        Content::Image { media_type, base64 } => {
            let image = object()
                .text("format", media_type.trim_start_matches("image/"))
                .json("source", object().text("bytes", &base64).end());
            object().json("image", image.end())
        }
    }
    .end()
}
