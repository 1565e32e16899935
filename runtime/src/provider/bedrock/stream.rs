//! Events of ConverseStream, each as an object with one member that names its type.

use super::response::is_servers;
use crate::decode::Part;
use crate::json::quote::Name;
use crate::json::write::{list, object, quote};
use crate::provider::anthropic::response::ending;
use crate::provider::wire::{
    Audience, Blocks, Close, Draft, OpenBlock, Pushed, Repeat, Route, Stop, Stream, Transcript,
    WireError,
};

#[derive(Debug, Default)]
pub(super) struct Events {
    response: Draft,
    blocks: Blocks<OpenBlock>,
    stop: Stop,
}

impl Stream for Events {
    fn push<'e>(&mut self, event: Part<'e>, out: &mut Transcript) -> Pushed<'e> {
        let mut repeat = None;
        for body in event.members().filter(|body| body.is_present()) {
            let index = || Blocks::<OpenBlock>::index(body, "contentBlockIndex");
            match &*body.key() {
                "contentBlockDelta" => repeat = self.extend(index()?, body, out)?,
                "contentBlockStart" => self.start(index()?, body.get("start"), out)?,
                "contentBlockStop" => _ = self.blocks.stop(index()?, out),
                "messageStart" => self.blocks.refuse_restart()?,
                "messageStop" | "metadata" => {
                    self.response.update(body, &["p", "stopReason", "output"]);
                    let reason = body.get("stopReason").word();
                    self.stop.note(reason, ending(reason), out);
                }
                kind if kind.ends_with("Exception") => {
                    return Err(WireError::provider(event.json()));
                }
                _ => WireError::held_by(event).map_or(Ok(()), Err)?,
            }
        }
        Ok(repeat.filter(|_| event.members().count() == 1))
    }

    fn draft(&mut self, block: usize) -> Option<&mut Draft> {
        Some(&mut self.blocks.get(block).members)
    }

    fn finish(self: Box<Self>, transcript: &Transcript, close: Close) -> Option<String> {
        let Self { mut response, blocks, stop } = *self;
        response.set("stopReason", quote(stop.reason(close, "max_tokens")?));
        let content = blocks.in_order().filter_map(|block| match block.call {
            Some(_) if block.is_unfinished_server_call(stop.is_cut()) => None,
            Some(_) => Some(
                object().json("toolUse", block.end("input", transcript, stop.is_cut()).end()).end(),
            ),
            None => end(block.kind, block.members, stop.is_cut()),
        });
        let message = object().text("role", "assistant").json("content", list(content));
        response.set("output", object().json("message", message.end()).end());
        Some(response.end())
    }
}

impl Events {
    fn start(
        &mut self,
        index: u64,
        start: Part<'_>,
        out: &mut Transcript,
    ) -> Result<(), WireError> {
        for sent in start.members().filter(|sent| sent.is_present()) {
            let (place, is_new) = self.blocks.start(index, sent, "toolUseId", out)?;
            let block = self.blocks.get(place);
            match &*sent.key() {
                "toolUse" if is_new => {
                    let (id, name) = (sent.get("toolUseId").word(), sent.get("name").word());
                    let call = block.open_call(id, name, sent.get("input"), out)?;
                    out.change(call).is_foreign = is_servers(sent);
                }
                "toolUse" => {}
                "toolResult" => block.kind = "toolResult",
                kind => return Err(unsupported(kind)),
            }
        }
        Ok(())
    }

    fn extend<'e>(&mut self, index: u64, body: Part<'e>, out: &mut Transcript) -> Pushed<'e> {
        // Only a call has an event that starts it.
        let place = match self.blocks.find(index) {
            Some(place) => place,
            None => self.blocks.add(index, OpenBlock::default())?,
        };
        let (block, delta, mut repeat) = (self.blocks.get(place), body.get("delta"), None);
        for change in delta.members().filter(|change| change.is_present()) {
            match (&*change.key(), block.call) {
                ("toolUse", Some(call))
                    if !["", &out.calls()[call].id].contains(&change.get("toolUseId").word()) =>
                {
                    return Err(WireError::malformed("a fragment's id and index disagree"));
                }
                ("toolUse", Some(call)) => {
                    out.change(call).arguments.push(change.get("input"));
                    block.members.absorb(change, &["input", "toolUseId", "name", "type"]);
                    let is_single = change.members().count() == 1;
                    repeat = is_single.then_some((change.get("input"), Route::Arguments { call }));
                }
                ("toolUse", None) => {
                    return Err(WireError::malformed(
                        "arguments came for a call that never started",
                    ));
                }
                (_, Some(_)) => {
                    return Err(WireError::malformed("a call's block has other content"));
                }
                ("text", _) => {
                    block.members.append("text", change.json());
                    Audience::Said.hear(change, out);
                    repeat = Some((
                        change,
                        Route::Text { block: place, key: "text", audience: Audience::Said },
                    ));
                }
                ("citation", _) => block.members.append("citations", &list([change.json()])),
                ("reasoningContent", _) => {
                    block.kind = "reasoningContent";
                    block.members.absorb(change, &[]);
                    Audience::Thought.hear(change.get("text"), out);
                }
                ("toolResult", _) => block.members.append("content", change.json()),
                (kind, _) => return Err(unsupported(kind)),
            }
        }
        let repeat = repeat.filter(|_| delta.members().count() == 1);
        Ok(repeat.map(|(fragment, route)| Repeat { fragment, route, noise: [body.get("p"); 2] }))
    }
}

/// Skipping a block would change the assistant's message.
fn unsupported(kind: &str) -> WireError {
    WireError::malformed(format_args!("streamed {} blocks are not supported", Name(kind)))
}

/// A block that is no call.
fn end(kind: &str, mut members: Draft, is_cut: bool) -> Option<String> {
    let block = match kind {
        "toolResult" if members.get("content").is_none() && is_cut => return None,
        "toolResult" => object().json("toolResult", members.end()),
        "reasoningContent" if members.get("redactedContent").is_some() => {
            object().json("reasoningContent", members.end())
        }
        "reasoningContent" => {
            members.append("text", "\"\"");
            object().json("reasoningContent", object().json("reasoningText", members.end()).end())
        }
        _ => match members.take("citations") {
            Some(citations) => {
                let cited =
                    object().json("content", list([members.end()])).json("citations", citations);
                object().json("citationsContent", cited.end())
            }
            None => object().json("text", members.get("text")?),
        },
    };
    Some(block.end())
}
