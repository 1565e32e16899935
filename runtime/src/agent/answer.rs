//! A typed answer: how it is asked for, and how it is read.

use std::ptr;

use super::conversation::Stage;
use super::request::Endpoint;
use super::{AgentError, AnswerForm};
use crate::check::{CallError, Options};
use crate::json::quote::Name;
use crate::provider::wire::after_thinking;
use crate::provider::{Definition, Definitions};
use crate::tool::{Arguments, Reply, ToolError, Toolset, decode_arguments, not_a_tool};
use crate::turn::{LiveCall, Pipeline, Registry, Round};

const NOT_ALONE: &str = "not taken: give the final answer alone, once you have every result";

/// What an agent ends in.
pub(super) enum Answer<T: Toolset, A> {
    Text(fn(String) -> A),
    Typed(Box<Schema<T>>, fn(&str, &Options) -> Result<A, CallError>),
}

/// A typed answer, as far as that does not depend on its type.
#[derive(Clone)]
pub(super) struct Schema<T: Toolset> {
    pub form: AnswerForm,
    pub definition: Definition,
    /// A turn that has the answer as a tool, whether or not it is offered as one.
    pipeline: Pipeline<T>,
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
        let schema = match is_native {
            true if can_be_native => Schema::native(native, tools, pipeline),
            true => {
                let (name, why) = (Name(spec.name), native.why_not_strict().unwrap_or_default());
                return Err(AgentError::setup(format_args!(
                    "the answer {name} can only be a tool here: {why}"
                )));
            }
            false => Schema::tool(tools.with_answer_tool(spec)?, pipeline),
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

    /// The answer in the text of a response with no call, or what to tell the model instead.
    pub fn read_text(&self, text: String) -> Result<A, String> {
        let (schema, decode) = match self {
            Self::Text(convert) => return Ok(convert(text)),
            Self::Typed(schema, decode) => (schema, decode),
        };
        let text = after_thinking(&text).unwrap_or(&text).trim();
        let (definition, name) = (&schema.definition, schema.definition.wire_name());
        // An empty text is no answer, even where a repair would make `{}` of it.
        let decoded =
            (!text.is_empty()).then(|| decode(text, &schema.pipeline.options_for(definition)));
        let faults = match decoded {
            Some(Ok(answer)) => return Ok(answer),
            Some(Err(faults)) if schema.form == AnswerForm::Native || text.starts_with('{') => {
                format!("{faults}\n")
            }
            _ => String::new(),
        };
        Err(match schema.form {
            AnswerForm::Native => {
                format!("{faults}Give your final answer again, as JSON and nothing else.")
            }
            AnswerForm::Tool => {
                format!("{faults}Give your final answer by calling the tool `{name}`.")
            }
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
    fn native(definition: Definition, tools: Definitions, pipeline: &mut Pipeline<T>) -> Self {
        let own = Pipeline::like(pipeline, tools.only(definition.clone()));
        pipeline.definitions = tools;
        Self { form: AnswerForm::Native, definition, pipeline: own }
    }

    fn tool((tools, definition): (Definitions, Definition), pipeline: &mut Pipeline<T>) -> Self {
        let widened =
            pipeline.restriction.as_ref().map(|it| tools.allow_answer(it, definition.name()));
        let own = Pipeline::like(pipeline, tools.only(definition.clone()));
        (pipeline.definitions, pipeline.restriction) = (tools, widened.map(Into::into));
        Self { form: AnswerForm::Tool, definition, pipeline: own }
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
