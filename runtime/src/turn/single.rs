//! One call outside any response, for the integrations, which read and write their own wire.

use std::borrow::Cow;

use serde_json::Value;

use super::gate::Gate;
use super::pipeline::Pipeline;
use super::round::Stage;
use super::{AsyncTurn, CallOutcome, RoundCall};
use crate::check::CallError;
use crate::decode::rounding::{first_rounded, has_large_number};
use crate::decode::to_json;
use crate::provider::wire::{SentCall, ToolResult};
use crate::tool::{Context, DispatchAsync, ToolError, Toolset};

pub(crate) struct SingleCall {
    /// The name that its tool is offered under.
    name: String,
    arguments: String,
    /// The offset of a number that may not be the one that was sent.
    rounded: Option<usize>,
}

impl SingleCall {
    #[cfg(feature = "rmcp")]
    pub fn as_sent(name: String, arguments: String) -> Self {
        Self { name, arguments, rounded: None }
    }

    /// A call whose text is gone, and whose large numbers the parser may have rounded.
    pub fn parsed(name: String, arguments: &Value) -> Self {
        if !has_large_number(arguments) {
            return Self { name, arguments: to_json(arguments), rounded: None };
        }
        // Unlike `to_json`, this writes every float as a float.
        let arguments = arguments.to_string();
        Self { name, rounded: first_rounded(&arguments), arguments }
    }
}

/// A call that is over, and what the model is to see of it. It is boxed, since it passes through several futures.
pub(crate) type Finished = Box<(CallOutcome, ToolResult<'static>)>;

impl<T: Toolset> Pipeline<T> {
    fn open_single(&self, SingleCall { name, arguments, rounded }: SingleCall) -> RoundCall {
        let mut call = self.open(SentCall::alone(&name, arguments));
        if let Some(at) = rounded {
            let why = "this number is so large that it may have been rounded on its way, so the call was not run";
            call.resolve(Err(CallError::other_at(Some(&name), call.arguments(), at, why).into()));
        }
        call
    }

    fn close_single(&self, mut call: RoundCall) -> Finished {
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
        Box::new((
            CallOutcome(call),
            ToolResult { reply, status, is_cut, output_is_object, images },
        ))
    }
}

#[cfg(feature = "rmcp")]
impl<T: Toolset> super::Turn<T> {
    /// Runs `call` with the turn's hooks and limits.
    pub(crate) fn run_single<H>(&self, call: SingleCall, handler: &H, context: &Context) -> Finished
    where
        T: crate::tool::Dispatch<H>,
    {
        let mut call = self.pipeline.open_single(call);
        self.execute_call(&mut call, handler, context, &Gate::default());
        self.pipeline.close_single(call)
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
        let mut call = self.pipeline.open_single(call);
        self.execute_call(&mut call, handler, context, &Gate::default()).await;
        self.pipeline.close_single(call)
    }
}
