//! Objects: the known members of a struct, and maps of any others.

use std::collections::{BTreeMap, btree_map};

use serde_json::{Map, Value, map};

use super::input::{Input, unlikely};
use super::word::find;
use super::{Decode, Decoded, Reader, Stop, Word, require};

/// The progress through one object.
#[derive(Debug)]
pub struct Members {
    started: bool,
    /// Most calls have their keys in the schema's order, so this one is tried first.
    expected: usize,
}

/// A map that takes the members which a struct does not name.
pub trait Extra: Default {
    /// Reads the value of `key` into the map, unless the key is a duplicate.
    fn read_member(&mut self, key: String, reader: &mut Reader<'_>) -> Decoded<()>;
}

impl<T: Decode> Extra for BTreeMap<String, T> {
    fn read_member(&mut self, key: String, reader: &mut Reader<'_>) -> Decoded<()> {
        let btree_map::Entry::Vacant(entry) = self.entry(key) else { return Err(Stop) };
        entry.insert(T::decode(reader)?);
        Ok(())
    }
}

impl Extra for Map<String, Value> {
    fn read_member(&mut self, key: String, reader: &mut Reader<'_>) -> Decoded<()> {
        let map::Entry::Vacant(entry) = self.entry(key) else { return Err(Stop) };
        entry.insert(Value::decode(reader)?);
        Ok(())
    }
}

impl Members {
    /// Moves to the next member's value and gives its key's index, or leaves the object.
    /// An unknown key stops.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, reader: &mut Reader<'_>, keys: &[Word]) -> Decoded<Option<usize>> {
        if !self.advance(reader)? {
            return Ok(None);
        }
        let index = match self.expected_key(reader, keys) {
            Some(index) => index,
            None => {
                unlikely();
                let Some((Some(index), value)) = reader.input.key(reader.at, keys) else {
                    return Err(Stop);
                };
                reader.at = value;
                index
            }
        };
        self.expected = index + 1;
        Ok(Some(index))
    }

    /// Like [`Members::next`], but reads the members with unknown keys into `extra`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_open<E: Extra>(
        &mut self,
        reader: &mut Reader<'_>,
        keys: &[Word],
        extra: &mut E,
    ) -> Decoded<Option<usize>> {
        while self.advance(reader)? {
            let key = match self.expected_key(reader, keys) {
                Some(index) => Ok(index),
                None => {
                    let (key, value) = reader.input.open_key(reader.at, keys).ok_or(Stop)?;
                    reader.at = value;
                    key
                }
            };
            match key {
                Ok(index) => {
                    self.expected = index + 1;
                    return Ok(Some(index));
                }
                Err(unknown) => extra.read_member(unknown, reader)?,
            }
        }
        Ok(None)
    }

    /// Moves to the next key, or leaves the object.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn advance(&mut self, reader: &mut Reader<'_>) -> Decoded<bool> {
        if self.started {
            return reader.more(b'}');
        }
        self.started = true;
        Ok(!reader.close(b'}'))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expected_key(&self, reader: &mut Reader<'_>, keys: &[Word]) -> Option<usize> {
        let end = reader.input.literal(reader.at, keys.get(self.expected)?)?;
        reader.advance_to(end);
        Some(self.expected)
    }
}

impl Reader<'_> {
    /// Enters an object.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn object(&mut self) -> Decoded<Members> {
        self.open(b'{')?;
        Ok(Members { started: false, expected: 0 })
    }

    /// Consumes an object that has exactly one member.
    pub fn only_member(&mut self) -> Decoded<()> {
        self.open(b'{')?;
        self.with_str(|_| ())?;
        self.colon()?;
        if self.peek() == b'"' {
            self.with_str(|_| ())?;
        } else {
            Value::decode(self)?;
        }
        require(!self.more(b'}')?)
    }

    pub(super) fn map<M: Extra>(&mut self) -> Decoded<M> {
        let mut map = M::default();
        let mut members = self.object()?;
        while members.advance(self)? {
            let key = self.string()?;
            self.colon()?;
            map.read_member(key, self)?;
        }
        Ok(map)
    }

    pub(super) fn colon(&mut self) -> Decoded<()> {
        self.at = self.input.after_colon(self.at).ok_or(Stop)?;
        Ok(())
    }
}

// Each of these reads the key at `at`, and also gives the offset of its value.
impl Input<'_> {
    /// The key's index, if it is one of `keys`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn key(self, at: usize, keys: &[Word]) -> Option<(Option<usize>, usize)> {
        match self.any_literal(at, keys) {
            Some((index, end)) => Some((Some(index), self.token(end))),
            None => self.spelt_key(at, keys),
        }
    }

    #[cold]
    #[inline(never)]
    fn spelt_key(self, at: usize, keys: &[Word]) -> Option<(Option<usize>, usize)> {
        let (index, end) = self.with_str(at, |key| find(keys, &key))?;
        Some((index, self.after_colon(end)?))
    }

    /// The key's index, or its text if it is not one of `keys`.
    #[inline(never)]
    fn open_key(self, at: usize, keys: &[Word]) -> Option<(Result<usize, String>, usize)> {
        if let Some((index, end)) = self.any_literal(at, keys) {
            return Some((Ok(index), self.token(end)));
        }
        let (key, end) =
            self.with_str(at, |key| find(keys, &key).ok_or_else(|| key.into_owned()))?;
        Some((key, self.after_colon(end)?))
    }

    #[inline]
    fn after_colon(self, at: usize) -> Option<usize> {
        let colon = self.token(at);
        (self.byte(colon) == b':').then(|| self.token(colon + 1))
    }
}
