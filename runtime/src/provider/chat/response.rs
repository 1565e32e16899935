//! A chat completion. Of alternative choices, only the first is read.

use super::choices::rejoined;
use super::reason::ending;
use crate::decode::Part;
use crate::provider::wire::{
    Ending, FirstCalls, ResponseBuilder, WireError, WireResult, refuse_error, scan,
};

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

/// The members of a message that hold its thinking, as text or as a list of blocks.
const THINKING: [&str; 6] = [
    "reasoning_content",
    "reasoning",
    "reasoning_text",
    "thinking",
    "reasoning_details",
    "thinking_blocks",
];

pub(super) fn read(response: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    let mut choices = response.get("choices").items().peekable();
    let choice = choices.next().ok_or_else(|| WireError::missing("choices", response))?;
    match choices.peek().is_some().then(|| rejoined(choice, choices)).flatten() {
        None => read_choice(choice, into),
        Some(whole) => {
            let envelope = scan(&whole)?;
            read_choice(envelope.root(), into).and_then(|()| WireError::check(&envelope))
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_choice(choice: Part<'_>, into: &mut ResponseBuilder) -> WireResult {
    refuse_error(choice)?;
    let message = message_of(choice)?;
    let given = choice.get("finish_reason").word();
    // A gateway may report success, and the model's own reason beside it.
    let (ending, reason) = match (ending(given), choice.get("native_finish_reason").as_str()) {
        (Ending::Complete, Some(own)) if ending(own) == Ending::CutOff => (Ending::CutOff, own),
        (Ending::Complete, Some(own)) if FAILURES.iter().any(|it| it.eq_ignore_ascii_case(own)) => {
            (Ending::Blocked, own)
        }
        (ending, _) => (ending, given),
    };
    let ending = match read_message(message, ending, into)? {
        Ending::Complete if reason == "tool_calls" && !into.has_calls() => Ending::Blocked,
        ending => ending,
    };
    into.end(ending, reason);
    Ok(())
}

#[inline]
pub(in crate::provider) fn message_of(choice: Part<'_>) -> WireResult<Part<'_>> {
    let message = choice.get("message");
    if message.is_object() { Ok(message) } else { Err(WireError::missing("message", choice)) }
}

/// Gives `ending` as the message leaves it. Ollama's messages have this shape too.
pub(in crate::provider) fn read_message(
    message: Part<'_>,
    mut ending: Ending,
    into: &mut ResponseBuilder,
) -> WireResult<Ending> {
    let has_content = read_content(message, into);
    let (calls, mut first_calls) = (message.get("tool_calls"), FirstCalls::default());
    let has_calls =
        into.retain(calls.items(), |into, call| match call.get("function").present() {
            // Only the program can answer it, and would not know to after a cut.
            None if call.get("type").word() == "custom" => {
                ending = if ending == Ending::Complete { Ending::Waiting } else { ending };
                Ok(!ending.is_broken())
            }
            None => Err(WireError::missing("function", call)),
            Some(inner) => {
                let is_new = into.call(call, inner)?.is_some();
                if !is_new {
                    first_calls.take_signature(call, &["extra_content"], calls, function_id, into);
                }
                Ok(is_new)
            }
        })?;
    if !has_calls {
        if !message.get("function_call").get("name").is_empty() {
            let problem =
                "its call is in the old `function_call` form: offer `tools`, not `functions`";
            return Err(WireError::malformed(problem));
        }
        // An empty message is refused in the next request, and so is an empty list of calls.
        if !has_content {
            return Ok(ending);
        }
        into.retain(message.members(), |_, it| Ok(!(it.is_array() && it.span() == calls.span())))?;
    }
    if !message.get("role").is_present() {
        into.edits.set(message, "role", "\"assistant\"");
    }
    into.echo("", message, "");
    Ok(ending)
}

fn function_id(call: Part<'_>) -> Option<&str> {
    call.get("function").present().and(call.get("id").as_str())
}

/// Reads what the message says and thinks. Says whether it has anything but thinking and space.
#[inline]
fn read_content(message: Part<'_>, into: &mut ResponseBuilder) -> bool {
    let say = |text: Part<'_>, into: &mut ResponseBuilder| {
        into.text.push(text);
        !text.is_empty() && text.as_str().is_none_or(|text| !text.trim().is_empty())
    };
    let mut has_content = false;
    for member in message.members().filter(|member| !member.is_empty()) {
        match &*member.key() {
            "role" | "tool_calls" => {}
            "content" if member.is_array() => {
                for part in member.items() {
                    match part.is_object().then(|| (part.get("text"), part.get("thinking"))) {
                        Some((text, _)) if text.is_present() => has_content |= say(text, into),
                        Some((_, thinking)) if thinking.is_present() => {
                            read_thinking(thinking, into)
                        }
                        _ => into.has_media = true,
                    }
                }
            }
            "content" | "refusal" => has_content |= say(member, into),
            "audio" | "images" => into.has_media = true,
            key if THINKING.contains(&key) => read_thinking(member, into),
            _ => {}
        }
    }
    has_content || into.has_media
}

fn read_thinking(thinking: Part<'_>, into: &mut ResponseBuilder) {
    into.push_thinking(thinking);
    if thinking.is_array() {
        let blocks = thinking.items().filter(|block| block.is_object());
        blocks.for_each(|block| into.push_thinking(block.either("text", "thinking")));
    }
}
