//! A JSON value as a flat list of entries in text order, which borrows the text. It is filled
//! without recursion. The checker reads it through `Instance`, and providers through `Part`.

use std::cell::Cell;
use std::collections::HashSet;
use std::mem::{replace, take};
use std::ops::Range;

use super::error::{JsonError, Syntax};
use super::escapes::{Escapes, Tolerated};
use super::scan::{Next, Scanner};
use super::simd::{self, Specials};
use super::{Limit, Limits, MAX_DEPTH, token};
use crate::spare;

/// Far more than the million values that one call may hold.
const MAX_LENIENT_VALUES: usize = 4_000_000;

/// Enough for a response with one call.
const FIRST_ENTRIES: usize = 48;

/// The most room for entries, and for unescaped text, that a thread keeps between tapes. It is enough
/// for a response that repeats a request's hundred tools.
const KEPT_ENTRIES: usize = 128 * FIRST_ENTRIES;
const KEPT_BYTES: usize = 64 << 10;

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
    /// Where in [`Escapes::content`] the content of a string with escapes starts.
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
    fn key_span(&self) -> Range<usize> {
        self.key_start as usize..self.key_start as usize + self.key_len as usize
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key<'t>(&self, text: &'t str, escapes: &'t Escapes) -> &'t str {
        escapes.key(self.key_start as usize).unwrap_or_else(|| &text[self.key_span()])
    }
}

#[derive(Debug)]
pub struct Tape<'a> {
    pub text: &'a str,
    buffers: Buffers,
    /// How many arrays and objects may be open at once in a strict scan.
    max_depth: usize,
}

#[derive(Debug)]
struct Buffers {
    /// Those past `len` are only room, which is quicker to overwrite than to push.
    entries: Vec<Entry>,
    len: usize,
    escapes: Escapes,
}

impl Drop for Buffers {
    #[inline]
    fn drop(&mut self) {
        let Self { entries, escapes: Escapes { content, .. }, .. } = self;
        if entries.len() <= KEPT_ENTRIES && content.capacity() <= KEPT_BYTES {
            content.clear();
            spare::keep(&SPARE, (take(entries), take(content)));
        }
    }
}

impl<'a> Tape<'a> {
    #[inline]
    pub fn new(text: &'a str) -> Self {
        Self::with_depth(text, MAX_DEPTH)
    }

    #[inline]
    pub fn with_depth(text: &'a str, max_depth: usize) -> Self {
        let (entries, content) = spare::take(&SPARE);
        let escapes = Escapes { content, ..Escapes::default() };
        Self { text, buffers: Buffers { entries, len: 0, escapes }, max_depth }
    }

    #[inline]
    pub fn entry(&self, index: usize) -> &Entry {
        &self.buffers.entries[index]
    }

    #[inline]
    pub fn entries(&self) -> &[Entry] {
        &self.buffers.entries[..self.buffers.len]
    }

    /// The index of one of its entries. That of [`Entry::ABSENT`] is past the end.
    #[inline]
    pub fn index_of(&self, entry: &Entry) -> usize {
        let first = self.buffers.entries.as_ptr().addr();
        std::ptr::from_ref(entry).addr().wrapping_sub(first) / size_of::<Entry>()
    }

    /// The entries directly inside the one at `index`, up to `end`, each with its own index.
    #[inline]
    pub fn children(
        &self,
        index: usize,
        end: u32,
    ) -> impl Iterator<Item = (usize, &Entry)> + Clone {
        children(&self.buffers.entries[..end as usize], index)
    }

    #[inline]
    pub fn has_escaped_keys(&self) -> bool {
        !self.buffers.escapes.keys.is_empty()
    }

    /// The content of a member's key. One with a lone surrogate is given as it is written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(&self, entry: &Entry) -> &str {
        entry.key(self.text, &self.buffers.escapes)
    }

    /// The content of a string, unless it has a lone surrogate.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string(&self, entry: &Entry) -> Option<&str> {
        let content = entry.content as usize;
        match entry.len {
            0 => Some(&self.text[entry.start as usize + 1..entry.end as usize - 1]),
            ILL_FORMED => None,
            len => Some(&self.buffers.escapes.content[content..content + len as usize]),
        }
    }

    /// Whether `entry` is or holds a string with a lone surrogate.
    #[inline]
    pub fn has_lone_surrogate(&self, entry: &Entry) -> bool {
        let inside =
            || self.entries().get(self.index_of(entry)..entry.next as usize).unwrap_or_default();
        self.buffers.escapes.has_lone_surrogates && inside().iter().any(|it| it.len == ILL_FORMED)
    }

    /// Replaces the entries with those of the value at `offset`, and gives the offset after it.
    /// After an error the tape must not be walked.
    pub fn scan(
        &mut self,
        offset: usize,
        limits: Limits,
        tolerated: &mut Tolerated,
    ) -> Result<usize, JsonError> {
        self.buffers.len = 0;
        // The limit is enforced when the room runs out.
        self.buffers.entries.truncate(limits.values);
        self.buffers.escapes.content.clear();
        self.buffers.escapes.keys.clear();
        self.fill::<true>(offset, limits, tolerated, "")
    }

    /// Scans the whole text as one value.
    pub fn scan_all(&mut self, limits: Limits, tolerated: &mut Tolerated) -> Result<(), JsonError> {
        let end = self.scan(0, limits, tolerated)?;
        self.expect_end(end)
    }

    /// Scans the whole text into a new tape, for its grammar alone: any depth, repeated keys and
    /// lone surrogates pass. No `Instance` can be read from it.
    ///
    /// `known` is empty, or else a well-formed key and array. Where a child of the root has that member,
    /// the array is not read again, and has no entries inside it.
    #[inline(never)]
    pub fn scan_leniently(&mut self, known: &str) -> Result<(), JsonError> {
        let limits = Limits { values: MAX_LENIENT_VALUES, ..Limits::NONE };
        let end = self.fill::<false>(0, limits, &mut Tolerated::default(), known)?;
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
        tolerated: &mut Tolerated,
        known: &str,
    ) -> Result<usize, JsonError> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        // Entries hold 32-bit offsets.
        if text.len() > limits.bytes || text.len() >= u32::MAX as usize {
            return Err(JsonError::Limit(Limit::Bytes));
        }
        let Buffers { entries: room, len, escapes } = &mut self.buffers;
        let (mut entries, mut count) = (room.as_mut_slice(), 0);
        let (mut scanner, mut specials) = (Scanner::BeforeValue, Specials::new(bytes));
        let (mut open, mut closer, mut depth) = (u32::MAX, b']', 0);
        loop {
            let (key, first) = match scanner.next(text, &mut at, closer) {
                Some(Next::Value(first)) => (0..0, first),
                Some(Next::Key) => {
                    let mut key = at + 1..specials.find(at + 1);
                    // Nearly every key is plain, and has its colon right after it.
                    if simd::chunk_at(bytes, key.end) == Some(b"\":") {
                        (at, scanner) = (key.end + 2, Scanner::BeforeValue);
                    } else {
                        simd::unlikely();
                        at = match bytes.get(key.end) {
                            Some(b'"') => key.end + 1,
                            _ => escapes.read_key(text, at, STRICT, tolerated)?,
                        };
                        key.end = at - 1;
                    }
                    (
                        key,
                        scanner
                            .value(text, &mut at)
                            .ok_or_else(|| scanner.error(text, at, closer))?,
                    )
                }
                end => {
                    if end.is_none() {
                        let error = scanner.error(text, at, closer);
                        let is_comma = matches!(error, JsonError::Syntax(Syntax::TrailingComma, _));
                        let noted =
                            tolerated.trailing_commas.as_mut().filter(|_| STRICT && is_comma);
                        noted.ok_or(error)?.push(entries[open as usize].start as usize);
                    }
                    (at, depth) = (at + 1, depth - 1);
                    let index = open as usize;
                    entries[index].end = at as u32;
                    open = replace(&mut entries[index].next, count as u32);
                    if STRICT {
                        *len = count;
                        check_container(&mut entries[..count], index, text, escapes)?;
                    }
                    let Some(outer) = entries.get(open as usize) else { break };
                    (closer, scanner) = (closer_of(outer.first), Scanner::AfterValue);
                    continue;
                }
            };
            let entry = if let Some(entry) = entries.get_mut(count) {
                entry
            } else {
                entries = grow(room, limits.values, text.len())?;
                &mut entries[count]
            };
            count += 1;
            *entry = Entry {
                key_start: key.start as u32,
                key_len: (key.end - key.start) as u32,
                start: at as u32,
                next: count as u32,
                first,
                ..Entry::ABSENT
            };
            if first == b'"' {
                at = specials.find(at + 1) + 1;
                if bytes.get(at - 1) != Some(&b'"') {
                    let content;
                    (at, content) = escapes.read(text, entry.start as usize, STRICT, tolerated)?;
                    (entry.content, entry.len) =
                        content.map_or((0, ILL_FORMED), |it| (it.start as u32, it.len() as u32));
                }
            } else if !is_opener(first) {
                at = token::scalar(bytes, at, first)
                    .ok_or_else(|| token::scalar_error(bytes, at))?;
            } else if !STRICT
                && !known.is_empty()
                && depth == 2
                && closer == b'}'
                && text[key.start - 1..].starts_with(known)
            {
                at = key.start - 1 + known.len();
            } else {
                if STRICT && depth == self.max_depth {
                    return Err(JsonError::Limit(Limit::Depth));
                }
                entry.next = replace(&mut open, count as u32 - 1);
                (at, depth) = (at + 1, depth + 1);
                (closer, scanner) = (closer_of(first), Scanner::AfterBracket);
                continue;
            }
            entry.end = at as u32;
            if count == 1 {
                break;
            }
        }
        *len = count;
        Ok(at)
    }
}

/// `entries` end where the one at `index` does.
#[inline]
fn children(entries: &[Entry], index: usize) -> impl Iterator<Item = (usize, &Entry)> + Clone {
    let mut next = index + 1;
    std::iter::from_fn(move || {
        let entry = entries.get(next)?;
        Some((replace(&mut next, entry.next as usize), entry))
    })
}

/// Counts what is in the container at `index`, which has just ended, and looks for a repeated key.
#[inline]
fn check_container(
    entries: &mut [Entry],
    index: usize,
    text: &str,
    escapes: &Escapes,
) -> Result<(), JsonError> {
    // Keys that are written alike have the same bit in each of two words. Few others do.
    let (mut count, mut words, mut is_suspect) = (0, [0_u64; 2], false);
    for (_, child) in children(entries, index) {
        let byte = |at: u32| text.as_bytes().get(at as usize).map_or(0, |&byte| u32::from(byte));
        let (first, last) =
            (byte(child.key_start), byte((child.key_start + child.key_len).wrapping_sub(1)));
        let hash = (child.key_len << 16 | first << 8 | last).wrapping_mul(0x9e37_79b9);
        let bits = [1 << (hash >> 26), 1 << ((hash >> 20) % 64)];
        is_suspect |= (words[0] & bits[0] != 0) & (words[1] & bits[1] != 0);
        (count, words) = (count + 1, [words[0] | bits[0], words[1] | bits[1]]);
    }
    entries[index].len = count;
    let may_repeat = entries[index].first == b'{' && (is_suspect || !escapes.keys.is_empty());
    if may_repeat { refuse_repeated_key(entries, index, text, escapes) } else { Ok(()) }
}

#[inline(never)]
fn refuse_repeated_key(
    entries: &[Entry],
    index: usize,
    text: &str,
    escapes: &Escapes,
) -> Result<(), JsonError> {
    let mut members = children(entries, index).map(|(_, it)| it);
    let key = |entry: &Entry| entry.key(text, escapes);
    let repeated = if entries[index].len > 32 || !escapes.keys.is_empty() {
        let mut seen = HashSet::with_capacity(entries[index].len as usize);
        members.find(|member| !seen.insert(key(member)))
    } else {
        members.clone().find(|member| {
            let mut earlier = members.clone().take_while(|it| it.start < member.start);
            earlier.any(|it| it.key_len == member.key_len && key(it) == key(member))
        })
    };
    repeated.map_or(Ok(()), |it| Err(JsonError::DuplicateKey(it.key_start as usize - 1)))
}

#[cold]
fn grow(room: &mut Vec<Entry>, most: usize, bytes: usize) -> Result<&mut [Entry], JsonError> {
    if room.len() >= most {
        return Err(JsonError::Limit(Limit::Values));
    }
    let length = (2 * room.len()).max(FIRST_ENTRIES.min(bytes / 2 + 1)).min(most);
    room.reserve_exact(length - room.len());
    room.resize(length, Entry::ABSENT);
    Ok(room)
}

/// In ASCII, `[` is `{` with one bit cleared. A `match` would compile to a slower jump table.
#[inline]
fn is_opener(byte: u8) -> bool {
    byte | 0x20 == b'{'
}

/// In ASCII, each closing bracket is two after its opening one.
#[inline]
fn closer_of(opener: u8) -> u8 {
    opener + 2
}
