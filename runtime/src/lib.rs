//! All that toolcast's generated code and its users call. It sends no HTTP and needs no async runtime.
//!
//! | To | Start at |
//! |---|---|
//! | include the code that `toolcast-codegen` generated | [`include_tools!`] |
//! | read a field that has bounds or a format | [`BoundedString`], [`BoundedInt`], [`BoundedNumber`], [`BoundedVec`], [`formats`] |
//! | see why a call was refused, or mend it | [`CallError`], [`Options`] |
//! | write a handler | [`Context`], [`Reply`], [`ToolError`] |
//! | offer tools to a model | [`Definitions`] |
//! | run the calls in a model's response | [`Turn`], [`AsyncTurn`], [`Assembler`] |
//! | add tools at run time | [`Registry`], [`ToolInfo`] |
//! | write code for any toolset | [`Toolset`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `rmcp` | the module `mcp`: a toolset as an MCP server |
//! | `rig-core` | the module `rig`: a toolset as rig tools |
//! | `tracing` | a span for each call of a turn |
#![deny(unsafe_code)]
#![warn(missing_docs)]

mod constrained;
mod definitions;
mod error;
mod handler;
mod model;
mod options;
mod repair;
mod support;
mod toolset;
mod turn;

// These are public only through `__private`.
#[allow(missing_docs)]
mod check;
#[allow(missing_docs)]
mod entry;
#[allow(missing_docs)]
mod format;
#[allow(missing_docs)]
mod json;
#[allow(missing_docs)]
mod pattern;
#[allow(missing_docs)]
mod read;
#[allow(missing_docs)]
mod rules;

pub use constrained::{
    BoundedInt, BoundedNumber, BoundedString, BoundedUint, BoundedVec, ConstraintError, formats,
};
pub use definitions::{
    Definition, DefinitionProblem, Definitions, DefinitionsBuilder, DefinitionsError,
    ParseProviderError, Provider,
};
pub use error::{CallError, Fault, FaultKind};
pub use handler::{Cancellation, Context, Progress, Reply, ReplyPart, ToolError};
pub use model::{DataType, ParameterInfo, ParamsOneOf, ToolChoice, ToolInfo};
pub use options::Options;
pub use repair::{Repair, RepairKind};
#[doc(no_inline)]
pub use serde_json::{self, Map, Value};
pub use toolset::{Arguments, Dispatch, DispatchAsync, Toolset};
#[cfg(feature = "rmcp")]
pub use turn::mcp;
#[cfg(feature = "rig-core")]
pub use turn::rig;
pub use turn::{
    Assembler, AsyncTurn, CallOutcome, Ending, Message, NoTools, Outcome, PendingCall, Registry,
    RegistryError, Turn, TurnError, TurnErrorKind,
};

/// What only generated code and the generator call. It is no API for programs, but generated code
/// gets committed, so whatever a released generator writes must keep compiling and keep its meaning.
#[doc(hidden)]
pub mod __private {
    pub use serde::{self, Serialize};

    pub use crate::support::{checked_reply, require_runtime};
    pub use crate::toolset::ToolSpec;
    pub use crate::{
        __collection_traits as collection_traits,
        __deserialize_by_decoding as deserialize_by_decoding, __scalar_traits as scalar_traits,
        __text_traits as text_traits, __word_traits as word_traits,
        __wrapper_traits as wrapper_traits,
    };
    pub use crate::{check::*, entry::*, format::*, json::*, pattern::*, read::*, rules::*};
}
