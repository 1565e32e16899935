//! One call outside any response, for the integrations, which read and write their own wire.

use std::borrow::Cow;

use super::pipeline::Pipeline;
use super::round::Stage;
use super::{AsyncTurn, CallOutcome, Round};
use crate::check::CallError;
use crate::decode::rounding::first_rounded;
use crate::provider::WireFormat;
use crate::provider::wire::{Response, SentCall, ToolResult};
use crate::tool::{Context, DispatchAsync, ToolError, Toolset};

pub(crate) struct SingleCall {
    /// The name that its tool is offered under.
    pub name: String,
    pub arguments: String,
    /// The arguments were written from a `Value`, and are not the text that was sent.
    pub was_parsed: bool,
}

/// A call that is over, and what the model is to see of it.
pub(crate) type Finished = (CallOutcome, ToolResult<'static>);

impl<T: Toolset> Pipeline<T> {
    fn open_single(&self, SingleCall { name, arguments, was_parsed }: SingleCall) -> Round {
        let rounded = was_parsed.then(|| first_rounded(&arguments)).flatten();
        let format = WireFormat { provider: self.definitions.provider(), is_plain: true };
        let calls = vec![SentCall::alone(&name, arguments)];
        let mut round = self.begin(format, &mut Response { calls, ..Response::default() });
        if let (Some(at), [call]) = (rounded, round.calls_mut()) {
            let why = "this number is so large that it may have been rounded on its way, so the call was not run";
            call.resolve(Err(CallError::other_at(Some(&name), call.arguments(), at, why).into()));
        }
        round
    }

    fn close_single(&self, mut round: Round) -> Finished {
        let mut call = round.calls.remove(0);
        match call.stage {
            Stage::Finished => {}
            Stage::Deferred => call.finish(Err(ToolError::new(
                "not run: it needs an approval that cannot be given here",
            ))),
            _ => call.finish(Err(ToolError::new("not run: the call was cancelled"))),
        }
        let ToolResult { reply, status, is_cut, output_is_object, images } =
            self.result_for_model(&call);
        let reply = Cow::Owned(reply.into_owned());
        (CallOutcome(call), ToolResult { reply, status, is_cut, output_is_object, images })
    }
}

#[cfg(feature = "rmcp")]
impl<T: Toolset> super::Turn<T> {
    /// Runs `call` with the turn's hooks and limits.
    pub(crate) fn run_single<H>(&self, call: SingleCall, handler: &H, context: &Context) -> Finished
    where
        T: crate::tool::Dispatch<H>,
    {
        let mut round = self.pipeline.open_single(call);
        self.execute(&mut round, handler, context);
        self.pipeline.close_single(round)
    }
}

impl<T: Toolset> AsyncTurn<T> {
    /// Runs `call` with the turn's hooks, limits and timeout.
    pub(crate) async fn run_single<H: Sync>(
        &self,
        call: SingleCall,
        handler: &H,
        context: &Context,
    ) -> Finished
    where
        T: DispatchAsync<H>,
    {
        let mut round = self.pipeline.open_single(call);
        self.execute(&mut round, handler, context).await;
        self.pipeline.close_single(round)
    }
}
