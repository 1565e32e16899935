//! Typed, validated calls for the tools in `schemas/`: a module for each tool, [`Call::parse`] to
//! decode a model's call, and [`dispatch`] to run it on a [`Handler`].
#![forbid(unsafe_code)]

pub use toolcast_runtime::{self, CallError, Context, Reply, ToolError};

toolcast_runtime::include_tools!();
