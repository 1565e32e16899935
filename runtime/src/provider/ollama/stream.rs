//! Lines of a response, in which calls arrive whole.

use crate::decode::Part;
use crate::json::write::quote;
use crate::provider::chat::reason::ending;
use crate::provider::wire::{Audience, Close, Draft, Pushed, Stop, Stream, Transcript, WireError};

#[derive(Debug, Default)]
pub(super) struct Lines {
    response: Draft,
    message: Draft,
    stop: Stop,
}

impl Stream for Lines {
    fn push<'e>(&mut self, line: Part<'e>, out: &mut Transcript) -> Pushed<'e> {
        let message = line.get("message");
        if !message.is_object() {
            WireError::held_by(line).map_or(Ok(()), Err)?;
        }
        Audience::Said.hear(message.get("content"), out);
        Audience::Thought.hear(message.get("thinking"), out);
        for sent in message.get("tool_calls").items() {
            if self.stop.has_come() {
                return Err(WireError::restarted());
            }
            let function = sent.get("function");
            let call = out.open(sent.get("id").word(), function.get("name").word())?;
            let call = out.change(call);
            call.has_ended = true;
            call.arguments.push(function.get("arguments"));
            call.arguments.extend(if call.arguments.is_blank() { "{}" } else { "" });
        }
        self.message.absorb(message, &["role"]);
        self.response.update(line, &["message", "done", "done_reason"]);
        if line.get("done").is_true() {
            let reason = line.get("done_reason").non_empty().map_or("stop", Part::word);
            self.stop.note(reason, ending(reason), out);
        }
        Ok(None)
    }

    fn finish(self: Box<Self>, _: &Transcript, close: Close) -> Option<String> {
        let Self { mut response, mut message, stop } = *self;
        response.set("done_reason", quote(stop.reason(close, "length")?));
        response.set("done", "true");
        message.set("role", "\"assistant\"");
        response.set("message", message.end());
        Some(response.end())
    }
}
