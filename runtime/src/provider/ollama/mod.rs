//! Ollama's `/api/chat`, whose messages are much like those of Chat Completions.

mod stream;

use super::chat::reason::ending;
use super::chat::response::read_message;
use super::wire::{Answer, Api, Form, Images, Reception, SentCall, Stream, WireError};
use crate::decode::Part;
use crate::definitions::Provider;
use crate::json::write::{list, object, quote};

pub(super) struct Ollama;

impl Api for Ollama {
    fn form(&self) -> Form {
        Form { needs_id: false, ..Form::new("id", "arguments") }
    }

    fn read(&self, response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
        let message = response.get("message");
        if !message.is_object() {
            return Err(WireError::lacking("message", response));
        }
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

    fn response(&self, messages: &str) -> Option<String> {
        Some(format!(r#"{{"message":{messages}}}"#))
    }

    fn stream(&self) -> Option<Box<dyn Stream>> {
        Some(Box::<stream::Lines>::default())
    }

    fn images(&self) -> Images {
        Images::NO_GIF
    }

    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String {
        let images = || list(answer.images().map(|(_, base64)| quote(&base64)));
        object()
            .text("role", "tool")
            .text("tool_name", &Provider::Ollama.names().legal(call.name()))
            .optional_text("tool_call_id", call.id())
            .text("content", &answer.flagged(answer.beside_images().to_text()))
            .optional("images", answer.has_images().then(images))
            .end()
    }
}
