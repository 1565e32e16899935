//! Finding a key among those of a struct.

use super::object::Extra;
use super::word::{KEY, Word, find, list};
use super::{Decoded, Reader, Stop};
use crate::json::simd::chunk_at;

/// Up to so many keys, comparing all with constants is quicker than the table.
const COMPARED_AT_ONCE: usize = 4;

/// The keys of a struct, in the order of its slots.
pub type Keys<const N: usize> = KeyList<[Word; N]>;

#[derive(Debug)]
pub struct KeyList<W: ?Sized = [Word]> {
    /// By the hash of its first bytes, the index and the length of the first literal that has it.
    /// Calls leave keys out, so trying them in order would take branches that cannot be predicted.
    guesses: [[u8; 2]; 64],
    pub words: W,
}

pub const fn keys<const N: usize>(texts: [&'static str; N]) -> Keys<N> {
    let (words, mut guesses) = (list(&texts, KEY), [[0; 2]; 64]);
    let mut index = if N < 256 { N } else { 256 };
    while index > 0 {
        index -= 1;
        let ([a, b, c, d, ..], length) = (words[index].literal.bytes, words[index].literal.len());
        guesses[short_hash([a, b, c, d])] = [index as u8, length as u8];
    }
    KeyList { guesses, words }
}

#[cfg_attr(not(debug_assertions), inline(always))]
const fn short_hash(start: [u8; 4]) -> usize {
    (u32::from_le_bytes(start).wrapping_mul(0x9e37_79b9) >> 26) as usize
}

impl Reader<'_> {
    /// Moves past a key to its value, and gives the key's index. An unknown member is read whole
    /// into `extra`, or else is refused.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn key(
        &mut self,
        keys: &KeyList,
        extra: Option<&mut (dyn Extra + 'static)>,
    ) -> Decoded<Option<usize>> {
        if let Some(&start) = chunk_at(self.input.bytes(), self.at)
            && let [index, length @ 1..=u8::MAX] = keys.guesses[short_hash(start)]
            && let Some(key) = keys.words.get(usize::from(index))
            && key.literal.starts(self.padded.block(self.at))
        {
            self.advance_to(self.at + usize::from(length));
            return Ok(Some(index.into()));
        }
        self.other_key(&keys.words, extra)
    }

    /// As [`Reader::key`], for `keys` that the optimiser knows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn known_key(&mut self, keys: &KeyList) -> Decoded<Option<usize>> {
        if keys.words.len() > COMPARED_AT_ONCE {
            return self.key(keys, None);
        }
        match self.literal_key(&keys.words) {
            None => self.other_key(&keys.words, None),
            found => Ok(found),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn literal_key(&mut self, keys: &[Word]) -> Option<usize> {
        let index = self.any_literal(keys)?;
        self.advance_to(self.at);
        Some(index)
    }

    #[inline(never)]
    fn other_key(
        &mut self,
        keys: &[Word],
        extra: Option<&mut (dyn Extra + 'static)>,
    ) -> Decoded<Option<usize>> {
        if let Some(index) = self.literal_key(keys) {
            return Ok(Some(index));
        }
        let key = self.with_str(|key| {
            find(keys, &key).ok_or_else(|| extra.is_some().then(|| key.into_owned()))
        })?;
        self.colon()?;
        match (key, extra) {
            (Ok(index), _) => Ok(Some(index)),
            (Err(Some(key)), Some(extra)) => extra.read_member(key, self).map(|()| None),
            (Err(_), _) => Err(Stop),
        }
    }
}
