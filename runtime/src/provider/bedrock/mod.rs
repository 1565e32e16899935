//! Bedrock's Converse. Its rules depend on the model. Claude's are the narrowest known, so they are used.

mod response;
mod stream;

use serde_json::{Value, json};

use super::anthropic::Anthropic;
use super::wire::{
    Answer, Api, Block, Choice, Form, Images, Reception, Refusal, SentCall, Stream, WireError,
};
use crate::decode::Part;
use crate::json::write::{list, object};
use crate::tool::ToolChoice;

pub(super) struct Bedrock;

impl Api for Bedrock {
    fn choose(&self, choice: Choice<'_>) -> Result<Value, Refusal> {
        Ok(match choice {
            Choice::All(ToolChoice::Forbidden) => return Err("way to forbid offered tools"),
            Choice::All(ToolChoice::Allowed) => json!({"auto": {}}),
            Choice::All(ToolChoice::Forced) => json!({"any": {}}),
            Choice::Named(name) => json!({"tool": {"name": name}}),
            Choice::Among { .. } => return Err("tool choice for a subset; offer only those tools"),
        })
    }

    fn user_message(&self, text: &str) -> String {
        object().text("role", "user").json("content", list([block(Block::Text(text.into()))])).end()
    }

    fn form(&self) -> Form {
        Form::new("toolUseId", "input")
    }

    fn read(&self, response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
        response::read(response, into)
    }

    fn response(&self, messages: &str) -> Option<String> {
        Some(format!(r#"{{"output":{{"message":{messages}}}}}"#))
    }

    fn stream(&self) -> Option<Box<dyn Stream>> {
        Some(Box::<stream::Events>::default())
    }

    fn images(&self) -> Images {
        Anthropic.images()
    }

    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String {
        let mut content: Vec<_> = answer.plain_if_error().blocks().map(block).collect();
        if content.is_empty() {
            content.push(block(Block::Text("(no output)".into())));
        }
        // Only some models are documented to take a status, so success goes without.
        let result = object()
            .optional_text("toolUseId", call.id())
            .json("content", list(content))
            .optional("status", answer.is_error().then_some("\"error\""));
        object().json("toolResult", result.end()).end()
    }

    fn results_member(&self) -> Option<&'static str> {
        Some("content")
    }
}

fn block(block: Block<'_>) -> String {
    match block {
        Block::Json(json) if json.starts_with('{') => object().json("json", json),
        Block::Json(json) => object().text("text", json),
        Block::Text(text) => object().text("text", &text),
        Block::Image { media_type, base64 } => {
            let image = object()
                .text("format", media_type.trim_start_matches("image/"))
                .json("source", object().text("bytes", &base64).end());
            object().json("image", image.end())
        }
    }
    .end()
}
