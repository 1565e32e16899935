//! One message of a conversation, held as JSON text.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::TurnError;
use super::raw::{list, object};
use crate::Provider;

/// One message of a conversation, in a provider's format. serde_json writes it byte for byte.
///
/// ```
/// use toolcast_runtime::{Message, Provider};
///
/// let message = Message::user(Provider::Gemini, "Hello");
/// assert_eq!(message.as_json(), r#"{"role":"user","parts":[{"text":"Hello"}]}"#);
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Message(Box<RawValue>);

impl Message {
    /// What the user says. Make any other message from a [`Value`].
    pub fn user(provider: Provider, text: &str) -> Self {
        let message = object().text("role", "user");
        let block = || object().text("text", text);
        let message = match provider {
            Provider::Gemini => message.json("parts", list([block().end()])),
            Provider::Bedrock => message.json("content", list([block().end()])),
            Provider::Mcp => message.json("content", block().text("type", "text").end()),
            _ => message.text("content", text),
        };
        Self::new(message.end()).expect("the writer gives JSON")
    }

    /// The message as JSON text.
    pub fn as_json(&self) -> &str {
        self.0.get()
    }

    pub(super) fn new(json: String) -> Result<Self, TurnError> {
        RawValue::from_string(json).map(Self).map_err(TurnError::malformed)
    }
}

impl From<Value> for Message {
    fn from(message: Value) -> Self {
        Self::new(message.to_string()).expect("a value displays as JSON")
    }
}

/// Compares the text, so the order of members counts.
impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        self.as_json() == other.as_json()
    }
}

impl Eq for Message {}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_json())
    }
}
