//! What generated code implements, so that the console, providers and MCP are written once.

use std::fmt::Debug;
use std::hash::Hash;

use serde_json::Value;

#[cfg(feature = "validator")]
use super::ToolInfo;
use super::call::refusal;
use super::{Context, Reply, ToolError, ToolSpec};
use crate::check::{CallError, Options};
use crate::decode::entry::decode_text;
use crate::decode::entry::writer::write_checked;
#[cfg(feature = "live")]
use crate::decode::partial::View;
use crate::decode::{Decode, Reader, Stop};
use crate::json::Limits;
#[cfg(feature = "repair")]
use crate::repair::Repair;
use crate::slim::Collect;

/// A generated `Tool` enum. Only generated code implements this.
pub trait Toolset: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The generated `Call` enum. It serialises as its arguments.
    type Call: Debug + Clone + PartialEq + serde::Serialize + Send + Sync + 'static;

    /// The generated `Partial` enum: the typed view of a call that is still being written. It is
    /// [`Infallible`](std::convert::Infallible) if no tool was chosen to have one.
    #[cfg(feature = "live")]
    type Partial: View + Debug + Clone + PartialEq + Send + Sync + 'static;
    /// The generated `Partial` enum, which only the feature `live` fills in.
    #[cfg(not(feature = "live"))]
    type Partial: Debug + Clone + PartialEq + Send + Sync + 'static;

    /// Every tool, sorted by name, without those that the generator was told are answers.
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
        self.spec().schema.text(self.spec().rules)
    }

    /// The JSON Schema of the result, if the tool declares one.
    fn output_schema(self) -> Option<&'static str> {
        let ToolSpec { output_schema, rules, .. } = self.spec();
        Some(output_schema.as_ref()?.text(rules))
    }

    /// The tool's name, description and parameters.
    #[cfg(feature = "validator")]
    fn info(self) -> ToolInfo {
        ToolInfo::from_spec(self.spec())
    }

    /// Decodes a call, as the generated `Call::parse_with` does.
    ///
    /// # Errors
    /// The tool is unknown, or the arguments break its schema or a limit.
    #[cfg(feature = "repair")]
    fn parse_with(
        name: &str,
        arguments: &str,
        options: &Options,
    ) -> Result<(Self::Call, Vec<Repair>), CallError> {
        parse_for(find::<Self>(name)?, arguments, options)
    }

    #[doc(hidden)]
    fn spec(self) -> &'static ToolSpec;

    #[doc(hidden)]
    fn decode(self, reader: &mut Reader<'_>) -> Result<Self::Call, CallError>;

    /// The view of a call of which nothing has come, if the tool has one.
    #[doc(hidden)]
    fn empty_view(self) -> Option<Self::Partial> {
        None
    }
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

/// Decodes a call strictly.
#[inline]
pub fn parse<T: Toolset>(name: &str, text: &str) -> Result<T::Call, CallError> {
    // The name is often mispredicted. A reader that is made first is ready by the time that shows.
    let mut reader = Reader::new(text, Limits::DEFAULT);
    read_call(find::<T>(name)?, &mut reader)
}

/// Decodes a call strictly, and if that fails, with the repairs that `options` allows.
#[cfg(feature = "repair")]
#[inline]
pub(crate) fn parse_for<T: Toolset>(
    tool: T,
    text: &str,
    options: &Options,
) -> Result<(T::Call, Vec<Repair>), CallError> {
    tool.spec().with_repairs(text, options, |text, limits| decode_call(tool, text, limits))
}

/// Decodes a call whose arguments are already a `Value`.
pub fn from_value<T: Toolset>(name: &str, value: &Value) -> Result<T::Call, CallError> {
    let tool = find::<T>(name)?;
    decode_call(tool, &write_checked(value, tool.spec().input())?, Limits::DEFAULT)
}

pub(crate) fn decode_arguments<A: Arguments>(text: &str, limits: Limits) -> Result<A, CallError> {
    decode_text(text, limits, A::decode, |reader| refusal(reader, A::spec()))
}

/// The tool of that name, or the error that lists the tools.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn find<T: Toolset>(name: &str) -> Result<T, CallError> {
    T::from_name(name).ok_or_else(|| unknown_tool::<T>(name))
}

#[cold]
#[inline(never)]
fn unknown_tool<T: Toolset>(name: &str) -> CallError {
    let known = T::ALL.iter().map(|tool| tool.name()).collect_vec();
    CallError::unknown_tool(name, &known)
}

#[inline]
pub(crate) fn decode_call<T: Toolset>(
    tool: T,
    text: &str,
    limits: Limits,
) -> Result<T::Call, CallError> {
    read_call(tool, &mut Reader::new(text, limits))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_call<T: Toolset>(tool: T, reader: &mut Reader<'_>) -> Result<T::Call, CallError> {
    match reader.begin() {
        Ok(()) => tool.decode(reader),
        Err(Stop) => Err(refusal(reader, tool.spec())),
    }
}
