//! Anthropic Messages.

pub(super) mod response;
mod stream;

use serde_json::{Value, json};

use super::wire::{
    Answer, Api, Block, Choice, Form, Images, Reception, Refusal, SentCall, Stream, WireError,
};
use crate::decode::Part;
use crate::json::write::{list, object, quote};
use crate::tool::ToolChoice;

pub(super) struct Anthropic;

impl Api for Anthropic {
    fn choose(&self, choice: Choice<'_>) -> Result<Value, Refusal> {
        Ok(match choice {
            Choice::All(ToolChoice::Forbidden) => json!({"type": "none"}),
            Choice::All(ToolChoice::Allowed) => json!({"type": "auto"}),
            Choice::All(ToolChoice::Forced) => json!({"type": "any"}),
            Choice::Named(name) => json!({"type": "tool", "name": name}),
            Choice::Among { .. } => return Err("tool choice for a subset; offer only those tools"),
        })
    }

    fn form(&self) -> Form {
        Form::new("id", "input")
    }

    fn read(&self, response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
        response::read(response, into)
    }

    fn response(&self, messages: &str) -> Option<String> {
        Some(messages.into())
    }

    fn stream(&self) -> Option<Box<dyn Stream>> {
        Some(Box::<stream::Events>::default())
    }

    fn images(&self) -> Images {
        // Just under 5 MiB of base64, which is also Bedrock's limit.
        Images { max_bytes: 3_750_000, max_side: 8000, ..Images::COMMON }
    }

    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String {
        let answer = answer.plain_if_error();
        let content = if answer.has_images() {
            list(answer.blocks().map(block))
        } else {
            quote(&answer.reply.to_text())
        };
        object()
            .text("type", "tool_result")
            .optional_text("tool_use_id", call.id())
            .json("content", content)
            .optional("is_error", answer.is_error().then_some("true"))
            .members_of(call.carried.as_deref())
            .end()
    }

    fn results_member(&self) -> Option<&'static str> {
        Some("content")
    }
}

fn block(block: Block<'_>) -> String {
    let text = |text: &str| object().text("type", "text").text("text", text).end();
    match block {
        Block::Text(content) => text(&content),
        Block::Json(json) => text(json),
        Block::Image { media_type, base64 } => {
            let source = object()
                .text("type", "base64")
                .text("media_type", media_type)
                .text("data", &base64);
            object().text("type", "image").json("source", source.end()).end()
        }
    }
}
