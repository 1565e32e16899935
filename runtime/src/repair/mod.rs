//! Repairs.

use crate::rules::{NodeId, Rules};
use crate::{CallError, Options};

/// One change made to a call.
#[derive(Debug, Clone, PartialEq)]
pub struct Repair {}

/// The kinds of repair.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RepairKind {
    /// `null` for an optional member, read as absent.
    NullAsAbsent,
    /// A key's spelling.
    KeySpelling,
    /// A trailing comma.
    TrailingComma,
    /// A dropped key.
    DroppedKey,
}

/// Runs after `text` was refused with `error`: mends it, and hands the result to `decode`, the
/// strict decoder. Gives the most useful error when that does not help.
pub(crate) fn retry<T>(
    _rules: &Rules,
    _nodes: &[NodeId],
    _text: &str,
    _options: &Options,
    error: CallError,
    _decode: impl FnOnce(&str) -> Result<T, CallError>,
) -> Result<(T, Vec<Repair>), CallError> {
    Err(error)
}
