//! The loop. It hands each round out to be executed, so an agent that blocks and one that does not share all of it.
//!
//! A conversation changes only by whole rounds, and holds the round that is being executed. It is therefore
//! whole wherever a run fails or is dropped.

use std::hash::{BuildHasher, RandomState};
use std::mem::take;
use std::time::Duration;

use super::answer::Asking;
use super::connection::{AnySender, sleep};
use super::conversation::Stage;
use super::event::Reporter;
use super::response::{Reader, Received};
use super::settings::Settings;
use super::{AgentError, AgentErrorKind, AgentEvent, Conversation};
use crate::json::quote::Escaped;
use crate::provider::{Ending, Message};
use crate::tool::{Context, Toolset};
use crate::turn::{CallOutcome, Outcome, Pipeline, Round, TurnError};

/// A provider that asks for a longer wait is not waited for. The program can do that, if it wants to.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub(super) struct Run<'a, T: Toolset, A, F> {
    pub settings: &'a Settings<T, A>,
    pub pipeline: &'a Pipeline<T>,
    pub sender: &'a AnySender,
    pub conversation: &'a mut Conversation,
    pub context: &'a Context,
    pub listener: Option<F>,
    pub progress: Progress<A>,
}

pub(super) struct Progress<A> {
    steps: usize,
    asking: Asking,
    refused_answers: u32,
    /// What the model was told of the last of those.
    last_refusal: String,
    /// The answer that the current round's one call gave.
    answer: Option<A>,
    /// The text that the answer is read from, where that is not all of the current round's.
    answer_text: Option<String>,
}

impl<A> Default for Progress<A> {
    fn default() -> Self {
        Self {
            steps: 0,
            asking: Asking::AsUsual,
            refused_answers: 0,
            last_refusal: String::new(),
            answer: None,
            answer_text: None,
        }
    }
}

impl<T: Toolset, A, F: FnMut(AgentEvent<'_, T>)> Run<'_, T, A, F> {
    /// The round to execute: the one that waits, or else the model's next response.
    pub async fn next_round(&mut self) -> Result<&mut Round, AgentError> {
        self.settings.check(self.conversation)?;
        // Executing a round under it would answer the calls that wait for an approval.
        if self.context.is_cancelled() {
            return Err(AgentError::cancelled());
        }
        let round = match self.conversation.round.take() {
            Some(round) => round,
            None => self.ask().await?,
        };
        Ok(self.conversation.round.insert(round))
    }

    /// Ends the round that has been executed, and gives the answer if that was it.
    pub fn end_round(&mut self) -> Result<Option<A>, AgentError> {
        let Some(round) = self.conversation.round.take() else { return Ok(None) };
        let answer = self.progress.answer.take();
        let mut outcome = match self.pipeline.answer(round) {
            Ok(outcome) => outcome,
            Err(error) => return self.stop(error, answer),
        };
        let (messages, is_done) = (take(&mut outcome.messages), outcome.is_done());
        let text = || self.progress.answer_text.take().unwrap_or_else(|| take(&mut outcome.text));
        let text = is_done.then(text);
        // Prose before any call may only announce one. Without tools, the model would make its answer up.
        let has_not_begun =
            self.conversation.stage == Stage::Asked && self.progress.refused_answers == 0;
        let needs_tools = has_not_begun || !self.conversation.queued.is_empty();
        let (answer, feedback) = match text
            .map(|it| self.settings.answer.read_text(it, &mut self.progress.asking, needs_tools))
        {
            None => (answer, None),
            Some(Ok(answer)) => (Some(answer), None),
            Some(Err(feedback)) => (None, Some(feedback)),
        };
        Ok(self.record(messages, &outcome, answer, feedback))
    }

    /// Keeps what there is of a round that the turn could not complete.
    #[cold]
    fn stop(&mut self, error: TurnError, answer: Option<A>) -> Result<Option<A>, AgentError> {
        if let Some(outcome) = error.outcome() {
            let answer = self.record(outcome.messages().to_vec(), outcome, answer, None);
            return answer
                .map(Some)
                .ok_or_else(|| AgentError::turn(error).hiding(&self.settings.secrets));
        }
        let deferred = AgentError::new(AgentErrorKind::Deferred, &error);
        self.conversation.round = error.into_round().ok();
        Err(deferred)
    }

    /// Puts a round into the conversation, and reports it. Gives `answer` back unless a newer question has waited.
    fn record(
        &mut self,
        messages: Vec<Message>,
        outcome: &Outcome,
        answer: Option<A>,
        feedback: Option<String>,
    ) -> Option<A> {
        let schema = self.settings.answer.schema();
        let is_answer = |call: &&CallOutcome| schema.is_some_and(|it| it.is_called(call.name()));
        let calls = || outcome.calls().iter().filter(|call| !is_answer(call));
        let is_valid =
            |call: &CallOutcome| !call.result().is_err_and(|it| it.call_error().is_some());
        if answer.is_some() {
            self.conversation.stage = Stage::Answered;
        } else if self.conversation.stage == Stage::Asked && calls().any(is_valid) {
            self.conversation.stage = Stage::Working;
        }
        self.conversation.end_round(messages, feedback.as_deref());
        if feedback.is_none() && self.progress.asking == Asking::AfterProse {
            self.progress.asking = Asking::AsUsual;
        }

        let refusal = outcome.calls().iter().filter(is_answer).find_map(|call| call.result().err());
        if let Some(told) = feedback.or_else(|| Some(refusal?.for_model().to_text().into())) {
            self.report(AgentEvent::AnswerRefused(&told));
            self.progress.refused_answers += 1;
            self.progress.last_refusal = told;
        }
        if let Some(listener) = &mut self.listener {
            calls().for_each(|call| listener(AgentEvent::CallFinished(call)));
            listener(AgentEvent::StepEnded(self.conversation));
        }
        answer.filter(|_| self.conversation.is_answered())
    }

    /// Fails unless the model may be asked once more.
    fn begin_step(&mut self) -> Result<(), AgentError> {
        use AgentErrorKind::{Setup, StepLimit, Unfinished, Waiting};
        let Progress { steps, refused_answers, ref last_refusal, .. } = self.progress;
        let (kind, message) = match self.conversation.stage {
            Stage::Answered => {
                (Setup, "the conversation has no open question: add one with `say`".into())
            }
            Stage::Waiting => {
                (Waiting, "the model waits for an item from the program: add it with `push`".into())
            }
            _ if refused_answers > self.settings.limits.answer_retries => (
                Unfinished,
                format!(
                    "the model gave no valid answer in {refused_answers} tries, and was last told: {last_refusal}"
                ),
            ),
            _ if steps >= self.settings.limits.steps => {
                (StepLimit, format!("the model has not answered within the limit of {steps} steps"))
            }
            _ => {
                self.progress.steps += 1;
                return Ok(());
            }
        };
        Err(AgentError::new(kind, message).hiding(&self.settings.secrets))
    }

    /// Takes one step, with as many requests as that needs and may have.
    async fn ask(&mut self) -> Result<Round, AgentError> {
        self.begin_step()?;
        let (limits, mut retries) = (self.settings.limits, 0);
        loop {
            let error = match self.attempt().await {
                Ok(round) => return Ok(round),
                Err(error) => error.hiding(&self.settings.secrets),
            };
            if self.progress.asking == Asking::AfterProse
                && matches!(error.status(), Some(400 | 422))
            {
                self.progress.asking = Asking::AsUsualAgain;
                self.report(AgentEvent::Retrying { error: &error, wait: Duration::ZERO });
                continue;
            }
            let wait = error.retry_after().unwrap_or_else(|| backoff(retries));
            if !error.is_retryable() || retries == limits.retries || wait > LONGEST_WAIT {
                return Err(error);
            }
            retries += 1;
            self.report(AgentEvent::Retrying { error: &error, wait });
            sleep(wait, self.context).await;
        }
    }

    async fn attempt(&mut self) -> Result<Round, AgentError> {
        if self.context.is_cancelled() {
            return Err(AgentError::cancelled());
        }
        let (Settings { endpoint, answer, .. }, pipeline) = (self.settings, self.pipeline);
        let request = self.settings.request(pipeline, self.conversation, self.progress.asking);
        let (head, body) = self.sender.send(request, self.context).await?;
        let reader = Reader {
            pipeline,
            format: endpoint.format,
            is_streamed: endpoint.model.is_streamed,
            has_typed_answer: answer.schema().is_some(),
            reporter: Reporter::new(self.listener.as_mut(), answer.current(self.progress.asking)),
        };
        let Received { mut round, summary, answer_text } = reader.read(&head, body).await?;

        self.report(AgentEvent::Responded { id: summary.id.as_deref(), usage: summary.usage });
        self.conversation.usage += summary.usage;
        self.conversation.response_id = summary.id;
        if round.calls().is_empty() {
            if round.ending().is_broken() {
                return Err(AgentError::turn(round.into_unfinished()));
            }
            self.progress.answer_text = answer_text.map_err(|refusal| {
                let message =
                    format_args!("the model refused to answer: {}", Escaped(&refusal, 1000));
                AgentError::new(AgentErrorKind::Unfinished, message)
            })?;
        }
        self.conversation.container = summary.container.or(self.conversation.container.take());
        let has_calls = !round.calls().is_empty();
        self.conversation.stage = match (round.ending(), self.conversation.stage) {
            (Ending::Waiting, _) => Stage::Waiting,
            (Ending::Paused, _) => Stage::Paused,
            (Ending::Complete, _) if has_calls && summary.has_open_server_call => Stage::Paused,
            (_, Stage::Asked) => Stage::Asked,
            _ => Stage::Working,
        };
        self.progress.answer = answer.read_calls(pipeline, &mut round, self.conversation.stage);
        Ok(round)
    }

    fn report(&mut self, event: AgentEvent<'_, T>) {
        if let Some(listener) = &mut self.listener {
            listener(event);
        }
    }
}

/// Half a second to a second, and then twice as long each time, up to half a minute. Chance keeps agents that
/// failed together from returning together.
fn backoff(retries: u32) -> Duration {
    let least = 500 << retries.min(5);
    Duration::from_millis(least + RandomState::new().hash_one(retries) % least)
}
