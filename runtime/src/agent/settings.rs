//! All of an agent that is the same whether it blocks or not.

use std::fmt;
use std::sync::Arc;

use super::answer::{Answer, Asking, Schema};
use super::conversation::Stage;
use super::request::{Endpoint, Prompt};
use super::secrets::Secrets;
use super::{AgentError, AnswerForm, Conversation, Model, Request, Timeouts};
use crate::provider::{Definitions, Provider, Restriction};
use crate::tool::{Arguments, Toolset};
use crate::turn::Pipeline;

pub(super) struct Settings<T: Toolset, A> {
    pub endpoint: Endpoint,
    pub secrets: Secrets,
    pub system: String,
    pub answer: Answer<T, A>,
    pub limits: Limits,
    /// How nearly every request's body starts.
    opening: Arc<str>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Limits {
    pub steps: usize,
    pub retries: u32,
    pub answer_retries: u32,
    pub timeouts: Timeouts,
}

/// What a request offers the model, for a [`Script`](super::Script) to find among its extensions.
#[derive(Clone)]
pub(super) struct Offer {
    pub tools: Definitions,
    /// The own name of the tool that takes the answer, if one does.
    pub answer_tool: Option<String>,
}

impl<T: Toolset> Settings<T, String> {
    pub fn new(model: Model, pipeline: &Pipeline<T>) -> Result<Self, AgentError> {
        check_provider(&model, "the turn's definitions are", pipeline.definitions.provider())?;
        let mut settings = Self {
            secrets: Secrets::of(&model),
            endpoint: Endpoint::new(model)?,
            system: String::new(),
            answer: Answer::Text(|text| text),
            limits: Limits {
                steps: 50,
                retries: 3,
                answer_retries: 3,
                timeouts: Timeouts::default(),
            },
            opening: Arc::default(),
        };
        settings.write_opening(pipeline);
        Ok(settings)
    }

    pub fn with_answer<A: Arguments>(
        self,
        pipeline: &mut Pipeline<T>,
    ) -> Result<Settings<T, A>, AgentError> {
        let answer = Answer::typed(&self.endpoint, pipeline)?;
        let Self { endpoint, secrets, system, limits, opening, .. } = self;
        let mut settings = Settings { endpoint, secrets, system, answer, limits, opening };
        settings.write_opening(pipeline);
        Ok(settings)
    }
}

impl<T: Toolset, A> Settings<T, A> {
    /// Must follow any change to what a request says.
    pub fn write_opening(&mut self, pipeline: &Pipeline<T>) {
        self.opening = self.endpoint.opening(self.prompt(pipeline)).into();
    }

    /// A choice that forces a call is left out, or the model could never answer.
    fn prompt<'a>(&'a self, pipeline: &'a Pipeline<T>) -> Prompt<'a> {
        let native = |schema: &&Schema<T>| schema.form == AnswerForm::Native;
        Prompt {
            system: Some(self.system.as_str()).filter(|system| !system.trim().is_empty()),
            tools: Some(&pipeline.definitions),
            choice: pipeline.restriction.as_ref().filter(|it| !it.is_forced).map(|it| &it.value),
            answer: self.answer.schema().filter(native).map(|schema| &schema.definition),
            container: None,
        }
    }

    /// Fails unless `conversation` is in the model's format.
    pub fn check(&self, conversation: &Conversation) -> Result<(), AgentError> {
        check_provider(&self.endpoint.model, "the conversation is", conversation.provider())
    }

    pub fn request(
        &self,
        pipeline: &Pipeline<T>,
        conversation: &Conversation,
        asking: Asking,
    ) -> Request {
        let is_forced = |it: &&Arc<Restriction>| it.is_forced && conversation.stage == Stage::Asked;
        let (forced, container) =
            (pipeline.restriction.as_ref().filter(is_forced), conversation.container.as_deref());
        let usual = Prompt { container, ..self.prompt(pipeline) };
        let answer = self.answer.current(asking);
        let unusual = match (answer, forced) {
            (Some(schema), _) if asking == Asking::AfterProse => {
                Some(Prompt { tools: None, answer: Some(&schema.definition), ..usual })
            }
            (_, Some(forced)) => Some(Prompt { choice: Some(&forced.value), ..usual }),
            _ => container.map(|_| usual),
        };
        let opening = unusual.map(|prompt| self.endpoint.opening(prompt));
        let mut request =
            self.endpoint.request(opening.as_deref().unwrap_or(&self.opening), conversation);
        request.extensions_mut().insert(self.limits.timeouts);
        let as_tool = answer.filter(|schema| schema.form == AnswerForm::Tool);
        let answer_tool = as_tool.map(|schema| schema.definition.name().into());
        request.extensions_mut().insert(Offer { tools: pipeline.definitions.clone(), answer_tool });
        request
    }
}

fn check_provider(model: &Model, subject: &str, provider: Provider) -> Result<(), AgentError> {
    match model.provider {
        own if own == provider => Ok(()),
        own => Err(AgentError::setup(format_args!(
            "{subject} for {provider}, and the model speaks {own}"
        ))),
    }
}

impl<T: Toolset, A> Clone for Settings<T, A> {
    fn clone(&self) -> Self {
        Self {
            endpoint: self.endpoint.clone(),
            secrets: self.secrets.clone(),
            system: self.system.clone(),
            answer: self.answer.clone(),
            limits: self.limits,
            opening: Arc::clone(&self.opening),
        }
    }
}

impl<T: Toolset, A> fmt::Debug for Settings<T, A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Agent");
        fields
            .field("model", &self.endpoint.model)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
