//! What a turn gives back.

use super::round::RoundCall;
use crate::json::SmallString;
use crate::provider::{Ending, Message};
use crate::repair::Repair;
use crate::tool::{Reply, ToolError, Toolset};

/// What came of one response: the messages to send next, and what each call gave.
#[derive(Debug)]
pub struct Outcome {
    pub(crate) messages: Vec<Message>,
    pub(super) calls: Vec<CallOutcome>,
    pub(crate) text: String,
    pub(super) ending: Ending,
    pub(super) stop_reason: Option<SmallString>,
}

impl Outcome {
    /// What to append to the conversation: the assistant's own message, and then a result for
    /// each call.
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

    /// What the assistant said, without its thinking. Texts with a call or a message's end between them are
    /// parted by a blank line, unless space parts them already.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether this is the model's finished answer: it has no call, and its [`Ending`] is `Complete`.
    pub fn is_done(&self) -> bool {
        self.calls.is_empty() && self.ending == Ending::Complete
    }

    /// How the response ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// The provider's own word for how the response ended, such as `max_tokens`.
    pub fn stop_reason(&self) -> Option<&str> {
        self.stop_reason.as_ref().map(SmallString::as_str)
    }
}

/// One call, and what it gave.
#[derive(Debug)]
pub struct CallOutcome(pub(super) RoundCall);

impl CallOutcome {
    /// The id that the provider gave the call, or one that was made for it.
    pub fn id(&self) -> Option<&str> {
        self.0.id()
    }

    /// The tool's own name, even if it was called by an alias.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The arguments as the model sent them.
    pub fn arguments(&self) -> &str {
        &self.0.sent.arguments
    }

    /// The typed call of the generated toolset `T`, with any repairs, as in `call.call::<Tool>()`.
    /// `None` if the tool is not in `T`, or the call was not whole and valid.
    pub fn call<T: Toolset>(&self) -> Option<T::Call> {
        self.0.call::<T>()
    }

    /// What was changed to make the arguments pass.
    pub fn repairs(&self) -> &[Repair] {
        self.0.repairs()
    }

    /// The whole reply, even if the model got only its start.
    ///
    /// # Errors
    /// The call was refused, was not run, or failed.
    pub fn result(&self) -> Result<&Reply, &ToolError> {
        self.0.result.as_ref()
    }
}
