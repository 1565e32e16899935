//! Tests of the core that start from a schema's text, which only this crate can read.

mod analysis;
mod check;
mod explain;
pub mod fixture;
mod labels;
