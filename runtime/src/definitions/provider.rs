//! The APIs that tools can be offered to, and their names.

use std::error::Error;
use std::fmt;
use std::str::FromStr;

/// An API that takes tool definitions.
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
    /// OpenAI Chat Completions, and the servers that imitate it: `openai-chat`.
    OpenAiChat,
    /// OpenAI Responses: `openai-responses`.
    OpenAiResponses,
    /// Anthropic Messages: `anthropic`.
    Anthropic,
    /// Gemini `generateContent`: `gemini`.
    Gemini,
    /// Amazon Bedrock Converse: `bedrock`.
    Bedrock,
    /// Ollama's `/api/chat`: `ollama`.
    Ollama,
    /// The Model Context Protocol: `mcp`.
    Mcp,
}

impl Provider {
    /// Every provider.
    pub const ALL: &'static [Self] = &[
        Self::OpenAiChat,
        Self::OpenAiResponses,
        Self::Anthropic,
        Self::Gemini,
        Self::Bedrock,
        Self::Ollama,
        Self::Mcp,
    ];

    /// The name that `Display` writes and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::OpenAiChat => "openai-chat",
            Self::OpenAiResponses => "openai-responses",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
            Self::Bedrock => "bedrock",
            Self::Ollama => "ollama",
            Self::Mcp => "mcp",
        }
    }

    pub(super) fn is_openai(self) -> bool {
        matches!(self, Self::OpenAiChat | Self::OpenAiResponses)
    }

    /// Bedrock's rules depend on the model. Claude's are the narrowest known, so they are used.
    pub(super) fn has_claude_rules(self) -> bool {
        matches!(self, Self::Anthropic | Self::Bedrock)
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
        let known: Vec<_> = Provider::ALL.iter().map(|provider| provider.name()).collect();
        write!(formatter, "unknown provider {:?}; expected one of {}", self.name, known.join(", "))
    }
}

impl Error for ParseProviderError {}
