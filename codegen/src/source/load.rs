//! Reads each file of a directory, and gathers the tools that they declare.

use std::collections::HashMap;
use std::path::Path;

use toolcast_core::slim::{self, PushAll};

use super::document::{Duplicate, SyntaxError};
use super::loaded::{Loaded, SchemaSource};
use super::value::Value;
use super::walk::{self, FoundFile, Syntax};
use super::{collection, encoding, json, pasted, tool, yaml};
use crate::diagnostic::{File, Place, Problem};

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
#[cfg(feature = "cli")]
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
    // `names` has where each name was first seen.
    let (mut loaded, mut names) = (Loaded::default(), HashMap::<String, Place>::new());
    for file in files {
        let Ok((root, mut duplicates)) = parse(&file).map_err(|it| problems.push(it)) else {
            continue;
        };
        let whole = Value { json: &root.json, place: root.place.clone() };
        for declared in collection::read(whole, file.stem(), wanted, problems) {
            let first = names.get(declared.name).cloned();
            if first.is_none() {
                names.insert(declared.name.to_owned(), declared.place.clone());
                loaded.found.push(declared.name.to_owned());
            }
            if !wanted(declared.name) {
                duplicates.retain(|it| !declared.whole.place.span().contains(&it.second.start));
                continue;
            }
            problems.extend(first.as_ref().map(|first| {
                Problem::error(&declared.place, format!("two tools are named `{}`", declared.name))
                    .help("rename one of them, or remove it")
                    .also(first, "the first is here")
            }));
            loaded.tools.extend(tool::read(declared, problems).filter(|_| first.is_none()));
        }
        problems.push_all(duplicates.into_iter().map(|Duplicate { key, first, second }| {
            Problem::error(&Place::new(&root.place.file, second), format!("duplicate key `{key}`"))
                .help("keep one of the two; parsers disagree on which counts")
                .also(&Place::new(&root.place.file, first), "the first is here")
        }));
        loaded.files.push(root);
    }
    slim::sort_by(&mut loaded.tools, |a, b| a.name.cmp(&b.name));
    slim::sort(&mut loaded.found);
    loaded
}

fn parse(found: &FoundFile) -> Result<(SchemaSource, Vec<Duplicate>), Problem> {
    let (text, error) = encoding::decode(&found.read()?);
    let file = File::new(&found.path, &found.relative, text);
    let mut duplicates = Vec::new();
    let root = match (error, found.syntax) {
        (Some(error), _) => Err(error),
        (None, Syntax::Json) => json::parse(&file.text, &mut duplicates),
        (None, Syntax::Yaml) => yaml::parse(&file.text, &mut duplicates),
    };
    let root = root.map_err(|error| {
        let SyntaxError { span, message, help } = pasted::explain_fence(error, &file.text);
        Problem::error(&Place::new(&file, span), message).help(help)
    })?;
    Ok((SchemaSource { json: root.json, place: Place::new(&file, root.spans) }, duplicates))
}
