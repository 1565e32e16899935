//! A response and its output.

use std::mem::take;

use crate::decode::Part;
use crate::json::write::object;
use crate::provider::wire::{
    Ending, Keep, ResponseBuilder, ServerResults, WireError, WireFault, WireResult, required,
};

pub(super) fn read(response: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    let output = required(response, "output")?;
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
            if has_commentary && !(has_answer || into.has_calls() || into.has_media) =>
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
    results: ServerResults<'e>,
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
        into: &mut ResponseBuilder,
    ) -> WireResult<Keep> {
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
                into.has_media = true;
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

    fn read_message(&mut self, item: Part<'_>, into: &mut ResponseBuilder) -> Keep {
        let is_commentary = item.get("phase").as_str() == Some("commentary");
        let texts =
            item.get("content").items().flat_map(|part| [part.get("text"), part.get("refusal")]);
        let mut keep = Keep::IfFollowed;
        for text in texts.filter(|text| !text.is_empty()) {
            into.push_text(text);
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
        let is_open =
            !kind.ends_with("_output") && !self.results.exist_for(item, id, all, call_id_of);
        if is_open && !is_server_call(item, kind) {
            self.awaits_custom |= kind == "custom_tool_call";
            self.awaits_other |= kind != "custom_tool_call";
        }
        !self.is_broken || !is_open
    }
}

fn has_ended(item: Part<'_>) -> bool {
    item.get("status").as_str().is_none_or(|status| ["completed", "failed"].contains(&status))
}

fn read_reasoning(item: Part<'_>, into: &mut ResponseBuilder) -> WireResult<Keep> {
    into.push_thinking(item.get("text"));
    for parts in [item.get("summary"), item.get("content")].into_iter().filter(|it| it.is_array()) {
        parts
            .items()
            .filter(|part| part.is_object())
            .for_each(|part| into.push_thinking(part.get("text")));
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
fn is_server_call(call: Part<'_>, kind: &str) -> bool {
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

/// Whether a call is for one of the provider's own sets of tools. A deferred function is put in a
/// namespace of its own name.
pub(super) fn is_foreign(namespace: &str, name: &str) -> bool {
    !["", "functions", name].contains(&namespace)
}

/// Says whether the item stays. `outer` is the response's status.
fn read_call(item: Part<'_>, outer: &str, into: &mut ResponseBuilder) -> WireResult<bool> {
    let Some(call) = into.call(item, item)? else { return Ok(false) };
    let (status, caller) = (item.get("status").word(), item.get("caller").present());
    // A program's call stays in progress until it has its result.
    let is_waiting =
        outer == "completed" && (caller.is_some() || !item.get("arguments").is_empty());
    if status == "incomplete" || status == "in_progress" && !is_waiting {
        call.fault = Some(WireFault::Incomplete);
    }

    let namespace = item.get("namespace").word();
    if is_foreign(namespace, call.name()) {
        call.name = format!("{namespace}.{}", call.name()).as_str().into();
        call.fault = Some(WireFault::Foreign);
    }
    call.result_members = caller.map(|caller| object().json("caller", caller.json()).end());
    into.ends_in_call = status != "completed";
    Ok(true)
}
