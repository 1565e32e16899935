//! A package that uses a generator as its users do, made from a folder of `consumers/`.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use super::clock::{self, Cost};
use crate::{Result, home};

pub struct Consumer {
    folder: PathBuf,
}

impl Consumer {
    pub fn new(generator: &str) -> Result<Self> {
        let template = home().join("consumers").join(generator);
        let folder = home().join("target/consumers").join(generator);
        fs::create_dir_all(folder.join("schemas"))?;
        let manifest = format!(
            "[package]\nname = \"uses-{generator}\"\nedition = \"2024\"\n\n[workspace]\n\n{}",
            fs::read_to_string(template.join("manifest.toml"))?
        );
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(home().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        for file in fs::read_dir(template)? {
            let file = file?;
            fs::copy(file.path(), folder.join(file.file_name()))?;
        }
        Ok(Self { folder })
    }

    /// Writes the tools, which makes the next build generate and compile them afresh.
    pub fn set_tools(&self, tools: &[Value]) -> Result<()> {
        Ok(fs::write(self.folder.join("schemas/tools.json"), serde_json::to_string(tools)?)?)
    }

    /// All consumers build here, so that they share the crates that they have in common.
    pub fn target() -> PathBuf {
        home().join("target/consumers/target")
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).arg("--quiet").current_dir(&self.folder);
        // A cache would make a repeated build cheaper than the first.
        command.env("CARGO_INCREMENTAL", "0").env("RUSTC_WRAPPER", "");
        command.env("CARGO_TARGET_DIR", Self::target());
        // Otherwise rustup obeys a toolchain file that a dependency was published with.
        command.envs(option_env!("RUSTUP_TOOLCHAIN").map(|name| ("RUSTUP_TOOLCHAIN", name)));
        command
    }

    pub fn output(&self, command: &mut Command) -> Result<String> {
        let output = command.stderr(Stdio::inherit()).output()?;
        if !output.status.success() {
            return Err(self.failure());
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    pub fn time(&self, command: &mut Command) -> Result<Cost> {
        let (status, cost) = clock::time(command)?;
        if status.success() { Ok(cost) } else { Err(self.failure()) }
    }

    fn failure(&self) -> Box<dyn std::error::Error> {
        format!("Cargo failed in {}", self.folder.display()).into()
    }
}
