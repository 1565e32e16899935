//! Repairs to a refused call. Each has one possible meaning and is reported, and the mended text
//! must still pass the strict decoder.

mod document;
mod members;
mod mend;
mod readings;
mod spelling;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::Serialize;

use crate::check::skip_space;
use crate::error::Place;
use crate::rules::{Kinds, NodeId, Rules};
use crate::{CallError, Options};
use document::Document;
use mend::Mender;

/// One change made to a call. It serialises as `{"pointer": …, "kind": …}`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Repair {
    pointer: String,
    kind: RepairKind,
}

/// The kinds of repair. [`Options`] chooses among them. They serialise in snake case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RepairKind {
    /// A number, boolean, array or object sent as a string that holds its JSON.
    Stringified,
    /// `null` for an optional member, read as absent.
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
    /// A key that matches exactly one known key but for case, `_`, `-` or extra quotes.
    KeySpelling,
    /// An enum value that matches exactly one known value but for case, `_`, `-` or extra quotes.
    EnumSpelling,
    /// A top-level key named with [`Options::drop_key`].
    DroppedKey,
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
        })
    }
}

/// Runs after `text` was refused with `error`: mends it, and hands the result to `decode`, the
/// strict decoder. If that does not help, the error lists only what could not be mended.
#[cold]
pub(crate) fn retry<T>(
    rules: &Rules,
    nodes: &[NodeId],
    text: &str,
    options: &Options,
    error: CallError,
    decode: impl FnOnce(&str) -> Result<T, CallError>,
) -> Result<(T, Vec<Repair>), CallError> {
    let (mended, repairs) = mend(rules, nodes, text, options, error)?;
    Ok((decode(&mended)?, repairs))
}

fn mend(
    rules: &Rules,
    nodes: &[NodeId],
    text: &str,
    options: &Options,
    error: CallError,
) -> Result<(String, Vec<Repair>), CallError> {
    if !options.allows_any() || text.len() > options.limits.bytes {
        return Err(error);
    }
    let is_empty =
        skip_space(text, 0) == text.len() || text.trim_matches([' ', '\t', '\r', '\n']) == "null";
    if is_empty
        && options.allows(RepairKind::EmptyCall)
        && nodes.iter().all(|&id| rules.could_be(id, Kinds::OBJECT))
    {
        let repair = Repair { pointer: String::new(), kind: RepairKind::EmptyCall };
        return Ok(("{}".to_owned(), vec![repair]));
    }
    let mut document = Document::new(text, options);
    if let Err(flaw) = document.read_call(options) {
        return Err(error.with_flaw(&document.tape, text, flaw, options.limits));
    }
    Mender::new(rules, options).run(&document, nodes).ok_or(error)
}
