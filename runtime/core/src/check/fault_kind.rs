//! The kinds of fault.

use serde::Serialize;

/// What sort of thing is wrong. It serialises in snake case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// No tool has this name. The suggestion sees through `functions.web_search`, `WebSearch` and control
    /// tokens.
    UnknownTool,
    /// The text is not one JSON document. The message gives the line, the column and an excerpt.
    Syntax,
    /// The text stops before the JSON ends, as it does when the model runs out of tokens.
    Truncated,
    /// An object has the same key twice.
    DuplicateKey,
    /// The call is past a limit on size, depth, the range of numbers or a pattern's steps. Only the first
    /// number out of range is reported.
    Limit,
    /// A required key is absent. It may be a union's tag, or come from `dependentRequired`.
    MissingKey,
    /// The object does not take this key.
    UnknownKey,
    /// A key breaks `propertyNames`.
    InvalidKey,
    /// The value is of another JSON type.
    WrongType,
    /// The value is not in `enum`, is not the `const`, or is no branch's tag.
    NotInEnum,
    /// A number is outside its bounds.
    OutOfRange,
    /// A number breaks `multipleOf`.
    NotMultiple,
    /// A string, array or object is too short or too long.
    WrongLength,
    /// A string does not match its `pattern`. The message quotes 300 bytes of its `description`, or its
    /// list's.
    Pattern,
    /// A string is not in its `format`.
    Format,
    /// An array under `uniqueItems` has the same item twice.
    DuplicateItem,
    /// Too few or too many items match `contains`.
    Contains,
    /// The value fits no branch of a union, and nothing shows which was meant.
    NoMatch,
    /// The value fits more than one branch of a `oneOf`.
    Ambiguous,
    /// The value matches a `not`, or stands where the schema allows nothing.
    Forbidden,
    /// Anything else, such as a value that cannot be written as JSON.
    Other,
}
