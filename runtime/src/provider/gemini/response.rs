//! A response. Only the first candidate is read.

use crate::decode::Part;
use crate::provider::wire::{Doubt, Ending, Keep, Originals, Reception, Results, WireError};

const SIGNATURE: [&str; 2] = ["thoughtSignature", "thought_signature"];
const MEDIA: [&str; 4] = ["inlineData", "inline_data", "fileData", "file_data"];

pub(super) fn read(response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
    if let Some(reason) = block_reason(response) {
        into.end(Ending::Blocked, reason);
        return Ok(());
    }
    let candidate = response.get("candidates").items().next();
    let candidate = candidate.ok_or_else(|| WireError::lacking("candidates", response))?;
    let content = candidate.get("content");
    let (parts, reason) = (content.get("parts"), finish_reason(candidate));
    let (mut results, mut originals, mut has_content) =
        (Results::default(), Originals::default(), false);
    let has_parts = into.retain(parts.items(), |into, part| {
        let keep = match call_of(part) {
            Some(call) => {
                into.pause();
                let is_new = read_call(call, into)?;
                if !is_new {
                    let id_of = |part| call_of(part)?.get("id").as_str();
                    originals.take_signature(part, &SIGNATURE, parts, id_of, into);
                }
                is_new.into()
            }
            None => match server_call_of(part) {
                Some(call) => {
                    into.pause();
                    let id = call.get("id");
                    let is_cut = ending(reason).is_broken();
                    (!is_cut || results.follow(part, id, parts, server_result_id)).into()
                }
                None => read_other(part, has_content, into),
            },
        };
        has_content |= keep == Keep::Yes;
        Ok(keep)
    })?;
    if has_parts {
        if !content.get("role").is_present() {
            into.edits.set(content, "role", "\"model\"");
        }
        into.echo("", content, "");
    }
    into.end(ending(reason), reason);
    Ok(())
}

/// A part that is no call. `has_content` is whether one before it goes back.
fn read_other(part: Part<'_>, has_content: bool, into: &mut Reception) -> Keep {
    let (text, is_thought) = (part.get("text"), part.get("thought").is_true());
    if !text.is_empty() && !is_thought {
        into.say(text);
        into.moves_on();
        return Keep::Yes;
    }
    // A part with nothing in it is refused in the next request.
    let mut members =
        part.members().filter(|it| !it.is_empty() && it.key() != "thought").peekable();
    if members.peek().is_none() {
        return Keep::No;
    }
    if is_thought || members.all(|it| SIGNATURE.contains(&&*it.key())) {
        into.think(text);
        // A signature that comes alone is that of the parts before it.
        return if has_content && !is_thought { Keep::Yes } else { Keep::IfFollowed };
    }
    if MEDIA.iter().any(|key| part.get(key).is_present()) {
        into.note_media();
    }
    Keep::Yes
}

/// A call that Gemini runs itself.
pub(super) fn server_call_of(part: Part<'_>) -> Option<Part<'_>> {
    let keys = ["executableCode", "executable_code", "toolCall", "tool_call"];
    keys.iter().find_map(|key| part.get(key).present())
}

fn server_result_id(part: Part<'_>) -> Option<Part<'_>> {
    let keys = ["codeExecutionResult", "code_execution_result", "toolResponse", "tool_response"];
    keys.iter().find_map(|key| part.get(key).present()).map(|result| result.get("id"))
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
