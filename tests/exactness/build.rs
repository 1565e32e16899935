//! Generates the toolsets under test: those in `schemas/`, and random ones under both readings.
//!
//! `TOOLCAST_SEED` is the seed of the first random schema, and `TOOLCAST_SCHEMAS` how many there are.

#[allow(unused_imports, reason = "the tests use the rest")]
mod random;

use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};
use toolcast_codegen::{Builder, Reading};

fn main() {
    let first = setting("TOOLCAST_SEED", 0);
    let seeds = first..first + setting("TOOLCAST_SCHEMAS", 60);
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    Builder::new("schemas/bad_input").name("bad_input").build();
    let random = write_tools(&out.join("random"), seeds.clone());
    for (name, reading) in [("strict", Reading::Strict), ("standard", Reading::Standard)] {
        let code = generate_random(Builder::new(&random).reading(reading), seeds.clone());
        fs::write(out.join(format!("random-{name}.rs")), code).expect("OUT_DIR is writable");
        // The cases are odd on purpose, so their warnings are not shown.
        let directory = format!("schemas/{name}");
        println!("cargo::rerun-if-changed={directory}");
        let cases = Builder::new(directory).reading(reading).generate();
        let cases = cases.unwrap_or_else(|diagnostics| panic!("{diagnostics}"));
        fs::write(out.join(format!("toolcast-{name}.rs")), cases.code())
            .expect("OUT_DIR is writable");
    }
}

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name)
        .map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

fn write_tools(directory: &Path, seeds: Range<u64>) -> PathBuf {
    if directory.exists() {
        fs::remove_dir_all(directory).expect("OUT_DIR is writable");
    }
    fs::create_dir(directory).expect("OUT_DIR is writable");
    for seed in seeds {
        let tool: Value = json!({"name": format!("s{seed}"), "inputSchema": random::schema(seed)});
        fs::write(directory.join(format!("s{seed}.json")), format!("{tool:#}"))
            .expect("OUT_DIR is writable");
    }
    directory.to_owned()
}

/// The toolset, then a `subjects!` call that lists its modules and the seeds that no call satisfies.
fn generate_random(builder: Builder, seeds: Range<u64>) -> String {
    let (generated, refused) = match builder.generate() {
        Ok(generated) => (generated, Vec::new()),
        Err(diagnostics) => {
            let report = diagnostics.to_string();
            // The line after the message names the file.
            let places: Vec<&str> = report
                .split("error: no call satisfies")
                .skip(1)
                .filter_map(|rest| rest.lines().nth(1))
                .collect();
            let is_refused =
                |seed: &u64| places.iter().any(|line| line.contains(&format!("s{seed}.json:")));
            let refused: Vec<u64> = seeds.clone().filter(is_refused).collect();
            let builder =
                refused.iter().fold(builder, |builder, seed| builder.exclude(&format!("s{seed}")));
            (builder.generate().unwrap_or_else(|diagnostics| panic!("{diagnostics}")), refused)
        }
    };
    let mut code = format!("{}\nsubjects!({refused:?}", generated.code());
    for seed in seeds.filter(|seed| !refused.contains(seed)) {
        write!(code, ", {seed} s{seed}").expect("a string grows");
    }
    code + ");\n"
}
