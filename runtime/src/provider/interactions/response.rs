//! An interaction and its steps.

use crate::decode::Part;
use crate::provider::wire::{Ending, Reception, WireError, refuse_error};

pub(super) fn read(response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
    let status = response.get("status").as_str().unwrap_or_default();
    if status.is_empty() {
        return Err(WireError::lacking("status", response));
    }
    if is_running(status) {
        return Err(WireError::malformed(format_args!("its status is still `{status}`")));
    }
    if let Some(errors) = response.get("errors").non_empty().filter(|_| status == "failed") {
        return Err(WireError::provider(errors.json()));
    }
    for step in own_steps(response.get("steps")) {
        match step.get("type").word() {
            "function_call" if into.call(step.into())?.is_none() => continue,
            "model_output" => {
                refuse_error(step)?;
                let content = step.get("content");
                if content.is_empty() {
                    continue;
                }
                for text in content.items().filter_map(|part| part.get("text").non_empty()) {
                    into.say(text);
                    into.moves_on();
                }
            }
            _ => {}
        }
        into.echo("", step, "");
    }
    let is_lost = status == "requires_action" && !into.has_calls();
    into.end(if is_lost { Ending::Blocked } else { ending(status) }, status);
    Ok(())
}

/// A stored interaction also lists its input and earlier turns, which are in the conversation already.
pub(super) fn own_steps(steps: Part<'_>) -> impl Iterator<Item = Part<'_>> {
    let is_input = |step: &Part<'_>| {
        matches!(step.get("type").word(), "user_input" | "system_input" | "function_result")
    };
    let own = steps.items().filter(is_input).last().map_or(0, |step| step.span().end);
    steps.items().filter(move |step| step.span().start >= own)
}

pub(super) fn is_running(status: &str) -> bool {
    matches!(status, "queued" | "in_progress")
}

pub(super) fn ending(status: &str) -> Ending {
    match status {
        "completed" | "requires_action" | "idle" => Ending::Complete,
        "incomplete" | "budget_exceeded" | "requires_continuation" => Ending::CutOff,
        _ => Ending::Blocked,
    }
}
