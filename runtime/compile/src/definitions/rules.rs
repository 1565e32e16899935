//! What each provider takes as a tool's definition.

use std::ops::RangeInclusive;

use super::rewrite::{Quirks, Subset};
use super::{Names, Provider};

pub(super) struct ProviderRules {
    /// How many tools one request may have.
    pub tool_count: RangeInclusive<usize>,
    /// The schemas that it takes without strict mode.
    pub schemas: Takes,
    pub strict: Option<Strict>,
    /// The members of a tool that it takes beside the name, the description and the schema.
    pub optional_members: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub(super) enum Takes {
    Any(Quirks),
    Only(&'static Subset),
}

/// The two kinds of strict mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Strict {
    /// Every member is required, so the model writes `null` to leave one out.
    OpenAi,
    Claude,
}

impl Provider {
    /// The tool names that it takes.
    #[doc(hidden)]
    #[inline]
    pub fn names(self) -> Names {
        match self {
            Self::OpenAiChat | Self::OpenAiResponses | Self::Anthropic | Self::Bedrock => {
                Names::COMMON
            }
            Self::Gemini | Self::GeminiInteractions => {
                Names { more: Some(".:"), starts_a_word: true, ..Names::COMMON }
            }
            Self::Ollama => Names::ANY,
            Self::Mcp => Names { longest: 128, more: Some("."), starts_a_word: false },
        }
    }

    #[inline]
    pub(super) fn rules(self) -> ProviderRules {
        let taking = |schemas, strict| ProviderRules {
            tool_count: 0..=usize::MAX,
            schemas,
            strict,
            optional_members: &[],
        };
        let openai = |unrolls_counts| {
            let quirks = Quirks { needs_types: true, unrolls_counts, ..Quirks::default() };
            taking(Takes::Any(quirks), Some(Strict::OpenAi))
        };
        let claude = Takes::Any(Quirks { restricts_keys: true, ..Quirks::default() });
        let claude = taking(claude, Some(Strict::Claude));
        let gemini = taking(Takes::Only(&Subset::GEMINI), None);
        match self {
            Self::OpenAiChat => ProviderRules { tool_count: 0..=128, ..openai(true) },
            Self::OpenAiResponses => ProviderRules {
                optional_members: &["defer_loading", "allowed_callers"],
                ..openai(false)
            },
            Self::Anthropic => ProviderRules {
                optional_members: &[
                    "cache_control",
                    "defer_loading",
                    "input_examples",
                    "eager_input_streaming",
                    "allowed_callers",
                ],
                ..claude
            },
            // Its rules depend on the model. Claude's are the narrowest known.
            Self::Bedrock => ProviderRules { tool_count: 1..=usize::MAX, ..claude },
            Self::Gemini => ProviderRules { tool_count: 0..=512, ..gemini },
            Self::GeminiInteractions => ProviderRules {
                optional_members: &["defer_loading", "short_description"],
                ..gemini
            },
            Self::Ollama => taking(Takes::Only(&Subset::OLLAMA), None),
            Self::Mcp => ProviderRules {
                optional_members: &["title", "annotations", "icons", "_meta"],
                ..taking(Takes::Any(Quirks { is_mcp: true, ..Quirks::default() }), None)
            },
        }
    }
}
