//! Says what the figures were measured on.

use std::env::consts::{ARCH, OS};
use std::process::Command;

const PEERS: [&str; 5] = ["jsonschema", "serde_json", "jiter", "sonic-rs", "simd-json"];

pub fn describe() -> String {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let processor = processor().unwrap_or_else(|| "an unknown processor".to_owned());
    let rustc = output("rustc", &["--version"]).unwrap_or_default();
    let rustc = rustc.split(" (").next().unwrap_or_default();
    let peers =
        PEERS.map(|name| format!("{name} {}", locked_version(include_str!("../Cargo.lock"), name)));
    format!(
        "Measured on {processor}, {cores} cores, {ARCH} {OS}, with {rustc}.\nThe peers are {}.\n",
        peers.join(", ")
    )
}

fn processor() -> Option<String> {
    let Ok(info) = std::fs::read_to_string("/proc/cpuinfo") else {
        return output("sysctl", &["-n", "machdep.cpu.brand_string"]);
    };
    let (_, name) = info.lines().find(|line| line.starts_with("model name"))?.split_once(':')?;
    Some(format!("{}{}", name.trim(), if info.contains(" avx2") { " with AVX2" } else { "" }))
}

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn locked_version<'a>(lock: &'a str, name: &str) -> &'a str {
    let entry = lock.split_once(&format!("name = \"{name}\""));
    entry.and_then(|(_, entry)| entry.split('"').nth(1)).unwrap_or("?")
}
