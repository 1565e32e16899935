//! Lines of a response, in which calls arrive whole.

use crate::decode::Part;
use crate::provider::chat::reason::ending;
use crate::provider::wire::{
    ObjectBuilder, Pushed, Stream, StreamState, WireError, refuse_bare_error,
};

#[derive(Debug, Default)]
pub(super) struct Lines {
    response: ObjectBuilder,
    message: ObjectBuilder,
}

impl Stream for Lines {
    fn push<'e>(&mut self, line: Part<'e>, state: &mut StreamState) -> Pushed<'e> {
        let message = line.get("message");
        if !message.is_object() {
            refuse_bare_error(line)?;
        }
        state.text.push(message.get("content"));
        state.thinking.push(message.get("thinking"));
        for call in message.get("tool_calls").items() {
            if state.ending().is_some() {
                return Err(WireError::restarted());
            }
            let (function, id) = (call.get("function"), call.get("id").word());
            state.add_whole(id, function.get("name").word(), function.get("arguments"))?;
        }
        self.message.append_all(message, &["role"]);
        self.response.update(line, &["message", "done", "done_reason"]);
        if line.get("done").is_true() {
            let reason = line.get("done_reason").non_empty().map_or("stop", Part::word);
            state.stop(reason, ending(reason));
        }
        Ok(None)
    }

    fn finish(mut self: Box<Self>, state: &StreamState) -> Option<String> {
        self.response.set("done_reason", state.stop_reason("length")?);
        self.response.set("done", "true");
        self.message.set("role", "\"assistant\"");
        self.response.set("message", self.message.end());
        Some(self.response.end())
    }
}
