//! Reads an object by code of the struct's own, which is quickest while that code stays in the caches.
//!
//! A decoder offers each of its slots in turn, in the order of its keys, and the one whose key has
//! just been read takes the value. Most calls have their keys in that order. So a slot also looks
//! for the key after its own, which the optimiser knows, and then one pass reads the whole object.

use super::keys::KeyList;
use super::members::{Constant, Fill, fill};
use super::object::OpenObject;
use super::{Decode, Decoded, Reader, Stop, Word};
use crate::lookup::MAX_OFFERED;

/// What the reader is at, in one number, which is cheap to carry around a decoder's loop.
///
/// A slot's index stands above the low bits. At a value, one of those is set too: testing the index
/// would become a jump table, which costs more for keys out of order.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Position(u64);

impl Position {
    /// At a key that is not the likeliest.
    const KEY: Self = Self(!2 << MAX_OFFERED);
    /// Past the object.
    const END: Self = Self(!1 << MAX_OFFERED);
    /// At a value that was refused.
    const REFUSAL: Self = Self(!0 << MAX_OFFERED);

    /// Between members, where `slot` is most likely next. Before slot 0 no member has come.
    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn gap_before(slot: usize) -> Self {
        Self((slot as u64) << MAX_OFFERED)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn value_of(slot: usize) -> Self {
        Self(Self::gap_before(slot).0 | 1 << slot)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn slot(self) -> usize {
        (self.0 >> MAX_OFFERED) as usize
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn is_value(self) -> bool {
        self.0 & ((1 << MAX_OFFERED) - 1) != 0
    }
}

/// The progress through an object with known keys.
#[derive(Debug)]
pub struct Slots<'k> {
    keys: &'k KeyList,
    position: Position,
    /// The slot that is offered next.
    turn: usize,
}

impl<'a> Reader<'a> {
    /// Enters an object whose slots have these keys, of which there are at most [`MAX_OFFERED`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn slots<'k>(&mut self, keys: &'k KeyList) -> Decoded<Slots<'k>> {
        self.open(b'{')?;
        let mut slots = Slots { keys, position: Position::gap_before(0), turn: 0 };
        if let [first, ..] = &keys.words
            && let Some(window) = self.window(first.literal.len() + 2)
        {
            slots.try_key(self, first, window, 0);
        }
        Ok(slots)
    }

    /// The next `length` bytes, if there are that many.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn window(&self, length: usize) -> Option<&'a [u8]> {
        self.input.bytes().get(self.at..)?.get(..length)
    }
}

impl Slots<'_> {
    /// Moves to a member's value and starts a pass over the slots, or leaves the object. It stops
    /// at an unknown key, and if the last pass refused a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, reader: &mut Reader<'_>) -> Decoded<bool> {
        self.turn = 0;
        match self.position {
            position if position.is_value() => return Ok(true),
            Position::END => return Ok(false),
            Position::REFUSAL => return Err(Stop),
            Position::KEY => {}
            gap => {
                if !(OpenObject { started: gap.slot() > 0 }).advance(reader)? {
                    return Ok(false);
                }
            }
        }
        let Some(slot) = reader.known_key(self.keys)? else { return Err(Stop) };
        self.position = Position::value_of(slot);
        Ok(true)
    }

    /// Offers a member's slot. One that is already filled is a duplicate key. A refusal shows only
    /// in the following [`Slots::next`], so a decoder must go on until that gives `false`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<T: Decode>(&mut self, reader: &mut Reader<'_>, slot: &mut Option<T>) {
        if !self.takes_turn() {
            return;
        }
        if fill(slot, reader).is_ok() {
            return self.go_on(reader);
        }
        keep_in_memory(&raw const *slot as *const ());
        self.position = Position::REFUSAL;
    }

    /// Like [`Slots::fill`], for a member that has no field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill_constant(&mut self, reader: &mut Reader<'_>, slot: &mut Constant) {
        if self.takes_turn() {
            match slot.fill(reader) {
                Ok(()) => self.go_on(reader),
                Err(Stop) => self.position = Position::REFUSAL,
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn takes_turn(&mut self) -> bool {
        self.turn += 1;
        self.position.0 & 1 << (self.turn - 1) != 0
    }

    /// After a value: reads the next slot's key or the object's end, if it follows in a usual style.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn go_on(&mut self, reader: &mut Reader<'_>) {
        self.position = Position::gap_before(self.turn);
        let Some(next) = self.keys.words.get(self.turn) else {
            if reader.close(b'}') {
                self.position = Position::END;
            }
            return;
        };
        let (rest, skipped) = match reader.window(next.literal.len() + 4) {
            Some([b',', b' ', rest @ ..]) => (rest, 2),
            Some([b',', rest @ ..]) => (rest, 1),
            _ => return,
        };
        self.try_key(reader, next, rest, skipped);
    }

    /// Moves past `key` if `rest`, which is `skipped` bytes ahead, starts with it, or else to any key there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_key(&mut self, reader: &mut Reader<'_>, key: &Word, rest: &[u8], skipped: usize) {
        if let Some(value) = key.literal.value_in(rest) {
            (reader.at, self.position) =
                (reader.at + skipped + value, Position::value_of(self.turn));
        } else if let [b'"', ..] = rest {
            (reader.at, self.position) = (reader.at + skipped, Position::KEY);
        }
    }
}

/// Slots whose address is never seen are split into registers, and then cost more to carry around
/// the decoder's loop than to store once.
#[cold]
#[inline(never)]
fn keep_in_memory(slot: *const ()) {
    std::hint::black_box(slot);
}
