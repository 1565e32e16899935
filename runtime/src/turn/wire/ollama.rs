//! Ollama's `/api/chat`.

use super::{Answer, Received, WireCall, chat};
use crate::turn::raw::{Object, list, object, quote};
use crate::turn::{Ending, TurnError};

pub(super) fn read<'a>(response: &Object<'a>) -> Result<Received<'a>, TurnError> {
    let message = Object::parse(response.require("message")?)?;
    if response.json("done") == Some("false") {
        return Err(TurnError::malformed(
            "it is one line of a stream: use an `Assembler`, or ask for `\"stream\": false`",
        ));
    }
    let reason = response.text("done_reason");
    let ending = if reason == "length" { Ending::CutOff } else { Ending::Complete };
    Ok(chat::read_message(&message)?.ended(ending, &reason, true))
}

pub(super) fn write(answers: &[(&WireCall<'_>, Answer<'_>)]) -> Vec<String> {
    answers.iter().map(|(call, answer)| message(call, answer)).collect()
}

fn message(call: &WireCall<'_>, answer: &Answer<'_>) -> String {
    let message = object()
        .text("role", "tool")
        .text("tool_name", &call.name)
        .optional("tool_call_id", call.id);
    if answer.has_images() {
        let images = list(answer.images().map(|(_, base64)| quote(&base64)));
        message.text("content", &answer.beside_images().to_text()).json("images", images).end()
    } else {
        message.text("content", &answer.flagged_text()).end()
    }
}
