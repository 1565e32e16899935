//! The turn for handlers that block.

use std::fmt;
use std::ops::ControlFlow::Break;
use std::sync::Arc;

use super::gate::Gate;
use super::plan::{Plan, Ready, Ruling, Work, context_of, for_review};
use super::round::{Echo, Stage};
use super::settings::shared_methods;
use super::trace::Span;
use super::{Decision, FinishedCall, Outcome, PendingCall, Round, RoundCall, TurnError};
use crate::provider::{Definition, Definitions};
use crate::tool::{Context, Dispatch, Reply, ToolError, Toolset, catch_panic, decode_call};

type Before<T> = dyn Fn(PendingCall<T>) -> Decision + Send + Sync;
type After = dyn Fn(FinishedCall) -> Result<Reply, ToolError> + Send + Sync;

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
#[derive(Clone)]
#[must_use]
pub struct Turn<T: Toolset> {
    pub(super) plan: Plan<T>,
    before: Vec<Arc<Before<T>>>,
    after: Vec<Arc<After>>,
}

impl<T: Toolset> Turn<T> {
    /// A turn that reads the format of the definitions' provider, and runs only the tools in them.
    pub fn new(definitions: &Definitions) -> Self {
        Self { plan: Plan::new(definitions), before: Vec::new(), after: Vec::new() }
    }

    shared_methods!();

    /// Asks `hook` about each valid call before it runs. Hooks run in the order that they were added.
    pub fn decide(
        mut self,
        hook: impl Fn(PendingCall<T>) -> Decision + Send + Sync + 'static,
    ) -> Self {
        self.before.push(Arc::new(hook));
        self
    }

    /// Like [`decide`](Self::decide), for a hook that allows a call or refuses it with an error.
    pub fn before(
        self,
        hook: impl Fn(PendingCall<T>) -> Result<(), ToolError> + Send + Sync + 'static,
    ) -> Self {
        self.decide(move |call| hook(call).into())
    }

    /// Gives `hook` each result, a refusal too. What it returns is the result from then on.
    pub fn after(
        mut self,
        hook: impl Fn(FinishedCall) -> Result<Reply, ToolError> + Send + Sync + 'static,
    ) -> Self {
        self.after.push(Arc::new(hook));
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
        self.resume(self.plan.read(response)?, handler, context)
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
        self.plan.answer(round)
    }

    /// The second step of [`run`](Self::run): runs the calls that have no result yet, in order.
    /// It stops after a fatal error, and when `context` is cancelled. After a call that is deferred
    /// it runs no more, but still asks the hooks about each.
    pub fn execute<H: ?Sized>(&self, round: &mut Round, handler: &H, context: &Context)
    where
        T: Dispatch<H>,
    {
        let gate = Gate::of(round);
        for call in round.calls.iter_mut().filter(|call| call.stage != Stage::Finished) {
            self.call(call, handler, context, &gate);
        }
        round.was_cancelled = context.is_cancelled();
    }

    #[inline]
    pub(super) fn call<H: ?Sized>(
        &self,
        call: &mut RoundCall,
        handler: &H,
        context: &Context,
        gate: &Gate,
    ) where
        T: Dispatch<H>,
    {
        if !gate.admits(call, context) {
            return;
        }
        let (span, context) = (Span::of(call), context_of(call, context));
        span.in_scope(|| {
            if call.stage != Stage::Answered {
                match catch_panic(|| self.attempt(call, handler, &context, gate)) {
                    Ok(Some(result)) => call.result = result,
                    Ok(None) => return,
                    Err(panic) => call.result = Err(panic),
                }
            }
            for hook in &self.after {
                let finished = for_review(call, &context);
                let vet = finished.vetting();
                call.result = catch_panic(|| hook(finished).map_err(vet)).and_then(|result| result);
            }
            call.stage = Stage::Finished;
        });
        gate.note(call);
        span.close(call);
    }

    /// `None` if the call has not run, and still can.
    #[inline]
    fn attempt<H: ?Sized>(
        &self,
        call: &mut RoundCall,
        handler: &H,
        context: &Context,
        gate: &Gate,
    ) -> Option<Result<Reply, ToolError>>
    where
        T: Dispatch<H>,
    {
        let tool = match self.plan.admit(call) {
            Ok(tool) => tool,
            Err(refusal) => return Some(Err(refusal)),
        };
        let is_plain = self.before.is_empty() && call.repairs.is_empty() && gate.is_open();
        // A call is as large as the largest tool's, so each place that it is moved to shows in the time.
        let Some(generated) = self.plan.direct(tool).filter(|_| is_plain) else {
            return self.consult(tool, call, handler, context, gate);
        };
        Some(match decode_call(generated, &call.sent.arguments, self.plan.options.limits) {
            Ok(decoded) => {
                call.echo = Echo::of_valid(&call.sent.arguments);
                T::dispatch(handler, decoded, context)
            }
            Err(refusal) => Err(refusal.into()),
        })
    }

    /// An attempt that involves hooks, repairs, the registry or a pause.
    #[inline(never)]
    fn consult<H: ?Sized>(
        &self,
        tool: &Definition,
        call: &mut RoundCall,
        handler: &H,
        context: &Context,
        gate: &Gate,
    ) -> Option<Result<Reply, ToolError>>
    where
        T: Dispatch<H>,
    {
        let Ready { work, pending } =
            match self.plan.prepare(tool, call, context, !self.before.is_empty()) {
                Ok(ready) => ready,
                Err(refusal) => return Some(Err(refusal)),
            };
        let mut ruling = Ruling::Run;
        if let Some(pending) = pending {
            for hook in &self.before {
                ruling = ruling.and(hook(pending.clone()), call.is_approved);
                match ruling {
                    Ruling::Answer(_) => break,
                    Ruling::Run if context.is_cancelled() => return None,
                    _ => {}
                }
            }
        }
        if let Break(result) = ruling.apply(call, gate) {
            return result;
        }
        Some(match work {
            Work::Generated(decoded) => T::dispatch(handler, decoded, context),
            Work::Registered(job) => job.run(context),
        })
    }
}

impl<T: Toolset> fmt::Debug for Turn<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Turn").field("plan", &self.plan).finish_non_exhaustive()
    }
}
