//! Which calls of a round may go on, given what has come of the others.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::round::Stage;
use super::trace::Span;
use super::{Round, RoundCall};
use crate::tool::{Context, OnDrop};

/// Shared by the calls of one round, which may run at the same time.
#[derive(Default)]
pub(super) struct Gate {
    has_failed: AtomicBool,
    /// How many calls wait, which holds back all others.
    waiting: AtomicUsize,
}

impl Gate {
    #[inline]
    pub fn of(round: &Round) -> Self {
        let is_fatal = |call: &RoundCall| call.stage == Stage::Finished && call.is_fatal();
        Self { has_failed: round.calls.iter().any(is_fatal).into(), waiting: 0.into() }
    }

    /// Whether `call` goes to the hooks. It does after a deferral too, so that all the calls that
    /// need an approval wait together. Only the program ends a deferral, whatever the hooks are.
    #[inline]
    pub fn admits(&self, call: &RoundCall, context: &Context) -> bool {
        let is_admitted = call.stage == Stage::Answered
            || !(self.has_failed.load(Relaxed) || context.is_cancelled() || call.is_deferred());
        if !is_admitted {
            self.note(call);
        }
        is_admitted
    }

    /// Whether a handler may start. A call may rely on one before it that is still waiting.
    #[inline]
    pub fn is_open(&self) -> bool {
        !self.has_failed.load(Relaxed) && self.waiting.load(Relaxed) == 0
    }

    /// Holds back other calls until it is dropped. It is for a call that one hook has deferred, and
    /// that the next may still refuse.
    pub fn pause(&self) -> OnDrop<impl FnOnce()> {
        self.waiting.fetch_add(1, Relaxed);
        OnDrop::new(|| _ = self.waiting.fetch_sub(1, Relaxed))
    }

    /// Ends a call that has its final result.
    #[inline]
    pub fn finish(&self, call: &mut RoundCall, span: Span) {
        call.stage = Stage::Finished;
        self.note(call);
        span.close(call);
    }

    /// Takes note of a call that has gone as far as it can.
    #[inline]
    pub fn note(&self, call: &RoundCall) {
        if call.stage != Stage::Finished {
            self.waiting.fetch_add(1, Relaxed);
        } else if call.is_fatal() {
            self.has_failed.store(true, Relaxed);
        }
    }
}
