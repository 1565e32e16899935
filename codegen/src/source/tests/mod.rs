//! Loads small directories that are written for each test.

mod files;
mod foreign;
mod mistakes;
mod parameters;
mod shapes;

use std::fs;

use tempfile::TempDir;

use super::{Loaded, load};
use crate::diagnostic::{Diagnostics, Problem};

/// A loaded directory, in which the tool `excluded` is not wanted.
pub(crate) struct Run {
    directory: TempDir,
    pub loaded: Loaded,
    pub problems: Vec<Problem>,
}

impl Run {
    pub fn new(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let directory = TempDir::new().unwrap();
        for (name, contents) in files {
            let path = directory.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        Self::of(directory)
    }

    fn of(directory: TempDir) -> Self {
        let mut problems = Vec::new();
        let loaded = load(directory.path(), &|name| name != "excluded", &mut problems);
        Self { directory, loaded, problems }
    }

    /// Text that was rendered from this run, as if the directory were `schemas`.
    pub fn portable(&self, text: &str) -> String {
        let prefix = self.directory.path().join("");
        text.replace(prefix.to_str().unwrap(), "schemas/")
    }

    pub fn show(&self, problems: Vec<Problem>) -> String {
        self.portable(&Diagnostics::new(problems).to_string())
    }

    fn report(&self) -> String {
        self.show(self.problems.clone())
    }

    #[track_caller]
    pub fn clean(self) -> Self {
        assert_eq!(self.report(), "");
        self
    }

    fn names(&self) -> Vec<&str> {
        self.loaded.tools.iter().map(|tool| tool.name.as_str()).collect()
    }

    /// The only tool's input schema.
    #[track_caller]
    fn input(&self) -> String {
        assert_eq!(self.loaded.tools.len(), 1, "{}", self.report());
        self.loaded.tools[0].input.json.to_string()
    }
}

/// Loads one JSON file that has nothing wrong with it.
#[track_caller]
fn clean(text: &str) -> Run {
    Run::new(&[("tool.json", text)]).clean()
}
