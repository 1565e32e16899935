//! Lines of Ollama's `/api/chat`, in which calls arrive whole.

use super::Format;
use super::draft::Draft;
use crate::turn::TurnError;
use crate::turn::raw::Object;

#[derive(Debug, Default)]
pub(super) struct Stream {
    response: Draft,
    message: Draft,
}

impl Format for Stream {
    fn push<'a>(&mut self, line: &Object<'a>, said: &mut Vec<&'a str>) -> Result<(), TurnError> {
        let message = line.object("message")?;
        said.extend(message.json("content"));
        self.message.absorb(&message, &["role"]);
        self.response.update(line, &["message"]);
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Option<String> {
        self.response.get("done").filter(|done| *done == "true")?;
        self.message.set("role", "\"assistant\"");
        self.response.set("message", self.message.end());
        Some(self.response.end())
    }
}
