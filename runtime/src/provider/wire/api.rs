//! One provider's wire format.

use serde_json::Value;

use super::{
    CallFormat, Images, RejectedCall, RequestFormat, ResponseBuilder, SentCall, Stream, ToolResult,
    WireResult,
};
use crate::decode::Part;
use crate::json::write::{Object, object};
use crate::tool::ToolChoice;

/// A tool choice, with the names that the provider knows the tools by.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Choice<'a> {
    All(ToolChoice),
    Named(&'a str),
    Among(ToolChoice, &'a [&'a str]),
}

/// The request's tool choice, or what completes "Ollama has no ...".
pub(crate) type ChoiceResult = Result<Value, &'static str>;

pub(crate) struct Api {
    /// `None` if it is no model's API.
    pub request: Option<RequestFormat>,
    pub choose: fn(Choice<'_>) -> ChoiceResult,
    /// Writes the message in which the user says a text.
    pub user_message: fn(&str) -> String,
    pub call_format: CallFormat,
    /// Finds a response's calls, its text and the messages to send back.
    pub read: fn(Part<'_>, &mut ResponseBuilder) -> WireResult,
    /// What stands before and after the assistant's messages in the smallest response. `None` if no
    /// message goes back.
    pub wrapper: Option<[&'static str; 2]>,
    /// Writes the message for a call that the server sent back inside an error.
    pub rejected_call: Option<fn(&RejectedCall) -> String>,
    pub stream: Option<fn() -> Box<dyn Stream>>,
    /// The images that a result may hold.
    pub images: Images,
    /// Adds the members of one call's result to an empty object.
    pub result: fn(Object, &SentCall, &ToolResult<'_>) -> Object,
    /// The member of one user message that lists all results. Without one, each is a message.
    pub results_member: Option<&'static str>,
}

/// The user's message as most providers take it.
pub(crate) fn text_message(text: &str) -> String {
    object().text("role", "user").text("content", text).end()
}
