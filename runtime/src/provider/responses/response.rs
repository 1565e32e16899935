//! A response and its output.

use std::mem::take;

use crate::decode::Part;
use crate::json::write::object;
use crate::provider::wire::{Doubt, Ending, Keep, Reception, Results, WireError};

pub(super) fn read(response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
    let output = response.get("output").present();
    let output = output.ok_or_else(|| WireError::lacking("output", response))?;
    let status = response.get("status").word();
    if matches!(status, "queued" | "in_progress") {
        return Err(WireError::malformed(format_args!("its status is still `{status}`")));
    }
    let (ending, reason) = ending(response);
    let mut seen = Output { is_broken: ending.is_broken(), ..Output::default() };
    into.echo_each(output.items(), |into, item| seen.read(item, output, status, into))?;
    let Output { has_answer, has_commentary, awaits_custom, awaits_other, .. } = seen;
    let ending = match ending {
        Ending::Complete if awaits_custom || awaits_other => Ending::Waiting,
        Ending::Complete
            if has_commentary && !(has_answer || into.has_calls() || into.has_media()) =>
        {
            Ending::NoAnswer
        }
        ending => ending,
    };
    into.end(ending, reason);
    Ok(())
}

/// What the items so far have shown.
#[derive(Default)]
struct Output<'e> {
    is_broken: bool,
    results: Results<'e>,
    has_answer: bool,
    has_commentary: bool,
    /// Some servers report their own tools as custom ones, and then go on to answer.
    awaits_custom: bool,
    awaits_other: bool,
    /// The reasoning items since the last item that was kept, and whether what they led to was not.
    reasoning: usize,
    is_orphaned: bool,
}

impl<'e> Output<'e> {
    /// `item` is one of `all`, and `status` is the response's.
    #[inline]
    fn read(
        &mut self,
        item: Part<'e>,
        all: Part<'e>,
        status: &str,
        into: &mut Reception,
    ) -> Result<Keep, WireError> {
        let keep = match item.get("type").word() {
            "function_call" => read_call(item, status, into)?.into(),
            "message" => self.read_message(item, into),
            "reasoning" => {
                if take(&mut self.is_orphaned) {
                    into.retract(take(&mut self.reasoning));
                }
                read_reasoning(item, into)?
            }
            "image_generation_call" if has_ended(item) => {
                into.note_media();
                Keep::Yes
            }
            kind => self.keeps_other(item, kind, all).into(),
        };
        match keep {
            Keep::Yes => (self.reasoning, self.is_orphaned) = (0, false),
            Keep::IfFollowed => self.reasoning += 1,
            Keep::No => self.is_orphaned = true,
        }
        Ok(keep)
    }

    fn read_message(&mut self, item: Part<'_>, into: &mut Reception) -> Keep {
        let is_commentary = item.get("phase").as_str() == Some("commentary");
        let texts =
            item.get("content").items().flat_map(|part| [part.get("text"), part.get("refusal")]);
        let mut keep = Keep::IfFollowed;
        for text in texts.filter(|text| !text.is_empty()) {
            into.say(text);
            into.moves_on();
            keep = Keep::Yes;
            if !is_commentary && text.as_str().is_none_or(|text| !text.trim().is_empty()) {
                (self.has_answer, self.awaits_custom) = (true, false);
            }
        }
        self.has_commentary |= is_commentary;
        keep
    }

    /// A call with no result is refused in the next request, unless the program is to give one.
    fn keeps_other(&mut self, item: Part<'e>, kind: &str, all: Part<'e>) -> bool {
        let id = item.get(if kind == "mcp_approval_request" { "id" } else { "call_id" });
        if !id.is_written() {
            return !self.is_broken || has_ended(item);
        }
        let is_open = !kind.ends_with("_output") && !self.results.follow(item, id, all, call_id_of);
        if is_open && !is_servers(item, kind) {
            *(if kind == "custom_tool_call" {
                &mut self.awaits_custom
            } else {
                &mut self.awaits_other
            }) = true;
        }
        !self.is_broken || !is_open
    }
}

fn has_ended(item: Part<'_>) -> bool {
    item.get("status").as_str().is_none_or(|status| ["completed", "failed"].contains(&status))
}

fn read_reasoning(item: Part<'_>, into: &mut Reception) -> Result<Keep, WireError> {
    into.think(item.get("text"));
    for parts in [item.get("summary"), item.get("content")].into_iter().filter(|it| it.is_array()) {
        parts.items().filter(|part| part.is_object()).for_each(|part| into.think(part.get("text")));
    }
    // Some servers refuse it as input with a status.
    into.retain(item.members(), |_, member| Ok(member.key() != "status"))?;
    Ok(Keep::IfFollowed)
}

/// The id of the call that `item` is the result of, or of the program that made it.
fn call_id_of(item: Part<'_>) -> Option<Part<'_>> {
    if item.get("type").word().ends_with("_output") {
        return Some(item.get("call_id"));
    }
    let caller = Some(item.get("caller")).filter(|caller| caller.is_object());
    caller.map_or(item.get("approval_request_id"), |caller| caller.get("caller_id")).present()
}

/// Whether the result of a call is for the provider to give.
fn is_servers(call: Part<'_>, kind: &str) -> bool {
    ["program", "clock_call"].contains(&kind) || call.get("execution").as_str() == Some("server")
}

pub(super) fn ending(response: Part<'_>) -> (Ending, &str) {
    let status = response.get("status").word();
    let detail = response.get("incomplete_details").get("reason").word();
    let ending = match (status, detail) {
        ("" | "completed", "") => Ending::Complete,
        (_, "content_filter") => Ending::Blocked,
        ("" | "completed" | "incomplete", _) => Ending::CutOff,
        _ => Ending::Blocked,
    };
    (ending, if detail.is_empty() { status } else { detail })
}

/// Says whether the item stays. `outer` is the response's status.
fn read_call(item: Part<'_>, outer: &str, into: &mut Reception) -> Result<bool, WireError> {
    let Some(call) = into.call(item.into())? else { return Ok(false) };
    let (status, caller) = (item.get("status").word(), item.get("caller").present());
    // A program's call stays in progress until it has its result.
    let is_waiting =
        outer == "completed" && (caller.is_some() || !item.get("arguments").is_empty());
    if status == "incomplete" || status == "in_progress" && !is_waiting {
        call.doubt = Some(Doubt::Incomplete);
    }
    // A deferred function is put in a namespace of its own name.
    let namespace = item.get("namespace").word();
    if !["", "functions", call.name()].contains(&namespace) {
        call.name = format!("{namespace}.{}", call.name()).as_str().into();
        call.doubt = Some(Doubt::Foreign);
    }
    call.carried = caller.map(|caller| object().json("caller", caller.json()).end());
    if status == "completed" {
        into.moves_on();
    }
    Ok(true)
}
