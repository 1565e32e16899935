//! Turns tool schemas into Rust.
#![forbid(unsafe_code)]

mod diagnostic;
mod load;

pub use diagnostic::Diagnostics;
