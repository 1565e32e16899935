//! The whole pipeline, from a directory to code: load, lower, compile each tool, share, and emit.

use std::path::{Path, PathBuf};

use toolcast_compile::definitions::{Request, Source};
use toolcast_core::slim::Collect;

use crate::analysis::Schemas;
use crate::compile::{CompiledTool, Spec, compile};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::emit::{FALLBACK_METHOD, Toolset, emit};
use crate::fallback::Fallback;
use crate::lowering::lower;
use crate::name::name_tools;
use crate::rules::{Table, tables};
use crate::settings::Settings;
use crate::share::share;
use crate::source::{Loaded, ToolSource, load};

/// The code for a directory of tools.
#[derive(Debug, Clone)]
pub struct Generated {
    code: String,
    warnings: Diagnostics,
    fallbacks: Vec<Fallback>,
    specs: Vec<(Spec, Table)>,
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
        self.specs.iter().map(|(spec, _)| spec.name.as_str())
    }

    #[doc(hidden)]
    pub fn specs(&self) -> impl Iterator<Item = &(Spec, Table)> {
        self.specs.iter()
    }
}

/// Enough for the deepest schemas that the limits allow, in a debug build. Unused pages cost nothing.
const STACK_BYTES: usize = 256 << 20;

/// `links` gets the symbolic links under the directory, whatever the outcome.
pub(crate) fn generate(
    directory: &Path,
    settings: &Settings,
    links: &mut Vec<PathBuf>,
) -> Result<Generated, Diagnostics> {
    let work = || {
        let mut problems = Vec::new();
        let loaded = load(directory, &|name| settings.wants(name), &mut problems);
        (run(&loaded, settings, problems), loaded.links)
    };
    let outcome;
    (outcome, *links) = std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            // Without threads, the caller's stack serves all but extreme schemas.
            Err(_) => work(),
        }
    });
    outcome
}

fn run(
    loaded: &Loaded,
    settings: &Settings,
    mut problems: Vec<Problem>,
) -> Result<Generated, Diagnostics> {
    let (mut tools, schemas) = compile_all(loaded, settings, &mut problems);
    check_providers(&tools, loaded, settings, &mut problems);
    if settings.deny_warnings {
        problems.iter_mut().for_each(|problem| problem.severity = Severity::Error);
    }
    if problems.iter().any(Problem::is_error) {
        return Err(Diagnostics::new(problems));
    }
    // Nothing here can see that a crate has taken this advice, so it is never an error.
    problems.extend(recursion_warning(&tools, loaded));
    // Nor is this, since calls are checked exactly all the same.
    problems.extend(tools.iter().zip(&loaded.tools).filter_map(looser_warning));
    let shared = share(&mut tools, &schemas);
    let tables = tables(&tools, &shared, &schemas);
    match emit(&Toolset { tools: &tools, shared: &shared, tables: &tables, settings }) {
        Ok(code) => Ok(Generated {
            code,
            warnings: Diagnostics::new(problems),
            fallbacks: tools.iter().flat_map(|tool| tool.shapes.fallbacks.clone()).collect_vec(),
            specs: tools.into_iter().map(|tool| tool.spec).zip(tables).collect_vec(),
        }),
        Err(fault) => {
            let problem = Problem::general(format!("the generator failed: {fault}"));
            problems.push(problem.help("this is a bug in toolcast"));
            Err(Diagnostics::new(problems))
        }
    }
}

/// The tools that have no error, and their graph.
fn compile_all(
    loaded: &Loaded,
    settings: &Settings,
    problems: &mut Vec<Problem>,
) -> (Vec<CompiledTool>, Schemas) {
    settings.check(&loaded.found, problems);
    let (graph, roots, places) = lower(loaded, settings.reading, problems);
    let mut schemas = Schemas::new(graph);
    let names = name_tools(&loaded.tools, &settings.tool_renames, problems);
    let mut tools = Vec::new();
    for ((tool, name), roots) in loaded.tools.iter().zip(names).zip(roots) {
        if settings.handler_fallback
            && !settings.is_answer(&tool.name)
            && name.module == FALLBACK_METHOD
        {
            let message = format!("the method for {:?} would be the handler's fallback", tool.name);
            problems.push(
                Problem::error(&tool.place, message).help("give it another with `rename_tool`"),
            );
        }
        let Some(roots) = roots else { continue };
        tools.extend(compile(tool, name, roots, &mut schemas, &places, settings, problems));
    }
    // A tool with an error may be where a mapping applies.
    if !problems.iter().any(Problem::is_error) {
        let outcomes = tools.iter().map(|tool| &tool.shapes.outcomes).collect_vec();
        settings.check_mappings(&outcomes, problems);
    }
    (tools, schemas)
}

/// `tools` are all that were loaded.
fn recursion_warning(tools: &[CompiledTool], loaded: &Loaded) -> Option<Problem> {
    let limits = tools.iter().zip(&loaded.tools);
    let limits = limits.filter_map(|(tool, source)| Some((tool.shapes.recursion_limit()?, source)));
    let (limit, tool) = limits.max_by_key(|(limit, _)| *limit)?;
    let message = format!(
        "the types of {:?} lie too deep within each other for the compiler's default limit",
        tool.name
    );
    let help = format!(
        "start the crate, and any that handles its calls, with #![recursion_limit = \"{limit}\"]"
    );
    Some(Problem::warning(&tool.place, message).help(help))
}

fn looser_warning((tool, source): (&CompiledTool, &ToolSource)) -> Option<Problem> {
    tool.exact.as_ref().filter(|it| toolcast_compile::exact::is_looser(it))?;
    let message = format!(
        "`Tool::schema()` of {:?} accepts some undeclared keys that the tool refuses, \
         since the exact conditions for them are too long to print",
        source.name
    );
    let help = "declare each nested object's keys in one place, or set its `additionalProperties`";
    Some(Problem::warning(&source.place, message).help(help))
}

/// Runs the rewriter that will make the definitions at run time, so that it cannot fail then.
fn check_providers(
    tools: &[CompiledTool],
    loaded: &Loaded,
    settings: &Settings,
    problems: &mut Vec<Problem>,
) {
    for &(provider, check) in &settings.providers {
        let source = |spec: &Spec| {
            let (schema, output) = (spec.schema.clone(), spec.output_schema.clone());
            Source::new(&spec.name, &spec.description, schema, output, &spec.extra)
        };
        let offered = tools.iter().filter(|tool| !tool.is_answer);
        let sources = offered.map(|tool| source(&tool.spec)).collect_vec();
        let Some(error) = check(Request { sources, ..Request::new(provider) }) else { continue };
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
