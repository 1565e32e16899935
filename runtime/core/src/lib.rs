//! What toolcast's generator and its runtime share. It changes with every version: depend on
//! `toolcast-codegen` and `toolcast-runtime`, which export all that is meant for use.
#![deny(unsafe_code)]
// What only `compile` calls is checked by the default build.
#![cfg_attr(not(feature = "compile"), allow(dead_code, unused_imports))]

// In the order of imports: each module uses only those above it.
pub mod json;

pub mod lookup;

pub mod schema;

pub mod check;

#[cfg(feature = "compile")]
pub mod definitions;
