//! Why a response or an event is of no use. Whatever it quotes is short and escaped.

use std::fmt::Display;

use crate::decode::{Envelope, Part};
use crate::json::JsonError;
use crate::json::quote::Escaped;

pub(crate) type WireResult<T = ()> = Result<T, WireError>;

#[derive(Debug, Clone)]
pub(crate) enum WireError {
    Malformed(String),
    /// The provider sent this in place of a response.
    Provider(String),
}

impl WireError {
    #[cold]
    pub fn malformed(problem: impl Display) -> Self {
        Self::Malformed(problem.to_string())
    }

    #[cold]
    pub fn provider(error: &str) -> Self {
        Self::Provider(Escaped(error, 1000).to_string())
    }

    #[cold]
    pub fn past_limit(subject: &str, limit: usize, unit: &str) -> Self {
        Self::Malformed(format!("{subject} is past the limit of {limit} {unit}"))
    }

    #[cold]
    pub fn restarted() -> Self {
        Self::malformed("a second response starts in the stream")
    }

    /// For a `body` that has no member `key`: the error that it holds instead, if it does.
    #[cold]
    pub fn missing(key: &str, body: Part<'_>) -> Self {
        let missing = || Self::Malformed(format!("no `{key}` in {}", Escaped(body.json(), 200)));
        refuse_bare_error(body).err().unwrap_or_else(missing)
    }

    /// Fails if a value of `envelope` was not what its format has there.
    #[inline]
    pub fn check(envelope: &Envelope<'_>) -> Result<(), Self> {
        envelope.mismatch().map_or(Ok(()), |mismatch| Err(Self::Malformed(mismatch)))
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

#[inline]
pub(crate) fn required_index(event: Part<'_>, key: &str) -> WireResult<u64> {
    event.get(key).index().ok_or_else(|| WireError::missing(key, event))
}

#[inline]
pub(crate) fn scan(text: &str) -> WireResult<Envelope<'_>> {
    Envelope::scan(text).map_err(|error| {
        let (problem, at) = match error {
            JsonError::Limit(_) => return WireError::past_limit("it", 4, "million values"),
            JsonError::Truncated => ("its JSON stops early", text.len()),
            JsonError::Syntax(_, at) | JsonError::DuplicateKey(at) => ("it is not JSON", at),
        };
        let start = (0..=at.saturating_sub(40)).rfind(|&it| text.is_char_boundary(it));
        let near = Escaped(&text[start.unwrap_or(0)..], 160);
        WireError::malformed(format_args!("{problem} at byte {at}, in `{near}`"))
    })
}
