//! Ollama's `/api/chat`, whose messages are much like those of Chat Completions.

mod request;
mod stream;

use super::chat::reason::ending;
use super::chat::response::{message_of, read_message};
use super::wire::{
    Api, CallFormat, Images, ResponseBuilder, SentCall, ToolResult, WireError, WireResult,
    text_message,
};
use crate::decode::Part;
use crate::definitions::Provider;
use crate::json::write::{Object, list, quote};

pub(super) static API: Api = Api {
    request: Some(request::FORMAT),
    choose: |_| Err("tool choice"),
    user_message: text_message,
    call_format: CallFormat { needs_id: false, ..CallFormat::COMMON },
    read,
    wrapper: Some([r#"{"message":"#, "}"]),
    rejected_call: None,
    stream: Some(|| Box::<stream::Lines>::default()),
    images: Images::NO_GIF,
    result,
    results_member: None,
};

fn read(response: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    let message = message_of(response)?;
    if response.get("done").json() == "false" {
        let problem =
            "it is one line of a stream: use an `Assembler`, or ask for `\"stream\": false`";
        return Err(WireError::malformed(problem));
    }
    let reason = response.get("done_reason").word();
    let ending = read_message(message, ending(reason), into)?;
    into.end(ending, reason);
    Ok(())
}

fn result(start: Object, call: &SentCall, result: &ToolResult<'_>) -> Object {
    let images = || list(result.images().map(|(_, base64)| quote(&base64)));
    start
        .json("role", "\"tool\"")
        .text("tool_name", &Provider::Ollama.names().legal(call.name()))
        .optional_text("tool_call_id", call.id())
        .text("content", &result.with_error_prefix(result.without_images().to_text()))
        .optional("images", result.has_images().then(images))
}
