//! Keys and enum values, prepared at compile time.
//!
//! A word is first compared with the input as a literal, quotes included. Only if that fails is
//! the input read as a string, which may hold escapes, and looked up by its hash.

use super::{Decoded, Reader, Stop};
use crate::decode::input::Input;
use crate::json::simd::unlikely;
use crate::lookup::Fingerprint;

/// Lists up to this long are tried literal by literal before they are searched by hash.
pub(super) const FEW: usize = 16;
const NONE: u32 = u32::MAX;

/// One entry of a list that [`keys`] or [`words`] made. The list is its own hash table, so it
/// must be searched whole.
#[derive(Debug, Clone, Copy)]
pub struct Word {
    /// The literal's first 16 bytes, and which of them it fills.
    head: u128,
    mask: u128,
    /// Its last 16 bytes, if it is longer than that.
    tail: u128,
    pub(super) length: usize,
    pub(super) text: &'static str,
    /// The first word whose hash leads to this entry, and the next that shares this word's hash.
    bucket: u32,
    chain: u32,
}

/// What follows the text in a literal.
#[derive(Clone, Copy)]
pub(super) struct Suffix {
    /// The first is in the lowest place.
    bytes: u128,
    length: usize,
}

impl Suffix {
    pub const KEY: Self = Self { bytes: u16::from_le_bytes(*b"\":") as u128, length: 2 };
    pub const VALUE: Self = Self { bytes: QUOTE, length: 1 };
}

const QUOTE: u128 = b'"' as u128;

/// The keys of an object, in the order in which they are expected.
pub const fn keys<const N: usize>(texts: [&'static str; N]) -> [Word; N] {
    list(&texts, Suffix::KEY)
}

/// The values of a string enum.
pub const fn words<const N: usize>(texts: [&'static str; N]) -> [Word; N] {
    list(&texts, Suffix::VALUE)
}

// The compiler interprets this for every word of a toolset, so it makes few calls.
const fn list<const N: usize>(texts: &[&'static str; N], suffix: Suffix) -> [Word; N] {
    let mut list = [Word::NO_LITERAL; N];
    let mut index = 0;
    while index < N {
        let (word, text) = (&mut list[index], texts[index]);
        word.text = text;
        word.spell(text.as_bytes(), suffix);
        if N > FEW {
            let home = home(text, N);
            list[index].chain = list[home].bucket;
            list[home].bucket = index as u32;
        }
        index += 1;
    }
    list
}

const fn home(text: &str, count: usize) -> usize {
    ((Fingerprint::of(text).hash(0) as u64 * count as u64) >> 32) as usize
}

impl Word {
    /// Its head matches no input.
    const NO_LITERAL: Self =
        Self { head: 1, mask: 0, tail: 0, length: 0, text: "", bucket: NONE, chain: NONE };

    /// A word with no text of its own, for comparing as a literal alone.
    pub(super) fn literal(text: &str, suffix: Suffix) -> Self {
        let mut word = Self::NO_LITERAL;
        word.spell(text.as_bytes(), suffix);
        word
    }

    /// Sets the literal, unless that needs escapes or more than 32 bytes.
    const fn spell(&mut self, text: &[u8], suffix: Suffix) {
        let length = 1 + text.len() + suffix.length;
        if length > 32 {
            return;
        }
        let mut rest = text;
        let mut head = suffix.bytes;
        while let [earlier @ .., byte] = rest {
            if let b'"' | b'\\' | ..b' ' = *byte {
                return;
            }
            head = head << 8 | *byte as u128;
            rest = earlier;
        }
        self.head = head << 8 | QUOTE;
        self.mask = if length < 16 { (1 << (8 * length)) - 1 } else { u128::MAX };
        self.length = length;
        if length > 16 {
            let (mut at, mut tail) = (text.len(), suffix.bytes);
            while at + 16 > text.len() + suffix.length {
                at -= 1;
                tail = tail << 8 | text[at] as u128;
            }
            self.tail = tail;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn starts(&self, window: u128) -> bool {
        window & self.mask == self.head
    }

    /// Where the value starts, if `bytes` start with this key, at most one space, and no more.
    /// `None` decides nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn value_in(&self, bytes: &[u8]) -> Option<usize> {
        match bytes.split_at_checked(self.length)? {
            (literal, _) if !self.is(literal) => None,
            (_, [b'!'..=u8::MAX, ..]) => Some(self.length),
            (_, [b' ', b'!'..=u8::MAX, ..]) => Some(self.length + 1),
            _ => None,
        }
    }

    /// Compares by two reads that may overlap, so it needs no bytes beyond the literal. Fewer than
    /// four bytes never match, which covers a word with no literal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is(&self, literal: &[u8]) -> bool {
        let from = |skipped: usize| self.head >> (8 * skipped);
        if let (17.., Some(&first), Some(&last)) =
            (literal.len(), literal.first_chunk(), literal.last_chunk())
        {
            u128::from_le_bytes(first) == self.head && u128::from_le_bytes(last) == self.tail
        } else if let (Some(&first), Some(&last)) = (literal.first_chunk(), literal.last_chunk()) {
            u64::from_le_bytes(first) == from(0) as u64
                && u64::from_le_bytes(last) == from(literal.len() - 8) as u64
        } else if let (Some(&first), Some(&last)) = (literal.first_chunk(), literal.last_chunk()) {
            u32::from_le_bytes(first) == from(0) as u32
                && u32::from_le_bytes(last) == from(literal.len() - 4) as u32
        } else {
            false
        }
    }
}

/// The index of the word whose text is `text`.
pub(super) fn find(list: &[Word], text: &str) -> Option<usize> {
    if list.len() <= FEW {
        return list.iter().position(|word| word.text == text);
    }
    let mut index = list.get(home(text, list.len()))?.bucket as usize;
    loop {
        let word = list.get(index)?;
        if word.text == text {
            return Some(index);
        }
        index = word.chain as usize;
    }
}

impl Reader<'_> {
    /// Reads one of `words`, and gives its index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn word(&mut self, words: &[Word]) -> Decoded<usize> {
        self.try_word(words)?.ok_or(Stop)
    }

    /// Reads one of `words`, and gives the value at its index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn word_of<T: Copy>(&mut self, words: &[Word], values: &[T]) -> Decoded<T> {
        match self.word(words) {
            Ok(index) => Ok(values[index]),
            Err(stop) => Err(stop),
        }
    }

    /// Like [`Reader::word`], but any other value is `None` and is not consumed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_word(&mut self, words: &[Word]) -> Decoded<Option<usize>> {
        let found = self.input.any_literal(self.at, words).or_else(|| {
            unlikely();
            self.input.spelt_word(self.at, words)
        });
        Ok(found.map(|(index, end)| {
            self.at = end;
            index
        }))
    }
}

impl Input<'_> {
    #[inline(never)]
    fn spelt_word(self, at: usize, words: &[Word]) -> Option<(usize, usize)> {
        let (index, end) = self.with_str(at, |text| find(words, &text))?;
        Some((index?, end))
    }

    /// Where `word`'s literal ends, if it is at `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn literal(self, at: usize, word: &Word) -> Option<usize> {
        if word.starts(self.sixteen(at)) { self.rest_of_literal(at, word) } else { None }
    }

    /// The index of the word whose literal is at `at`, and where it ends. `None` decides nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn any_literal(self, at: usize, list: &[Word]) -> Option<(usize, usize)> {
        if list.len() > FEW {
            return None;
        }
        // Which word comes cannot be predicted, so the loop never ends early.
        let window = self.sixteen(at);
        let mut found = usize::MAX;
        for (index, word) in list.iter().enumerate() {
            found = std::hint::select_unpredictable(word.starts(window), index, found);
        }
        Some((found, self.rest_of_literal(at, list.get(found)?)?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rest_of_literal(self, at: usize, word: &Word) -> Option<usize> {
        let end = at + word.length;
        if word.length <= 16 {
            return Some(end);
        }
        let tail = crate::json::simd::chunk_at(self.bytes(), end - 16)?;
        (u128::from_le_bytes(*tail) == word.tail).then_some(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_of_any_length_matches_its_own_bytes_alone() {
        for (suffix, end) in [(Suffix::KEY, "\":"), (Suffix::VALUE, "\"")] {
            for length in 0..=34 {
                let text = &"abcdefghijklmnopqrstuvwxyz0123456789"[..length];
                let (word, literal) = (Word::literal(text, suffix), format!("\"{text}{end}"));
                let found = |input: &str| Input(input).literal(0, &word);
                let expected = Some(literal.len()).filter(|&length| length <= 32);
                assert_eq!(found(&format!("{literal} and more")), expected, "{literal}");
                for at in 0..literal.len() {
                    let mut other = literal.clone();
                    other.replace_range(at..=at, "_");
                    assert_eq!(found(&other), None, "{other}");
                }
            }
        }
    }

    #[test]
    fn a_word_that_needs_an_escape_has_no_literal() {
        for text in ["a\"b", "a\\b", "a\nb", "\u{1f}"] {
            let word = Word::literal(text, Suffix::VALUE);
            assert_eq!(Input(&format!("\"{text}\"")).literal(0, &word), None, "{text:?}");
        }
    }
}
