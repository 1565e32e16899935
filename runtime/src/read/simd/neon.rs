//! The back end for 64-bit Arm.

use std::arch::aarch64::*;
use std::mem::MaybeUninit;

use super::squeeze::{self, Classes, ESCAPES, KEEP, MEANINGS, Shuffles};
use super::unescape::{Output, Progress};

const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

/// A bit for each quote, backslash and control byte of `block`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn specials(block: &[u8; 16]) -> u32 {
    let bytes = load(block);
    // SAFETY: this module is compiled only with NEON.
    unsafe { bit_mask(vorrq_u8(quotes_and_controls(bytes), backslashes(bytes)), vdupq_n_u8(0)) }
}

#[inline]
pub(super) fn unescape_blocks(input: &[u8], output: &mut Output) -> Progress {
    squeeze::unescape_blocks(Neon, input, output)
}

#[derive(Clone, Copy)]
struct Neon;

impl Shuffles for Neon {
    #[inline(always)]
    fn classify(self, block: &[u8; 32]) -> Classes {
        let [low, high] = halves(block);
        // SAFETY: this module is compiled only with NEON.
        unsafe {
            let escapes = |bytes| vceqq_u8(bytes, look_up(&ESCAPES, bytes));
            Classes {
                backslashes: bit_mask(backslashes(low), backslashes(high)),
                quotes_and_controls: bit_mask(quotes_and_controls(low), quotes_and_controls(high)),
                escapes: bit_mask(escapes(low), escapes(high)),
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
        let [low, high] = halves(block);
        let [second, third, fourth] = squeeze::group_offsets(dropped);
        let (escaped, dropped) = (escaped.to_le_bytes(), dropped.to_le_bytes());
        // SAFETY: this module is compiled only with NEON. Each store writes 8 bytes at an offset
        // of at most 24, so it stays within `output`.
        unsafe {
            let translate = |bytes, group: usize| {
                let spread = vcombine_u8(vdup_n_u8(escaped[group]), vdup_n_u8(escaped[group + 1]));
                vbslq_u8(vtstq_u8(spread, load(&BITS)), look_up(&MEANINGS, bytes), bytes)
            };
            let pack = |bytes, group: usize| {
                vtbl1_u8(bytes, vcreate_u8(KEEP[usize::from(dropped[group])]))
            };
            let (low, high) = (translate(low, 0), translate(high, 2));
            let output = output.as_mut_ptr().cast::<u8>();
            vst1_u8(output, pack(vget_low_u8(low), 0));
            vst1_u8(output.add(second), pack(vget_high_u8(low), 1));
            vst1_u8(output.add(third), pack(vget_low_u8(high), 2));
            vst1_u8(output.add(fourth), pack(vget_high_u8(high), 3));
        }
    }
}

#[inline(always)]
fn load(block: &[u8; 16]) -> uint8x16_t {
    // SAFETY: this module is compiled only with NEON, and the load reads exactly `block`.
    unsafe { vld1q_u8(block.as_ptr()) }
}

#[inline(always)]
fn halves(block: &[u8; 32]) -> [uint8x16_t; 2] {
    let ([low, high], _) = block.as_chunks() else { unreachable!("32 is twice 16") };
    [load(low), load(high)]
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
