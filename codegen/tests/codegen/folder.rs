//! A temporary project folder with a `schemas` directory.

use std::fs;
use std::path::{MAIN_SEPARATOR, PathBuf};

use tempfile::TempDir;
use toolcast_codegen::Builder;

pub const TIDE: &str = r#"{
  "name": "get_tide",
  "inputSchema": {
    "type": "object",
    "properties": {
      "port": { "type": "string", "minLength": 1 },
      "days": { "type": "integer", "default": 1 },
      "unit": { "enum": ["metres", "feet"] }
    },
    "required": ["port"]
  }
}"#;

pub const PING: &str = "name: ping\ndescription: Answers at once.\n";

pub struct Folder(TempDir);

impl Folder {
    /// Each file's path is relative to `schemas`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("schemas")).unwrap();
        for (path, text) in files {
            folder.write(&format!("schemas/{path}"), text);
        }
        folder
    }

    /// Holds the tool `tool`, with these members under `properties`.
    pub fn with_properties(members: &str) -> Self {
        let schema = format!("{{\"type\": \"object\", \"properties\": {{\n{members}\n}}}}");
        Self::new(&[("tool.json", &schema)])
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn builder(&self) -> Builder {
        Builder::new(self.path("schemas"))
    }

    /// The diagnostics of a run that must fail.
    pub fn errors(&self, options: impl FnOnce(Builder) -> Builder) -> String {
        match options(self.builder()).generate() {
            Ok(generated) => panic!("it built, with {:?}", generated.warnings()),
            Err(diagnostics) => self.shorten(&diagnostics.to_string()),
        }
    }

    /// The diagnostics of a run that must succeed.
    pub fn warnings(&self) -> String {
        self.shorten(&self.builder().generate().unwrap().warnings().to_string())
    }

    /// Gives paths as a build script would see them on Unix.
    fn shorten(&self, text: &str) -> String {
        let schemas = self.path("schemas").display().to_string();
        text.replace(&format!("{schemas}{MAIN_SEPARATOR}"), "schemas/").replace(&schemas, "schemas")
    }
}
