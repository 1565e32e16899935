//! A call's result as the model is to see it: within the size limit, and with no hidden error's text.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Images;
use crate::json::write::object;
use crate::tool::{Reply, ReplyPart, ToolError};

pub(crate) struct ToolResult<'a> {
    pub reply: Cow<'a, Reply>,
    pub status: Status,
    /// The limit took something from the reply.
    pub is_cut: bool,
    /// The tool's output schema is of an object, or else of something else.
    pub output_is_object: Option<bool>,
    /// What goes as an image. Any other becomes a note.
    pub images: Images,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Success,
    Failure,
    UnknownTool,
    Fatal,
}

/// How much of a result the model is shown.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SizeLimit {
    pub bytes: usize,
    /// Whether images, audio and blobs count.
    pub counts_files: bool,
}

impl SizeLimit {
    pub const DEFAULT: Self = Self { bytes: 1 << 20, counts_files: false };
}

/// A part, for a provider that takes text and images.
pub(crate) enum Content<'a> {
    Text(Cow<'a, str>),
    Json(&'a str),
    Image { media_type: &'a str, base64: String },
}

impl<'a> ToolResult<'a> {
    #[inline]
    pub fn new(
        result: Result<&'a Reply, &ToolError>,
        is_known: bool,
        limit: SizeLimit,
        is_for_model: bool,
    ) -> Self {
        let status = match result {
            Ok(_) => Status::Success,
            Err(error) if error.is_fatal() => Status::Fatal,
            Err(_) if is_known => Status::Failure,
            Err(_) => Status::UnknownTool,
        };
        let reply = result.map_or_else(|error| Cow::Owned(error.for_model()), Cow::Borrowed);
        let reply = match is_for_model.then(|| reply.for_model()) {
            Some(Cow::Owned(shown)) => Cow::Owned(shown),
            _ => reply,
        };
        let size = |part: &ReplyPart| {
            let content =
                if limit.counts_files || part.bytes().is_none() { part.size() } else { 0 };
            content + part.extra().map_or(0, str::len)
        };
        let is_cut = total_size(&reply, size) > limit.bytes;
        let reply = if is_cut { Cow::Owned(cut(&reply, limit.bytes, size)) } else { reply };
        Self { reply, status, is_cut, output_is_object: None, images: Images::COMMON }
    }

    pub fn is_error(&self) -> bool {
        self.status != Status::Success
    }

    /// The text for a provider that has no error flag.
    #[inline]
    pub fn with_error_prefix(&self, text: Cow<'a, str>) -> Cow<'a, str> {
        if self.is_error() { format!("Error: {text}").into() } else { text }
    }

    /// The reply's JSON, if exactly one part is JSON.
    pub fn json(&self) -> Option<&str> {
        let mut all = self.reply.parts().iter().filter_map(ReplyPart::json).map(str::trim);
        all.next().filter(|_| all.next().is_none())
    }

    pub fn has_images(&self) -> bool {
        self.reply.parts().iter().any(|part| self.image(part).is_some())
    }

    /// The parts, without blank text, which some providers refuse.
    pub fn contents(&self) -> impl Iterator<Item = Content<'_>> {
        self.reply.parts().iter().filter_map(|part| match (part, self.image(part)) {
            (_, Some((media_type, bytes))) => {
                Some(Content::Image { media_type, base64: base64(bytes) })
            }
            (ReplyPart::Json { json, .. }, _) => Some(Content::Json(json)),
            _ => Some(part.to_text()).filter(|text| !text.trim().is_empty()).map(Content::Text),
        })
    }

    /// The parts as JSON, for a provider whose text blocks have the `type` `text_type`.
    pub fn blocks(
        &self,
        text_type: &str,
        image: fn(&str, &str) -> String,
    ) -> impl Iterator<Item = String> {
        self.contents().map(move |content| match content {
            Content::Text(text) => text_block(text_type, &text),
            Content::Json(json) => text_block(text_type, json),
            Content::Image { media_type, base64 } => image(media_type, &base64),
        })
    }

    /// The parts that are not sent as images, for a provider that takes those separately.
    pub fn without_images(&self) -> Cow<'_, Reply> {
        if !self.has_images() {
            return Cow::Borrowed(&self.reply);
        }
        let rest = self.reply.parts().iter().filter(|part| self.image(part).is_none());
        Cow::Owned(rest.cloned().collect())
    }

    /// The media type and base64 of each image.
    pub fn images(&self) -> impl Iterator<Item = (&str, String)> {
        let images = self.reply.parts().iter().filter_map(|part| self.image(part));
        images.map(|(media_type, bytes)| (media_type, base64(bytes)))
    }

    fn image<'p>(&self, part: &'p ReplyPart) -> Option<(&'p str, &'p [u8])> {
        let ReplyPart::Image { media_type, bytes, .. } = part else { return None };
        Some((self.images.media_type_of(media_type, bytes)?, bytes))
    }
}

pub(crate) fn text_block(kind: &str, text: &str) -> String {
    object().text("type", kind).text("text", text).end()
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

#[inline]
fn total_size(reply: &Reply, size: impl Fn(&ReplyPart) -> usize) -> usize {
    reply.parts().iter().map(size).sum::<usize>() + reply.extra().map_or(0, str::len)
}

/// The first `max_bytes` of a longer reply, and then a note that says so.
#[cold]
fn cut(reply: &Reply, max_bytes: usize, size: impl Fn(&ReplyPart) -> usize) -> Reply {
    let total = total_size(reply, &size);
    let (mut kept, mut room, mut is_full) = (Vec::<Reply>::new(), max_bytes, false);
    for part in reply.parts() {
        if size(part) == 0 || !is_full && size(part) <= room {
            room -= size(part);
            kept.push(part.clone().into());
        } else if !is_full && part.bytes().is_none() {
            let text = part.to_text();
            let end = (0..=room.min(text.len())).rfind(|&end| text.is_char_boundary(end));
            let end = end.unwrap_or(0);
            (room, is_full) = (room - end, end < text.len());
            kept.push(part.replaced_by(&text[..end]).into());
        }
    }
    kept.push(format!("[cut: {} of {total} bytes shown]", max_bytes - room).into());
    kept.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limited(reply: &Reply, bytes: usize) -> ToolResult<'_> {
        ToolResult::new(Ok(reply), true, SizeLimit { bytes, counts_files: true }, true)
    }

    #[test]
    fn the_limit_falls_between_characters() {
        let reply = Reply::text("aéé");
        assert_eq!(limited(&reply, 5).reply.to_text(), "aéé");
        assert_eq!(limited(&reply, 4).reply.to_text(), "aé\n[cut: 3 of 5 bytes shown]");
        assert_eq!(limited(&reply, 0).reply.to_text(), "\n[cut: 0 of 5 bytes shown]");
    }

    #[test]
    fn an_image_is_sent_whole_or_not_at_all() {
        let reply = Reply::image("image/png", [0; 100]).and("caption");
        assert_eq!(limited(&reply, 50).reply.to_text(), "caption\n[cut: 7 of 107 bytes shown]");
    }

    #[test]
    fn by_default_only_text_counts() {
        let png = [b"\x89PNG".as_slice(), &vec![0; 2 << 20]].concat();
        let reply = Reply::text("x".repeat(2 << 20)).and(Reply::image("image/png", png));
        let result = ToolResult::new(Ok(&reply), true, SizeLimit::DEFAULT, true);
        assert!(result.has_images() && result.reply.parts()[0].size() == 1 << 20);
    }

    #[test]
    fn cut_json_is_sent_as_text() {
        let reply = Reply::from(serde_json::json!({"n": 100}));
        assert!(limited(&reply, 4).is_cut && limited(&reply, 4).json().is_none());
    }
}
