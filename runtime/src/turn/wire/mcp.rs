//! MCP, where a `tools/call` request comes in and its JSON-RPC response goes out.

use super::answer::base64;
use super::{Answer, Received, Verdict, WireCall};
use crate::ReplyPart;
use crate::turn::TurnError;
use crate::turn::raw::{Object, list, object};

const INVALID_PARAMS: &str = "-32602";
const INTERNAL_ERROR: &str = "-32603";

pub(super) fn read<'a>(request: &Object<'a>) -> Result<Received<'a>, TurnError> {
    if request.text("method") != "tools/call" {
        return Err(TurnError::malformed("it is not a `tools/call` request"));
    }
    let params = Object::parse(request.require("params")?)?;
    let id = Some(request.require("id")?);
    let call = WireCall::new(id, params.text("name"), params.json("arguments"));
    Ok(Received { calls: vec![call], ..Received::default() })
}

pub(super) fn write(answers: &[(&WireCall<'_>, Answer<'_>)]) -> Vec<String> {
    let response = |(call, answer): &(&WireCall<'_>, Answer<'_>)| {
        let response = object().text("jsonrpc", "2.0").optional("id", call.id);
        let error = |code| object().json("code", code).text("message", &answer.reply.to_text());
        match answer.verdict {
            Verdict::UnknownTool => response.json("error", error(INVALID_PARAMS).end()),
            Verdict::Fatal => response.json("error", error(INTERNAL_ERROR).end()),
            Verdict::Success | Verdict::Failure => response.json("result", result(answer)),
        }
        .end()
    };
    answers.iter().map(response).collect()
}

/// A `CallToolResult`. One that lost its object is an error, since it cannot fit an output schema.
/// Clients from before 2026 refuse a result whose `structuredContent` is not an object.
pub(in crate::turn) fn result(answer: &Answer<'_>) -> String {
    object()
        .text("resultType", "complete")
        .json("content", list(answer.reply.parts().iter().map(block)))
        .optional("structuredContent", answer.object())
        .json("isError", (answer.is_error() || answer.lost_object).to_string())
        .end()
}

fn block(part: &ReplyPart) -> String {
    match part {
        ReplyPart::Text { .. } | ReplyPart::Json { .. } => {
            object().text("type", "text").text("text", &part.to_text())
        }
        ReplyPart::Image { media_type, bytes } => {
            object().text("type", "image").text("data", &base64(bytes)).text("mimeType", media_type)
        }
        ReplyPart::Resource { uri, media_type, text } => {
            let resource =
                object().text("uri", uri).text("mimeType", media_type).text("text", text);
            object().text("type", "resource").json("resource", resource.end())
        }
    }
    .end()
}
