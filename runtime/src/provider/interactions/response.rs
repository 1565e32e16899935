//! An interaction and its steps.

use crate::decode::Part;
use crate::provider::wire::{
    Ending, Keep, ResponseBuilder, ServerResults, WireError, WireResult, refuse_error,
};

pub(super) fn read(response: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    let status = response.get("status").as_str().unwrap_or_default();
    if status.is_empty() {
        return Err(WireError::missing("status", response));
    }
    if is_running(status) {
        return Err(WireError::malformed(format_args!("its status is still `{status}`")));
    }
    if let Some(errors) = response.get("errors").non_empty().filter(|_| status == "failed") {
        return Err(WireError::provider(errors.json()));
    }
    let (steps, mut results) = (response.get("steps"), ServerResults::default());
    into.echo_each(own_steps(steps), |into, step| {
        Ok(match step.get("type").word() {
            "function_call" => into.call(step, step)?.is_some().into(),
            "model_output" => {
                refuse_error(step)?;
                step.get("content").items().for_each(|part| read_content(part, into));
                (!step.get("content").is_empty()).into()
            }
            "thought" => {
                into.push_thinking(step.get("text"));
                step.get("summary").items().for_each(|part| into.push_thinking(part.get("text")));
                Keep::IfFollowed
            }
            kind if kind.ends_with("_call") && ending(status).is_broken() => results
                .exist_for(step, step.get("id"), steps, |it| it.get("call_id").present())
                .into(),
            _ => Keep::Yes,
        })
    })?;
    let is_lost = status == "requires_action" && !into.has_calls();
    into.end(if is_lost { Ending::Blocked } else { ending(status) }, status);
    Ok(())
}

fn read_content(part: Part<'_>, into: &mut ResponseBuilder) {
    match part.get("text") {
        text if !text.is_written() => into.has_media = true,
        text if text.is_empty() => {}
        text => into.push_text(text),
    }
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
