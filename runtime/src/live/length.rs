//! The length of a string that is still growing. Characters are counted only once its bytes could
//! be too many, and none twice.

use crate::json::unescape_with;

#[derive(Debug, Default)]
pub(super) struct LengthCounter {
    /// The offset up to which characters have been counted.
    counted: usize,
    /// How many more there may be.
    room: usize,
}

impl LengthCounter {
    /// For a string whose content starts at `start`, and may have `most` characters.
    pub fn new(start: usize, most: usize) -> Self {
        Self { counted: start, room: most }
    }

    /// Whether the string is short enough up to `end`, by its bytes alone.
    #[inline]
    pub fn surely_fits(&self, end: usize) -> bool {
        end - self.counted <= self.room
    }

    /// Whether the string is short enough up to `end`, which is not inside an escape.
    #[inline]
    pub fn fits(&mut self, text: &str, end: usize) -> bool {
        self.surely_fits(end) || self.count(text, end)
    }

    fn count(&mut self, text: &str, end: usize) -> bool {
        let mut count = 0;
        unescape_with(&text[self.counted..end], |piece| count += piece.chars().count());
        let room = self.room.checked_sub(count);
        // A string is too long only once.
        *self = Self::new(end, room.unwrap_or(usize::MAX));
        room.is_some()
    }
}
