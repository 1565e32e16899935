//! One registered tool with its type erased. Decoding and running are two steps, so that a turn's
//! hook can come between them.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::RegistryError;
use super::lower::{ROOT, lower};
use crate::check::{Checker, Limit, Limits};
use crate::pattern::Steps;
use crate::rules::Rules;
use crate::toolset::ToolSpec;
use crate::turn::BoxFuture;
use crate::{Arguments, CallError, Context, Options, Repair, Reply, ToolError, ToolInfo};

type Outcome = Result<Reply, ToolError>;

/// Takes the text, the options, and whether to keep the arguments as JSON.
type Decode = dyn Fn(&str, &Options, bool) -> Result<Decoded, CallError> + Send + Sync;

pub(super) struct Entry {
    pub info: ToolInfo,
    /// A generated tool's own record, which keeps its output schema and the order of properties.
    pub spec: Option<&'static ToolSpec>,
    pub decode: Box<Decode>,
}

pub(in crate::turn) struct Decoded {
    pub job: Job,
    pub repairs: Vec<Repair>,
    pub json: Option<String>,
}

/// A closure together with its arguments.
pub(in crate::turn) enum Job {
    Blocking(Box<dyn FnOnce(&Context) -> Outcome + Send>),
    Async(Box<dyn FnOnce(Context) -> BoxFuture<Outcome> + Send>),
}

impl Job {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Blocking(job) => job(context),
            Self::Async(_) => {
                Err(ToolError::fatal("an async tool needs `invoke_async` or an `AsyncTurn`"))
            }
        }
    }

    pub async fn run_async(self, context: &Context) -> Outcome {
        match self {
            Self::Blocking(job) => job(context),
            Self::Async(job) => job(context.clone()).await,
        }
    }
}

pub(super) fn blocking<A: Send + 'static>(
    tool: impl Fn(A, &Context) -> Outcome + Send + Sync + 'static,
) -> impl Fn(A) -> Job + Send + Sync + 'static {
    let tool = Arc::new(tool);
    move |arguments| {
        let tool = Arc::clone(&tool);
        Job::Blocking(Box::new(move |context| tool(arguments, context)))
    }
}

pub(super) fn asynchronous<A: Send + 'static, F: Future<Output = Outcome> + Send + 'static>(
    tool: impl Fn(A, Context) -> F + Send + Sync + 'static,
) -> impl Fn(A) -> Job + Send + Sync + 'static {
    let tool = Arc::new(tool);
    move |arguments| {
        let tool = Arc::clone(&tool);
        Job::Async(Box::new(move |context| Box::pin(tool(arguments, context))))
    }
}

impl Entry {
    pub fn generated<A: Arguments>(bind: impl Fn(A) -> Job + Send + Sync + 'static) -> Self {
        let decode = move |text: &str, options: &Options, keep_json: bool| {
            let (arguments, repairs) = crate::entry::parse_arguments::<A>(text, options)?;
            let json = keep_json.then(|| serde_json::to_string(&arguments)).transpose();
            let json = json.map_err(|error| refusal(A::spec().name, &error))?;
            Ok(Decoded { job: bind(arguments), repairs, json })
        };
        Self {
            info: ToolInfo::from_spec(A::spec()),
            spec: Some(A::spec()),
            decode: Box::new(decode),
        }
    }

    pub fn described<A: DeserializeOwned>(
        info: ToolInfo,
        bind: impl Fn(A) -> Job + Send + Sync + 'static,
    ) -> Result<Self, RegistryError> {
        let name = info.name().to_owned();
        let schema = info.params().map_or(true.into(), |params| params.to_json_schema());
        let rules = lower(&schema).map_err(|problem| RegistryError::schema(&name, problem))?;
        let decode = move |text: &str, options: &Options, keep_json: bool| {
            let accept = |text: &str| -> Result<(A, Option<String>), CallError> {
                check(&name, &rules, text, options.limits)?;
                let arguments =
                    serde_json::from_str(text).map_err(|error| refusal(&name, &error))?;
                Ok((arguments, keep_json.then(|| text.to_owned())))
            };
            let ((arguments, json), repairs) = match accept(text) {
                Ok(accepted) => (accepted, Vec::new()),
                Err(error) => crate::repair::retry(&rules, &[ROOT], text, options, error, accept)?,
            };
            Ok(Decoded { job: bind(arguments), repairs, json })
        };
        Ok(Self { info, spec: None, decode: Box::new(decode) })
    }
}

fn check(tool: &str, rules: &Rules, text: &str, limits: Limits) -> Result<(), CallError> {
    let start = text.len() - text.trim_ascii_start().len();
    let verdict = if text.len() > limits.bytes {
        Err(Limit::Bytes)
    } else {
        Checker::new(text, limits).accepts(rules, &[ROOT], start, &mut Steps::new())
    };
    if verdict == Ok(true) {
        return Ok(());
    }
    let limit = verdict.err().map(|limit| (limit, start));
    Err(CallError::explain(Some(tool), rules, &[ROOT], text, limits, limit))
}

fn refusal(tool: &str, error: &serde_json::Error) -> CallError {
    CallError::other(Some(tool), &error.to_string())
}
