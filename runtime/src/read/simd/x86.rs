//! The back end for x86-64: SSE2, which all of them have, and AVX2 where it is detected.

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use super::squeeze::{self, Classes, ESCAPES, KEEP, MEANINGS, Shuffles};
use super::unescape::{Output, Progress, copy_plain};

/// A bit for each quote, backslash and control byte of `block`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn specials(block: &[u8; 16]) -> u32 {
    // SAFETY: this module is compiled only with SSE2, and the load reads exactly `block`.
    unsafe {
        let bytes = _mm_loadu_si128(block.as_ptr().cast());
        // Flipping bit 1 keeps the controls below 0x20 and moves the quote, alone, to 0x20.
        let flipped = _mm_xor_si128(bytes, _mm_set1_epi8(2));
        let low = _mm_cmpeq_epi8(_mm_min_epu8(flipped, _mm_set1_epi8(0x20)), flipped);
        let backslashes = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b'\\' as i8));
        _mm_movemask_epi8(_mm_or_si128(low, backslashes)) as u32
    }
}

#[inline]
pub(super) fn unescape_blocks(input: &[u8], output: &mut Output) -> Progress {
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: both features were just detected.
        unsafe { unescape_with_avx2(input, output) }
    } else {
        copy_plain(input, output)
    }
}

#[target_feature(enable = "avx2,popcnt")]
fn unescape_with_avx2(input: &[u8], output: &mut Output) -> Progress {
    squeeze::unescape_blocks(Avx2, input, output)
}

/// Made only in the function above, so holding one proves that the processor has AVX2.
#[derive(Clone, Copy)]
struct Avx2;

impl Avx2 {
    /// Looks each byte up in `table`, by its two nibbles folded into one.
    #[inline(always)]
    fn look_up(self, table: &[u8; 16], bytes: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2, and the load reads exactly `table`.
        unsafe {
            let table = _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast()));
            let folded = _mm256_xor_si256(bytes, _mm256_srli_epi16::<4>(bytes));
            _mm256_shuffle_epi8(table, _mm256_and_si256(folded, _mm256_set1_epi8(0x0f)))
        }
    }
}

impl Shuffles for Avx2 {
    #[inline(always)]
    fn classify(self, block: &[u8; 32]) -> Classes {
        // SAFETY: `self` proves AVX2, and the load reads exactly `block`.
        unsafe {
            let bytes = _mm256_loadu_si256(block.as_ptr().cast());
            let flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8(2));
            let low = _mm256_cmpeq_epi8(_mm256_min_epu8(flipped, _mm256_set1_epi8(0x20)), flipped);
            let backslashes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'\\' as i8));
            let escapes = _mm256_cmpeq_epi8(bytes, self.look_up(&ESCAPES, bytes));
            Classes {
                backslashes: _mm256_movemask_epi8(backslashes) as u32,
                quotes_and_controls: _mm256_movemask_epi8(low) as u32,
                escapes: _mm256_movemask_epi8(escapes) as u32,
            }
        }
    }

    #[inline(always)]
    fn squeeze(
        self,
        block: &[u8; 32],
        escaped: u32,
        dropped: u32,
        output: &mut [MaybeUninit<u8>; 32],
    ) {
        // SAFETY: `self` proves AVX2, and the load reads exactly `block`. Each store writes
        // 8 bytes at an offset of at most 24, so it stays within `output`.
        unsafe {
            let bytes = _mm256_loadu_si256(block.as_ptr().cast());
            const EACH: i64 = 0x0101_0101_0101_0101;
            let spread = _mm256_shuffle_epi8(
                _mm256_set1_epi32(escaped as i32),
                _mm256_setr_epi64x(0, EACH, 2 * EACH, 3 * EACH),
            );
            let bits = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
            let is_escaped = _mm256_cmpeq_epi8(_mm256_and_si256(spread, bits), bits);
            let translated = _mm256_blendv_epi8(bytes, self.look_up(&MEANINGS, bytes), is_escaped);

            let [a, b, c, d] = dropped.to_le_bytes();
            let keep = |group: u8| KEEP[usize::from(group)] as i64;
            let order = _mm256_setr_epi64x(keep(a), keep(b), keep(c), keep(d));
            let order = _mm256_or_si256(order, _mm256_setr_epi64x(0, 8 * EACH, 0, 8 * EACH));
            let packed = _mm256_shuffle_epi8(translated, order);
            let (low, high) =
                (_mm256_castsi256_si128(packed), _mm256_extracti128_si256::<1>(packed));

            let [second, third, fourth] = squeeze::group_offsets(dropped);
            let output = output.as_mut_ptr();
            _mm_storel_epi64(output.cast(), low);
            _mm_storel_epi64(output.add(second).cast(), _mm_unpackhi_epi64(low, low));
            _mm_storel_epi64(output.add(third).cast(), high);
            _mm_storel_epi64(output.add(fourth).cast(), _mm_unpackhi_epi64(high, high));
        }
    }
}
