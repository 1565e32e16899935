//! A string that is kept inline when it is short.

use std::borrow::Cow;
use std::num::NonZeroU64;
use std::ops::Range;

use super::chunk_at;

const INLINE: usize = 32;

/// An immutable string that allocates only past 32 bytes.
#[derive(Clone)]
pub(crate) struct SmallString(Repr);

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
    pub(crate) const EMPTY: Self =
        Self(Repr::Inline { span: Span::new(0, 0), bytes: Block([0; INLINE]) });

    /// A copy of `text[start..end]`, if that is a slice of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn slice(text: &str, start: usize, end: usize) -> Option<Self> {
        let content = text.get(start..end)?;
        if content.len() > INLINE {
            return Some(Self(Repr::Heap(content.to_owned())));
        }
        let from = start.min(text.len().saturating_sub(INLINE));
        let bytes = match chunk_at(text.as_bytes(), from) {
            Some(block) => Block(*block),
            None => padded(text),
        };
        Some(Self(Repr::Inline { span: Span::new(start - from, end - from), bytes }))
    }

    #[inline]
    pub(crate) fn as_str(&self) -> &str {
        match &self.0 {
            Repr::Inline { span, bytes } => {
                let content = &bytes.0[span.range()];
                // SAFETY: these bytes were copied from a `str`, and nothing changes them.
                unsafe { str::from_utf8_unchecked(content) }
            }
            Repr::Heap(text) => text,
        }
    }

    pub(crate) fn into_string(self) -> String {
        match self.0 {
            Repr::Inline { .. } => self.as_str().to_owned(),
            Repr::Heap(text) => text,
        }
    }
}

/// `text` must fit.
fn padded(text: &str) -> Block {
    let mut bytes = [0; INLINE];
    bytes[..text.len()].copy_from_slice(text.as_bytes());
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
