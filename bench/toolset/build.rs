//! Generates the tools in the folder that the benchmark names.

fn main() {
    println!("cargo::rerun-if-env-changed=BENCH_TOOLS");
    plain::build(std::env::var_os("BENCH_TOOLS").unwrap_or("../schemas".into()));
}
