//! Why a turn could not be completed.

use std::error::Error;
use std::fmt;

use super::Outcome;
use crate::ToolError;

/// Why a turn could not be completed. A failed call is not one: that goes back to the model.
pub struct TurnError(Box<Reason>);

enum Reason {
    Malformed(String),
    Provider(String),
    Fatal { call: usize, outcome: Outcome },
    Cancelled(Outcome),
}

/// The kinds of [`TurnError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TurnErrorKind {
    /// The response or stream is not in the provider's format, or ended early. Nothing ran.
    Malformed,
    /// The provider sent an error instead of a response. Nothing ran.
    Provider,
    /// A handler or the hook gave a [fatal](ToolError::fatal) error.
    Fatal,
    /// The context was cancelled, and the response is not the model's last.
    Cancelled,
}

impl TurnError {
    /// What went wrong.
    pub fn kind(&self) -> TurnErrorKind {
        match *self.0 {
            Reason::Malformed(_) => TurnErrorKind::Malformed,
            Reason::Provider(_) => TurnErrorKind::Provider,
            Reason::Fatal { .. } => TurnErrorKind::Fatal,
            Reason::Cancelled(_) => TurnErrorKind::Cancelled,
        }
    }

    /// What a fatal or cancelled turn had done. Its messages answer every call, so the
    /// conversation can go on from them.
    pub fn outcome(&self) -> Option<&Outcome> {
        match &*self.0 {
            Reason::Fatal { outcome, .. } | Reason::Cancelled(outcome) => Some(outcome),
            Reason::Malformed(_) | Reason::Provider(_) => None,
        }
    }

    /// The fatal error, if that is what ended the turn.
    pub fn tool_error(&self) -> Option<&ToolError> {
        match &*self.0 {
            Reason::Fatal { call, outcome } => outcome.calls()[*call].result().err(),
            _ => None,
        }
    }

    pub(super) fn malformed(problem: impl fmt::Display) -> Self {
        Self(Box::new(Reason::Malformed(problem.to_string())))
    }

    pub(super) fn provider(error: &str) -> Self {
        Self(Box::new(Reason::Provider(error.into())))
    }

    pub(super) fn fatal(call: usize, outcome: Outcome) -> Self {
        Self(Box::new(Reason::Fatal { call, outcome }))
    }

    pub(super) fn cancelled(outcome: Outcome) -> Self {
        Self(Box::new(Reason::Cancelled(outcome)))
    }
}

impl fmt::Display for TurnError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Reason::Malformed(problem) => write!(formatter, "cannot read the response: {problem}"),
            Reason::Provider(error) => write!(formatter, "the provider sent an error: {error}"),
            Reason::Fatal { call, outcome } => {
                write!(formatter, "the tool `{}` ended the turn", outcome.calls()[*call].name())?;
                self.tool_error().map_or(Ok(()), |error| write!(formatter, ": {error}"))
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
