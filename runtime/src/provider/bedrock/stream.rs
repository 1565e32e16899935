//! Events of ConverseStream, each as an object with one member that names its type.

use super::response::is_server_call;
use crate::decode::Part;
use crate::json::quote::Name;
use crate::json::write::{list, object};
use crate::provider::anthropic::response::ending;
use crate::provider::wire::{
    Block, Blocks, Channel, ObjectBuilder, Pushed, Repeat, Stream, StreamState, Target, WireError,
    WireResult, refuse_bare_error, required_index,
};

#[derive(Debug, Default)]
pub(super) struct Events {
    response: ObjectBuilder,
    blocks: Blocks,
}

impl Stream for Events {
    fn push<'e>(&mut self, event: Part<'e>, state: &mut StreamState) -> Pushed<'e> {
        let mut repeat = None;
        for body in event.members().filter(|body| body.is_present()) {
            let index = || required_index(body, "contentBlockIndex");
            match &*body.key() {
                "contentBlockDelta" => repeat = self.extend(index()?, body, state)?,
                "contentBlockStart" => self.start(index()?, body.get("start"), state)?,
                "contentBlockStop" => _ = self.blocks.stop(index()?, state),
                "messageStart" => self.blocks.refuse_restart()?,
                "messageStop" | "metadata" => {
                    self.response.update(body, &["p", "stopReason", "output"]);
                    let reason = body.get("stopReason").word();
                    state.stop(reason, ending(reason));
                    if body.key() == "metadata" {
                        state.close();
                    }
                }
                kind if kind.ends_with("Exception") => {
                    return Err(WireError::provider(event.json()));
                }
                _ => refuse_bare_error(event)?,
            }
        }
        Ok(repeat.filter(|_| event.members().count() == 1))
    }

    fn block(&mut self, place: usize) -> Option<&mut ObjectBuilder> {
        Some(&mut self.blocks.all[place].members)
    }

    fn finish(mut self: Box<Self>, state: &StreamState) -> Option<String> {
        self.response.set("stopReason", state.stop_reason("max_tokens")?);
        let content = self.blocks.in_order().into_iter().filter_map(|block| end(block, state));
        let message = object().text("role", "assistant").json("content", list(content));
        self.response.set("output", object().json("message", message.end()).end());
        Some(self.response.end())
    }
}

impl Events {
    fn start(&mut self, index: u64, start: Part<'_>, state: &mut StreamState) -> WireResult {
        for sent in start.members().filter(|sent| sent.is_present()) {
            let (block, is_new) = self.blocks.start(index, sent, "toolUseId", state)?;
            match &*sent.key() {
                "toolUse" if is_new => {
                    let call = block.open_call(sent, ["toolUseId", "input"], state)?;
                    state.change(call).is_foreign = is_server_call(sent);
                }
                "toolUse" => {}
                "toolResult" => block.kind = "toolResult",
                kind => return Err(unsupported(kind)),
            }
        }
        Ok(())
    }

    fn extend<'e>(&mut self, index: u64, body: Part<'e>, state: &mut StreamState) -> Pushed<'e> {
        // Only a call has an event that starts it.
        let place = self.blocks.find(index).map_or_else(|| self.blocks.add(index), Ok)?;
        let (delta, mut repeat) = (body.get("delta"), None);
        let refuse = |problem| Err(WireError::malformed(problem));
        for change in delta.members().filter(|change| change.is_present()) {
            let block = &mut self.blocks.all[place];
            match (&*change.key(), block.call) {
                ("toolUse", Some(call)) => {
                    if !["", &state.calls[call].id].contains(&change.get("toolUseId").word()) {
                        return refuse("a fragment's id and index disagree");
                    }
                    state.change(call).arguments.push(change.get("input"));
                    block.members.append_all(change, &["input", "toolUseId", "name", "type"]);
                    let is_single = change.members().count() == 1;
                    repeat = is_single.then_some((change.get("input"), Target::Arguments { call }));
                }
                ("toolUse", None) => return refuse("arguments came for a call that never started"),
                (_, Some(_)) => return refuse("a call's block has other content"),
                ("text", _) => repeat = Some((change, self.blocks.push_text(place, change, state))),
                ("citation", _) => block.members.append("citations", &list([change.json()])),
                ("reasoningContent", _) => {
                    block.kind = "reasoningContent";
                    block.members.append_all(change, &[]);
                    state.thinking.push(change.get("text"));
                    let target = Target::Text { place, key: "text", channel: Channel::Thinking };
                    repeat =
                        (change.members().count() == 1).then_some((change.get("text"), target));
                }
                ("toolResult", _) => block.members.append("content", change.json()),
                (kind, _) => return Err(unsupported(kind)),
            }
        }
        let repeat = repeat.filter(|_| delta.members().count() == 1);
        Ok(repeat.map(|(fragment, target)| Repeat::new(fragment, target).padded(body.get("p"))))
    }
}

/// Skipping a block would change the assistant's message.
fn unsupported(kind: &str) -> WireError {
    WireError::malformed(format_args!("streamed {} blocks are not supported", Name(kind)))
}

/// The block as a whole response has it, unless it is to be left out.
fn end(block: Block, state: &StreamState) -> Option<String> {
    let (kind, is_call) = (block.kind, block.call.is_some());
    if is_call && block.is_unfinished_server_call(state) {
        return None;
    }
    let mut members = block.end("input", state);
    let (key, json) = match kind {
        _ if is_call => ("toolUse", members.end()),
        "toolResult" if members.get("content").is_none() && state.is_cut() => return None,
        "reasoningContent" if members.get("redactedContent").is_none() => {
            members.append("text", "\"\"");
            (kind, object().json("reasoningText", members.end()).end())
        }
        "" => match members.take("citations") {
            Some(citations) => {
                let cited = object().json("content", list([members.end()]));
                ("citationsContent", cited.json("citations", citations).end())
            }
            None => ("text", members.take("text")?),
        },
        _ => (kind, members.end()),
    };
    Some(object().json(key, json).end())
}
