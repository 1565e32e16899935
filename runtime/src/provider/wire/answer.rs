//! A call's result as the model is to see it: within the size cap, and with no hidden error's text.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Images;
use crate::tool::{Reply, ReplyPart, ToolError};

#[derive(Clone)]
pub(crate) struct Answer<'a> {
    pub reply: Cow<'a, Reply>,
    pub verdict: Verdict,
    /// The cap took something from the reply.
    pub is_cut: bool,
    /// The tool's output schema is of an object, or else of something else.
    pub output_is_object: Option<bool>,
    /// What goes as an image. Any other becomes a note.
    pub images: Images,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Success,
    Failure,
    UnknownTool,
    Fatal,
}

/// How much of a result the model is shown.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cap {
    pub bytes: usize,
    /// Whether images, audio and blobs count.
    pub counts_files: bool,
}

impl Cap {
    pub const DEFAULT: Self = Self { bytes: 1 << 20, counts_files: false };
}

/// A part, for a provider that takes text and images.
pub(crate) enum Block<'a> {
    Text(Cow<'a, str>),
    Json(&'a str),
    Image { media_type: &'a str, base64: String },
}

impl<'a> Answer<'a> {
    #[inline]
    pub fn new(
        result: Result<&'a Reply, &ToolError>,
        is_known: bool,
        cap: Cap,
        is_for_model: bool,
    ) -> Self {
        let (reply, verdict) = match result {
            Ok(reply) => (Cow::Borrowed(reply), Verdict::Success),
            Err(error) if error.is_fatal() => (Cow::Owned(error.for_model()), Verdict::Fatal),
            Err(error) if is_known => (Cow::Owned(error.for_model()), Verdict::Failure),
            Err(error) => (Cow::Owned(error.for_model()), Verdict::UnknownTool),
        };
        let reply = match is_for_model.then(|| reply.for_model()) {
            Some(Cow::Owned(shown)) => Cow::Owned(shown),
            _ => reply,
        };
        let size = |part: &ReplyPart| {
            let content = if cap.counts_files || part.bytes().is_none() { part.size() } else { 0 };
            content + part.extra().map_or(0, str::len)
        };
        let is_cut = total_size(&reply, size) > cap.bytes;
        let reply = if is_cut { Cow::Owned(cut(&reply, cap.bytes, size)) } else { reply };
        Self { reply, verdict, is_cut, output_is_object: None, images: Images::COMMON }
    }

    #[cfg(any(feature = "rmcp", feature = "rig-core"))]
    pub fn into_owned(self) -> Answer<'static> {
        let Self { reply, verdict, is_cut, output_is_object, images } = self;
        Answer { reply: Cow::Owned(reply.into_owned()), verdict, is_cut, output_is_object, images }
    }

    pub fn is_error(&self) -> bool {
        self.verdict != Verdict::Success
    }

    /// The text for a provider that has no error flag.
    #[inline]
    pub fn flagged(&self, text: Cow<'a, str>) -> Cow<'a, str> {
        if self.is_error() { format!("Error: {text}").into() } else { text }
    }

    /// The reply's JSON, if exactly one part is JSON.
    pub fn json(&self) -> Option<&str> {
        let mut all = self.reply.parts().iter().filter_map(|part| match part {
            ReplyPart::Json { json, .. } => Some(json.trim()),
            _ => None,
        });
        all.next().filter(|_| all.next().is_none())
    }

    /// The same with only notes for images, if it is an error. Claude takes no image in one.
    pub fn plain_if_error(&self) -> Cow<'_, Self> {
        if self.is_error() {
            Cow::Owned(Self { images: Images::NONE, ..self.clone() })
        } else {
            Cow::Borrowed(self)
        }
    }

    pub fn has_images(&self) -> bool {
        self.reply.parts().iter().any(|part| self.image(part).is_some())
    }

    /// The parts, without blank text, which some providers refuse.
    pub fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        self.reply.parts().iter().filter_map(|part| match (part, self.image(part)) {
            (_, Some((media_type, bytes))) => {
                Some(Block::Image { media_type, base64: base64(bytes) })
            }
            (ReplyPart::Json { json, .. }, _) => Some(Block::Json(json)),
            _ => Some(part.to_text()).filter(|text| !text.trim().is_empty()).map(Block::Text),
        })
    }

    /// The parts that are not sent as images, for a provider that takes those separately.
    pub fn beside_images(&self) -> Cow<'_, Reply> {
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
        Some((self.images.admit(media_type, bytes)?, bytes))
    }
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
            let end = (0..=room.min(text.len()))
                .rev()
                .find(|&end| text.is_char_boundary(end))
                .unwrap_or(0);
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

    fn capped(reply: &Reply, bytes: usize) -> Answer<'_> {
        Answer::new(Ok(reply), true, Cap { bytes, counts_files: true }, true)
    }

    #[test]
    fn the_cap_falls_between_characters() {
        let reply = Reply::text("aéé");
        assert_eq!(capped(&reply, 5).reply.to_text(), "aéé");
        assert_eq!(capped(&reply, 4).reply.to_text(), "aé\n[cut: 3 of 5 bytes shown]");
        assert_eq!(capped(&reply, 0).reply.to_text(), "\n[cut: 0 of 5 bytes shown]");
    }

    #[test]
    fn an_image_is_sent_whole_or_not_at_all() {
        let reply = Reply::image("image/png", [0; 100]).and("caption");
        assert_eq!(capped(&reply, 50).reply.to_text(), "caption\n[cut: 7 of 107 bytes shown]");
    }

    #[test]
    fn by_default_only_text_counts() {
        let png = [b"\x89PNG".as_slice(), &vec![0; 2 << 20]].concat();
        let reply = Reply::text("x".repeat(2 << 20)).and(Reply::image("image/png", png));
        let answer = Answer::new(Ok(&reply), true, Cap::DEFAULT, true);
        assert!(answer.has_images() && answer.reply.parts()[0].size() == 1 << 20);
    }

    #[test]
    fn cut_json_is_sent_as_text() {
        let reply = Reply::from(serde_json::json!({"n": 100}));
        assert!(capped(&reply, 4).is_cut && capped(&reply, 4).json().is_none());
    }
}
