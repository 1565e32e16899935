//! Writes a string with its escapes. Whole blocks are copied and then cut to size, so that few
//! branches depend on a length.

use std::ops::Range;

use super::block::{is_special, unlikely};
use super::native;
use super::specials::{BLOCK, mask};

/// The escape of each special byte, and last its length.
static ESCAPES: [[u8; 8]; 128] = {
    let (mut table, mut byte) = ([[0; 8]; 128], 0);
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
        let length = if letter == b'u' { 6 } else { 2 };
        table[byte] = [b'\\', letter, b'0', b'0', digits[byte >> 4], digits[byte & 15], 0, length];
        byte += 1;
    }
    table
};

/// Appends `text` as a JSON string.
#[inline]
pub fn push_quoted(out: &mut String, text: &str) {
    push_quoted_and(out, text, "");
}

/// Appends `text` as a JSON string, and then `mark`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn push_quoted_and(out: &mut String, text: &str, mark: &str) {
    // SAFETY: both types are sixteen bytes.
    let block =
        |words: &[[u8; 4]; 4]| unsafe { std::mem::transmute::<[[u8; 4]; 4], [u8; 16]>(*words) };
    // Most strings, and nearly all keys, are plain and have 4 to 16 bytes.
    if !push_plain(out, text, mark, |words| native::specials(&block(words)) == 0) {
        push_other(out, text);
        out.push_str(mark);
    }
}

#[inline(never)]
fn push_other(out: &mut String, text: &str) {
    let specials = |blocks: &[_; 4]| blocks.iter().fold(0, |all, it| all | native::specials(it));
    if !push_plain(out, text, "", |blocks| specials(blocks) == 0)
        && !push_plain(out, text, "", |bytes| !bytes.iter().any(|&[byte]| is_special(byte)))
    {
        push_any(out, text);
    }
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
                let mut found = mask(block);
                target.add(shift + start).cast::<[u8; BLOCK]>().write(*block);
                while found != 0 {
                    let at = start + found.trailing_zeros() as usize;
                    if shift > most {
                        unlikely();
                        bytes.set_len(shift + at);
                        bytes.reserve(reach - at);
                        (most, target) = (bytes.capacity() - reach, bytes.as_mut_ptr());
                    }
                    let escape = &ESCAPES[usize::from(*source.wrapping_add(at) % 128)];
                    target.add(shift + at).cast::<[u8; 8]>().write(*escape);
                    shift += usize::from(escape[7]) - 1;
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
