//! The other ways to get from a call's text to a typed value.

use std::collections::HashMap;

use jsonschema::Validator;
use serde::de::DeserializeOwned;
use serde_json::Value;
use toolcast_runtime::Toolset;

use crate::{Call, Contestant, Output};

/// A peer that fills serde structs.
pub trait Parser {
    /// The error says only that there was one.
    #[allow(clippy::result_unit_err)]
    fn parse<T: DeserializeOwned>(&mut self, call: &Call) -> Result<T, ()>;
}

/// A toolset as plain serde structs, behind a `match` on the name.
pub trait Structs {
    fn read(parser: &mut impl Parser, call: &Call, output: Output) -> bool;

    fn contestant<'a>(name: &'static str, mut parser: impl Parser + 'a) -> Contestant<'a> {
        Contestant::new(name, move |call, output| Self::read(&mut parser, call, output))
    }
}

/// The validating peer, then the three parsers that check no constraint.
pub fn parsers<T: Toolset, S: Structs>() -> [Contestant<'static>; 4] {
    [
        S::contestant("`Value` + jsonschema", Validating::new::<T>()),
        S::contestant("serde_json", SerdeJson),
        S::contestant("sonic-rs", Sonic),
        S::contestant("simd-json", SimdJson { copy: Vec::new(), buffers: Default::default() }),
    ]
}

/// Parses a `Value`, validates it with a validator that was compiled before, and converts it.
pub struct Validating(HashMap<&'static str, Validator>);

impl Validating {
    pub fn new<T: Toolset>() -> Self {
        let compiled = schemas::<T>().filter_map(|(name, schema)| Some((name, compile(&schema)?)));
        Self(compiled.collect())
    }

    /// Parses and validates, and makes no typed value.
    pub fn accepts(&self, call: &Call) -> bool {
        let value = serde_json::from_str(&call.text).ok();
        self.0
            .get(call.name.as_str())
            .zip(value)
            .is_some_and(|(schema, value)| schema.is_valid(&value))
    }

    /// The pointer and the message of each error.
    pub fn errors(&self, call: &Call) -> Option<Vec<(String, String)>> {
        let value = serde_json::from_str(&call.text).ok()?;
        let errors = self.0.get(call.name.as_str())?.iter_errors(&value);
        Some(errors.map(|error| (error.instance_path().to_string(), error.to_string())).collect())
    }
}

impl Parser for Validating {
    fn parse<T: DeserializeOwned>(&mut self, call: &Call) -> Result<T, ()> {
        validate(self.0.get(call.name.as_str()).ok_or(())?, &call.text)
    }
}

/// As [`Validating`], but compiles the validator on every call.
pub struct Recompiling(HashMap<&'static str, Value>);

impl Recompiling {
    pub fn new<T: Toolset>() -> Self {
        Self(schemas::<T>().collect())
    }
}

impl Parser for Recompiling {
    fn parse<T: DeserializeOwned>(&mut self, call: &Call) -> Result<T, ()> {
        validate(&self.0.get(call.name.as_str()).and_then(compile).ok_or(())?, &call.text)
    }
}

fn schemas<T: Toolset>() -> impl Iterator<Item = (&'static str, Value)> {
    T::ALL.iter().filter_map(|tool| Some((tool.name(), serde_json::from_str(tool.schema()).ok()?)))
}

fn compile(schema: &Value) -> Option<Validator> {
    jsonschema::options().should_validate_formats(true).build(schema).ok()
}

fn validate<T: DeserializeOwned>(validator: &Validator, text: &str) -> Result<T, ()> {
    let value = serde_json::from_str(text).map_err(drop)?;
    if validator.is_valid(&value) { serde_json::from_value(value).map_err(drop) } else { Err(()) }
}

pub struct SerdeJson;

impl Parser for SerdeJson {
    fn parse<T: DeserializeOwned>(&mut self, call: &Call) -> Result<T, ()> {
        serde_json::from_str(&call.text).map_err(drop)
    }
}

pub struct Sonic;

impl Parser for Sonic {
    fn parse<T: DeserializeOwned>(&mut self, call: &Call) -> Result<T, ()> {
        sonic_rs::from_str(&call.text).map_err(drop)
    }
}

/// simd-json parses in place, so it needs a copy of the text. Its buffers are used again.
struct SimdJson {
    copy: Vec<u8>,
    buffers: simd_json::Buffers,
}

impl Parser for SimdJson {
    fn parse<T: DeserializeOwned>(&mut self, call: &Call) -> Result<T, ()> {
        self.copy.clear();
        self.copy.extend_from_slice(call.text.as_bytes());
        simd_json::serde::from_slice_with_buffers(&mut self.copy, &mut self.buffers).map_err(drop)
    }
}
