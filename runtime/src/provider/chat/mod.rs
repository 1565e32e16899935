//! OpenAI Chat Completions, and the servers that copy it.

mod calls;
mod choices;
pub(super) mod reason;
pub(super) mod response;
mod restart;
mod stream;

use serde_json::{Value, json};

use super::wire::{
    Answer, Api, Choice, Form, Reception, Refusal, Rejection, SentCall, Stream, WireError,
};
use crate::decode::Part;
use crate::json::write::{list, object};
use crate::tool::ToolChoice;

pub(super) struct Chat;

impl Api for Chat {
    fn choose(&self, choice: Choice<'_>) -> Result<Value, Refusal> {
        let named = |name: &str| json!({"type": "function", "function": {"name": name}});
        Ok(match choice {
            Choice::All(choice) => mode(choice).into(),
            Choice::Named(name) => named(name),
            Choice::Among { is_forced, names } => {
                let tools: Vec<_> = names.iter().map(|name| named(name)).collect();
                let mode = if is_forced { "required" } else { "auto" };
                json!({"type": "allowed_tools", "allowed_tools": {"mode": mode, "tools": tools}})
            }
        })
    }

    fn form(&self) -> Form {
        Form { quotes_arguments: true, ..Form::new("id", "arguments") }
    }

    fn read(&self, response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
        response::read(response, into)
    }

    fn response(&self, messages: &str) -> Option<String> {
        Some(format!(r#"{{"choices":[{{"message":{messages}}}]}}"#))
    }

    fn stream(&self) -> Option<Box<dyn Stream>> {
        Some(Box::<stream::Chunks>::default())
    }

    fn rejected_call(&self, call: &Rejection) -> Option<String> {
        let function = object().text("name", &call.name).text("arguments", &call.arguments);
        let call = object().text("type", "function").json("function", function.end());
        Some(object().text("role", "assistant").json("tool_calls", list([call.end()])).end())
    }

    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String {
        let message = object().json("role", "\"tool\"").optional_text("tool_call_id", call.id());
        message.text("content", &answer.flagged(answer.reply.to_text())).end()
    }
}

pub(super) fn mode(choice: ToolChoice) -> &'static str {
    match choice {
        ToolChoice::Forbidden => "none",
        ToolChoice::Allowed => "auto",
        ToolChoice::Forced => "required",
    }
}
