//! All of the runtime's unsafe code, behind safe functions on slices: the vector back ends, and
//! the strings that are built without checking their UTF-8 a second time.
//!
//! Every load takes a reference to a whole block, so nothing reads past the input.

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
#[path = "neon.rs"]
mod native;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[path = "x86.rs"]
mod native;
#[cfg(not(any(
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
    all(target_arch = "x86_64", target_feature = "sse2"),
)))]
use portable as native;

#[allow(dead_code, reason = "where there is a vector back end, most of this is only its oracle")]
mod portable;
mod small;
#[allow(dead_code, reason = "the portable back end has no shuffles")]
mod squeeze;
#[cfg(test)]
mod tests;
mod unescape;

pub(super) use native::{digit_values, non_digits};
pub(super) use portable::eight_digits;
pub(crate) use small::SmallString;
pub(super) use unescape::{Scratch, unescape};

/// The `N` bytes at `at`, if there are that many.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn chunk_at<const N: usize>(bytes: &[u8], at: usize) -> Option<&[u8; N]> {
    // One comparison with a bound that the caller's loop keeps, where slicing takes two.
    if at < bytes.len().saturating_sub(N - 1) {
        // SAFETY: `at + N <= bytes.len()`, and an array of bytes needs no alignment.
        Some(unsafe { &*bytes.as_ptr().add(at).cast() })
    } else {
        None
    }
}

/// Whether `byte` cannot stand for itself in a string.
#[inline]
fn is_special(byte: u8) -> bool {
    byte == b'"' || byte == b'\\' || byte < b' '
}

/// The offset of the first quote, backslash or control byte from `at` on, or else the length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn find_special(bytes: &[u8], mut at: usize) -> usize {
    while let Some(block) = chunk_at(bytes, at) {
        let found = specials(block);
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += 32;
    }
    find_special_near_end(bytes, at)
}

/// The text from `start` to the next quote, if it is plain and shorter than 16 bytes. One block is
/// both searched and copied, so nothing branches on the length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn short_string(text: &str, start: usize) -> Option<String> {
    let bytes = text.as_bytes();
    let from = start.min(bytes.len().checked_sub(16)?);
    let (block, skipped) = (chunk_at(bytes, from)?, (start - from) % 16);
    let found = std::num::NonZero::new(native::specials(block) >> skipped)?;
    let length = found.trailing_zeros() as usize;
    if bytes.get(start + length) != Some(&b'"') || !text.is_char_boundary(start) {
        return None;
    }
    let content: Box<[u8]> = Box::new((u128::from_le_bytes(*block) >> (8 * skipped)).to_le_bytes());
    let mut content = content.into_vec();
    content.truncate(length);
    // SAFETY: these are the bytes of `text` from a character's start up to a quote.
    Some(unsafe { String::from_utf8_unchecked(content) })
}

/// A bit for each special byte of `block`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn specials(block: &[u8; 32]) -> u32 {
    let ([low, high], _) = block.as_chunks() else { unreachable!("32 is twice 16") };
    native::specials(low) | native::specials(high) << 16
}

/// Covers the last bytes, fewer than 32, with two blocks that may overlap.
#[inline(never)]
fn find_special_near_end(bytes: &[u8], at: usize) -> usize {
    let length = bytes.len();
    let at = at.min(length);
    let last_start = length.saturating_sub(16);
    let start = at.min(last_start);
    let (Some(first), Some(last)) = (chunk_at(bytes, start), bytes.last_chunk()) else {
        return (at..length).find(|&at| is_special(bytes[at])).unwrap_or(length);
    };
    let found =
        native::specials(first) | (native::specials(last) | 1 << 16) << (last_start - start);
    at + (found >> (at - start)).trailing_zeros() as usize
}
