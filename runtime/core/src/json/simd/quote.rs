//! Writes a string with its escapes. Whole blocks are copied and then cut to size, so that few
//! branches depend on a length.

use super::block::{chunk_at, specials};
use super::native;
use super::padded::Padded;

/// The escape of each special byte, and last its length.
static ESCAPES: [[u8; 8]; 0x60] = {
    let (mut table, mut byte) = ([[0; 8]; 0x60], 0);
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
pub fn push_quoted(out: &mut String, text: &str) {
    let mut bytes = std::mem::take(out).into_bytes();
    if !push_short(&mut bytes, text.as_bytes()) {
        bytes = with_any(bytes, text);
    }
    // SAFETY: what was appended is `text` in quotes, with ASCII in place of some ASCII.
    std::mem::forget(std::mem::replace(out, unsafe { String::from_utf8_unchecked(bytes) }));
}

/// Most strings, and nearly all keys, are plain and have 4 to 16 bytes, which four words cover.
#[cfg_attr(not(debug_assertions), inline(always))]
fn push_short(out: &mut Vec<u8>, text: &[u8]) -> bool {
    let length @ 4..=16 = text.len() else { return false };
    let step = length / 8 * 4;
    let offsets = [0, step, length - 4 - step, length - 4];
    let mut words = [[0; 4]; 4];
    for (word, at) in words.iter_mut().zip(offsets) {
        let Some(&bytes) = chunk_at(text, at) else { return false };
        *word = bytes;
    }
    if chunk_at(words.as_flattened(), 0).is_none_or(|block| native::specials(block) != 0) {
        return false;
    }
    let start = out.len();
    out.extend_from_slice(&[b'"'; 32]);
    for (word, at) in words.iter().zip(offsets) {
        out[start..][1 + at % 16..][..4].copy_from_slice(word);
    }
    out.truncate(start + length + 2);
    true
}

#[inline(never)]
fn with_any(mut out: Vec<u8>, text: &str) -> Vec<u8> {
    let (padded, length) = (Padded::new(text), text.len());
    out.reserve(length + length / 8 + 34);
    out.push(b'"');
    for start in (0..length).step_by(32) {
        let (mut at, end) = (start, length.min(start + 32));
        let mut found = specials(padded.block(start), native::specials) & u32::MAX >> (start + 32 - end);
        while found != 0 {
            let special = start + found.trailing_zeros() as usize;
            push_cut(&mut out, padded.block(at), special - at);
            let escape = &ESCAPES[usize::from(text.as_bytes()[special])];
            push_cut(&mut out, escape, escape[7].into());
            (at, found) = (special + 1, found & (found - 1));
        }
        push_cut(&mut out, padded.block(at), end - at);
    }
    out.push(b'"');
    out
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn push_cut<const N: usize>(out: &mut Vec<u8>, block: &[u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(block);
    out.truncate(end);
}
