//! Typed, validated calls for the tools in `schemas/`: a module for each tool, [`Call::parse`] to
//! decode a model's call, and [`dispatch`] to run it on a [`Handler`]. It also has all of the
//! runtime, so a program needs no second dependency.
#![forbid(unsafe_code)]

pub use toolcast_runtime::{self, *};

toolcast_runtime::include_tools!();
