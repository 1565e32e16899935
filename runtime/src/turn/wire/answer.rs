//! A call's result as the model is to see it: within the size cap, and with no fatal error's text.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::{Reply, ReplyPart, ToolError};

/// One refused image would fail the whole request, so any other type becomes a note.
const COMMON_IMAGES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

pub(in crate::turn) struct Answer<'a> {
    pub reply: Cow<'a, Reply>,
    pub verdict: Verdict,
    /// The cap fell in a reply that held a JSON object, which no longer fits any output schema.
    pub lost_object: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::turn) enum Verdict {
    Success,
    Failure,
    UnknownTool,
    Fatal,
}

/// A part, for a provider that takes text and images.
pub(in crate::turn) enum Block<'a> {
    Text(Cow<'a, str>),
    Json(&'a str),
    Image { media_type: &'a str, base64: String },
}

impl<'a> Answer<'a> {
    pub fn new(result: Result<&'a Reply, &ToolError>, known: bool, max_bytes: usize) -> Self {
        let reply = match result {
            Ok(reply) => Cow::Borrowed(reply),
            Err(error) if error.is_fatal() => Cow::Owned(Reply::text("the tool failed")),
            Err(error) => Cow::Owned(match error.to_string() {
                text if text.trim().is_empty() => Reply::text("the tool failed"),
                text => Reply::text(text),
            }),
        };
        let verdict = match result {
            Ok(_) => Verdict::Success,
            Err(error) if error.is_fatal() => Verdict::Fatal,
            Err(_) if known => Verdict::Failure,
            Err(_) => Verdict::UnknownTool,
        };
        match cut(&reply, max_bytes) {
            None => Self { reply, verdict, lost_object: false },
            Some(short) => {
                let lost_object = object_of(&reply).is_some() && object_of(&short).is_none();
                Self { reply: Cow::Owned(short), verdict, lost_object }
            }
        }
    }

    pub fn is_error(&self) -> bool {
        self.verdict != Verdict::Success
    }

    /// The text for a provider that has no error flag.
    pub fn flagged_text(&self) -> Cow<'_, str> {
        if self.is_error() { format!("Error: {}", self.reply).into() } else { self.reply.to_text() }
    }

    /// The reply's JSON, if exactly one part is JSON and that is an object.
    pub fn object(&self) -> Option<&str> {
        object_of(&self.reply)
    }

    pub fn has_images(&self) -> bool {
        self.reply.parts().iter().any(|part| common_image(part).is_some())
    }

    /// The parts, without blank text, which some providers refuse.
    pub fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        self.reply.parts().iter().filter_map(|part| match (part, common_image(part)) {
            (_, Some((media_type, bytes))) => {
                Some(Block::Image { media_type, base64: base64(bytes) })
            }
            (ReplyPart::Json { json }, _) => Some(Block::Json(json)),
            _ => Some(part.to_text()).filter(|text| !text.trim().is_empty()).map(Block::Text),
        })
    }

    /// The parts that are not sent as images, for a provider that takes those separately.
    pub fn beside_images(&self) -> Cow<'_, Reply> {
        if !self.has_images() {
            return Cow::Borrowed(&self.reply);
        }
        let rest = self.reply.parts().iter().filter(|part| common_image(part).is_none());
        Cow::Owned(rest.cloned().collect())
    }

    /// The media type and base64 of each image.
    pub fn images(&self) -> impl Iterator<Item = (&str, String)> {
        let images = self.reply.parts().iter().filter_map(common_image);
        images.map(|(media_type, bytes)| (media_type, base64(bytes)))
    }
}

pub(super) fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

fn common_image(part: &ReplyPart) -> Option<(&str, &[u8])> {
    match part {
        ReplyPart::Image { media_type, bytes } if COMMON_IMAGES.contains(&&**media_type) => {
            Some((media_type, bytes))
        }
        _ => None,
    }
}

fn object_of(reply: &Reply) -> Option<&str> {
    let mut all = reply.parts().iter().filter_map(|part| match part {
        ReplyPart::Json { json } => Some(json.as_str()),
        _ => None,
    });
    all.next().filter(|json| json.starts_with('{') && all.next().is_none())
}

fn size(part: &ReplyPart) -> usize {
    match part {
        ReplyPart::Text { text } => text.len(),
        ReplyPart::Json { json } => json.len(),
        ReplyPart::Image { bytes, .. } => bytes.len(),
        ReplyPart::Resource { uri, text, .. } => uri.len() + text.len(),
    }
}

/// The first `max_bytes` of a longer reply, and then a note that says so.
fn cut(reply: &Reply, max_bytes: usize) -> Option<Reply> {
    let total: usize = reply.parts().iter().map(size).sum();
    if total <= max_bytes {
        return None;
    }
    let mut kept = Vec::<Reply>::new();
    let mut room = max_bytes;
    for part in reply.parts() {
        if size(part) <= room {
            room -= size(part);
            kept.push(part.clone().into());
        } else if !matches!(part, ReplyPart::Image { .. }) {
            let text = part.to_text();
            let end = (0..=room).rev().find(|&end| text.is_char_boundary(end)).unwrap_or(0);
            room -= end;
            kept.push(text[..end].into());
            break;
        }
    }
    kept.push(format!("[cut: {} of {total} bytes shown]", max_bytes - room).into());
    Some(kept.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(reply: &Reply, max_bytes: usize) -> String {
        Answer::new(Ok(reply), true, max_bytes).reply.to_string()
    }

    #[test]
    fn the_cap_falls_between_characters() {
        let reply = Reply::text("aéé");
        assert_eq!(shown(&reply, 5), "aéé");
        assert_eq!(shown(&reply, 4), "aé\n[cut: 3 of 5 bytes shown]");
        assert_eq!(shown(&reply, 0), "\n[cut: 0 of 5 bytes shown]");
    }

    #[test]
    fn an_image_is_sent_whole_or_not_at_all() {
        let reply = Reply::image("image/png", [0; 100]).and("caption");
        assert_eq!(shown(&reply, 50), "caption\n[cut: 7 of 107 bytes shown]");
    }

    #[test]
    fn cut_json_is_sent_as_text() {
        let reply = Reply::from(serde_json::json!({"n": 100}));
        let answer = Answer::new(Ok(&reply), true, 4);
        assert!(answer.lost_object && answer.object().is_none());
    }

    #[test]
    fn only_an_object_is_structured() {
        let reply = Reply::json(&[100, 200]).unwrap();
        assert_eq!(Answer::new(Ok(&reply), true, usize::MAX).object(), None);
        assert!(!Answer::new(Ok(&reply), true, 4).lost_object);
    }
}
