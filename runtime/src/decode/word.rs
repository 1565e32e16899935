//! Keys and enum values, prepared at compile time.
//!
//! A word is first compared with the input as a literal, quotes included. Only if that fails is
//! the input read as a string, which may hold escapes, and looked up by its hash.

use std::hint::select_unpredictable;

use super::{Decoded, Reader, Stop};
use crate::json::simd::equal_bytes;
use crate::lookup::Fingerprint;

/// Lists up to this long are tried literal by literal before they are searched by hash.
pub(super) const FEW: usize = 16;
const NONE: u32 = u32::MAX;

/// A word as JSON usually spells it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Literal {
    pub bytes: [u8; 32],
    /// A bit for each of `bytes` that counts.
    mask: u32,
    length: u8,
}

/// What follows the text in a key's literal, and in a value's.
pub(super) const KEY: &[u8] = b"\":";
pub(super) const VALUE: &[u8] = b"\"";

impl Literal {
    /// No text has this byte.
    const NO_MATCH: Self = Self { bytes: [u8::MAX; 32], mask: 1, length: 1 };

    /// It matches nothing if `text` needs escapes or does not fit.
    // The compiler interprets this for every word of a toolset, so it makes few calls.
    pub const fn new(text: &str, suffix: &[u8]) -> Self {
        let (mut bytes, mut at, mut rest) = ([b'"'; 32], 1, text.as_bytes());
        let length = 1 + rest.len() + suffix.len();
        if length > 32 {
            return Self::NO_MATCH;
        }
        while let [byte, later @ ..] = rest {
            if let b'"' | b'\\' | ..b' ' = *byte {
                return Self::NO_MATCH;
            }
            (bytes[at], at, rest) = (*byte, at + 1, later);
        }
        if let [.., last] = *suffix {
            bytes[length - 1] = last;
        }
        Self { bytes, mask: u32::MAX >> (32 - length), length: length as u8 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn len(&self) -> usize {
        self.length as usize
    }

    /// Where the value starts, if `bytes` start with this key, at most one space, and no more.
    /// It is for a literal that the optimiser knows. `None` decides nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value_in(&self, bytes: &[u8]) -> Option<usize> {
        match bytes.strip_prefix(&self.bytes[..self.len()])? {
            [b'!'..=u8::MAX, ..] => Some(self.len()),
            [b' ', b'!'..=u8::MAX, ..] => Some(self.len() + 1),
            _ => None,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn starts(&self, block: &[u8; 32]) -> bool {
        equal_bytes(&self.bytes, block) & self.mask == self.mask
    }
}

impl AsRef<Self> for Literal {
    #[inline]
    fn as_ref(&self) -> &Self {
        self
    }
}

/// One entry of a list that `keys` or [`words`] made. The list is its own hash table, so it
/// must be searched whole. Each entry fills one cache line.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct Word {
    pub(super) literal: Literal,
    pub(super) text: &'static str,
    /// The first word whose hash leads to this entry, and the next that shares this word's hash.
    bucket: u32,
    chain: u32,
}

impl AsRef<Literal> for Word {
    #[inline]
    fn as_ref(&self) -> &Literal {
        &self.literal
    }
}

/// The values of a string enum.
pub const fn words<const N: usize>(texts: [&'static str; N]) -> [Word; N] {
    list(&texts, VALUE)
}

pub(super) const fn list<const N: usize>(texts: &[&'static str; N], suffix: &[u8]) -> [Word; N] {
    let mut list = [Word { literal: Literal::NO_MATCH, text: "", bucket: NONE, chain: NONE }; N];
    let mut index = 0;
    while index < N {
        let (word, text) = (&mut list[index], texts[index]);
        (word.text, word.literal) = (text, Literal::new(text, suffix));
        if N > FEW {
            let home = home(text, N);
            list[index].chain = list[home].bucket;
            list[home].bucket = index as u32;
        }
        index += 1;
    }
    list
}

#[cfg_attr(not(debug_assertions), inline(always))]
const fn home(text: &str, count: usize) -> usize {
    ((Fingerprint::of(text).hash(0) as u64 * count as u64) >> 32) as usize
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
        self.try_word(words).ok_or(Stop)
    }

    /// Reads one of `words`, and gives the value at its index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn word_of<T: Copy>(&mut self, words: &[Word], values: &[T]) -> Decoded<T> {
        match self.word(words) {
            Ok(index) if index < values.len() => Ok(values[index]),
            _ => Err(Stop),
        }
    }

    /// Like [`Reader::word`], but any other value is `None` and is not consumed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_word(&mut self, words: &[Word]) -> Option<usize> {
        self.any_literal(words).or_else(|| self.spelt_word(words))
    }

    #[inline(never)]
    fn spelt_word(&mut self, words: &[Word]) -> Option<usize> {
        let (index, end) = self.string_from(self.at + 1, |text| find(words, &text))?;
        index.inspect(|_| self.at = end)
    }

    /// Consumes `literal` if it is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn literal(&mut self, literal: &Literal) -> bool {
        let is_next = literal.starts(self.padded.block(self.at));
        if is_next {
            self.at += literal.len();
        }
        is_next
    }

    /// Consumes the literal that is next, and gives its index. `None` decides nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn any_literal(&mut self, list: &[impl AsRef<Literal>]) -> Option<usize> {
        if list.len() > FEW {
            return None;
        }
        // Which word comes cannot be predicted, so the loop never ends early.
        let (block, mut found) = (self.padded.block(self.at), usize::MAX);
        for (index, word) in list.iter().enumerate() {
            found = select_unpredictable(word.as_ref().starts(block), index, found);
        }
        self.at += list.get(found)?.as_ref().len();
        Some(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::Limits;

    fn end_of(literal: &Literal, input: &str) -> Option<usize> {
        let mut reader = Reader::new(input, Limits::DEFAULT);
        reader.literal(literal).then_some(reader.at)
    }

    #[test]
    fn a_literal_of_any_length_matches_its_own_bytes_alone() {
        for (suffix, end) in [(KEY, "\":"), (VALUE, "\"")] {
            for length in 0..=34 {
                let text = &"abcdefghijklmnopqrstuvwxyz0123456789"[..length];
                let (literal, spelt) = (Literal::new(text, suffix), format!("\"{text}{end}"));
                let expected = Some(spelt.len()).filter(|&length| length <= 32);
                assert_eq!(end_of(&literal, &format!("{spelt} and more")), expected, "{spelt}");
                for at in 0..spelt.len() {
                    let mut other = spelt.clone();
                    other.replace_range(at..=at, "_");
                    assert_eq!(end_of(&literal, &other), None, "{other}");
                    assert_eq!(end_of(&literal, &spelt[..at]), None, "{at} of {spelt}");
                }
            }
        }
    }

    #[test]
    fn a_word_that_needs_an_escape_has_no_literal() {
        for text in ["a\"b", "a\\b", "a\nb", "\u{1f}"] {
            let input = format!("\"{text}\"");
            assert_eq!(end_of(&Literal::new(text, VALUE), &input), None, "{text:?}");
        }
    }
}
