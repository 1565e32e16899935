//! A typed answer: how it is asked for, and how it is read.

use std::ptr;

use super::conversation::Stage;
use super::request::Endpoint;
use super::{AgentError, AnswerForm};
use crate::check::{CallError, Options};
use crate::json::quote::Name;
use crate::provider::Definition;
use crate::provider::wire::after_thinking;
use crate::tool::{Arguments, Reply, ToolError, Toolset, decode_arguments, not_a_tool};
use crate::turn::{LiveCall, Pipeline, Registry, Round};

const NOT_ALONE: &str = "not taken: give the final answer alone, once you have every result";

/// What an agent ends in.
pub(super) enum Answer<T: Toolset, A> {
    Text(fn(String) -> A),
    Typed(Box<Schema<T>>, fn(&str, &Options) -> Result<A, CallError>),
}

/// How a run asks for its answer at present.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Asking {
    AsUsual,
    /// By [`Schema::after_prose`].
    AfterProse,
    /// As usual, since the server has refused that.
    AsUsualAgain,
}

/// A typed answer, as far as that does not depend on its type.
#[derive(Clone)]
pub(super) struct Schema<T: Toolset> {
    pub form: AnswerForm,
    pub definition: Definition,
    /// A turn that has the answer as a tool, whether or not it is offered as one.
    pipeline: Pipeline<T>,
    /// For an answer that is a tool: the provider's own form, with no tools beside it. A model that has
    /// answered in prose needs no more of them, and a small one often cannot be talked into the call.
    after_prose: Option<Box<Self>>,
}

impl<T: Toolset, A> Clone for Answer<T, A> {
    fn clone(&self) -> Self {
        match self {
            Self::Text(convert) => Self::Text(*convert),
            Self::Typed(schema, decode) => Self::Typed(schema.clone(), *decode),
        }
    }
}

impl<T: Toolset, A: Arguments> Answer<T, A> {
    /// Changes `pipeline` to offer the answer as a tool, or not to offer the tool that it is.
    pub fn typed(endpoint: &Endpoint, pipeline: &mut Pipeline<T>) -> Result<Self, AgentError> {
        let spec = A::spec();
        let known = T::from_name(spec.name).map(T::spec).or(pipeline.registry.spec(spec.name));
        if !known.is_some_and(|known| ptr::eq(known, spec)) {
            // A type of another toolset is watched as a registry's tool is.
            let mut registry = Registry::new();
            registry.register(|_: A, _| Err(not_a_tool(A::spec()))).map_err(AgentError::setup)?;
            pipeline.add_registry(&registry).map_err(|_| {
                AgentError::setup(format_args!(
                    "the answer and a tool are both called {}",
                    Name(spec.name)
                ))
            })?;
        }
        let tools = pipeline.definitions.without(spec.name);
        let native = tools.answer_schema(spec)?;
        let can_be_native = native.is_strict() || !endpoint.format.answer_is_strict;
        let is_native = match endpoint.model.answer_form {
            None => can_be_native && endpoint.takes_answer_schema(!tools.tools().is_empty()),
            Some(form) => form == AnswerForm::Native,
        };
        let schema = if is_native && can_be_native {
            pipeline.definitions = tools;
            Schema::new(AnswerForm::Native, native, pipeline)
        } else if is_native {
            let (name, why) = (Name(spec.name), native.why_not_strict().unwrap_or_default());
            return Err(AgentError::setup(format_args!(
                "the answer {name} can only be a tool here: {why}"
            )));
        } else {
            let (tools, tool) = tools.with_answer_tool(spec)?;
            let widened = pipeline.restriction.as_ref().map(|it| tools.allow_answer(it, spec.name));
            (pipeline.definitions, pipeline.restriction) = (tools, widened.map(Into::into));
            let works_alone = can_be_native
                && endpoint.model.answer_form.is_none()
                && endpoint.takes_answer_schema(false);
            let after_prose =
                works_alone.then(|| Box::new(Schema::new(AnswerForm::Native, native, pipeline)));
            Schema { after_prose, ..Schema::new(AnswerForm::Tool, tool, pipeline) }
        };
        let decode = |text: &str, options: &Options| {
            Ok(A::spec().with_repairs(text, options, decode_arguments)?.0)
        };
        Ok(Self::Typed(Box::new(schema), decode))
    }
}

impl<T: Toolset, A> Answer<T, A> {
    pub fn schema(&self) -> Option<&Schema<T>> {
        if let Self::Typed(schema, _) = self { Some(schema) } else { None }
    }

    /// The schema that the next request asks by.
    pub fn current(&self, asking: Asking) -> Option<&Schema<T>> {
        let schema = self.schema()?;
        Some(
            schema
                .after_prose
                .as_deref()
                .filter(|_| asking == Asking::AfterProse)
                .unwrap_or(schema),
        )
    }

    /// The answer in the text of a response with no call, or what to tell the model instead. Unless it still
    /// `needs_tools`, it is asked without them next.
    pub fn read_text(
        &self,
        text: String,
        asking: &mut Asking,
        needs_tools: bool,
    ) -> Result<A, String> {
        let (first, decode) = match self {
            Self::Text(convert) => return Ok(convert(text)),
            Self::Typed(schema, decode) => (schema, decode),
        };
        let Schema { form, definition, pipeline, .. } = self.current(*asking).unwrap_or(first);
        let text = after_thinking(&text).unwrap_or(&text).trim();
        // An empty text is no answer, even where a repair would make `{}` of it.
        let faults =
            match (!text.is_empty()).then(|| decode(text, &pipeline.options_for(definition))) {
                Some(Ok(answer)) => return Ok(answer),
                Some(Err(faults)) if *form == AnswerForm::Native || text.starts_with('{') => {
                    format!("{faults}\n")
                }
                _ => String::new(),
            };
        let next =
            first.after_prose.as_ref().filter(|_| *asking == Asking::AsUsual && !needs_tools);
        if let Some(Schema { definition, .. }) = next.map(Box::as_ref) {
            *asking = Asking::AfterProse;
            // Such a server may enforce the schema without showing it, or may ignore it.
            let (description, schema) = definition.declaration();
            let request = "Give your final answer as JSON and nothing else, by this schema:";
            return Err(format!("{faults}{request} {schema}\n{description}").trim_end().into());
        }
        Err(match form {
            AnswerForm::Native => {
                format!("{faults}Give your final answer again, as JSON and nothing else.")
            }
            AnswerForm::Tool => format!(
                "{faults}Give your final answer by calling the tool `{}`.",
                definition.wire_name()
            ),
        })
    }

    /// Gives each call of the answer's tool its result, and takes the answer if there is one.
    pub fn read_calls(&self, pipeline: &Pipeline<T>, round: &mut Round, stage: Stage) -> Option<A> {
        let Self::Typed(schema, decode) = self else { return None };
        let must_call =
            pipeline.restriction.as_ref().is_some_and(|it| it.is_forced && it.allowed.is_none());
        let objection = match stage {
            // It was written before the other calls had results.
            _ if round.calls().len() > 1 => Some(NOT_ALONE),
            Stage::Paused | Stage::Waiting => Some(NOT_ALONE),
            Stage::Asked if must_call && pipeline.definitions.tools().len() > 1 => {
                Some("not taken: call another tool first")
            }
            _ => None,
        };
        let mut answer = None;
        pipeline.intercept(round, schema.definition.name(), |arguments| {
            let decoded = decode(arguments, &pipeline.options_for(&schema.definition))?;
            objection.map_or(Ok(()), |objection| Err(ToolError::new(objection)))?;
            answer = Some(decoded);
            Ok(Reply::text("accepted"))
        });
        answer
    }
}

impl<T: Toolset> Schema<T> {
    fn new(form: AnswerForm, definition: Definition, turn: &Pipeline<T>) -> Self {
        let pipeline = turn.like(turn.definitions.only(definition.clone()));
        Self { form, definition, pipeline, after_prose: None }
    }

    /// Whether a call of the tool `name` is the answer.
    pub fn is_called(&self, name: &str) -> bool {
        self.form == AnswerForm::Tool && name == self.definition.name()
    }

    /// Starts to watch an answer that comes as text.
    pub fn live(&self) -> LiveCall<T> {
        LiveCall::new(&self.pipeline, self.definition.wire_name())
    }
}
