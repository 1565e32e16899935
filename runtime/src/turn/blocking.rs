//! The turn for handlers that block.

use std::future::ready;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{self, Waker};

use futures_util::future::Either;

use super::gate::Gate;
use super::methods::shared_methods;
use super::pipeline::{Pipeline, Work};
use super::trace::Span;
use super::{Decision, FinishedCall, Outcome, PendingCall, Round, RoundCall, TurnError};
use crate::provider::Definitions;
use crate::tool::{Context, Dispatch, Reply, ToolError, Toolset, catch_panic, decode_call};

/// Runs the calls of a provider's response, in order, on a generated `Handler`.
///
/// `T` is the generated `Tool` enum. Make one turn, and use it for every response.
///
/// ```
/// use toolcast_runtime::{Context, NoTools, Provider, Registry, Reply, ToolInfo, Turn, Value};
///
/// let mut registry = Registry::new();
/// let tide = ToolInfo::new("tide", "The height of the tide now");
/// registry.register_with(tide, |_: Value, _| Ok(Reply::text("4.2 m")))?;
/// let definitions = registry.definitions(Provider::Anthropic)?;
/// let turn = Turn::<NoTools>::new(&definitions).registry(&registry)?;
///
/// let response = r#"{"content":[{"type":"tool_use","id":"t1","name":"tide","input":{}}]}"#;
/// let outcome = turn.run(response, &(), &Context::new())?;
/// assert_eq!(
///     outcome.messages()[1].as_json(),
///     r#"{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":"4.2 m"}]}"#
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Turn<T: Toolset> {
    pub(crate) pipeline: Pipeline<T>,
}

impl<T: Toolset> Turn<T> {
    /// A turn that reads the format of the definitions' provider, and runs only the tools in them.
    pub fn new(definitions: &Definitions) -> Self {
        Self { pipeline: Pipeline::new(definitions) }
    }

    shared_methods!();

    /// Asks `hook` about each valid call before it runs. Hooks run in the order that they were added. A
    /// refusal from any of them wins over a deferral.
    pub fn decide(
        mut self,
        hook: impl Fn(PendingCall<T>) -> Decision + Send + Sync + 'static,
    ) -> Self {
        self.pipeline.hooks.before.push(Arc::new(move |call| Either::Left(ready(hook(call)))));
        self
    }

    /// Like [`decide`](Self::decide), for a hook that allows a call or refuses it with an error.
    pub fn before(
        self,
        hook: impl Fn(PendingCall<T>) -> Result<(), ToolError> + Send + Sync + 'static,
    ) -> Self {
        self.decide(move |call| hook(call).into())
    }

    /// Gives `hook` each result, a refusal too. What it returns is the result from then on. If it panics, the
    /// model sees none of the result.
    pub fn after(
        mut self,
        hook: impl Fn(FinishedCall) -> Result<Reply, ToolError> + Send + Sync + 'static,
    ) -> Self {
        self.pipeline.hooks.after.push(Arc::new(move |call| Either::Left(ready(hook(call)))));
        self
    }

    /// Runs the calls in `response`, which is the provider's JSON or `{"tool": ..., "args": ...}`.
    /// It is [`read`](Self::read), [`execute`](Self::execute) and [`answer`](Self::answer).
    ///
    /// A bad call, a tool that was not offered, and a handler's error or panic each become that
    /// call's result, and the other calls go on.
    ///
    /// # Errors
    /// Those of `read` and of `answer`.
    pub fn run<H: ?Sized>(
        &self,
        response: &str,
        handler: &H,
        context: &Context,
    ) -> Result<Outcome, TurnError>
    where
        T: Dispatch<H>,
    {
        self.resume(self.pipeline.read(response)?, handler, context)
    }

    /// [`execute`](Self::execute) and then [`answer`](Self::answer).
    ///
    /// # Errors
    /// Those of `answer`.
    #[inline]
    pub fn resume<H: ?Sized>(
        &self,
        mut round: Round,
        handler: &H,
        context: &Context,
    ) -> Result<Outcome, TurnError>
    where
        T: Dispatch<H>,
    {
        self.execute(&mut round, handler, context);
        self.pipeline.answer(round)
    }

    /// The second step of [`run`](Self::run): runs the calls that have no result yet, in order. It stops
    /// after a fatal error, and when `context` is cancelled. After a call that is deferred it runs no more,
    /// but still asks the hooks about each. The calls that need an approval thus wait together. A refusal
    /// then stands, and for any other answer the hook is asked again when the round goes on.
    pub fn execute<H: ?Sized>(&self, round: &mut Round, handler: &H, context: &Context)
    where
        T: Dispatch<H>,
    {
        let gate = Gate::of(round);
        for call in round.unfinished() {
            self.execute_call(call, handler, context, &gate);
        }
        round.was_cancelled = context.is_cancelled();
    }

    /// Takes `call` as far as it can go.
    #[inline]
    pub(super) fn execute_call<H: ?Sized>(
        &self,
        call: &mut RoundCall,
        handler: &H,
        context: &Context,
        gate: &Gate,
    ) where
        T: Dispatch<H>,
    {
        let Some(tool) = self.pipeline.direct(call, context, gate) else {
            return self.execute_in_full(call, handler, context, gate);
        };
        let (span, context) = (Span::of(call), call.context(context));
        // A call is as large as the largest tool's, so each place that it is moved to shows in the time.
        let run = || match decode_call(tool, &call.sent.arguments, self.pipeline.options.limits) {
            Ok(decoded) => {
                call.start_as_sent();
                T::dispatch(handler, decoded, &context)
            }
            Err(refusal) => Err(refusal.into()),
        };
        call.result = span.in_scope(|| catch_panic(run)).and_then(|result| result);
        if !self.pipeline.hooks.after.is_empty() {
            poll_once(pin!(self.pipeline.review(call, &context, &span)));
        }
        gate.finish(call, span);
    }

    /// For a call that involves a hook before it runs, repairs, the registry or a pause.
    #[inline(never)]
    fn execute_in_full<H: ?Sized>(
        &self,
        call: &mut RoundCall,
        handler: &H,
        context: &Context,
        gate: &Gate,
    ) where
        T: Dispatch<H>,
    {
        poll_once(pin!(self.pipeline.execute(call, context, gate, |work, context| {
            ready(match work {
                Work::Generated(call) => T::dispatch(handler, Arc::unwrap_or_clone(call), &context),
                Work::Registered(job) => job.run(&context),
            })
        })));
    }
}

/// Runs a step whose hooks and handlers block, and which therefore never waits.
fn poll_once(step: Pin<&mut impl Future<Output = ()>>) {
    let polled = step.poll(&mut task::Context::from_waker(Waker::noop()));
    debug_assert!(polled.is_ready());
}
