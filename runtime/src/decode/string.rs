//! Strings. One without escapes is a slice of the input; the others are left to `simd`.

use std::borrow::Cow;

use super::{Decoded, Reader, Stop};
use crate::decode::input::Input;
use crate::json::simd::unlikely;
use crate::json::simd::{self, Scratch, SmallString};

impl Reader<'_> {
    /// Reads a string and lends its content to `take`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn with_str<R>(&mut self, take: impl FnOnce(Cow<'_, str>) -> R) -> Decoded<R> {
        let (taken, end) = self.input.with_str(self.at, take).ok_or(Stop)?;
        self.at = end;
        Ok(taken)
    }

    #[inline]
    pub(super) fn string(&mut self) -> Decoded<String> {
        if let Some(text) = simd::short_string(self.input.0, self.at) {
            self.at += text.len() + 2;
            return Ok(text);
        }
        let (text, end) = self.input.long_string(self.at).ok_or(Stop)?;
        self.at = end;
        Ok(text)
    }

    /// Reads a string of `least..=most` code points.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn small_string(&mut self, least: usize, most: usize) -> Decoded<SmallString> {
        let (input, open) = (self.input, self.at);
        let is_short = most <= SmallString::INLINE;
        if let Some((text, length)) = SmallString::inline_at(input.0, open, is_short)
            && (settles(length, least, most)
                // A short code has too few bytes to be sure of its least length.
                || least > 1
                    && (least..=most).contains(&length)
                    && text.as_str().as_bytes()[..least].is_ascii())
        {
            self.at += length + 2;
            return Ok(text);
        }
        if !is_short
            && let Some(close) = input.plain_end(open)
            && settles(close - open - 1, least, most)
        {
            self.at = close + 1;
            return SmallString::between_quotes(input.0, open, close).ok_or(Stop);
        }
        unlikely();
        let (text, end) = input.counted_string(open, least, most).ok_or(Stop)?;
        self.at = end;
        Ok(text)
    }
}

impl Input<'_> {
    /// The offset of the closing quote, if a string without escapes is at `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_end(self, at: usize) -> Option<usize> {
        if self.byte(at) != b'"' {
            return None;
        }
        let end = simd::find_special(self.bytes(), at + 1);
        (self.byte(end) == b'"').then_some(end)
    }

    /// What `take` makes of the content of the string at `at`, and the offset past the string.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn with_str<R>(
        self,
        at: usize,
        take: impl FnOnce(Cow<'_, str>) -> R,
    ) -> Option<(R, usize)> {
        let Some(end) = self.plain_end(at) else {
            unlikely();
            return self.with_escaped(at, take);
        };
        Some((take(Cow::Borrowed(self.0.get(at + 1..end)?)), end + 1))
    }

    #[inline(never)]
    fn long_string(self, at: usize) -> Option<(String, usize)> {
        if let Some(text) = simd::medium_string(self.0, at) {
            let end = at + text.len() + 2;
            return Some((text, end));
        }
        self.with_str(at, |content| content.into_owned())
    }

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

    #[inline(never)]
    fn counted_string(self, at: usize, least: usize, most: usize) -> Option<(SmallString, usize)> {
        let fits = |content: &str| {
            settles(content.len(), least, most) || (least..=most).contains(&content.chars().count())
        };
        if let Some(close) = self.plain_end(at) {
            if !settles(close - at - 1, least, most) {
                self.0.get(at + 1..close).filter(|content| fits(content))?;
            }
            return Some((SmallString::between_quotes(self.0, at, close)?, close + 1));
        }
        let (text, end) =
            self.with_escaped(at, |content| fits(&content).then(|| content.into()))?;
        Some((text?, end))
    }
}

/// Whether any text of that many bytes has `least..=most` code points.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn settles(bytes: usize, least: usize, most: usize) -> bool {
    bytes <= most && bytes >= least.saturating_mul(4).saturating_sub(3)
}
