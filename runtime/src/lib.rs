//! The runtime for toolcast's generated code.
#![deny(unsafe_code)]
#![warn(missing_docs)]

#[allow(missing_docs)]
mod check;
mod constrained;
mod definitions;
mod entry;
mod error;
#[allow(missing_docs)]
mod format;
mod handler;
#[allow(missing_docs)]
mod json;
mod model;
mod options;
#[allow(missing_docs)]
mod pattern;
#[allow(missing_docs)]
mod read;
mod repair;
#[allow(missing_docs)]
mod rules;
mod support;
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
    pub use crate::support::{checked_reply, require_runtime};
    pub use crate::{
        __collection_traits as collection_traits, __deserialize_by_decoding as deserialize_by_decoding,
        __scalar_traits as scalar_traits, __text_traits as text_traits, __word_traits as word_traits,
        __wrapper_traits as wrapper_traits,
    };
    pub use serde::{self, Serialize};
}
