//! A `CallToolResult`, written for a client and read from a server.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::decode::rounding::{first_long, first_rounded, numbers};
use crate::decode::{Envelope, Part};
use crate::json::quote::{Escaped, Name};
use crate::json::write::{Object, list, object, quote};
use crate::json::{Json, MAX_DEPTH};
use crate::provider::wire::{ToolResult, base64, one_line, text_block};
use crate::tool::{Reply, ReplyPart, ToolError};

/// Whether a client of this protocol version takes an output that is no object.
pub(crate) fn takes_any_output(version: &str) -> bool {
    version >= "2026-07-28"
}

/// What a result is to hold.
pub(crate) struct Layout<'r> {
    result: &'r ToolResult<'r>,
    pub structured: Option<Cow<'r, str>>,
    /// The client was promised structured content, and gets none.
    pub is_unmet: bool,
}

impl<'r> Layout<'r> {
    /// JSON that `can_send` refuses goes only as text. A success that this or the size limit has left without
    /// its structured content is an error only if the client was promised some.
    pub fn of(
        result: &'r ToolResult<'r>,
        takes_any_output: bool,
        can_send: impl Fn(&str) -> bool,
    ) -> Self {
        let is_promised =
            result.output_is_object.is_some_and(|is_object| is_object || takes_any_output);
        // The registry has checked text that stands for an output.
        let text = || {
            (is_promised && !result.is_error() && !result.is_cut).then(|| result.reply.to_text())
        };
        let json = result
            .json()
            .map(Cow::from)
            .or_else(|| text().filter(|text| Envelope::scan(text).is_ok()));
        let wanted = json.filter(|json| takes_any_output || json.trim_start().starts_with('{'));
        let is_wanted = wanted.is_some();
        let structured = wanted.filter(|json| can_send(json));
        let is_unmet = is_promised && structured.is_none() && (result.is_cut || is_wanted);
        Self { result, structured, is_unmet }
    }

    /// The parts that go as blocks of content.
    pub fn parts(&self) -> impl Iterator<Item = &'r ReplyPart> {
        self.result.reply.parts().iter().filter(|part| {
            self.structured.is_none()
                || !matches!(part, ReplyPart::Json { is_structured_only: true, .. })
        })
    }
}

/// The result as JSON. `can_send` is as in [`Layout::of`].
pub(crate) fn write(
    result: &ToolResult<'_>,
    takes_any_output: bool,
    can_send: impl Fn(&str) -> bool,
) -> String {
    let layout = Layout::of(result, takes_any_output, can_send);
    let (blocks, structured, is_unmet) =
        (layout.parts().map(block), layout.structured.as_deref(), layout.is_unmet);
    let note = (is_unmet && !result.is_cut).then(|| {
        let why = "[the tool ran, but a number in its output is too long for structured content]";
        text_block("text", why)
    });
    let extra = result.reply.extra().and_then(|extra| Envelope::scan(extra).ok());
    // A forwarded `null` is among the other members, and is no object either.
    let is_settled = structured.is_some() || !takes_any_output;
    let written: &[_] = if is_settled { &["structuredContent"] } else { &[] };
    object()
        .text("resultType", "complete")
        .json("content", list(blocks.chain(note)))
        .optional("structuredContent", structured)
        .json("isError", if result.is_error() || is_unmet { "true" } else { "false" })
        .members_of(extra.and_then(|extra| others(extra.root(), written)).as_deref())
        .end()
}

fn block(part: &ReplyPart) -> String {
    let extra = part.extra().and_then(|extra| Envelope::scan(extra).ok());
    let extra = extra.as_ref().map(Envelope::root);
    let typed = |kind| object().text("type", kind);
    let located = |start: Object, uri, media_type: &str| match start.text("uri", uri) {
        located if media_type.is_empty() => located,
        located => located.text("mimeType", media_type),
    };
    let embedded = |resource: Object| {
        let resource = resource.members_of(extra.map(|it| it.get("resource").json()));
        let others = extra.and_then(|it| others(it, &["resource"]));
        typed("resource").json("resource", resource.end()).members_of(others.as_deref()).end()
    };
    let block = match part {
        ReplyPart::Text { .. } | ReplyPart::Json { .. } => {
            typed("text").text("text", &part.to_text())
        }
        ReplyPart::Image { media_type, bytes, .. } => {
            typed("image").text("data", &base64(bytes)).text("mimeType", media_type)
        }
        ReplyPart::Audio { media_type, bytes, .. } => {
            typed("audio").text("data", &base64(bytes)).text("mimeType", media_type)
        }
        ReplyPart::Resource { uri, media_type, text, .. } => {
            return embedded(located(object(), uri, media_type).text("text", text));
        }
        ReplyPart::Blob { uri, media_type, bytes, .. } => {
            return embedded(located(object(), uri, media_type).text("blob", &base64(bytes)));
        }
        ReplyPart::Link { uri, media_type, name, .. } => {
            located(typed("resource_link"), uri, media_type).text("name", name)
        }
    };
    block.members_of(part.extra()).end()
}

/// An object of the members of `object` that are not `known`, if there are any.
fn others(object: Part<'_>, known: &[&str]) -> Option<String> {
    let others = object.members().filter(|member| !known.contains(&&*member.key()));
    let others: Vec<_> = others.map(|it| format!("{}:{}", quote(&it.key()), it.json())).collect();
    (!others.is_empty()).then(|| one_line(format!("{{{}}}", others.join(","))))
}

impl Reply {
    /// Reads another server's answer to `tools/call`: its result, or the whole JSON-RPC response.
    ///
    /// Structured content becomes a JSON part, in place of the first text that only repeats it. All
    /// other members are kept, in the [`extra`](Self::extra) of the reply and of each part.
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
            let error = Escaped(error.json(), 1000);
            return Err(ToolError::hidden(format!("the MCP server sent an error: {error}")));
        }
        let result = root.get("result").present().unwrap_or(root);
        let (content, structured) =
            (result.get("content"), result.get("structuredContent").present());
        if !matches!(result.get("resultType").word(), "" | "complete")
            || !content.is_present() && structured.is_none()
        {
            return Err(unreadable("it is not a complete result"));
        }
        let parts = content.items().map(read_block).collect::<Result<Vec<_>, _>>();
        let mut parts = parts.map_err(|problem| unreadable(&problem))?;
        let mut known = vec!["resultType", "content", "isError"];
        if let Some(structured) = structured {
            add_structured(&mut parts, structured.json());
            known.push("structuredContent");
        }
        let reply = Self::from_parts(parts, others(result, &known).map(Into::into));
        let is_error = result.get("isError").is_true();
        match envelope.mismatch() {
            Some(mismatch) => Err(unreadable(&mismatch)),
            None if is_error => Err(ToolError::with_reply(reply)),
            None => Ok(reply),
        }
    }
}

/// Text that repeats `json` becomes the JSON part as it is, so that it can go on unchanged.
fn add_structured(parts: &mut Vec<ReplyPart>, json: &str) {
    let read = |text: &str| Json::parse_within(text, MAX_DEPTH).ok();
    // The text will stand for both, so `1.0` is not `1`, unless a parser has rounded `json` already.
    let is_rounded = first_rounded(json).is_some() && first_long(json).is_none();
    let (value, spellings) = (read(json), spellings(json));
    let repeats = |part: &&mut ReplyPart| match (&**part, &value) {
        (ReplyPart::Text { text, .. }, Some(value)) => {
            read(text).is_some_and(|it| it.same_value(value))
                && (is_rounded || self::spellings(text) == spellings)
        }
        _ => false,
    };
    if let Some(part) = parts.iter_mut().find(repeats) {
        let (json, extra) = (part.to_text().into(), part.extra().map(Into::into));
        *part = ReplyPart::Json { json, is_structured_only: false, extra };
    } else {
        let json = one_line(json.into());
        parts.push(ReplyPart::Json { json, is_structured_only: true, extra: None });
    }
}

fn spellings(json: &str) -> Vec<&str> {
    let mut all: Vec<_> = numbers(json).map(|(_, number)| number.0).collect();
    all.sort_unstable();
    all
}

fn read_block(block: Part<'_>) -> Result<ReplyPart, String> {
    let decoded = |encoded: Part<'_>| match BASE64_STANDARD.decode(encoded.word()) {
        Ok(bytes) => Ok(bytes.into()),
        Err(error) => Err(format!("its base64 is malformed: {error}")),
    };
    let (kind, resource) = (block.get("type").word(), block.get("resource"));
    let inner = if kind == "resource" { resource } else { block };
    let word = |key| Box::from(inner.get(key).word());
    let extra = None;
    let (part, known): (_, &[_]) = match kind {
        "text" => {
            let text = block.get("text").word().to_owned().into();
            (ReplyPart::Text { text, extra }, &["type", "text"])
        }
        "image" | "audio" => {
            let (media_type, bytes) = (word("mimeType"), decoded(block.get("data"))?);
            let part = match kind {
                "image" => ReplyPart::Image { media_type, bytes, extra },
                _ => ReplyPart::Audio { media_type, bytes, extra },
            };
            (part, &["type", "data", "mimeType"])
        }
        "resource_link" => {
            let (uri, media_type, name) = (word("uri"), word("mimeType"), word("name"));
            (ReplyPart::Link { uri, media_type, name, extra }, &["type", "uri", "mimeType", "name"])
        }
        "resource" => {
            let (uri, media_type) = (word("uri"), word("mimeType"));
            let (part, content) = match resource.get("blob").present() {
                Some(blob) => {
                    (ReplyPart::Blob { uri, media_type, bytes: decoded(blob)?, extra }, "blob")
                }
                None => {
                    (ReplyPart::Resource { uri, media_type, text: word("text"), extra }, "text")
                }
            };
            let inner = others(resource, &["uri", "mimeType", content]);
            let outer = others(block, &["type", "resource"]);
            let both = object().optional("resource", inner).members_of(outer.as_deref()).end();
            return Ok(part.with_extra(Some(both).filter(|both| both != "{}")));
        }
        kind => return Err(format!("it has content of the unknown type {}", Name(kind))),
    };
    Ok(part.with_extra(others(block, known)))
}
