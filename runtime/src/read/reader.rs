//! The reader's position and limits, and the punctuation between values.

use super::choice::Memory;
use super::input::{Input, unlikely};
use super::{Decode, Decoded, Stop, count, require};
use crate::check::{Limit, Limits, MAX_DEPTH};

/// A position in one JSON text.
pub struct Reader<'a> {
    pub(super) input: Input<'a>,
    pub(super) at: usize,
    pub(super) depth: usize,
    pub(crate) limits: Limits,
    /// The limit that ended the call, and the offset of the value that hit it.
    pub(super) limit: Option<(Limit, usize)>,
    pub(super) memory: Memory<'a>,
}

/// The type of a JSON value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl<'a> Reader<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(text: &'a str, limits: Limits) -> Self {
        Self { input: Input(text), at: 0, depth: 0, limits, limit: None, memory: Memory::new() }
    }

    /// Enforces the limits on the whole text, and moves to its value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin(&mut self) -> Decoded<()> {
        // Each value but the first takes two bytes or more, so short texts need no counting.
        if self.input.len() > self.limits.bytes || self.input.len() / 2 >= self.limits.values {
            self.measure()?;
        }
        self.advance_to(0);
        Ok(())
    }

    #[cold]
    fn measure(&mut self) -> Decoded<()> {
        if self.input.len() > self.limits.bytes {
            return Err(self.hit(Limit::Bytes, 0));
        }
        match count::first_past_limit(self.input, self.limits.values) {
            Some((limit, offset)) => Err(self.hit(limit, offset)),
            None => Ok(()),
        }
    }

    /// Whether only white space is left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_finished(&self) -> bool {
        self.at == self.input.len() || self.input.skip_space(self.at) == self.input.len()
    }

    pub(crate) fn text(&self) -> &'a str {
        self.input.0
    }

    /// The limit that stopped the decoder, if one did, with the offset of the value.
    pub(crate) fn limit(&self) -> Option<(Limit, usize)> {
        self.limit
    }

    #[cold]
    #[inline]
    pub(super) fn hit(&mut self, limit: Limit, offset: usize) -> Stop {
        self.limit.get_or_insert((limit, offset));
        Stop
    }

    /// Reads the next value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<T: Decode>(&mut self) -> Decoded<T> {
        T::decode(self)
    }

    /// Reads a member's value into its slot. A slot that is already filled is a duplicate key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<T: Decode>(&mut self, slot: &mut Option<T>) -> Decoded<()> {
        if slot.is_some() {
            return Err(Stop);
        }
        match T::decode(self) {
            // The old value is `None`. Forgetting it spares the code that would drop a `T`.
            Ok(value) => std::mem::forget(slot.replace(value)),
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// The type of the next value, going by its first byte. Consumes nothing.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn kind(&self) -> Decoded<Kind> {
        Ok(match self.peek() {
            b'n' => Kind::Null,
            b't' | b'f' => Kind::Boolean,
            b'-' | b'0'..=b'9' => Kind::Number,
            b'"' => Kind::String,
            b'[' => Kind::Array,
            b'{' => Kind::Object,
            _ => return Err(Stop),
        })
    }

    /// Consumes `null` if it is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn null(&mut self) -> bool {
        let found = self.input.eight(self.at) as u32 == u32::from_le_bytes(*b"null");
        if found {
            self.at += 4;
        }
        found
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn boolean(&mut self) -> Decoded<bool> {
        // Which of the two comes cannot be predicted, so nothing branches on it.
        let window = self.input.eight(self.at);
        let is_false = window as u8 == b'f';
        let last_four = (window >> (8 * u32::from(is_false))) as u32;
        let expected = [*b"true", *b"alse"].map(u32::from_le_bytes)[usize::from(is_false)];
        self.at += 4 + usize::from(is_false);
        require(last_four == expected).map(|()| !is_false)
    }

    /// Enters the array or object that `bracket` opens.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn open(&mut self, bracket: u8) -> Decoded<()> {
        require(self.peek() == bracket)?;
        if self.depth >= MAX_DEPTH {
            return Err(self.hit(Limit::Depth, self.at));
        }
        self.depth += 1;
        self.advance_to(self.at + 1);
        Ok(())
    }

    /// Leaves the container if its closing `bracket` is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn close(&mut self, bracket: u8) -> bool {
        let found = self.peek() == bracket;
        if found {
            self.at += 1;
            self.depth -= 1;
        }
        found
    }

    /// After an item or a member: moves to the next one, or leaves the container by `bracket`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn more(&mut self, bracket: u8) -> Decoded<bool> {
        if self.peek() != b',' {
            if self.close(bracket) {
                return Ok(false);
            }
            unlikely();
            self.at = self.input.skip_space(self.at);
            if self.peek() != b',' {
                return require(self.close(bracket)).map(|()| false);
            }
        }
        self.advance_to(self.at + 1);
        Ok(true)
    }

    /// Moves to the first byte from `at` on that is not white space.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn advance_to(&mut self, at: usize) {
        self.at = self.input.token(at);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn peek(&self) -> u8 {
        self.input.byte(self.at)
    }
}
