//! One pass of the reader over the JSON around calls, which notes where each value lies.
//!
//! It checks the grammar and nothing else. Depth, repeated keys and lone surrogates inside a call's
//! arguments are for the decoder to refuse, so that they fail that call alone.

use std::cell::Cell;
use std::mem::{replace, take};
use std::ops::Range;

use crate::decode::input::Input;
use crate::json::simd::unlikely;
use crate::json::simd::{self, Scratch, Specials};

/// Far more than the million values that one call may hold.
pub(super) const MAX_VALUES: usize = 4_000_000;

/// Enough for a response with one call.
const FIRST_ENTRIES: usize = 48;

/// The most room for entries, and for unescaped text, that a thread keeps between envelopes.
const KEPT_ENTRIES: usize = 8 * FIRST_ENTRIES;
const KEPT_BYTES: usize = 16 << 10;

thread_local! {
    /// The last envelope's buffers. Allocating them is a tenth of the time of a small response.
    static SPARE: Cell<(Vec<Entry>, String)> = const { Cell::new((Vec::new(), String::new())) };
}

/// A value, with its key if it is a member.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Entry {
    /// The key's content, without its quotes.
    pub key_start: u32,
    pub key_len: u32,
    pub start: u32,
    pub end: u32,
    /// The entry after this value. While a container is open, the container around it.
    pub next: u32,
    /// Where in `unescaped` the content of a string with escapes is. It has none if it is ill-formed.
    pub content_start: u32,
    pub content_end: u32,
    /// The value's first byte.
    pub first: u8,
}

#[derive(Debug)]
pub(crate) struct Envelope<'a> {
    pub(super) text: &'a str,
    /// In text order. The first stands for a value that is absent, and those after the root's last
    /// are only room.
    pub(super) entries: Vec<Entry>,
    pub(super) unescaped: String,
    pub(super) has_escaped_keys: bool,
    pub(super) has_lone_surrogates: bool,
    /// The first value that was read as something that it is not, and what is wrong with it.
    pub(super) misfit: Cell<Option<(u32, &'static str)>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unscannable {
    /// The text is not JSON from about this offset on.
    At(usize),
    TooLarge,
}

/// The mark of a string that has a lone surrogate.
pub(super) const ILL_FORMED: u32 = u32::MAX;

impl<'a> Envelope<'a> {
    #[inline]
    pub fn scan(text: &'a str) -> Result<Self, Unscannable> {
        if text.len() >= u32::MAX as usize {
            return Err(Unscannable::TooLarge);
        }
        let (mut entries, unescaped) = SPARE.try_with(Cell::take).unwrap_or_default();
        let mut notes = Notes { unescaped, has_escaped_keys: false, has_lone_surrogates: false };
        fill(Input(text), &mut entries, &mut notes)?;
        let Notes { unescaped, has_escaped_keys, has_lone_surrogates } = notes;
        let misfit = Cell::new(None);
        Ok(Self { text, entries, unescaped, has_escaped_keys, has_lone_surrogates, misfit })
    }

    /// The offset past the string at `at`, which may have lone surrogates.
    #[inline]
    pub fn string_end(text: &str, mut at: usize) -> Option<usize> {
        let bytes = text.as_bytes();
        bytes.get(at).filter(|&&byte| byte == b'"')?;
        loop {
            at = simd::find_special_soon(bytes, at + 1);
            at += match bytes.get(at..)? {
                [b'"', ..] => return Some(at + 1),
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 1,
                [b'\\', b'u', rest @ ..] if rest.get(..4)?.iter().all(u8::is_ascii_hexdigit) => 5,
                _ => return None,
            };
        }
    }

    /// The offset past the number at `at`.
    pub fn number_end(text: &str, at: usize) -> Option<usize> {
        Input(text).numeral(at).map(|numeral| at + numeral.0.len())
    }

    /// Whether exactly these bytes are one of its values.
    pub fn has_value_at(&self, span: Range<usize>) -> bool {
        let values = &self.entries[1..self.entries[1].next as usize];
        let found = values.binary_search_by_key(&span.start, |it| it.start as usize);
        found.is_ok_and(|index| values[index].span() == span)
    }

    /// Whether `text` is one JSON object.
    pub fn is_object(text: &str) -> bool {
        text.trim_start().starts_with('{') && Envelope::scan(text).is_ok()
    }
}

impl Drop for Envelope<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.entries.len() <= KEPT_ENTRIES && self.unescaped.capacity() <= KEPT_BYTES {
            self.unescaped.clear();
            // It fails only while the thread is ending.
            _ = SPARE.try_with(|it| it.set((take(&mut self.entries), take(&mut self.unescaped))));
        }
    }
}

/// What a scan finds out about strings with escapes.
struct Notes {
    unescaped: String,
    has_escaped_keys: bool,
    has_lone_surrogates: bool,
}

impl Notes {
    /// Gives `entry` the key at `at`, of any form. Gives the offset past its colon.
    #[cold]
    #[inline(never)]
    fn key(&mut self, input: Input<'_>, at: usize, entry: &mut Entry) -> Result<usize, usize> {
        let at = expect(input, at, b'"')?;
        let mut end = simd::find_special_soon(input.bytes(), at + 1);
        if input.byte(end) != b'"' {
            end = Envelope::string_end(input.0, at).ok_or(at)? - 1;
            self.has_escaped_keys = true;
        }
        (entry.key_start, entry.key_len) = (at as u32 + 1, (end - at - 1) as u32);
        Ok(expect(input, end + 1, b':')? + 1)
    }

    /// Keeps the content of the string that `entry` starts, and gives the offset past the string.
    #[cold]
    #[inline(never)]
    fn unescape(&mut self, text: &str, entry: &mut Entry) -> Result<usize, usize> {
        let (at, mut scratch) = (entry.start as usize, Scratch::new());
        let Some((content, length)) = simd::unescape(&text[at + 1..], &mut scratch) else {
            (self.has_lone_surrogates, entry.content_end) = (true, ILL_FORMED);
            return Envelope::string_end(text, at).ok_or(at);
        };
        entry.content_start = self.unescaped.len() as u32;
        self.unescaped.push_str(&content);
        entry.content_end = self.unescaped.len() as u32;
        Ok(at + 1 + length)
    }
}

/// Overwrites `room` from its second entry on. Space is looked for only where the byte that compact
/// JSON has there is not found.
#[inline(never)]
fn fill(input: Input<'_>, room: &mut Vec<Entry>, notes: &mut Notes) -> Result<(), Unscannable> {
    let flaw = |at: usize| Unscannable::At(at.min(input.len()));
    let (mut entries, mut specials) = (room.as_mut_slice(), Specials::new(input.bytes()));
    let (mut at, mut count, mut open, mut closer) = (0, 1, 0, 0);
    loop {
        let Some(entry) = entries.get_mut(count) else {
            if count > MAX_VALUES && closer == b'}' {
                // A key that is flawed comes before the value that is one too many.
                notes.key(input, at, &mut Entry::default()).map_err(flaw)?;
            }
            entries = grow(room)?;
            continue;
        };
        count += 1;
        *entry = Entry { next: count as u32, ..Entry::default() };
        if closer == b'}' {
            at = match plain_key(input, at, entry, &mut specials) {
                Some(end) => end,
                None => notes.key(input, at, entry).map_err(flaw)?,
            };
        }
        let mut first = input.byte(at);
        if first <= b' ' {
            unlikely();
            at = input.token(at);
            first = input.byte(at);
        }
        (entry.start, entry.first) = (at as u32, first);
        at = if first == b'"' {
            let end = specials.find(at + 1);
            if input.byte(end) == b'"' {
                end + 1
            } else {
                notes.unescape(input.0, entry).map_err(flaw)?
            }
        } else if let b'{' | b'[' = first {
            let (inside, wanted) = (input.token(at + 1), first + 2);
            if input.byte(inside) != wanted {
                entry.next = open as u32;
                (at, open, closer) = (inside, count - 1, wanted);
                continue;
            }
            inside + 1
        } else {
            scalar_end(input, at, first).ok_or_else(|| flaw(at))?
        };
        entry.end = at as u32;
        loop {
            let byte = input.byte(at);
            if closer == 0 {
                let end = if at == input.len() { at } else { input.skip_space(at) };
                return if end == input.len() { Ok(()) } else { Err(flaw(end)) };
            } else if byte == b',' {
                break;
            } else if byte == closer {
                at += 1;
                let container = &mut entries[open];
                container.end = at as u32;
                open = replace(&mut container.next, count as u32) as usize;
                closer = if open == 0 { 0 } else { entries[open].first + 2 };
            } else if let b' ' | b'\n' | b'\r' | b'\t' = byte {
                unlikely();
                at = input.skip_space(at);
            } else {
                return Err(flaw(at));
            }
        }
        at += 1;
    }
}

/// As [`Notes::key`], for a plain key that has its colon right after it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn plain_key(
    input: Input<'_>,
    at: usize,
    entry: &mut Entry,
    specials: &mut Specials<'_>,
) -> Option<usize> {
    let at = expect(input, at, b'"').ok()?;
    let end = specials.find(at + 1);
    (entry.key_start, entry.key_len) = (at as u32 + 1, (end - at - 1) as u32);
    (simd::chunk_at(input.bytes(), end)? == b"\":").then_some(end + 2)
}

/// The offset of `byte`, which must be the next token.
#[cfg_attr(not(debug_assertions), inline(always))]
fn expect(input: Input<'_>, at: usize, byte: u8) -> Result<usize, usize> {
    if input.byte(at) == byte {
        return Ok(at);
    }
    unlikely();
    let at = input.token(at);
    if input.byte(at) == byte { Ok(at) } else { Err(at) }
}

/// The offset past the literal or number at `at`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn scalar_end(input: Input<'_>, at: usize, first: u8) -> Option<usize> {
    let spells = |at, word: &[u8; 4]| {
        (input.eight(at) as u32 == u32::from_le_bytes(*word)).then_some(at + 4)
    };
    // Most numbers are counts, which end a member.
    if first.is_ascii_digit() {
        let mut end = at + 1;
        while first != b'0' && input.byte(end).is_ascii_digit() {
            end += 1;
        }
        if let b',' | b'}' = input.byte(end) {
            return Some(end);
        }
    }
    match first {
        b'n' => spells(at, b"null"),
        b't' => spells(at, b"true"),
        b'f' => spells(at + 1, b"alse"),
        _ => {
            unlikely();
            Envelope::number_end(input.0, at)
        }
    }
}

#[cold]
fn grow(room: &mut Vec<Entry>) -> Result<&mut [Entry], Unscannable> {
    if room.len() > MAX_VALUES {
        return Err(Unscannable::TooLarge);
    }
    let length = (2 * room.len()).clamp(FIRST_ENTRIES, MAX_VALUES + 1);
    room.reserve_exact(length - room.len());
    room.resize(length, Entry::default());
    Ok(room)
}

impl Entry {
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde::de::IgnoredAny;

    use super::*;

    const TOKENS: &[&str] = &[
        "{", "}", "[", "]", ",", ":", "\"a\":", "\"", "\"b\"", "\\", "\\u00e9", "\\ud800", "é",
        " ", "\n", "0", "12", "-", ".5", "e1", "true", "false", "null", "nul", "\0", "{}", "[1]",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, ..ProptestConfig::default() })]

        #[test]
        fn the_grammar_is_serde_jsons(tokens in prop::collection::vec(prop::sample::select(TOKENS), 0..7)) {
            for text in [tokens.concat(), format!("[{{\"k\":{}}},2]", tokens.concat()), format!("{{{}:1,\"room for a whole block\":2}}", tokens.concat())] {
                let expected = serde_json::from_str::<IgnoredAny>(&text).is_ok();
                prop_assert_eq!(Envelope::scan(&text).is_ok(), expected, "{}", text);
            }
        }
    }

    #[test]
    fn nothing_of_the_last_envelope_shows() {
        drop(Envelope::scan(r#"{"a":"\n","b":"\ud800","c":[1,2,3]}"#));
        let envelope = Envelope::scan(r#"{"a":"x","b":"\t"}"#).unwrap();
        let texts = ["a", "b", "c"].map(|key| envelope.root().get(key).as_str());
        assert_eq!(texts, [Some("x"), Some("\t"), None]);
        assert!(!envelope.has_value_at(28..29));
    }

    #[test]
    fn too_many_values_are_refused() {
        assert_eq!(Envelope::scan(&"[".repeat(5_000_000)).unwrap_err(), Unscannable::TooLarge);
    }
}
