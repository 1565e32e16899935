//! Times toolcast beside its peers, and prints Markdown tables. `docs/performance.md` has the method.
#![deny(unsafe_code)]

mod build_cost;
mod chart;
mod data;
mod machine;
mod memory;
mod page;
mod report;
mod sections;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

include!(concat!(env!("OUT_DIR"), "/modules.rs"));

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times toolcast beside its peers, and prints Markdown tables.
#[derive(Parser)]
struct Options {
    /// A toolset to time: its column's title, a folder of tool files, and a log with one
    /// {"name": .., "arguments": ..} a line. May be repeated
    #[arg(long, num_args = 3, value_names = ["TITLE", "DIR", "LOG"])]
    toolset: Vec<String>,
    /// Run only these sections
    #[arg(long, value_delimiter = ',', value_name = "SECTIONS")]
    only: Vec<Section>,
    /// The seed of the generated calls
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many turns each contestant gets
    #[arg(long, default_value_t = 20, default_value_if("check", "true", "1"), value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Also measure what these tools cost to build, which takes minutes
    #[arg(long, value_name = "DIR", required_if_eq("only", "build"))]
    build_schemas: Option<PathBuf>,
    /// Put the figures into docs/performance.md and the README
    #[arg(long)]
    write: bool,
    /// Test the benchmark: run one round, in any profile, and fail if a call is left out
    #[arg(long, conflicts_with = "write")]
    check: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    Toolsets,
    Calls,
    Sizes,
    Agent,
    // The cold build leaves the dependencies built for the next section.
    Cold,
    Build,
}

impl Section {
    /// `None` if the section needs a path that was not given, or is slow and was not asked for.
    fn run(self, options: &Options) -> Option<Result<String>> {
        Some(match self {
            Self::Toolsets => sections::toolsets(options),
            Self::Calls => sections::calls(options),
            Self::Sizes => sections::sizes(options),
            Self::Agent => sections::agent(options),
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
    if cfg!(debug_assertions) && !options.check {
        return Err("a debug build's times mean nothing: use `cargo run --release`".into());
    }
    options.build_schemas.as_deref().map(existing).transpose()?;
    let wanted = |section: &&Section| options.only.is_empty() || options.only.contains(section);
    if options.write && wanted(&&Section::Toolsets) && options.toolset.is_empty() {
        return Err(
            "the page leads with real tools: give --toolset, or other sections with --only".into(),
        );
    }
    let show = |name: &str, markdown: &str| {
        println!("## {name}\n\n{markdown}");
        let block = format!("\n\n{markdown}\n");
        if options.write { page::replace("docs/performance.md", name, &block) } else { Ok(()) }
    };
    for section in Section::value_variants().iter().filter(wanted) {
        if let (Some(markdown), Some(name)) = (section.run(options), section.to_possible_value()) {
            show(name.get_name(), &markdown?)?;
        }
    }
    show("machine", &machine::describe())?;
    Ok(ExitCode::SUCCESS)
}
