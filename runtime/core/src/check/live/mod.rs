//! Follows a call while its text comes in fragments.
//!
//! The judge raises an offence only where no valid call can follow. It words nothing: the text so
//! far is completed and explained like any other, and a call is refused only if that finds the
//! fault too. Whatever is in doubt waits for the decoder, which has the last word on every call.

mod added;
mod buffer;
mod follower;
mod frame;
mod judge;
mod nodes;
mod patience;
mod refusal;
mod scene;
mod shown;
mod tally;
mod verdict;

pub use added::Added;
pub use buffer::append;
pub use follower::{Follower, Watcher};
