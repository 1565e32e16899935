//! One message of a conversation, held as JSON text.

use std::fmt;

use serde::de::{Error as _, MapAccess, Visitor};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Provider;
use super::wire::one_line;
use crate::decode::Envelope;
use crate::decode::entry::transcode;
use crate::decode::entry::writer::RAW_VALUE_TOKEN;
use crate::decode::rounding::first_rounded_integer;
use crate::provider::api;

/// One message of a conversation, in a provider's format, as one line of JSON.
///
/// serde_json writes and loads it byte for byte. It also loads from inside a tagged, untagged or
/// flattened type, where serde has already parsed it: there a number keeps its value as a 64-bit
/// integer or float, and not its spelling. An integer past 64 bits has been rounded by then, so the
/// message does not load. That is known by a float of its size with more than 12 digits.
///
/// ```
/// use toolcast_runtime::{Message, Provider};
///
/// let message = Message::user(Provider::Gemini, "Hello");
/// assert_eq!(message.as_json(), r#"{"role":"user","parts":[{"text":"Hello"}]}"#);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message(String);

impl Message {
    /// What the user says. Make any other message from a [`Value`].
    pub fn user(provider: Provider, text: &str) -> Self {
        Self((api(provider).user_message)(text))
    }

    /// The message as JSON text. `==` compares this, so the order of members counts.
    pub fn as_json(&self) -> &str {
        &self.0
    }

    /// `json` must be one JSON value.
    #[inline]
    pub(crate) fn new(json: String) -> Self {
        Self(one_line(json))
    }
}

impl From<Value> for Message {
    fn from(message: Value) -> Self {
        Self(message.to_string())
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_json())
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<&RawValue>(&self.0).map_err(S::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(RAW_VALUE_TOKEN, Text).map(Self::new)
    }
}

/// Asks for raw text as `RawValue` does. From a deserializer that has none, it takes the value.
struct Text;

impl<'de> Visitor<'de> for Text {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a message")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut raw: A) -> Result<String, A::Error> {
        match raw.next_entry::<String, String>()? {
            Some((key, json)) if key == RAW_VALUE_TOKEN && Envelope::scan(&json).is_ok() => {
                Ok(json)
            }
            _ => Err(A::Error::custom("expected a message")),
        }
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, value: D) -> Result<String, D::Error> {
        let json = transcode(value)?.to_owned();
        match first_rounded_integer(&json) {
            None => Ok(json),
            Some(_) => Err(D::Error::custom(
                "a message has a number past 64 bits, which serde has rounded inside a tagged, untagged \
                 or flattened type: load the same text into a plain struct",
            )),
        }
    }
}
