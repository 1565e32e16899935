//! What the providers share: the table that each fills in, and the rules that hold for all of them.

mod api;
mod block;
mod call;
mod duplicates;
mod edits;
mod ending;
mod error;
mod fragments;
mod image;
mod lines;
mod markup;
mod nesting;
mod object;
mod pairing;
mod rejection;
mod request;
mod response;
mod result;
mod state;
mod stream;
mod summary;
mod text;

pub(crate) use api::{Api, Choice, ChoiceResult, text_message};
pub(crate) use block::{Block, Blocks};
pub(crate) use call::{ArgumentsSpan, CallFormat, MAX_CALLS, SentCall, WireFault, is_no_arguments};
pub use ending::Ending;
pub(crate) use error::{
    WireError, WireResult, refuse_bare_error, refuse_error, required, required_index, scan,
};
pub(crate) use image::Images;
pub(crate) use lines::{has_controls, line_length, one_line};
pub(crate) use nesting::Nesting;
pub(crate) use object::ObjectBuilder;
pub(crate) use pairing::{FirstCalls, ServerResults};
pub(crate) use rejection::RejectedCall;
pub(crate) use request::{
    AFTER_RESULTS, AnswerText, Body, RequestFormat, RequestSettings, Server, Transition,
    path_segment, system_message,
};
pub(crate) use response::{Keep, Response, ResponseBuilder};
pub(crate) use result::{Content, SizeLimit, Status, ToolResult, base64, text_block};
pub(crate) use state::{Channel, StreamEnd, StreamState, StreamedCall};
pub(crate) use stream::{Pushed, Repeat, Stream, Target};
pub use summary::Usage;
pub(crate) use summary::{Summary, tokens};
pub(crate) use text::{Text, after_thinking};
