//! A repair, as it is reported.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::json::quote::Place;

/// One change made to a call. It serialises as `{"pointer": …, "kind": …}`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    pub(super) pointer: String,
    pub(super) kind: RepairKind,
}

/// The kinds of repair. [`Options`](crate::check::Options) chooses among them. They serialise in snake case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RepairKind {
    /// A number, boolean, array or object sent as a string that holds its JSON.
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
    /// A key that matches exactly one known key but for case, a `_` or `-` between words, extra
    /// quotes or outer white space. No sign or other symbol is added, dropped or changed.
    KeySpelling,
    /// An enum value that matches exactly one known value, by the same rule as a key.
    EnumSpelling,
    /// A top-level key named with [`Options::drop_key`](crate::check::Options::drop_key).
    DroppedKey,
    /// Python's single quotes, `True`, `False` and `None`.
    PythonLiteral,
    /// The whole call under one undeclared key, such as `arguments`.
    WrappedCall,
    /// A whole number in plain digits where only a string is allowed, read digit for digit.
    UnquotedDigits,
    /// One scalar for a member that takes only a list of them.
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

impl Repair {
    /// The JSON pointer (RFC 6901) of what was changed, with any respelt keys in their right
    /// spelling. It is `""` for the whole call.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// What sort of change it was.
    pub fn kind(&self) -> RepairKind {
        self.kind
    }
}

/// One short line, with the pointer escaped.
impl fmt::Display for Repair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.pointer.is_empty() {
            write!(formatter, "{}: ", Place(&self.pointer))?;
        }
        formatter.write_str(match self.kind {
            RepairKind::Stringified => "read the string as the JSON that it holds",
            RepairKind::NullAsAbsent => "read null as absent",
            RepairKind::EmptyCall => "read the empty call as {}",
            RepairKind::DoubleEncoded => "decoded a call that was encoded twice",
            RepairKind::CodeFence => "removed a code fence",
            RepairKind::TrailingComma => "removed a trailing comma",
            RepairKind::RawWhitespace => "escaped a raw line break or tab",
            RepairKind::RepeatedCall => "kept one copy of a repeated call",
            RepairKind::KeySpelling => "corrected the key's spelling",
            RepairKind::EnumSpelling => "corrected the value's spelling",
            RepairKind::DroppedKey => "dropped the key",
            RepairKind::PythonLiteral => "read the Python literal as JSON",
            RepairKind::WrappedCall => "took the arguments out of the key that wrapped them",
            RepairKind::UnquotedDigits => "read the digits as a string",
            RepairKind::ScalarForList => "read the value as a list of one",
            RepairKind::ListForScalar => "read the list as its one item",
            RepairKind::QuotedNull => "read the string as null",
            RepairKind::ControlToken => "removed a control token after the call",
            RepairKind::Placeholder => "removed an empty object before the call",
            RepairKind::ExtraBracket => "removed a closing bracket after the call",
        })
    }
}
