//! Lines of a response, in which calls arrive whole.

use crate::decode::Part;
use crate::provider::chat::reason::ending;
use crate::provider::wire::{
    Channel, ObjectBuilder, Pushed, Repeat, Stream, StreamState, Target, WireError,
    refuse_bare_error,
};

const TIME: &str = "created_at";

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
            state.close();
            return Ok(None);
        }
        let mut added = message.members().filter(|it| !it.is_empty() && it.key() != "role");
        let (Some(fragment), None) = (added.next(), added.next()) else { return Ok(None) };
        let target = match &*fragment.key() {
            "content" => Target::Text { place: 0, key: "content", channel: Channel::Text },
            "thinking" => Target::Text { place: 0, key: "thinking", channel: Channel::Thinking },
            _ => return Ok(None),
        };
        Ok(Some(Repeat { latest: line.sole(TIME), ..Repeat::new(fragment, target) }))
    }

    fn block(&mut self, _: usize) -> Option<&mut ObjectBuilder> {
        Some(&mut self.message)
    }

    fn set_latest(&mut self, json: &str) {
        self.response.set(TIME, json);
    }

    fn finish(mut self: Box<Self>, state: &StreamState) -> Option<String> {
        self.response.set("done_reason", state.stop_reason("length")?);
        self.response.set("done", "true");
        self.message.set("role", "\"assistant\"");
        self.response.set_with("message", |json| self.message.end_after(json));
        Some(self.response.end())
    }
}
