//! Events of an interaction.

use super::response::{ending, is_running, own_steps};
use crate::decode::Part;
use crate::json::write::{list, object, quote};
use crate::provider::wire::{
    Audience, Blocks, Close, Draft, OpenBlock, Pushed, Repeat, Route, Stop, Stream, Transcript,
    WireError,
};

#[derive(Debug, Default)]
pub(super) struct Events {
    interaction: Draft,
    /// The `text` of a step is that of its last piece of content, until other content follows.
    steps: Blocks<OpenBlock>,
    stop: Stop,
}

impl Stream for Events {
    fn push<'e>(&mut self, event: Part<'e>, out: &mut Transcript) -> Pushed<'e> {
        let index = || Blocks::<OpenBlock>::index(event, "index");
        match event.get("event_type").word() {
            "step.delta" => return self.extend(index()?, event, out),
            "step.start" => self.start(index()?, event.get("step"), out)?,
            "step.stop" => _ = self.steps.stop(index()?, out),
            "interaction.status_update" => self.note_status(event, out),
            kind @ ("interaction.created" | "interaction.completed") => {
                if kind == "interaction.created" {
                    self.steps.refuse_restart()?;
                }
                let interaction = event.get("interaction");
                self.interaction.update(interaction, &["status", "steps"]);
                self.complete(interaction.get("steps"), out)?;
                self.note_status(interaction, out);
            }
            "" | "error" => WireError::held_by(event).map_or(Ok(()), Err)?,
            _ => {}
        }
        Ok(None)
    }

    fn draft(&mut self, block: usize) -> Option<&mut Draft> {
        Some(&mut self.steps.get(block).members)
    }

    fn finish(self: Box<Self>, transcript: &Transcript, close: Close) -> Option<String> {
        let Self { mut interaction, steps, stop } = *self;
        interaction.set("status", quote(stop.reason(close, "incomplete")?));
        let steps = steps.in_order().map(|step| {
            let mut step = step.end("arguments", transcript, stop.is_cut());
            end_text(&mut step);
            step.end()
        });
        interaction.set("steps", list(steps));
        Some(interaction.end())
    }
}

impl Events {
    fn note_status(&mut self, holder: Part<'_>, out: &mut Transcript) {
        let status = holder.get("status").word();
        if !is_running(status) {
            self.stop.note(status, ending(status), out);
        }
    }

    fn start(&mut self, index: u64, sent: Part<'_>, out: &mut Transcript) -> Result<(), WireError> {
        if !sent.is_object() {
            return Err(WireError::malformed("a step starts with no `step`"));
        }
        let (place, is_new) = self.steps.start(index, sent, "id", out)?;
        let step = self.steps.get(place);
        match (sent.get("type").word(), step.call) {
            (_, Some(call)) => out.change(call).arguments.confirm(sent.get("arguments"))?,
            ("function_call", None) => {
                step.open_call(
                    sent.get("id").word(),
                    sent.get("name").word(),
                    sent.get("arguments"),
                    out,
                )?;
            }
            ("model_output", _) if is_new => {
                out.said.pause();
                sent.get("content")
                    .items()
                    .for_each(|part| Audience::Said.hear(part.get("text"), out));
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes the `steps` of a closing event, which may have calls that were not streamed.
    fn complete(&mut self, steps: Part<'_>, out: &mut Transcript) -> Result<(), WireError> {
        let is_first = self.steps.len() == 0;
        for (index, step) in (0..).zip(own_steps(steps)) {
            let (id, is_call) = (step.get("id").word(), step.get("type").word() == "function_call");
            match out.calls().iter().position(|call| is_call && call.id == id) {
                Some(call) if !is_first => {
                    out.change(call).arguments.confirm(step.get("arguments"))?
                }
                _ if is_first => self.start(index, step, out)?,
                _ if is_call => self.start(u64::from(u32::MAX) + index, step, out)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn extend<'e>(&mut self, index: u64, event: Part<'e>, out: &mut Transcript) -> Pushed<'e> {
        let (place, delta) = (self.steps.started(index)?, event.get("delta"));
        let step = self.steps.get(place);
        let (fragment, route) = match (delta.get("type").word(), step.call) {
            ("arguments_delta", Some(call)) => (
                OpenBlock::push(call, delta, "arguments", &["type"], out)?,
                Route::Arguments { call },
            ),
            ("arguments_delta", None) => {
                return Err(WireError::malformed("arguments came for a step that is no call"));
            }
            (_, Some(_)) => return Err(WireError::malformed("a call's step has other content")),
            ("text", _) if delta.get("text").is_string() => {
                step.members.append("text", delta.get("text").json());
                Audience::Said.hear(delta.get("text"), out);
                (
                    delta.get("text"),
                    Route::Text { block: place, key: "text", audience: Audience::Said },
                )
            }
            (kind, _) => {
                push_other(&mut step.members, kind, delta, out);
                return Ok(None);
            }
        };
        Ok(Some(Repeat { fragment, route, noise: [event.get("event_id"); 2] }))
    }
}

fn push_other(step: &mut Draft, kind: &str, delta: Part<'_>, out: &mut Transcript) {
    match kind {
        "thought_summary" if delta.get("content").is_object() => {
            Audience::Thought.hear(delta.get("content").get("text"), out);
            step.append("summary", &list([delta.get("content").json()]));
        }
        "text_annotation_delta" => step.absorb(delta, &["type"]),
        "image" | "audio" | "document" | "video" => {
            end_text(step);
            step.append("content", &list([delta.json()]));
        }
        _ => step.update(delta, &["type"]),
    }
}

fn end_text(step: &mut Draft) {
    if let Some(text) = step.take("text") {
        let part = object().text("type", "text").json("text", text);
        let part = part.optional("annotations", step.take("annotations"));
        step.append("content", &list([part.end()]));
    }
}
