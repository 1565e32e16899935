//! Gemini's `generateContent`. Google's Python SDK dumps it in snake case, so both are read.

mod pieces;
mod response;
mod stream;

use serde_json::{Value, json};

use super::wire::{
    Answer, Api, Choice, Form, Images, Reception, Refusal, SentCall, Stream, WireError,
};
use crate::decode::Part;
use crate::definitions::Provider;
use crate::json::write::{list, object, quote};
use crate::tool::{ReplyPart, ToolChoice};

pub(super) struct Gemini;

impl Api for Gemini {
    fn choose(&self, choice: Choice<'_>) -> Result<Value, Refusal> {
        Ok(match choice {
            Choice::All(ToolChoice::Forbidden) => json!({"mode": "NONE"}),
            Choice::All(ToolChoice::Allowed) => json!({"mode": "AUTO"}),
            Choice::All(ToolChoice::Forced) => json!({"mode": "ANY"}),
            Choice::Named(name) => json!({"mode": "ANY", "allowedFunctionNames": [name]}),
            Choice::Among { is_forced, names } => {
                json!({"mode": if is_forced { "ANY" } else { "VALIDATED" }, "allowedFunctionNames": names})
            }
        })
    }

    fn user_message(&self, text: &str) -> String {
        object().text("role", "user").json("parts", list([object().text("text", text).end()])).end()
    }

    fn form(&self) -> Form {
        Form { needs_id: false, needs_arguments: false, ..Form::new("id", "args") }
    }

    fn read(&self, response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
        response::read(response, into)
    }

    fn response(&self, messages: &str) -> Option<String> {
        Some(format!(r#"{{"candidates":[{{"content":{messages}}}]}}"#))
    }

    fn stream(&self) -> Option<Box<dyn Stream>> {
        Some(Box::<stream::Chunks>::default())
    }

    fn images(&self) -> Images {
        // Vertex's limit, which is the lower.
        Images { max_bytes: 7_000_000, ..Images::NO_GIF }
    }

    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String {
        let key = if answer.is_error() { "error" } else { "output" };
        let images = answer.images().map(|(media_type, base64)| {
            let blob = object().text("mimeType", media_type).text("data", &base64);
            object().json("inlineData", blob.end()).end()
        });
        let function = object()
            .optional_text("id", call.id())
            .text("name", &Provider::Gemini.names().legal(call.name()))
            .json("response", object().json(key, value(answer.beside_images().parts())).end())
            .optional("parts", answer.has_images().then(|| list(images)));
        object().json("functionResponse", function.end()).end()
    }

    fn results_member(&self) -> Option<&'static str> {
        Some("parts")
    }
}

/// A result as one JSON value. A `$ref` key would be taken for the name of an attachment, so JSON
/// that may have one goes as text.
pub(super) fn value(parts: &[ReplyPart]) -> String {
    match parts {
        [ReplyPart::Json { json, .. }] if !json.contains("\"$ref\"") => json.clone(),
        _ => quote(&parts.iter().map(ReplyPart::to_text).collect::<Vec<_>>().join("\n")),
    }
}
