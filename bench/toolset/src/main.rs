//! Usage: `toolset LOG ROUNDS`. The benchmark builds and runs this once for each toolset.
//!
//! Prints the numbers of tools, valid calls and invalid calls, the valid calls' mean size, and the rows.

mod arguments;
mod turns;

use std::error::Error;
use std::process::ExitCode;

include!(concat!(env!("OUT_DIR"), "/modules.rs"));

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [log, rounds] = arguments.as_slice() else {
        return Err("usage: toolset LOG ROUNDS".into());
    };
    let (calls, rounds) = (harness::read_log(log.as_ref())?, rounds.parse()?);
    let (valid, invalid): (Vec<_>, Vec<_>) =
        calls.into_iter().partition(|call| tools::Call::parse(&call.name, &call.text).is_ok());
    if valid.is_empty() {
        return Err(format!("{log}: no call is valid for these tools").into());
    }

    let mut rows = Vec::from(arguments::parse(&valid, rounds));
    rows.extend([
        arguments::refuse(&invalid, rounds),
        arguments::repair(&valid, rounds),
        arguments::write(&valid, rounds),
        arguments::serde(&valid, rounds),
        arguments::check(&valid, rounds),
        turns::definitions(rounds),
    ]);
    rows.extend(turns::turns(&valid, rounds)?);
    let sizes = [tools::Tool::ALL.len(), valid.len(), invalid.len(), harness::mean_bytes(&valid)];
    println!("{}", serde_json::to_string(&(sizes, rows))?);
    Ok(ExitCode::SUCCESS)
}
