//! From one tool's arguments to its call, or to the reason why not.

use serde_json::Value;

use super::ToolSpec;
use crate::check::{CallError, Options, Repair, repair};
use crate::decode::entry::Schema;
use crate::decode::entry::writer::write_checked;
use crate::decode::{Decode, Reader};

/// One arm of `Toolset::decode`: reads the rest of the text as one tool's arguments.
///
/// Each arm gives the final result, because converting it later would copy a `Call` as large as
/// the largest tool's.
#[inline]
pub fn call<A: Decode, C>(
    reader: &mut Reader<'_>,
    variant: fn(A) -> C,
    spec: &ToolSpec,
) -> Result<C, CallError> {
    if let Ok(arguments) = A::decode(reader)
        && reader.is_finished()
    {
        return Ok(variant(arguments));
    }
    Err(refusal(reader, spec))
}

#[cold]
#[inline(never)]
pub(super) fn refusal(reader: &Reader<'_>, spec: &ToolSpec) -> CallError {
    reader.explain(schema(spec))
}

pub(super) fn with_repairs<T>(
    spec: &ToolSpec,
    text: &str,
    options: &Options,
    decode: impl Fn(&str) -> Result<T, CallError>,
) -> Result<(T, Vec<Repair>), CallError> {
    repair::with_repairs(|| schema(spec), text, options, decode)
}

pub(super) fn write_value(value: &Value, spec: &ToolSpec) -> Result<String, CallError> {
    write_checked(value, schema(spec))
}

pub(super) fn schema(spec: &ToolSpec) -> Schema<'_> {
    Schema { tool: Some(spec.name), rules: spec.rules, nodes: spec.root() }
}
