//! What toolcast's generator and its runtime share. It changes with every version: depend on
//! `toolcast-codegen` and `toolcast-runtime`, which export all that is meant for use.
#![deny(unsafe_code)]

// In the order of imports: each module uses only those above it.
pub mod slim;

pub mod spare;

pub mod json;

pub mod lookup;

pub mod schema;

pub mod check;
