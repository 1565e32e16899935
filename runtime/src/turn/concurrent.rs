//! The turn for async handlers.

use std::fmt;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;
use std::time::Duration;

use super::drive::{CancelOnDrop, buffered, until, within};
use super::plan::{AFTER_CANCEL, AFTER_FATAL, Plan, Ready, Work, catch_panic, is_fatal};
use super::trace::Span;
use super::wire::{self, WireCall};
use super::{BoxFuture, CallOutcome, Outcome, PendingCall, TurnError};
use crate::{
    Cancellation, Context, Definitions, DispatchAsync, Options, Registry, RegistryError, Reply,
    ToolError, Toolset,
};

type Hook<T> = dyn Fn(PendingCall<T>) -> BoxFuture<Result<(), ToolError>> + Send + Sync;

/// A [`Turn`](crate::Turn) for a generated `AsyncHandler`, with concurrency and timeouts.
///
/// It spawns nothing, and runs on any executor.
///
/// ```
/// use std::time::Duration;
/// use toolcast_runtime::{AsyncTurn, Definitions, ToolError, Toolset};
///
/// fn read_only<Tool: Toolset>(definitions: &Definitions) -> AsyncTurn<Tool> {
///     AsyncTurn::new(definitions).concurrency(4).timeout(Duration::from_secs(30)).before(
///         async |call| match call.name() {
///             "delete_file" => Err(ToolError::new("the user declined")),
///             _ => Ok(()),
///         },
///     )
/// }
/// ```
#[derive(Clone)]
#[must_use]
pub struct AsyncTurn<T: Toolset> {
    pub(super) plan: Plan<T>,
    hooks: Vec<Arc<Hook<T>>>,
    concurrency: usize,
    timeout: Option<Duration>,
}

impl<T: Toolset> AsyncTurn<T> {
    /// A turn that reads the format of the definitions' provider, and runs only the tools in them.
    pub fn new(definitions: &Definitions) -> Self {
        Self { plan: Plan::new(definitions), hooks: Vec::new(), concurrency: 1, timeout: None }
    }

    /// The definitions that the turn was made with, for the request's `tools`.
    pub fn definitions(&self) -> &Definitions {
        &self.plan.definitions
    }

    /// Puts the tools now in `registry` behind the toolset. The definitions must offer them too.
    ///
    /// # Errors
    /// The turn already has a tool of one of their names.
    pub fn registry(mut self, registry: &Registry) -> Result<Self, RegistryError> {
        self.plan.add_registry(registry)?;
        Ok(self)
    }

    /// Sets the limits and repairs for arguments. By default nothing is repaired.
    pub fn options(mut self, options: Options) -> Self {
        self.plan.options = options;
        self
    }

    /// Shows the model only the first `bytes` of a result, and then a note that it was cut.
    pub fn max_result_bytes(mut self, bytes: usize) -> Self {
        self.plan.max_result_bytes = bytes;
        self
    }

    /// Runs up to `calls` of one response at once; 0 counts as 1. The default is 1, since a call
    /// may rely on what the one before it did. Results keep the order of the calls either way.
    pub fn concurrency(mut self, calls: usize) -> Self {
        self.concurrency = calls.max(1);
        self
    }

    /// Stops a handler that takes longer than `limit`: its future is dropped, its context is
    /// cancelled, and the call's result is an error. Time spent in a hook does not count.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.timeout = Some(limit);
        self
    }

    /// Awaits `hook` before each valid call. An error from it is that call's result, and the call
    /// does not run. Several hooks run in the order that they were added.
    pub fn before<F>(mut self, hook: impl Fn(PendingCall<T>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<(), ToolError>> + Send + 'static,
    {
        self.hooks.push(Arc::new(move |call| Box::pin(hook(call))));
        self
    }

    /// Runs the calls in `response`, which is the provider's JSON or `{"tool": ..., "args": ...}`.
    ///
    /// A bad call, a tool that was not offered, and a handler's error, panic or timeout each become
    /// that call's result, and the other calls go on. After a fatal error, handlers that are
    /// running finish and no more start. Cancelling `context` stops those that are running too.
    ///
    /// # Errors
    /// The response cannot be read or is the provider's error, a call's error is
    /// [fatal](ToolError::fatal), or `context` was cancelled.
    pub async fn run<H: Sync + ?Sized>(
        &self,
        response: &str,
        handler: &H,
        context: &Context,
    ) -> Result<Outcome, TurnError>
    where
        T: DispatchAsync<H>,
    {
        let (received, write) = wire::read(self.definitions().provider(), response)?;
        let (failed, ending) = (&AtomicBool::new(false), received.ending);
        let mut futures = Vec::with_capacity(received.calls.len());
        for call in &received.calls {
            futures.push(async move {
                match self.plan.skip(call, ending, failed.load(Ordering::Relaxed), context) {
                    Some(skipped) => skipped,
                    None => self.call(call, handler, context, failed).await,
                }
            });
        }
        let calls = buffered(futures, self.concurrency).await;
        self.plan.conclude(received, write, calls, context)
    }

    /// `failed` is shared by the calls of one response, and says that one of them was fatal.
    pub(super) async fn call<H: Sync + ?Sized>(
        &self,
        call: &WireCall<'_>,
        handler: &H,
        context: &Context,
        failed: &AtomicBool,
    ) -> CallOutcome
    where
        T: DispatchAsync<H>,
    {
        let span = Span::of(call);
        let mut outcome = self.plan.open(call, Ok(Reply::empty()));
        outcome.result = {
            let mut attempt = pin!(async {
                let ready =
                    self.plan.prepare(call, &mut outcome, context, !self.hooks.is_empty())?;
                self.approve(ready.pending.as_ref(), context).await?;
                if failed.load(Ordering::Relaxed) {
                    return Err(ToolError::new(AFTER_FATAL));
                }
                self.dispatch(ready, handler).await
            });
            poll_fn(|task| {
                let polled = span.in_scope(|| catch_panic(|| attempt.as_mut().poll(task)));
                polled.unwrap_or_else(|panic| Poll::Ready(Err(panic)))
            })
            .await
        };
        failed.fetch_or(is_fatal(&outcome), Ordering::Relaxed);
        span.close(&outcome);
        outcome
    }

    async fn approve(
        &self,
        pending: Option<&PendingCall<T>>,
        context: &Context,
    ) -> Result<(), ToolError> {
        let Some(pending) = pending else { return Ok(()) };
        for hook in &self.hooks {
            let verdict = until(context.cancelled(), hook(pending.clone())).await;
            verdict.unwrap_or(Ok(()))?;
            if context.is_cancelled() {
                return Err(ToolError::new(AFTER_CANCEL));
            }
        }
        Ok(())
    }

    async fn dispatch<H: Sync + ?Sized>(
        &self,
        Ready { work, context, .. }: Ready<T>,
        handler: &H,
    ) -> Result<Reply, ToolError>
    where
        T: DispatchAsync<H>,
    {
        let cancellation = Cancellation::new();
        let unfinished = CancelOnDrop::new(&cancellation);
        let context = context.with_cancellation(cancellation);
        let work = until(context.cancelled(), async {
            match work {
                Work::Generated(call) => T::dispatch_async(handler, call, &context).await,
                Work::Registered(job) => job.run_async(&context).await,
            }
        });
        let finished = match self.timeout {
            None => work.await,
            Some(limit) => within(limit, work).await.ok_or_else(|| {
                ToolError::new(format!("timed out after {limit:?}; its work may be partly done"))
            })?,
        };
        let result =
            finished.ok_or_else(|| ToolError::new("cancelled; its work may be partly done"))?;
        unfinished.disarm();
        result
    }
}

impl<T: Toolset> fmt::Debug for AsyncTurn<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("AsyncTurn")
            .field("plan", &self.plan)
            .field("concurrency", &self.concurrency)
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}
