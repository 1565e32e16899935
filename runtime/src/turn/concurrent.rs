//! The turn for async handlers.

use std::future::pending;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_timer::Delay;
use futures_util::future::{Either, select};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};

use super::execute::guarded;
use super::gate::Gate;
use super::methods::shared_methods;
use super::pipeline::{Pipeline, Work};
use super::trace::Span;
use super::{Decision, FinishedCall, Outcome, PendingCall, Round, RoundCall, TurnError};
use crate::provider::Definitions;
use crate::tool::{
    Cancellation, Context, DispatchAsync, OnDrop, Reply, ToolError, Toolset, decode_call,
};

/// The timer adds a limit to the clock, which `Duration::MAX` would overflow.
pub(crate) const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// A [`Turn`](crate::Turn) for a generated `AsyncHandler`, with concurrency and timeouts.
///
/// It spawns nothing, and runs on any executor. A hook is cloned for each call, which lets an
/// `async move` closure use what it captures. Keep state that calls share in an `Arc`.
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
#[derive(Debug, Clone)]
#[must_use]
pub struct AsyncTurn<T: Toolset> {
    pub(crate) pipeline: Pipeline<T>,
    concurrency: usize,
    timeout: Option<Duration>,
}

impl<T: Toolset> AsyncTurn<T> {
    /// A turn that reads the format of the definitions' provider, and runs only the tools in them.
    pub fn new(definitions: &Definitions) -> Self {
        Self { pipeline: Pipeline::new(definitions), concurrency: 1, timeout: None }
    }

    shared_methods!();

    /// Runs up to `calls` of one response at once; 0 counts as 1. The default is 1, since a call may rely on
    /// what the one before it did. Results keep the order of the calls either way. Above 1, a call may start
    /// while a hook decides to defer an earlier one.
    pub fn concurrency(mut self, calls: usize) -> Self {
        self.concurrency = calls.max(1);
        self
    }

    /// Stops a handler that takes longer than `limit`: its future is dropped, its context is cancelled, and
    /// the call's result is an error. Time spent in a hook does not count. Code that blocks cannot be
    /// interrupted. Timeouts share one thread, which starts when a handler first waits.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.timeout = Some(limit);
        self
    }

    /// Asks `hook` about each valid call before it runs. Hooks run in the order that they were added.
    pub fn decide<F>(
        mut self,
        hook: impl FnOnce(PendingCall<T>) -> F + Clone + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Decision> + Send + 'static,
    {
        self.pipeline
            .hooks
            .before
            .push(Arc::new(move |call| Either::Right(hook.clone()(call).boxed())));
        self
    }

    /// Like [`decide`](Self::decide), for a hook that allows a call or refuses it with an error.
    pub fn before<F>(
        self,
        hook: impl FnOnce(PendingCall<T>) -> F + Clone + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), ToolError>> + Send + 'static,
    {
        self.decide(move |call| hook(call).map(Decision::from))
    }

    /// Gives `hook` each result, a refusal too. What it returns is the result from then on.
    pub fn after<F>(
        mut self,
        hook: impl FnOnce(FinishedCall) -> F + Clone + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Reply, ToolError>> + Send + 'static,
    {
        self.pipeline
            .hooks
            .after
            .push(Arc::new(move |call| Either::Right(hook.clone()(call).boxed())));
        self
    }

    /// Runs the calls in `response`, which is the provider's JSON or `{"tool": ..., "args": ...}`.
    /// It is [`read`](Self::read), [`execute`](Self::execute) and [`answer`](Self::answer).
    ///
    /// A bad call, a tool that was not offered, and a handler's error, panic or timeout each become
    /// that call's result, and the other calls go on.
    ///
    /// # Errors
    /// Those of `read` and of `answer`.
    pub async fn run<H: Sync + ?Sized>(
        &self,
        response: &str,
        handler: &H,
        context: &Context,
    ) -> Result<Outcome, TurnError>
    where
        T: DispatchAsync<H>,
    {
        let mut round = self.pipeline.read(response)?;
        self.execute(&mut round, handler, context).await;
        self.pipeline.answer(round)
    }

    /// [`execute`](Self::execute) and then [`answer`](Self::answer).
    ///
    /// # Errors
    /// Those of `answer`.
    pub async fn resume<H: Sync + ?Sized>(
        &self,
        mut round: Round,
        handler: &H,
        context: &Context,
    ) -> Result<Outcome, TurnError>
    where
        T: DispatchAsync<H>,
    {
        self.execute(&mut round, handler, context).await;
        self.pipeline.answer(round)
    }

    /// The second step of [`run`](Self::run): runs the calls that have no result yet.
    ///
    /// After a call is deferred or gives a fatal error, handlers that are running finish and no
    /// more start. After a deferral the hooks are still asked about each call. Cancelling `context`
    /// stops the handlers that are running too. If this future is dropped, `round` keeps the results
    /// so far, and a call that was running is not run again.
    pub async fn execute<H: Sync + ?Sized>(&self, round: &mut Round, handler: &H, context: &Context)
    where
        T: DispatchAsync<H>,
    {
        let (gate, limit) = (Gate::of(round), self.concurrency.min(round.calls.len()));
        if limit <= 1 {
            for call in round.unfinished() {
                self.execute_call(call, handler, context, &gate).await;
            }
        } else {
            let mut running = FuturesUnordered::new();
            for call in round.unfinished() {
                if running.len() == limit {
                    running.next().await;
                }
                running.push(self.execute_call(call, handler, context, &gate));
            }
            while running.next().await.is_some() {}
        }
        round.was_cancelled = context.is_cancelled();
    }

    /// Takes `call` as far as it can go.
    pub(super) async fn execute_call<H: Sync + ?Sized>(
        &self,
        call: &mut RoundCall,
        handler: &H,
        context: &Context,
        gate: &Gate,
    ) where
        T: DispatchAsync<H>,
    {
        let Some(tool) = self.pipeline.direct(call, context, gate) else {
            let run = |work, context| self.dispatch(work, handler, context);
            return self.pipeline.execute(call, context, gate, run).await;
        };
        let span = Span::of(call);
        let run = async {
            let context = call.context(context).with_cancellation(Cancellation::new());
            let work = async {
                match decode_call(tool, &call.sent.arguments, self.pipeline.options.limits) {
                    Ok(decoded) => {
                        call.start_as_sent();
                        T::dispatch_async(handler, decoded, &context)
                    }
                    Err(refusal) => return Err(refusal.into()),
                }
                .await
            };
            self.supervise(pin!(work), &context).await
        };
        let result = guarded(&span, pin!(run)).await;
        call.result = result;
        if !self.pipeline.hooks.after.is_empty() {
            self.pipeline.review(call, &call.context(context), &span).await;
        }
        gate.finish(call, span);
    }

    /// Runs the handler of a call that involves a hook before it runs, repairs, the registry or a pause.
    async fn dispatch<H: Sync + ?Sized>(
        &self,
        work: Work<T>,
        handler: &H,
        context: Context,
    ) -> Result<Reply, ToolError>
    where
        T: DispatchAsync<H>,
    {
        let context = context.with_cancellation(Cancellation::new());
        let work = async {
            match work {
                Work::Generated(call) => {
                    T::dispatch_async(handler, Arc::unwrap_or_clone(call), &context).await
                }
                Work::Registered(job) => job.run_async(&context).await,
            }
        };
        self.supervise(pin!(work), &context).await
    }

    /// Runs a handler until it finishes, is cancelled or times out. The newest cancellation in `context` is its own.
    async fn supervise(
        &self,
        work: Pin<&mut impl Future<Output = Result<Reply, ToolError>>>,
        context: &Context,
    ) -> Result<Reply, ToolError> {
        // So that work which the call has handed to a thread stops too.
        let unfinished = OnDrop::new(|| context.get().into_iter().for_each(Cancellation::cancel));
        // Most handlers are done at once, so nothing is set up for a wait until one begins.
        let clock = self.timeout.map(|limit| (limit, Instant::now()));
        let timeout = async {
            let Some((limit, start)) = clock else { return pending().await };
            Delay::new(limit.min(LONGEST_TIMEOUT).saturating_sub(start.elapsed())).await;
            limit
        };
        let stopped = async {
            match select(pin!(context.cancelled()), pin!(timeout)).await {
                Either::Left(_) => ToolError::new("cancelled; its work may be partly done"),
                Either::Right((limit, _)) => ToolError::timed_out(limit),
            }
        };
        match select(work, pin!(stopped)).await {
            Either::Left((result, _)) => {
                unfinished.disarm();
                result
            }
            Either::Right((error, _)) => Err(error),
        }
    }
}
