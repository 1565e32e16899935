//! One side of `toolcast-codegen diff`: tools that are loaded and lowered, and taken no further.
//!
//! It is here, and not in the command, because the loader is private.

use std::path::Path;

use toolcast_core::json::{Json, Text};
use toolcast_core::schema::{Graph, NodeId, Reading};

use crate::diagnostic::{Diagnostics, Problem};
use crate::lowering::lower;
use crate::source::{load, load_file};

#[derive(Debug)]
pub struct Revision {
    pub graph: Graph,
    /// Sorted by name.
    pub tools: Vec<Tool>,
    /// The name of every tool, wanted or not.
    pub found: Vec<String>,
}

#[derive(Debug)]
pub struct Tool {
    pub name: String,
    /// Whether it is a bare schema, which is named after its file.
    pub is_bare: bool,
    pub description: String,
    pub input: NodeId,
    pub output: Option<NodeId>,
    pub extra: Vec<(Text, Json)>,
}

impl Revision {
    /// `path` is a directory or one file. Warnings are left to `check`.
    pub fn read(
        path: &Path,
        reading: Reading,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Self, Diagnostics> {
        let mut problems = Vec::new();
        let load = if path.is_dir() { load } else { load_file };
        let loaded = load(path, wanted, &mut problems);
        let (graph, roots, _) = lower(&loaded, reading, &mut problems);
        problems.retain(Problem::is_error);
        let tools = loaded.tools.iter().zip(roots).map(|(tool, roots)| {
            Some(Tool {
                name: tool.name.clone(),
                is_bare: tool.input.place.pointer().is_empty(),
                description: tool.description.clone(),
                input: roots?.input,
                output: roots?.output,
                extra: tool.extra.clone(),
            })
        });
        match tools.collect() {
            Some(tools) if problems.is_empty() => Ok(Self { graph, tools, found: loaded.found }),
            _ => Err(Diagnostics::new(problems)),
        }
    }
}
