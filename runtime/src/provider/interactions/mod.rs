//! Gemini's Interactions API, where each step is a message of its own.

mod response;
mod stream;

use serde_json::{Value, json};

use super::gemini::{self, Gemini};
use super::wire::{
    Answer, Api, Block, Choice, Form, Images, Reception, Refusal, SentCall, Stream, WireError,
};
use crate::decode::Part;
use crate::definitions::Provider;
use crate::json::write::{list, object, quote};
use crate::tool::ToolChoice;

pub(super) struct Interactions;

impl Api for Interactions {
    fn choose(&self, choice: Choice<'_>) -> Result<Value, Refusal> {
        let among = |mode, names: &[&str]| json!({"allowed_tools": {"mode": mode, "tools": names}});
        Ok(match choice {
            Choice::All(ToolChoice::Forbidden) => "none".into(),
            Choice::All(ToolChoice::Allowed) => "auto".into(),
            Choice::All(ToolChoice::Forced) => "any".into(),
            Choice::Named(name) => among("any", &[name]),
            Choice::Among { is_forced, names } => {
                among(if is_forced { "any" } else { "validated" }, names)
            }
        })
    }

    fn user_message(&self, text: &str) -> String {
        let content = list([content(Block::Text(text.into()))]);
        object().text("type", "user_input").json("content", content).end()
    }

    fn form(&self) -> Form {
        Form::new("id", "arguments")
    }

    fn read(&self, response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
        response::read(response, into)
    }

    fn response(&self, messages: &str) -> Option<String> {
        Some(format!(r#"{{"status":"completed","steps":[{messages}]}}"#))
    }

    fn stream(&self) -> Option<Box<dyn Stream>> {
        Some(Box::<stream::Events>::default())
    }

    fn images(&self) -> Images {
        Gemini.images()
    }

    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String {
        // An array would be read as a list of content, so only an object goes as JSON.
        let result = match gemini::value(answer.reply.parts()) {
            _ if answer.has_images() => list(answer.blocks().map(content)),
            value if value.starts_with(['{', '"']) => value,
            value => quote(&value),
        };
        object()
            .text("type", "function_result")
            .optional_text("call_id", call.id())
            .text("name", &Provider::GeminiInteractions.names().legal(call.name()))
            .json("result", result)
            .optional("is_error", answer.is_error().then_some("true"))
            .end()
    }
}

fn content(block: Block<'_>) -> String {
    let text = |text: &str| object().text("type", "text").text("text", text).end();
    match block {
        Block::Text(content) => text(&content),
        Block::Json(json) => text(json),
        Block::Image { media_type, base64 } => {
            object().text("type", "image").text("mime_type", media_type).text("data", &base64).end()
        }
    }
}
