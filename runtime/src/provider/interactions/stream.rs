//! Events of an interaction.

use super::response::{ending, is_running, own_steps};
use crate::decode::Part;
use crate::json::write::{list, list_after, object};
use crate::provider::wire::{
    Block, Blocks, ObjectBuilder, Pushed, Repeat, Stream, StreamState, Target, WireError,
    WireResult, refuse_bare_error, required_index,
};

#[derive(Debug, Default)]
pub(super) struct Events {
    interaction: ObjectBuilder,
    /// The `text` of a step is that of its last piece of content, until other content follows.
    steps: Blocks,
}

impl Stream for Events {
    fn push<'e>(&mut self, event: Part<'e>, state: &mut StreamState) -> Pushed<'e> {
        let index = || required_index(event, "index");
        match event.get("event_type").word() {
            "step.delta" => return self.extend(index()?, event, state),
            "step.start" => self.start(index()?, event.get("step"), state)?,
            "step.stop" => _ = self.steps.stop(index()?, state),
            "interaction.status_update" => note_status(event, state),
            kind @ ("interaction.created" | "interaction.completed") => {
                if kind == "interaction.created" {
                    self.steps.refuse_restart()?;
                }
                let interaction = event.get("interaction");
                self.interaction.update(interaction, &["status", "steps"]);
                self.complete(interaction.get("steps"), state)?;
                note_status(interaction, state);
                if kind == "interaction.completed" {
                    state.close();
                }
            }
            "" | "error" => refuse_bare_error(event)?,
            _ => {}
        }
        Ok(None)
    }

    fn block(&mut self, place: usize) -> Option<&mut ObjectBuilder> {
        Some(&mut self.steps.all[place].members)
    }

    fn finish(mut self: Box<Self>, state: &StreamState) -> Option<String> {
        self.interaction.set("status", state.stop_reason("incomplete")?);
        let steps = std::mem::take(&mut self.steps).in_order();
        let write = |json, step: Block| {
            let mut step = step.end("arguments", state);
            end_text(&mut step);
            step.end_after(json)
        };
        self.interaction.set_with("steps", |json| list_after(json, steps, write));
        Some(self.interaction.end())
    }
}

fn note_status(interaction: Part<'_>, state: &mut StreamState) {
    let status = interaction.get("status").word();
    if !is_running(status) {
        state.stop(status, ending(status));
    }
}

impl Events {
    fn start(&mut self, index: u64, sent: Part<'_>, state: &mut StreamState) -> WireResult {
        if !sent.is_object() {
            return Err(WireError::malformed("a step starts with no `step`"));
        }
        let (step, is_new) = self.steps.start(index, sent, "id", state)?;
        match (sent.get("type").word(), step.call) {
            (_, Some(call)) => state.change(call).arguments.confirm(sent.get("arguments"))?,
            ("function_call", None) => _ = step.open_call(sent, ["id", "arguments"], state)?,
            ("model_output", _) if is_new => {
                state.text.end_paragraph();
                sent.get("content").items().for_each(|part| state.text.push(part.get("text")));
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes the `steps` of a closing event, which may have calls that were not streamed.
    fn complete(&mut self, steps: Part<'_>, state: &mut StreamState) -> WireResult {
        let is_first = self.steps.all.is_empty();
        for (index, step) in (0..).zip(own_steps(steps)) {
            let (id, is_call) = (step.get("id").word(), step.get("type").word() == "function_call");
            match state.calls.iter().position(|call| is_call && call.id == id) {
                _ if is_first => self.start(index, step, state)?,
                Some(call) => state.change(call).arguments.confirm(step.get("arguments"))?,
                None if is_call => self.start(u64::from(u32::MAX) + index, step, state)?,
                None => {}
            }
        }
        Ok(())
    }

    fn extend<'e>(&mut self, index: u64, event: Part<'e>, state: &mut StreamState) -> Pushed<'e> {
        let (place, delta) = (self.steps.started(index)?, event.get("delta"));
        let refuse = |problem| Err(WireError::malformed(problem));
        let (fragment, target) = match (delta.get("type").word(), self.steps.all[place].call) {
            ("arguments_delta", Some(call)) => {
                (state.push_delta(call, delta, "arguments")?, Target::Arguments { call })
            }
            ("arguments_delta", None) => {
                return refuse("arguments came for a step that is no call");
            }
            (_, Some(_)) => return refuse("a call's step has other content"),
            ("text", _) if delta.get("text").is_string() => {
                (delta.get("text"), self.steps.push_text(place, delta.get("text"), state))
            }
            (kind, _) => {
                push_other(&mut self.steps.all[place].members, kind, delta, state);
                return Ok(None);
            }
        };
        Ok(Some(Repeat::new(fragment, target).padded(event.get("event_id"))))
    }
}

fn push_other(step: &mut ObjectBuilder, kind: &str, delta: Part<'_>, state: &mut StreamState) {
    match kind {
        "thought_summary" if delta.get("content").is_object() => {
            state.thinking.push(delta.get("content").get("text"));
            step.append("summary", &list([delta.get("content").json()]));
        }
        "text_annotation_delta" => step.append_all(delta, &["type"]),
        "image" | "audio" | "document" | "video" => {
            end_text(step);
            step.append("content", &list([delta.json()]));
        }
        _ => step.update(delta, &["type"]),
    }
}

fn end_text(step: &mut ObjectBuilder) {
    if let Some(text) = step.take("text") {
        let part = object().text("type", "text").json("text", text);
        let part = part.optional("annotations", step.take("annotations"));
        step.append("content", &list([part.end()]));
    }
}
