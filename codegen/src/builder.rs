//! The options as users set them, and the build script's side: Cargo directives and `OUT_DIR`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toolcast_compile::definitions::Provider;

use crate::generate::generate;
use crate::mapping::{Mapping, Subject};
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

    /// Leaves a tool out, without checking its schema. Its file must still parse. It wins over `include`.
    pub fn exclude(mut self, tool: &str) -> Self {
        self.settings.excluded.push(tool.to_owned());
        self
    }

    /// Makes every optional member a plain `Option`, whatever its default.
    pub fn keep_optional(mut self) -> Self {
        self.settings.keep_all_optional = true;
        self
    }

    /// As [`keep_optional`](Self::keep_optional) for one tool, such as one that updates a record.
    pub fn keep_optional_for(mut self, tool: &str) -> Self {
        self.settings.keep_optional.push(tool.to_owned());
        self
    }

    /// Generates the typed view that `Live::partial` gives while a call to `tool` is being written.
    pub fn partial(mut self, tool: &str) -> Self {
        self.settings.partial.push(tool.to_owned());
        self
    }

    /// As [`partial`](Self::partial), for every tool.
    pub fn partial_all(mut self) -> Self {
        self.settings.all_partial = true;
        self
    }

    /// Makes `tool` the schema of an agent's answer, and no tool to run. Handlers have no method for it, and it
    /// is not in `Tool::ALL`, so it is not offered or served. Its types and its variants are generated as for any tool.
    pub fn answer(mut self, tool: &str) -> Self {
        self.settings.answers.push(tool.to_owned());
        self
    }

    /// Makes warnings errors. Cargo hides the warnings of git and registry dependencies.
    ///
    /// Two stay warnings: the advice to raise `recursion_limit`, and that `Tool::schema()` is too
    /// long to be exact.
    pub fn deny_warnings(mut self) -> Self {
        self.settings.deny_warnings = true;
        self
    }

    /// Fails the build if a tool cannot be written as `provider` accepts it.
    #[inline]
    pub fn provider(mut self, provider: Provider) -> Self {
        self.settings.providers.push((provider, |request| request.build().err()));
        self
    }

    /// Derives a trait, given by its path, on every type in the tools' modules that lacks it.
    ///
    /// The trait must hold for every field, so put `Eq` or `Hash` on single types if there is an `f64`. A
    /// shared type gets what all its tools ask for, and a mapped type gets nothing.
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
    ///
    /// | Without it | The name |
    /// |---|---|
    /// | A dotted definition | `io.k8s.v1.PodSpec` gives `PodSpec`, unless another ends the same |
    /// | A member named like its parent | `text.text` gives `TextValue` |
    /// | Names that clash | Say how each is written (`V1mLower`, `V1mUpper`) or where it is (`ParcelItem`, `OutputAddress`) |
    /// | Failing that | A digest (`ObjectX3f2b`) of members, constants, patterns and bounds, 32 types deep, in any order |
    /// | Branches that differ only in run-time checks | A number (`ObjectX3f2bn1`), which any edit to the tool's schemas changes. A `title` gives a lasting name |
    pub fn rename_type(mut self, tool: &str, from: &str, to: &str) -> Self {
        self.settings.type_renames.push(ForType {
            tool: tool.to_owned(),
            name: from.to_owned(),
            value: to.to_owned(),
        });
        self
    }

    /// Uses the type at `path`, such as `uuid::Uuid`, for every string or number of this `format`.
    ///
    /// The schema is still enforced first. The type then reads the value with `Deserialize`, and a
    /// refusal is a fault at that place. It must also be `Serialize`, `Debug`, `Clone`, `PartialEq`,
    /// `Send` and `Sync`.
    ///
    /// - Rust's numbers, `bool`, `char`, `String` and `Vec` go only where the schema allows their JSON type,
    ///   and the eleven asserted formats only on strings.
    /// - Where a union's branches overlap, a value that the type refuses goes to the next that takes it.
    /// - `42.0` is read as `42`. Under `number` an integer type gets all 64 bits, unless there is a
    ///   `multipleOf`, or a bound that is exclusive or not whole. So does `u64` under an `integer` with a
    ///   minimum of 0 or more and no maximum.
    /// - A member is an `Option` if its default would give a mapped type a value, unless that is an integer
    ///   type that holds it.
    /// - A tuple cannot hold a mapped type beside a plain `number`. Map that to `toolcast_runtime::Number`,
    ///   or map the whole tuple.
    pub fn map_format(self, format: &str, path: &str) -> Self {
        self.map(Subject::Format(format.to_owned()), path)
    }

    /// As [`map_format`](Self::map_format), wherever `$ref` leads to the definition called `name`.
    pub fn map_definition(self, name: &str, path: &str) -> Self {
        self.map(Subject::Definition(name.to_owned()), path)
    }

    /// As [`map_format`](Self::map_format), for one place in the arguments of `tool`, which is `*`
    /// for every tool that has the place.
    ///
    /// `pointer` is a JSON pointer with `*` for any item or undeclared member, such as `/rows/*/id`.
    /// A place in the output starts with `output:`.
    ///
    /// A place inside a definition stands for all that tool's uses of it.
    pub fn map_place(self, tool: &str, pointer: &str, path: &str) -> Self {
        self.map(Subject::Place { tool: tool.to_owned(), pointer: pointer.to_owned() }, path)
    }

    fn map(mut self, subject: Subject, path: &str) -> Self {
        self.settings.mappings.push(Mapping { subject, path: path.to_owned() });
        self
    }

    /// Lets a handler leave methods out. Their calls go to one method, `fallback`, which it must have. For a
    /// tool with an output schema, its reply must be one JSON part that passes the schema.
    pub fn handler_fallback(mut self) -> Self {
        self.settings.handler_fallback = true;
        self
    }

    /// Gives the code, and prints and writes nothing.
    ///
    /// # Errors
    /// Every problem in the files and the options, warnings included.
    pub fn generate(&self) -> Result<Generated, Diagnostics> {
        generate(&self.directory, &self.settings, &mut Vec::new())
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
        watch(&self.directory)?;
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
        let mut links = Vec::new();
        let generated = generate(&self.directory, &self.settings, &mut links);
        // In a directory, Cargo passes over a link whose target has gone. On its own, it counts as changed.
        links.iter().try_for_each(|link| watch(link))?;
        let generated = match generated {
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

fn watch(path: &Path) -> Result<(), String> {
    let text = path.to_str().filter(|text| !text.contains(['\n', '\r']));
    let text =
        text.ok_or_else(|| format!("Cargo cannot watch {path:?}: use a path of plain text"))?;
    println!("cargo::rerun-if-changed={text}");
    Ok(())
}
