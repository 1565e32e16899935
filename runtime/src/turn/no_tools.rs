//! The toolset of a turn that has only a registry.

use serde::Serialize;

use crate::check::CallError;
use crate::decode::Reader;
use crate::tool::ToolSpec;
use crate::tool::{Context, Dispatch, DispatchAsync, Reply, ToolError, Toolset};

/// The empty toolset, for a turn whose tools are all in a [`Registry`](crate::Registry).
/// Its handler is `()`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub enum NoTools {}

impl Toolset for NoTools {
    type Call = Self;
    type Partial = std::convert::Infallible;

    const ALL: &'static [Self] = &[];

    fn from_name(_: &str) -> Option<Self> {
        None
    }

    fn of(call: &Self) -> Self {
        *call
    }

    fn spec(self) -> &'static ToolSpec {
        match self {}
    }

    fn decode(self, _: &mut Reader<'_>) -> Result<Self, CallError> {
        match self {}
    }
}

impl Dispatch<()> for NoTools {
    fn dispatch((): &(), call: Self, _: &Context) -> Result<Reply, ToolError> {
        match call {}
    }
}

impl DispatchAsync<()> for NoTools {
    async fn dispatch_async((): &(), call: Self, _: &Context) -> Result<Reply, ToolError> {
        match call {}
    }
}
