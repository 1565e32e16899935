//! `toolcast-codegen diff`: what changed between two revisions of some tools, and whether it breaks callers.
//!
//! A change is breaking only with a witness that has been judged on both sides, by a `Validator` and
//! by the ranges of the generated types. It is compatible only with a proof. All else is undecided.

mod blame;
mod change;
mod command;
mod edits;
mod offer;
mod overflow;
mod pair;
mod report;
mod solve;
mod tools;
mod trial;
mod words;

pub use command::{Failure, run};
