//! One registered tool with its type erased. Decoding and running can be two steps, so that a turn's
//! hook can come between them.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::{FromArguments, RegistryError};
use crate::check::{CallError, Options};
use crate::decode::{Validator, to_json};
use crate::json::Limits;
use crate::repair::Repair;
use crate::schema::Reading;
use crate::tool::{
    Arguments, Context, Reply, ReplyPart, ToolError, ToolInfo, ToolSpec, decode_arguments,
    handler_error,
};
use toolcast_compile::Compiled;

type Outcome = Result<Reply, ToolError>;
type BlockingFn<A> = dyn Fn(A, &Context) -> Outcome + Send + Sync;

const IS_ASYNC: &str = "an async tool needs `invoke_async` or an `AsyncTurn`";

pub(in crate::turn) struct Entry {
    pub info: ToolInfo,
    /// `None` unless the tool is generated.
    pub spec: Option<&'static ToolSpec>,
    pub input: Validator,
    pub output: Option<Validator>,
    closure: Box<dyn Erased>,
}

/// A user's closure.
pub(super) enum Closure<A> {
    Blocking(Arc<BlockingFn<A>>),
    Async(Arc<dyn Fn(A, Context) -> BoxFuture<'static, Outcome> + Send + Sync>),
}

/// A closure together with its arguments.
enum Bound {
    Blocking(Box<dyn FnOnce(&Context) -> Outcome + Send>),
    Async(Box<dyn FnOnce(Context) -> BoxFuture<'static, Outcome> + Send>),
}

/// A call that has been decoded.
pub(in crate::turn) struct Job {
    closure: Bound,
    output: Option<Validator>,
    /// The arguments as JSON, if that was asked for.
    pub json: String,
}

struct Typed<A> {
    closure: Closure<A>,
    decode: fn(&Validator, &str, Limits) -> Result<A, CallError>,
    /// Gives the JSON of a value that was decoded from a text.
    to_json: fn(&A, &str) -> String,
}

trait Erased: Send + Sync {
    fn invoke(&self, entry: &Entry, text: &str, context: &Context) -> Outcome;
    fn bind(
        &self,
        entry: &Entry,
        text: &str,
        limits: Limits,
        wants_json: bool,
    ) -> Result<Job, CallError>;
}

impl<A: Send + 'static> Erased for Typed<A> {
    fn invoke(&self, entry: &Entry, text: &str, context: &Context) -> Outcome {
        let arguments = (self.decode)(&entry.input, text, Limits::DEFAULT)?;
        let Closure::Blocking(run) = &self.closure else { return Err(ToolError::fatal(IS_ASYNC)) };
        checked(run(arguments, context), entry.output.as_ref())
    }

    fn bind(
        &self,
        entry: &Entry,
        text: &str,
        limits: Limits,
        wants_json: bool,
    ) -> Result<Job, CallError> {
        let arguments = (self.decode)(&entry.input, text, limits)?;
        let json = if wants_json { (self.to_json)(&arguments, text) } else { String::new() };
        let closure = match &self.closure {
            Closure::Blocking(run) => {
                let run = Arc::clone(run);
                Bound::Blocking(Box::new(move |context| run(arguments, context)))
            }
            Closure::Async(run) => {
                let run = Arc::clone(run);
                Bound::Async(Box::new(move |context| run(arguments, context)))
            }
        };
        Ok(Job { closure, output: entry.output.clone(), json })
    }
}

impl Entry {
    pub(super) fn generated<A: Arguments>(closure: Closure<A>) -> Self {
        let spec = A::spec();
        let validator = |root| Validator::of(Compiled::part_of(spec.rules, root));
        Self {
            info: ToolInfo::from_spec(spec),
            spec: Some(spec),
            input: validator(spec.root()[0]).named(spec.name),
            output: spec.output().map(validator),
            closure: Box::new(Typed {
                closure,
                decode: |_, text, limits| decode_arguments(text, limits),
                to_json: |arguments, _| to_json(arguments),
            }),
        }
    }

    pub(super) fn described<A: FromArguments<Kind>, Kind>(
        info: ToolInfo,
        reading: Reading,
        closure: Closure<A>,
    ) -> Result<Self, RegistryError> {
        let refuse = |which, error| RegistryError::schema(info.name(), which, error);
        let input = info.validator(reading).map_err(|error| refuse("schema", error))?;
        let output =
            info.output_validator(reading).map_err(|error| refuse("output schema", error))?;
        let closure = Typed { closure, decode: A::from_arguments, to_json: |_, text| text.into() };
        Ok(Self { info, spec: None, input, output, closure: Box::new(closure) })
    }

    #[inline]
    pub fn invoke(&self, text: &str, context: &Context) -> Outcome {
        self.closure.invoke(self, text, context)
    }

    pub fn decode(
        &self,
        text: &str,
        options: &Options,
        wants_json: bool,
    ) -> Result<(Job, Vec<Repair>), CallError> {
        let bind = |text: &str, limits| self.closure.bind(self, text, limits, wants_json);
        self.input.with_repairs(text, options, bind)
    }
}

impl Job {
    pub fn run(self, context: &Context) -> Outcome {
        let Bound::Blocking(run) = self.closure else { return Err(ToolError::fatal(IS_ASYNC)) };
        checked(run(context), self.output.as_ref())
    }

    pub async fn run_async(self, context: &Context) -> Outcome {
        let outcome = match self.closure {
            Bound::Blocking(run) => run(context),
            Bound::Async(run) => run(context.clone()).await,
        };
        checked(outcome, self.output.as_ref())
    }
}

#[inline]
fn checked(outcome: Outcome, output: Option<&Validator>) -> Outcome {
    let reply = outcome.map_err(handler_error)?;
    if let Some(output) = output {
        check_output(&reply, output).map_err(ToolError::broken_output)?;
    }
    Ok(reply)
}

/// Each part that is JSON must pass. A reply that has none must be such JSON as text.
fn check_output(reply: &Reply, output: &Validator) -> Result<(), CallError> {
    let check = |text: &str| output.check_within(text, Limits::NONE);
    match reply.parts().iter().any(|part| part.json().is_some()) {
        true => reply.parts().iter().filter_map(ReplyPart::json).try_for_each(check),
        false => check(&reply.to_text()),
    }
}
