//! The agent for handlers and senders that block.

use std::sync::Arc;

use super::connection::AnySender;
use super::methods::shared_methods;
use super::run::Run;
use super::settings::Settings;
use super::{AgentError, AgentEvent, Conversation, Model, Sender};
use crate::tool::{Context, Dispatch, Toolset};
use crate::turn::Turn;

/// Asks a model, runs its calls on a [`Turn`], and goes on until it answers. `A` is the answer's type.
///
/// It keeps nothing of a conversation, so make one and use it for all of them, from any thread.
///
/// The turn's hooks, options and registry all hold, and its tool choice is sent. One that forces a call is
/// sent for each question only until the model has made a valid call, or the model could never answer. The turn still runs no tool
/// outside it.
#[must_use]
pub struct Agent<T: Toolset, A = String> {
    turn: Turn<T>,
    settings: Settings<T, A>,
    sender: AnySender,
}

impl<T: Toolset> Agent<T> {
    /// An agent that offers the turn's definitions to `model`, and ends in text.
    ///
    /// # Errors
    /// The definitions are for another provider, or the model's URL, key, headers or members cannot be sent.
    pub fn new(model: Model, turn: Turn<T>, sender: impl Sender) -> Result<Self, AgentError> {
        let settings = Settings::new(model, &turn.pipeline)?;
        Ok(Self { turn, settings, sender: AnySender::Blocking(Arc::new(sender)) })
    }
}

shared_methods!(Agent);

impl<T: Toolset, A> Agent<T, A> {
    /// Goes on with `conversation` until the model answers, starting with any calls that wait.
    ///
    /// Cancelling `context` ends the run when the sender next returns.
    ///
    /// # Errors
    /// See [`AgentErrorKind`](super::AgentErrorKind). A bad call or a handler's error is none: it goes to the model.
    pub fn run<H: ?Sized>(
        &self,
        conversation: &mut Conversation,
        handler: &H,
        context: &Context,
    ) -> Result<A, AgentError>
    where
        T: Dispatch<H>,
    {
        self.finish(self.start(conversation, context, None::<fn(AgentEvent<'_, T>)>), handler)
    }

    /// As [`run`](Self::run), and tells `listener` what happens.
    ///
    /// # Errors
    /// As `run`.
    pub fn run_with<H: ?Sized>(
        &self,
        conversation: &mut Conversation,
        handler: &H,
        context: &Context,
        listener: impl FnMut(AgentEvent<'_, T>),
    ) -> Result<A, AgentError>
    where
        T: Dispatch<H>,
    {
        self.finish(self.start(conversation, context, Some(listener)), handler)
    }

    fn finish<H: ?Sized>(
        &self,
        mut run: Run<'_, T, A, impl FnMut(AgentEvent<'_, T>)>,
        handler: &H,
    ) -> Result<A, AgentError>
    where
        T: Dispatch<H>,
    {
        let context = run.context;
        loop {
            self.turn.execute(pollster::block_on(run.next_round())?, handler, context);
            if let Some(answer) = run.end_round()? {
                return Ok(answer);
            }
        }
    }
}
