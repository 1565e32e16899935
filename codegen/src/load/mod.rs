//! Finds the tools in a directory.

use std::path::Path;

use toolcast_runtime::__private::Json;

use crate::diagnostic::Problem;

/// The files' text and positions.
#[derive(Debug, Default)]
pub(crate) struct Sources {}

/// A value in a source file. It need not exist: it is shown at its nearest ancestor that does.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Place {}

impl Place {
    /// A member, or an item by its index in decimal. Within a schema that was converted from
    /// another form (ParameterInfo), the steps are the JSON Schema's and the position is the original's.
    pub fn child(&self, _step: &str) -> Self {
        Self {}
    }
}

/// A JSON Schema as its author wrote it, dialects and all, or as converted from ParameterInfo.
#[derive(Debug, Clone)]
pub(crate) struct SchemaSource {
    pub json: Json,
    pub place: Place,
}

#[derive(Debug)]
pub(crate) struct ToolSource {
    pub name: String,
    pub description: String,
    /// Where the name stands.
    pub place: Place,
    /// Index into `Loaded::files`.
    pub file: usize,
    /// `{"type":"object","properties":{}}` for a tool with no parameters.
    pub input: SchemaSource,
    pub output: Option<SchemaSource>,
    pub extra: Vec<(String, Json)>,
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    /// Relative to the directory, with `/` between its parts.
    pub path: String,
    /// The whole file, as a target for `$ref`; JSON Lines and YAML streams are an array.
    pub root: SchemaSource,
    /// Whether it holds shared definitions instead of tools.
    pub shared: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Loaded {
    pub sources: Sources,
    pub files: Vec<SourceFile>,
    /// The wanted tools, sorted by name; no two have one name.
    pub tools: Vec<ToolSource>,
    /// The name of every tool, wanted or not.
    pub found: Vec<String>,
}

/// A tool that is not `wanted` counts as found, and is not checked.
pub(crate) fn load(
    _directory: &Path,
    _wanted: &dyn Fn(&str) -> bool,
    _problems: &mut Vec<Problem>,
) -> Loaded {
    unimplemented!()
}
