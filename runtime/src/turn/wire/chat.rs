//! OpenAI Chat Completions, and the servers that copy it.

use super::{Answer, Received, WireCall};
use crate::turn::raw::{Object, object};
use crate::turn::{Ending, TurnError};

pub(super) fn read<'a>(response: &Object<'a>) -> Result<Received<'a>, TurnError> {
    let choices = Object::parse_list(response.require("choices")?)?;
    let choice = choices.first().ok_or_else(|| TurnError::malformed("`choices` is empty"))?;
    super::refuse_error(choice)?;
    let message = Object::parse(choice.require("message")?)?;
    let reason = choice.text("finish_reason");
    let ending = match &*reason {
        "length" | "model_length" => Ending::CutOff,
        "content_filter" | "error" => Ending::Blocked,
        _ => Ending::Complete,
    };
    Ok(read_message(&message)?.ended(ending, &reason, true))
}

/// Ollama's messages have this shape too.
pub(super) fn read_message<'a>(message: &Object<'a>) -> Result<Received<'a>, TurnError> {
    let mut received = Received { echo: vec![message.as_json().into()], ..Received::default() };
    if message.json("content").is_some_and(|content| content.starts_with('[')) {
        received.text.extend(message.objects("content")?.iter().map(|part| part.text("text")));
    }
    received.text.extend([message.text("content"), message.text("refusal")]);
    for call in message.objects("tool_calls")? {
        if call.text("type") != "custom" {
            let function = Object::parse(call.require("function")?)?;
            let (name, arguments) = (function.text("name"), function.json("arguments"));
            received.calls.push(WireCall::new(call.json("id"), name, arguments));
        }
    }
    Ok(received)
}

pub(super) fn write(answers: &[(&WireCall<'_>, Answer<'_>)]) -> Vec<String> {
    let message = |(call, answer): &(&WireCall<'_>, Answer<'_>)| {
        object()
            .text("role", "tool")
            .optional("tool_call_id", call.id)
            .text("content", &answer.flagged_text())
            .end()
    };
    answers.iter().map(message).collect()
}
