//! Starts the programs that time a section in a build of their own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Result, data, home};

/// Builds and runs the package in `folder`, with the profile of this program.
pub fn program(folder: &str, log: &Path, rounds: u32) -> Command {
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--profile", profile, "--manifest-path", &format!("{folder}/Cargo.toml")]);
    command.arg("--").arg(log).arg(rounds.to_string());
    command.current_dir(home()).stderr(Stdio::inherit());
    command
}

/// Writes a log of calls to the benchmark's own tools.
pub fn own_log(seed: u64) -> Result<PathBuf> {
    let file = home().join("target/calls.jsonl");
    fs::create_dir_all(home().join("target"))?;
    fs::write(&file, data::log(seed))?;
    Ok(file)
}
