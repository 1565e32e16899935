//! A `tracing` span for each call, which is nothing without that feature. Arguments and results
//! are never recorded, since they may be private.

use super::RoundCall;

#[cfg(feature = "tracing")]
pub(super) struct Span(tracing::Span);

#[cfg(feature = "tracing")]
impl Span {
    pub fn of(call: &RoundCall) -> Self {
        let (tool, outcome) = (call.name(), tracing::field::Empty);
        Self(tracing::info_span!("tool_call", tool, id = call.id(), outcome))
    }

    pub fn in_scope<R>(&self, work: impl FnOnce() -> R) -> R {
        self.0.in_scope(work)
    }

    pub fn close(self, call: &RoundCall) {
        let outcome = match call.result() {
            None => "deferred",
            Some(Ok(_)) => "ok",
            Some(Err(error)) if error.is_fatal() => "fatal",
            Some(Err(error)) if error.call_error().is_some() => "invalid",
            Some(Err(_)) => "error",
        };
        self.0.record("outcome", outcome);
    }
}

#[cfg(not(feature = "tracing"))]
pub(super) struct Span;

#[cfg(not(feature = "tracing"))]
impl Span {
    pub fn of(_: &RoundCall) -> Self {
        Self
    }

    pub fn in_scope<R>(&self, work: impl FnOnce() -> R) -> R {
        work()
    }

    pub fn close(self, _: &RoundCall) {}
}
