//! The back end for any processor, which works on eight bytes at a time.

use super::block::{Output, Progress, copy_plain};

const EACH: u64 = u64::from_le_bytes([1; 8]);

// Without its top bit no byte carries into the next, and a sum's top bit is a comparison.

/// A bit for each quote, backslash and control byte of `block`.
#[inline]
pub(super) fn specials(block: &[u8; 16]) -> u32 {
    bit_mask(block, |word| {
        let low = word & (EACH * 0x7f);
        let differs = |byte: u8| (low ^ (EACH * u64::from(byte))) + EACH * 0x7f;
        !(word | (differs(b'"') & differs(b'\\') & (low + EACH * 0x60)))
    })
}

/// A bit for each byte that two blocks have alike.
#[inline]
pub(super) fn equal_bytes(one: &[u8; 16], other: &[u8; 16]) -> u32 {
    let block = (u128::from_le_bytes(*one) ^ u128::from_le_bytes(*other)).to_le_bytes();
    bit_mask(&block, |word| !(word | ((word & (EACH * 0x7f)) + EACH * 0x7f)))
}

/// Runs `work`. There is nothing wider to detect.
#[inline(always)]
pub(super) fn with_wide_vectors(work: impl FnOnce()) {
    work();
}

/// A bit for each byte of `block` that is no digit.
#[inline]
pub fn non_digits(block: &[u8; 16]) -> u32 {
    bit_mask(block, |word| word | (((word & (EACH * 0x7f)) ^ (EACH * 0x30)) + EACH * 0x76))
}

/// The number that eight bytes from 0 to 9 spell, the first in the lowest place.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn eight_digits(ones: u64) -> u64 {
    let tens = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let hundreds = (tens.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    hundreds.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The numbers that two groups of bytes spell, once `masks` has left values from 0 to 9.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn digit_values(groups: [&[u8; 8]; 2], masks: [&[u8; 8]; 2]) -> (u64, u64) {
    let value = |group: usize| {
        eight_digits(u64::from_le_bytes(*groups[group]) & u64::from_le_bytes(*masks[group]))
    };
    (value(0), value(1))
}

/// A bit for each byte whose top bit `mark` sets.
#[inline]
fn bit_mask(block: &[u8; 16], mark: impl Fn(u64) -> u64) -> u32 {
    // The product gathers the eight top bits in its highest byte.
    let gather =
        |word| (((mark(word) >> 7) & EACH).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
    let both = u128::from_le_bytes(*block);
    gather(both as u64) | gather((both >> 64) as u64) << 8
}

pub(super) fn unescape_blocks(input: &[u8], output: &mut Output) -> Progress {
    copy_plain(input, output, specials)
}
