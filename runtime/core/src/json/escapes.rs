//! The content of a tape's strings and keys that have escapes. The others are slices of its text.

use std::ops::Range;

use super::error::JsonError;
use super::simd::{self, Scratch};
use super::token;

/// The syntax errors that a scan lets pass, and the offsets of the values in which it met them.
#[derive(Debug, Default)]
pub struct Tolerated {
    pub trailing_commas: Option<Vec<usize>>,
    pub raw_whitespace: Option<Vec<usize>>,
}

#[derive(Debug, Default)]
pub(super) struct Escapes {
    pub content: String,
    /// Where each key starts in the text, and where it is in `content`.
    pub keys: Vec<(usize, Range<usize>)>,
    pub has_lone_surrogates: bool,
}

impl Escapes {
    /// The content of the key whose quote is before `start`, if it has escapes.
    #[inline]
    pub fn key(&self, start: usize) -> Option<&str> {
        if self.keys.is_empty() {
            return None;
        }
        simd::unlikely();
        let found = self.keys.binary_search_by_key(&start, |(start, _)| *start).ok()?;
        Some(&self.content[self.keys[found].1.clone()])
    }

    /// Reads the key at `start`, which is not plain, and gives the offset after it.
    #[cold]
    pub fn read_key(
        &mut self,
        text: &str,
        start: usize,
        is_strict: bool,
        tolerated: &mut Tolerated,
    ) -> Result<usize, JsonError> {
        let (end, content) = self.read(text, start, is_strict, tolerated)?;
        self.keys.extend(content.map(|it| (start + 1, it)));
        Ok(end)
    }

    /// Reads the string at `start`, which is not plain. Gives the offset after it, and where it is
    /// in `content` unless it has a lone surrogate.
    #[cold]
    #[inline(never)]
    pub fn read(
        &mut self,
        text: &str,
        start: usize,
        is_strict: bool,
        tolerated: &mut Tolerated,
    ) -> Result<(usize, Option<Range<usize>>), JsonError> {
        let out = &mut self.content;
        let (kept, mut at) = (out.len(), start + 1);
        if let Some((content, length)) = simd::unescape(&text[at..], &mut Scratch::default()) {
            out.push_str(&content);
            return Ok((at + length, Some(kept..out.len())));
        }
        if !is_strict && let Some(end) = token::skip_string(text.as_bytes(), start) {
            self.has_lone_surrogates = true;
            return Ok((end, None));
        }
        // It is malformed. This finds how, and goes on if that is allowed.
        loop {
            let (end, _) = token::characters(text.as_bytes(), at);
            out.push_str(&token::unescaped(&text[at..end]));
            match (text.as_bytes().get(end), &mut tolerated.raw_whitespace) {
                (Some(b'"'), _) => return Ok((end + 1, Some(kept..out.len()))),
                (Some(&raw @ (b'\n' | b'\r' | b'\t')), Some(strings)) => {
                    if strings.last() != Some(&start) {
                        strings.push(start);
                    }
                    out.push(raw.into());
                }
                _ => return Err(token::string_error(text.as_bytes(), end)),
            }
            at = end + 1;
        }
    }
}
