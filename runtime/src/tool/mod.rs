//! What a tool is: its description, what its handler takes and gives, and the traits of a
//! generated toolset.

mod call;
mod cancellation;
mod context;
#[cfg(feature = "live")]
mod live;
#[cfg(feature = "validator")]
mod live_value;
mod macros;
#[cfg(feature = "validator")]
mod model;
mod named_call;
mod on_drop;
mod panic;
mod reply;
mod reply_part;
mod spec;
mod support;
#[cfg(test)]
mod tests;
mod tool_error;
mod toolset;
mod version;

pub use call::{Decoder, call};
pub use cancellation::Cancellation;
pub use context::{Context, Progress};
#[cfg(feature = "live")]
pub use live::Live;
#[cfg(feature = "validator")]
pub use live_value::LiveValue;
#[cfg(feature = "validator")]
pub use model::{DataType, ParameterInfo, ParamsOneOf, ToolChoice, ToolInfo};
pub use named_call::{NamedCall, deserialize_tool};
pub(crate) use on_drop::OnDrop;
pub use reply::Reply;
pub use reply_part::ReplyPart;
pub use spec::ToolSpec;
pub use support::{apart, checked_reply, json_reply, not_a_tool, output_of};
pub(crate) use tool_error::catch_panic;
pub use tool_error::{ToolError, handler_error};
pub use toolset::{Arguments, Dispatch, DispatchAsync, Toolset, find, from_value, parse};
pub(crate) use toolset::{decode_arguments, decode_call};
