//! The runtime for toolcast's generated code.
#![deny(unsafe_code)]
#![warn(missing_docs)]

mod check;
mod constrained;
mod definitions;
mod entry;
mod error;
mod format;
mod handler;
mod json;
mod model;
mod options;
mod pattern;
mod read;
mod repair;
mod rules;
mod toolset;
mod turn;

pub use serde_json::{self, Map, Value};
pub use toolset::{Arguments, Dispatch, DispatchAsync, Toolset};
pub use {
    constrained::*, definitions::*, error::*, handler::*, model::*, options::*, repair::*, turn::*,
};

/// What only generated code and the generator call.
#[doc(hidden)]
pub mod __private {
    pub use crate::toolset::ToolSpec;
    pub use crate::{check::*, entry::*, format::*, json::*, pattern::*, read::*, rules::*};
    pub use serde;
}
