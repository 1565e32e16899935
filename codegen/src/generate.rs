//! The whole pipeline, from a directory to code: load, then compile each tool, then emit.

use std::path::Path;

use toolcast_runtime::Definitions;

use crate::compile::{CompiledTool, Spec, compile};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::emit::emit;
use crate::fallback::Fallback;
use crate::load::{Loaded, load};
use crate::lower::Index;
use crate::name::name_tools;
use crate::settings::Settings;

/// The code for a directory of tools.
#[derive(Debug, Clone)]
pub struct Generated {
    code: String,
    warnings: Diagnostics,
    fallbacks: Vec<Fallback>,
    specs: Vec<Spec>,
}

impl Generated {
    /// Rust items, to be included in any module of a crate that depends on `toolcast-runtime`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// What is doubtful in the schemas, but not wrong enough to stop the build.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The places that hold a `Value` or use the run-time checker.
    pub fn fallbacks(&self) -> &[Fallback] {
        &self.fallbacks
    }

    /// The names of the tools, sorted.
    pub fn tools(&self) -> impl ExactSizeIterator<Item = &str> {
        self.specs.iter().map(|spec| spec.name.as_str())
    }

    #[doc(hidden)]
    pub fn specs(&self) -> impl Iterator<Item = &Spec> {
        self.specs.iter()
    }
}

/// Enough for the deepest schemas that the limits allow, in a debug build. Unused pages cost nothing.
const STACK_BYTES: usize = 256 << 20;

pub(crate) fn generate(directory: &Path, settings: &Settings) -> Result<Generated, Diagnostics> {
    std::thread::scope(|scope| {
        match std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || run(directory, settings))
        {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            // Without threads, the caller's stack serves all but extreme schemas.
            Err(_) => run(directory, settings),
        }
    })
}

fn run(directory: &Path, settings: &Settings) -> Result<Generated, Diagnostics> {
    let mut problems = Vec::new();
    let loaded = load(directory, &|name| settings.wants(name), &mut problems);
    settings.check(&loaded.found, &mut problems);
    let index = Index::new(&loaded);
    let names = name_tools(&loaded.tools, &settings.tool_renames, &mut problems);
    let each = loaded.tools.iter().zip(names);
    let tools: Vec<CompiledTool> = each
        .filter_map(|(tool, name)| {
            compile(tool, &loaded.files[tool.file].path, name, &index, settings, &mut problems)
        })
        .collect();
    check_providers(&tools, &loaded, settings, &mut problems);
    if settings.deny_warnings {
        problems.iter_mut().for_each(|problem| problem.severity = Severity::Error);
    }
    if problems.iter().all(|problem| problem.severity == Severity::Warning) {
        match emit(&tools) {
            Ok(code) => {
                let fallbacks = tools.iter().flat_map(fallbacks).collect();
                let specs = tools.into_iter().map(|tool| tool.spec).collect();
                return Ok(Generated {
                    code,
                    warnings: Diagnostics::new(problems, &loaded.sources),
                    fallbacks,
                    specs,
                });
            }
            Err(fault) => problems.push(
                Problem::general(format!("the generator failed: {fault}"))
                    .help("this is a bug in toolcast"),
            ),
        }
    }
    Err(Diagnostics::new(problems, &loaded.sources))
}

fn fallbacks(tool: &CompiledTool) -> impl Iterator<Item = Fallback> {
    tool.shapes.fallbacks.iter().map(|(path, cause)| Fallback {
        tool: tool.spec.name.clone(),
        path: path.clone(),
        cause: *cause,
    })
}

/// Runs the rewriter that will make the definitions at run time, so that it cannot fail then.
fn check_providers(
    tools: &[CompiledTool],
    loaded: &Loaded,
    settings: &Settings,
    problems: &mut Vec<Problem>,
) {
    for &provider in &settings.providers {
        let builder = tools.iter().map(|tool| &tool.spec).fold(
            Definitions::builder(provider),
            |builder, spec| {
                builder.source(
                    &spec.name,
                    &spec.description,
                    &spec.schema,
                    spec.output_schema.as_deref(),
                    &spec.extra,
                )
            },
        );
        let Err(error) = builder.build() else { continue };
        for refusal in error.problems() {
            let message = refusal.to_string();
            let tool = loaded.tools.iter().find(|tool| Some(tool.name.as_str()) == refusal.tool());
            problems.push(match tool {
                Some(tool) => Problem::error(&tool.place, message)
                    .help("change the schema, or exclude the tool from this toolset"),
                None => Problem::general(message)
                    .help("exclude some tools, or divide them among toolsets"),
            });
        }
    }
}
