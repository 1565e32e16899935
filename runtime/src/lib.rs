//! All that toolcast's generated code and its users call. It needs no async runtime, and by default opens no connection.
//!
//! | To | Start at |
//! |---|---|
//! | include the code that `toolcast-codegen` generated | [`include_tools!`] |
//! | read a field that has bounds or a format | [`BoundedString`], [`BoundedInt`], [`BoundedNumber`], [`BoundedVec`], [`formats`] |
//! | read a field that has a default | [`Defaulted`] |
//! | see why a call was refused, or repair it | [`CallError`], [`Options`] |
//! | show a call while it is written, or refuse it early | [`Live`], [`LiveValue`] |
//! | save a call and load it again | [`NamedCall`] |
//! | write a handler | [`Context`], [`Reply`], [`ToolError`] |
//! | run a whole agent | [`agent`] |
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
//! | `agent`, on by default | providers, definitions, turns, the registry, the module [`agent`] and [`Context::cancelled`] |
//! | `validator`, which `agent` turns on | [`Validator`], [`LiveValue`] and [`ToolInfo`] |
//! | `live`, which `validator` turns on | [`Live`], and what the generator's `partial` option needs |
//! | `repair`, which `live` turns on | `Call::parse_lenient` and `Call::parse_with` |
//! | `ureq`, `reqwest` | `agent::Ureq` and `agent::Reqwest`: ready senders, with rustls |
//! | `ureq-no-tls`, `reqwest-no-tls` | the same without TLS, for a local server or a TLS library that you choose |
//! | `rmcp` | the module `mcp`: a toolset as an MCP server |
//! | `rmcp-client` | `mcp::Upstream`: another MCP server's tools in a [`Registry`] |
//! | `rig-core` | the module `rig`: a toolset as rig tools |
//! | `tracing` | a `tool_call` span for each call of a turn, with `tool`, `id` and `outcome`, and no arguments or results |
#![deny(unsafe_code)]
#![warn(missing_docs)]
// What only the agent calls is checked by the default build.
#![cfg_attr(not(feature = "agent"), allow(dead_code, unused_imports))]

#[cfg(feature = "agent")]
use toolcast_compile::definitions;
use toolcast_core::{check, json, lookup, schema, slim};

// In the order of imports: each module uses only those above it. Those that allow missing docs
// have items that are public only through `__private`.
#[cfg(feature = "repair")]
mod repair;

#[cfg(feature = "live")]
mod live;

#[allow(missing_docs)]
mod decode;

mod types;

mod tool;

#[cfg(feature = "agent")]
mod provider;

#[cfg(feature = "agent")]
mod turn;

#[cfg(feature = "agent")]
pub mod agent;

#[cfg(feature = "rmcp")]
pub mod mcp;

#[cfg(feature = "rig-core")]
pub mod rig;

pub use check::{CallError, ConstraintError, Fault, FaultKind, Options, RepairKind};
#[cfg(feature = "validator")]
pub use decode::Validator;
#[cfg(feature = "live")]
pub use live::Added;
#[cfg(feature = "agent")]
pub use provider::{
    Definition, DefinitionProblem, Definitions, DefinitionsBuilder, DefinitionsError, Ending,
    Message, ParseProviderError, Provider, ToolPage, ToolPageError,
};
#[cfg(feature = "repair")]
pub use repair::Repair;
pub use schema::{Reading, SchemaError};
#[doc(no_inline)]
pub use serde_json::{self, Map, Number, Value};
#[cfg(feature = "live")]
pub use tool::Live;
pub use tool::{
    Arguments, Cancellation, Context, Dispatch, DispatchAsync, NamedCall, Progress, Reply,
    ReplyPart, ToolError, Toolset,
};
#[cfg(feature = "validator")]
pub use tool::{DataType, LiveValue, ParameterInfo, ParamsOneOf, ToolChoice, ToolInfo};
#[cfg(feature = "agent")]
pub use turn::{
    Assembler, AsyncTurn, CallOutcome, Decision, Event, FinishedCall, FromArguments, LiveCall,
    NoTools, Outcome, PendingCall, Registry, RegistryError, Round, RoundCall, Turn, TurnError,
    TurnErrorKind, Watch,
};
pub use types::{
    BoundedInt, BoundedNumber, BoundedString, BoundedUint, BoundedVec, Defaulted, Integer, formats,
};

/// What only generated code calls. It changes with every version.
#[doc(hidden)]
pub mod __private {
    pub use serde::{self, Serialize, Serializer};

    #[cfg(feature = "live")]
    pub use crate::decode::partial;
    pub use crate::decode::{
        AsSent, Constant, Decode, DecodeVia, Decoded, Described, Direct, EnumSlot, Extra, Fields,
        Keys, Kind, Lazy, NumberWithin, Reader, Record, Sent, Slot, Stop, UserType, Word,
        constrain, deserialize, keys, require, serialize_constant, serialize_record, to_json,
        validate, words,
    };
    pub use crate::json::Numeral;
    pub use crate::lookup::NameTable;
    pub use crate::schema::{Format, NodeId, Regex, Rules, StoredSchema};
    pub use crate::tool::{
        Decoder, ToolSpec, apart, call, checked_reply, deserialize_tool, find, from_value,
        handler_error, json_reply, not_a_tool, output_of, parse,
    };
    pub use crate::types::{defaulted, none};
    pub use crate::{
        __described_by as described_by, __format_traits as format_traits,
        __generated_by as generated_by, __optional_methods as optional_methods,
        __record_traits as record_traits, __scalar_traits as scalar_traits,
        __shared_handlers as shared_handlers, __text_traits as text_traits,
        __tool_traits as tool_traits, __word_traits as word_traits,
        __wrapper_traits as wrapper_traits,
    };
}
