//! Reads an object into the slots of a struct.
//!
//! A decoder offers each of its slots in turn, in the order of its keys, and the one whose key has
//! just been read takes the value. Most calls have their keys in that order. So a slot also looks
//! for the key after its own, which the optimiser knows, and then one pass reads the whole object.

use super::object::{Extra, OpenObject};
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
        Self(Self::gap_before(slot).0 | 1 << (slot % MAX_OFFERED))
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
    keys: &'k [Word],
    position: Position,
    /// The slot that is offered next.
    turn: usize,
}

impl<'a> Reader<'a> {
    /// Enters an object whose slots have these keys.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn slots<'k>(&mut self, keys: &'k [Word]) -> Decoded<Slots<'k>> {
        self.open(b'{')?;
        let mut slots = Slots { keys, position: Position::gap_before(0), turn: 0 };
        if let [first, ..] = keys
            && let Some(window) = self.window(first.length + 2)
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
                let expected = gap.slot();
                if !(OpenObject { started: expected > 0 }).advance(reader)? {
                    return Ok(false);
                }
                if self.finds(reader, expected) {
                    return Ok(true);
                }
            }
        }
        let Some((Some(slot), value)) = reader.input.key(reader.at, self.keys) else {
            return Err(Stop);
        };
        (reader.at, self.position) = (value, Position::value_of(slot));
        Ok(true)
    }

    /// Like [`Slots::next`], but reads the members with unknown keys into `extra`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_open(&mut self, reader: &mut Reader<'_>, extra: &mut impl Extra) -> Decoded<bool> {
        self.turn = 0;
        let (mut is_at_key, expected) = match self.position {
            position if position.is_value() => return Ok(true),
            Position::END => return Ok(false),
            Position::REFUSAL => return Err(Stop),
            // No slot has this index, and it is not the first.
            Position::KEY => (true, usize::MAX),
            gap => (false, gap.slot()),
        };
        let mut members = OpenObject { started: expected > 0 };
        while std::mem::take(&mut is_at_key) || members.advance(reader)? {
            if self.finds(reader, expected) {
                return Ok(true);
            }
            let (key, value) = reader.input.open_key(reader.at, self.keys).ok_or(Stop)?;
            reader.at = value;
            match key {
                Ok(slot) => {
                    self.position = Position::value_of(slot);
                    return Ok(true);
                }
                Err(unknown) => extra.read_member(unknown, reader)?,
            }
        }
        Ok(false)
    }

    /// The index of the slot that takes the value, which is then the only one to offer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn jump(&mut self) -> usize {
        self.turn = self.position.slot();
        self.turn
    }

    /// Offers a member's slot. One that is already filled is a duplicate key. A refusal shows only
    /// in the following [`Slots::next`], so a decoder must go on until that gives `false`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<T: Decode>(&mut self, reader: &mut Reader<'_>, slot: &mut Option<T>) {
        // A debug build compiles this for every type of member, so it calls little that is generic.
        if !self.takes_turn() {
            return;
        }
        if let None = slot
            && let Ok(value) = T::decode(reader)
        {
            if const { std::mem::needs_drop::<T>() } {
                // The old value is `None`. Forgetting it spares the code that would drop a `T`.
                std::mem::forget(slot.replace(value));
            } else {
                *slot = Some(value);
            }
            return self.go_on(reader);
        }
        keep_in_memory(&raw const *slot as *const ());
        self.position = Position::REFUSAL;
    }

    /// Offers the slot of a member that must be the string `value`, and has no field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill_tag(&mut self, reader: &mut Reader<'_>, value: &[Word; 1], seen: &mut bool) {
        if self.takes_turn() {
            let is_right = reader.word(value).is_ok();
            self.end_constant(reader, is_right, seen);
        }
    }

    /// Like [`Slots::fill_tag`], for a member that must equal the JSON text `constant`.
    #[inline]
    pub fn fill_constant(&mut self, reader: &mut Reader<'_>, constant: &str, seen: &mut bool) {
        if self.takes_turn() {
            let is_right = matches!(reader.constant(&[constant]), Ok(Some(_)));
            self.end_constant(reader, is_right, seen);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end_constant(&mut self, reader: &mut Reader<'_>, is_right: bool, seen: &mut bool) {
        if is_right && !std::mem::replace(seen, true) {
            self.go_on(reader);
        } else {
            self.position = Position::REFUSAL;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn takes_turn(&mut self) -> bool {
        self.turn += 1;
        self.position.0 & 1 << ((self.turn - 1) % MAX_OFFERED) != 0
    }

    /// After a value: reads the next slot's key or the object's end, if it follows in a usual style.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn go_on(&mut self, reader: &mut Reader<'_>) {
        self.position = Position::gap_before(self.turn);
        if self.keys.len() > MAX_OFFERED {
            return;
        }
        let Some(next) = self.keys.get(self.turn) else {
            if reader.close(b'}') {
                self.position = Position::END;
            }
            return;
        };
        let (rest, skipped) = match reader.window(next.length + 4) {
            Some([b',', b' ', rest @ ..]) => (rest, 2),
            Some([b',', rest @ ..]) => (rest, 1),
            _ => return,
        };
        self.try_key(reader, next, rest, skipped);
    }

    /// Moves past `key` if `rest`, which is `skipped` bytes ahead, starts with it, or else to any key there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_key(&mut self, reader: &mut Reader<'_>, key: &Word, rest: &[u8], skipped: usize) {
        if let Some(value) = key.value_in(rest) {
            (reader.at, self.position) =
                (reader.at + skipped + value, Position::value_of(self.turn));
        } else if let [b'"', ..] = rest {
            (reader.at, self.position) = (reader.at + skipped, Position::KEY);
        }
    }

    /// Reads the key of `slot`, if it is next and has no escapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finds(&mut self, reader: &mut Reader<'_>, slot: usize) -> bool {
        let Some(word) = self.keys.get(slot) else { return false };
        let Some(end) = reader.input.literal(reader.at, word) else { return false };
        reader.advance_to(end);
        self.position = Position::value_of(slot);
        true
    }
}

/// Slots whose address is never seen are split into registers, and then cost more to carry around
/// the decoder's loop than to store once.
#[cold]
#[inline(never)]
fn keep_in_memory(slot: *const ()) {
    std::hint::black_box(slot);
}
