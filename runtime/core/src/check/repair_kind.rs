//! The kinds of repair.

use serde::{Deserialize, Serialize};

/// The kinds of repair. [`Options`](crate::check::Options) chooses among them. They serialise in snake case.
///
/// Repairs combine, and each must be allowed: `"True"` for a boolean takes `Stringified` and `PythonLiteral`.
/// A value that is valid where it stands is left alone. In a union, repairs follow the branches that the
/// type, tags and keys leave. A place that takes "only" one type may take null too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RepairKind {
    /// A number, boolean, array or object sent as a string that holds its JSON. Such strings are opened up to
    /// four deep.
    Stringified,
    /// `null` for an optional member that does not take it, read as absent. Under
    /// [`Options::forced_nulls`](crate::check::Options::forced_nulls), also for one that does.
    NullAsAbsent,
    /// Blank text or `null` for the whole call, read as `{}`.
    EmptyCall,
    /// The whole call sent as a string that holds its JSON.
    DoubleEncoded,
    /// The whole call inside one Markdown code fence.
    CodeFence,
    /// A comma before a closing bracket.
    TrailingComma,
    /// A raw line break or tab inside a string.
    RawWhitespace,
    /// The same object sent more than once.
    RepeatedCall,
    /// A key that matches exactly one known key but for case, a `_` or `-` between words, extra quotes or
    /// outer white space. No sign or other symbol is added, dropped or changed. It stays refused if the right
    /// spelling is there too.
    KeySpelling,
    /// An enum value that matches exactly one known value, by the same rule as a key.
    EnumSpelling,
    /// A top-level key named with [`Options::drop_key`](crate::check::Options::drop_key).
    DroppedKey,
    /// Python's single quotes, `True`, `False` and `None`.
    PythonLiteral,
    /// The whole call under one undeclared key, such as `arguments`. The others are `parameters`,
    /// `properties`, `input` and `args`. The tool's own `name` may stand beside it, which a `Validator` knows
    /// once it is `named`. If `name` is a parameter, the wrapped object must hold one too.
    WrappedCall,
    /// A whole number in plain digits where only a string is allowed, read digit for digit.
    UnquotedDigits,
    /// One scalar for a member that takes only a list of them. A string stays refused if it is empty, has a
    /// comma, `;`, `|` or white space, starts with a bracket or a quote, or is `null`, `none` or `undefined`.
    ScalarForList,
    /// A list of one scalar where only a scalar is allowed.
    ListForScalar,
    /// `"null"` or `"None"` where null is allowed and no string is.
    QuotedNull,
    /// A model's control token, such as `<|call|>`, after the finished call.
    ControlToken,
    /// `{}` before the call, where `{}` is no valid call.
    Placeholder,
    /// Closing brackets, and nothing else, after the finished call.
    ExtraBracket,
}

impl RepairKind {
    #[doc(hidden)]
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Stringified => "read the string as the JSON that it holds",
            Self::NullAsAbsent => "read null as absent",
            Self::EmptyCall => "read the empty call as {}",
            Self::DoubleEncoded => "decoded a call that was encoded twice",
            Self::CodeFence => "removed a code fence",
            Self::TrailingComma => "removed a trailing comma",
            Self::RawWhitespace => "escaped a raw line break or tab",
            Self::RepeatedCall => "kept one copy of a repeated call",
            Self::KeySpelling => "corrected the key's spelling",
            Self::EnumSpelling => "corrected the value's spelling",
            Self::DroppedKey => "dropped the key",
            Self::PythonLiteral => "read the Python literal as JSON",
            Self::WrappedCall => "took the arguments out of the key that wrapped them",
            Self::UnquotedDigits => "read the digits as a string",
            Self::ScalarForList => "read the value as a list of one",
            Self::ListForScalar => "read the list as its one item",
            Self::QuotedNull => "read the string as null",
            Self::ControlToken => "removed a control token after the call",
            Self::Placeholder => "removed an empty object before the call",
            Self::ExtraBracket => "removed a closing bracket after the call",
        }
    }
}
