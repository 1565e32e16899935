//! What toolcast costs to build, measured on small packages that are written to `target/consumers`.

mod clock;
mod cold;
mod consumer;
mod tools;

pub use cold::{cold, wrap_rustc};
pub use tools::against_typify;
