//! A flag that can be awaited on any executor.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[cfg(feature = "agent")]
use event_listener::{Event, EventListener};

/// Asks running calls to stop. Clones share one flag.
///
/// ```
/// use toolcast_runtime::{Cancellation, Context};
///
/// let stop = Cancellation::new();
/// let context = Context::new().with_cancellation(stop.clone());
/// stop.cancel();
/// assert!(context.is_cancelled());
/// ```
#[derive(Debug, Clone, Default)]
pub struct Cancellation(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    #[cfg(feature = "agent")]
    event: Event,
}

impl Cancellation {
    /// A flag that is not yet set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the flag, for good, and wakes all that wait for it.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Release);
        #[cfg(feature = "agent")]
        self.0.event.notify(usize::MAX);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Acquire)
    }

    /// Completes at the next `cancel`. Look at the flag afterwards, for one that came before.
    #[cfg(feature = "agent")]
    pub(super) fn listen(&self) -> EventListener {
        self.0.event.listen()
    }
}
