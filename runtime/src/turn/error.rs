//! Why a turn could not be completed.

use std::error::Error;
use std::fmt;

use super::{Outcome, Round};
use crate::json::quote::{Escaped, Name};
use crate::provider::Ending;
use crate::provider::wire::WireError;
use crate::tool::ToolError;

/// Why a turn could not be completed. A failed call is not one: that goes back to the model.
pub struct TurnError(Box<Reason>);

pub(super) enum Reason {
    Wire(WireError),
    Unfinished(Outcome),
    Deferred(Round),
    Fatal { call: usize, outcome: Outcome },
    Cancelled(Outcome),
}

/// The kinds of [`TurnError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TurnErrorKind {
    /// The response or stream is not in the provider's format, ended early or is past a limit.
    /// Nothing ran.
    Malformed,
    /// The provider sent an error instead of a response. Nothing ran.
    Provider,
    /// A handler or the hook gave a [fatal](ToolError::fatal) error.
    Fatal,
    /// The context was cancelled, and the response is not the model's last.
    Cancelled,
    /// The response has neither a call nor an answer: it was cut off or blocked, it only thinks, or
    /// its call was left in the text. [`TurnError::outcome`] has what came, and the [`Ending`].
    Unfinished,
    /// Some calls have no result yet. [`TurnError::into_round`] gives the round to go on with.
    Deferred,
}

impl TurnError {
    /// What went wrong.
    pub fn kind(&self) -> TurnErrorKind {
        match &*self.0 {
            Reason::Wire(error) if error.is_from_provider() => TurnErrorKind::Provider,
            Reason::Wire(_) => TurnErrorKind::Malformed,
            Reason::Unfinished(_) => TurnErrorKind::Unfinished,
            Reason::Deferred(_) => TurnErrorKind::Deferred,
            Reason::Fatal { .. } => TurnErrorKind::Fatal,
            Reason::Cancelled(_) => TurnErrorKind::Cancelled,
        }
    }

    /// What an unfinished, fatal or cancelled turn came to. Its messages answer every call, so the
    /// conversation can go on from them.
    pub fn outcome(&self) -> Option<&Outcome> {
        match &*self.0 {
            Reason::Unfinished(outcome)
            | Reason::Fatal { outcome, .. }
            | Reason::Cancelled(outcome) => Some(outcome),
            Reason::Wire(_) | Reason::Deferred(_) => None,
        }
    }

    /// The round of a deferred turn.
    ///
    /// # Errors
    /// Any other error, unchanged.
    pub fn into_round(self) -> Result<Round, Self> {
        match *self.0 {
            Reason::Deferred(round) => Ok(round),
            other => Err(Self::new(other)),
        }
    }

    /// The fatal error, if that is what ended the turn.
    pub fn tool_error(&self) -> Option<&ToolError> {
        match &*self.0 {
            Reason::Fatal { call, outcome } => outcome.calls()[*call].result().err(),
            _ => None,
        }
    }

    #[cold]
    pub(super) fn new(reason: Reason) -> Self {
        Self(Box::new(reason))
    }

    pub(super) fn wire(error: WireError) -> Self {
        Self::new(Reason::Wire(error))
    }
}

impl fmt::Display for TurnError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Reason::Wire(error) => error.fmt(formatter),
            Reason::Unfinished(outcome) => match outcome.ending() {
                Ending::NoAnswer => {
                    formatter.write_str("the model stopped before it gave an answer")
                }
                Ending::CallInText => formatter.write_str(
                    "the server left a tool call in the model's text, so it was not run: \
                     ask again, or check that the server parses this model's calls",
                ),
                _ => {
                    let reason = Name(outcome.stop_reason().unwrap_or_default());
                    write!(
                        formatter,
                        "the model did not finish its answer: it stopped with {reason}"
                    )
                }
            },
            Reason::Deferred(round) => {
                let mut waiting = round.calls().iter().filter(|call| call.is_deferred());
                match (waiting.next().map(|call| Name(call.name())), waiting.count()) {
                    (Some(name), 0) => write!(formatter, "a call of {name} is deferred"),
                    (Some(name), more) => {
                        write!(formatter, "a call of {name} and {more} more are deferred")
                    }
                    (None, _) => formatter.write_str("some calls have not been executed"),
                }
            }
            Reason::Fatal { call, outcome } => {
                let name = Name(outcome.calls()[*call].name());
                let text = self.tool_error().map(ToString::to_string).unwrap_or_default();
                write!(formatter, "the tool {name} ended the turn: {}", Escaped(&text, 1000))
            }
            Reason::Cancelled(_) => formatter.write_str("the turn was cancelled"),
        }
    }
}

/// Leaves out the outcome, since this is what `main` and `unwrap` print.
impl fmt::Debug for TurnError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {self}", self.kind())
    }
}

impl Error for TurnError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.tool_error()?.as_ref().source()
    }
}
