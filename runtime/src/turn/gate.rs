//! Which calls of a round may go on, given what has come of the others.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::round::Stage;
use super::{Round, RoundCall};
use crate::tool::Context;

/// Shared by the calls of one round, which may run at the same time.
#[derive(Default)]
pub(super) struct Gate {
    has_failed: AtomicBool,
    is_paused: AtomicBool,
}

impl Gate {
    #[inline]
    pub fn of(round: &Round) -> Self {
        let is_fatal = |call: &RoundCall| call.stage == Stage::Finished && call.is_fatal();
        Self { has_failed: round.calls.iter().any(is_fatal).into(), is_paused: false.into() }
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
        !self.has_failed.load(Relaxed) && !self.is_paused.load(Relaxed)
    }

    /// Takes note of a call that has gone as far as it can.
    #[inline]
    pub fn note(&self, call: &RoundCall) {
        if call.stage != Stage::Finished {
            self.is_paused.store(true, Relaxed);
        } else if call.is_fatal() {
            self.has_failed.store(true, Relaxed);
        }
    }
}
