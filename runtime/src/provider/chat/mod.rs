//! OpenAI Chat Completions, and the servers that copy it.

mod calls;
mod choices;
pub(super) mod reason;
pub(super) mod request;
pub(super) mod response;
mod restart;
mod stream;

use serde_json::json;

use super::wire::{
    Api, CallFormat, Choice, ChoiceResult, Images, RejectedCall, SentCall, ToolResult, text_message,
};
use crate::json::write::{Object, list, object};
use crate::tool::ToolChoice;

pub(super) static API: Api = Api {
    request: Some(request::FORMAT),
    choose,
    user_message: text_message,
    call_format: CallFormat { quotes_arguments: true, ..CallFormat::COMMON },
    read: response::read,
    wrapper: Some([r#"{"choices":[{"message":"#, "}]}"]),
    rejected_call: Some(rejected_call),
    stream: Some(|| Box::<stream::Chunks>::default()),
    images: Images::NONE,
    result,
    results_member: None,
};

fn choose(choice: Choice<'_>) -> ChoiceResult {
    let named = |name: &str| json!({"type": "function", "function": {"name": name}});
    Ok(match choice {
        Choice::All(choice) => mode(choice).into(),
        Choice::Named(name) => named(name),
        Choice::Among(choice, names) => {
            let tools: Vec<_> = names.iter().map(|name| named(name)).collect();
            json!({"type": "allowed_tools", "allowed_tools": {"mode": mode(choice), "tools": tools}})
        }
    })
}

pub(super) fn mode(choice: ToolChoice) -> &'static str {
    match choice {
        ToolChoice::Forbidden => "none",
        ToolChoice::Allowed => "auto",
        ToolChoice::Forced => "required",
    }
}

fn rejected_call(call: &RejectedCall) -> String {
    let function = object().text("name", &call.name).text("arguments", &call.arguments);
    let call = object().text("type", "function").json("function", function.end());
    object().text("role", "assistant").json("tool_calls", list([call.end()])).end()
}

fn result(start: Object, call: &SentCall, result: &ToolResult<'_>) -> Object {
    let message = start.json("role", "\"tool\"").optional_text("tool_call_id", call.id());
    message.text("content", &result.with_error_prefix(result.reply.to_text()))
}
