//! Finding the first byte of a text that cannot stand for itself in a string.

use super::block::{self, chunk_at, is_special, widened};
use super::native;

/// The offset of the first quote, backslash or control byte from `at` on, or else the length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn find_special(bytes: &[u8], mut at: usize) -> usize {
    while let Some(block) = chunk_at(bytes, at) {
        let found = specials(block);
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += 32;
    }
    find_special_near_end(bytes, at)
}

/// As [`find_special`], for a text whose end has just been written. A wide load of a few fresh
/// bytes would wait for their stores, so those are read one by one.
#[inline]
pub(crate) fn find_special_in_fresh(bytes: &[u8], mut at: usize) -> usize {
    if at + 16 <= bytes.len() {
        return find_special(bytes, at);
    }
    while bytes.get(at).is_some_and(|&byte| !is_special(byte)) {
        at += 1;
    }
    at
}

/// As [`find_special`], where that byte is most likely among the first sixteen.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn find_special_soon(bytes: &[u8], at: usize) -> usize {
    let Some(block) = chunk_at(bytes, at) else { return find_special_near_end(bytes, at) };
    match native::specials(block) {
        0 => find_special(bytes, at + 16),
        found => at + found.trailing_zeros() as usize,
    }
}

/// A bit for each special byte of `block`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn specials(block: &[u8; 32]) -> u32 {
    block::specials(block, native::specials)
}

/// Covers the last bytes, fewer than 32, with two blocks that may overlap.
#[inline(never)]
fn find_special_near_end(bytes: &[u8], at: usize) -> usize {
    let length = bytes.len();
    let at = at.min(length);
    let last_start = length.saturating_sub(16);
    let start = at.min(last_start);
    let (Some(first), Some(last)) = (chunk_at(bytes, start), bytes.last_chunk()) else {
        // The zeros after the text are special.
        return at
            + (native::specials(&widened(bytes).to_le_bytes()) >> at).trailing_zeros() as usize;
    };
    let found =
        native::specials(first) | (native::specials(last) | 1 << 16) << (last_start - start);
    at + (found >> (at - start)).trailing_zeros() as usize
}

/// A bit for each place of `block` that has `byte`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn positions_of(byte: u8, block: &[u8; 16]) -> u32 {
    native::equal_bytes(block, &[byte; 16])
}

/// Whether `text` is printable ASCII, with no special byte and neither of `others`.
#[inline]
pub fn is_plain_ascii(text: &str, others: [u8; 2]) -> bool {
    let found = |block: &[u8; 16]| {
        let is_ascii = u128::from_le_bytes(*block) & u128::from_le_bytes([0x80; 16]) == 0;
        let each = |byte| positions_of(byte, block);
        native::specials(block)
            | each(0x7f)
            | each(others[0])
            | each(others[1])
            | u32::from(!is_ascii)
    };
    let bytes = text.as_bytes();
    match bytes.last_chunk() {
        Some(last) => found(last) == 0 && bytes.as_chunks().0.iter().all(|block| found(block) == 0),
        // The zeros after the text are special.
        None => found(&widened(bytes).to_le_bytes()).trailing_zeros() as usize == bytes.len(),
    }
}
