//! Generates the toolsets under test: those in `schemas/`, and random ones under both readings.
//!
//! `TOOLCAST_SEED` is the seed of the first random schema, and `TOOLCAST_SCHEMAS` how many there are.

#[allow(unused_imports, reason = "the tests use the rest")]
mod random;
#[path = "schemas/wide.rs"]
mod wide;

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
    let wide = out.join("wide");
    fs::create_dir_all(&wide).expect("OUT_DIR is writable");
    fs::write(wide.join("tools.json"), wide::tools().to_string()).expect("OUT_DIR is writable");
    let wide = Builder::new(wide).generate().unwrap_or_else(|diagnostics| panic!("{diagnostics}"));
    fs::write(out.join("toolcast-wide.rs"), wide.code()).expect("OUT_DIR is writable");
    let random = write_tools(&out.join("random"), seeds.clone());
    // The structs of a small toolset have loops of their own.
    let few = first..seeds.end.min(first + 12);
    let code = generate_random(
        Builder::new(write_tools(&out.join("few"), few.clone())).partial_all(),
        few,
    );
    fs::write(out.join("random-few.rs"), code).expect("OUT_DIR is writable");
    for (name, reading) in [("strict", Reading::Strict), ("standard", Reading::Standard)] {
        let code =
            generate_random(Builder::new(&random).reading(reading).partial_all(), seeds.clone());
        fs::write(out.join(format!("random-{name}.rs")), code).expect("OUT_DIR is writable");
        // The cases are odd on purpose, so their warnings are not shown.
        let directory = format!("schemas/{name}");
        println!("cargo::rerun-if-changed={directory}");
        let cases = Builder::new(directory).reading(reading).partial_all().generate();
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
///
/// A few schemas have a keyword beside another type, which the strict reading refuses. They are left out.
fn generate_random(builder: Builder, seeds: Range<u64>) -> String {
    let (generated, refused, misfits) = match builder.generate() {
        Ok(generated) => (generated, Vec::new(), Vec::new()),
        Err(diagnostics) => {
            let report = diagnostics.to_string();
            let refused = seeds_with_error(&report, "no call satisfies", seeds.clone());
            let misfits = seeds_with_error(&report, "so it is not enforced on a", seeds.clone());
            let builder = (refused.iter().chain(&misfits))
                .fold(builder, |builder, seed| builder.exclude(&format!("s{seed}")));
            let generated = builder.generate();
            (generated.unwrap_or_else(|diagnostics| panic!("{diagnostics}")), refused, misfits)
        }
    };
    assert!(misfits.len() <= 1 + seeds.clone().count() / 6, "too many are left out: {misfits:?}");
    let mut code = format!("{}\nsubjects!({refused:?}", generated.code());
    for seed in seeds.filter(|seed| !refused.contains(seed) && !misfits.contains(seed)) {
        write!(code, ", {seed} s{seed}").expect("a string grows");
    }
    code + ");\n"
}

fn seeds_with_error(report: &str, message: &str, seeds: Range<u64>) -> Vec<u64> {
    // The line after the message names the file.
    let places: Vec<&str> = (report.lines().zip(report.lines().skip(1)))
        .filter(|(line, _)| line.starts_with("error: ") && line.contains(message))
        .map(|(_, place)| place)
        .collect();
    seeds.filter(|seed| places.iter().any(|it| it.contains(&format!("s{seed}.json:")))).collect()
}
