//! OpenAI Responses, where each item of the output is a message of its own.

mod response;
mod stream;

use serde_json::{Value, json};

use super::chat::mode;
use super::wire::{
    Answer, Api, Block, Choice, Form, Images, Reception, Refusal, Rejection, SentCall, Stream,
    WireError,
};
use crate::decode::Part;
use crate::json::write::{list, object, quote};

pub(super) struct Responses;

impl Api for Responses {
    fn choose(&self, choice: Choice<'_>) -> Result<Value, Refusal> {
        let named = |name: &str| json!({"type": "function", "name": name});
        Ok(match choice {
            Choice::All(choice) => mode(choice).into(),
            Choice::Named(name) => named(name),
            Choice::Among { is_forced, names } => {
                let tools: Vec<_> = names.iter().map(|name| named(name)).collect();
                let mode = if is_forced { "required" } else { "auto" };
                json!({"type": "allowed_tools", "mode": mode, "tools": tools})
            }
        })
    }

    fn form(&self) -> Form {
        Form { quotes_arguments: true, ..Form::new("call_id", "arguments") }
    }

    fn read(&self, response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
        response::read(response, into)
    }

    fn response(&self, messages: &str) -> Option<String> {
        Some(format!(r#"{{"output":[{messages}]}}"#))
    }

    fn stream(&self) -> Option<Box<dyn Stream>> {
        Some(Box::<stream::Events>::default())
    }

    fn rejected_call(&self, call: &Rejection) -> Option<String> {
        let item = object().text("type", "function_call").text("name", &call.name);
        Some(item.text("arguments", &call.arguments).end())
    }

    fn images(&self) -> Images {
        // Its data URL can be 20 MiB.
        Images { max_bytes: 15_000_000, ..Images::COMMON }
    }

    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String {
        let output = if answer.has_images() {
            let flag = answer.is_error().then(|| Block::Text("Error:".into()));
            list(flag.into_iter().chain(answer.blocks()).map(part))
        } else {
            quote(&answer.flagged(answer.reply.to_text()))
        };
        let item =
            object().text("type", "function_call_output").optional_text("call_id", call.id());
        item.json("output", output).members_of(call.carried.as_deref()).end()
    }
}

fn part(block: Block<'_>) -> String {
    let text = |text: &str| object().text("type", "input_text").text("text", text).end();
    match block {
        Block::Text(content) => text(&content),
        Block::Json(json) => text(json),
        Block::Image { media_type, base64 } => object()
            .text("type", "input_image")
            .text("image_url", &format!("data:{media_type};base64,{base64}"))
            .end(),
    }
}
