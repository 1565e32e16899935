//! The APIs that tools can be offered to, and their names.

use std::error::Error;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::json::quote::Quoted;
use crate::slim::Collect;

macro_rules! providers {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// An API that takes tool definitions. It is saved as its name.
        ///
        /// ```
        /// use toolcast_runtime::Provider;
        ///
        /// assert_eq!("openai-chat".parse(), Ok(Provider::OpenAiChat));
        /// assert_eq!(Provider::Mcp.to_string(), "mcp");
        /// ```
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Provider {
            $($(#[$doc])* #[doc = concat!("Its name is `", $name, "`.")] $variant,)*
        }

        impl Provider {
            /// Every provider.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The name that `Display` writes and `FromStr` reads.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

providers! {
    /// OpenAI Chat Completions, and the servers that imitate it.
    OpenAiChat = "openai-chat",
    /// OpenAI Responses.
    OpenAiResponses = "openai-responses",
    /// Anthropic Messages.
    Anthropic = "anthropic",
    /// Gemini `generateContent`.
    Gemini = "gemini",
    /// Amazon Bedrock Converse.
    Bedrock = "bedrock",
    /// Ollama's `/api/chat`.
    Ollama = "ollama",
    /// The Model Context Protocol.
    Mcp = "mcp",
    /// Gemini's Interactions API.
    GeminiInteractions = "gemini-interactions",
}

impl Serialize for Provider {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Provider {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Provider {
    type Err = ParseProviderError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().find(|provider| provider.name() == name);
        found.copied().ok_or_else(|| ParseProviderError { name: name.to_owned() })
    }
}

/// A name that no [`Provider`] has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseProviderError {
    name: String,
}

impl fmt::Display for ParseProviderError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = Provider::ALL.iter().map(|provider| provider.name()).collect_vec();
        write!(
            formatter,
            "unknown provider {}; expected one of {}",
            Quoted(&self.name),
            known.join(", ")
        )
    }
}

impl Error for ParseProviderError {}
