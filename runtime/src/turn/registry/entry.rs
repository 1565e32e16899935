//! One registered tool with its type erased. Decoding and running can be two steps, so that a turn's
//! hook can come between them.

use std::marker::PhantomData;
use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::{FromArguments, RegistryError};
use crate::check::{CallError, Options, Repair};
use crate::decode::{Validator, to_json};
use crate::json::Limits;
use crate::schema::{Compiled, Reading};
use crate::tool::{
    Arguments, Context, Reply, ReplyPart, ToolError, ToolInfo, ToolSpec, handler_error,
    parse_arguments,
};

type Outcome = Result<Reply, ToolError>;

pub(super) struct Entry {
    pub info: ToolInfo,
    pub schemas: Schemas,
    pub tool: Arc<dyn Erased>,
}

/// Of the arguments, and of the output.
pub(super) enum Schemas {
    Generated(&'static ToolSpec),
    Compiled(Validator, Option<Validator>),
}

pub(super) trait Erased: Send + Sync {
    fn invoke(&self, text: &str, context: &Context) -> Outcome;

    /// `keep_json` asks for the arguments as JSON too.
    fn decode(
        self: Arc<Self>,
        text: &str,
        options: &Options,
        keep_json: bool,
    ) -> Result<Decoded, CallError>;
}

pub(in crate::turn) struct Decoded {
    pub job: Job,
    pub repairs: Vec<Repair>,
    pub json: Option<String>,
}

/// A closure together with its arguments.
pub(in crate::turn) struct Job(Box<dyn Work>);

trait Work: Send {
    fn run(self: Box<Self>, context: &Context) -> Outcome;
    fn run_async(self: Box<Self>, context: Context) -> BoxFuture<'static, Outcome>;
}

impl Job {
    pub fn run(self, context: &Context) -> Outcome {
        self.0.run(context)
    }

    pub async fn run_async(self, context: &Context) -> Outcome {
        self.0.run_async(context.clone()).await
    }
}

/// A user's closure.
pub(super) trait Closure<A>: Send + Sync + 'static {
    fn run(&self, arguments: A, context: &Context) -> Outcome;
    fn run_async(&self, arguments: A, context: Context) -> impl Future<Output = Outcome> + Send;
}

pub(super) struct Blocking<F>(pub F);

pub(super) struct Async<F>(pub F);

impl<A, F: Fn(A, &Context) -> Outcome + Send + Sync + 'static> Closure<A> for Blocking<F> {
    fn run(&self, arguments: A, context: &Context) -> Outcome {
        self.0(arguments, context)
    }

    fn run_async(&self, arguments: A, context: Context) -> impl Future<Output = Outcome> + Send {
        std::future::ready(self.0(arguments, &context))
    }
}

impl<A, F, R> Closure<A> for Async<F>
where
    F: FnOnce(A, Context) -> R + Clone + Send + Sync + 'static,
    R: Future<Output = Outcome> + Send,
{
    fn run(&self, _: A, _: &Context) -> Outcome {
        Err(ToolError::fatal("an async tool needs `invoke_async` or an `AsyncTurn`"))
    }

    fn run_async(&self, arguments: A, context: Context) -> impl Future<Output = Outcome> + Send {
        self.0.clone()(arguments, context)
    }
}

/// How text becomes an `A`.
trait Decoder<A>: Send + Sync + 'static {
    fn strictly(&self, text: &str) -> Result<A, CallError>;
    fn with(
        &self,
        text: &str,
        options: &Options,
        keep_json: bool,
    ) -> Result<(A, Vec<Repair>, Option<String>), CallError>;
}

struct Generated;

impl<A: Arguments> Decoder<A> for Generated {
    fn strictly(&self, text: &str) -> Result<A, CallError> {
        parse_arguments(text, &Options::new()).map(|(arguments, _)| arguments)
    }

    fn with(
        &self,
        text: &str,
        options: &Options,
        keep_json: bool,
    ) -> Result<(A, Vec<Repair>, Option<String>), CallError> {
        let (arguments, repairs) = parse_arguments(text, options)?;
        let json = keep_json.then(|| to_json(&arguments));
        Ok((arguments, repairs, json))
    }
}

struct Described<Kind>(Validator, PhantomData<fn(Kind)>);

impl<A: FromArguments<Kind>, Kind: 'static> Decoder<A> for Described<Kind> {
    #[inline]
    fn strictly(&self, text: &str) -> Result<A, CallError> {
        A::from_arguments(&self.0, text, Limits::DEFAULT)
    }

    fn with(
        &self,
        text: &str,
        options: &Options,
        keep_json: bool,
    ) -> Result<(A, Vec<Repair>, Option<String>), CallError> {
        let decode = |text: &str| {
            Ok((
                A::from_arguments(&self.0, text, options.limits)?,
                keep_json.then(|| text.to_owned()),
            ))
        };
        let ((arguments, json), repairs) = self.0.with_repairs(text, options, decode)?;
        Ok((arguments, repairs, json))
    }
}

struct Typed<A, D, C> {
    decoder: D,
    closure: C,
    output: Option<Validator>,
    arguments: PhantomData<fn(A)>,
}

impl<A, D, C> Typed<A, D, C> {
    #[inline]
    fn finish(&self, outcome: Outcome) -> Outcome {
        let reply = outcome.map_err(handler_error)?;
        if let Some(output) = &self.output {
            check_reply(output, &reply).map_err(ToolError::broken_output)?;
        }
        Ok(reply)
    }
}

/// Each part that is JSON must pass; a reply that has none must be such JSON as text.
fn check_reply(output: &Validator, reply: &Reply) -> Result<(), CallError> {
    let parts = reply.parts().iter();
    let mut parts = parts
        .filter_map(|part| if let ReplyPart::Json { json, .. } = part { Some(json) } else { None })
        .peekable();
    if parts.peek().is_none() {
        return output.check_within(&reply.to_text(), Limits::NONE);
    }
    parts.try_for_each(|text| output.check_within(text, Limits::NONE))
}

impl<A: Send + 'static, D: Decoder<A>, C: Closure<A>> Erased for Typed<A, D, C> {
    fn invoke(&self, text: &str, context: &Context) -> Outcome {
        self.finish(self.closure.run(self.decoder.strictly(text)?, context))
    }

    fn decode(
        self: Arc<Self>,
        text: &str,
        options: &Options,
        keep_json: bool,
    ) -> Result<Decoded, CallError> {
        let (arguments, repairs, json) = self.decoder.with(text, options, keep_json)?;
        Ok(Decoded { job: Job(Box::new((self, arguments))), repairs, json })
    }
}

impl<A: Send + 'static, D: Decoder<A>, C: Closure<A>> Work for (Arc<Typed<A, D, C>>, A) {
    fn run(self: Box<Self>, context: &Context) -> Outcome {
        let (tool, arguments) = *self;
        tool.finish(tool.closure.run(arguments, context))
    }

    fn run_async(self: Box<Self>, context: Context) -> BoxFuture<'static, Outcome> {
        let (tool, arguments) = *self;
        Box::pin(async move { tool.finish(tool.closure.run_async(arguments, context).await) })
    }
}

impl Entry {
    pub fn generated<A: Arguments>(closure: impl Closure<A>) -> Self {
        let spec = A::spec();
        let output = spec.output().map(|root| Validator::of(Compiled::part_of(spec.rules, root)));
        let tool = Typed { decoder: Generated, closure, output, arguments: PhantomData };
        Self {
            info: ToolInfo::from_spec(spec),
            schemas: Schemas::Generated(spec),
            tool: Arc::new(tool),
        }
    }

    pub fn described<A: FromArguments<Kind>, Kind: 'static>(
        info: ToolInfo,
        reading: Reading,
        closure: impl Closure<A>,
    ) -> Result<Self, RegistryError> {
        let decoder = info
            .validator(reading)
            .map_err(|error| RegistryError::schema(info.name(), "schema", error))?;
        let output = info
            .output_validator(reading)
            .map_err(|error| RegistryError::schema(info.name(), "output schema", error))?;
        let schemas = Schemas::Compiled(decoder.clone(), output.clone());
        let decoder = Described(decoder, PhantomData);
        Ok(Self {
            info,
            schemas,
            tool: Arc::new(Typed { decoder, closure, output, arguments: PhantomData }),
        })
    }
}
