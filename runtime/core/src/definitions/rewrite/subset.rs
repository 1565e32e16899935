//! The parts of JSON Schema that the narrow providers take.

use crate::json::Json;
use crate::schema::Pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::definitions) enum Subset {
    OpenAiStrict,
    ClaudeStrict,
    Gemini,
    Ollama,
}

const STRICT_FORMATS: [&str; 9] =
    ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

impl Subset {
    /// Whether every value needs a type, and every object a full list of members.
    pub(super) fn is_strict(self) -> bool {
        matches!(self, Self::OpenAiStrict | Self::ClaudeStrict)
    }

    /// Whether the provider takes this constraint, which holds no subschema.
    pub(super) fn keeps(self, key: &str, value: &Json) -> bool {
        let text = value.as_str().unwrap_or_default();
        match (self, key) {
            (_, "enum") => super::schema::list(Some(value)).iter().all(|it| self.can_list(it)),
            (Self::OpenAiStrict, "pattern") => Pattern::portable(text).is_some(),
            (Self::OpenAiStrict, "format") => STRICT_FORMATS.contains(&text),
            (Self::OpenAiStrict, "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf") => true,
            (Self::OpenAiStrict | Self::Gemini, "minimum" | "maximum") => true,
            (Self::OpenAiStrict | Self::Gemini, "minItems" | "maxItems") => true,
            (Self::ClaudeStrict, "format") => STRICT_FORMATS.contains(&text) || text == "uri",
            (Self::ClaudeStrict, "minItems") => matches!(value.to_string().as_str(), "0" | "1"),
            (Self::Gemini, "format") => matches!(text, "date-time" | "date" | "time"),
            _ => false,
        }
    }

    fn can_list(self, value: &Json) -> bool {
        match value {
            Json::String(text) => self != Self::OpenAiStrict || is_openai_literal(text),
            Json::Number(_) => true,
            Json::Null | Json::Bool(_) => self != Self::Gemini,
            Json::Array(_) | Json::Object(_) => self == Self::Ollama,
        }
    }
}

/// Whether OpenAI's strict mode takes this as a listed value or a key.
pub(super) fn is_openai_literal(text: &str) -> bool {
    !text.contains(|character: char| character.is_control() || "\"\\".contains(character))
}

/// Whether Claude takes this as a key of `properties`.
pub(super) fn is_claude_key(name: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    (1..=64).contains(&name.len()) && name.bytes().all(allowed)
}
