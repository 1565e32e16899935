//! A string that is kept inline when it is short.
//!
//! `compact_str` 0.9 holds 24 bytes, which is too few for a provider's call id, and copies an exact
//! length. With it, decoding an order with many short strings took 13% more instructions, and
//! running a Chat Completions response 1% to 6% more.

use std::borrow::Cow;
use std::num::NonZeroU64;

use super::padded::{Padded, widened_block};

const INLINE: usize = 32;

/// An immutable string that copies up to 32 bytes without allocating.
#[derive(Clone)]
pub struct SmallString(Repr);

#[derive(Clone)]
enum Repr {
    /// `bytes` start with UTF-8. The rest is whatever followed it, and is never shown: a
    /// copy of fixed size is much quicker than an exact one.
    Inline {
        length: Length,
        bytes: Block,
    },
    Heap(String),
}

/// A whole word, since a narrower field would stall the wide reads that move the string.
#[derive(Clone, Copy)]
struct Length(NonZeroU64);

impl Length {
    #[inline(always)]
    const fn new(length: usize) -> Self {
        Self(NonZeroU64::new(1 << 8 | length as u64).expect("a bit is set"))
    }
}

#[derive(Clone, Copy)]
#[repr(align(8))]
struct Block([u8; INLINE]);

impl SmallString {
    pub const INLINE: usize = INLINE;
    pub const EMPTY: Self =
        Self(Repr::Inline { length: Length::new(0), bytes: Block([0; INLINE]) });

    /// The string at `open` and its length, if it is plain and fits inline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inline_at(text: &Padded<'_>, open: usize) -> Result<(Self, usize), usize> {
        let (block, length) = text.short_content(open)?;
        Ok((Self(Repr::Inline { length: Length::new(length), bytes: Block(*block) }), length))
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Repr::Inline { length, bytes } => {
                let content = &bytes.0[..usize::from(length.0.get() as u8)];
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

impl From<Cow<'_, str>> for SmallString {
    #[inline]
    fn from(text: Cow<'_, str>) -> Self {
        Self(match text {
            Cow::Borrowed(text) if text.len() <= INLINE => Repr::Inline {
                length: Length::new(text.len()),
                bytes: Block(widened_block(text.as_bytes())),
            },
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
