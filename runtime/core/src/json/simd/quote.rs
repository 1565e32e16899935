//! Writes a string with its escapes. Whole blocks are copied and then cut to size, so that few
//! branches depend on a length.

use super::block::{is_special, specials};
use super::native;
use super::padded::BLOCK;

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
    // There is always room for the rest of the text and the quotes, and for a block beyond those.
    bytes.reserve(length + length / 8 + 2 + BLOCK);
    let mut spare = bytes.capacity() - bytes.len() - (length + 2 + BLOCK);
    // SAFETY: so no write passes the capacity, since an escape adds no more than is `spare`. The bytes
    // before `end` are `text` in quotes, with ASCII in place of some ASCII. `rest` has two blocks or more.
    unsafe {
        let mut end = bytes.as_mut_ptr().add(bytes.len());
        end = put(end, b"\"", 1);
        let mut start = 0;
        while start < length {
            let rest = if start < last_start {
                &text.as_bytes()[start..]
            } else {
                &last[start - last_start..]
            };
            let (block, count) = (&*rest.as_ptr().cast::<[u8; BLOCK]>(), BLOCK.min(length - start));
            let mut found = specials(block, native::specials);
            end = put(end, block, count);
            while found != 0 {
                let special = found.trailing_zeros() as usize;
                let escape = &ESCAPES[usize::from(block[special] % 128)];
                let (added, after) = (usize::from(escape[7]) - 1, count - special - 1);
                end = end.sub(after + 1);
                if spare < added {
                    bytes.set_len(end.offset_from_unsigned(bytes.as_ptr()));
                    let needed = length - (start + special) + 1 + BLOCK;
                    bytes.reserve(needed + added);
                    spare = bytes.capacity() - bytes.len() - needed;
                    end = bytes.as_mut_ptr().add(bytes.len());
                }
                end = put(
                    put(end, escape, added + 1),
                    &*rest.as_ptr().add(special + 1).cast::<[u8; BLOCK]>(),
                    after,
                );
                (spare, found) = (spare - added, found & (found - 1));
            }
            start += BLOCK;
        }
        bytes.set_len(put(end, b"\"", 1).offset_from_unsigned(bytes.as_ptr()));
        *out = String::from_utf8_unchecked(bytes);
    }
}

/// Writes all of `block`, and gives the end of the part that counts.
///
/// # Safety
/// There is room for `block` at `end`, and `count` is within it.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn put<const N: usize>(end: *mut u8, block: &[u8; N], count: usize) -> *mut u8 {
    // SAFETY: the caller vouches for both.
    unsafe {
        end.cast::<[u8; N]>().write(*block);
        end.add(count)
    }
}
