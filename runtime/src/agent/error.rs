//! Why an agent has no answer.

use std::error::Error;
use std::fmt::{self, Display};
use std::io;
use std::iter::successors;
use std::time::{Duration, SystemTime};

use http::response::Parts;

use super::secrets::Secrets;
use crate::json::quote::Escaped;
use crate::provider::failure::{Failure, seconds};
use crate::provider::wire::WireError;
use crate::provider::{DefinitionsError, Ending};
use crate::turn::{TurnError, TurnErrorKind};

/// The most characters that are quoted of a provider's or a sender's words.
const QUOTED: usize = 1000;

/// Why an agent has no answer. The conversation is whole after each, and can be saved or run again.
///
/// Its text never holds the key.
pub struct AgentError(Box<Details>);

struct Details {
    kind: AgentErrorKind,
    message: String,
    is_retryable: bool,
    status: Option<u16>,
    code: Option<String>,
    retry_after: Option<Duration>,
    turn: Option<TurnError>,
}

/// The kinds of [`AgentError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentErrorKind {
    /// The model, the tools, the answer and the conversation do not make a request. Nothing was sent.
    Setup,
    /// No connection could be made, or it was lost before the response's end.
    Connection,
    /// The server stalled, or the response did not end in time.
    Timeout,
    /// The provider, or a proxy before it, sent an error.
    Provider,
    /// The response is not in the provider's format, or is past a limit.
    Malformed,
    /// The model neither called nor answered: it was cut off or blocked, refused, or only thought.
    /// What it wrote is then not in the conversation. Or its typed answer was refused too often.
    Unfinished,
    /// A hook has deferred a call. Approve or resolve [it](super::Conversation::deferred), and run again.
    Deferred,
    /// The model [waits](Ending::Waiting) for an item that only the program can give.
    /// [Push](super::Conversation::push) it, and run again.
    Waiting,
    /// A handler or a hook gave a [fatal](crate::ToolError::fatal) error.
    Fatal,
    /// The context was cancelled.
    Cancelled,
    /// The model has not answered within the limit on steps. Running again goes on from there.
    StepLimit,
}

impl AgentError {
    /// What went wrong.
    pub fn kind(&self) -> AgentErrorKind {
        self.0.kind
    }

    /// Whether the same request may succeed later. The agent has already tried again as far as it may.
    pub fn is_retryable(&self) -> bool {
        self.0.is_retryable
    }

    /// The HTTP status of a provider's error. For one that came in a stream, it is the status that the
    /// error names, if any.
    pub fn status(&self) -> Option<u16> {
        self.0.status
    }

    /// The provider's own word for its error, such as `overloaded_error` or `context_length_exceeded`.
    pub fn code(&self) -> Option<&str> {
        self.0.code.as_deref()
    }

    /// How long the provider has asked to be left alone.
    pub fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }

    /// The turn's error, with its outcome, if that is what ended the run.
    pub fn turn_error(&self) -> Option<&TurnError> {
        self.0.turn.as_ref()
    }

    #[cold]
    pub(super) fn new(kind: AgentErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            is_retryable: false,
            status: None,
            code: None,
            retry_after: None,
            turn: None,
        }))
    }

    pub(super) fn setup(message: impl Display) -> Self {
        Self::new(AgentErrorKind::Setup, message)
    }

    pub(super) fn cancelled() -> Self {
        Self::new(AgentErrorKind::Cancelled, "the agent was cancelled")
    }

    pub(super) fn retryable(mut self, is_retryable: bool) -> Self {
        self.0.is_retryable = is_retryable;
        self
    }

    /// A sender's error. Its sources are put into the text, where the key can be hidden.
    pub(super) fn connection(error: &io::Error) -> Self {
        use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
        let causes = successors(Some(error as &dyn Error), |&error| error.source());
        let causes = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        let message = format!("the request failed: {}", Escaped(&causes, QUOTED));
        let is_lasting = matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported);
        Self::new(AgentErrorKind::Connection, message).retryable(!is_lasting)
    }

    /// A response whose status is no success.
    pub(super) fn status_of(head: &Parts, body: &str) -> Self {
        let header = |name: &str| head.headers.get(name)?.to_str().ok();
        let mut failure = Failure::read(body);
        if let Some(location) = header("location").filter(|_| head.status.is_redirection()) {
            failure.message = format!("a redirect to {location}, which is not followed");
        }
        let amazons = header("x-amzn-errortype").and_then(|code| code.split(':').next());
        failure.code = amazons.map(Into::into).or(failure.code);
        let date = |text| {
            Some(
                httpdate::parse_http_date(text)
                    .ok()?
                    .duration_since(SystemTime::now())
                    .unwrap_or_default(),
            )
        };
        failure.retry_after = header("retry-after-ms")
            .and_then(|count| Some(seconds(count)? / 1000))
            .or_else(|| header("retry-after").and_then(|it| seconds(it).or_else(|| date(it))))
            .or(failure.retry_after);
        let error = Self::provider(failure, Some(head.status.as_u16()));
        match header("x-should-retry").map(str::parse) {
            Some(Ok(should)) => error.retryable(should),
            _ => error,
        }
    }

    fn provider(failure: Failure, status: Option<u16>) -> Self {
        let is_retryable = failure.is_transient(status);
        let status = status.or(failure.status);
        let code = failure.code.map(|code| Escaped(&code, 100).to_string());
        let labels: Vec<_> =
            status.map(|it| format!("status {it}")).into_iter().chain(code.clone()).collect();
        let mut message = "the provider sent an error".to_owned();
        if !labels.is_empty() {
            message += &format!(" ({})", labels.join(", "));
        }
        if !failure.message.is_empty() {
            message += &format!(": {}", Escaped(&failure.message, QUOTED));
        }
        let mut error = Self::new(AgentErrorKind::Provider, message).retryable(is_retryable);
        (error.0.status, error.0.code, error.0.retry_after) = (status, code, failure.retry_after);
        error
    }

    pub(super) fn wire(error: WireError) -> Self {
        match error.sent() {
            Some(sent) => Self::provider(Failure::read(sent), None),
            None if error.is_cut() => Self::new(AgentErrorKind::Connection, error).retryable(true),
            None => Self::new(AgentErrorKind::Malformed, error),
        }
    }

    /// `error` has an outcome.
    pub(super) fn turn(error: TurnError) -> Self {
        let kind = match error.kind() {
            TurnErrorKind::Fatal => AgentErrorKind::Fatal,
            TurnErrorKind::Cancelled => AgentErrorKind::Cancelled,
            _ => AgentErrorKind::Unfinished,
        };
        // These are chance, where a limit or a filter would stop the model again.
        let is_chance = error.outcome().is_some_and(|outcome| {
            matches!(outcome.ending(), Ending::NoAnswer | Ending::CallInText)
                || outcome
                    .stop_reason()
                    .is_some_and(|it| it.to_ascii_lowercase().starts_with("malformed"))
        });
        let mut new =
            Self::new(kind, &error).retryable(kind == AgentErrorKind::Unfinished && is_chance);
        new.0.turn = Some(error);
        new
    }

    pub(super) fn hiding(mut self, secrets: &Secrets) -> Self {
        let Details { message, code, .. } = &mut *self.0;
        code.iter_mut().chain([message]).for_each(|text| secrets.hide_in(text));
        self
    }
}

impl From<DefinitionsError> for AgentError {
    fn from(error: DefinitionsError) -> Self {
        Self::setup(error)
    }
}

impl Display for AgentError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

/// This is what `main` and `unwrap` print.
impl fmt::Debug for AgentError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {self}", self.kind())
    }
}

impl Error for AgentError {}
