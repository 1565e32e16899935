//! Why a response or an event is of no use. Whatever it quotes is short and escaped.

use std::fmt::{self, Display};

use crate::decode::{Envelope, Part};
use crate::json::JsonError;
use crate::json::quote::Escaped;

pub(crate) type WireResult<T = ()> = Result<T, WireError>;

/// Boxed, so that a result fits in a register.
#[derive(Debug, Clone)]
pub(crate) struct WireError(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    text: String,
    cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cause {
    Malformed,
    /// What came is right as far as it goes.
    Cut,
    /// The provider sent the text in place of a response.
    Provider,
}

impl Display for WireError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.sent() {
            Some(text) => write!(formatter, "the provider sent an error: {}", Escaped(text, 1000)),
            None => write!(formatter, "cannot read the response: {}", self.0.text),
        }
    }
}

impl WireError {
    #[cold]
    pub fn malformed(problem: impl Display) -> Self {
        Self(Box::new(Details { text: problem.to_string(), cause: Cause::Malformed }))
    }

    #[cold]
    pub fn cut(problem: impl Display) -> Self {
        Self(Box::new(Details { text: problem.to_string(), cause: Cause::Cut }))
    }

    #[cold]
    pub fn provider(error: &str) -> Self {
        Self(Box::new(Details { text: error.into(), cause: Cause::Provider }))
    }

    /// The same error, for text that is known to have been cut.
    #[cold]
    pub fn after_cut(self) -> Self {
        if self.is_from_provider() { self } else { Self::cut(self.0.text) }
    }

    pub fn is_from_provider(&self) -> bool {
        self.0.cause == Cause::Provider
    }

    pub fn is_cut(&self) -> bool {
        self.0.cause == Cause::Cut
    }

    /// The provider's error, as it came.
    pub fn sent(&self) -> Option<&str> {
        self.is_from_provider().then_some(&self.0.text)
    }

    #[cold]
    pub fn past_limit(subject: &str, limit: usize, unit: &str) -> Self {
        Self::malformed(format_args!("{subject} is past the limit of {limit} {unit}"))
    }

    #[cold]
    pub fn restarted() -> Self {
        Self::malformed("a second response starts in the stream")
    }

    #[cold]
    pub fn not_json(text: &str, error: JsonError) -> Self {
        let (problem, at) = match error {
            JsonError::Limit(_) => return Self::past_limit("it", 4, "million values"),
            JsonError::Truncated => ("its JSON stops early", text.len()),
            JsonError::Syntax(_, at) | JsonError::DuplicateKey(at) => ("it is not JSON", at),
        };
        let start = (0..=at.saturating_sub(40)).rfind(|&it| text.is_char_boundary(it));
        let near = Escaped(&text[start.unwrap_or(0)..], 160);
        let problem = format!("{problem} at byte {at}, in `{near}`");
        if error == JsonError::Truncated { Self::cut(problem) } else { Self::malformed(problem) }
    }

    /// For a `body` that has no member `key`: the error that it holds instead, if it does.
    #[cold]
    pub fn missing(key: &str, body: Part<'_>) -> Self {
        let missing =
            || Self::malformed(format_args!("no `{key}` in {}", Escaped(body.json(), 200)));
        refuse_bare_error(body).err().unwrap_or_else(missing)
    }

    /// Fails if a value of `envelope` was not what its format has there.
    #[inline]
    pub fn check(envelope: &Envelope<'_>) -> Result<(), Self> {
        envelope.mismatch().map_or(Ok(()), |mismatch| Err(Self::malformed(mismatch)))
    }
}

/// Fails if `body` has an `error`. Some servers write an empty one on success.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn refuse_error(body: Part<'_>) -> WireResult {
    match body.get("error") {
        error if error.is_empty() || error.json() == "false" => Ok(()),
        error => Err(WireError::provider(error.json())),
    }
}

/// Fails if a `body` that has none of its format's members is an error. Servers have many forms.
pub(crate) fn refuse_bare_error(body: Part<'_>) -> WireResult {
    let marks_error = |member: Part<'_>| match &*member.key() {
        "message" | "Message" | "msg" | "error_msg" | "errorMessage" => member.is_string(),
        "detail" | "errors" => !member.is_empty(),
        "object" | "type" | "event_type" => member.as_str() == Some("error"),
        _ => false,
    };
    let is_error = body.is_object() && body.members().any(marks_error);
    if is_error { Err(WireError::provider(body.json())) } else { Ok(()) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn required<'e>(body: Part<'e>, key: &str) -> WireResult<Part<'e>> {
    body.get(key).present().ok_or_else(|| WireError::missing(key, body))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn required_index(event: Part<'_>, key: &str) -> WireResult<u64> {
    event.get(key).index().ok_or_else(|| WireError::missing(key, event))
}

#[inline]
pub(crate) fn scan(text: &str) -> WireResult<Envelope<'_>> {
    Envelope::scan(text).map_err(|error| WireError::not_json(text, error))
}
