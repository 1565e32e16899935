//! Reads each file of a directory, and gathers the tools that they declare.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::path::Path;

use toolcast_core::json::Json;

use super::document::{Document, Duplicate, SyntaxError};
use super::loaded::{Loaded, SchemaSource, SourceFile};
use super::value::Value;
use super::walk::{self, FoundFile, Syntax};
use super::{collection, encoding, json, pasted, tool, yaml};
use crate::diagnostic::{FileId, Place, Problem};

/// A tool that is not `wanted` counts as found, and is not checked.
pub(crate) fn load(
    directory: &Path,
    wanted: &dyn Fn(&str) -> bool,
    problems: &mut Vec<Problem>,
) -> Loaded {
    let mut links = Vec::new();
    let files = walk::find_files(directory, &mut links, problems);
    Loaded { links, ..read_files(files, wanted, problems) }
}

/// [`load`] for one file, which can refer to no other.
pub(crate) fn load_file(
    path: &Path,
    wanted: &dyn Fn(&str) -> bool,
    problems: &mut Vec<Problem>,
) -> Loaded {
    read_files(vec![FoundFile::alone(path)], wanted, problems)
}

fn read_files(
    files: Vec<FoundFile>,
    wanted: &dyn Fn(&str) -> bool,
    problems: &mut Vec<Problem>,
) -> Loaded {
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
    fn parse(&mut self, file: &FoundFile) -> Option<(FileId, Json, Vec<Duplicate>)> {
        let bytes = file.read().map_err(|problem| self.problems.push(*problem)).ok()?;
        let (text, error) = encoding::decode(&bytes);
        let document = match (error, file.syntax) {
            (Some(error), _) => Err(error),
            (None, Syntax::Json) => json::parse(&text),
            (None, Syntax::Yaml) => yaml::parse(&text),
        };
        match document.map_err(|error| pasted::explain_fence(error, &text)) {
            Ok(Document { root, duplicates }) => {
                let id = self.loaded.sources.add(&file.path, text, root.spans);
                Some((id, root.json, duplicates))
            }
            Err(SyntaxError { span, message, help }) => {
                let id = self.loaded.sources.add(&file.path, text, Default::default());
                self.problems.push(Problem::error(&Place::text(id, span), message).help(help));
                None
            }
        }
    }

    /// Gives the stretches of the file that hold unwanted tools.
    fn add_tools(&mut self, file: FoundFile, id: FileId, json: Json) -> Vec<Range<usize>> {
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
