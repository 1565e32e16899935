//! One call's way through the hooks and its handler. It is written once, as a future: an
//! `AsyncTurn` awaits it, and a `Turn`, whose hooks and handlers are always ready, polls it once.

use std::future::poll_fn;
use std::mem::replace;
use std::pin::{Pin, pin};
use std::task::Poll;

use futures_util::future::{Either, select};

use super::gate::Gate;
use super::pipeline::{Pipeline, Work};
use super::round::Stage;
use super::trace::Span;
use super::{Decision, FinishedCall, PendingCall, RoundCall};
use crate::tool::{Context, Reply, ToolError, Toolset, catch_panic, handler_error};

impl<T: Toolset> Pipeline<T> {
    /// Takes `call` as far as it can go. `run` starts its handler.
    pub(super) async fn execute<F: Future<Output = Result<Reply, ToolError>>>(
        &self,
        call: &mut RoundCall,
        context: &Context,
        gate: &Gate,
        run: impl FnOnce(Work<T>, Context) -> F,
    ) {
        if !gate.admits(call, context) {
            return;
        }
        let (span, context) = (Span::of(call), call.context(context));
        if call.stage != Stage::Answered {
            let attempt = guarded(&span, pin!(self.attempt(call, &context, gate, run))).await;
            match attempt.transpose() {
                Some(result) => call.result = result,
                None => {
                    gate.note(call);
                    return span.close(call);
                }
            }
        }
        self.review(call, &context, &span).await;
        gate.finish(call, span);
    }

    /// Passes the result of `call` through the hooks that come after.
    pub(super) async fn review(&self, call: &mut RoundCall, context: &Context, span: &Span) {
        for hook in &self.hooks.after {
            // Until the hook gives the result back, the call counts as interrupted.
            call.stage = Stage::Started;
            let result = replace(&mut call.result, Ok(Reply::empty()));
            let own_faults = result.as_ref().err().and_then(ToolError::call_error).cloned();
            let (name, arguments) = (call.name().into(), call.sent.arguments.clone());
            let finished = FinishedCall { name, arguments, context: context.clone(), result };
            let reviewed = guarded(span, pin!(async { hook(finished).await })).await;
            // Only the call's own faults stay shown to the model.
            call.result =
                reviewed.map_err(|error| match error.call_error() == own_faults.as_ref() {
                    true => error,
                    false => handler_error(error),
                });
        }
    }

    /// Decodes the call, asks the hooks and runs it. `None` if it has not run, and still can.
    async fn attempt<F: Future<Output = Result<Reply, ToolError>>>(
        &self,
        call: &mut RoundCall,
        context: &Context,
        gate: &Gate,
        run: impl FnOnce(Work<T>, Context) -> F,
    ) -> Result<Option<Reply>, ToolError> {
        let work = self.decode(call)?;
        let mut pause = None;
        for hook in &self.hooks.before {
            let (name, arguments) = (call.name().into(), work.arguments());
            let pending = PendingCall { name, arguments, context: context.clone() };
            let Either::Left((decision, _)) =
                select(hook(pending), pin!(context.cancelled())).await
            else {
                return Ok(None);
            };
            match decision {
                Decision::Refuse(error) => return Err(handler_error(error)),
                Decision::Defer if !call.is_approved => {
                    // At once, since other calls go on while the next hook is asked.
                    call.stage = Stage::Deferred;
                    pause = Some(gate.pause());
                }
                // Later hooks are still asked, so that nobody approves a call that one of them refuses.
                _ if pause.is_some() => {}
                // A reply could be out of date once the call before it has run.
                Decision::Reply(reply) => return Ok(gate.is_open().then_some(reply)),
                _ if context.is_cancelled() => return Ok(None),
                Decision::Allow | Decision::Defer => {}
            }
        }
        if !gate.is_open() {
            return Ok(None);
        }
        call.stage = Stage::Started;
        run(work, context.clone()).await.map(Some)
    }
}

/// Runs the user's code in the call's span, and makes an error of a panic.
pub(super) fn guarded<R>(
    span: &Span,
    mut work: Pin<&mut impl Future<Output = Result<R, ToolError>>>,
) -> impl Future<Output = Result<R, ToolError>> {
    poll_fn(move |task| {
        let polled = span.in_scope(|| catch_panic(|| work.as_mut().poll(task)));
        polled.unwrap_or_else(|panic| Poll::Ready(Err(panic)))
    })
}
