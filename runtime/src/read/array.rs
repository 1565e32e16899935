//! Arrays, and how much room to give them.

use super::{Decode, Decoded, Reader, Stop};

/// The most that a guess reserves, unless more text is left: common allocators serve this much from
/// a thread's cache.
const GUESS_BYTES: usize = 1024;
/// In a text longer than this, spare room is given back, since it could add up.
const SHORT_TEXT: usize = 4096;

impl Reader<'_> {
    /// Reads an array of at most `most` items.
    #[inline]
    pub(crate) fn list<T: Decode>(&mut self, most: usize) -> Decoded<Vec<T>> {
        self.open(b'[')?;
        if self.close(b']') {
            return Ok(Vec::new());
        }
        let mut items = Vec::with_capacity(self.guess_length(size_of::<T>(), most));
        loop {
            if items.len() == most {
                return Err(Stop);
            }
            items.push(T::decode(self)?);
            if !self.more(b']')? {
                break;
            }
        }
        if self.input.len() > SHORT_TEXT && 2 * items.len() < items.capacity() {
            items.shrink_to_fit();
        }
        Ok(items)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn guess_length(&self, item_size: usize, most: usize) -> usize {
        // A call has few arrays at its top level, but may have any number further down.
        let is_nested = self.depth > 2;
        let unread = (self.input.len() - self.at).min(SHORT_TEXT);
        let bytes = (4 * unread).min(GUESS_BYTES).max(unread);
        (bytes / item_size.max(1)).clamp(1, if is_nested { 4 } else { GUESS_BYTES }).min(most)
    }
}
