//! Checks a call while its text comes in fragments.
//!
//! Only prefixes that cannot become valid are rejected. `explain` writes the message, from the text
//! so far with its brackets closed, and the call is refused only if that finds the fault too.
//! Anything uncertain is left to the decoder, which has the last word on every call.

mod added;
mod buffer;
mod container;
mod context;
mod finished;
mod incremental;
mod length;
mod nodes;
mod prefix;
mod refusal;
mod repairable;
mod snapshot;
#[cfg(test)]
mod tests;
mod values;

pub use added::Added;
pub use buffer::append;
pub use incremental::{IncrementalChecker, Watcher};
