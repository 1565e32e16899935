//! A response. Only the first candidate is read.

use crate::decode::Part;
use crate::provider::wire::{Doubt, Ending, Reception, WireError};

pub(super) fn read(response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
    if let Some(reason) = block_reason(response) {
        into.end(Ending::Blocked, reason);
        return Ok(());
    }
    let candidate = response.get("candidates").items().next();
    let candidate = candidate.ok_or_else(|| WireError::lacking("candidates", response))?;
    let content = candidate.get("content");
    let has_parts = into.retain(content.get("parts").items(), |into, part| {
        if let Some(call) = call_of(part) {
            return read_call(call, into);
        }
        let text = part.get("text");
        if !text.is_empty() && !part.get("thought").is_true() {
            into.say(text);
            into.moves_on();
        }
        // A part with nothing in it is refused in the next request.
        Ok(part.members().any(|member| !member.is_empty() && member.key() != "thought"))
    })?;
    if has_parts {
        if !content.get("role").is_present() {
            into.edits.set(content, "role", "\"model\"");
        }
        into.echo("", content, "");
    }
    let reason = finish_reason(candidate);
    into.end(ending(reason), reason);
    Ok(())
}

fn read_call(sent: Part<'_>, into: &mut Reception) -> Result<bool, WireError> {
    let Some(call) = into.call(sent.into())? else { return Ok(false) };
    let goes_on = sent.either("willContinue", "will_continue");
    if goes_on.is_true() || !sent.either("partialArgs", "partial_args").is_empty() {
        call.doubt = Some(Doubt::Incomplete);
    }
    if goes_on.is_true() {
        into.edits.set(sent, &goes_on.key(), "false");
    }
    Ok(true)
}

pub(super) fn call_of(part: Part<'_>) -> Option<Part<'_>> {
    part.either("functionCall", "function_call").present()
}

pub(super) fn block_reason(response: Part<'_>) -> Option<&str> {
    let feedback = response.either("promptFeedback", "prompt_feedback");
    feedback.either("blockReason", "block_reason").non_empty().map(Part::word)
}

pub(super) fn finish_reason(candidate: Part<'_>) -> &str {
    match candidate.either("finishReason", "finish_reason").word() {
        "FINISH_REASON_UNSPECIFIED" => "",
        reason => reason,
    }
}

pub(super) fn ending(reason: &str) -> Ending {
    match reason {
        "" | "STOP" => Ending::Complete,
        "MAX_TOKENS" | "CONTINUATION" => Ending::CutOff,
        _ => Ending::Blocked,
    }
}
