//! The options as users set them, and the build script's side: Cargo directives and `OUT_DIR`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toolcast_runtime::Provider;

use crate::generate::generate;
use crate::settings::{ForType, Settings};
use crate::{Diagnostics, Generated, Reading};

/// Generates code for the tool files in one directory.
///
/// ```no_run
/// use toolcast_codegen::{Builder, Provider};
///
/// Builder::new("schemas")
///     .provider(Provider::Anthropic)
///     .keep_optional_for("update_issue")
///     .rename_type("search", "FiltersStatus", "Status")
///     .build();
/// ```
///
/// Options name a tool as the model calls it. One that names no tool or type is an error.
#[derive(Debug, Clone)]
#[must_use = "nothing is generated until `build` or `generate` is called"]
pub struct Builder {
    directory: PathBuf,
    name: String,
    settings: Settings,
}

impl Builder {
    /// Reads every tool file under `directory`, which in a build script is relative to the package.
    pub fn new(directory: impl AsRef<Path>) -> Self {
        Self {
            directory: directory.as_ref().to_owned(),
            name: "tools".to_owned(),
            settings: Settings::default(),
        }
    }

    /// Names this toolset, for a crate that has several: `include_tools!("name")` then includes it.
    pub fn name(mut self, name: &str) -> Self {
        name.clone_into(&mut self.name);
        self
    }

    /// How schemas are read. The default is [`Reading::Strict`].
    pub fn reading(mut self, reading: Reading) -> Self {
        self.settings.reading = reading;
        self
    }

    /// Generates only the tools that are named this way.
    pub fn include(mut self, tool: &str) -> Self {
        self.settings.included.push(tool.to_owned());
        self
    }

    /// Leaves a tool out, without checking its schema.
    pub fn exclude(mut self, tool: &str) -> Self {
        self.settings.excluded.push(tool.to_owned());
        self
    }

    /// Keeps every optional member an `Option`, instead of filling in its default.
    pub fn keep_optional(mut self) -> Self {
        self.settings.keep_all_optional = true;
        self
    }

    /// As [`keep_optional`](Self::keep_optional) for one tool, such as one that updates a record.
    pub fn keep_optional_for(mut self, tool: &str) -> Self {
        self.settings.keep_optional.push(tool.to_owned());
        self
    }

    /// Makes every warning an error. Cargo hides the warnings of git and registry dependencies.
    pub fn deny_warnings(mut self) -> Self {
        self.settings.deny_warnings = true;
        self
    }

    /// Fails the build if a tool cannot be written as `provider` accepts it.
    pub fn provider(mut self, provider: Provider) -> Self {
        self.settings.providers.push(provider);
        self
    }

    /// Derives a trait, given by its path, on every type in the tools' modules that lacks it.
    pub fn derive(mut self, path: &str) -> Self {
        self.settings.derives.push(path.to_owned());
        self
    }

    /// Puts an attribute, such as `#[non_exhaustive]`, on every type in the tools' modules.
    pub fn attribute(mut self, attribute: &str) -> Self {
        self.settings.attributes.push(attribute.to_owned());
        self
    }

    /// Puts an attribute, such as `#[derive(Eq)]`, on one type, named as it is after any renaming.
    pub fn type_attribute(mut self, tool: &str, type_name: &str, attribute: &str) -> Self {
        let option = ForType {
            tool: tool.to_owned(),
            name: type_name.to_owned(),
            value: attribute.to_owned(),
        };
        self.settings.type_attributes.push(option);
        self
    }

    /// Names a tool's module, variants and handler method after `identifier`. The model's name for it stays.
    pub fn rename_tool(mut self, tool: &str, identifier: &str) -> Self {
        self.settings.tool_renames.push((tool.to_owned(), identifier.to_owned()));
        self
    }

    /// Renames one of a tool's nested types. The names of other types stay.
    pub fn rename_type(mut self, tool: &str, from: &str, to: &str) -> Self {
        self.settings.type_renames.push(ForType {
            tool: tool.to_owned(),
            name: from.to_owned(),
            value: to.to_owned(),
        });
        self
    }

    /// Gives the code, and prints and writes nothing.
    ///
    /// # Errors
    /// Every problem in the files and the options, warnings included.
    pub fn generate(&self) -> Result<Generated, Diagnostics> {
        generate(&self.directory, &self.settings)
    }

    /// For build scripts: writes the code to `OUT_DIR` for `include_tools!`, and has Cargo run the
    /// script again when the directory changes. Problems are reported to Cargo, and errors fail the build.
    pub fn build(&self) {
        if let Err(message) = self.try_build() {
            println!("cargo::error={message}");
        }
    }

    /// The error is one line.
    fn try_build(&self) -> Result<(), String> {
        let directory = self.directory.to_str().filter(|path| !path.contains(['\n', '\r']));
        let directory = directory.ok_or_else(|| {
            format!("Cargo cannot watch {:?}: use a path of plain text", self.directory)
        })?;
        println!("cargo::rerun-if-changed={directory}");
        if self.name.is_empty()
            || !self
                .name
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter))
        {
            return Err(format!(
                "{:?} cannot name a toolset: use letters, digits, `_` and `-`",
                self.name
            ));
        }
        let out_dir = env::var_os("OUT_DIR")
            .ok_or("`build` is for build scripts, which have OUT_DIR; elsewhere use `generate`")?;
        let generated = match self.generate() {
            Ok(generated) => generated,
            Err(diagnostics) => {
                print!("{}", diagnostics.cargo_directives());
                return Ok(());
            }
        };
        print!("{}", generated.warnings().cargo_directives());
        let path = Path::new(&out_dir).join(format!("toolcast-{}.rs", self.name));
        if fs::read(&path).is_ok_and(|old| old == generated.code().as_bytes()) {
            return Ok(());
        }
        fs::write(&path, generated.code())
            .map_err(|error| format!("cannot write {path:?}: {error}"))
    }
}
