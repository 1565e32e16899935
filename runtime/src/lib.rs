//! All that toolcast's generated code and its users call. It sends no HTTP and needs no async runtime.
//!
//! | To | Start at |
//! |---|---|
//! | include the code that `toolcast-codegen` generated | [`include_tools!`] |
//! | read a field that has bounds or a format | [`BoundedString`], [`BoundedInt`], [`BoundedNumber`], [`BoundedVec`], [`formats`] |
//! | read a field that has a default | [`Defaulted`] |
//! | see why a call was refused, or mend it | [`CallError`], [`Options`] |
//! | show a call while it is written, or refuse it early | [`Live`], [`LiveValue`] |
//! | save a call and load it again | [`NamedCall`] |
//! | write a handler | [`Context`], [`Reply`], [`ToolError`] |
//! | offer tools to a model | [`Definitions`] |
//! | run the calls in a model's response | [`Turn`], [`AsyncTurn`], [`Assembler`] |
//! | show a stream's calls as they are written | [`Watch`] |
//! | pause a turn for an approval, and go on later | [`Decision`], [`Round`] |
//! | check calls against a schema that comes at run time | [`Validator`] |
//! | add tools at run time | [`Registry`], [`ToolInfo`] |
//! | write code for any toolset | [`Toolset`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `rmcp` | the module `mcp`: a toolset as an MCP server |
//! | `rmcp-client` | `mcp::Upstream`: another MCP server's tools in a [`Registry`] |
//! | `rig-core` | the module `rig`: a toolset as rig tools |
//! | `tracing` | a span for each call of a turn |
#![deny(unsafe_code)]
#![warn(missing_docs)]

// In the order of imports: each module uses only those above it. Those that allow missing docs
// have items that are public only through `__private`.
#[allow(missing_docs)]
mod json;

#[allow(missing_docs)]
mod schema;

mod check;

#[allow(missing_docs)]
mod decode;

mod types;

mod tool;

mod provider;

mod turn;

#[cfg(feature = "rmcp")]
pub mod mcp;

#[cfg(feature = "rig-core")]
pub mod rig;

pub use check::live::Added;
pub use check::{CallError, ConstraintError, Fault, FaultKind, Options, Repair, RepairKind};
pub use decode::Validator;
pub use provider::{
    Definition, DefinitionProblem, Definitions, DefinitionsBuilder, DefinitionsError, Ending,
    Message, ParseProviderError, Provider, ToolPage, ToolPageError,
};
pub use schema::{Reading, SchemaError};
#[doc(no_inline)]
pub use serde_json::{self, Map, Number, Value};
pub use tool::{
    Arguments, Cancellation, Context, DataType, Dispatch, DispatchAsync, Live, LiveValue,
    NamedCall, ParameterInfo, ParamsOneOf, Progress, Reply, ReplyPart, ToolChoice, ToolError,
    ToolInfo, Toolset,
};
pub use turn::{
    Assembler, AsyncTurn, CallOutcome, Decision, Event, FinishedCall, FromArguments, LiveCall,
    NoTools, Outcome, PendingCall, Registry, RegistryError, Round, RoundCall, Turn, TurnError,
    TurnErrorKind, Watch,
};
pub use types::{
    BoundedInt, BoundedNumber, BoundedString, BoundedUint, BoundedVec, Defaulted, Integer, formats,
};

/// What only generated code and the generator call. It changes with every version.
#[doc(hidden)]
pub mod __private {
    // For generated code.
    pub use serde::{self, Serialize, Serializer};

    pub use crate::decode::{
        AsSent, Carrier, Decode, Decoded, Described, Extra, Fields, Itself, Kind, Lazy,
        NumberWithin, Own, Reader, Record, Sent, Stop, Word, constrain, deserialize, keys, partial,
        require, serialize_constant, serialize_record, to_json, validate, words,
    };
    pub use crate::json::Numeral;
    pub use crate::schema::{Format, Pattern, Rules};
    pub use crate::tool::{
        ToolSpec, apart, call, checked_reply, deserialize_tool, find, from_value, handler_error,
        json_reply, name_slot, output_of, parse, parse_with,
    };
    pub use crate::types::{defaulted, none};
    pub use crate::{
        __described_by as described_by, __format_traits as format_traits,
        __generated_by as generated_by, __generated_by_first_release as deserialize_by_decoding,
        __record_traits as record_traits, __scalar_traits as scalar_traits,
        __shared_handlers as shared_handlers, __text_traits as text_traits,
        __tool_traits as tool_traits, __word_traits as word_traits,
        __wrapper_traits as wrapper_traits,
    };

    // For the console.
    pub use crate::json::quote::Escaped;

    // For the generator.
    pub use crate::check::{Checker, Contradiction, Emptiness};
    pub use crate::decode::MAX_OFFERED;
    pub use crate::json::suggest::misspelt;
    pub use crate::json::{
        Identity, Json, Kinds, Limit, Limits, MAX_DEPTH, MAX_STACK, Number, push_key,
    };
    pub use crate::schema::{
        Child, Document, Graph, Location, Lowered, MAX_NODES, MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH,
        Mode, Node, NodeId, Notes, OutOfSteps, Printed, Problem, Root, Severity, Span, Steps,
        lower, print, reach, too_large,
    };
    pub use crate::tool::best_seed;

    // For the generator's `diff`.
    pub use crate::check::in_words;
    pub use crate::json::NumberKey;
    pub use crate::json::quote::{Name, Place, is_hidden};
    pub use crate::schema::{Budget, Interner, texts};
}
