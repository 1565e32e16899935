//! A chat completion. Only the first choice is read.

use crate::decode::Part;
use crate::provider::wire::{CallParts, Ending, Reception, WireError, refuse_error};

/// A model's own reasons that are no success, whatever a gateway makes of them.
const FAILURES: [&str; 8] = [
    "content_filter",
    "error",
    "malformed_function_call",
    "prohibited_content",
    "recitation",
    "refusal",
    "safety",
    "unexpected_tool_call",
];

pub(super) fn read(response: Part<'_>, into: &mut Reception) -> Result<(), WireError> {
    let choice = response.get("choices").items().next();
    let choice = choice.ok_or_else(|| WireError::lacking("choices", response))?;
    refuse_error(choice)?;
    let message = choice.get("message");
    if !message.is_object() {
        return Err(WireError::lacking("message", choice));
    }
    let has_calls = read_message(message, into)?;
    let reason = choice.get("finish_reason").word();
    match ending(reason) {
        Ending::Complete if !has_calls && reason == "tool_calls" => {
            into.end(Ending::Blocked, reason)
        }
        // A gateway may report success, and the model's own reason beside it.
        Ending::Complete => match choice.get("native_finish_reason").as_str() {
            Some(own) if ending(own) == Ending::CutOff => into.end(Ending::CutOff, own),
            Some(own) if FAILURES.iter().any(|it| it.eq_ignore_ascii_case(own)) => {
                into.end(Ending::Blocked, own)
            }
            _ => into.end(Ending::Complete, reason),
        },
        ending => into.end(ending, reason),
    }
    Ok(())
}

/// Servers that front other models pass on those models' words.
pub(in crate::provider) fn ending(reason: &str) -> Ending {
    match reason {
        "tool_calls" | "stop" | "" => Ending::Complete,
        _ => match reason.to_ascii_lowercase().as_str() {
            "stop" | "tool_calls" | "tool_call" | "function_call" | "tool_use" | "end_turn"
            | "stop_sequence" | "eos" | "eos_token" | "complete" | "completed" | "end"
            | "normal" => Ending::Complete,
            "length"
            | "model_length"
            | "max_tokens"
            | "max_output_tokens"
            | "max_length"
            | "model_context_window_exceeded" => Ending::CutOff,
            "pause_turn" => Ending::Paused,
            _ => Ending::Blocked,
        },
    }
}

/// Says whether it has a call of any kind. Ollama's messages have this shape too.
pub(in crate::provider) fn read_message(
    message: Part<'_>,
    into: &mut Reception,
) -> Result<bool, WireError> {
    let (content, refusal) = (message.get("content"), message.get("refusal"));
    if content.is_array() {
        content.items().filter(|part| part.is_object()).for_each(|part| into.say(part.get("text")));
    }
    into.say(content);
    into.say(refusal);
    let calls = message.get("tool_calls");
    let has_calls =
        into.retain(calls.items(), |into, call| match call.get("function").present() {
            None if call.get("type").word() == "custom" => Ok(true),
            None => Err(WireError::lacking("function", call)),
            Some(inner) => Ok(into.call(CallParts { outer: call, inner })?.is_some()),
        })?;
    if !has_calls {
        if !message.get("function_call").get("name").is_empty() {
            let problem =
                "its call is in the old `function_call` form: offer `tools`, not `functions`";
            return Err(WireError::malformed(problem));
        }
        // An empty message is refused in the next request, and so is an empty list of calls.
        let others = ["audio", "images"].map(|key| message.get(key));
        if [content, refusal].iter().chain(&others).all(|it| it.is_empty()) {
            return Ok(false);
        }
        into.retain(message.members(), |_, it| Ok(!(it.is_array() && it.span() == calls.span())))?;
    }
    if !message.get("role").is_present() {
        into.edits.set(message, "role", "\"assistant\"");
    }
    into.echo("", message, "");
    Ok(has_calls)
}
