//! Finding the special bytes of a text that has many, one after another.
//!
//! A search from each offset cannot load its block until the search before it has ended. Here the
//! blocks are fixed, so their loads run ahead, and a search only shifts a mask.

use super::block::{chunk_at, widened};
use super::native;

const BLOCK: usize = 64;

pub struct Specials<'a> {
    bytes: &'a [u8],
    /// A bit for each special byte of the block that ends at `end`, and for each past the text.
    mask: u64,
    end: usize,
}

impl<'a> Specials<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, mask: 0, end: 0 }
    }

    /// The offset of the first quote, backslash or control byte from `at` on, or else the length.
    /// `at` is within the length, and not before the last call's answer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(&mut self, mut at: usize) -> usize {
        loop {
            if at < self.end {
                let found = self.mask >> (at % BLOCK);
                if found != 0 {
                    return at + found.trailing_zeros() as usize;
                }
                at = self.end;
            }
            let start = at - at % BLOCK;
            self.end = start + BLOCK;
            self.mask = match chunk_at(self.bytes, start) {
                Some(block) => mask(block),
                None => last_mask(self.bytes, start),
            };
        }
    }
}

/// A bit for each special byte of `block`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn mask(block: &[u8; BLOCK]) -> u64 {
    let quarters = block.as_chunks().0.iter().rev();
    quarters.fold(0, |mask, quarter| mask << 16 | u64::from(native::specials(quarter)))
}

/// The mask from `start` on, where less than a block is left.
#[inline(never)]
fn last_mask(bytes: &[u8], start: usize) -> u64 {
    let rest = &bytes[start..];
    if let Some(last) = bytes.last_chunk() {
        return mask(last).unbounded_shr((BLOCK - rest.len()) as u32) | u64::MAX << rest.len();
    }
    let (quarters, last) = rest.as_chunks();
    // The zeros that widen the last bytes are special.
    let last = u64::MAX << 16 | u64::from(native::specials(&widened(last).to_le_bytes()));
    quarters.iter().rfold(last, |mask, quarter| mask << 16 | u64::from(native::specials(quarter)))
}
