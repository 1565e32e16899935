//! A schema that arrives at run time, compiled.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::interpret::Interpreter;
use super::lossless::deserialize;
use crate::check::{CallError, Options};
use crate::decode::Reader;
use crate::decode::entry::{Schema, decode_text};
use crate::json::Limits;
use crate::repair::{self, Repair};
use crate::schema::{self, Annotated, Graph, NodeId, Reading, SchemaError};
use toolcast_compile::Compiled;
use toolcast_compile::compile_arguments;

/// Checks calls against a schema that is known only at run time, with the verdicts, faults, repairs
/// and limits that generated code has. Only its range of numbers is wider: that of a `Value`. Clones share the compiled schema.
///
/// ```
/// use toolcast_runtime::{Options, Reading, Validator};
///
/// let schema = r#"{"properties": {"days": {"type": "integer", "maximum": 7}}}"#;
/// let validator = Validator::new(schema, Reading::Strict)?;
///
/// assert_eq!(validator.check(r#"{"days": 8}"#).unwrap_err().faults()[0].pointer(), "/days");
/// let (value, repairs) = validator.parse_with(r#"{"days": "3"}"#, &Options::lenient())?;
/// assert!(value["days"] == 3 && repairs.len() == 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Validator {
    shared: Arc<Shared>,
    /// The name that messages give.
    tool: Option<Arc<str>>,
}

struct Shared {
    interpreter: Interpreter,
    root: [NodeId; 1],
    warnings: Vec<String>,
}

impl Validator {
    /// Compiles JSON Schema of any draft or dialect that a schema file may have. It can refer only to itself.
    ///
    /// # Errors
    /// The text is no schema, is past a limit, or has a constraint that could not be enforced.
    /// Under the strict reading, it is also an error if no call can satisfy it. It lists up to ten problems.
    pub fn new(schema: &str, reading: Reading) -> Result<Self, SchemaError> {
        compile_arguments(&schema::parse(schema)?, reading).map(Self::of)
    }

    /// Names the tool in messages.
    #[must_use]
    pub fn named(self, tool: &str) -> Self {
        Self { tool: Some(tool.into()), ..self }
    }

    /// What is doubtful in the schema, but not wrong enough to refuse it: at most ten lines.
    pub fn warnings(&self) -> &[String] {
        &self.shared.warnings
    }

    /// The schema as it is enforced, as one document in draft 2020-12.
    pub fn schema(&self) -> String {
        // The long form follows the nodes' numbers, so they are numbered as in generated code.
        toolcast_compile::exact::print(&Annotated::part_of(self.graph(), self.root(), true))
            .to_string()
    }

    /// Checks `arguments`, and builds no value.
    ///
    /// # Errors
    /// They break the schema or a limit.
    #[inline]
    pub fn check(&self, arguments: &str) -> Result<(), CallError> {
        self.check_within(arguments, Limits::DEFAULT)
    }

    /// Checks and reads `arguments`, and if that fails, with the repairs that `options` allows. No default is
    /// filled in.
    ///
    /// # Errors
    /// They break the schema or a limit.
    pub fn parse_with(
        &self,
        arguments: &str,
        options: &Options,
    ) -> Result<(Value, Vec<Repair>), CallError> {
        self.with_repairs(arguments, options, |text, limits| {
            let build =
                |reader: &mut Reader<'_>| self.shared.interpreter.build(reader, self.root());
            decode_text(text, limits, build, |reader| {
                // A fault comes before a limit that only the value's size hits.
                let fault = reader.limit().and_then(|_| self.check_within(text, limits).err());
                fault.unwrap_or_else(|| reader.explain(self.described()))
            })
        })
    }

    pub(crate) fn of(compiled: Compiled) -> Self {
        let Compiled { graph, root, warnings } = compiled;
        let shared = Shared { interpreter: Interpreter::new(graph), root: [root], warnings };
        Self { shared: Arc::new(shared), tool: None }
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.shared.interpreter.graph
    }

    pub(crate) fn root(&self) -> NodeId {
        self.shared.root[0]
    }

    pub(crate) fn annotated(&self) -> Annotated {
        Annotated { graph: Arc::clone(&self.shared.interpreter.graph), root: self.root() }
    }

    pub(crate) fn check_within(&self, text: &str, limits: Limits) -> Result<(), CallError> {
        let Shared { interpreter, root: [root], .. } = &*self.shared;
        decode_text(
            text,
            limits,
            |reader| interpreter.value(reader, *root),
            |reader| reader.explain(self.described()),
        )
    }

    /// Checks `text`, and gives all of it to `A`.
    #[inline]
    pub(crate) fn decode<A: Serialize + DeserializeOwned>(
        &self,
        text: &str,
        limits: Limits,
    ) -> Result<A, CallError> {
        self.check_within(text, limits)?;
        deserialize(text, &mut Reader::new(text, limits))
            .map_err(|error| error.explain(self.described(), text, limits))
    }

    pub(crate) fn with_repairs<T>(
        &self,
        text: &str,
        options: &Options,
        decode: impl Fn(&str, Limits) -> Result<T, CallError>,
    ) -> Result<(T, Vec<Repair>), CallError> {
        repair::with_repairs(|| self.described(), text, options, decode)
    }

    pub(crate) fn described(&self) -> Schema<'_> {
        Schema { tool: self.tool.as_deref(), rules: self.graph(), nodes: &self.shared.root }
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Validator").field("tool", &self.tool).finish_non_exhaustive()
    }
}
