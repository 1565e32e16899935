//! One schema that came as text at run time, lowered on its own.

use std::fmt;

use super::lower::{Document, Lowered, MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH, Root, lower};
use super::{Graph, NodeId, Problem, Reading, Severity};
use crate::json::quote::{Escaped, Place};
use crate::json::{Json, JsonError, Limit};

/// How many problems an error lists.
const LISTED: usize = 10;

#[derive(Debug)]
pub struct Compiled {
    pub graph: Graph,
    pub root: NodeId,
    pub warnings: Vec<String>,
}

/// Why a schema cannot be enforced. It prints one problem a line, each with its JSON pointer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SchemaError {
    pointer: String,
    message: String,
}

impl SchemaError {
    /// The JSON pointer, into the schema, of the first problem.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    fn whole(message: String) -> Self {
        Self { pointer: String::new(), message }
    }

    #[doc(hidden)]
    pub fn too_deep() -> Self {
        Self::whole(format!("the schema nests deeper than {MAX_SCHEMA_DEPTH} levels"))
    }

    #[doc(hidden)]
    pub fn of(errors: &[Problem]) -> Self {
        let mut lines: Vec<String> = errors.iter().take(LISTED).map(line).collect();
        lines.extend(
            (errors.len() > LISTED).then(|| "There are more problems than these.".to_owned()),
        );
        let pointer = errors.first().map(|first| first.location.pointer()).unwrap_or_default();
        Self { pointer, message: lines.join("\n") }
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for SchemaError {}

fn line(problem: &Problem) -> String {
    let pointer = problem.location.pointer();
    let place = if pointer.is_empty() { String::new() } else { format!("{}: ", Place(&pointer)) };
    let help = problem.help.as_ref().map(|help| format!("; {}", Escaped(help, 400)));
    format!("{place}{}{}", Escaped(&problem.message, 400), help.unwrap_or_default())
}

/// Reads a schema's text, which may start with a byte-order mark.
pub fn parse(text: &str) -> Result<Json, SchemaError> {
    if text.len() > MAX_SCHEMA_BYTES {
        return Err(SchemaError::whole(format!(
            "the schema is larger than {} MiB",
            MAX_SCHEMA_BYTES >> 20
        )));
    }
    Json::parse_within(text.trim_start_matches('\u{feff}'), MAX_SCHEMA_DEPTH).map_err(|flaw| {
        match flaw {
            JsonError::Limit(Limit::Depth) => SchemaError::too_deep(),
            other => SchemaError::whole(format!("the schema cannot be read: {other}")),
        }
    })
}

impl Compiled {
    pub fn arguments(schema: &Json, reading: Reading) -> Result<Self, SchemaError> {
        Self::new(schema, Root::Arguments(0), reading)
    }

    pub fn output(schema: &Json, reading: Reading) -> Result<Self, SchemaError> {
        Self::new(schema, Root::Output(0), reading)
    }

    /// What `root` needs of a larger graph.
    pub fn part_of(graph: &Graph, root: NodeId) -> Self {
        let (graph, moved) = graph.extract(&[root]);
        Self { graph, root: moved[&root], warnings: Vec::new() }
    }

    fn new(json: &Json, root: Root, reading: Reading) -> Result<Self, SchemaError> {
        let document = Document { json, file: "", pointer: "" };
        let Lowered { graph, roots, problems } = lower(&[document], &[root], reading);
        let (errors, warnings): (Vec<_>, Vec<_>) =
            problems.into_iter().partition(|problem| problem.severity == Severity::Error);
        match roots[..] {
            [Some(root)] if errors.is_empty() => {
                Ok(Self { graph, root, warnings: warnings.iter().take(LISTED).map(line).collect() })
            }
            _ => Err(SchemaError::of(&errors)),
        }
    }
}
