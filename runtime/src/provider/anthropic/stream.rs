//! Events of a message.

use super::response::ending;
use crate::decode::Part;
use crate::json::write::{list, quote};
use crate::provider::wire::{
    Audience, Blocks, Close, Draft, OpenBlock, Pushed, Repeat, Route, Stop, Stream, Transcript,
    WireError,
};

#[derive(Debug, Default)]
pub(super) struct Events {
    message: Draft,
    usage: Draft,
    blocks: Blocks<OpenBlock>,
    stop: Stop,
}

impl Stream for Events {
    fn push<'e>(&mut self, event: Part<'e>, out: &mut Transcript) -> Pushed<'e> {
        let index = || Blocks::<OpenBlock>::index(event, "index");
        match event.get("type").word() {
            "content_block_delta" => return self.extend(index()?, event, out),
            "message_start" => {
                let message = event.get("message");
                let id = message.get("id").non_empty().map(Part::json);
                if self.message.get("id").zip(id).is_some_and(|(old, new)| old != new) {
                    return Err(WireError::restarted());
                }
                self.blocks.refuse_restart()?;
                self.usage.fill(message.get("usage"), &[]);
                self.message.fill(message, &["content", "usage", "stop_reason"]);
                for (index, block) in (0..).zip(message.get("content").items()) {
                    self.start(index, block, out)?;
                }
                self.note_stop(message, out);
            }
            "content_block_start" => self.start(index()?, event.get("content_block"), out)?,
            "content_block_stop" => {
                let block = self.blocks.stop(index()?, out);
                if let Some(block) = block.filter(|_| event.get("incomplete").is_true()) {
                    block.is_withdrawn = true;
                    block.call.inspect(|&call| out.change(call).is_withdrawn = true);
                }
            }
            "message_delta" => {
                self.message.update(event.get("delta"), &["stop_reason", "content"]);
                self.usage.update(event.get("usage"), &[]);
                self.note_stop(event.get("delta"), out);
            }
            "" | "error" => WireError::held_by(event).map_or(Ok(()), Err)?,
            _ => {}
        }
        Ok(None)
    }

    fn draft(&mut self, block: usize) -> Option<&mut Draft> {
        Some(&mut self.blocks.get(block).members)
    }

    fn finish(self: Box<Self>, transcript: &Transcript, close: Close) -> Option<String> {
        let Self { mut message, usage, blocks, stop } = *self;
        message.set("stop_reason", quote(stop.reason(close, "max_tokens")?));
        let end = |block: OpenBlock| block.end("input", transcript, stop.is_cut()).end();
        let mut blocks: Vec<_> = blocks.in_order().collect();
        // Unless another model took over, the response stopped in the block that was withdrawn.
        let is_fallback = |block: &OpenBlock| block.members.get("type") == Some("\"fallback\"");
        let served = blocks.iter().rposition(is_fallback).unwrap_or(0);
        if let Some(cut) = blocks[served..].iter().position(|block| block.is_withdrawn) {
            message.set("incomplete_content", list(blocks.drain(served + cut..).take(1).map(end)));
        }
        blocks.retain(|it| !it.is_withdrawn && !it.is_unfinished_server_call(stop.is_cut()));
        message.set("content", list(blocks.into_iter().map(end)));
        message.set("usage", usage.end());
        Some(message.end())
    }
}

impl Events {
    fn note_stop(&mut self, holder: Part<'_>, out: &mut Transcript) {
        let reason = holder.get("stop_reason").word();
        self.stop.note(reason, ending(reason), out);
    }

    fn start(&mut self, index: u64, sent: Part<'_>, out: &mut Transcript) -> Result<(), WireError> {
        if !sent.is_object() {
            return Err(WireError::malformed("a block starts with no `content_block`"));
        }
        let (place, is_new) = self.blocks.start(index, sent, "id", out)?;
        let (block, kind) = (self.blocks.get(place), sent.get("type").word());
        if !is_new {
            return block
                .call
                .map_or(Ok(()), |call| out.change(call).arguments.confirm(sent.get("input")));
        }
        Audience::Said.hear(sent.get("text"), out);
        Audience::Thought.hear(sent.get("thinking"), out);
        if kind.ends_with("tool_use") {
            let call = block.open_call(
                sent.get("id").word(),
                sent.get("name").word(),
                sent.get("input"),
                out,
            )?;
            out.change(call).is_foreign =
                kind != "tool_use" || !sent.get("toolset_name").is_empty();
        }
        Ok(())
    }

    fn extend<'e>(&mut self, index: u64, event: Part<'e>, out: &mut Transcript) -> Pushed<'e> {
        let (place, delta) = (self.blocks.started(index)?, event.get("delta"));
        let block = self.blocks.get(place);
        let noise = [event.get("obfuscation"); 2];
        let is_single = delta.members().count() == 2;
        if let Some(call) = block.call {
            let fragment = OpenBlock::push(call, delta, "partial_json", &["type"], out)?;
            return Ok(is_single.then_some(Repeat {
                fragment,
                noise,
                route: Route::Arguments { call },
            }));
        }
        if delta.get("partial_json").is_present() {
            return Err(WireError::malformed("arguments came for a block that is no call"));
        }
        // Each delta names the member that it extends, but for these two.
        block.members.absorb(delta, &["type", "citation", "signature"]);
        if let Some(citation) = delta.get("citation").present() {
            block.members.append("citations", &list([citation.json()]));
        }
        if let Some(signature) = delta.get("signature").present() {
            block.members.set("signature", signature.json());
        }
        let mut repeat = None;
        for (key, audience) in [("text", Audience::Said), ("thinking", Audience::Thought)] {
            if let Some(fragment) = delta.get(key).present() {
                audience.hear(fragment, out);
                repeat = Some(Repeat {
                    fragment,
                    noise,
                    route: Route::Text { block: place, key, audience },
                });
            }
        }
        Ok(repeat.filter(|_| is_single))
    }
}
