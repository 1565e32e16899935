//! Gemini's `generateContent`. Google's Python SDK dumps it in snake case, so both are read.

mod partial_args;
pub(super) mod request;
mod response;
mod stream;

use serde_json::json;

use super::wire::{Api, CallFormat, Choice, ChoiceResult, Images, SentCall, ToolResult};
use crate::definitions::Provider;
use crate::json::write::{Object, list, object};
use crate::tool::{Reply, ReplyPart, ToolChoice};

pub(super) static API: Api = Api {
    request: Some(request::FORMAT),
    choose,
    user_message: |text| {
        object().text("role", "user").json("parts", list([object().text("text", text).end()])).end()
    },
    call_format: CallFormat {
        arguments: "args",
        needs_id: false,
        needs_arguments: false,
        ..CallFormat::COMMON
    },
    read: response::read,
    wrapper: Some([r#"{"candidates":[{"content":"#, "}]}"]),
    rejected_call: None,
    stream: Some(|| Box::<stream::Chunks>::default()),
    // Vertex's limit, which is the lower.
    images: Images { max_bytes: 7_000_000, ..Images::NO_GIF },
    result,
    results_member: Some("parts"),
};

fn choose(choice: Choice<'_>) -> ChoiceResult {
    let among = |mode, names: &[&str]| json!({"mode": mode, "allowedFunctionNames": names});
    Ok(match choice {
        Choice::All(ToolChoice::Forbidden) => json!({"mode": "NONE"}),
        Choice::All(ToolChoice::Allowed) => json!({"mode": "AUTO"}),
        Choice::All(ToolChoice::Forced) => json!({"mode": "ANY"}),
        Choice::Named(name) => among("ANY", &[name]),
        Choice::Among(ToolChoice::Forced, names) => among("ANY", names),
        Choice::Among(_, names) => among("VALIDATED", names),
    })
}

fn result(start: Object, call: &SentCall, result: &ToolResult<'_>) -> Object {
    let key = if result.is_error() { "error" } else { "output" };
    let images = result.images().map(|(media_type, base64)| {
        let blob = object().text("mimeType", media_type).text("data", &base64);
        object().json("inlineData", blob.end()).end()
    });
    let response = |json| {
        let (response, reply) = (Object::after(json), result.without_images());
        match value(&reply) {
            Some(json) => response.json(key, json).end(),
            None => response.text(key, &reply.to_text()).end(),
        }
    };
    start.with("functionResponse", |json| {
        Object::after(json)
            .optional_text("id", call.id())
            .text("name", &Provider::Gemini.names().legal(call.name()))
            .with("response", response)
            .optional("parts", result.has_images().then(|| list(images)))
            .end()
    })
}

/// A reply that goes as JSON, and not as text. A `$ref` key would be taken for the name of an attachment.
pub(super) fn value(reply: &Reply) -> Option<&str> {
    match reply.parts() {
        [ReplyPart::Json { json, .. }] if !json.contains("\"$ref\"") => Some(json),
        _ => None,
    }
}
