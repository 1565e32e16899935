//! Generates the benchmark's tools, the peers' structs for them, and two toolsets for name lookup.

use std::path::PathBuf;
use std::{env, fs, io};

const VERBS: [&str; 10] =
    ["get", "list", "create", "update", "delete", "search", "archive", "export", "watch", "sync"];
const OWNERS: [&str; 10] = [
    "",
    "team_",
    "user_",
    "org_",
    "project_",
    "shared_",
    "draft_",
    "repository_",
    "my_",
    "public_",
];
const THINGS: [&str; 10] =
    ["file", "issue", "comment", "label", "invoice", "calendar", "page", "key", "webhook", "alert"];

fn main() -> io::Result<()> {
    plain::build("schemas");

    let name = |n: usize| format!("{}_{}{}", VERBS[n % 10], OWNERS[n / 10 % 10], THINGS[n / 100]);
    // Every 111th name gives each word once, so both sets have the same mean length.
    for (toolset, step) in [("ten", 111), ("thousand", 1)] {
        let tools = (0..1000).step_by(step).map(|n| format!("{{\"name\":\"{}\"}}\n", name(n)));
        let tools: String = tools.collect();
        let directory = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join(toolset);
        fs::create_dir_all(&directory)?;
        fs::write(directory.join("tools.jsonl"), tools)?;
        // `build` would have Cargo watch a directory that this script writes on every run.
        let generated = toolcast_codegen::Builder::new(&directory).generate();
        let generated = generated.map_err(|problems| io::Error::other(problems.to_string()))?;
        fs::write(directory.with_extension("rs"), generated.code())?;
    }
    Ok(())
}
