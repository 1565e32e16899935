//! A tool's result. JSON is serialised when the reply is made, and never again.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::ToolError;

/// A tool's result: text, JSON, images and resources, in order.
///
/// It displays as the text that a provider with text-only results gets.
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

/// One part of a [`Reply`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReplyPart {
    /// Plain text.
    #[non_exhaustive]
    Text {
        /// The text.
        text: Cow<'static, str>,
    },
    /// A JSON value.
    #[non_exhaustive]
    Json {
        /// The value, serialised.
        json: String,
    },
    /// An image.
    #[non_exhaustive]
    Image {
        /// Such as `image/png`.
        media_type: Box<str>,
        /// The image file, not encoded.
        bytes: Box<[u8]>,
    },
    /// A text document, with its address.
    #[non_exhaustive]
    Resource {
        /// Where it comes from.
        uri: Box<str>,
        /// Such as `text/markdown`.
        media_type: Box<str>,
        /// Its content.
        text: Box<str>,
    },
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

    /// Serialises `value`, once.
    ///
    /// # Errors
    /// `value` has no JSON form, such as a map whose keys are not strings.
    pub fn json<T: Serialize + ?Sized>(value: &T) -> Result<Self, ToolError> {
        Ok(Self(Parts::One(ReplyPart::Json { json: serde_json::to_string(value)? })))
    }

    /// An image file, of a media type such as `image/png`.
    pub fn image(media_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let (media_type, bytes) = (media_type.into(), bytes.into().into());
        Self(Parts::One(ReplyPart::Image { media_type, bytes }))
    }

    /// A text document. MCP gets an embedded resource, and other providers get its text.
    pub fn resource(uri: &str, media_type: &str, text: impl Into<String>) -> Self {
        let (uri, media_type, text) = (uri.into(), media_type.into(), text.into().into());
        Self(Parts::One(ReplyPart::Resource { uri, media_type, text }))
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

    pub(crate) fn into_parts(self) -> Vec<ReplyPart> {
        match self.0 {
            Parts::One(part) => vec![part],
            Parts::Many(parts) => parts,
        }
    }
}

impl ReplyPart {
    /// An image becomes a note, so that the model knows what it has not seen.
    pub(crate) fn to_text(&self) -> Cow<'_, str> {
        match self {
            Self::Text { text } => Cow::Borrowed(text),
            Self::Json { json } => Cow::Borrowed(json),
            Self::Image { media_type, bytes } => {
                format!("[{media_type} image of {} bytes, not shown]", bytes.len()).into()
            }
            Self::Resource { uri, text, .. } => format!("{uri}:\n{text}").into(),
        }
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
            value => Self(Parts::One(ReplyPart::Json { json: value.to_string() })),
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
    fn a_value_with_no_json_form_is_an_error() {
        assert!(Reply::json(&std::collections::BTreeMap::from([((1, 2), 3)])).is_err());
    }
}
