//! The parts of JSON Schema that the narrow providers take.

use crate::json::Json;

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
            (Self::OpenAiStrict, "pattern") => is_simple(text),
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
            Json::String(_) | Json::Number(_) => true,
            Json::Null | Json::Bool(_) => self != Self::Gemini,
            Json::Array(_) | Json::Object(_) => self == Self::Ollama,
        }
    }
}

/// Whether a pattern is free of what constrained decoders refuse: lookaround, named groups,
/// backreferences, word boundaries and Unicode classes.
fn is_simple(pattern: &str) -> bool {
    let mut rest = pattern.chars();
    while let Some(character) = rest.next() {
        let refused = match character {
            '\\' => matches!(rest.next(), Some('1'..='9' | 'b' | 'B' | 'k' | 'p' | 'P')),
            '(' => rest.as_str().starts_with('?') && !rest.as_str().starts_with("?:"),
            _ => false,
        };
        if refused {
            return false;
        }
    }
    true
}

/// Whether Claude takes this as a key of `properties`.
pub(super) fn is_claude_key(name: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    (1..=64).contains(&name.len()) && name.bytes().all(allowed)
}
