//! Copying a short string of the input into a `String`, in blocks of a fixed size.

use super::block::chunk_at;
use super::native;

/// The content of the string at `open`, if it is plain and shorter than 16 bytes. One block is
/// both searched and copied, so nothing branches on the length.
#[inline]
pub fn short_string(text: &str, open: usize) -> Option<String> {
    let (bytes, start) = (text.as_bytes(), open.wrapping_add(1));
    if bytes.get(open) != Some(&b'"') {
        return None;
    }
    let (block, found) = match chunk_at(bytes, start) {
        Some(block) => (*block, native::specials(block)),
        None => {
            let last: &[u8; 16] = bytes.last_chunk()?;
            let skipped = start + 16 - bytes.len();
            let rest = u128::from_le_bytes(*last) >> (8 * (skipped % 16));
            (rest.to_le_bytes(), native::specials(last) >> skipped)
        }
    };
    let length = std::num::NonZero::new(found)?.trailing_zeros() as usize;
    if bytes.get(start + length) != Some(&b'"') {
        return None;
    }
    let mut content = Vec::with_capacity(block.len());
    content.extend_from_slice(&block);
    content.truncate(length);
    // SAFETY: these are the bytes of `text` between two quotes.
    Some(unsafe { String::from_utf8_unchecked(content) })
}

/// As [`short_string`], for 16 to 31 bytes, which two blocks cover between them.
#[inline]
pub fn medium_string(text: &str, open: usize) -> Option<String> {
    let rest = text.as_bytes().get(open..)?.strip_prefix(b"\"")?;
    let skipped = rest.len().checked_sub(16)?.min(16);
    let (head, tail) = (rest.first_chunk()?, chunk_at(rest, skipped)?);
    let length =
        (native::specials(head) | native::specials(tail) << skipped).trailing_zeros() as usize;
    if !(16..32).contains(&length) || rest.get(length) != Some(&b'"') {
        return None;
    }
    let mut content = Vec::with_capacity(32);
    content.extend_from_slice(head);
    content.extend_from_slice(&[0; 16]);
    content[skipped..skipped + 16].copy_from_slice(tail);
    content.truncate(length);
    // SAFETY: these are the bytes of `text` between two quotes.
    Some(unsafe { String::from_utf8_unchecked(content) })
}
