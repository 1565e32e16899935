//! The back end for any processor, which works on eight bytes at a time.

use super::unescape::{Output, Progress, copy_plain};

/// A bit for each quote, backslash and control byte of `block`.
#[inline]
pub(super) fn specials(block: &[u8; 16]) -> u32 {
    let both = u128::from_le_bytes(*block);
    specials_in_word(both as u64) | specials_in_word((both >> 64) as u64) << 8
}

#[inline]
fn specials_in_word(word: u64) -> u32 {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    // Without its top bit no byte carries into the next, and the sum's top bit is the comparison.
    let low = word & (EACH * 0x7f);
    let differs = |byte: u8| (low ^ (EACH * u64::from(byte))) + EACH * 0x7f;
    let plain = word | (differs(b'"') & differs(b'\\') & (low + EACH * 0x60));
    // The product gathers the eight top bits in its highest byte.
    (((!plain >> 7) & EACH).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
}

pub(super) fn unescape_blocks(input: &[u8], output: &mut Output) -> Progress {
    copy_plain(input, output)
}
