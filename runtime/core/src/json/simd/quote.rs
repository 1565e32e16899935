//! Writes a string with its escapes. Whole blocks are copied and then cut to size, so that few
//! branches depend on a length.

use std::ops::Range;

use super::block::{specials, unlikely};
use super::native;
use super::padded::BLOCK;

/// What each byte is written as, and last the length of that.
static SPELLINGS: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < table.len() {
        let digits = b"0123456789abcdef";
        let letter = match byte as u8 {
            0x08 => b'b',
            0x0c => b'f',
            b'\n' => b'n',
            b'\r' => b'r',
            b'\t' => b't',
            ..b' ' => b'u',
            itself => itself,
        };
        table[byte] = u64::from_le_bytes(match byte as u8 {
            b'"' | b'\\' | ..b' ' => {
                let length = if letter == b'u' { 6 } else { 2 };
                [b'\\', letter, b'0', b'0', digits[byte >> 4], digits[byte & 15], 0, length]
            }
            itself => [itself, 0, 0, 0, 0, 0, 0, 1],
        });
        byte += 1;
    }
    table
};

/// Up to this length, a byte at a time is quicker than setting up for blocks.
const FEW_BYTES: usize = 24;

/// Appends `text` as a JSON string.
#[inline]
pub fn push_quoted(out: &mut String, text: &str) {
    if !try_push_quoted(out, text, "") {
        push_other(out, text);
    }
}

/// Appends `text` as a JSON string and then `mark`, if it is plain, has 4 to 16 bytes and fits the
/// capacity. Most strings and nearly all keys do.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn try_push_quoted(out: &mut String, text: &str, mark: &str) -> bool {
    // SAFETY: both types are sixteen bytes.
    let block =
        |words: &[[u8; 4]; 4]| unsafe { std::mem::transmute::<[[u8; 4]; 4], [u8; 16]>(*words) };
    push_plain(out, text, mark, |words| native::specials(&block(words)) == 0)
}

/// As [`push_quoted`], for a text that [`try_push_quoted`] has left.
#[inline(never)]
pub fn push_other(out: &mut String, text: &str) {
    let specials = |blocks: &[_; 4]| blocks.iter().fold(0, |all, it| all | native::specials(it));
    if push_plain(out, text, "", |blocks| specials(blocks) == 0) {
        return;
    }
    if text.len() <= FEW_BYTES && out.capacity() - out.len() >= 6 * text.len() + 4 {
        // SAFETY: there is that much room.
        unsafe { push_bytewise(out, text) }
    } else {
        push_any(out, text);
    }
}

/// # Safety
/// `out` has room for six bytes for each of `text`, and four more.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn push_bytewise(out: &mut String, text: &str) {
    // SAFETY: each byte adds at most six, and its write reaches two further. What is kept is `text` in
    // quotes, with ASCII in place of some ASCII.
    unsafe {
        let bytes = out.as_mut_vec();
        let (target, mut end) = (bytes.as_mut_ptr(), bytes.len() + 1);
        target.add(end - 1).write(b'"');
        for byte in text.bytes() {
            end += spell(byte, target.add(end));
        }
        target.add(end).write(b'"');
        bytes.set_len(end + 1);
    }
}

/// Writes `byte` as it stands in a string, and gives the length of that.
///
/// # Safety
/// Eight bytes can be written at `target`.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn spell(byte: u8, target: *mut u8) -> usize {
    let spelling = SPELLINGS[usize::from(byte)];
    // SAFETY: the caller vouches for the room.
    unsafe { target.cast::<u64>().write_unaligned(spelling.to_le()) };
    (spelling >> 56) as usize
}

/// Appends a text that four words of `N` bytes cover, if `is_plain` finds nothing to escape in them.
#[cfg_attr(not(debug_assertions), inline(always))]
fn push_plain<const N: usize>(
    out: &mut String,
    text: &str,
    mark: &str,
    is_plain: impl Fn(&[[u8; N]; 4]) -> bool,
) -> bool {
    let length = text.len();
    if !(N..=4 * N).contains(&length) {
        return false;
    }
    let step = length / (2 * N) * N;
    let offsets = [0, step, length - N - step, length - N];
    // SAFETY: each word lies within `text`, and between them they cover it. They are written only
    // where `out` has room for them, two quotes and `mark`, so it gains only whole `str`s.
    unsafe {
        let word = |index: usize| text.as_ptr().add(offsets[index]).cast::<[u8; N]>().read();
        let words = [word(0), word(1), word(2), word(3)];
        if !is_plain(&words) || out.capacity() - out.len() < length + 2 + mark.len() {
            return false;
        }
        let (start, bytes) = (out.len(), out.as_mut_vec());
        let open = bytes.as_mut_ptr().add(start);
        open.write(b'"');
        for index in 0..4 {
            open.add(1 + offsets[index]).cast::<[u8; N]>().write(words[index]);
        }
        open.add(1 + length).write(b'"');
        open.add(2 + length).copy_from_nonoverlapping(mark.as_ptr(), mark.len());
        bytes.set_len(start + length + 2 + mark.len());
    }
    true
}

#[inline(never)]
fn push_any(out: &mut String, text: &str) {
    native::with_wide_vectors(
        #[inline(always)]
        || push_blockwise(out, text),
    );
}

#[inline(always)]
fn push_blockwise(out: &mut String, text: &str) {
    // Each step may read two blocks, so the last steps read a copy that has spaces after it.
    let (length, mut last) = (text.len(), [b' '; 3 * BLOCK]);
    let last_start = length.saturating_sub(BLOCK) / BLOCK * BLOCK;
    last[..length - last_start].copy_from_slice(&text.as_bytes()[last_start..]);
    // If growing panics, `out` must not end in half a character.
    let mut bytes = std::mem::take(out).into_bytes();
    // A step writes less than this past the text's end.
    let reach = length + BLOCK + 6;
    bytes.reserve(1 + reach + length / 8);
    bytes.push(b'"');
    // The byte at `at` goes to `shift + at`. Each escape adds up to five to the shift.
    let (mut shift, mut most) = (bytes.len(), bytes.capacity() - reach);
    let mut target = bytes.as_mut_ptr();
    let parts = [
        (text.as_ptr(), 0..last_start),
        (last.as_ptr().wrapping_sub(last_start), last_start..length),
    ];
    // SAFETY: each part's source has two blocks from the start of any step. No write passes the capacity,
    // since `shift <= most` before each escape. What is kept is `text` in quotes, with ASCII in place of some ASCII.
    unsafe {
        let block_at = |source: *const u8, at| &*source.wrapping_add(at).cast::<[u8; BLOCK]>();
        for (source, Range { mut start, end }) in parts {
            while start < end {
                let block = block_at(source, start);
                let mut found = specials(block, native::specials);
                target.add(shift + start).cast::<[u8; BLOCK]>().write(*block);
                while found != 0 {
                    let at = start + found.trailing_zeros() as usize;
                    if shift > most {
                        unlikely();
                        bytes.set_len(shift + at);
                        bytes.reserve(reach - at);
                        (most, target) = (bytes.capacity() - reach, bytes.as_mut_ptr());
                    }
                    shift += spell(*source.wrapping_add(at), target.add(shift + at)) - 1;
                    target
                        .add(shift + at + 1)
                        .cast::<[u8; BLOCK]>()
                        .write(*block_at(source, at + 1));
                    found &= found - 1;
                }
                start += BLOCK;
            }
        }
        target.add(shift + length).write(b'"');
        bytes.set_len(shift + length + 1);
        *out = String::from_utf8_unchecked(bytes);
    }
}
