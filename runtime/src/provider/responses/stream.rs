//! Events of a response. The last one holds the whole output, but some servers leave items or
//! arguments out of it, so it is merged with what came before.

use std::collections::HashMap;

use super::response::ending;
use crate::decode::Part;
use crate::json::write::{list, object, quote};
use crate::provider::wire::{
    Audience, Blocks, Close, Draft, Ending, Pushed, Repeat, Route, Stream, Transcript, WireError,
    refuse_error,
};

#[derive(Debug, Default)]
pub(super) struct Events {
    items: Blocks<Item>,
    /// The place of the item with each `id`.
    ids: HashMap<String, usize>,
    response: Option<(Ending, Draft)>,
}

#[derive(Debug, Default)]
struct Item {
    members: Draft,
    /// A message's text, as its deltas gave it.
    deltas: Draft,
    call: Option<usize>,
}

impl Stream for Events {
    fn push<'e>(&mut self, event: Part<'e>, out: &mut Transcript) -> Pushed<'e> {
        let fragment = event.get("delta");
        let kind = event.get("type").word();
        let route = match kind {
            "" | "error" => return WireError::held_by(event).map_or(Ok(None), Err),
            "response.created" => return self.items.refuse_restart().map(|()| None),
            "response.output_item.added" | "response.output_item.done" => {
                let index = Blocks::<Item>::index(event, "output_index")?;
                self.merge(index, event.get("item"), kind.ends_with("done"), out)?;
                return Ok(None);
            }
            "response.function_call_arguments.delta" => {
                let call = self.call(event)?;
                out.change(call)
                    .arguments
                    .push(fragment.present().ok_or_else(|| WireError::lacking("delta", event))?);
                Route::Arguments { call }
            }
            "response.function_call_arguments.done" => {
                let (place, call) = (self.place(event)?, self.call(event)?);
                out.change(call).arguments.confirm(event.get("arguments"))?;
                out.change(call).has_ended = true;
                place.inspect(|&place| {
                    set_status(&mut self.items.get(place).members, "\"completed\"")
                });
                return Ok(None);
            }
            "response.output_text.delta" | "response.refusal.delta" => {
                self.text(event, "text", Audience::Said, out)?
            }
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
                self.text(event, "reasoning", Audience::Thought, out)?
            }
            "response.completed" | "response.incomplete" | "response.failed" => {
                return self
                    .end(event.get("response"), &kind["response.".len()..], out)
                    .map(|()| None);
            }
            _ => return Ok(None),
        };
        let noise = [event.get("sequence_number"), event.get("obfuscation")];
        Ok(Some(Repeat { fragment, noise, route }))
    }

    fn draft(&mut self, block: usize) -> Option<&mut Draft> {
        Some(&mut self.items.get(block).deltas)
    }

    fn finish(self: Box<Self>, transcript: &Transcript, close: Close) -> Option<String> {
        let mut response = match self.response {
            Some((_, response)) => response,
            None if close == Close::Abandoned => {
                let mut response = Draft::default();
                response.set("status", "\"incomplete\"");
                response
            }
            None => return None,
        };
        let items = self.items.in_order().filter_map(|item| item.end(transcript));
        response.set("output", list(items.map(Draft::end)));
        Some(response.end())
    }
}

impl Events {
    /// The item that `event` is about, by its id first.
    fn place(&mut self, event: Part<'_>) -> Result<Option<usize>, WireError> {
        let (id, index) = (event.get("item_id"), event.get("output_index").index());
        let by_index = index.and_then(|index| self.items.find(index));
        // Several items may share an id.
        let agrees =
            by_index.filter(|&place| self.items.get(place).members.get("id") == Some(id.json()));
        match agrees.or(self.ids.get(id.word()).copied()) {
            None if index.is_none() => Err(WireError::lacking("output_index", event)),
            place => Ok(place.or(by_index)),
        }
    }

    fn call(&mut self, event: Part<'_>) -> Result<usize, WireError> {
        let call = self.place(event)?.and_then(|place| self.items.get(place).call);
        call.ok_or_else(|| WireError::malformed("arguments came for a call that was never added"))
    }

    fn text(
        &mut self,
        event: Part<'_>,
        key: &'static str,
        audience: Audience,
        out: &mut Transcript,
    ) -> Result<Route, WireError> {
        let block = match self.place(event)? {
            Some(place) => place,
            None => {
                out.said.pause();
                self.items.add(Blocks::<Item>::index(event, "output_index")?, Item::default())?
            }
        };
        let delta = event.get("delta");
        if delta.is_string() {
            self.items.get(block).deltas.append(key, delta.json());
        }
        audience.hear(delta, out);
        Ok(Route::Text { block, key, audience })
    }

    fn merge(
        &mut self,
        index: u64,
        sent: Part<'_>,
        is_done: bool,
        out: &mut Transcript,
    ) -> Result<(), WireError> {
        let (id, call_id, kind) =
            (sent.get("id").word(), sent.get("call_id").word(), sent.get("type"));
        let is_call = kind.word() == "function_call";
        let by_call =
            (0..self.items.len()).filter(|_| is_call && !call_id.is_empty()).rev().find(|&place| {
                self.items.get(place).call.is_some_and(|call| out.calls()[call].id == call_id)
            });
        let by_id = self.ids.get(id).copied();
        let by_index = self.items.find(index);
        // Ids may change from one event to the next, and may also be shared.
        let same = [by_index.filter(|_| by_index == by_id), by_id, by_call, by_index]
            .into_iter()
            .flatten()
            .find(|&place| {
                let members = &self.items.get(place).members;
                let agrees = |key| {
                    members
                        .get(key)
                        .zip(sent.get(key).non_empty())
                        .is_none_or(|(old, new)| old == new.json())
                };
                ["type", "call_id", "name"].into_iter().all(agrees)
                    && (Some(place) == by_index || Some(place) == by_id || agrees("id"))
            });
        let place = match same {
            Some(place) => place,
            None => {
                let displaced = by_index.and_then(|place| self.items.get(place).call);
                if let Some(call) = displaced.filter(|&call| !out.calls()[call].has_ended) {
                    out.change(call).is_robbed = true;
                }
                out.said.pause();
                self.items.add(index, Item::default())?
            }
        };
        if !id.is_empty() && self.ids.len() < 4 * self.items.len() {
            self.ids.insert(id.into(), place);
        }
        let item = self.items.get(place);
        item.members.update(sent, if is_call { &["status", "arguments"] } else { &["status"] });
        sent.get("status").present().inspect(|status| set_status(&mut item.members, status.json()));
        if is_call {
            let call = match item.call {
                Some(call) => call,
                None => *item.call.insert(out.open("", "")?),
            };
            let call = out.change(call);
            for (known, key) in [(&mut call.id, "call_id"), (&mut call.name, "name")] {
                if known.is_empty() {
                    known.push_str(sent.get(key).word());
                }
            }
            call.is_foreign =
                !["", "functions", &call.name].contains(&sent.get("namespace").word());
            call.arguments.confirm(sent.get("arguments"))?;
            call.has_ended |= is_done && sent.get("status").word() == "completed";
        }
        Ok(())
    }

    /// `status` is what the event's type says.
    fn end(
        &mut self,
        whole: Part<'_>,
        status: &str,
        out: &mut Transcript,
    ) -> Result<(), WireError> {
        if !whole.is_object() {
            return Err(WireError::malformed("the last event has no `response`"));
        }
        refuse_error(whole)?;
        for (index, item) in (0..).zip(whole.get("output").items()) {
            self.merge(index, item, true, out)?;
        }
        out.seal();
        let (mut response, (mut ending, _)) = (Draft::of(whole, &["output"]), ending(whole));
        if ending == Ending::Complete && status != "completed" {
            ending = if status == "failed" { Ending::Blocked } else { Ending::CutOff };
            response.set("status", quote(status));
        }
        if self.response.as_ref().is_none_or(|(gravest, _)| ending.gravity() >= gravest.gravity()) {
            self.response = Some((ending, response));
        }
        Ok(())
    }
}

/// An item never goes back to being in progress, nor from incomplete to completed.
fn set_status(item: &mut Draft, status: &str) {
    if matches!(item.get("status"), None | Some("\"in_progress\"")) || status == "\"incomplete\"" {
        item.set("status", status);
    }
}

impl Item {
    fn end(mut self, transcript: &Transcript) -> Option<Draft> {
        if let Some(call) = self.call {
            self.members.set("arguments", transcript.calls()[call].arguments.as_string());
        } else if let (None, Some(text)) = (self.members.get("content"), self.deltas.get("text")) {
            let part =
                object().text("type", "output_text").json("text", text).json("annotations", "[]");
            self.members.set("type", "\"message\"");
            self.members.set("role", "\"assistant\"");
            self.members.set("content", list([part.end()]));
        }
        (!self.members.is_empty()).then_some(self.members)
    }
}
