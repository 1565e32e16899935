//! What the hook sees.

use std::borrow::Cow;

use crate::{Context, Toolset};

/// A call that has passed its schema and has not yet run.
#[derive(Debug, Clone)]
pub struct PendingCall<T: Toolset> {
    pub(super) name: String,
    pub(super) arguments: Held<T::Call>,
    pub(super) context: Context,
}

#[derive(Debug, Clone)]
pub(super) enum Held<C> {
    Typed(C),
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
            Held::Typed(call) => Some(call),
            Held::Json(_) => None,
        }
    }

    /// The arguments that the handler will get, after any repairs.
    pub fn arguments_json(&self) -> Cow<'_, str> {
        match &self.arguments {
            Held::Typed(call) => {
                serde_json::to_string(call).expect("a decoded call has a JSON form").into()
            }
            Held::Json(json) => json.into(),
        }
    }

    /// The context that the turn was run with, and the call's id.
    pub fn context(&self) -> &Context {
        &self.context
    }
}
