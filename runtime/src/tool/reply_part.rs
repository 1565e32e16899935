//! One part of a tool's result, and the form in which it is saved.

use std::borrow::Cow;

use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};

use crate::decode::Envelope;

/// The place of a part's other members, however the part is borrowed.
macro_rules! extra_of {
    ($part:expr) => {
        match $part {
            ReplyPart::Text { extra, .. }
            | ReplyPart::Json { extra, .. }
            | ReplyPart::Image { extra, .. }
            | ReplyPart::Audio { extra, .. }
            | ReplyPart::Resource { extra, .. }
            | ReplyPart::Blob { extra, .. }
            | ReplyPart::Link { extra, .. } => extra,
        }
    };
}

/// One part of a [`Reply`](crate::Reply). A media type that is not known is empty.
///
/// It is saved as an object with a `type`, and with no number in it: bytes are in
/// base64, and JSON stays text, so that no format or container can change a digit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum ReplyPart {
    /// Plain text.
    #[non_exhaustive]
    Text {
        /// The text.
        text: Cow<'static, str>,
        /// See [`extra`](Self::extra).
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "an_object")]
        extra: Option<Box<str>>,
    },
    /// A JSON value.
    #[non_exhaustive]
    Json {
        /// The value, serialised.
        #[serde(deserialize_with = "one_value")]
        json: String,
        /// It came as MCP's `structuredContent` with no text that repeats it, and goes on as such.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_structured_only: bool,
        /// See [`extra`](Self::extra).
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "an_object")]
        extra: Option<Box<str>>,
    },
    /// An image.
    #[non_exhaustive]
    Image {
        /// Such as `image/png`.
        media_type: Box<str>,
        /// The image file, not encoded.
        #[serde(with = "as_base64")]
        bytes: Box<[u8]>,
        /// See [`extra`](Self::extra).
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "an_object")]
        extra: Option<Box<str>>,
    },
    /// A recording.
    #[non_exhaustive]
    Audio {
        /// Such as `audio/wav`.
        media_type: Box<str>,
        /// The audio file, not encoded.
        #[serde(with = "as_base64")]
        bytes: Box<[u8]>,
        /// See [`extra`](Self::extra).
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "an_object")]
        extra: Option<Box<str>>,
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
        /// See [`extra`](Self::extra).
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "an_object")]
        extra: Option<Box<str>>,
    },
    /// A binary document, with its address.
    #[non_exhaustive]
    Blob {
        /// Where it comes from.
        uri: Box<str>,
        /// Such as `application/pdf`.
        media_type: Box<str>,
        /// Its content, not encoded.
        #[serde(with = "as_base64")]
        bytes: Box<[u8]>,
        /// See [`extra`](Self::extra).
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "an_object")]
        extra: Option<Box<str>>,
    },
    /// The address of a document, without its content.
    #[non_exhaustive]
    Link {
        /// Where it is.
        uri: Box<str>,
        /// Such as `text/csv`.
        media_type: Box<str>,
        /// What it is called.
        name: Box<str>,
        /// See [`extra`](Self::extra).
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "an_object")]
        extra: Option<Box<str>>,
    },
}

impl ReplyPart {
    /// The other members of the MCP block that it was [read from](crate::Reply::from_mcp), such as
    /// `annotations`, as a JSON object. Only an MCP client is sent them.
    #[inline]
    pub fn extra(&self) -> Option<&str> {
        extra_of!(self).as_deref()
    }

    /// Whether its MCP annotations name an audience that leaves out the model.
    pub fn is_for_user_only(&self) -> bool {
        self.extra().and_then(|extra| Envelope::scan(extra).ok()).is_some_and(|extra| {
            let audience = extra.root().get("annotations").get("audience");
            !audience.is_empty() && audience.items().all(|role| role.word() != "assistant")
        })
    }

    pub(crate) fn with_extra(mut self, json: Option<String>) -> Self {
        *extra_of!(&mut self) = json.map(Into::into);
        self
    }

    /// Text in this part's place, for the same audience.
    pub(crate) fn replaced_by(&self, text: &str) -> Self {
        Self::Text { text: text.to_owned().into(), extra: None }.with_extra(self.audience())
    }

    #[cfg(feature = "rmcp")]
    pub(crate) fn with_audience_only(&self) -> Self {
        self.clone().with_extra(self.audience())
    }

    fn audience(&self) -> Option<String> {
        self.is_for_user_only().then(|| r#"{"annotations":{"audience":["user"]}}"#.into())
    }

    /// Bytes become a note, so that the model knows what it has not seen.
    pub(crate) fn to_text(&self) -> Cow<'_, str> {
        let note = |media_type: &str, what: &str, bytes: &[u8]| {
            let space = if media_type.is_empty() { "" } else { " " };
            format!("[{media_type}{space}{what} of {} bytes, not shown]", bytes.len())
        };
        match self {
            Self::Text { text, .. } => Cow::Borrowed(text),
            Self::Json { json, .. } => Cow::Borrowed(json),
            Self::Image { media_type, bytes, .. } => note(media_type, "image", bytes).into(),
            Self::Audio { media_type, bytes, .. } => note(media_type, "audio", bytes).into(),
            Self::Resource { uri, text, .. } => format!("{uri}:\n{text}").into(),
            Self::Blob { uri, media_type, bytes, .. } => {
                format!("{uri}:\n{}", note(media_type, "file", bytes)).into()
            }
            Self::Link { uri, name, .. } => format!("{name}: {uri}").into(),
        }
    }

    pub(crate) fn json(&self) -> Option<&str> {
        if let Self::Json { json, .. } = self { Some(json) } else { None }
    }

    /// The bytes of a part that is of use only whole.
    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Image { bytes, .. } | Self::Audio { bytes, .. } | Self::Blob { bytes, .. } => {
                Some(bytes)
            }
            _ => None,
        }
    }

    /// The length of its content.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Text { text, .. } => text.len(),
            Self::Json { json, .. } => json.len(),
            Self::Image { bytes, .. } | Self::Audio { bytes, .. } => bytes.len(),
            Self::Resource { uri, text, .. } => uri.len() + text.len(),
            Self::Blob { uri, bytes, .. } => uri.len() + bytes.len(),
            Self::Link { uri, name, .. } => uri.len() + name.len(),
        }
    }
}

/// Writers copy this text into messages as it is, so it must be one JSON value.
fn one_value<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let json = String::deserialize(deserializer)?;
    match serde_json::from_str::<IgnoredAny>(&json) {
        Ok(_) => Ok(json),
        Err(error) => Err(D::Error::custom(format_args!("a reply's JSON is malformed: {error}"))),
    }
}

/// The same for members that are copied into an object.
pub(super) fn an_object<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Box<str>>, D::Error> {
    match Option::<Box<str>>::deserialize(deserializer)? {
        Some(json) if !Envelope::is_object(&json) => {
            Err(D::Error::custom("a reply's `extra` is not a JSON object"))
        }
        extra => Ok(extra),
    }
}

mod as_base64 {
    use base64::Engine;
    use base64::prelude::BASE64_STANDARD;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Box<[u8]>, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        bytes.map(Into::into).map_err(D::Error::custom)
    }
}
