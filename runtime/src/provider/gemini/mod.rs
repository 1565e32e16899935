//! Gemini's `generateContent`. Google's Python SDK dumps it in snake case, so both are read.

mod partial_args;
mod response;
mod stream;

use serde_json::json;

use super::wire::{Api, CallFormat, Choice, ChoiceResult, Images, SentCall, ToolResult};
use crate::definitions::Provider;
use crate::json::write::{list, object, quote};
use crate::tool::{Reply, ReplyPart, ToolChoice};

pub(super) static API: Api = Api {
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

fn result(call: &SentCall, result: &ToolResult<'_>) -> String {
    let key = if result.is_error() { "error" } else { "output" };
    let images = result.images().map(|(media_type, base64)| {
        let blob = object().text("mimeType", media_type).text("data", &base64);
        object().json("inlineData", blob.end()).end()
    });
    let function = object()
        .optional_text("id", call.id())
        .text("name", &Provider::Gemini.names().legal(call.name()))
        .json("response", object().json(key, value(&result.without_images())).end())
        .optional("parts", result.has_images().then(|| list(images)));
    object().json("functionResponse", function.end()).end()
}

/// A reply as one JSON value. A `$ref` key would be taken for the name of an attachment, so JSON
/// that may have one goes as text.
pub(super) fn value(reply: &Reply) -> String {
    match reply.parts() {
        [ReplyPart::Json { json, .. }] if !json.contains("\"$ref\"") => json.clone(),
        _ => quote(&reply.to_text()),
    }
}
