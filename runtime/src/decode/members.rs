//! Reads an object by a loop that all structs share, as all members of one type share a decoder.
//!
//! A program with many tools meets them in turn, so code of each struct's own would miss the caches.

use super::keys::KeyList;
use super::object::Extra;
use super::{Decode, Decoded, Reader, Stop, Word, require};

/// Where the value of one member goes.
pub enum Slot<'s> {
    /// Most members are strings, which the loop reads itself.
    String(&'s mut Option<String>),
    Other(&'s mut dyn Fill),
}

/// A slot of any type.
pub trait Fill {
    /// Reads the value. A slot that is already filled is a duplicate key.
    fn fill(&mut self, reader: &mut Reader<'_>) -> Decoded<()>;
}

impl<T: Decode> Fill for Option<T> {
    #[inline(never)]
    fn fill(&mut self, reader: &mut Reader<'_>) -> Decoded<()> {
        fill(self, reader)
    }
}

// A debug build compiles this for every type of member, so it calls little that is generic.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn fill<T: Decode>(slot: &mut Option<T>, reader: &mut Reader<'_>) -> Decoded<()> {
    if let None = slot
        && let Ok(value) = T::decode(reader)
    {
        if const { std::mem::needs_drop::<T>() } {
            // The old value is `None`. Forgetting it spares the code that would drop a `T`.
            std::mem::forget(slot.replace(value));
        } else {
            *slot = Some(value);
        }
        return Ok(());
    }
    Err(Stop)
}

/// The slot of a member that has no field, since it must equal one JSON text.
#[derive(Debug)]
pub struct Constant {
    json: &'static str,
    pub is_filled: bool,
}

impl Constant {
    #[inline]
    pub fn new(json: &'static str) -> Self {
        Self { json, is_filled: false }
    }
}

impl Fill for Constant {
    #[inline]
    fn fill(&mut self, reader: &mut Reader<'_>) -> Decoded<()> {
        require(!std::mem::replace(&mut self.is_filled, true))?;
        // Most are the tags of unions. A string shows its own end, which a number does not.
        let rest = reader.input.bytes().get(reader.at..).unwrap_or_default();
        if self.json.starts_with('"') && rest.starts_with(self.json.as_bytes()) {
            reader.at += self.json.len();
            return Ok(());
        }
        require(reader.constant(&[self.json])?.is_some())
    }
}

/// The slot of a string enum. It has no type of its own, so that all enums share one decoder.
#[derive(Debug)]
pub struct EnumSlot {
    words: &'static [Word],
    /// Past the words until the slot is filled.
    index: usize,
}

impl EnumSlot {
    #[inline]
    pub fn new(words: &'static [Word]) -> Self {
        Self { words, index: usize::MAX }
    }

    /// The one of `values`, which are never none, whose word was read.
    #[inline]
    pub fn value<T: Copy>(self, values: &[T]) -> Option<T> {
        // A branch here would be in each tool's own code, which the processor has seldom seen.
        let is_filled = (self.index < values.len()) as usize;
        [None, Some(values[self.index.wrapping_mul(is_filled)])][is_filled]
    }
}

impl Fill for EnumSlot {
    fn fill(&mut self, reader: &mut Reader<'_>) -> Decoded<()> {
        require(self.index == usize::MAX)?;
        reader.word(self.words).map(|index| self.index = index)
    }
}

impl Reader<'_> {
    /// Reads an object, each member into the slot at its key's index. Any other member goes to
    /// `extra`, or else is refused.
    #[inline(never)]
    pub fn members(
        &mut self,
        keys: &KeyList,
        slots: &mut [Slot<'_>],
        mut extra: Option<&mut (dyn Extra + 'static)>,
    ) -> Decoded<()> {
        self.open(b'{')?;
        let mut has_more = !self.close(b'}');
        while has_more {
            if let Some(index) = self.key(keys, extra.as_deref_mut())? {
                match slots.get_mut(index).ok_or(Stop)? {
                    Slot::String(Some(_)) => return Err(Stop),
                    Slot::String(slot) => {
                        let text = self.string_after(self.padded.medium_string(self.at))?;
                        std::mem::forget(slot.replace(text));
                    }
                    Slot::Other(slot) => slot.fill(self)?,
                }
            }
            has_more = self.more(b'}')?;
        }
        Ok(())
    }
}
