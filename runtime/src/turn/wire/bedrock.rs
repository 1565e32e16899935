//! Bedrock's Converse.

use super::answer::Block;
use super::{Answer, Received, WireCall, anthropic};
use crate::turn::TurnError;
use crate::turn::raw::{Object, list, object};

pub(super) fn read<'a>(response: &Object<'a>) -> Result<Received<'a>, TurnError> {
    if let (None, Some(error)) = (response.json("output"), response.json("message")) {
        return Err(TurnError::provider(error));
    }
    let message = Object::parse(Object::parse(response.require("output")?)?.require("message")?)?;
    let blocks = message.objects("content")?;
    let mut received = Received::default();
    // A message with no content would be refused in the next request.
    if !blocks.is_empty() {
        received.echo.push(message.as_json().into());
    }
    let mut ends_in_call = false;
    for block in &blocks {
        received.text.push_str(&block.text("text"));
        let cited = block.object("citationsContent")?.objects("content")?;
        received.text.extend(cited.iter().map(|part| part.text("text")));
        let call = block.object("toolUse")?;
        ends_in_call = block.json("toolUse").is_some() && call.text("type") != "server_tool_use";
        if ends_in_call {
            let id = call.json("toolUseId");
            received.calls.push(WireCall::new(id, call.text("name"), call.json("input")));
        }
    }
    let reason = response.text("stopReason");
    Ok(received.ended(anthropic::ending(&reason, ends_in_call), &reason, ends_in_call))
}

pub(super) fn write(answers: &[(&WireCall<'_>, Answer<'_>)]) -> Vec<String> {
    let results = answers.iter().map(|(call, answer)| result(call, answer));
    vec![object().text("role", "user").json("content", list(results)).end()]
}

fn result(call: &WireCall<'_>, answer: &Answer<'_>) -> String {
    let mut content: Vec<_> = answer.blocks().map(block).collect();
    if content.is_empty() {
        content.push(block(Block::Text("(no output)".into())));
    }
    // Only some models are documented to take a status, so success goes without.
    let result = object()
        .optional("toolUseId", call.id)
        .json("content", list(content))
        .optional("status", answer.is_error().then_some("\"error\""));
    object().json("toolResult", result.end()).end()
}

fn block(block: Block<'_>) -> String {
    match block {
        Block::Json(json) if json.starts_with('{') => object().json("json", json),
        Block::Json(json) => object().text("text", json),
        Block::Text(text) => object().text("text", &text),
        Block::Image { media_type, base64 } => {
            let image = object()
                .text("format", media_type.trim_start_matches("image/"))
                .json("source", object().text("bytes", &base64).end());
            object().json("image", image.end())
        }
    }
    .end()
}
