//! A text that can be read a whole block at a time, up to its very end.
//!
//! Half of a usual call lies within a block of its end, so a branch on that could not be predicted.

use std::alloc::{Layout, alloc, handle_alloc_error};
use std::hint::select_unpredictable;
use std::mem::MaybeUninit;

use super::block::{Progress, specials, unlikely, widened};
use super::native;
use super::search::find_special;

pub(super) const BLOCK: usize = 32;

pub struct Padded<'a> {
    text: &'a str,
    /// The text from `end_start` on, and then zeros.
    end: [[u8; BLOCK]; 3],
    end_start: usize,
}

impl<'a> Padded<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(text: &'a str) -> Self {
        let end_start = text.len().saturating_sub(BLOCK);
        let end = [widened_block(&text.as_bytes()[end_start..]), [0; BLOCK], [0; BLOCK]];
        Self { text, end, end_start }
    }

    /// The bytes from `at` on, with zeros for those past the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn block(&self, at: usize) -> &[u8; BLOCK] {
        let [block @ .., _] = self.window(at);
        block
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn window(&self, at: usize) -> &[u8; BLOCK + 1] {
        if at > self.text.len() {
            unlikely();
            return &[0; BLOCK + 1];
        }
        let copy = self.end.as_flattened().as_ptr().wrapping_sub(self.end_start);
        let start = select_unpredictable(at < self.end_start, self.text.as_ptr(), copy);
        // SAFETY: before `end_start` the text has more than a block left. From there to the text's
        // length, `at - end_start` is at most one block, and `end` has three.
        unsafe { &*start.wrapping_add(at).cast() }
    }

    /// The offset of the first quote, backslash or control byte from `at` on, or else the length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find_special(&self, at: usize) -> usize {
        match specials(self.block(at), native::specials) {
            0 => find_special(self.text.as_bytes(), at + BLOCK),
            found => at + found.trailing_zeros() as usize,
        }
    }

    /// The block after the quote at `open`, and how many of its bytes are the string, if that is
    /// plain and fits. One block is both searched and copied, so nothing branches on the length.
    /// Otherwise it gives an offset before which the string has no special byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn short_content(&self, open: usize) -> Result<(&[u8; BLOCK], usize), usize> {
        if !self.is_quote(open) {
            return Err(open);
        }
        let block = self.block(open + 1);
        let found = specials(block, native::specials);
        // Long strings cannot be predicted, and this tells of one sooner than the test below.
        if found == 0 && !self.is_quote(open + 1 + BLOCK) {
            return Err(open + 1 + BLOCK);
        }
        let length = found.trailing_zeros() as usize;
        let end = open + 1 + length;
        if self.is_quote(end) { Ok((block, length)) } else { Err(end) }
    }

    /// The content of the string at `open`, if it is plain and fits a block.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn short_string(&self, open: usize) -> Result<String, usize> {
        let (block, length) = self.short_content(open)?;
        // SAFETY: these are the bytes of `text` between two quotes.
        Ok(unsafe { owned([block], length) })
    }

    /// As [`Padded::short_string`] for two blocks, which pays where lengths cannot be predicted.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn medium_string(&self, open: usize) -> Result<String, usize> {
        if !self.is_quote(open) {
            return Err(open);
        }
        let blocks = [self.block(open + 1), self.block(self.text.len().min(open + 1 + BLOCK))];
        let found = |index: usize| u64::from(specials(blocks[index], native::specials));
        let length = (found(0) | found(1) << BLOCK).trailing_zeros() as usize;
        let end = open + 1 + length;
        // SAFETY: these are the bytes of `text` between two quotes.
        if self.is_quote(end) { Ok(unsafe { owned(blocks, length) }) } else { Err(end) }
    }

    /// The content of the string at `open` and the offset past it, if the back end unescapes it in one step.
    #[inline]
    pub fn short_unescaped(&self, open: usize) -> Option<(String, usize)> {
        if !self.is_quote(open) {
            return None;
        }
        let mut block = [MaybeUninit::new(0); BLOCK];
        let Progress { read, written } = native::unescape_blocks(self.window(open + 1), &mut block);
        let close = open + 1 + read;
        // SAFETY: a back end writes no uninitialised byte. It has stopped between escapes, so it has
        // written the text between two quotes, with ASCII in place of ASCII.
        let content = || unsafe { owned([&*block.as_ptr().cast()], written) };
        self.is_quote(close).then(|| (content(), close + 1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_quote(&self, at: usize) -> bool {
        self.text.as_bytes().get(at) == Some(&b'"')
    }
}

/// A copy by half blocks, so nothing branches on the length.
///
/// # Safety
/// `blocks` have at least `length` bytes, which are UTF-8.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn owned<const N: usize>(blocks: [&[u8; BLOCK]; N], length: usize) -> String {
    let last = length.saturating_sub(1) & !15;
    // SAFETY: the layout is that of `last + 16` bytes, and no copy starts after `last`. The halves that
    // are not needed go there first, so in the end each of the others is in its place.
    unsafe {
        // `Vec::with_capacity` is a call of its own, which takes as long as all the rest.
        let layout = Layout::from_size_align_unchecked(last + 16, 1);
        let content = alloc(layout);
        if content.is_null() {
            handle_alloc_error(layout);
        }
        for half in (0..2 * N).rev() {
            let bytes = blocks[half / 2].as_ptr().add(half % 2 * 16);
            content.add(last.min(16 * half)).copy_from_nonoverlapping(bytes, 16);
        }
        String::from_raw_parts(content, length, last + 16)
    }
}

/// `text`, which must fit, and then zeros. All lengths from half a block on take one path.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn widened_block(text: &[u8]) -> [u8; BLOCK] {
    let (low, high) = match (text.first_chunk(), text.last_chunk()) {
        (Some(first), Some(last)) => {
            (*first, u128::from_le_bytes(*last).unbounded_shr(8 * (BLOCK - text.len()) as u32))
        }
        _ => (widened(text).to_le_bytes(), 0),
    };
    let mut bytes = [0; BLOCK];
    bytes[..16].copy_from_slice(&low);
    bytes[16..].copy_from_slice(&high.to_le_bytes());
    bytes
}

/// A bit for each byte that two blocks have alike.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn equal_bytes(one: &[u8; BLOCK], other: &[u8; BLOCK]) -> u32 {
    let (([a, b], _), ([c, d], _)) = (one.as_chunks(), other.as_chunks()) else {
        unreachable!("32 is twice 16")
    };
    native::equal_bytes(a, c) | native::equal_bytes(b, d) << 16
}
