//! What a call decodes to, counted against its limits. Strings are left out, since the text bounds them.

use super::{Decoded, Reader};
use crate::json::{Limit, MAX_STACK};

/// How many entries a node of a B-tree has room for, and the fewest that it holds.
const NODE_ROOM: usize = 11;
const NODE_LEAST: usize = 5;

impl Reader<'_> {
    /// Counts `bytes` of heap before they are allocated.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn spend(&mut self, bytes: usize) -> Decoded<()> {
        self.heap = self.heap.saturating_add(bytes);
        if self.heap > self.limits.heap {
            return Err(self.hit(Limit::Heap, 0));
        }
        Ok(())
    }

    /// Counts one more entry in a map of `length` values of type `T`.
    #[inline]
    pub(super) fn spend_on_entry<T>(&mut self, length: usize) -> Decoded<()> {
        if !length.is_multiple_of(NODE_LEAST) {
            return Ok(());
        }
        self.spend(NODE_ROOM * size_of::<(String, T)>())
    }

    /// Runs `decode`, for a type that needs `frame` bytes of stack. The generator gives the figure,
    /// so a debug build and a release build refuse the same calls.
    #[inline]
    pub fn with_frame<T>(
        &mut self,
        frame: usize,
        decode: impl FnOnce(&mut Self) -> Decoded<T>,
    ) -> Decoded<T> {
        // However wide it is, one value alone is no nesting.
        if self.stack > 0 && self.stack + frame > MAX_STACK {
            return Err(self.hit(Limit::Stack, self.at));
        }
        self.stack += frame;
        let decoded = decode(self);
        self.stack -= frame;
        decoded
    }
}
