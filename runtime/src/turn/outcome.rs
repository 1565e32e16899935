//! What a turn gives back.

use super::Message;
use crate::{Repair, Reply, ToolError};

/// What came of one response: the messages to send next, and what each call gave.
#[derive(Debug)]
pub struct Outcome {
    pub(super) messages: Vec<Message>,
    pub(super) calls: Vec<CallOutcome>,
    pub(super) text: String,
    pub(super) ending: Ending,
    pub(super) stop_reason: String,
}

impl Outcome {
    /// What to append to the conversation: the assistant's own message, unchanged, and then a
    /// result for each call.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The same as [`messages`](Self::messages), owned.
    pub fn into_messages(self) -> Vec<Message> {
        self.messages
    }

    /// The calls, in the order that the model made them.
    pub fn calls(&self) -> &[CallOutcome] {
        &self.calls
    }

    /// What the assistant said, without its thinking.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the response has no function call and is not paused. [`ending`](Self::ending) says
    /// whether the model got to finish.
    pub fn is_done(&self) -> bool {
        self.calls.is_empty() && self.ending != Ending::Paused
    }

    /// How the response ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// The provider's own word for how the response ended, such as `max_tokens`.
    pub fn stop_reason(&self) -> Option<&str> {
        Some(self.stop_reason.as_str()).filter(|reason| !reason.is_empty())
    }
}

/// How a response ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Ending {
    /// The model finished, with or without calls.
    #[default]
    Complete,
    /// A limit, or a stop sequence in a call, cut it off. A call that may be incomplete was
    /// answered with an error, and not run.
    CutOff,
    /// The provider paused a long turn. Send the messages back to resume it.
    Paused,
    /// A filter, a refusal or a fault at the provider stopped it. No call was run.
    Blocked,
}

/// One call, and what it gave.
#[derive(Debug)]
pub struct CallOutcome {
    pub(super) id: Option<String>,
    pub(super) name: String,
    /// Whether the name was that of an offered tool.
    pub(super) known: bool,
    pub(super) repairs: Vec<Repair>,
    pub(super) result: Result<Reply, ToolError>,
}

impl CallOutcome {
    /// The id that the provider gave the call.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The tool's own name, even if it was called by an alias.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What was changed to make the arguments pass.
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }

    /// The whole reply, even if the model got only its start.
    ///
    /// # Errors
    /// The call was refused, was not run, or failed.
    pub fn result(&self) -> Result<&Reply, &ToolError> {
        self.result.as_ref()
    }
}
