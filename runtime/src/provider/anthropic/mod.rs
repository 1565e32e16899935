//! Anthropic Messages.

mod request;
pub(super) mod response;
mod stream;

use serde_json::json;

use super::wire::{
    Api, CallFormat, Choice, ChoiceResult, Images, SentCall, ToolResult, text_message,
};
use crate::json::write::{Object, list, object};
use crate::tool::ToolChoice;

pub(super) static API: Api = Api {
    request: Some(request::FORMAT),
    choose,
    user_message: text_message,
    call_format: CallFormat { arguments: "input", ..CallFormat::COMMON },
    read: response::read,
    wrapper: Some(["", ""]),
    rejected_call: None,
    stream: Some(|| Box::<stream::Events>::default()),
    // Just under 5 MiB of base64, which is also Bedrock's limit.
    images: Images { max_bytes: 3_750_000, max_side: 8000, in_errors: false, ..Images::COMMON },
    result,
    results_member: Some("content"),
};

fn choose(choice: Choice<'_>) -> ChoiceResult {
    Ok(match choice {
        Choice::All(ToolChoice::Forbidden) => json!({"type": "none"}),
        Choice::All(ToolChoice::Allowed) => json!({"type": "auto"}),
        Choice::All(ToolChoice::Forced) => json!({"type": "any"}),
        Choice::Named(name) => json!({"type": "tool", "name": name}),
        Choice::Among(..) => return Err("tool choice for a subset; offer only those tools"),
    })
}

fn result(start: Object, call: &SentCall, result: &ToolResult<'_>) -> Object {
    let block = start.json("type", "\"tool_result\"").optional_text("tool_use_id", call.id());
    let block = match result.has_images() {
        true => block.json("content", list(result.blocks("text", image))),
        false => block.text("content", &result.reply.to_text()),
    };
    block
        .optional("is_error", result.is_error().then_some("true"))
        .members_of(call.result_members.as_deref())
}

fn image(media_type: &str, base64: &str) -> String {
    let source = object().text("type", "base64").text("media_type", media_type);
    object().text("type", "image").json("source", source.text("data", base64).end()).end()
}
