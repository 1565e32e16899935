//! Gemini's Interactions API, where each step is a message of its own.

mod request;
mod response;
mod stream;

use serde_json::json;

use super::gemini;
use super::wire::{Api, CallFormat, Choice, ChoiceResult, SentCall, ToolResult, text_block};
use crate::definitions::Provider;
use crate::json::write::{Object, list, object};
use crate::tool::ToolChoice;

pub(super) static API: Api = Api {
    request: Some(request::FORMAT),
    choose,
    user_message: |text| {
        object().text("type", "user_input").json("content", list([text_block("text", text)])).end()
    },
    call_format: CallFormat::COMMON,
    read: response::read,
    wrapper: Some([r#"{"status":"completed","steps":["#, "]}"]),
    rejected_call: None,
    stream: Some(|| Box::<stream::Events>::default()),
    images: gemini::API.images,
    result,
    results_member: None,
};

fn choose(choice: Choice<'_>) -> ChoiceResult {
    let among = |mode, names: &[&str]| json!({"allowed_tools": {"mode": mode, "tools": names}});
    Ok(match choice {
        Choice::All(ToolChoice::Forbidden) => "none".into(),
        Choice::All(ToolChoice::Allowed) => "auto".into(),
        Choice::All(ToolChoice::Forced) => "any".into(),
        Choice::Named(name) => among("any", &[name]),
        Choice::Among(ToolChoice::Forced, names) => among("any", names),
        Choice::Among(_, names) => among("validated", names),
    })
}

fn result(start: Object, call: &SentCall, result: &ToolResult<'_>) -> Object {
    let step = start
        .json("type", "\"function_result\"")
        .optional_text("call_id", call.id())
        .text("name", &Provider::GeminiInteractions.names().legal(call.name()));
    // An array would be read as a list of content, so only an object goes as JSON.
    let step = match gemini::value(&result.reply) {
        _ if result.has_images() => step.json("result", list(result.blocks("text", image))),
        Some(json) if json.starts_with(['{', '"']) => step.json("result", json),
        _ => step.text("result", &result.reply.to_text()),
    };
    step.optional("is_error", result.is_error().then_some("true"))
}

fn image(media_type: &str, base64: &str) -> String {
    object().text("type", "image").text("mime_type", media_type).text("data", base64).end()
}
