//! A `CallToolResult`, written for a client and read from a server.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::decode::{Envelope, Part};
use crate::json::quote::{Escaped, Name};
use crate::json::write::{Object, list, object, one_line};
use crate::json::{Json, MAX_DEPTH};
use crate::provider::wire::{Answer, base64};
use crate::tool::{Reply, ReplyPart, ToolError};

/// Whether a client of this protocol version takes an output that is no object.
pub(crate) fn takes_any_output(version: &str) -> bool {
    version >= "2026-07-28"
}

/// A success that the cap has left without its JSON is an error only if the client was promised some.
pub(crate) fn write(answer: &Answer<'_>, takes_any_output: bool) -> String {
    let is_promised =
        answer.output_is_object.is_some_and(|is_object| is_object || takes_any_output);
    // The registry has checked text that stands for an output.
    let text =
        (is_promised && !answer.is_error() && !answer.is_cut).then(|| answer.reply.to_text());
    let json = answer.json().or(text.as_deref().filter(|text| Envelope::scan(text).is_ok()));
    let structured = json.filter(|json| takes_any_output || json.trim_start().starts_with('{'));
    let is_error = answer.is_error() || is_promised && answer.is_cut && structured.is_none();
    object()
        .text("resultType", "complete")
        .json("content", list(answer.reply.parts().iter().map(block)))
        .optional("structuredContent", structured)
        .json("isError", if is_error { "true" } else { "false" })
        .end()
}

fn block(part: &ReplyPart) -> String {
    let typed = |kind| object().text("type", kind);
    let located = |start: Object, uri, media_type: &str| match start.text("uri", uri) {
        located if media_type.is_empty() => located,
        located => located.text("mimeType", media_type),
    };
    match part {
        ReplyPart::Text { .. } | ReplyPart::Json { .. } => {
            typed("text").text("text", &part.to_text())
        }
        ReplyPart::Image { media_type, bytes } => {
            typed("image").text("data", &base64(bytes)).text("mimeType", media_type)
        }
        ReplyPart::Audio { media_type, bytes } => {
            typed("audio").text("data", &base64(bytes)).text("mimeType", media_type)
        }
        ReplyPart::Resource { uri, media_type, text } => {
            let resource = located(object(), uri, media_type).text("text", text);
            typed("resource").json("resource", resource.end())
        }
        ReplyPart::Blob { uri, media_type, bytes } => {
            let resource = located(object(), uri, media_type).text("blob", &base64(bytes));
            typed("resource").json("resource", resource.end())
        }
        ReplyPart::Link { uri, media_type, name } => {
            located(typed("resource_link"), uri, media_type).text("name", name)
        }
    }
    .end()
}

impl Reply {
    /// Reads another server's answer to `tools/call`: its result, or the whole JSON-RPC response.
    ///
    /// Structured content becomes a JSON part, in place of any text that only repeats it.
    ///
    /// # Errors
    /// A result with `isError` is an error that the model is shown. A JSON-RPC error, a result that
    /// is not complete and content of an unknown type are hidden errors.
    pub fn from_mcp(json: &str) -> Result<Self, ToolError> {
        let unreadable =
            |problem: &str| ToolError::hidden(format!("cannot read the MCP result: {problem}"));
        let envelope = Envelope::scan(json).map_err(|_| unreadable("it is not JSON"))?;
        let root = envelope.root();
        if let Some(error) = root.get("error").present() {
            return Err(ToolError::hidden(format!(
                "the MCP server sent an error: {}",
                Escaped(error.json(), 1000)
            )));
        }
        let result = root.get("result").present().unwrap_or(root);
        let (content, structured) =
            (result.get("content"), result.get("structuredContent").present());
        if !matches!(result.get("resultType").word(), "" | "complete")
            || !content.is_present() && structured.is_none()
        {
            return Err(unreadable("it is not a complete result"));
        }
        let read = |text| Json::parse_within(text, MAX_DEPTH).ok();
        let value = structured.and_then(|it| read(it.json()));
        let repeats = |block: &Part<'_>| {
            let text = block.get("text").as_str().filter(|_| block.get("type").word() == "text");
            value.as_ref().is_some_and(|value| {
                text.and_then(|text| Json::parse_within(text, MAX_DEPTH).ok())
                    .is_some_and(|it| it.same_value(value))
            })
        };
        let parts = content.items().filter(|block| !repeats(block)).map(read_block);
        let mut parts =
            parts.collect::<Result<Vec<_>, _>>().map_err(|problem| unreadable(&problem))?;
        parts.extend(structured.map(|it| Self::from_json_text(one_line(it.json().into()))));
        let (reply, is_error) = (Self::from_iter(parts), result.get("isError").is_true());
        match envelope.misfit() {
            Some(misfit) => Err(unreadable(&misfit)),
            None if is_error => Err(ToolError::with_reply(reply)),
            None => Ok(reply),
        }
    }
}

fn read_block(block: Part<'_>) -> Result<Reply, String> {
    let bytes = |encoded: Part<'_>| {
        BASE64_STANDARD
            .decode(encoded.word())
            .map_err(|error| format!("its base64 is malformed: {error}"))
    };
    let (media_type, resource) = (block.get("mimeType").word(), block.get("resource"));
    Ok(match block.get("type").word() {
        "text" => block.get("text").word().into(),
        "image" => Reply::image(media_type, bytes(block.get("data"))?),
        "audio" => Reply::audio(media_type, bytes(block.get("data"))?),
        "resource_link" => {
            Reply::link(block.get("uri").word(), media_type, block.get("name").word())
        }
        "resource" => {
            let (uri, media_type) = (resource.get("uri").word(), resource.get("mimeType").word());
            match resource.get("blob").present() {
                Some(blob) => Reply::blob(uri, media_type, bytes(blob)?),
                None => Reply::resource(uri, media_type, resource.get("text").word()),
            }
        }
        kind => return Err(format!("it has content of the unknown type {}", Name(kind))),
    })
}
