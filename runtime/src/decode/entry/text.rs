//! Decoding a whole text, and explaining its refusal.

use crate::decode::{Decoded, Reader};
use crate::json::Limits;

/// Decodes the whole of `text`. `refuse` makes the error, from the reader that stopped.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn decode_text<T, E>(
    text: &str,
    limits: Limits,
    decode: impl FnOnce(&mut Reader<'_>) -> Decoded<T>,
    refuse: impl FnOnce(&Reader<'_>) -> E,
) -> Result<T, E> {
    let mut reader = Reader::new(text, limits);
    if reader.begin().is_ok()
        && let Ok(value) = decode(&mut reader)
        && reader.is_finished()
    {
        return Ok(value);
    }
    Err(refuse(&reader))
}
