//! Strings. One without escapes is a slice of the input; the others are left to `simd`.

use std::borrow::Cow;

use super::{Decoded, Reader, Stop, require};
use crate::decode::input::Input;
use crate::json::simd::{self, Scratch, SmallString};

impl Reader<'_> {
    /// Reads a string and lends its content to `take`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn with_str<R>(&mut self, take: impl FnOnce(Cow<'_, str>) -> R) -> Decoded<R> {
        let (taken, end) = self.string_from(self.at + 1, take).ok_or(Stop)?;
        self.at = end;
        Ok(taken)
    }

    /// What `take` makes of the next string, which has no special byte before `plain_to`, and the
    /// offset past it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn string_from<R>(
        &self,
        plain_to: usize,
        take: impl FnOnce(Cow<'_, str>) -> R,
    ) -> Option<(R, usize)> {
        let Some(end) = self.plain_end(plain_to) else {
            return self.input.with_escaped(self.at, take);
        };
        Some((take(Cow::Borrowed(self.input.0.get(self.at + 1..end)?)), end + 1))
    }

    /// The offset of the closing quote, if a string without escapes is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_end(&self, plain_to: usize) -> Option<usize> {
        if self.peek() != b'"' {
            return None;
        }
        let end = self.padded.find_special(plain_to);
        (self.input.byte(end) == b'"').then_some(end)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn string(&mut self) -> Decoded<String> {
        self.string_after(self.padded.short_string(self.at))
    }

    /// Takes what a quick look has `found` of the next string, or goes on from where that ended.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn string_after(&mut self, found: Result<String, usize>) -> Decoded<String> {
        let plain_to = match found {
            Ok(text) => {
                self.at += text.len() + 2;
                return Ok(text);
            }
            Err(plain_to) => plain_to,
        };
        let (text, end) = self.long_string(plain_to).ok_or(Stop)?;
        self.at = end;
        Ok(text)
    }

    #[inline(never)]
    fn long_string(&self, plain_to: usize) -> Option<(String, usize)> {
        let own = |content: Cow<'_, str>| content.into_owned();
        if self.input.byte(plain_to) != b'\\' {
            return self.string_from(plain_to, own);
        }
        let may_be_short = plain_to < self.at + 32 && self.input.byte(plain_to + 1) != b'u';
        let short = if may_be_short { self.padded.short_unescaped(self.at) } else { None };
        short.or_else(|| self.input.with_escaped(self.at, own))
    }

    /// Reads a string of `least..=most` code points.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn small_string(&mut self, least: usize, most: usize) -> Decoded<SmallString> {
        let plain_to = match SmallString::inline_at(&self.padded, self.at) {
            Ok((text, length))
                if settles(length, least, most)
                    // A short code has too few bytes to be sure of its least length.
                    || least > 1
                        && (least..=most).contains(&length)
                        && text.as_str().as_bytes()[..least].is_ascii()
                    || (least..=most).contains(&count_chars(&self.input.0[self.at + 1..][..length])) =>
            {
                self.at += length + 2;
                return Ok(text);
            }
            Ok(_) => return Err(Stop),
            Err(plain_to) => plain_to,
        };
        // The rest are read as a `String`: moving a `SmallString` out of a call stalls on its stores.
        let may_be_long = most > SmallString::INLINE;
        let found = if may_be_long { self.padded.medium_string(self.at) } else { Err(plain_to) };
        let text = self.string_after(found)?;
        require(has_length(&text, least, most))?;
        Ok(Cow::<str>::Owned(text).into())
    }
}

impl Input<'_> {
    // Out of line, so that the scratch buffer is never part of a recursive decoder's frame.
    #[inline(never)]
    fn with_escaped<R>(
        self,
        at: usize,
        take: impl FnOnce(Cow<'_, str>) -> R,
    ) -> Option<(R, usize)> {
        let mut scratch = Scratch::default();
        let (content, length) = simd::unescape(self.0.get(at..)?.strip_prefix('"')?, &mut scratch)?;
        Some((take(content), at + 1 + length))
    }
}

/// Whether `text` has `least..=most` code points.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn has_length(text: &str, least: usize, most: usize) -> bool {
    settles(text.len(), least, most) || (least..=most).contains(&count_chars(text))
}

#[cold]
#[inline(never)]
fn count_chars(text: &str) -> usize {
    text.chars().count()
}

/// Whether any text of that many bytes has `least..=most` code points.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn settles(bytes: usize, least: usize, most: usize) -> bool {
    bytes <= most && bytes >= least.saturating_mul(4).saturating_sub(3)
}
