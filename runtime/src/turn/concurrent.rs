//! The turn for async handlers.

use std::fmt;
use std::future::poll_fn;
use std::ops::ControlFlow::Break;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use futures_timer::Delay;
use futures_util::future::{BoxFuture, Either, select};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};

use super::gate::Gate;
use super::plan::{Plan, Ready, Ruling, Work, context_of, for_review};
use super::round::Stage;
use super::settings::shared_methods;
use super::trace::Span;
use super::{Decision, FinishedCall, Outcome, PendingCall, Round, RoundCall, TurnError};
use crate::provider::Definitions;
use crate::tool::{
    CancelOnDrop, Cancellation, Context, DispatchAsync, Reply, ToolError, Toolset, catch_panic,
};

type Before<T> = dyn Fn(PendingCall<T>) -> BoxFuture<'static, Decision> + Send + Sync;
type After = dyn Fn(FinishedCall) -> BoxFuture<'static, Result<Reply, ToolError>> + Send + Sync;

/// The timer adds a limit to the clock, which `Duration::MAX` would overflow.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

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
#[derive(Clone)]
#[must_use]
pub struct AsyncTurn<T: Toolset> {
    pub(super) plan: Plan<T>,
    before: Vec<Arc<Before<T>>>,
    after: Vec<Arc<After>>,
    concurrency: usize,
    timeout: Option<Duration>,
}

impl<T: Toolset> AsyncTurn<T> {
    /// A turn that reads the format of the definitions' provider, and runs only the tools in them.
    pub fn new(definitions: &Definitions) -> Self {
        let plan = Plan::new(definitions);
        Self { plan, before: Vec::new(), after: Vec::new(), concurrency: 1, timeout: None }
    }

    shared_methods!();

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

    /// Asks `hook` about each valid call before it runs. Hooks run in the order that they were added.
    pub fn decide<F>(
        mut self,
        hook: impl FnOnce(PendingCall<T>) -> F + Clone + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Decision> + Send + 'static,
    {
        self.before.push(Arc::new(move |call| hook.clone()(call).boxed()));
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
        self.after.push(Arc::new(move |call| hook.clone()(call).boxed()));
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
        self.resume(self.plan.read(response)?, handler, context).await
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
        self.plan.answer(round)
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
        let gate = Gate::of(round);
        let mut running = FuturesUnordered::new();
        for call in &mut round.calls {
            if call.stage != Stage::Finished {
                if running.len() == self.concurrency {
                    running.next().await;
                }
                running.push(self.call(call, handler, context, &gate));
            }
        }
        while running.next().await.is_some() {}
        drop(running);
        round.was_cancelled = context.is_cancelled();
    }

    pub(super) async fn call<H: Sync + ?Sized>(
        &self,
        call: &mut RoundCall,
        handler: &H,
        context: &Context,
        gate: &Gate,
    ) where
        T: DispatchAsync<H>,
    {
        if !gate.admits(call, context) {
            return;
        }
        let (span, context) = (Span::of(call), context_of(call, context));
        if call.stage != Stage::Answered {
            match guarded(&span, self.attempt(call, handler, &context, gate)).await {
                Ok(Some(result)) => call.result = result,
                Ok(None) => {
                    gate.note(call);
                    return span.close(call);
                }
                Err(panic) => call.result = Err(panic),
            }
        }
        for hook in &self.after {
            let finished = for_review(call, &context);
            let vet = finished.vetting();
            call.result = guarded(&span, async { hook(finished).await.map_err(vet) })
                .await
                .and_then(|result| result);
        }
        call.stage = Stage::Finished;
        gate.note(call);
        span.close(call);
    }

    /// `None` if the call has not run, and still can.
    async fn attempt<H: Sync + ?Sized>(
        &self,
        call: &mut RoundCall,
        handler: &H,
        context: &Context,
        gate: &Gate,
    ) -> Option<Result<Reply, ToolError>>
    where
        T: DispatchAsync<H>,
    {
        let has_hooks = !self.before.is_empty();
        let ready = self
            .plan
            .admit(call)
            .and_then(|tool| self.plan.prepare(tool, call, context, has_hooks));
        let Ready { work, pending } = match ready {
            Ok(ready) => ready,
            Err(refusal) => return Some(Err(refusal)),
        };
        let mut ruling = Ruling::Run;
        if let Some(pending) = pending {
            for hook in &self.before {
                let decision = until(context.cancelled(), hook(pending.clone())).await?;
                ruling = ruling.and(decision, call.is_approved);
                match ruling {
                    Ruling::Answer(_) => break,
                    // At once, since other calls go on while the next hook is asked.
                    Ruling::Defer => {
                        call.stage = Stage::Deferred;
                        gate.note(call);
                    }
                    Ruling::Run if context.is_cancelled() => return None,
                    Ruling::Run => {}
                }
            }
        }
        if let Break(result) = ruling.apply(call, gate) {
            return result;
        }
        call.stage = Stage::Started;
        Some(self.dispatch(work, handler, context).await)
    }

    async fn dispatch<H: Sync + ?Sized>(
        &self,
        work: Work<T>,
        handler: &H,
        context: &Context,
    ) -> Result<Reply, ToolError>
    where
        T: DispatchAsync<H>,
    {
        let cancellation = Cancellation::new();
        let unfinished = CancelOnDrop::new(&cancellation);
        let context = context.clone().with_cancellation(cancellation);
        let work = until(context.cancelled(), async {
            match work {
                Work::Generated(call) => T::dispatch_async(handler, call, &context).await,
                Work::Registered(job) => job.run_async(&context).await,
            }
        });
        let finished = match self.timeout {
            None => work.await,
            Some(limit) => {
                let timer = Delay::new(limit.min(LONGEST_TIMEOUT));
                until(timer, work).await.ok_or_else(|| ToolError::timed_out(limit))?
            }
        };
        let result =
            finished.ok_or_else(|| ToolError::new("cancelled; its work may be partly done"))?;
        unfinished.disarm();
        result
    }
}

/// The output of `work`, unless `stop` completes first. `work` wins a tie.
async fn until<T>(stop: impl Future<Output = ()>, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), pin!(stop)).await {
        Either::Left((output, _)) => Some(output),
        Either::Right(_) => None,
    }
}

/// Runs the user's code in the call's span, with its panics contained.
async fn guarded<R>(span: &Span, work: impl Future<Output = R>) -> Result<R, ToolError> {
    let mut work = pin!(work);
    poll_fn(|task| match span.in_scope(|| catch_panic(|| work.as_mut().poll(task))) {
        Ok(polled) => polled.map(Ok),
        Err(panic) => Poll::Ready(Err(panic)),
    })
    .await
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
