//! Times toolcast beside its peers, and prints Markdown tables. `docs/performance.md` has the method.
#![deny(unsafe_code)]

mod build_cost;
mod chart;
mod data;
mod machine;
mod memory;
mod newtypes;
mod page;
mod report;
mod sections;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use report::Report;

#[allow(dead_code)]
mod tools {
    toolcast_runtime::include_tools!();
}

/// The same tools as serde structs.
mod plain {
    include!(concat!(env!("OUT_DIR"), "/plain.rs"));
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times toolcast beside its peers, and prints Markdown tables.
#[derive(Parser)]
struct Options {
    /// Run only these sections
    #[arg(long, value_delimiter = ',', value_name = "SECTIONS")]
    only: Vec<Section>,
    /// The seed of the generated calls
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many turns each contestant gets
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Also time a log of calls: one {"name": .., "arguments": ..} a line
    #[arg(long, value_name = "FILE", requires = "log_schemas", required_if_eq("only", "log"))]
    log: Option<PathBuf>,
    /// The tools that the log calls
    #[arg(long, value_name = "DIR", requires = "log")]
    log_schemas: Option<PathBuf>,
    /// Also measure what these tools cost to build, which takes minutes
    #[arg(long, value_name = "DIR", required_if_eq("only", "build"))]
    build_schemas: Option<PathBuf>,
    /// Put the tables and the chart into docs/performance.md
    #[arg(long)]
    write: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    Calls,
    Log,
    Paths,
    Shapes,
    Rejections,
    Run,
    Names,
    Sizes,
    // The cold build leaves the dependencies built for the next section.
    Cold,
    Build,
}

impl Section {
    /// `None` if the section needs a path that was not given, or is slow and was not asked for.
    fn run(self, options: &Options) -> Option<Result<Report>> {
        Some(match self {
            Self::Calls => sections::calls(options),
            Self::Log => {
                sections::log(options.log.as_ref()?, options.log_schemas.as_ref()?, options)
            }
            Self::Paths => sections::paths(options),
            Self::Shapes => sections::shapes(options),
            Self::Rejections => sections::rejections(options),
            Self::Run => sections::run(options),
            Self::Names => sections::names(options),
            Self::Sizes => sections::sizes(options),
            Self::Build => build_cost::against_typify(options.build_schemas.as_ref()?),
            Self::Cold if options.only.is_empty() && options.build_schemas.is_none() => {
                return None;
            }
            Self::Cold => build_cost::cold(),
        })
    }
}

/// The benchmark's own directory.
fn home() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// An absolute path to something that exists.
fn existing(path: &Path) -> Result<PathBuf> {
    Ok(path.canonicalize().map_err(|error| format!("{}: {error}", path.display()))?)
}

fn main() -> ExitCode {
    build_cost::wrap_rustc().unwrap_or_else(|| run(&Options::parse())).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run(options: &Options) -> Result<ExitCode> {
    if cfg!(debug_assertions) {
        return Err("a debug build's times mean nothing: use `cargo run --release`".into());
    }
    for path in [&options.log, &options.log_schemas, &options.build_schemas].into_iter().flatten() {
        existing(path)?;
    }
    let show = |name: &str, markdown: &str| {
        println!("## {name}\n\n{markdown}");
        if options.write { page::replace(name, markdown) } else { Ok(()) }
    };
    show("machine", &machine::describe())?;

    let mut targets = Vec::new();
    let wanted = |section: &&Section| options.only.is_empty() || options.only.contains(section);
    for section in Section::value_variants().iter().filter(wanted) {
        let (Some(report), Some(name)) = (section.run(options), section.to_possible_value()) else {
            continue;
        };
        let report = report?;
        show(name.get_name(), &report.markdown)?;
        targets.extend(report.targets);
    }

    let missed: Vec<_> = targets.iter().filter(|target| !target.holds).collect();
    println!("{} of {} targets hold.", targets.len() - missed.len(), targets.len());
    for target in missed {
        println!("- {}: {}", target.subject, target.verdict);
    }
    Ok(ExitCode::SUCCESS)
}
