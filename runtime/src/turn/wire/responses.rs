//! OpenAI Responses, where each item of the output is a message of its own.

use super::answer::Block;
use super::{Answer, Received, WireCall};
use crate::turn::raw::{Object, list, object, quote};
use crate::turn::{Ending, TurnError};

pub(super) fn read<'a>(response: &Object<'a>) -> Result<Received<'a>, TurnError> {
    let mut received = Received::default();
    let mut ends_in_open_call = false;
    for item in Object::parse_list(response.require("output")?)? {
        received.echo.push(item.as_json().into());
        ends_in_open_call = false;
        match &*item.text("type") {
            "function_call" => {
                let status = item.text("status");
                ends_in_open_call = status != "completed";
                received.calls.push(WireCall {
                    incomplete: matches!(&*status, "in_progress" | "incomplete"),
                    ..WireCall::new(item.json("call_id"), item.text("name"), item.json("arguments"))
                });
            }
            "message" => {
                for part in item.objects("content")? {
                    received.text.extend([part.text("text"), part.text("refusal")]);
                }
            }
            _ => {}
        }
    }
    let status = response.text("status");
    let detail = response.object("incomplete_details")?.text("reason");
    let ending = match (&*status, &*detail) {
        ("queued" | "in_progress", _) => {
            return Err(TurnError::malformed(format!("its status is still `{status}`")));
        }
        ("" | "completed", "") => Ending::Complete,
        ("failed" | "cancelled", _) | (_, "content_filter") => Ending::Blocked,
        _ => Ending::CutOff,
    };
    let reason = if detail.is_empty() { status } else { detail };
    Ok(received.ended(ending, &reason, ends_in_open_call))
}

pub(super) fn write(answers: &[(&WireCall<'_>, Answer<'_>)]) -> Vec<String> {
    answers.iter().map(|(call, answer)| item(call, answer)).collect()
}

fn item(call: &WireCall<'_>, answer: &Answer<'_>) -> String {
    let output = if answer.has_images() {
        list(answer.blocks().map(part))
    } else {
        quote(&answer.flagged_text())
    };
    let item = object().text("type", "function_call_output").optional("call_id", call.id);
    item.json("output", output).end()
}

fn part(block: Block<'_>) -> String {
    let text = |text: &str| object().text("type", "input_text").text("text", text).end();
    match block {
        Block::Text(content) => text(&content),
        Block::Json(json) => text(json),
        Block::Image { media_type, base64 } => object()
            .text("type", "input_image")
            .text("image_url", &format!("data:{media_type};base64,{base64}"))
            .end(),
    }
}
