//! All that starts from a schema's text. Generated code holds the results, so a program that only
//! parses does without this crate. It changes with every version: depend on `toolcast-codegen` and
//! `toolcast-runtime`, which export all that is meant for use.
#![forbid(unsafe_code)]

use toolcast_core::{check, json, schema, slim};

// In the order of imports: each module uses only those above it.
mod interner;

mod classes;

pub mod pattern;

pub mod texts;

pub mod lower;

mod compiled;

pub mod exact;

mod emptiness;

pub mod definitions;

#[cfg(test)]
mod tests;

pub use classes::classes;
pub use compiled::Compiled;
pub use emptiness::{Contradiction, Emptiness, compile_arguments};
pub use interner::Interner;
