//! What generated code implements, so that the console, providers and MCP are written once.

use std::fmt::Debug;
use std::hash::Hash;

use crate::read::{Decode, Reader};
use crate::rules::{NodeId, Rules};
use crate::{CallError, Context, Options, Repair, Reply, ToolError, ToolInfo};

/// A generated `Tool` enum. Only generated code implements this.
pub trait Toolset: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The generated `Call` enum. It serialises as its arguments.
    type Call: Debug + Clone + PartialEq + serde::Serialize + Send + Sync + 'static;

    /// Every tool, sorted by name.
    const ALL: &'static [Self];

    /// The tool of that name.
    fn from_name(name: &str) -> Option<Self>;

    /// The tool that `call` is for.
    fn of(call: &Self::Call) -> Self;

    /// The name that the model calls.
    fn name(self) -> &'static str {
        self.spec().name
    }

    /// What the tool does; empty if its file does not say.
    fn description(self) -> &'static str {
        self.spec().description
    }

    /// The JSON Schema of the arguments, as it is enforced.
    fn schema(self) -> &'static str {
        self.spec().schema
    }

    /// The JSON Schema of the result, if the tool declares one.
    fn output_schema(self) -> Option<&'static str> {
        self.spec().output_schema
    }

    /// The tool in Eino's model.
    fn info(self) -> ToolInfo {
        ToolInfo::from_spec(self.spec())
    }

    /// Decodes a call, as the generated `Call::parse_with` does.
    ///
    /// # Errors
    /// The tool is unknown, or the arguments break its schema or a limit.
    fn parse_with(
        name: &str,
        arguments: &str,
        options: &Options,
    ) -> Result<(Self::Call, Vec<Repair>), CallError> {
        crate::entry::parse_with::<Self>(name, arguments, options)
    }

    #[doc(hidden)]
    fn spec(self) -> &'static ToolSpec;

    #[doc(hidden)]
    fn decode(self, reader: &mut Reader<'_>) -> Result<Self::Call, CallError>;
}

/// A toolset whose generated `Handler` trait `H` implements.
pub trait Dispatch<H: ?Sized>: Toolset {
    /// Runs the handler's method for `call`.
    ///
    /// # Errors
    /// The handler's own, or an output that breaks its schema.
    fn dispatch(handler: &H, call: Self::Call, context: &Context) -> Result<Reply, ToolError>;
}

/// A toolset whose generated `AsyncHandler` trait `H` implements.
pub trait DispatchAsync<H: ?Sized>: Toolset {
    /// Runs the handler's method for `call`.
    fn dispatch_async(
        handler: &H,
        call: Self::Call,
        context: &Context,
    ) -> impl Future<Output = Result<Reply, ToolError>> + Send;
}

/// A generated `Args` type, which brings its tool's name and schema. Only generated code implements this.
pub trait Arguments: Decode + serde::Serialize + Send + 'static {
    #[doc(hidden)]
    fn spec() -> &'static ToolSpec;
}

/// All that generated code records about one tool.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct ToolSpec {
    pub name: &'static str,
    pub description: &'static str,
    /// Self-contained draft 2020-12, whose references are `#` or `#/$defs/NAME`.
    pub schema: &'static str,
    pub output_schema: Option<&'static str>,
    /// The tool's other members (`title`, `annotations`, ...), as a JSON object.
    pub extra: &'static str,
    pub rules: &'static Rules,
    /// The nodes of `rules` that the arguments must pass.
    pub root: &'static [NodeId],
}
