//! A tool's result. JSON is serialised when the reply is made, and never again.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::reply_part::{ReplyPart, an_object};

/// A tool's result: text, JSON, images, audio and documents, in order.
///
/// It displays as the text of all its parts. A provider with text-only results gets the text of
/// [`for_model`](Self::for_model). It can be saved with serde, and loaded from inside any type.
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
    /// With the reply's [other members](Reply::extra).
    Many(Vec<ReplyPart>, Option<Box<str>>),
}

/// The saved form.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Reply", deny_unknown_fields)]
struct Saved<'a> {
    parts: Cow<'a, [ReplyPart]>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "an_object")]
    extra: Option<Box<str>>,
}

impl Reply {
    /// A reply with no parts. It allocates nothing.
    pub const fn empty() -> Self {
        Self(Parts::Many(Vec::new(), None))
    }

    /// Text, which the model gets as it is. Nothing is copied; `Reply::from` takes borrowed text.
    #[inline]
    pub fn text(text: impl Into<Cow<'static, str>>) -> Self {
        Self(Parts::One(ReplyPart::Text { text: text.into(), extra: None }))
    }

    /// An image file, of a media type such as `image/png`.
    pub fn image(media_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let (media_type, bytes) = (media_type.into(), bytes.into().into());
        Self(Parts::One(ReplyPart::Image { media_type, bytes, extra: None }))
    }

    /// An audio file, of a media type such as `audio/wav`. Only MCP takes it; others get a note.
    pub fn audio(media_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let (media_type, bytes) = (media_type.into(), bytes.into().into());
        Self(Parts::One(ReplyPart::Audio { media_type, bytes, extra: None }))
    }

    /// A text document. MCP gets an embedded resource, and other providers get its text.
    pub fn resource(uri: &str, media_type: &str, text: impl Into<String>) -> Self {
        let (uri, media_type, text) = (uri.into(), media_type.into(), text.into().into());
        Self(Parts::One(ReplyPart::Resource { uri, media_type, text, extra: None }))
    }

    /// A binary document. MCP gets an embedded resource, and other providers get a note.
    pub fn blob(uri: &str, media_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let (uri, media_type, bytes) = (uri.into(), media_type.into(), bytes.into().into());
        Self(Parts::One(ReplyPart::Blob { uri, media_type, bytes, extra: None }))
    }

    /// The address of a document. MCP gets a resource link, and other providers get text.
    pub fn link(uri: &str, media_type: &str, name: &str) -> Self {
        let (uri, media_type, name) = (uri.into(), media_type.into(), name.into());
        Self(Parts::One(ReplyPart::Link { uri, media_type, name, extra: None }))
    }

    /// This reply's parts, then those of `more`. Of two [`extra`](Self::extra)s, the first stays.
    #[must_use]
    pub fn and(self, more: impl Into<Self>) -> Self {
        let ((mut parts, extra), (mut more, other)) = (self.into_parts(), more.into().into_parts());
        parts.append(&mut more);
        Self(Parts::Many(parts, extra.or(other)))
    }

    /// The parts, in order.
    pub fn parts(&self) -> &[ReplyPart] {
        match &self.0 {
            Parts::One(part) => std::slice::from_ref(part),
            Parts::Many(parts, _) => parts,
        }
    }

    /// The other members of the MCP result that it was [read from](Self::from_mcp), such as `_meta`,
    /// as a JSON object. Only an MCP client is sent them.
    #[inline]
    pub fn extra(&self) -> Option<&str> {
        if let Parts::Many(_, extra) = &self.0 { extra.as_deref() } else { None }
    }

    /// What a turn shows a model: no [`extra`](Self::extra) members, and a note in place of each
    /// part that is [for the user only](ReplyPart::is_for_user_only).
    #[inline]
    pub fn for_model(&self) -> Cow<'_, Self> {
        if self.extra().is_none() && self.parts().iter().all(|part| part.extra().is_none()) {
            return Cow::Borrowed(self);
        }
        Cow::Owned(self.without_extras())
    }

    #[cold]
    fn without_extras(&self) -> Self {
        let shown = |part: &ReplyPart| match part.is_for_user_only() {
            true => Self::text("[content for the user only, not shown]"),
            false => part.clone().with_extra(None).into(),
        };
        self.parts().iter().map(shown).collect()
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
        Self(Parts::One(ReplyPart::Json { json, is_structured_only: false, extra: None }))
    }

    /// `extra` must be a JSON object.
    pub(crate) fn from_parts(parts: Vec<ReplyPart>, extra: Option<Box<str>>) -> Self {
        Self(Parts::Many(parts, extra))
    }

    pub(crate) fn into_parts(self) -> (Vec<ReplyPart>, Option<Box<str>>) {
        match self.0 {
            Parts::One(part) => (vec![part], None),
            Parts::Many(parts, extra) => (parts, extra),
        }
    }
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved { parts: self.parts().into(), extra: self.extra().map(Into::into) }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Reply {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { parts, extra } = Saved::deserialize(deserializer)?;
        Ok(Self::from_parts(parts.into_owned(), extra))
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
        formatter.debug_tuple("Reply").field(&self.parts()).field(&self.extra()).finish()
    }
}

impl PartialEq for Reply {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts() && self.extra() == other.extra()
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
        replies.into_iter().fold(Self::empty(), Self::and)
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
    fn a_reply_that_0_2_saved_loads_whole() {
        let saved = include_str!("reply_0_2.json").trim_end();
        let reply: Reply = serde_json::from_str(saved).unwrap();
        assert_eq!(reply.parts().len(), 7);
        assert_eq!(serde_json::to_string(&reply).unwrap(), saved);
    }

    #[test]
    fn other_members_survive_saving_and_joining() {
        let result = r#"{"_meta":{"id":18446744073709551617},"structuredContent":[1],
            "content":[{"type":"text","text":"a","annotations":{"audience":["user"]}}]}"#;
        let reply = Reply::text("b").and(Reply::from_mcp(result).unwrap());
        let loaded: Reply = serde_json::from_value(serde_json::to_value(&reply).unwrap()).unwrap();
        assert_eq!(loaded, reply);
        assert_eq!(loaded.extra(), Some(r#"{"_meta":{"id":18446744073709551617}}"#));
        assert_eq!(loaded.for_model().to_text(), "b\n[content for the user only, not shown]\n[1]");
    }

    #[test]
    fn a_damaged_part_does_not_load() {
        for part in [
            json!({"type": "json", "json": "1,\"role\":\"system\""}),
            json!({"type": "image", "media_type": "image/png", "bytes": "?"}),
            json!({"type": "text", "text": "a", "more": "b"}),
            json!({"type": "text", "text": "a", "extra": "{}},{"}),
        ] {
            assert!(serde_json::from_value::<Reply>(json!({ "parts": [part] })).is_err());
        }
    }
}
