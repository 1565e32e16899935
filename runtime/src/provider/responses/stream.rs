//! Events of a response. The last one holds the whole output, but some servers leave items or
//! arguments out of it, so it is merged with what came before.

use std::collections::HashMap;

use super::response::{ending, is_foreign};
use crate::decode::Part;
use crate::json::write::{list, list_after, object, quote};
use crate::provider::wire::{
    Block, Blocks, Channel, Ending, ObjectBuilder, Pushed, Repeat, Stream, StreamState, Target,
    WireError, WireResult, refuse_bare_error, refuse_error, required_index,
};

#[derive(Debug, Default)]
pub(super) struct Events {
    items: Blocks,
    /// The place of the item with each `id`.
    ids: HashMap<String, usize>,
    response: ObjectBuilder,
    /// The first event's `tools`, with its key. Two more events repeat it.
    tools: String,
}

impl Stream for Events {
    fn push<'e>(&mut self, event: Part<'e>, state: &mut StreamState) -> Pushed<'e> {
        let (fragment, kind) = (event.get("delta"), event.get("type").word());
        let mut target = None;
        match kind {
            "response.function_call_arguments.delta" => {
                let (_, call) = self.call(event)?;
                let fragment =
                    fragment.present().ok_or_else(|| WireError::missing("delta", event))?;
                state.change(call).arguments.push(fragment);
                target = Some(Target::Arguments { call });
            }
            "response.output_text.delta" | "response.refusal.delta" => {
                target = Some(self.push_text(event, "text", Channel::Text, state)?);
            }
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
                target = Some(self.push_text(event, "reasoning", Channel::Thinking, state)?);
            }
            "response.function_call_arguments.done" => {
                let (place, call) = self.call(event)?;
                state.change(call).arguments.confirm(event.get("arguments"))?;
                state.change(call).has_ended = true;
                set_status(&mut self.items.all[place].members, "\"completed\"");
            }
            "response.output_item.added" | "response.output_item.done" => {
                let is_done = kind.ends_with("done");
                match event.get("output_index").index() {
                    Some(index) => _ = self.merge(index, event.get("item"), is_done, state)?,
                    None => self.merge_by_id(event, is_done, state)?,
                }
            }
            "response.created" => {
                self.items.refuse_restart()?;
                let response = event.sole("response");
                let tools = response.and_then(|it| it.sole("tools")).filter(|it| it.is_array());
                tools.map_or("", Part::outer_json).clone_into(&mut self.tools);
            }
            "response.completed" | "response.incomplete" | "response.failed" => {
                self.end(event.get("response"), &kind["response.".len()..], state)?;
                state.close();
            }
            "" | "error" => refuse_bare_error(event)?,
            _ => {}
        }
        Ok(target.map(|target| {
            let repeat = Repeat::new(fragment, target);
            repeat.padded(event.get("sequence_number")).padded(event.get("obfuscation"))
        }))
    }

    fn block(&mut self, place: usize) -> Option<&mut ObjectBuilder> {
        self.items.all[place].deltas.as_deref_mut()
    }

    fn known_member(&self) -> &str {
        &self.tools
    }

    fn finish(mut self: Box<Self>, state: &StreamState) -> Option<String> {
        if state.ending().is_none() {
            self.response.set("status", state.stop_reason("incomplete")?);
        }
        let items = self.items.in_order().into_iter().filter_map(|item| end_item(item, state));
        self.response
            .set_with("output", |json| list_after(json, items, |json, it| it.end_after(json)));
        Some(self.response.end())
    }
}

impl Events {
    /// The item that `event` is about, by its id first.
    fn place(&self, event: Part<'_>) -> WireResult<Option<usize>> {
        let (id, index) = (event.get("item_id"), event.get("output_index").index());
        let by_index = index.and_then(|index| self.items.find(index));
        let word = id.word();
        // Several items may share an id.
        let agrees = by_index.filter(|&it| self.items.all[it].members.get("id") == Some(id.json()));
        match agrees.or_else(|| self.ids.get(word).copied()) {
            None if index.is_none() => Err(WireError::missing("output_index", event)),
            place => Ok(place.or(by_index)),
        }
    }

    /// The place of the item that `event` is about, and its call.
    fn call(&self, event: Part<'_>) -> WireResult<(usize, usize)> {
        let call = self.place(event)?.and_then(|place| Some((place, self.items.all[place].call?)));
        call.ok_or_else(|| WireError::malformed("arguments came for a call that was never added"))
    }

    fn push_text(
        &mut self,
        event: Part<'_>,
        key: &'static str,
        channel: Channel,
        state: &mut StreamState,
    ) -> WireResult<Target> {
        let place = match self.place(event)? {
            Some(place) => place,
            None => {
                state.text.end_paragraph();
                self.items.add(required_index(event, "output_index")?)?
            }
        };
        let delta = event.get("delta");
        if delta.is_string() {
            self.items.all[place].deltas.get_or_insert_default().append(key, delta.json());
        }
        state.push_text(channel, delta);
        Ok(Target::Text { place, key, channel })
    }

    /// The place of the item `sent`, which is added if it is new. Ids may change from one event to
    /// the next, and may also be shared.
    fn find_or_add(
        &mut self,
        index: u64,
        sent: Part<'_>,
        state: &mut StreamState,
    ) -> WireResult<usize> {
        let (by_id, by_index) =
            (self.ids.get(sent.get("id").word()).copied(), self.items.find(index));
        let (items, call_id) = (&self.items.all, sent.get("call_id").word());
        let has_call_id = |item: &Block| item.call.is_some_and(|it| state.calls[it].id == call_id);
        let is_call = sent.get("type").word() == "function_call" && !call_id.is_empty();
        let by_call = is_call.then(|| items.iter().rposition(has_call_id)).flatten();
        let is_same = |&place: &usize| {
            let agrees = |key| items[place].members.agrees(sent, key);
            ["type", "call_id", "name"].into_iter().all(agrees)
                && ([by_index, by_id].contains(&Some(place)) || agrees("id"))
        };
        if let Some(place) = [by_id, by_call, by_index].into_iter().flatten().find(is_same) {
            return Ok(place);
        }
        let displaced = by_index.and_then(|place| items[place].call);
        if let Some(call) = displaced.filter(|&call| !state.calls[call].has_ended) {
            state.change(call).may_have_lost_fragments = true;
        }
        state.text.end_paragraph();
        self.items.add(index)
    }

    /// llama.cpp's server gives no index, and knows a call only by its `call_id`.
    #[cold]
    fn merge_by_id(
        &mut self,
        event: Part<'_>,
        is_done: bool,
        state: &mut StreamState,
    ) -> WireResult {
        let item = event.get("item");
        let id = item.either("id", "call_id").non_empty();
        let id = id.ok_or_else(|| WireError::missing("output_index", event))?.word();
        let place = self.merge(self.items.all.len() as u64, item, is_done, state)?;
        self.note_id(id, place);
        Ok(())
    }

    fn note_id(&mut self, id: &str, place: usize) {
        if !id.is_empty() && self.ids.len() < 4 * self.items.all.len() {
            self.ids.insert(id.into(), place);
        }
    }

    /// Gives the item's place.
    fn merge(
        &mut self,
        index: u64,
        sent: Part<'_>,
        is_done: bool,
        state: &mut StreamState,
    ) -> WireResult<usize> {
        let place = self.find_or_add(index, sent, state)?;
        let is_call = sent.get("type").word() == "function_call";
        self.note_id(sent.get("id").word(), place);
        let item = &mut self.items.all[place];
        item.members.update(sent, if is_call { &["status", "arguments"] } else { &["status"] });
        sent.get("status").present().inspect(|status| set_status(&mut item.members, status.json()));
        if is_call {
            let call = item.call.map_or_else(|| state.open("", ""), Ok)?;
            let call = state.change(*item.call.insert(call));
            for (known, key) in [(&mut call.id, "call_id"), (&mut call.name, "name")] {
                if known.is_empty() {
                    known.push_str(sent.get(key).word());
                }
            }
            call.is_foreign = is_foreign(sent.get("namespace").word(), &call.name);
            call.arguments.confirm(sent.get("arguments"))?;
            call.has_ended |= is_done && sent.get("status").word() == "completed";
        }
        Ok(place)
    }

    /// `status` is what the event's type says.
    fn end(&mut self, whole: Part<'_>, status: &str, state: &mut StreamState) -> WireResult {
        if !whole.is_object() {
            return Err(WireError::malformed("the last event has no `response`"));
        }
        refuse_error(whole)?;
        for (index, item) in (0..).zip(whole.get("output").items()) {
            self.merge(index, item, true, state)?;
        }
        let (mut response, (mut ending, _)) =
            (ObjectBuilder::of(whole, &["output"]), ending(whole));
        if ending == Ending::Complete && status != "completed" {
            ending = if status == "failed" { Ending::Blocked } else { Ending::CutOff };
            response.set("status", quote(status));
        }
        if state.ending().is_none_or(|worst| ending.severity() >= worst.severity()) {
            self.response = response;
        }
        state.stop(status, ending);
        Ok(())
    }
}

/// An item never goes back to being in progress, nor from incomplete to completed.
fn set_status(item: &mut ObjectBuilder, status: &str) {
    if matches!(item.get("status"), None | Some("\"in_progress\"")) || status == "\"incomplete\"" {
        item.set("status", status);
    }
}

fn end_item(item: Block, state: &StreamState) -> Option<ObjectBuilder> {
    let (mut members, deltas) = (item.members, item.deltas);
    let text = deltas.as_ref().and_then(|deltas| deltas.get("text"));
    if let Some(call) = item.call {
        members.set("arguments", state.calls[call].arguments.as_string());
    } else if let (None, Some(text)) = (members.get("content"), text) {
        let part =
            object().text("type", "output_text").json("text", text).json("annotations", "[]");
        members.set("type", "\"message\"");
        members.set("role", "\"assistant\"");
        members.set("content", list([part.end()]));
    }
    (!members.is_empty()).then_some(members)
}
