//! The turn for handlers that block.

use std::fmt;
use std::sync::Arc;

use super::plan::{AFTER_CANCEL, Plan, Ready, Work, catch_panic, is_fatal};
use super::trace::Span;
use super::wire::{self, WireCall};
use super::{CallOutcome, Outcome, PendingCall, TurnError};
use crate::{
    Context, Definitions, Dispatch, Options, Registry, RegistryError, Reply, ToolError, Toolset,
};

type Hook<T> = dyn Fn(PendingCall<T>) -> Result<(), ToolError> + Send + Sync;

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
    hook: Option<Arc<Hook<T>>>,
}

impl<T: Toolset> Turn<T> {
    /// A turn that reads the format of the definitions' provider, and runs only the tools in them.
    pub fn new(definitions: &Definitions) -> Self {
        Self { plan: Plan::new(definitions), hook: None }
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

    /// Calls `hook` before each valid call. An error from it is that call's result, and the call
    /// does not run. Several hooks run in the order that they were added.
    pub fn before(
        mut self,
        hook: impl Fn(PendingCall<T>) -> Result<(), ToolError> + Send + Sync + 'static,
    ) -> Self {
        self.hook = Some(match self.hook {
            None => Arc::new(hook),
            Some(first) => Arc::new(move |call| first(call.clone()).and_then(|()| hook(call))),
        });
        self
    }

    /// Runs the calls in `response`, which is the provider's JSON or `{"tool": ..., "args": ...}`.
    ///
    /// A bad call, a tool that was not offered, and a handler's error or panic each become that
    /// call's result, and the other calls go on.
    ///
    /// # Errors
    /// The response cannot be read or is the provider's error, a call's error is
    /// [fatal](ToolError::fatal), or `context` was cancelled.
    pub fn run<H: ?Sized>(
        &self,
        response: &str,
        handler: &H,
        context: &Context,
    ) -> Result<Outcome, TurnError>
    where
        T: Dispatch<H>,
    {
        let (received, write) = wire::read(self.definitions().provider(), response)?;
        let mut failed = false;
        let mut calls = Vec::with_capacity(received.calls.len());
        for call in &received.calls {
            let skipped = self.plan.skip(call, received.ending, failed, context);
            let outcome = skipped.unwrap_or_else(|| self.call(call, handler, context));
            failed |= is_fatal(&outcome);
            calls.push(outcome);
        }
        self.plan.conclude(received, write, calls, context)
    }

    pub(super) fn call<H: ?Sized>(
        &self,
        call: &WireCall<'_>,
        handler: &H,
        context: &Context,
    ) -> CallOutcome
    where
        T: Dispatch<H>,
    {
        let span = Span::of(call);
        let mut outcome = self.plan.open(call, Ok(Reply::empty()));
        let attempt = || {
            let Ready { work, context, pending } =
                self.plan.prepare(call, &mut outcome, context, self.hook.is_some())?;
            if let Some((hook, pending)) = self.hook.as_ref().zip(pending) {
                hook(pending)?;
                if context.is_cancelled() {
                    return Err(ToolError::new(AFTER_CANCEL));
                }
            }
            match work {
                Work::Generated(call) => T::dispatch(handler, call, &context),
                Work::Registered(job) => job.run(&context),
            }
        };
        outcome.result = span.in_scope(|| catch_panic(attempt)).and_then(|result| result);
        span.close(&outcome);
        outcome
    }
}

impl<T: Toolset> fmt::Debug for Turn<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Turn").field("plan", &self.plan).finish_non_exhaustive()
    }
}
