//! One schema that came as text at run time, lowered on its own.

use crate::json::Json;
use crate::lower::{Document, Lowered, Root, lower};
use crate::schema::{Graph, NodeId, Problem, Reading, SchemaError, Severity};

#[derive(Debug)]
pub struct Compiled {
    pub graph: Graph,
    pub root: NodeId,
    pub warnings: Vec<String>,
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
                Ok(Self { graph, root, warnings: Problem::lines(&warnings) })
            }
            _ => Err(SchemaError::of(&errors)),
        }
    }
}
