//! The peers that check every constraint: jsonschema, with validators that were compiled before.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::hint::black_box;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::json::JsonText;
use jsonschema::{ValidationError, Validator};
use serde::de::DeserializeOwned;
use serde_json::Value;
use toolcast_runtime::Toolset;

use crate::{Call, Output, Parser};

/// A tool's name and its schema.
type Schema = (&'static str, &'static str);

/// Parses a `Value`, and validates that.
pub struct Validating(HashMap<&'static str, Validator>);

impl Validating {
    pub fn new<T: Toolset>() -> Self {
        Self::compile(&schemas::<T>())
    }

    #[inline(never)]
    fn compile(schemas: &[Schema]) -> Self {
        let options = jsonschema::options().should_validate_formats(true);
        Self(compiled(schemas, |schema| options.build(schema).ok()))
    }

    /// The arguments, if they are valid.
    pub fn value(&self, tool: &str, text: &str) -> Option<Value> {
        let value = serde_json::from_str(text).ok()?;
        self.0.get(tool)?.is_valid(&value).then_some(value)
    }

    pub fn refuse(&self, call: &Call, output: Output) -> Option<()> {
        let (validator, value) = (self.0.get(&*call.name)?, serde_json::from_str(&call.text).ok()?);
        explain(|| validator.iter_errors(&value), output)
    }
}

impl Parser for Validating {
    fn parse<T: DeserializeOwned>(&mut self, tool: &str, text: &str) -> Option<T> {
        serde_json::from_value(self.value(tool, text)?).ok()
    }
}

/// Validates the text, and makes no value.
pub struct ValidatingText(HashMap<&'static str, Validator<JsonText>>);

impl ValidatingText {
    pub fn new<T: Toolset>() -> Self {
        Self::compile(&schemas::<T>())
    }

    #[inline(never)]
    fn compile(schemas: &[Schema]) -> Self {
        let options = jsonschema::options_for::<JsonText>().should_validate_formats(true);
        Self(compiled(schemas, |schema| options.build(schema).ok()))
    }

    pub fn accept(&self, call: &Call) -> Option<()> {
        let text = JsonText::parse(call.text.as_bytes()).ok()?;
        self.0.get(&*call.name)?.is_valid(text.root()).then_some(())
    }

    pub fn refuse(&self, call: &Call, output: Output) -> Option<()> {
        let validator = self.0.get(&*call.name)?;
        let text = JsonText::parse(call.text.as_bytes()).ok()?;
        explain(|| validator.iter_errors(text.root()), output)
    }
}

/// Knows one repair: a string that is at fault may hold the JSON that was meant.
pub struct Repairing(pub Validating);

impl Parser for Repairing {
    fn parse<T: DeserializeOwned>(&mut self, tool: &str, text: &str) -> Option<T> {
        serde_json::from_value(self.repair(tool, text)?).ok()
    }
}

impl Repairing {
    fn repair(&self, tool: &str, text: &str) -> Option<Value> {
        let (validator, mut value) = (self.0.0.get(tool)?, serde_json::from_str(text).ok()?);
        let faults = validator.iter_errors(&value).map(|error| error.instance_path().clone());
        for pointer in faults.collect::<Vec<_>>() {
            if let Some(member) = value.pointer_mut(pointer.as_str())
                && let Value::String(inner) = member
            {
                *member = serde_json::from_str(inner).ok()?;
            }
        }
        validator.is_valid(&value).then_some(value)
    }
}

/// Only this step is generic, so that jsonschema is compiled once and not for each toolset.
fn schemas<T: Toolset>() -> Vec<Schema> {
    T::ALL.iter().map(|tool| (tool.name(), tool.schema())).collect()
}

fn compiled<V>(
    schemas: &[Schema],
    compile: impl Fn(&Value) -> Option<V>,
) -> HashMap<&'static str, V> {
    let entry = |&(name, schema): &Schema| Some((name, compile(&schema.parse().ok()?)?));
    schemas.iter().filter_map(entry).collect()
}

/// Writes a line for each error, and hands in the arguments that they blame.
fn explain<'a, I>(errors: impl Fn() -> I, output: Output) -> Option<()>
where
    I: Iterator<Item = ValidationError<'a>>,
{
    let mut message = String::new();
    errors().try_for_each(|it| writeln!(message, "- {}: {it}", it.instance_path())).ok()?;
    black_box(&message);
    output.keep(|| errors().flat_map(|error| blamed(&error)).collect::<BTreeSet<_>>())
}

/// jsonschema reports a missing or unknown key at its object, and toolcast at the key.
fn blamed(error: &ValidationError) -> Vec<String> {
    match (error.instance_path().as_str(), error.kind()) {
        ("", Kind::Required { property: Value::String(key) }) => vec![key.clone()],
        ("", Kind::AdditionalProperties { unexpected }) => unexpected.clone(),
        ("", Kind::UnevaluatedProperties { unexpected }) => unexpected.clone(),
        (pointer, _) => vec![top_member(pointer)],
    }
}

/// The argument that a JSON pointer leads into. Validators differ in how deep they point.
pub fn top_member(pointer: &str) -> String {
    pointer.split('/').nth(1).unwrap_or_default().replace("~1", "/").replace("~0", "~")
}
