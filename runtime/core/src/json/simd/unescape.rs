//! Turns a string with escapes into its content.
//!
//! The content is built on the stack, so that its size is known before anything is allocated.
//! One that outgrows the stack buffer moves to the heap a bufferful at a time.

use std::borrow::Cow;
use std::mem::MaybeUninit;

use super::block::{Output, Progress, chunk_at};
use super::native;

const CAPACITY: usize = 8192;
/// Enough for a back end to take a step.
const MARGIN: usize = 33;

/// The stack buffer.
pub struct Scratch([MaybeUninit<u8>; CAPACITY]);

impl Default for Scratch {
    #[inline(always)]
    fn default() -> Self {
        Self([const { MaybeUninit::uninit() }; CAPACITY])
    }
}

/// `text` starts just after an opening quote. Gives the string's content, and its length in `text`
/// with the closing quote; `None` if it is malformed.
pub fn unescape<'s>(text: &str, scratch: &'s mut Scratch) -> Option<(Cow<'s, str>, usize)> {
    unescape_with(native::unescape_blocks, text, scratch)
}

#[inline(always)]
pub(super) fn unescape_with<'s>(
    blocks: impl Fn(&[u8], &mut Output) -> Progress,
    text: &str,
    Scratch(buffer): &'s mut Scratch,
) -> Option<(Cow<'s, str>, usize)> {
    let input = text.as_bytes();
    let mut spilled = Vec::new();
    let (mut read, mut written) = (0, 0);
    'string: loop {
        if written > CAPACITY - MARGIN {
            // SAFETY: `written` only ever advances over bytes that were just written.
            spill(&mut spilled, unsafe { filled(&buffer[..written]) }, input.len() - read);
            written = 0;
        }
        let (rest, room) = (&input[read..], &mut buffer[written..]);
        let progress = if rest.len() < MARGIN {
            // The zeros stop the back end.
            let mut padded = [0; MARGIN];
            padded[..rest.len()].copy_from_slice(rest);
            blocks(&padded, room)
        } else {
            blocks(rest, room)
        };
        read += progress.read;
        written += progress.written;
        while written <= CAPACITY - MARGIN {
            let (encoded, size, length) = match *input.get(read)? {
                b'"' => break 'string,
                b'\\' => {
                    let (character, length) = escape(input, read)?;
                    let (encoded, size) = utf8(character);
                    (encoded, size, length)
                }
                ..b' ' => return None,
                // In text that is mostly `\u` escapes, a lone byte between them is not worth a block.
                byte if input.get(read + 1) == Some(&b'\\') => (byte.into(), 1, 1),
                _ => break,
            };
            buffer[written..written + 4]
                .copy_from_slice(&encoded.to_le_bytes().map(MaybeUninit::new));
            read += length;
            written += size;
        }
    }
    // SAFETY: as above.
    let last = unsafe { filled(&buffer[..written]) };
    // The content is `text` up to a quote, with each escape, which is ASCII, replaced by the UTF-8
    // of a whole character. So it is UTF-8 too.
    let content = if spilled.is_empty() {
        // SAFETY: `last` is the whole content.
        Cow::Borrowed(unsafe { str::from_utf8_unchecked(last) })
    } else {
        spill(&mut spilled, last, 0);
        spilled.shrink_to_fit();
        // SAFETY: `spilled` is the whole content.
        Cow::Owned(unsafe { String::from_utf8_unchecked(spilled) })
    };
    Some((content, read + 1))
}

/// # Safety
/// All of `bytes` must have been written.
unsafe fn filled(bytes: &Output) -> &[u8] {
    // SAFETY: the two types have one layout, and the caller vouches for the content.
    unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) }
}

/// Appends `bytes`. Grows by half, but never by more than the `unread` input could fill.
fn spill(heap: &mut Vec<u8>, bytes: &[u8], unread: usize) {
    if heap.capacity() - heap.len() < bytes.len() {
        heap.reserve_exact(bytes.len() + unread.min((heap.len() + bytes.len()) / 2));
    }
    heap.extend_from_slice(bytes);
}

/// The UTF-8 of `character`, first byte lowest, and its length. `char::encode_utf8` writes single
/// bytes, which stall the wider read that follows.
#[inline(always)]
fn utf8(character: char) -> (u32, usize) {
    let code = u32::from(character);
    let six = |shift: u32| 0x80 | (code >> shift & 0x3f);
    match code {
        0x800..0x1_0000 => (0xe0 | code >> 12 | six(6) << 8 | six(0) << 16, 3),
        ..0x80 => (code, 1),
        0x80..0x800 => (0xc0 | code >> 6 | six(0) << 8, 2),
        _ => (0xf0 | code >> 18 | six(12) << 8 | six(6) << 16 | six(0) << 24, 4),
    }
}

/// The character that the escape at `at` stands for, and the escape's length.
#[inline(always)]
pub fn escape(input: &[u8], at: usize) -> Option<(char, usize)> {
    if let Some(unit) = code_unit(input, at) {
        return char::from_u32(unit)
            .map(|character| (character, 6))
            .or_else(|| surrogate_pair(unit, code_unit(input, at + 6)?));
    }
    let byte = match *input.get(at + 1)? {
        byte @ (b'"' | b'\\' | b'/') => byte,
        b'b' => 0x08,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        _ => return None,
    };
    Some((char::from(byte), 2))
}

#[inline]
fn surrogate_pair(high: u32, low: u32) -> Option<(char, usize)> {
    let (0xd800..0xdc00, 0xdc00..0xe000) = (high, low) else { return None };
    Some((char::from_u32(0x1_0000 + ((high - 0xd800) << 10) + (low - 0xdc00))?, 12))
}

/// The value of the `\uXXXX` at `at`. A bad digit puts it past every character.
#[inline(always)]
fn code_unit(input: &[u8], at: usize) -> Option<u32> {
    static DIGITS: [i8; 256] = {
        let (mut table, mut byte) = ([-1; 256], 0);
        while byte < 256 {
            if let Some(digit) = (byte as u8 as char).to_digit(16) {
                table[byte] = digit as i8;
            }
            byte += 1;
        }
        table
    };
    let &[b'\\', b'u', a, b, c, d] = chunk_at(input, at)? else { return None };
    let digit = |byte: u8| i32::from(DIGITS[usize::from(byte)]) as u32;
    Some(digit(a) << 12 | digit(b) << 8 | digit(c) << 4 | digit(d))
}
