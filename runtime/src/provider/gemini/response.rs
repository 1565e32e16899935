//! A response. Only the first candidate is read.

use crate::decode::Part;
use crate::provider::wire::{
    Ending, FirstCalls, Keep, ResponseBuilder, ServerResults, WireError, WireFault, WireResult,
};

const SIGNATURE: [&str; 2] = ["thoughtSignature", "thought_signature"];
const MEDIA: [&str; 4] = ["inlineData", "inline_data", "fileData", "file_data"];

pub(super) fn read(response: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    if let Some(reason) = block_reason(response) {
        into.end(Ending::Blocked, reason);
        return Ok(());
    }
    let candidate = response.get("candidates").items().next();
    let candidate = candidate.ok_or_else(|| WireError::missing("candidates", response))?;
    let content = candidate.get("content");
    let (parts, reason) = (content.get("parts"), finish_reason(candidate));
    let (mut results, mut first_calls, mut has_content) =
        (ServerResults::default(), FirstCalls::default(), false);
    let has_parts = into.retain(parts.items(), |into, part| {
        let keep = if let Some(text) = only_text(part).filter(|text| !text.is_empty()) {
            into.push_text(text);
            Keep::Yes
        } else if let Some(call) = call_of(part) {
            into.text.end_paragraph();
            let is_new = read_call(call, into)?;
            if !is_new {
                let id_of = |part| call_of(part)?.get("id").as_str();
                first_calls.take_signature(part, &SIGNATURE, parts, id_of, into);
            }
            is_new.into()
        } else if let Some(call) = server_call_of(part) {
            into.text.end_paragraph();
            let (id, is_cut) = (call.get("id"), ending(reason).is_broken());
            (!is_cut || results.exist_for(part, id, parts, server_result_id)).into()
        } else {
            read_other(part, has_content, into)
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
fn read_other(part: Part<'_>, has_content: bool, into: &mut ResponseBuilder) -> Keep {
    let (text, is_thought) = (part.get("text"), part.get("thought").is_true());
    if !text.is_empty() && !is_thought {
        into.push_text(text);
        return Keep::Yes;
    }
    // A part with nothing in it is refused in the next request.
    let mut members =
        part.members().filter(|it| !it.is_empty() && it.key() != "thought").peekable();
    if members.peek().is_none() {
        return Keep::No;
    }
    if is_thought || members.all(|it| SIGNATURE.contains(&&*it.key())) {
        into.push_thinking(text);
        // A signature that comes alone is that of the parts before it.
        return if has_content && !is_thought { Keep::Yes } else { Keep::IfFollowed };
    }
    into.has_media |= MEDIA.iter().any(|key| part.get(key).is_present());
    Keep::Yes
}

/// The text of a part that has nothing else, as most have. No other key need then be looked for.
#[inline]
pub(super) fn only_text(part: Part<'_>) -> Option<Part<'_>> {
    part.sole("text").filter(|text| text.is_string() && part.members().count() == 1)
}

/// A call that Gemini runs itself.
pub(super) fn server_call_of(part: Part<'_>) -> Option<Part<'_>> {
    let code = part.either("executableCode", "executable_code");
    code.present().or_else(|| part.either("toolCall", "tool_call").present())
}

fn server_result_id(part: Part<'_>) -> Option<Part<'_>> {
    let keys = ["codeExecutionResult", "code_execution_result", "toolResponse", "tool_response"];
    keys.iter().find_map(|key| part.get(key).present()).map(|result| result.get("id"))
}

fn read_call(sent: Part<'_>, into: &mut ResponseBuilder) -> WireResult<bool> {
    let Some(call) = into.call(sent, sent)? else { return Ok(false) };
    let goes_on = sent.either("willContinue", "will_continue");
    if goes_on.is_true() || !sent.either("partialArgs", "partial_args").is_empty() {
        call.fault = Some(WireFault::Incomplete);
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
    let feedback = response.either("promptFeedback", "prompt_feedback").present()?;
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
        // The pattern `""` would call `memcmp` on a dangling pointer, which AVX-512 takes 100 ns over.
        _ if reason.is_empty() || reason == "STOP" => Ending::Complete,
        "MAX_TOKENS" | "CONTINUATION" => Ending::CutOff,
        _ => Ending::Blocked,
    }
}
