//! Chunks of Gemini's `streamGenerateContent`, in which calls arrive whole. Only the first
//! candidate is assembled.

use super::Format;
use super::draft::Draft;
use crate::turn::TurnError;
use crate::turn::raw::{Object, list, object};
use crate::turn::wire::gemini::is_piece;

#[derive(Debug, Default)]
pub(super) struct Stream {
    response: Draft,
    candidate: Draft,
    parts: Vec<String>,
    /// The latest run of parts that hold only text. A part with a signature is never merged.
    text: Draft,
    blocked: bool,
}

impl Format for Stream {
    fn push<'a>(&mut self, chunk: &Object<'a>, said: &mut Vec<&'a str>) -> Result<(), TurnError> {
        self.response.update(chunk, &["candidates"]);
        self.blocked |= chunk.object("promptFeedback")?.json("blockReason").is_some();
        for candidate in chunk.objects("candidates")? {
            if candidate.index("index").unwrap_or(0) != 0 {
                continue;
            }
            self.candidate.update(&candidate, &["content"]);
            for part in candidate.object("content")?.objects("parts")? {
                said.extend(part.json("text").filter(|_| !part.is_true("thought")));
                self.push_part(&part)?;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<String> {
        if !self.blocked {
            self.candidate.get("finishReason")?;
            self.end_text();
            let content = object().text("role", "model").json("parts", list(self.parts));
            self.candidate.set("content", content.end());
            self.response.set("candidates", list([self.candidate.end()]));
        }
        Some(self.response.end())
    }
}

impl Stream {
    fn push_part(&mut self, part: &Object<'_>) -> Result<(), TurnError> {
        if is_piece(&part.object("functionCall")?) {
            return Err(TurnError::malformed(
                "calls in pieces are not supported: turn `streamFunctionCallArguments` off",
            ));
        }
        match part.json("text") {
            Some("\"\"") if part.members().count() == 1 => {}
            Some(text) if part.members().count() == 1 => self.text.append("text", text),
            _ => {
                self.end_text();
                self.parts.push(part.as_json().into());
            }
        }
        Ok(())
    }

    fn end_text(&mut self) {
        if !self.text.is_empty() {
            self.parts.push(std::mem::take(&mut self.text).end());
        }
    }
}
