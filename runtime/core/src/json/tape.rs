//! A JSON value as a flat list of entries in text order, which borrows the text. It is filled
//! without recursion. The checker reads it through `Instance`, and providers through `Part`.

use std::cell::Cell;
use std::collections::HashSet;
use std::mem::{replace, take};
use std::ops::Range;

use super::error::{JsonError, Syntax};
use super::scan::{Next, Scanner};
use super::simd::{self, Scratch, Specials};
use super::{Limit, Limits, MAX_DEPTH, token};

/// Enough for a response with one call.
const FIRST_ENTRIES: usize = 48;

/// The most room for entries, and for unescaped text, that a thread keeps between tapes.
const KEPT_ENTRIES: usize = 8 * FIRST_ENTRIES;
const KEPT_BYTES: usize = 16 << 10;

thread_local! {
    /// The last tape's buffers. Allocating them is a tenth of the time of a small response.
    static SPARE: Cell<(Vec<Entry>, String)> = const { Cell::new((Vec::new(), String::new())) };
}

/// A value, with its key if it is a member. A container is followed by its content.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    /// The key as it is written, without its quotes. Both are 0 if there is none.
    pub key_start: u32,
    pub key_len: u32,
    pub start: u32,
    pub end: u32,
    /// The entry after this value. While a container is open, the container around it.
    pub next: u32,
    /// Where in [`Buffers::unescaped`] the content of a string with escapes starts.
    content: u32,
    /// The length of that content, or after a strict scan a container's number of items or members.
    pub(super) len: u32,
    /// The value's first byte.
    pub first: u8,
}

/// The `len` of a string that has a lone surrogate, and so no content.
const ILL_FORMED: u32 = u32::MAX;

impl Entry {
    /// Stands for a value that is not in the text.
    pub const ABSENT: Self =
        Self { key_start: 0, key_len: 0, start: 0, end: 0, next: 0, content: 0, len: 0, first: 0 };

    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn key_span(&self) -> Range<usize> {
        self.key_start as usize..self.key_start as usize + self.key_len as usize
    }
}

#[derive(Debug)]
pub struct Tape<'a> {
    pub text: &'a str,
    buffers: Buffers,
    /// The `key_start` of each key that has escapes, and where its content is.
    escaped_keys: Vec<(u32, Range<usize>)>,
    has_lone_surrogates: bool,
    /// How many arrays and objects may be open at once in a strict scan.
    max_depth: usize,
}

#[derive(Debug)]
struct Buffers {
    entries: Vec<Entry>,
    /// The content of the strings that have escapes.
    unescaped: String,
}

impl Drop for Buffers {
    #[inline]
    fn drop(&mut self) {
        if self.entries.capacity() <= KEPT_ENTRIES && self.unescaped.capacity() <= KEPT_BYTES {
            self.entries.clear();
            self.unescaped.clear();
            // It fails only while the thread is ending.
            _ = SPARE.try_with(|it| it.set((take(&mut self.entries), take(&mut self.unescaped))));
        }
    }
}

/// The syntax errors that a scan lets pass, and the offsets of the values in which it met them.
#[derive(Debug, Default)]
pub struct Slips {
    pub trailing_commas: Option<Vec<usize>>,
    pub raw_whitespace: Option<Vec<usize>>,
}

impl<'a> Tape<'a> {
    #[inline]
    pub fn new(text: &'a str) -> Self {
        Self::with_depth(text, MAX_DEPTH)
    }

    #[inline]
    pub fn with_depth(text: &'a str, max_depth: usize) -> Self {
        let (entries, unescaped) = SPARE.try_with(Cell::take).unwrap_or_default();
        let buffers = Buffers { entries, unescaped };
        Self { text, buffers, escaped_keys: Vec::new(), has_lone_surrogates: false, max_depth }
    }

    #[inline]
    pub fn entries(&self) -> &[Entry] {
        &self.buffers.entries
    }

    /// The entries directly inside the one at `index`, up to `end`, each with its own index.
    #[inline]
    pub fn children(
        &self,
        index: usize,
        end: u32,
    ) -> impl Iterator<Item = (usize, &Entry)> + Clone {
        let (inside, mut next) = (&self.entries()[..end as usize], index + 1);
        std::iter::from_fn(move || {
            let entry = inside.get(next)?;
            Some((replace(&mut next, entry.next as usize), entry))
        })
    }

    #[inline]
    pub fn has_escaped_keys(&self) -> bool {
        !self.escaped_keys.is_empty()
    }

    /// The content of a member's key. One with a lone surrogate is given as it is written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(&self, entry: &Entry) -> &str {
        self.escaped_key(entry).unwrap_or_else(|| &self.text[entry.key_span()])
    }

    /// The content of a member's key, if that has escapes.
    #[inline]
    pub fn escaped_key(&self, entry: &Entry) -> Option<&str> {
        if !self.has_escaped_keys() {
            return None;
        }
        simd::unlikely();
        let found = self.escaped_keys.binary_search_by_key(&entry.key_start, |(start, _)| *start);
        Some(&self.buffers.unescaped[self.escaped_keys[found.ok()?].1.clone()])
    }

    /// The content of a string, unless it has a lone surrogate.
    #[inline]
    pub fn string(&self, entry: &Entry) -> Option<&str> {
        let content = entry.content as usize;
        match entry.len {
            0 => Some(&self.text[entry.start as usize + 1..entry.end as usize - 1]),
            ILL_FORMED => None,
            len => Some(&self.buffers.unescaped[content..content + len as usize]),
        }
    }

    /// Whether one of these entries is a string with a lone surrogate.
    #[inline]
    pub fn has_lone_surrogate(&self, entries: Range<usize>) -> bool {
        let is_ill_formed = |entry: &Entry| entry.len == ILL_FORMED;
        self.has_lone_surrogates
            && self.entries().get(entries).is_some_and(|all| all.iter().any(is_ill_formed))
    }

    /// Replaces the entries with those of the value at `offset`, and gives the offset after it.
    /// After an error the tape must not be walked.
    pub fn scan(
        &mut self,
        offset: usize,
        limits: Limits,
        slips: &mut Slips,
    ) -> Result<usize, JsonError> {
        self.buffers.entries.clear();
        self.buffers.unescaped.clear();
        self.escaped_keys.clear();
        self.fill::<true>(offset, limits, slips)
    }

    /// Scans the whole text as one value.
    pub fn scan_all(&mut self, limits: Limits, slips: &mut Slips) -> Result<(), JsonError> {
        let end = self.scan(0, limits, slips)?;
        self.expect_end(end)
    }

    /// Scans the whole text into a new tape, for its grammar alone: any depth, repeated keys and
    /// lone surrogates pass. No `Instance` can be read from it.
    #[inline(never)]
    pub fn scan_leniently(&mut self, values: usize) -> Result<(), JsonError> {
        let end =
            self.fill::<false>(0, Limits { values, ..Limits::NONE }, &mut Slips::default())?;
        self.expect_end(end)
    }

    #[inline]
    fn expect_end(&self, at: usize) -> Result<(), JsonError> {
        let end = token::skip_space(self.text, at);
        if end == self.text.len() {
            Ok(())
        } else {
            Err(JsonError::Syntax(Syntax::TrailingText, end))
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill<const STRICT: bool>(
        &mut self,
        mut at: usize,
        limits: Limits,
        slips: &mut Slips,
    ) -> Result<usize, JsonError> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        // Entries hold 32-bit offsets.
        if text.len() > limits.bytes || text.len() >= u32::MAX as usize {
            return Err(JsonError::Limit(Limit::Bytes));
        }
        self.buffers.entries.reserve(FIRST_ENTRIES);
        let (mut scanner, mut specials) = (Scanner::BeforeValue, Specials::new(bytes));
        let (mut open, mut closer, mut depth) = (u32::MAX, b']', 0);
        loop {
            let mut entry = Entry::ABSENT;
            let first = match scanner.next(text, &mut at, closer) {
                Some(Next::Value(first)) => first,
                Some(Next::Key) => {
                    let start = at + 1;
                    at = match specials.find(start) {
                        end if bytes.get(end) == Some(&b'"') => end + 1,
                        _ => self.unescape_key(start, STRICT, slips)?,
                    };
                    (entry.key_start, entry.key_len) = (start as u32, (at - 1 - start) as u32);
                    scanner.value(text, &mut at).ok_or_else(|| scanner.error(text, at, closer))?
                }
                end => {
                    if end.is_none() {
                        self.allow_trailing_comma(scanner.error(text, at, closer), open, slips)?;
                    }
                    (at, depth) = (at + 1, depth - 1);
                    open = self.close::<STRICT>(open as usize, at)?;
                    let Some(outer) = self.entries().get(open as usize) else { return Ok(at) };
                    (closer, scanner) = (closer_of(outer.first), Scanner::AfterValue);
                    continue;
                }
            };
            let index = self.buffers.entries.len();
            if index == limits.values {
                return Err(JsonError::Limit(Limit::Values));
            }
            self.buffers.entries.push(Entry {
                first,
                start: at as u32,
                next: index as u32 + 1,
                ..entry
            });
            at = if first == b'"' {
                match specials.find(at + 1) {
                    end if bytes.get(end) == Some(&b'"') => end + 1,
                    _ => self.unescape_value(index, STRICT, slips)?,
                }
            } else if let b'[' | b'{' = first {
                if STRICT && depth == self.max_depth {
                    return Err(JsonError::Limit(Limit::Depth));
                }
                self.buffers.entries[index].next = replace(&mut open, index as u32);
                (at, depth) = (at + 1, depth + 1);
                (closer, scanner) = (closer_of(first), Scanner::AfterBracket);
                continue;
            } else {
                token::scalar(bytes, at, first).ok_or_else(|| token::scalar_error(bytes, at))?
            };
            self.buffers.entries[index].end = at as u32;
            if index == 0 {
                return Ok(at);
            }
        }
    }

    /// Notes `error` for the container at `index`, if it is a trailing comma and those may pass.
    #[cold]
    fn allow_trailing_comma(
        &self,
        error: JsonError,
        index: u32,
        slips: &mut Slips,
    ) -> Result<(), JsonError> {
        let is_comma = matches!(error, JsonError::Syntax(Syntax::TrailingComma, _));
        let noted = slips.trailing_commas.as_mut().filter(|_| is_comma).ok_or(error)?;
        noted.push(self.entries()[index as usize].start as usize);
        Ok(())
    }

    /// Ends the container at `index`, and gives the one around it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close<const STRICT: bool>(&mut self, index: usize, end: usize) -> Result<u32, JsonError> {
        let next = self.entries().len() as u32;
        let container = &mut self.buffers.entries[index];
        container.end = end as u32;
        let outer = replace(&mut container.next, next);
        if STRICT {
            self.buffers.entries[index].len = self.children(index, next).count() as u32;
            if let Some(member) = self.repeated_key(index) {
                return Err(JsonError::DuplicateKey(member.key_start as usize - 1));
            }
        }
        Ok(outer)
    }

    fn repeated_key(&self, index: usize) -> Option<&Entry> {
        let object = Some(&self.entries()[index]).filter(|it| it.first == b'{' && it.len > 1)?;
        let mut members = self.children(index, object.next).map(|(_, member)| member);
        if object.len > 32 {
            let mut seen = HashSet::with_capacity(object.len as usize);
            return members.find(|member| !seen.insert(self.key(member)));
        }
        // A key is compared with the earlier ones only if one of them had the same bit.
        let mut bits = 0_u64;
        members.clone().find(|member| {
            let key = self.key(member);
            let bit = 1 << ((key.len() * 7 + key.bytes().next_back().map_or(0, usize::from)) % 64);
            let is_suspect = bits & bit != 0;
            bits |= bit;
            let mut earlier = members.clone().take_while(|other| other.start < member.start);
            is_suspect && earlier.any(|other| self.key(other) == key)
        })
    }

    /// Keeps the content of the string that the entry at `index` starts, and gives the offset after it.
    #[cold]
    fn unescape_value(
        &mut self,
        index: usize,
        is_strict: bool,
        slips: &mut Slips,
    ) -> Result<usize, JsonError> {
        let (end, content) =
            self.unescape(self.entries()[index].start as usize, is_strict, slips)?;
        self.has_lone_surrogates |= content.is_none();
        let entry = &mut self.buffers.entries[index];
        (entry.content, entry.len) =
            content.map_or((0, ILL_FORMED), |it| (it.start as u32, it.len() as u32));
        Ok(end)
    }

    /// The same for the key whose content is at `start`.
    #[cold]
    fn unescape_key(
        &mut self,
        start: usize,
        is_strict: bool,
        slips: &mut Slips,
    ) -> Result<usize, JsonError> {
        let (end, content) = self.unescape(start - 1, is_strict, slips)?;
        self.escaped_keys.extend(content.map(|it| (start as u32, it)));
        Ok(end)
    }

    /// Reads the string at `start`, which is not plain. Gives the offset after it, and where its
    /// content is kept unless it has a lone surrogate.
    #[inline(never)]
    fn unescape(
        &mut self,
        start: usize,
        is_strict: bool,
        slips: &mut Slips,
    ) -> Result<(usize, Option<Range<usize>>), JsonError> {
        let (text, out) = (self.text, &mut self.buffers.unescaped);
        let (kept, mut at) = (out.len(), start + 1);
        if let Some((content, length)) = simd::unescape(&text[at..], &mut Scratch::new()) {
            out.push_str(&content);
            return Ok((at + length, Some(kept..out.len())));
        }
        if !is_strict && let Some(end) = token::skip_string(text.as_bytes(), start) {
            return Ok((end, None));
        }
        // It is malformed. This finds how, and goes on if that is allowed.
        loop {
            let (end, _) = token::characters(text.as_bytes(), at);
            out.push_str(&token::unescaped(&text[at..end]));
            match (text.as_bytes().get(end), &mut slips.raw_whitespace) {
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

/// In ASCII, each closing bracket is two after its opening one.
#[inline]
fn closer_of(opener: u8) -> u8 {
    opener + 2
}
