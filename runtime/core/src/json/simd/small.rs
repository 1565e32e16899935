//! A string that is kept inline when it is short.
//!
//! `compact_str` 0.9 holds 24 bytes, which is too few for a provider's call id, and copies an exact
//! length. With it, decoding an order with many short strings took 13% more instructions, and
//! running a Chat Completions response 1% to 6% more.

use std::borrow::Cow;
use std::num::NonZeroU64;
use std::ops::Range;

use super::block::unlikely;
use super::block::{chunk_at, widened};
use super::native;

const INLINE: usize = 32;

/// An immutable string that allocates only past 32 bytes.
#[derive(Clone)]
pub struct SmallString(Repr);

#[derive(Clone)]
enum Repr {
    /// The `span` of `bytes` is UTF-8. The rest is whatever surrounded it and is never shown: a
    /// copy of fixed size is much quicker than an exact one.
    Inline {
        span: Span,
        bytes: Block,
    },
    Heap(String),
}

/// A start and an end in one word. Narrower fields would stall the wide reads that move the string.
#[derive(Clone, Copy)]
struct Span(NonZeroU64);

impl Span {
    #[inline(always)]
    const fn new(start: usize, end: usize) -> Self {
        Self(NonZeroU64::new((1 << 16 | start << 8 | end) as u64).expect("a bit is set"))
    }

    #[inline(always)]
    fn range(self) -> Range<usize> {
        let [end, start, ..] = self.0.get().to_le_bytes();
        start.into()..end.into()
    }
}

#[derive(Clone, Copy)]
#[repr(align(8))]
struct Block([u8; INLINE]);

impl SmallString {
    pub const INLINE: usize = INLINE;
    pub const EMPTY: Self = Self(Repr::Inline { span: Span::new(0, 0), bytes: Block([0; INLINE]) });

    /// The string at `open` and its length, if it is plain, fits inline, and is not near the end of
    /// `text`. One block is both searched and copied. Its second half is searched only if
    /// needed, where the string `is_likely_brief`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inline_at(text: &str, open: usize, is_likely_brief: bool) -> Option<(Self, usize)> {
        let window: &[u8; INLINE + 2] = chunk_at(text.as_bytes(), open)?;
        let [b'"', block @ .., _] = window else { return None };
        let mut found = native::specials(chunk_at(block, 0)?);
        if !is_likely_brief || found == 0 {
            found |= native::specials(chunk_at(block, 16)?) << 16;
        }
        let length = found.trailing_zeros() as usize;
        let inline = Repr::Inline { span: Span::new(0, length), bytes: Block(*block) };
        (window[1 + length] == b'"').then_some((Self(inline), length))
    }

    /// A copy of what lies between the quotes at `open` and `close`, if quotes are there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn between_quotes(text: &str, open: usize, close: usize) -> Option<Self> {
        // The caller has seen both quotes, so this is free, where checking two boundaries is not.
        let is_quote = |at| text.as_bytes().get(at) == Some(&b'"');
        if !is_quote(open) || !is_quote(close) || close <= open {
            return None;
        }
        let (start, length) = (open + 1, close - open - 1);
        if length > INLINE {
            return Some(Self(Repr::Heap(text.get(start..close)?.to_owned())));
        }
        if let Some(block) = chunk_at(text.as_bytes(), start) {
            return Some(Self(Repr::Inline { span: Span::new(0, length), bytes: Block(*block) }));
        }
        unlikely();
        let from = text.len().saturating_sub(INLINE);
        let bytes = text.as_bytes().last_chunk().map_or_else(|| padded(text), |last| Block(*last));
        Some(Self(Repr::Inline { span: Span::new(start - from, close - from), bytes }))
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Repr::Inline { span, bytes } => {
                let content = &bytes.0[span.range()];
                // SAFETY: these bytes are a whole `str`, or a part of one between two quotes, and
                // nothing changes them.
                unsafe { str::from_utf8_unchecked(content) }
            }
            Repr::Heap(text) => text,
        }
    }

    pub fn into_string(self) -> String {
        match self.0 {
            Repr::Inline { .. } => self.as_str().to_owned(),
            Repr::Heap(text) => text,
        }
    }
}

/// `text` must fit.
fn padded(text: &str) -> Block {
    let (low, high) = match text.as_bytes().split_first_chunk() {
        Some((first, rest)) => (*first, widened(rest)),
        None => (widened(text.as_bytes()).to_le_bytes(), 0),
    };
    let mut bytes = [0; INLINE];
    bytes[..16].copy_from_slice(&low);
    bytes[16..].copy_from_slice(&high.to_le_bytes());
    Block(bytes)
}

impl From<Cow<'_, str>> for SmallString {
    #[inline]
    fn from(text: Cow<'_, str>) -> Self {
        Self(match text {
            Cow::Borrowed(text) if text.len() <= INLINE => {
                Repr::Inline { span: Span::new(0, text.len()), bytes: padded(text) }
            }
            text => Repr::Heap(text.into_owned()),
        })
    }
}

impl From<&str> for SmallString {
    #[inline]
    fn from(text: &str) -> Self {
        Cow::Borrowed(text).into()
    }
}

impl std::fmt::Debug for SmallString {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.as_str().fmt(formatter)
    }
}
