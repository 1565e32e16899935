//! The back end for 64-bit Arm.

use std::arch::aarch64::*;
use std::mem::MaybeUninit;

use super::block::{Output, Progress};
pub use super::portable::digit_values;
pub(super) use super::portable::with_wide_vectors;
use super::squeeze::{self, Classes, ESCAPES, MEANINGS, PACKINGS, Shuffles};

const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

/// A bit for each quote, backslash and control byte of `block`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn specials(block: &[u8; 16]) -> u32 {
    let bytes = load(block);
    // SAFETY: this module is compiled only with NEON.
    unsafe { bit_mask(vorrq_u8(quotes_and_controls(bytes), backslashes(bytes)), vdupq_n_u8(0)) }
}

/// A bit for each byte that two blocks have alike.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn equal_bytes(one: &[u8; 16], other: &[u8; 16]) -> u32 {
    // SAFETY: this module is compiled only with NEON.
    unsafe { bit_mask(vceqq_u8(load(one), load(other)), vdupq_n_u8(0)) }
}

/// A bit for each byte of `block` that is no digit.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn non_digits(block: &[u8; 16]) -> u32 {
    // SAFETY: this module is compiled only with NEON.
    unsafe {
        bit_mask(vcgtq_u8(vsubq_u8(load(block), vdupq_n_u8(b'0')), vdupq_n_u8(9)), vdupq_n_u8(0))
    }
}

#[inline]
pub(super) fn unescape_blocks(input: &[u8], output: &mut Output) -> Progress {
    squeeze::unescape_blocks(Neon, input, output)
}

#[derive(Clone, Copy)]
struct Neon;

impl Shuffles for Neon {
    type Block = [uint8x16_t; 2];

    #[inline(always)]
    fn translate(self, window: &[u8; 33]) -> (Self::Block, Classes) {
        // SAFETY: this module is compiled only with NEON. The loads read 16 bytes of `window` at
        // offsets of at most 17.
        unsafe {
            let half = |at: usize| {
                let (bytes, next) =
                    (vld1q_u8(window.as_ptr().add(at)), vld1q_u8(window.as_ptr().add(at + 1)));
                let backslashes = backslashes(bytes);
                let unknown = vbicq_u8(backslashes, vceqq_u8(next, look_up(&ESCAPES, next)));
                let stops = vorrq_u8(quotes_and_controls(bytes), unknown);
                (vbslq_u8(backslashes, look_up(&MEANINGS, next), bytes), backslashes, stops)
            };
            let (low, high) = (half(0), half(16));
            (
                [low.0, high.0],
                Classes { backslashes: bit_mask(low.1, high.1), stops: bit_mask(low.2, high.2) },
            )
        }
    }

    #[inline(always)]
    fn squeeze(self, block: Self::Block, kept: u32, output: &mut [MaybeUninit<u8>; 32]) {
        for group in 0..4 {
            let written = squeeze::kept_before(kept, group);
            let kept = (kept >> (8 * group)) as u8;
            // SAFETY: this module is compiled only with NEON. The store writes 8 bytes at an
            // offset of at most 24, so it stays in `output`.
            unsafe {
                let order = vcreate_u8(PACKINGS[group % 2][usize::from(kept)]);
                vst1_u8(
                    output.as_mut_ptr().add(written).cast(),
                    vqtbl1_u8(block[group / 2], order),
                );
            }
        }
    }
}

#[inline(always)]
fn load(block: &[u8; 16]) -> uint8x16_t {
    // SAFETY: this module is compiled only with NEON, and the load reads exactly `block`.
    unsafe { vld1q_u8(block.as_ptr()) }
}

#[inline]
#[target_feature(enable = "neon")]
fn backslashes(bytes: uint8x16_t) -> uint8x16_t {
    vceqq_u8(bytes, vdupq_n_u8(b'\\'))
}

/// Flipping bit 1 keeps the controls below 0x20 and moves the quote, alone, to 0x20.
#[inline]
#[target_feature(enable = "neon")]
fn quotes_and_controls(bytes: uint8x16_t) -> uint8x16_t {
    vcleq_u8(veorq_u8(bytes, vdupq_n_u8(2)), vdupq_n_u8(0x20))
}

/// Looks each byte up in `table`, by its two nibbles folded into one.
#[inline]
#[target_feature(enable = "neon")]
fn look_up(table: &[u8; 16], bytes: uint8x16_t) -> uint8x16_t {
    vqtbl1q_u8(load(table), vandq_u8(veorq_u8(bytes, vshrq_n_u8::<4>(bytes)), vdupq_n_u8(0x0f)))
}

/// A bit for each lane of two comparisons' results.
#[inline]
#[target_feature(enable = "neon")]
fn bit_mask(low: uint8x16_t, high: uint8x16_t) -> u32 {
    let pairs = vpaddq_u8(vandq_u8(low, load(&BITS)), vandq_u8(high, load(&BITS)));
    let fours = vpaddq_u8(pairs, pairs);
    vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)))
}
