//! The back end for x86-64: SSE2, which all of them have, and AVX2 where it is detected.

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use super::block::{Output, Progress, copy_plain};
use super::squeeze::{self, Classes, ESCAPES, MEANINGS, PACKINGS, Shuffles};

/// A bit for each quote, backslash and control byte of `block`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn specials(block: &[u8; 16]) -> u32 {
    // SAFETY: this module is compiled only with SSE2, and the load reads exactly `block`.
    unsafe {
        let bytes = _mm_loadu_si128(block.as_ptr().cast());
        // This moves the controls and the quote, alone, to the 33 highest signed bytes.
        let flipped = _mm_xor_si128(bytes, _mm_set1_epi8(0x7d));
        let low = _mm_cmpgt_epi8(flipped, _mm_set1_epi8(0x5e));
        let backslashes = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b'\\' as i8));
        _mm_movemask_epi8(_mm_or_si128(low, backslashes)) as u32
    }
}

/// A bit for each byte that two blocks have alike.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn equal_bytes(one: &[u8; 16], other: &[u8; 16]) -> u32 {
    // SAFETY: this module is compiled only with SSE2, and the loads read exactly the blocks.
    unsafe {
        let load = |block: &[u8; 16]| _mm_loadu_si128(block.as_ptr().cast());
        _mm_movemask_epi8(_mm_cmpeq_epi8(load(one), load(other))) as u32
    }
}

/// A bit for each byte of `block` that is no digit.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn non_digits(block: &[u8; 16]) -> u32 {
    // SAFETY: this module is compiled only with SSE2, and the load reads exactly `block`.
    unsafe {
        // The sum moves the digits to the ten lowest signed bytes.
        let moved = _mm_add_epi8(_mm_loadu_si128(block.as_ptr().cast()), _mm_set1_epi8(0x50));
        _mm_movemask_epi8(_mm_cmpgt_epi8(moved, _mm_set1_epi8(i8::MIN + 9))) as u32
    }
}

/// The numbers that two groups of bytes spell, once `masks` has left values from 0 to 9.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn digit_values(groups: [&[u8; 8]; 2], masks: [&[u8; 8]; 2]) -> (u64, u64) {
    // SAFETY: this module is compiled only with SSE2.
    let both = unsafe {
        let join = |[low, high]: [&[u8; 8]; 2]| {
            _mm_set_epi64x(i64::from_le_bytes(*high), i64::from_le_bytes(*low))
        };
        let ones = _mm_and_si128(join(groups), join(masks));
        let pairs = _mm_srli_epi16::<8>(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)));
        let fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
        _mm_cvtsi128_si64(_mm_madd_epi16(
            _mm_packs_epi32(fours, fours),
            _mm_set1_epi32(1 << 16 | 10_000),
        )) as u64
    };
    (both & 0xffff_ffff, both >> 32)
}

#[inline]
pub(super) fn unescape_blocks(input: &[u8], output: &mut Output) -> Progress {
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: both features were just detected.
        unsafe { unescape_with_avx2(input, output) }
    } else {
        copy_plain(input, output, specials)
    }
}

/// Runs `work`, which is inlined here, with the widest moves that the processor has.
#[inline(always)]
pub(super) fn with_wide_vectors(work: impl FnOnce()) {
    #[target_feature(enable = "avx2")]
    fn with_avx2(work: impl FnOnce()) {
        work();
    }

    // SAFETY: the feature was just detected.
    if is_x86_feature_detected!("avx2") { unsafe { with_avx2(work) } } else { work() }
}

#[target_feature(enable = "avx2,popcnt")]
fn unescape_with_avx2(input: &[u8], output: &mut Output) -> Progress {
    squeeze::unescape_blocks(Avx2, input, output)
}

/// Made only in the function above, so holding one proves that the processor has AVX2.
#[derive(Clone, Copy)]
struct Avx2;

impl Shuffles for Avx2 {
    type Block = __m256i;

    #[inline(always)]
    fn translate(self, window: &[u8; 33]) -> (__m256i, Classes) {
        // SAFETY: `self` proves AVX2. The loads read the tables, and 32 bytes of `window` from its
        // first and from its second. A prefetch is a hint that reads nothing.
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(window.as_ptr().wrapping_add(512).cast());
            let bytes = _mm256_loadu_si256(window.as_ptr().cast());
            let next = _mm256_loadu_si256(window.as_ptr().add(1).cast());
            let folded = _mm256_and_si256(
                _mm256_xor_si256(next, _mm256_srli_epi16::<4>(next)),
                _mm256_set1_epi8(0x0f),
            );
            let escapes = _mm256_broadcastsi128_si256(_mm_loadu_si128(ESCAPES.as_ptr().cast()));
            let meanings = _mm256_broadcastsi128_si256(_mm_loadu_si128(MEANINGS.as_ptr().cast()));

            let backslashes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'\\' as i8));
            let is_known = _mm256_cmpeq_epi8(next, _mm256_shuffle_epi8(escapes, folded));
            let flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8(2));
            let low = _mm256_cmpeq_epi8(_mm256_min_epu8(flipped, _mm256_set1_epi8(0x20)), flipped);
            let stops = _mm256_or_si256(low, _mm256_andnot_si256(is_known, backslashes));
            let classes = Classes {
                backslashes: _mm256_movemask_epi8(backslashes) as u32,
                stops: _mm256_movemask_epi8(stops) as u32,
            };
            (_mm256_blendv_epi8(bytes, _mm256_shuffle_epi8(meanings, folded), backslashes), classes)
        }
    }

    #[inline(always)]
    fn squeeze(self, block: __m256i, kept: u32, output: &mut [MaybeUninit<u8>; 32]) {
        for group in 0..4 {
            let written = squeeze::kept_before(kept, group);
            let kept = (kept >> (8 * group)) as u8;
            // SAFETY: `self` proves AVX2. The load reads two entries of the table, which has one to
            // spare. The store writes 8 bytes at an offset of at most 24, so it stays in `output`.
            unsafe {
                let half = if group < 2 {
                    _mm256_castsi256_si128(block)
                } else {
                    _mm256_extracti128_si256::<1>(block)
                };
                let order = _mm_loadu_si128(PACKINGS[group % 2].as_ptr().add(kept.into()).cast());
                _mm_storel_epi64(
                    output.as_mut_ptr().add(written).cast(),
                    _mm_shuffle_epi8(half, order),
                );
            }
        }
    }
}
