//! Prints, for each draft, how many of the suite's required tests generated code gets right.
//!
//! A test passes if the verdict is right and an accepted value comes back whole. A schema that does
//! not build fails all of its tests.

use std::collections::BTreeMap;
use std::process::ExitCode;

use toolcast_core::json::Json;
use toolcast_runtime::__private::{parse, to_json};
use toolcast_runtime::Toolset;

struct Group {
    draft: &'static str,
    name: &'static str,
    /// The suite's list, as JSON.
    tests: &'static str,
    subject: Subject,
}

#[allow(dead_code, reason = "which of these occur depends on the suite")]
enum Subject {
    Decoder(fn(&str) -> Option<String>),
    Skipped(&'static str),
    Unbuilt(&'static str),
}

include!(concat!(env!("OUT_DIR"), "/groups.rs"));

#[allow(dead_code, reason = "unused without a suite")]
fn decode<T: Toolset>(text: &str) -> Option<String> {
    parse::<T>("case", text).ok().map(|call| to_json(&call))
}

fn main() -> ExitCode {
    if GROUPS.is_empty() {
        eprintln!("there is no suite to run: start this with tests/checks/conformance");
        return ExitCode::from(2);
    }
    let mut all_passed = true;
    for groups in GROUPS.chunk_by(|a, b| a.draft == b.draft) {
        let (mut passed, mut failures) = (0, Vec::new());
        let mut skipped = BTreeMap::<&str, Vec<(&str, usize)>>::new();
        for group in groups {
            let tests = Json::parse(group.tests).expect("the build script wrote JSON");
            let tests = tests.as_array().unwrap_or_default();
            match group.subject {
                Subject::Skipped(why) => {
                    skipped.entry(why).or_default().push((group.name, tests.len()))
                }
                Subject::Unbuilt(report) => failures.extend(
                    tests.iter().map(|_| format!("{} does not build: {report}", group.name)),
                ),
                Subject::Decoder(decode) => {
                    for test in tests {
                        match run(decode, test) {
                            Ok(()) => passed += 1,
                            Err(why) => failures.push(format!("{}: {why}", group.name)),
                        }
                    }
                }
            }
        }
        let left_out: usize = skipped.values().flatten().map(|(_, tests)| tests).sum();
        println!(
            "{}: {passed} of {} tests pass, {left_out} skipped",
            groups[0].draft,
            passed + failures.len()
        );
        for (why, groups) in &skipped {
            println!("  skipped, since {why}:");
            groups.iter().for_each(|(name, tests)| println!("    {name} ({tests})"));
        }
        all_passed &= failures.is_empty();
        failures.dedup();
        failures.iter().for_each(|failure| println!("  FAILED {failure}"));
    }
    if all_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(decode: fn(&str) -> Option<String>, test: &Json) -> Result<(), String> {
    let (Some(data), Some(valid)) = (test.get("data"), test.get("valid").and_then(Json::as_bool))
    else {
        return Err(format!("{test} is not a test"));
    };
    match (decode(&data.to_string()), valid) {
        (None, false) => Ok(()),
        (None, true) => Err(format!("refuses {data}")),
        (Some(_), false) => Err(format!("accepts {data}")),
        (Some(got), true) if Json::parse(&got).is_ok_and(|got| keeps(data, &got)) => Ok(()),
        (Some(got), true) => Err(format!("turns {data} into {got}")),
    }
}

/// Nothing is added or lost, and a float is the nearest `f64`.
fn keeps(sent: &Json, got: &Json) -> bool {
    match (sent, got) {
        (Json::Object(members), Json::Object(kept)) => {
            members.len() == kept.len()
                && members
                    .iter()
                    .all(|(key, sent)| got.get(key).is_some_and(|got| keeps(sent, got)))
        }
        (Json::Array(sent), Json::Array(got)) => {
            sent.len() == got.len() && sent.iter().zip(got).all(|(sent, got)| keeps(sent, got))
        }
        (Json::Number(sent), Json::Number(got)) if got.as_str().contains(['.', 'e']) => {
            sent.numeral().to_f64() == got.numeral().to_f64()
        }
        _ => sent.same_value(got),
    }
}
