//! The ways into the decoder. Whatever is not JSON text is first written as such, so there is one
//! decoder and one verdict.

mod call;
mod constant;
mod names;
mod serialize;
#[cfg(test)]
mod tests;
mod transcode;
mod value;
mod writer;

pub use call::{call, from_value, parse, parse_arguments, parse_with};
pub use constant::{default_value, serialize_constant};
pub use names::{NameIndex, best_seed};
pub(crate) use value::deserialize_plain;
pub use value::{constrain, deserialize, to_json, validate};

use crate::CallError;
use crate::check::{Limit, Limits};
use crate::read::{Decoded, Reader};
use crate::rules::{NodeId, Rules};

/// The schema that explains a refusal.
#[derive(Clone, Copy)]
struct Schema<'a> {
    tool: Option<&'a str>,
    rules: &'a Rules,
    nodes: &'a [NodeId],
}

impl Schema<'_> {
    #[cold]
    #[inline(never)]
    fn explain(self, text: &str, limits: Limits, limit: Option<(Limit, usize)>) -> CallError {
        CallError::explain(self.tool, self.rules, self.nodes, text, limits, limit)
    }
}

/// Decodes the whole of `text`. `refuse` makes the error, from the limit that was hit, if any.
#[cfg_attr(not(debug_assertions), inline(always))]
fn decode_text<T, E>(
    text: &str,
    limits: Limits,
    decode: impl FnOnce(&mut Reader<'_>) -> Decoded<T>,
    refuse: impl FnOnce(Option<(Limit, usize)>) -> E,
) -> Result<T, E> {
    let mut reader = Reader::new(text, limits);
    if reader.begin().is_ok()
        && let Ok(value) = decode(&mut reader)
        && reader.is_finished()
    {
        return Ok(value);
    }
    Err(refuse(reader.limit()))
}
