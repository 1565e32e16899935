//! From one tool's arguments to its call, or to the reason why not.

use super::ToolSpec;
use crate::check::CallError;
use crate::decode::{Decode, Reader};

/// One tool's decoder. A table of them takes less of the caches than a `match` that calls each.
pub type Decoder<C> = fn(&mut Reader<'_>) -> Result<C, CallError>;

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
    reader.explain(spec.input())
}
