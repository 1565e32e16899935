//! Keys and enum values, prepared at compile time.
//!
//! A word is first compared with the input as a literal, quotes included. Only if that fails is
//! the input read as a string, which may hold escapes, and looked up by its hash.

use super::input::{Input, unlikely};
use super::{Decoded, Fingerprint, Reader, Stop};

/// Lists up to this long are tried literal by literal before they are searched by hash.
const FEW: usize = 16;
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
    length: usize,
    pub(super) text: &'static str,
    /// The first word whose hash leads to this entry, and the next that shares this word's hash.
    bucket: u32,
    chain: u32,
}

/// The keys of an object, in the order in which they are expected.
pub const fn keys<const N: usize>(texts: [&'static str; N]) -> [Word; N] {
    list(&texts, b"\":")
}

/// The values of a string enum.
pub const fn words<const N: usize>(texts: [&'static str; N]) -> [Word; N] {
    list(&texts, b"\"")
}

const fn list<const N: usize>(texts: &[&'static str; N], ending: &[u8]) -> [Word; N] {
    let mut list = [Word::NO_LITERAL; N];
    let mut index = 0;
    while index < N {
        list[index].spell(texts[index], ending);
        // The compiler evaluates this slowly, and a short list needs no hashes.
        if N > FEW {
            let home = home(texts[index], N);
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

    /// Sets the text, and the literal unless that needs escapes or more than 32 bytes.
    const fn spell(&mut self, text: &'static str, ending: &[u8]) {
        self.text = text;
        let text = text.as_bytes();
        let length = 1 + text.len() + ending.len();
        if length > 32 {
            return;
        }
        // The literal starts in the middle, so that there are always 16 bytes before its end.
        let mut literal = [0; 48];
        literal[16] = b'"';
        let (mut rest, mut at) = (text, 17);
        while let [byte, later @ ..] = rest {
            if matches!(byte, ..b' ' | b'"' | b'\\') {
                return;
            }
            (literal[at], rest) = (*byte, later);
            at += 1;
        }
        literal[at] = ending[0];
        literal[15 + length] = ending[ending.len() - 1];
        self.head = sixteen_at(&literal, 16);
        self.mask = if length < 16 { (1 << (8 * length)) - 1 } else { u128::MAX };
        self.tail = if length > 16 { sixteen_at(&literal, length) } else { 0 };
        self.length = length;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn starts(&self, window: u128) -> bool {
        window & self.mask == self.head
    }
}

const fn sixteen_at(bytes: &[u8], at: usize) -> u128 {
    match bytes.split_at(at).1.first_chunk() {
        Some(chunk) => u128::from_le_bytes(*chunk),
        None => 0,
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
        let tail = super::simd::chunk_at(self.bytes(), end - 16)?;
        (u128::from_le_bytes(*tail) == word.tail).then_some(end)
    }
}
