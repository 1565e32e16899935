//! OpenAI Responses, where each item of the output is a message of its own.

mod request;
mod response;
mod stream;

use serde_json::json;

use super::chat::mode;
use super::wire::{
    Api, CallFormat, Choice, ChoiceResult, Images, RejectedCall, SentCall, ToolResult, text_block,
    text_message,
};
use crate::json::write::{Object, list, object};

pub(super) static API: Api = Api {
    request: Some(request::FORMAT),
    choose,
    user_message: text_message,
    call_format: CallFormat { id: "call_id", quotes_arguments: true, ..CallFormat::COMMON },
    read: response::read,
    wrapper: Some([r#"{"output":["#, "]}"]),
    rejected_call: Some(rejected_call),
    stream: Some(|| Box::<stream::Events>::default()),
    // Its data URL can be 20 MiB.
    images: Images { max_bytes: 15_000_000, ..Images::COMMON },
    result,
    results_member: None,
};

fn choose(choice: Choice<'_>) -> ChoiceResult {
    let named = |name: &str| json!({"type": "function", "name": name});
    Ok(match choice {
        Choice::All(choice) => mode(choice).into(),
        Choice::Named(name) => named(name),
        Choice::Among(choice, names) => {
            let tools: Vec<_> = names.iter().map(|name| named(name)).collect();
            json!({"type": "allowed_tools", "mode": mode(choice), "tools": tools})
        }
    })
}

fn rejected_call(call: &RejectedCall) -> String {
    let item = object().text("type", "function_call").text("name", &call.name);
    item.text("arguments", &call.arguments).end()
}

fn result(start: Object, call: &SentCall, result: &ToolResult<'_>) -> Object {
    let item = start.json("type", "\"function_call_output\"").optional_text("call_id", call.id());
    let item = if result.has_images() {
        let prefix = result.is_error().then(|| text_block("input_text", "Error:"));
        item.json("output", list(prefix.into_iter().chain(result.blocks("input_text", image))))
    } else {
        item.text("output", &result.with_error_prefix(result.reply.to_text()))
    };
    item.members_of(call.result_members.as_deref())
}

fn image(media_type: &str, base64: &str) -> String {
    let url = format!("data:{media_type};base64,{base64}");
    object().text("type", "input_image").text("image_url", &url).end()
}
