//! Generates the tools in the directory that the benchmark names.

fn main() {
    println!("cargo::rerun-if-env-changed=CALL_LOG_SCHEMAS");
    plain::build(std::env::var_os("CALL_LOG_SCHEMAS").unwrap_or("../schemas".into()));
}
