//! From a tool's name and arguments to a call.

use serde_json::Value;

use super::writer::Writer;
use super::{Schema, decode_text};
use crate::check::Limits;
use crate::read::{Decode, Reader, Stop};
use crate::toolset::ToolSpec;
use crate::{Arguments, CallError, Options, Repair, Toolset, repair};

/// Decodes a call strictly.
#[inline]
pub fn parse<T: Toolset>(name: &str, text: &str) -> Result<T::Call, CallError> {
    decode_call(find::<T>(name)?, text, Limits::DEFAULT)
}

/// Decodes a call strictly, and if that fails, with the repairs that `options` allows.
pub fn parse_with<T: Toolset>(
    name: &str,
    text: &str,
    options: &Options,
) -> Result<(T::Call, Vec<Repair>), CallError> {
    let tool = find::<T>(name)?;
    with_repairs(tool.spec(), text, options, |text| decode_call(tool, text, options.limits))
}

/// Decodes a call whose arguments are already a `Value`.
pub fn from_value<T: Toolset>(name: &str, value: &Value) -> Result<T::Call, CallError> {
    let tool = find::<T>(name)?;
    decode_call(tool, &write_value(value, tool.spec())?, Limits::DEFAULT)
}

/// Like [`parse_with`], for the arguments of one tool.
pub fn parse_arguments<A: Arguments>(
    text: &str,
    options: &Options,
) -> Result<(A, Vec<Repair>), CallError> {
    let limits = options.limits;
    with_repairs(A::spec(), text, options, |text| {
        decode_text(text, limits, A::decode, |limit| schema(A::spec()).explain(text, limits, limit))
    })
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn find<T: Toolset>(name: &str) -> Result<T, CallError> {
    T::from_name(name).ok_or_else(|| unknown_tool::<T>(name))
}

#[cold]
#[inline(never)]
fn unknown_tool<T: Toolset>(name: &str) -> CallError {
    let known: Vec<_> = T::ALL.iter().map(|tool| tool.name()).collect();
    CallError::unknown_tool(name, &known)
}

#[inline]
fn decode_call<T: Toolset>(tool: T, text: &str, limits: Limits) -> Result<T::Call, CallError> {
    let mut reader = Reader::new(text, limits);
    match reader.begin() {
        Ok(()) => tool.decode(&mut reader),
        Err(Stop) => Err(refusal(&reader, tool.spec())),
    }
}

/// One arm of [`Toolset::decode`]: reads the rest of the text as one tool's arguments.
///
/// Each arm gives the final result, because converting it later would copy a `Call` as large as
/// the largest tool's.
#[inline]
pub fn call<A: Decode, C>(
    reader: &mut Reader<'_>,
    variant: impl FnOnce(A) -> C,
    spec: &ToolSpec,
) -> Result<C, CallError> {
    match A::decode(reader) {
        Ok(arguments) if reader.is_finished() => Ok(variant(arguments)),
        _ => Err(refusal(reader, spec)),
    }
}

#[cold]
#[inline(never)]
fn refusal(reader: &Reader<'_>, spec: &ToolSpec) -> CallError {
    schema(spec).explain(reader.text(), reader.limits, reader.limit())
}

fn with_repairs<T>(
    spec: &ToolSpec,
    text: &str,
    options: &Options,
    decode: impl Fn(&str) -> Result<T, CallError>,
) -> Result<(T, Vec<Repair>), CallError> {
    match decode(text) {
        Ok(value) => Ok((value, Vec::new())),
        Err(error) => repair::retry(spec.rules, spec.root, text, options, error, decode),
    }
}

fn write_value(value: &Value, spec: &ToolSpec) -> Result<String, CallError> {
    let mut writer = Writer::checking();
    let outcome = serde::Serialize::serialize(value, &mut writer);
    writer.finish(outcome, schema(spec))
}

fn schema(spec: &ToolSpec) -> Schema<'_> {
    Schema { tool: Some(spec.name), rules: spec.rules, nodes: spec.root }
}
