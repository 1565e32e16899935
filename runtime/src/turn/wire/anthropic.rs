//! Anthropic Messages.

use super::answer::Block;
use super::{Answer, Received, WireCall};
use crate::turn::raw::{Object, list, object, quote};
use crate::turn::{Ending, TurnError};

pub(super) fn read<'a>(response: &Object<'a>) -> Result<Received<'a>, TurnError> {
    let content = response.require("content")?;
    let blocks = Object::parse_list(content)?;
    let mut received = Received::default();
    // A message with no content would be refused in the next request.
    if !blocks.is_empty() {
        received.echo.push(object().text("role", "assistant").json("content", content).end());
    }
    for block in &blocks {
        match &*block.text("type") {
            "text" => received.text.push_str(&block.text("text")),
            "tool_use" => {
                let call = WireCall::new(block.json("id"), block.text("name"), block.json("input"));
                received.calls.push(call);
            }
            _ => {}
        }
    }
    let reason = response.text("stop_reason");
    let ends_in_call = blocks.last().is_some_and(|block| block.text("type") == "tool_use");
    Ok(received.ended(ending(&reason, ends_in_call), &reason, ends_in_call))
}

/// Bedrock has these reasons too.
pub(super) fn ending(reason: &str, ends_in_call: bool) -> Ending {
    match reason {
        // The sequence may have come in the middle of the call's arguments.
        "stop_sequence" if ends_in_call => Ending::CutOff,
        "" | "tool_use" | "end_turn" | "stop_sequence" => Ending::Complete,
        "max_tokens" | "model_context_window_exceeded" => Ending::CutOff,
        "pause_turn" => Ending::Paused,
        _ => Ending::Blocked,
    }
}

pub(super) fn write(answers: &[(&WireCall<'_>, Answer<'_>)]) -> Vec<String> {
    let results = answers.iter().map(|(call, answer)| result(call, answer));
    vec![object().text("role", "user").json("content", list(results)).end()]
}

fn result(call: &WireCall<'_>, answer: &Answer<'_>) -> String {
    let content = if answer.has_images() {
        list(answer.blocks().map(block))
    } else {
        quote(&answer.reply.to_text())
    };
    object()
        .text("type", "tool_result")
        .optional("tool_use_id", call.id)
        .json("content", content)
        .optional("is_error", answer.is_error().then_some("true"))
        .end()
}

fn block(block: Block<'_>) -> String {
    let text = |text: &str| object().text("type", "text").text("text", text).end();
    match block {
        Block::Text(content) => text(&content),
        Block::Json(json) => text(json),
        Block::Image { media_type, base64 } => {
            let source = object()
                .text("type", "base64")
                .text("media_type", media_type)
                .text("data", &base64);
            object().text("type", "image").json("source", source.end()).end()
        }
    }
}
