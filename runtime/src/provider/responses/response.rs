//! A response and its output.

use crate::decode::Part;
use crate::json::write::object;
use crate::provider::wire::{Doubt, Ending, Reception, WireError};

pub(super) fn read(response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
    let output = response.get("output").present();
    let output = output.ok_or_else(|| WireError::lacking("output", response))?;
    let status = response.get("status").word();
    if matches!(status, "queued" | "in_progress") {
        return Err(WireError::malformed(format_args!("its status is still `{status}`")));
    }
    for item in output.items() {
        match item.get("type").word() {
            "function_call" if !read_call(item, status, into)? => continue,
            "message" => {
                let parts = item.get("content").items();
                for text in parts.flat_map(|part| [part.get("text"), part.get("refusal")]) {
                    into.say(text);
                    text.non_empty().inspect(|_| into.moves_on());
                }
            }
            _ => {}
        }
        into.echo("", item, "");
    }
    let (ending, reason) = ending(response);
    into.end(ending, reason);
    Ok(())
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
