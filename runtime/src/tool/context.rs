//! The circumstances of a call: a shared list of typed values, newest first.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

use super::Cancellation;
use crate::json::SmallString;
use crate::slim::Collect;

/// The circumstances of one call: its id, cancellation, progress, and values of your own.
///
/// Creating one allocates nothing, and clones share its values.
///
/// ```
/// use toolcast_runtime::Context;
///
/// struct User(&'static str);
///
/// let context = Context::new().with(User("ada")).with_call_id("call_1");
/// assert_eq!(context.get::<User>().map(|user| user.0), Some("ada"));
/// assert_eq!(context.call_id(), Some("call_1"));
/// ```
#[derive(Clone, Default)]
pub struct Context {
    newest: Option<Arc<Layer>>,
    /// Inline, since a turn sets one for every call.
    call_id: Option<SmallString>,
}

struct Layer<T: ?Sized = dyn Any + Send + Sync> {
    older: Option<Arc<Layer>>,
    value: T,
}

struct ProgressSink(Box<dyn Fn(Progress) + Send + Sync>);

impl Context {
    /// An empty context.
    pub const fn new() -> Self {
        Self { newest: None, call_id: None }
    }

    /// Adds a value, which hides any earlier one of its type.
    #[must_use]
    pub fn with<T: Any + Send + Sync>(self, value: T) -> Self {
        Self { newest: Some(Arc::new(Layer { older: self.newest, value })), call_id: self.call_id }
    }

    /// The newest value of type `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.all().next()
    }

    /// Sets the call's id. A turn does this for each call that has one.
    #[must_use]
    pub fn with_call_id(self, id: impl Into<String>) -> Self {
        self.with_short_id(Some(Cow::from(id.into()).into()))
    }

    #[inline]
    pub(crate) fn with_short_id(self, id: Option<SmallString>) -> Self {
        Self { call_id: id.or(self.call_id), newest: self.newest }
    }

    /// The id that the provider gave this call.
    pub fn call_id(&self) -> Option<&str> {
        self.call_id.as_ref().map(SmallString::as_str)
    }

    /// Adds a way to cancel the call. Earlier ones still count.
    #[must_use]
    pub fn with_cancellation(self, cancellation: Cancellation) -> Self {
        self.with(cancellation)
    }

    /// Whether the result is no longer wanted. Long work should check this as it goes.
    pub fn is_cancelled(&self) -> bool {
        self.all().any(Cancellation::is_cancelled)
    }

    /// Completes when the call is cancelled, which may be never.
    #[cfg(feature = "agent")]
    pub async fn cancelled(&self) {
        let mut waits = self.all().map(Cancellation::listen).collect_vec();
        if self.is_cancelled() {
            return;
        }
        poll_fn(|task| {
            let cancelled = waits.iter_mut().any(|wait| Pin::new(wait).poll(task).is_ready());
            if cancelled { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    /// Sets where [`report`](Self::report) goes.
    #[must_use]
    pub fn with_progress(self, sink: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.with(ProgressSink(Box::new(sink)))
    }

    /// Has reports go nowhere.
    #[cfg(feature = "rmcp")]
    pub(crate) fn without_progress(self) -> Self {
        if self.get::<ProgressSink>().is_some() { self.with_progress(drop) } else { self }
    }

    /// Tells the caller how far the call has got, if the caller listens.
    pub fn report(&self, progress: Progress) {
        if let Some(ProgressSink(sink)) = self.get() {
            sink(progress);
        }
    }

    fn all<T: Any>(&self) -> impl Iterator<Item = &T> {
        std::iter::successors(self.newest.as_deref(), |layer| layer.older.as_deref())
            .filter_map(|layer| layer.value.downcast_ref())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Context")
            .field("call_id", &self.call_id())
            .field("cancelled", &self.is_cancelled())
            .finish_non_exhaustive()
    }
}

/// How far a call has got, for [`Context::report`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The work done, in any unit. It should grow with each report.
    pub done: f64,
    /// All the work, in the same unit, if known.
    pub total: Option<f64>,
    /// What is happening, for a person to read.
    pub message: Option<String>,
}

impl Progress {
    /// `done` units of an unknown total.
    pub fn new(done: impl Into<f64>) -> Self {
        Self { done: done.into(), total: None, message: None }
    }

    /// Sets the total.
    #[must_use]
    pub fn of(self, total: impl Into<f64>) -> Self {
        Self { total: Some(total.into()), ..self }
    }

    /// Sets the message.
    #[must_use]
    pub fn with_message(self, message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..self }
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::mpsc;
    use std::task::{self, Wake, Waker};

    use super::*;

    #[test]
    fn a_newer_value_hides_an_older_one_in_its_own_context_only() {
        let outer = Context::new().with(1_u8).with("kept");
        let inner = outer.clone().with(2_u8);
        assert_eq!((outer.get(), inner.get()), (Some(&1_u8), Some(&2_u8)));
        assert_eq!(inner.get(), Some(&"kept"));
        assert_eq!(inner.get::<u16>(), None);
    }

    #[test]
    fn an_older_cancellation_still_counts() {
        let older = Cancellation::new();
        let context =
            Context::new().with_cancellation(older.clone()).with_cancellation(Cancellation::new());
        let mut task = task::Context::from_waker(Waker::noop());
        let mut cancelled = pin!(context.cancelled());
        assert!(cancelled.as_mut().poll(&mut task).is_pending());
        older.cancel();
        assert!(context.is_cancelled());
        assert!(cancelled.poll(&mut task).is_ready());
    }

    #[test]
    fn cancelling_wakes_every_waiter_and_holds_for_later_ones() {
        struct Wakes(AtomicUsize);
        impl Wake for Wakes {
            fn wake(self: Arc<Self>) {
                self.0.fetch_add(1, Ordering::SeqCst);
            }
        }
        let (flag, wakes) = (Cancellation::new(), Arc::new(Wakes(0.into())));
        let context = Context::new().with_cancellation(flag.clone());
        let waker = Waker::from(Arc::clone(&wakes));
        let mut task = task::Context::from_waker(&waker);
        let mut waiters = [pin!(context.cancelled()), pin!(context.cancelled())];
        assert!(waiters.iter_mut().all(|waiter| waiter.as_mut().poll(&mut task).is_pending()));
        flag.cancel();
        assert_eq!(wakes.0.load(Ordering::SeqCst), 2);
        assert!(pin!(context.cancelled()).poll(&mut task).is_ready());
    }

    #[test]
    fn progress_reaches_the_sink() {
        let (sender, receiver) = mpsc::channel();
        let context = Context::new().with_progress(move |step| sender.send(step).unwrap());
        context.report(Progress::new(1).of(4));
        assert_eq!(receiver.try_recv().unwrap().total, Some(4.0));
    }
}
