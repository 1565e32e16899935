//! Finds the tools in a directory. It is the only part of the generator that reads files.
//!
//! Every tool that comes out has a name of its own and a JSON Schema, whatever form its file had.
//! What the schema means is left to lowering.

mod arguments;
mod collection;
mod document;
mod encoding;
mod json;
mod misplaced;
mod parameter_info;
mod pasted;
mod place;
mod sources;
mod tool;
mod value;
mod walk;
mod yaml;

#[cfg(test)]
pub(crate) mod tests;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::path::Path;

use toolcast_runtime::__private::Json;

use crate::diagnostic::Problem;
use document::{Document, Duplicate, Flaw};
use place::FileId;
use value::Value;
use walk::{Found, Syntax};

pub(crate) use place::Place;
pub(crate) use sources::{Location, Sources};

const MAX_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 256;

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
    directory: &Path,
    wanted: &dyn Fn(&str) -> bool,
    problems: &mut Vec<Problem>,
) -> Loaded {
    let files = walk::find_files(directory, problems);
    let mut loader = Loader { wanted, problems, names: BTreeMap::new(), loaded: Loaded::default() };
    for file in files {
        if let Some((id, root, duplicates)) = loader.parse(&file) {
            let unchecked = loader.add_tools(file, id, root);
            loader.report_duplicates(id, duplicates, &unchecked);
        }
    }
    let Loader { mut loaded, names, .. } = loader;
    loaded.tools.sort_by(|a, b| a.name.cmp(&b.name));
    loaded.found = names.into_keys().collect();
    loaded
}

struct Loader<'a> {
    wanted: &'a dyn Fn(&str) -> bool,
    problems: &'a mut Vec<Problem>,
    /// Where each name was first seen.
    names: BTreeMap<String, Place>,
    loaded: Loaded,
}

impl Loader<'_> {
    fn parse(&mut self, file: &Found) -> Option<(FileId, Json, Vec<Duplicate>)> {
        let bytes = file.read().map_err(|problem| self.problems.push(*problem)).ok()?;
        let (text, flaw) = encoding::decode(&bytes);
        let document = match (flaw, file.syntax) {
            (Some(flaw), _) => Err(flaw),
            (None, Syntax::Json) => json::parse(&text),
            (None, Syntax::Yaml) => yaml::parse(&text),
        };
        match document.map_err(|flaw| pasted::explain_fence(flaw, &text)) {
            Ok(Document { root, duplicates }) => {
                let id = self.loaded.sources.add(&file.path, text, root.outline);
                Some((id, root.json, duplicates))
            }
            Err(Flaw { span, message, help }) => {
                let id = self.loaded.sources.add(&file.path, text, Default::default());
                self.problems.push(Problem::error(&Place::text(id, span), message).help(help));
                None
            }
        }
    }

    /// Gives the stretches of the file that hold unwanted tools.
    fn add_tools(&mut self, file: Found, id: FileId, json: Json) -> Vec<Range<usize>> {
        let place = Place::root(id);
        let root = Value { json: &json, place: place.clone() };
        let mut unchecked = Vec::new();
        for declared in collection::read(root, file.stem(), self.wanted, self.problems) {
            let is_wanted = (self.wanted)(declared.name);
            if !is_wanted {
                unchecked.push(self.loaded.sources.locate(&declared.whole.place).value);
            }
            let mut is_first = true;
            match self.names.entry(declared.name.to_owned()) {
                Entry::Vacant(entry) => _ = entry.insert(declared.place.clone()),
                Entry::Occupied(first) if is_wanted => {
                    is_first = false;
                    let message = format!("two tools are named `{}`", declared.name);
                    let problem = Problem::error(&declared.place, message)
                        .help("rename one of them, or remove it")
                        .also(first.get(), "the first is here");
                    self.problems.push(problem);
                }
                Entry::Occupied(_) => {}
            }
            if is_wanted {
                let tool = tool::read(declared, self.loaded.files.len(), self.problems);
                self.loaded.tools.extend(tool.filter(|_| is_first));
            }
        }
        let root = SchemaSource { json, place };
        self.loaded.files.push(SourceFile { path: file.relative, root });
        unchecked
    }

    fn report_duplicates(&mut self, id: FileId, keys: Vec<Duplicate>, unchecked: &[Range<usize>]) {
        for Duplicate { key, first, second } in keys {
            if !unchecked.iter().any(|tool| tool.contains(&second.start)) {
                let problem =
                    Problem::error(&Place::text(id, second), format!("duplicate key `{key}`"))
                        .help("keep one of the two; parsers disagree on which counts")
                        .also(&Place::text(id, first), "the first is here");
                self.problems.push(problem);
            }
        }
    }
}
