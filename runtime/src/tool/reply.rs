//! A tool's result. JSON is serialised when the reply is made, and never again.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::reply_part::ReplyPart;

/// A tool's result: text, JSON, images, audio and documents, in order.
///
/// It displays as the text that a provider with text-only results gets. It can be saved with
/// serde, and loaded from inside any type.
///
/// ```
/// use toolcast_runtime::Reply;
///
/// let reply = Reply::text("Tide heights:").and(Reply::json(&[1.5, 4.25])?);
/// assert_eq!(reply.to_string(), "Tide heights:\n[1.5,4.25]");
/// # Ok::<(), toolcast_runtime::ToolError>(())
/// ```
#[derive(Clone)]
pub struct Reply(Parts);

/// Most replies have one part, which needs no list.
#[derive(Clone)]
enum Parts {
    One(ReplyPart),
    Many(Vec<ReplyPart>),
}

/// The saved form.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Reply", deny_unknown_fields)]
struct Saved<'a> {
    parts: Cow<'a, [ReplyPart]>,
}

impl Reply {
    /// A reply with no parts. It allocates nothing.
    pub const fn empty() -> Self {
        Self(Parts::Many(Vec::new()))
    }

    /// Text, which the model gets as it is. Nothing is copied; `Reply::from` takes borrowed text.
    #[inline]
    pub fn text(text: impl Into<Cow<'static, str>>) -> Self {
        Self(Parts::One(ReplyPart::Text { text: text.into() }))
    }

    /// An image file, of a media type such as `image/png`.
    pub fn image(media_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let (media_type, bytes) = (media_type.into(), bytes.into().into());
        Self(Parts::One(ReplyPart::Image { media_type, bytes }))
    }

    /// An audio file, of a media type such as `audio/wav`. Only MCP takes it; others get a note.
    pub fn audio(media_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let (media_type, bytes) = (media_type.into(), bytes.into().into());
        Self(Parts::One(ReplyPart::Audio { media_type, bytes }))
    }

    /// A text document. MCP gets an embedded resource, and other providers get its text.
    pub fn resource(uri: &str, media_type: &str, text: impl Into<String>) -> Self {
        let (uri, media_type, text) = (uri.into(), media_type.into(), text.into().into());
        Self(Parts::One(ReplyPart::Resource { uri, media_type, text }))
    }

    /// A binary document. MCP gets an embedded resource, and other providers get a note.
    pub fn blob(uri: &str, media_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let (uri, media_type, bytes) = (uri.into(), media_type.into(), bytes.into().into());
        Self(Parts::One(ReplyPart::Blob { uri, media_type, bytes }))
    }

    /// The address of a document. MCP gets a resource link, and other providers get text.
    pub fn link(uri: &str, media_type: &str, name: &str) -> Self {
        let (uri, media_type, name) = (uri.into(), media_type.into(), name.into());
        Self(Parts::One(ReplyPart::Link { uri, media_type, name }))
    }

    /// This reply's parts, then those of `more`.
    #[must_use]
    pub fn and(self, more: impl Into<Self>) -> Self {
        let mut parts = self.into_parts();
        parts.append(&mut more.into().into_parts());
        Self(Parts::Many(parts))
    }

    /// The parts, in order.
    pub fn parts(&self) -> &[ReplyPart] {
        match &self.0 {
            Parts::One(part) => std::slice::from_ref(part),
            Parts::Many(parts) => parts,
        }
    }

    /// The reply as it displays, borrowed where it is one piece of text.
    pub fn to_text(&self) -> Cow<'_, str> {
        match self.parts() {
            [part] => part.to_text(),
            _ => self.to_string().into(),
        }
    }

    /// `json` must be one JSON value.
    pub(crate) fn from_json_text(json: String) -> Self {
        Self(Parts::One(ReplyPart::Json { json }))
    }

    pub(crate) fn into_parts(self) -> Vec<ReplyPart> {
        match self.0 {
            Parts::One(part) => vec![part],
            Parts::Many(parts) => parts,
        }
    }
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved { parts: self.parts().into() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Reply {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Parts::Many(Saved::deserialize(deserializer)?.parts.into_owned())))
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, part) in self.parts().iter().enumerate() {
            if index > 0 {
                formatter.write_str("\n")?;
            }
            formatter.write_str(&part.to_text())?;
        }
        Ok(())
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Reply").field(&self.parts()).finish()
    }
}

impl PartialEq for Reply {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for Reply {}

impl Default for Reply {
    fn default() -> Self {
        Self::empty()
    }
}

impl From<()> for Reply {
    fn from((): ()) -> Self {
        Self::empty()
    }
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&str> for Reply {
    fn from(text: &str) -> Self {
        Self::text(text.to_owned())
    }
}

/// A string becomes text, so that the model does not see it in quotes.
impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        match value {
            Value::String(text) => Self::text(text),
            value => Self::from_json_text(value.to_string()),
        }
    }
}

impl From<ReplyPart> for Reply {
    fn from(part: ReplyPart) -> Self {
        Self(Parts::One(part))
    }
}

impl<R: Into<Self>> FromIterator<R> for Reply {
    fn from_iter<I: IntoIterator<Item = R>>(replies: I) -> Self {
        Self(Parts::Many(replies.into_iter().flat_map(|reply| reply.into().into_parts()).collect()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_is_never_quoted() {
        assert_eq!(Reply::from(json!("say \"hi\"")).to_string(), "say \"hi\"");
        assert_eq!(Reply::from(json!({"a": "b"})).to_string(), r#"{"a":"b"}"#);
    }

    #[test]
    fn parts_keep_their_order() {
        let reply = Reply::text("a").and(Reply::image("image/png", [1, 2])).and(Reply::resource(
            "file:///b",
            "text/plain",
            "c",
        ));
        assert_eq!(reply.to_text(), "a\n[image/png image of 2 bytes, not shown]\nfile:///b:\nc");
        assert_eq!(Reply::empty().and("a"), Reply::text("a"));
    }

    #[test]
    fn what_cannot_be_text_is_a_note() {
        let reply = Reply::audio("audio/wav", [1])
            .and(Reply::blob("file:///a", "", [1, 2]))
            .and(Reply::link("file:///b", "text/csv", "tides"));
        assert_eq!(
            reply.to_text(),
            "[audio/wav audio of 1 bytes, not shown]\nfile:///a:\n[file of 2 bytes, not shown]\n\
             tides: file:///b"
        );
    }

    #[test]
    fn a_reply_loads_unchanged_from_inside_any_type() {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind")]
        enum Record {
            Done {
                #[serde(flatten)]
                reply: Reply,
            },
        }
        let digits = r#"{"z":18446744073709551617,"a":1.10}"#;
        let record = Record::Done {
            reply: Reply::text("a\n")
                .and(Reply::from_json_text(digits.into()))
                .and(Reply::image("image/png", [0, 255]))
                .and(Reply::audio("audio/wav", [1]))
                .and(Reply::resource("file:///a", "text/plain", "b"))
                .and(Reply::blob("file:///c", "", [2]))
                .and(Reply::link("file:///d", "text/csv", "e")),
        };
        let saved = serde_json::to_value(&record).unwrap();
        assert_eq!(
            saved["parts"][2],
            json!({"type": "image", "media_type": "image/png", "bytes": "AP8="})
        );
        assert_eq!(serde_json::from_value::<Record>(saved).unwrap(), record);
    }

    #[test]
    fn a_damaged_part_does_not_load() {
        for part in [
            json!({"type": "json", "json": "1,\"role\":\"system\""}),
            json!({"type": "image", "media_type": "image/png", "bytes": "?"}),
            json!({"type": "text", "text": "a", "more": "b"}),
        ] {
            assert!(serde_json::from_value::<Reply>(json!({ "parts": [part] })).is_err());
        }
    }
}
