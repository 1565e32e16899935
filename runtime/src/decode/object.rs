//! Objects, and maps of the members that no struct names.

use std::collections::{BTreeMap, btree_map};

use serde_json::{Map, Value, map};

use super::type_error::TypeError;
use super::{Decode, Decoded, Reader, Stop, require};
use crate::json::Limit;

/// The progress through one object.
#[derive(Debug)]
pub(super) struct OpenObject {
    /// Whether a member has come.
    pub(super) started: bool,
}

/// A map that takes the members which a struct does not name.
pub trait Extra {
    /// Reads the value of `key` into the map, unless the key is a duplicate.
    fn read_member(&mut self, key: String, reader: &mut Reader<'_>) -> Decoded<()>;
}

impl<T: Decode> Extra for BTreeMap<String, T> {
    fn read_member(&mut self, key: String, reader: &mut Reader<'_>) -> Decoded<()> {
        reader.spend_on_entry::<T>(self.len())?;
        let btree_map::Entry::Vacant(entry) = self.entry(key) else { return Err(Stop) };
        let start = reader.at;
        match T::decode(reader) {
            Ok(value) => entry.insert(value),
            Err(Stop) => return Err(refuse_member(reader, entry.key(), start)),
        };
        Ok(())
    }
}

/// `^(.*)$` gives a map its type, and yet lets a key with a line break have any value.
#[cold]
fn refuse_member(reader: &mut Reader<'_>, key: &str, start: usize) -> Stop {
    let is_explained = reader.type_error().is_some_and(|error| error.offset() >= start);
    if is_explained || !key.contains(['\n', '\r', '\u{2028}', '\u{2029}']) {
        return Stop;
    }
    reader.refuse(TypeError::from(Limit::BrokenKey).at(start))
}

impl Extra for Map<String, Value> {
    fn read_member(&mut self, key: String, reader: &mut Reader<'_>) -> Decoded<()> {
        reader.spend_on_entry::<Value>(self.len())?;
        let map::Entry::Vacant(entry) = self.entry(key) else { return Err(Stop) };
        entry.insert(Value::decode(reader)?);
        Ok(())
    }
}

impl OpenObject {
    /// Moves to the next key, or leaves the object.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn advance(&mut self, reader: &mut Reader<'_>) -> Decoded<bool> {
        if self.started {
            return reader.more(b'}');
        }
        self.started = true;
        Ok(!reader.close(b'}'))
    }
}

impl Reader<'_> {
    /// Enters an object.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn object(&mut self) -> Decoded<OpenObject> {
        self.open(b'{')?;
        Ok(OpenObject { started: false })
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

    pub(super) fn map<M: Extra + Default>(&mut self) -> Decoded<M> {
        let mut map = M::default();
        let mut members = self.object()?;
        while members.advance(self)? {
            let key = self.string()?;
            self.colon()?;
            map.read_member(key, self)?;
        }
        Ok(map)
    }

    #[inline]
    pub(super) fn colon(&mut self) -> Decoded<()> {
        self.advance_to(self.at);
        require(self.peek() == b':')?;
        self.advance_to(self.at + 1);
        Ok(())
    }
}
