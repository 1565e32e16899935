//! Unescaping 32 bytes a step without a branch for each escape, where there are byte shuffles.
//!
//! A step replaces every backslash by what it would mean as the start of an escape. It then works
//! out which of them do start one, and squeezes out the bytes that follow those.

use std::mem::MaybeUninit;

use super::block::chunk_at;
use super::block::unlikely;
use super::block::{Output, Progress};

/// One bit for each byte of a block.
pub(super) struct Classes {
    pub(super) backslashes: u32,
    /// Quotes, control bytes, and backslashes before a byte that is not in [`ESCAPES`].
    pub(super) stops: u32,
}

/// What a processor brings to the algorithm.
pub(super) trait Shuffles: Copy {
    type Block;

    /// The first 32 bytes, with each backslash replaced by the next byte's entry in [`MEANINGS`].
    fn translate(self, window: &[u8; 33]) -> (Self::Block, Classes);

    /// Writes the bytes of `block` that are `kept` to the start of `output`.
    fn squeeze(self, block: Self::Block, kept: u32, output: &mut [MaybeUninit<u8>; 32]);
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

/// For the lower and the upper eight of 16 bytes, and each set of them to keep, the shuffle that
/// packs that set. The spare entry lets any other be loaded as 16 bytes.
pub(super) static PACKINGS: [[u64; 257]; 2] = {
    let (mut tables, mut kept) = ([[0; 257]; 2], 0);
    while kept < 256 {
        let mut byte = 8;
        while byte > 0 {
            byte -= 1;
            if kept >> byte & 1 == 1 {
                tables[0][kept] = tables[0][kept] << 8 | byte;
                tables[1][kept] = tables[1][kept] << 8 | (8 + byte);
            }
        }
        kept += 1;
    }
    tables
};

/// How many bytes are kept before a group of eight: at most 24 before the last.
#[inline(always)]
pub(super) fn kept_before(kept: u32, group: usize) -> usize {
    (kept & ((1 << (8 * group)) - 1)).count_ones() as usize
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
    // One if the last block ended on the backslash of an escape.
    let mut carry = 0;
    // A block never grows, so this much input has room.
    let input = &input[..input.len().min(output.len() + 1)];
    while let Some(window) = chunk_at(input, read) {
        // SAFETY: `written <= read`, and `read + 32 < input.len() <= output.len() + 1`.
        let room = unsafe { &mut *output.as_mut_ptr().add(written).cast() };
        let (block, classes) = shuffles.translate(window);
        let mut starts = classes.backslashes;
        // Few blocks have two backslashes in a row, and only those must wait for the block before.
        if starts & (starts << 1 | carry) != 0 {
            unlikely();
            starts = escape_starts(starts & !carry);
        }
        let kept = !(starts << 1 | carry);
        shuffles.squeeze(block, kept, room);
        let stops = classes.stops & kept;
        if stops != 0 {
            let stop = stops.trailing_zeros();
            let count = (kept & ((1 << stop) - 1)).count_ones();
            return Progress { read: read + stop as usize, written: written + count as usize };
        }
        written += kept.count_ones() as usize;
        read += 32;
        carry = starts >> 31;
    }
    Progress { read: read + carry as usize, written }
}
