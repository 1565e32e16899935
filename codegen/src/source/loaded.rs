//! What the loader hands on: tools and files, each with its place.

use std::path::PathBuf;

use toolcast_core::json::{Json, Text};

use crate::diagnostic::Place;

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
    /// `{"type":"object","properties":{}}` for a tool with no parameters.
    pub input: SchemaSource,
    pub output: Option<SchemaSource>,
    pub extra: Vec<(Text, Json)>,
}

#[derive(Debug, Default)]
pub(crate) struct Loaded {
    /// Each whole file, as a target for `$ref`; JSON Lines and YAML streams are an array.
    pub files: Vec<SchemaSource>,
    /// The wanted tools, sorted by name; no two have one name.
    pub tools: Vec<ToolSource>,
    /// The name of every tool, wanted or not.
    pub found: Vec<String>,
    /// The symbolic links under the directory.
    pub links: Vec<PathBuf>,
}
