//! One call outside any response, for the integrations, which read and write their own wire.

use super::gate::Gate;
use super::plan::Plan;
use super::round::Stage;
use super::{AsyncTurn, CallOutcome, RoundCall};
use crate::check::CallError;
use crate::decode::rounding::first_rounded;
use crate::provider::wire::{Answer, SentCall};
use crate::tool::{Context, DispatchAsync, ToolError, Toolset};

/// A call that is over.
pub(crate) struct Finished {
    pub outcome: CallOutcome,
    /// What the model is to see.
    pub answer: Answer<'static>,
}

/// A call's arguments as JSON.
pub(crate) struct SingleArguments {
    pub json: String,
    /// It was written from a `Value`, and is not the text that was sent.
    pub was_parsed: bool,
}

impl<T: Toolset> Plan<T> {
    fn open_single(&self, name: &str, arguments: SingleArguments) -> RoundCall {
        let rounded = arguments.was_parsed.then(|| first_rounded(&arguments.json)).flatten();
        let mut call = self.open(SentCall::alone(name, arguments.json));
        if let Some(at) = rounded {
            let why = "this number is so large that it may have been rounded on its way, so the call was not run";
            call.resolve(Err(CallError::other_at(Some(name), call.arguments(), at, why).into()));
        }
        call
    }

    fn close(&self, mut call: RoundCall) -> Finished {
        match call.stage {
            Stage::Finished => {}
            Stage::Deferred => call.finish(Err(ToolError::new(
                "not run: it needs an approval that cannot be given here",
            ))),
            _ => call.finish(Err(ToolError::new("not run: the call was cancelled"))),
        }
        let answer = self.shown(&call).into_owned();
        Finished { outcome: CallOutcome(call), answer }
    }
}

#[cfg(feature = "rmcp")]
impl<T: Toolset> super::Turn<T> {
    /// Runs the tool that is offered as `name`, with the turn's hooks and limits.
    pub(crate) fn run_single<H>(
        &self,
        name: &str,
        arguments: SingleArguments,
        handler: &H,
        context: &Context,
    ) -> Finished
    where
        T: crate::tool::Dispatch<H>,
    {
        let mut call = self.plan.open_single(name, arguments);
        self.call(&mut call, handler, context, &Gate::default());
        self.plan.close(call)
    }
}

impl<T: Toolset> AsyncTurn<T> {
    /// Runs the tool that is offered as `name`, with the turn's hooks, limits and timeout.
    pub(crate) async fn run_single<H: Sync>(
        &self,
        name: &str,
        arguments: SingleArguments,
        handler: &H,
        context: &Context,
    ) -> Finished
    where
        T: DispatchAsync<H>,
    {
        let mut call = self.plan.open_single(name, arguments);
        self.call(&mut call, handler, context, &Gate::default()).await;
        self.plan.close(call)
    }
}
