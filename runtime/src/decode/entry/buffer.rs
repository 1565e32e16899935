//! The text that the writer has written. A thread keeps the last one's room, since growing a new
//! buffer takes longer than writing most values.

use std::cell::Cell;
use std::mem::take;
use std::ops::Deref;

use toolcast_core::spare;

/// Enough for most calls.
pub(super) const FIRST_BYTES: usize = 256;
/// The most room that a thread keeps.
const KEPT_BYTES: usize = 64 << 10;

thread_local! {
    static SPARE: Cell<String> = const { Cell::new(String::new()) };
}

pub(crate) struct Buffer(pub(super) String);

impl Buffer {
    /// An empty text with room in it.
    #[inline]
    pub(super) fn room() -> String {
        let mut text = spare::take(&SPARE);
        text.clear();
        text.reserve(FIRST_BYTES);
        text
    }
}

impl Deref for Buffer {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        if self.0.capacity() <= KEPT_BYTES {
            spare::keep(&SPARE, take(&mut self.0));
        }
    }
}
