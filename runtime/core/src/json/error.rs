//! What can be wrong with a JSON text.

use super::Limit;

/// Why text is not one JSON value within the limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JsonError {
    /// The text is the start of a value, and stops.
    Truncated,
    Limit(Limit),
    /// The key at this offset repeats an earlier one.
    DuplicateKey(usize),
    /// What is wrong at this offset.
    Syntax(Syntax, usize),
}

impl std::fmt::Display for JsonError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Truncated => formatter.write_str("the text stops before its JSON ends"),
            Self::Limit(_) => formatter.write_str("the text is too long, or nests too deeply"),
            Self::DuplicateKey(at) => write!(formatter, "the key at byte {at} is a duplicate"),
            Self::Syntax(_, at) => write!(formatter, "the text is not JSON at byte {at}"),
        }
    }
}

impl std::error::Error for JsonError {}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Value,
    Key,
    Colon,
    AfterItem,
    AfterMember,
    TrailingComma,
    Number,
    Escape,
    LoneSurrogate,
    ControlCharacter,
    TrailingText,
}
