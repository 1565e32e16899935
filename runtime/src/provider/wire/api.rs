//! One provider, as the rest of the crate knows it.

use serde_json::Value;

use super::{Answer, Form, Images, Reception, Rejection, SentCall, Stream, WireError};
use crate::decode::Part;
use crate::json::write::object;
use crate::tool::ToolChoice;

/// What a provider has no form for, as in "Ollama has no ...".
pub(crate) type Refusal = &'static str;

/// Names are those on the wire.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Choice<'a> {
    All(ToolChoice),
    Named(&'a str),
    Among { is_forced: bool, names: &'a [&'a str] },
}

pub(crate) trait Api: Sync {
    fn choose(&self, _: Choice<'_>) -> Result<Value, Refusal> {
        Err("tool choice")
    }

    /// The message in which the user says `text`.
    fn user_message(&self, text: &str) -> String {
        object().text("role", "user").text("content", text).end()
    }

    /// How its messages hold a call.
    fn form(&self) -> Form;

    /// Finds the calls, the text and the messages to send back.
    fn read(&self, response: Part<'_>, into: &mut Reception) -> Result<(), WireError>;

    /// A response that holds the assistant's `messages`, which are joined by commas. `None` if
    /// nothing goes back.
    fn response(&self, messages: &str) -> Option<String>;

    /// The message that would have held a call which the server sent back inside an error.
    fn rejected_call(&self, _: &Rejection) -> Option<String> {
        None
    }

    /// `None` if it does not stream calls.
    fn stream(&self) -> Option<Box<dyn Stream>>;

    /// The images that a result may hold.
    fn images(&self) -> Images {
        Images::NONE
    }

    /// One call's result.
    fn result(&self, call: &SentCall, answer: &Answer<'_>) -> String;

    /// The member of one user message that lists all results. Without one, each is a message.
    fn results_member(&self) -> Option<&'static str> {
        None
    }
}
