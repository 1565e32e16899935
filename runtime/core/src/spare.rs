//! A buffer that a thread keeps between uses, since allocating one can take longer than filling it.

use std::cell::Cell;
use std::thread::LocalKey;

/// The buffer that was kept, or else an empty one.
#[inline]
pub fn take<T: Default>(spare: &'static LocalKey<Cell<T>>) -> T {
    spare.try_with(Cell::take).unwrap_or_default()
}

/// Keeps `buffer` for the next use, unless the thread is ending.
#[inline]
pub fn keep<T>(spare: &'static LocalKey<Cell<T>>, buffer: T) {
    _ = spare.try_with(|spare| spare.set(buffer));
}
