//! What every back end shares: loading a block, and copying blocks of plain text.

use std::mem::MaybeUninit;

/// The `N` bytes at `at`, if there are that many.
#[cfg_attr(not(debug_assertions), inline(always))]
pub const fn chunk_at<const N: usize>(bytes: &[u8], at: usize) -> Option<&[u8; N]> {
    // One comparison with a bound that the caller's loop keeps, where slicing takes two.
    if at < bytes.len().saturating_sub(N - 1) {
        // SAFETY: `at + N <= bytes.len()`, and an array of bytes needs no alignment.
        Some(unsafe { &*bytes.as_ptr().add(at).cast() })
    } else {
        None
    }
}

/// At most sixteen `bytes`, the first in the lowest place, and then zeros. Two overlapping reads
/// are quicker than a copy into a buffer, whose narrow stores would stall the wide read after it.
#[inline]
pub fn widened(bytes: &[u8]) -> u128 {
    let length = bytes.len();
    if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let high = u64::from_le_bytes(*last).unbounded_shr(8 * (16 - length) as u32);
        u128::from(u64::from_le_bytes(*first)) | u128::from(high) << 64
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let word = |four: &[u8; 4]| u64::from(u32::from_le_bytes(*four));
        (word(first) | word(last) << (8 * (length - 4))).into()
    } else {
        bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)).into()
    }
}

/// Whether `byte` cannot stand for itself in a string.
#[inline]
pub fn is_special(byte: u8) -> bool {
    const SPECIAL: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 256 {
            table[byte] = matches!(byte as u8, b'"' | b'\\' | ..b' ');
            byte += 1;
        }
        table
    };
    SPECIAL[usize::from(byte)]
}

pub(super) type Output = [MaybeUninit<u8>];

/// How far a back end got. It stops between escapes, and has filled `output[..written]` with what
/// `input[..read]` stands for.
#[derive(Debug, PartialEq)]
pub(super) struct Progress {
    pub(super) read: usize,
    pub(super) written: usize,
}

/// A bit for each special byte of `block`, from a back end's `half` for sixteen bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn specials(block: &[u8; 32], half: impl Fn(&[u8; 16]) -> u32) -> u32 {
    let ([low, high], _) = block.as_chunks() else { unreachable!("32 is twice 16") };
    half(low) | half(high) << 16
}

/// The back end without shuffles: copies whole blocks, up to the first special byte.
#[allow(dead_code, reason = "NEON always has shuffles")]
#[inline]
pub(super) fn copy_plain(
    input: &[u8],
    output: &mut Output,
    half: impl Fn(&[u8; 16]) -> u32,
) -> Progress {
    let mut at = 0;
    while let (Some(block), Some(room)) = (chunk_at(input, at), output[at..].first_chunk_mut()) {
        *room = block.map(MaybeUninit::new);
        let found = specials(block, &half);
        if found != 0 {
            at += found.trailing_zeros() as usize;
            break;
        }
        at += 32;
    }
    Progress { read: at, written: at }
}

/// Tells the compiler to move the path that calls this out of the way.
#[cold]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn unlikely() {}
