//! `toolcast-codegen diff`: what changed between two revisions of some tools, and whether it breaks callers.
//!
//! A change is breaking only with a witness: a call that the checker and the generated types' ranges
//! accept on the old side and refuse on the new. It is compatible only with a proof. All else is undecided.

mod blame;
mod change;
mod command;
mod edits;
mod offer;
mod overflow;
mod pair;
mod phrases;
mod report;
mod search;
mod solve;
mod tools;

pub use command::run;
