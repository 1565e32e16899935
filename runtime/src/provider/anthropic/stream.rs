//! Events of a message.

use super::response::ending;
use crate::decode::Part;
use crate::json::write::{list, list_after};
use crate::provider::wire::{
    Block, Blocks, Channel, ObjectBuilder, Pushed, Repeat, Stream, StreamState, Target, WireError,
    WireResult, refuse_bare_error, required_index,
};

#[derive(Debug, Default)]
pub(super) struct Events {
    message: ObjectBuilder,
    usage: ObjectBuilder,
    blocks: Blocks,
}

impl Stream for Events {
    fn push<'e>(&mut self, event: Part<'e>, state: &mut StreamState) -> Pushed<'e> {
        let index = || required_index(event, "index");
        match event.get("type").word() {
            "content_block_delta" => return self.extend(index()?, event, state),
            "message_start" => {
                let message = event.get("message");
                if !self.message.agrees(message, "id") {
                    return Err(WireError::restarted());
                }
                self.blocks.refuse_restart()?;
                self.usage.set_missing(message.get("usage"), &[]);
                self.message.set_missing(message, &["content", "usage", "stop_reason"]);
                for (index, block) in (0..).zip(message.get("content").items()) {
                    self.start(index, block, state)?;
                }
                note_stop(message, state);
            }
            "content_block_start" => self.start(index()?, event.get("content_block"), state)?,
            "content_block_stop" => {
                let block = self.blocks.stop(index()?, state);
                if let Some(block) = block.filter(|_| event.get("incomplete").is_true()) {
                    block.is_withdrawn = true;
                    block.call.inspect(|&call| state.change(call).is_withdrawn = true);
                }
            }
            "message_delta" => {
                self.message.update(event.get("delta"), &["stop_reason", "content"]);
                self.usage.update(event.get("usage"), &[]);
                note_stop(event.get("delta"), state);
            }
            "message_stop" => state.close(),
            "" | "error" => refuse_bare_error(event)?,
            _ => {}
        }
        Ok(None)
    }

    fn block(&mut self, place: usize) -> Option<&mut ObjectBuilder> {
        Some(&mut self.blocks.all[place].members)
    }

    fn write_expected(&self, event: &mut String) -> Option<Target> {
        let block = self.blocks.all.last().filter(|block| !block.has_stopped)?;
        event.push_str(r#"{"type":"content_block_delta","index":"#);
        event.push_str(itoa::Buffer::new().format(block.index));
        if let Some(call) = block.call {
            event.push_str(r#","delta":{"type":"input_json_delta","partial_json":""}}"#);
            return Some(Target::Arguments { call });
        }
        event.push_str(r#","delta":{"type":"text_delta","text":""}}"#);
        Some(Target::Text { place: self.blocks.all.len() - 1, key: "text", channel: Channel::Text })
    }

    fn finish(self: Box<Self>, state: &StreamState) -> Option<String> {
        let (mut message, usage, mut blocks) = (self.message, self.usage, self.blocks.in_order());
        message.set("stop_reason", state.stop_reason("max_tokens")?);
        let write = |json, block: Block| block.end("input", state).end_after(json);
        // Unless another model took over, the response stopped in the block that was withdrawn.
        let is_fallback = |block: &Block| block.members.get("type") == Some("\"fallback\"");
        let served = blocks.iter().rposition(is_fallback).unwrap_or(0);
        if let Some(cut) = blocks[served..].iter().position(|block| block.is_withdrawn) {
            let cut = blocks.drain(served + cut..).take(1);
            message.set_with("incomplete_content", |json| list_after(json, cut, write));
        }
        blocks.retain(|it| !it.is_withdrawn && !it.is_unfinished_server_call(state));
        message.set_with("content", |json| list_after(json, blocks, write));
        message.set_with("usage", |json| usage.end_after(json));
        Some(message.end())
    }
}

fn note_stop(message: Part<'_>, state: &mut StreamState) {
    let reason = message.get("stop_reason").word();
    state.stop(reason, ending(reason));
}

impl Events {
    fn start(&mut self, index: u64, sent: Part<'_>, state: &mut StreamState) -> WireResult {
        if !sent.is_object() {
            return Err(WireError::malformed("a block starts with no `content_block`"));
        }
        let (block, is_new) = self.blocks.start(index, sent, "id", state)?;
        let kind = sent.get("type").word();
        if let Some(call) = block.call {
            state.change(call).arguments.confirm(sent.get("input"))?;
        } else if is_new {
            state.text.push(sent.get("text"));
            state.thinking.push(sent.get("thinking"));
            if kind.ends_with("tool_use") {
                let call = block.open_call(sent, ["id", "input"], state)?;
                state.change(call).is_foreign =
                    kind != "tool_use" || !sent.get("toolset_name").is_empty();
            }
        }
        Ok(())
    }

    fn extend<'e>(&mut self, index: u64, event: Part<'e>, state: &mut StreamState) -> Pushed<'e> {
        let (place, delta) = (self.blocks.started(index)?, event.get("delta"));
        let (block, padding) = (&mut self.blocks.all[place], event.get("obfuscation"));
        let is_single = delta.members().count() == 2;
        let repeat =
            |fragment, target| is_single.then_some(Repeat::new(fragment, target).padded(padding));
        if let Some(call) = block.call {
            let fragment = state.push_delta(call, delta, "partial_json")?;
            return Ok(repeat(fragment, Target::Arguments { call }));
        }
        if delta.get("partial_json").is_present() {
            return Err(WireError::malformed("arguments came for a block that is no call"));
        }
        // Each delta names the member that it extends, but for these two.
        block.members.append_all(delta, &["type", "citation", "signature"]);
        if let Some(citation) = delta.get("citation").present() {
            block.members.append("citations", &list([citation.json()]));
        }
        if let Some(signature) = delta.get("signature").present() {
            block.members.set("signature", signature.json());
        }
        let mut last = None;
        for (key, channel) in [("text", Channel::Text), ("thinking", Channel::Thinking)] {
            if let Some(fragment) = delta.get(key).present() {
                state.push_text(channel, fragment);
                last = repeat(fragment, Target::Text { place, key, channel });
            }
        }
        Ok(last)
    }
}
