//! A response and its output.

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
    // What the last message or call leaves the turn as, if it has no function call.
    let (mut results, mut state) = (Results::default(), Ending::Complete);
    into.echo_each(output.items(), |into, item| {
        Ok(match item.get("type").word() {
            "function_call" => read_call(item, status, into)?.into(),
            "message" => {
                let has_text = read_message(item, into);
                if item.get("phase").as_str() != Some("commentary") {
                    state = if has_text { Ending::Complete } else { state };
                } else if state == Ending::Complete {
                    state = Ending::NoAnswer;
                }
                (has_text || !ending.is_broken()).into()
            }
            "reasoning" => read_reasoning(item, into)?,
            kind => {
                if kind == "image_generation_call" {
                    into.note_media();
                }
                let id = if kind == "mcp_approval_request" { "id" } else { "call_id" };
                let is_open = item.get(id).is_written()
                    && !kind.ends_with("_output")
                    && !results.follow(item, item.get(id), output, call_id_of);
                if is_open && !is_servers(item, kind) {
                    state = Ending::Waiting;
                }
                let has_ended = ["", "completed", "failed"]
                    .contains(&item.get("status").as_str().unwrap_or(""));
                // A call with no result is refused in the next request.
                let is_unfinished = is_open || !item.get(id).is_written() && !has_ended;
                (!ending.is_broken() || !is_unfinished).into()
            }
        })
    })?;
    let holds = ending == Ending::Complete && (state == Ending::Waiting || !into.has_calls());
    into.end(if holds { state } else { ending }, reason);
    Ok(())
}

/// Says whether it has any text.
fn read_message(item: Part<'_>, into: &mut Reception) -> bool {
    let texts =
        item.get("content").items().flat_map(|part| [part.get("text"), part.get("refusal")]);
    let mut has_text = false;
    for text in texts.filter(|text| !text.is_empty()) {
        into.say(text);
        into.moves_on();
        has_text = true;
    }
    has_text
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
