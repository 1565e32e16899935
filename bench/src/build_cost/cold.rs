//! The first build of a package with one tool, and how much of it is there for typify.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, ExitCode};
use std::{env, fs};

use serde_json::json;

use super::clock;
use super::consumer::Consumer;
use crate::Result;
use crate::report::{row, table};

/// Names the file in which each run of rustc notes its crate and its processor time.
const LEDGER: &str = "TOOLCAST_BENCH_LEDGER";

pub fn cold() -> Result<String> {
    let consumer = Consumer::new("toolcast")?;
    let tool = crate::tools::Tool::from_name("find_notes").ok_or("`find_notes` has gone")?;
    let schema: serde_json::Value = serde_json::from_str(tool.schema())?;
    consumer.set_tools(&[json!({"name": "find_notes", "inputSchema": schema})])?;
    consumer.output(&mut consumer.cargo(&["fetch"]))?;
    let all = crates(&consumer, &["--edges", "normal,build"])?;
    let runtime = crates(&consumer, &["--edges", "normal,build", "--package", "toolcast-runtime"])?;
    // The generator names schemars only to speak to typify.
    let others = crates(
        &consumer,
        &["--edges", "normal,build", "--prune", "typify", "--prune", "schemars"],
    )?;
    let typify = &all - &others;

    if Consumer::target().exists() {
        fs::remove_dir_all(Consumer::target())?;
    }
    let ledger = Consumer::target().with_file_name("ledger.txt");
    fs::write(&ledger, "")?;
    let mut build = consumer.cargo(&["build"]);
    let cost =
        consumer.time(build.env("RUSTC_WRAPPER", env::current_exe()?).env(LEDGER, &ledger))?;

    let ledger = fs::read_to_string(ledger)?;
    let part = |name: &str, crates: &BTreeSet<String>| {
        let entries = ledger.lines().filter_map(|line| line.split_once('\t'));
        let entries = entries.filter(|(name, _)| crates.contains(*name));
        let cpu: f64 = entries.filter_map(|(_, seconds)| seconds.parse::<f64>().ok()).sum();
        row![name, crates.len(), format!("{cpu:.1}"), format!("{:.0}%", 100.0 * cpu / cost.cpu)]
    };
    let table = table(&[
        row!["Cold debug build", "Crates", "CPU seconds", "Share"],
        part("toolcast-runtime and its dependencies", &runtime),
        part("typify, and what only it needs", &typify),
        part("the rest of toolcast-codegen", &(&others - &runtime)),
        row!["all, with Cargo and build scripts", all.len(), format!("{:.1}", cost.cpu), "100%"],
    ]);
    Ok(format!("{table}\nBy the clock it took {:.0} seconds.\n", cost.wall))
}

/// The dependencies that `cargo tree` lists, each as `name vVERSION`.
fn crates(consumer: &Consumer, arguments: &[&str]) -> Result<BTreeSet<String>> {
    let tree = consumer.output(consumer.cargo(&["tree", "--prefix", "none"]).args(arguments))?;
    let crates = tree.lines().filter_map(|line| line.split(" (").next());
    Ok(crates.filter(|name| !name.starts_with("uses-")).map(str::to_owned).collect())
}

/// During the cold build Cargo runs this program in place of rustc. `None` at any other time.
pub fn wrap_rustc() -> Option<Result<ExitCode>> {
    let (ledger, rustc) = (env::var_os(LEDGER)?, env::args_os().nth(1)?);
    let run = || {
        let (status, cost) = clock::time(Command::new(rustc).args(env::args_os().skip(2)))?;
        let [name, version] =
            ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|it| env::var(it).unwrap_or_default());
        let entry = format!("{name} v{version}\t{}\n", cost.cpu);
        fs::File::options().append(true).open(ledger)?.write_all(entry.as_bytes())?;
        Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    };
    Some(run())
}
