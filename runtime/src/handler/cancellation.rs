//! A flag that can be awaited on any executor.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{self, Poll, Waker};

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
    waiters: Mutex<Waiters>,
}

#[derive(Debug, Default)]
struct Waiters {
    next_key: u64,
    wakers: BTreeMap<u64, Waker>,
}

impl Cancellation {
    /// A flag that is not yet set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the flag, for good, and wakes all that wait for it.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Release);
        let wakers = std::mem::take(&mut self.waiters().wakers);
        wakers.into_values().for_each(Waker::wake);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Acquire)
    }

    pub(super) fn wait(&self) -> Wait<'_> {
        Wait { flag: self, key: None }
    }

    fn waiters(&self) -> MutexGuard<'_, Waiters> {
        self.0.waiters.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Takes its waker back when dropped, so that a long-lived flag does not grow with each call.
pub(super) struct Wait<'a> {
    flag: &'a Cancellation,
    key: Option<u64>,
}

impl Future for Wait<'_> {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<()> {
        let flag = self.flag;
        // Checked under the lock, so that `cancel` either is seen here or sees the waker.
        let mut waiters = flag.waiters();
        if flag.is_cancelled() {
            return Poll::Ready(());
        }
        let key = *self.key.get_or_insert_with(|| {
            waiters.next_key += 1;
            waiters.next_key
        });
        waiters.wakers.insert(key, task.waker().clone());
        Poll::Pending
    }
}

impl Drop for Wait<'_> {
    fn drop(&mut self) {
        if let Some(key) = self.key {
            self.flag.waiters().wakers.remove(&key);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::task::Wake;

    use super::*;

    #[derive(Default)]
    struct Woken(AtomicBool);

    impl Wake for Woken {
        fn wake(self: Arc<Self>) {
            self.0.store(true, Ordering::SeqCst);
        }
    }

    #[test]
    fn cancelling_wakes_a_waiter() {
        let (flag, woken) = (Cancellation::new(), Arc::new(Woken::default()));
        let waker = Waker::from(woken.clone());
        let mut task = task::Context::from_waker(&waker);
        let mut wait = flag.wait();
        assert!(Pin::new(&mut wait).poll(&mut task).is_pending());
        flag.cancel();
        assert!(woken.0.load(Ordering::SeqCst));
        assert!(Pin::new(&mut wait).poll(&mut task).is_ready());
    }

    #[test]
    fn a_dropped_waiter_leaves_nothing_behind() {
        let flag = Cancellation::new();
        let mut wait = flag.wait();
        for _ in 0..2 {
            let mut task = task::Context::from_waker(Waker::noop());
            assert!(Pin::new(&mut wait).poll(&mut task).is_pending());
        }
        assert_eq!(flag.waiters().wakers.len(), 1);
        drop(wait);
        assert!(flag.waiters().wakers.is_empty());
    }
}
