//! Usage: `call-log FILE ROUNDS`. The benchmark builds and runs this for `--log`.
//!
//! Prints the number of calls, the number timed, their mean size, and each contestant's time.

use std::error::Error;

use harness::{Call, Contestant};
use serde::Deserialize;
use serde_json::value::RawValue;

#[allow(dead_code)]
mod tools {
    toolcast_runtime::include_tools!();
}

mod plain {
    include!(concat!(env!("OUT_DIR"), "/plain.rs"));
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    /// JSON text in a string, or the value itself.
    arguments: Box<RawValue>,
}

fn main() -> std::process::ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            std::process::ExitCode::FAILURE
        },
        |()| std::process::ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, rounds] = arguments.as_slice() else {
        return Err("usage: call-log FILE ROUNDS".into());
    };
    let mut calls = read(&std::fs::read_to_string(file)?)?;
    let logged = calls.len();

    let mut contestants = vec![Contestant::new("toolcast", |call, output| {
        output.take(&tools::Call::parse(&call.name, &call.text))
    })];
    contestants.extend(harness::parsers::<tools::Tool, plain::Structs>());
    calls.retain(|call| harness::disagreement(&mut contestants, call).is_none());
    if calls.is_empty() {
        return Err(format!(
            "none of the {logged} calls is valid and read alike by all contestants"
        )
        .into());
    }

    let bytes = calls.iter().map(|call| call.text.len()).sum::<usize>() / calls.len();
    let times = harness::best_times(&mut contestants, &calls, rounds.parse()?);
    println!("{}", serde_json::json!([logged, calls.len(), bytes, times]));
    Ok(())
}

fn read(log: &str) -> Result<Vec<Call>, String> {
    let lines = log.trim_start_matches('\u{feff}').lines().enumerate();
    let calls = lines.filter(|(_, line)| !line.trim().is_empty()).map(|(id, line)| {
        let Entry { name, arguments } = serde_json::from_str(line).map_err(|error| {
            format!("line {} is not an object with `name` and `arguments`: {error}", id + 1)
        })?;
        let text =
            serde_json::from_str(arguments.get()).unwrap_or_else(|_| arguments.get().to_owned());
        Ok(Call { id, name, text })
    });
    calls.collect()
}
