//! Whether generated code gives the right verdict: on random schemas, on named cases, and on bad input.

mod bad_input;
mod bad_schemas;
mod cases;
mod properties;
#[path = "../random/mod.rs"]
mod random;
mod wide;
