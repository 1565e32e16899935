//! Unescaping 32 bytes a step without a branch for each escape, where there are byte shuffles.
//!
//! A step finds the backslashes that start an escape, translates the bytes after them, and
//! squeezes the backslashes out.

use std::mem::MaybeUninit;

use super::chunk_at;
use super::unescape::{Output, Progress};

/// One bit for each byte of a block.
pub(super) struct Classes {
    pub(super) backslashes: u32,
    pub(super) quotes_and_controls: u32,
    /// The bytes that are in [`ESCAPES`].
    pub(super) escapes: u32,
}

/// What a processor brings to the algorithm.
pub(super) trait Shuffles: Copy {
    fn classify(self, block: &[u8; 32]) -> Classes;

    /// Writes the bytes of `block` that are not `dropped` to the start of `output`, with
    /// [`MEANINGS`] in place of those that are `escaped`.
    fn squeeze(
        self,
        block: &[u8; 32],
        escaped: u32,
        dropped: u32,
        output: &mut [MaybeUninit<u8>; 32],
    );
}

/// The bytes that may follow a backslash, each at the index that its two nibbles fold to.
/// `f` would share the quote's index, so it is left to the caller, like `u`.
pub(super) const ESCAPES: [u8; 16] = by_folded_nibbles(b"\"\\/bnrt");
/// What each of them stands for.
pub(super) const MEANINGS: [u8; 16] = by_folded_nibbles(b"\"\\/\x08\n\r\t");

const fn by_folded_nibbles(values: &[u8; 7]) -> [u8; 16] {
    // A zero folds to the quote's index, so no byte equals an unused entry.
    let (mut table, mut index) = ([0; 16], 0);
    while index < values.len() {
        let escape = b"\"\\/bnrt"[index];
        table[((escape ^ escape >> 4) & 0x0f) as usize] = values[index];
        index += 1;
    }
    table
}

/// For each set of dropped bytes in a group of eight, the shuffle that packs the others.
pub(super) static KEEP: [u64; 256] = {
    let (mut table, mut dropped) = ([0; 256], 0);
    while dropped < 256 {
        let mut byte = 8;
        while byte > 0 {
            byte -= 1;
            if dropped >> byte & 1 == 0 {
                table[dropped] = table[dropped] << 8 | byte;
            }
        }
        dropped += 1;
    }
    table
};

/// Where the second, third and fourth groups of eight start once packed: at most 8, 16 and 24.
#[inline(always)]
pub(super) fn group_offsets(dropped: u32) -> [usize; 3] {
    let kept = |before: u32| (!dropped & ((1 << before) - 1)).count_ones() as usize;
    [kept(8), kept(16), kept(24)]
}

/// The backslashes that start an escape: in each run, the first, the third and so on.
#[inline(always)]
fn escape_starts(backslashes: u32) -> u32 {
    const EVEN: u32 = 0x5555_5555;
    let run_starts = backslashes & !(backslashes << 1);
    // Adding a run's first bit clears the run, which picks out those that start on an even bit.
    let in_even_runs = backslashes & !backslashes.wrapping_add(run_starts & EVEN);
    backslashes & (in_even_runs ^ !EVEN)
}

/// Unescapes whole blocks, up to a closing quote, a control byte or an escape that it does not know.
#[inline(always)]
pub(super) fn unescape_blocks(
    shuffles: impl Shuffles,
    input: &[u8],
    output: &mut Output,
) -> Progress {
    let (mut read, mut written) = (0, 0);
    // One if the last block ended in the middle of an escape.
    let mut carry = 0;
    while let (Some(block), Some(room)) =
        (chunk_at(input, read), output[written..].first_chunk_mut())
    {
        let classes = shuffles.classify(block);
        let starts = escape_starts(classes.backslashes & !carry);
        let escaped = starts << 1 | carry;
        shuffles.squeeze(block, escaped, starts, room);
        let stops = (classes.quotes_and_controls & !escaped) | (escaped & !classes.escapes);
        if stops != 0 {
            let stop = stops.trailing_zeros();
            written += (!starts & ((1 << stop) - 1)).count_ones() as usize;
            read += stop as usize;
            carry = escaped >> stop & 1;
            break;
        }
        written += (!starts).count_ones() as usize;
        read += 32;
        carry = starts >> 31;
    }
    // An escape that was begun is handed back whole.
    Progress { read: read - carry as usize, written }
}
