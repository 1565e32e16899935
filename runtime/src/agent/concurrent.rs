//! The agent for async handlers and senders.

use std::sync::Arc;

use super::connection::AnySender;
use super::methods::shared_methods;
use super::run::Run;
use super::settings::Settings;
use super::{AgentError, AgentEvent, AsyncSender, Conversation, Model};
use crate::tool::{Context, DispatchAsync, Toolset};
use crate::turn::AsyncTurn;

/// An [`Agent`](super::Agent) on an [`AsyncTurn`]. It spawns nothing, and runs on any executor that its sender does.
#[must_use]
pub struct AsyncAgent<T: Toolset, A = String> {
    turn: AsyncTurn<T>,
    settings: Settings<T, A>,
    sender: AnySender,
}

impl<T: Toolset> AsyncAgent<T> {
    /// An agent that offers the turn's definitions to `model`, and ends in text.
    ///
    /// # Errors
    /// The definitions are for another provider, or the model's URL, key, headers or members cannot be sent.
    pub fn new(
        model: Model,
        turn: AsyncTurn<T>,
        sender: impl AsyncSender,
    ) -> Result<Self, AgentError> {
        let settings = Settings::new(model, &turn.pipeline)?;
        Ok(Self { turn, settings, sender: AnySender::Async(Arc::new(sender)) })
    }
}

shared_methods!(AsyncAgent);

impl<T: Toolset, A> AsyncAgent<T, A> {
    /// Goes on with `conversation` until the model answers, starting with any calls that wait.
    ///
    /// Cancelling `context` ends the run at once. If this future is dropped, the conversation keeps the results
    /// so far, and a call that was running is not run again.
    ///
    /// # Errors
    /// See [`AgentErrorKind`](super::AgentErrorKind). A bad call or a handler's error is none: it goes to the model.
    pub async fn run<H: Sync + ?Sized>(
        &self,
        conversation: &mut Conversation,
        handler: &H,
        context: &Context,
    ) -> Result<A, AgentError>
    where
        T: DispatchAsync<H>,
    {
        self.finish(self.start(conversation, context, None::<fn(AgentEvent<'_, T>)>), handler).await
    }

    /// As [`run`](Self::run), and tells `listener` what happens. To await something for an event, send it
    /// down a channel.
    ///
    /// # Errors
    /// As `run`.
    pub async fn run_with<H: Sync + ?Sized>(
        &self,
        conversation: &mut Conversation,
        handler: &H,
        context: &Context,
        listener: impl FnMut(AgentEvent<'_, T>),
    ) -> Result<A, AgentError>
    where
        T: DispatchAsync<H>,
    {
        self.finish(self.start(conversation, context, Some(listener)), handler).await
    }

    async fn finish<H: Sync + ?Sized>(
        &self,
        mut run: Run<'_, T, A, impl FnMut(AgentEvent<'_, T>)>,
        handler: &H,
    ) -> Result<A, AgentError>
    where
        T: DispatchAsync<H>,
    {
        let context = run.context;
        loop {
            self.turn.execute(run.next_round().await?, handler, context).await;
            if let Some(answer) = run.end_round()? {
                return Ok(answer);
            }
        }
    }
}
