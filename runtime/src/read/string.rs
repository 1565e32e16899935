//! Strings. One without escapes is a slice of the input; the others are left to `simd`.

use std::borrow::Cow;

use super::simd::{self, Scratch, SmallString};
use super::{Decoded, Reader, Stop, require};

impl Reader<'_> {
    /// Where the string's content starts, and where it ends if it has no escapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scan_string(&self) -> Decoded<(usize, Option<usize>)> {
        require(self.peek() == b'"')?;
        let start = self.at + 1;
        let end = simd::find_special(self.bytes(), start);
        Ok((start, (self.byte_at(end) == b'"').then_some(end)))
    }

    /// Reads a string and lends its content to `take`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn with_str<R>(&mut self, take: impl FnOnce(Cow<'_, str>) -> R) -> Decoded<R> {
        let (start, Some(end)) = self.scan_string()? else { return self.with_escaped(take) };
        self.at = end + 1;
        Ok(take(Cow::Borrowed(self.text.get(start..end).ok_or(Stop)?)))
    }

    // Out of line, so that the scratch buffer is never part of a recursive decoder's frame.
    #[inline(never)]
    fn with_escaped<R>(&mut self, take: impl FnOnce(Cow<'_, str>) -> R) -> Decoded<R> {
        let mut scratch = Scratch::new();
        let rest = self.text.get(self.at + 1..).ok_or(Stop)?;
        let (content, length) = simd::unescape(rest, &mut scratch).ok_or(Stop)?;
        self.at += 1 + length;
        Ok(take(content))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn string(&mut self) -> Decoded<String> {
        self.with_str(|content| content.into_owned())
    }

    /// Reads a string of `least..=most` code points.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn small_string(&mut self, least: usize, most: usize) -> Decoded<SmallString> {
        if let (start, Some(end)) = self.scan_string()?
            && settles(end - start, least, most)
        {
            self.at = end + 1;
            return SmallString::slice(self.text, start, end).ok_or(Stop);
        }
        self.counted_string(least, most)
    }

    #[inline(never)]
    fn counted_string(&mut self, least: usize, most: usize) -> Decoded<SmallString> {
        self.with_str(|content| {
            let fits = settles(content.len(), least, most)
                || (least..=most).contains(&content.chars().count());
            require(fits).map(|()| SmallString::from(content))
        })?
    }
}

/// Whether any text of that many bytes has `least..=most` code points.
#[cfg_attr(not(debug_assertions), inline(always))]
fn settles(bytes: usize, least: usize, most: usize) -> bool {
    bytes <= most && bytes.div_ceil(4) >= least
}

/// The offset just past the string that opens at `at`, which is not validated.
pub(super) fn skip_string(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = simd::find_special(bytes, at + 1);
        match bytes.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 1,
            _ => {}
        }
    }
}
