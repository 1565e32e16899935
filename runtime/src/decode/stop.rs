//! How a decoder ends.

/// The decoder stopped; the reader knows whether a limit did it.
#[derive(Debug)]
pub struct Stop;

pub type Decoded<T> = Result<T, Stop>;

/// Stops unless `condition` holds.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn require(condition: bool) -> Decoded<()> {
    if condition { Ok(()) } else { Err(Stop) }
}
