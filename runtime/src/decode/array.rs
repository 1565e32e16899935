//! Arrays, and how much room to give them.

use super::{Decode, Decoded, Reader, Stop, require};

/// The most that a guess reserves, unless more text is left: common allocators serve this much from
/// a thread's cache.
const GUESS_BYTES: usize = 1024;
/// In a text longer than this, spare room is given back, since it could add up.
const SHORT_TEXT: usize = 4096;

impl Reader<'_> {
    /// Reads an array of at most `most` items.
    // Out of line, so that the decoder of its items has the registers to itself.
    #[inline(never)]
    pub(crate) fn list<T: Decode>(&mut self, most: usize) -> Decoded<Vec<T>> {
        self.open(b'[')?;
        if self.close(b']') {
            return Ok(Vec::new());
        }
        let mut room = self.guess_length(size_of::<T>(), most);
        self.spend(room * size_of::<T>())?;
        let mut items = Vec::with_capacity(room);
        loop {
            if items.len() == room {
                room = self.grow(room, size_of::<T>(), most)?;
                items.reserve_exact(room - items.len());
            }
            let item = T::decode(self)?;
            // This always holds. With no call to grow in between, the item is built in its place.
            require(items.len() < items.capacity())?;
            items.push(item);
            if !self.more(b']')? {
                break;
            }
        }
        if self.input.len() > SHORT_TEXT && 2 * items.len() < room {
            self.heap -= (room - items.len()) * size_of::<T>();
            items.shrink_to_fit();
        }
        Ok(items)
    }

    /// The next size of a list whose `room` is used up.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, room: usize, item_size: usize, most: usize) -> Decoded<usize> {
        if room == most {
            return Err(Stop);
        }
        // The last step takes just what is left, so that the limit is not met at half its size.
        let affordable = (self.limits.heap - self.heap) / item_size.max(1);
        let more = room.max(3).min(most - room).min(affordable.max(1));
        self.spend(more * item_size)?;
        Ok(room + more)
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
