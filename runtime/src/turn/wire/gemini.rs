//! Gemini's `generateContent`.

use super::{Answer, Received, WireCall};
use crate::ReplyPart;
use crate::turn::raw::{Object, list, object};
use crate::turn::{Ending, TurnError};

pub(super) fn read<'a>(response: &Object<'a>) -> Result<Received<'a>, TurnError> {
    let mut received = Received::default();
    let blocked = response.object("promptFeedback")?.text("blockReason");
    if !blocked.is_empty() {
        return Ok(received.ended(Ending::Blocked, &blocked, false));
    }
    let candidates = Object::parse_list(response.require("candidates")?)?;
    let candidate =
        candidates.first().ok_or_else(|| TurnError::malformed("`candidates` is empty"))?;
    let content = candidate.object("content")?;
    let parts = content.objects("parts")?;
    // Content with no parts would be refused in the next request.
    if !parts.is_empty() {
        received.echo.push(content.as_json().into());
    }
    let mut ends_in_call = false;
    for part in &parts {
        // Google's Python SDK dumps a response in snake case unless told otherwise.
        if let Some(call) = part.json("functionCall").or(part.json("function_call")) {
            let call = Object::parse(call)?;
            ends_in_call = true;
            received.calls.push(WireCall {
                incomplete: is_piece(&call),
                ..WireCall::new(call.json("id"), call.text("name"), call.json("args"))
            });
        } else if !part.is_true("thought") {
            let text = part.text("text");
            ends_in_call &= text.is_empty();
            received.text.push_str(&text);
        }
    }
    let reason = candidate.text("finishReason") + candidate.text("finish_reason");
    let ending = match &*reason {
        "" | "STOP" => Ending::Complete,
        "MAX_TOKENS" | "CONTINUATION" => Ending::CutOff,
        _ => Ending::Blocked,
    };
    Ok(received.ended(ending, &reason, ends_in_call))
}

/// Whether `call` is one of the pieces that Vertex can stream.
pub(in crate::turn) fn is_piece(call: &Object<'_>) -> bool {
    ["willContinue", "will_continue"].iter().any(|key| call.is_true(key))
        || ["partialArgs", "partial_args"].iter().any(|key| call.json(key).is_some())
}

pub(super) fn write(answers: &[(&WireCall<'_>, Answer<'_>)]) -> Vec<String> {
    let parts = answers.iter().map(|(call, answer)| part(call, answer));
    vec![object().text("role", "user").json("parts", list(parts)).end()]
}

fn part(call: &WireCall<'_>, answer: &Answer<'_>) -> String {
    let key = if answer.is_error() { "error" } else { "output" };
    let reply = answer.beside_images();
    let response = match reply.parts() {
        [ReplyPart::Json { json }] => object().json(key, json),
        _ => object().text(key, &reply.to_text()),
    };
    let images = answer.images().map(|(media_type, base64)| {
        let blob = object().text("mimeType", media_type).text("data", &base64);
        object().json("inlineData", blob.end()).end()
    });
    let function = object()
        .optional("id", call.id)
        .text("name", &call.name)
        .json("response", response.end())
        .optional("parts", answer.has_images().then(|| list(images)));
    object().json("functionResponse", function.end()).end()
}
