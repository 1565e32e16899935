//! What the hooks see, and what they can say.

use std::borrow::Cow;
use std::fmt;
use std::future::Ready;
use std::sync::Arc;

use futures_util::future::{BoxFuture, Either};

use crate::tool::{Context, Reply, ToolError, Toolset};

/// A hook that blocks gives its output ready, and allocates nothing.
type Hook<In, Out> = Arc<dyn Fn(In) -> Either<Ready<Out>, BoxFuture<'static, Out>> + Send + Sync>;

#[derive(Clone)]
pub(super) struct Hooks<T: Toolset> {
    pub before: Vec<Hook<PendingCall<T>, Decision>>,
    pub after: Vec<Hook<FinishedCall, Result<Reply, ToolError>>>,
}

impl<T: Toolset> fmt::Debug for Hooks<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} before, {} after", self.before.len(), self.after.len())
    }
}

/// What a hook says of a call that has not yet run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Decision {
    /// Lets it on to the next hook, or to its handler.
    Allow,
    /// Gives it this error, and does not run it.
    Refuse(ToolError),
    /// Gives it this reply in its tool's place. The reply is not held to an output schema.
    Reply(Reply),
    /// Holds the call until it is [approved](crate::RoundCall::approve) or
    /// [resolved](crate::RoundCall::resolve). No call after it starts until then.
    Defer,
}

impl From<Result<(), ToolError>> for Decision {
    fn from(allowed: Result<(), ToolError>) -> Self {
        allowed.map_or_else(Self::Refuse, |()| Self::Allow)
    }
}

/// A call and its result, before the model sees that.
#[derive(Debug)]
pub struct FinishedCall {
    pub(super) name: String,
    pub(super) arguments: String,
    pub(super) context: Context,
    pub(super) result: Result<Reply, ToolError>,
}

impl FinishedCall {
    /// The tool's own name, or the name that was sent if no tool has it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments as the model sent them, which may be invalid.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }

    /// The context that the turn was run with, and the call's id.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// What the call gave.
    ///
    /// # Errors
    /// It was refused, or it failed.
    pub fn result(&self) -> Result<&Reply, &ToolError> {
        self.result.as_ref()
    }

    /// The same, owned. A hook returns this to leave the result as it is.
    ///
    /// # Errors
    /// It was refused, or it failed.
    pub fn into_result(self) -> Result<Reply, ToolError> {
        self.result
    }
}

/// A call that has passed its schema and has not yet run.
#[derive(Debug, Clone)]
pub struct PendingCall<T: Toolset> {
    pub(super) name: String,
    pub(super) arguments: PendingArguments<T::Call>,
    pub(super) context: Context,
}

#[derive(Debug, Clone)]
pub(super) enum PendingArguments<C> {
    Typed(Arc<C>),
    Json(String),
}

impl<T: Toolset> PendingCall<T> {
    /// The tool's own name, even if it was called by an alias.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The typed call, or `None` if the tool is in the turn's registry.
    pub fn call(&self) -> Option<&T::Call> {
        match &self.arguments {
            PendingArguments::Typed(call) => Some(call),
            PendingArguments::Json(_) => None,
        }
    }

    /// The arguments that the handler will get, after any repairs.
    pub fn arguments_json(&self) -> Cow<'_, str> {
        match &self.arguments {
            PendingArguments::Typed(call) => {
                serde_json::to_string(&**call).expect("a decoded call has a JSON form").into()
            }
            PendingArguments::Json(json) => json.into(),
        }
    }

    /// The context that the turn was run with, and the call's id.
    pub fn context(&self) -> &Context {
        &self.context
    }
}
