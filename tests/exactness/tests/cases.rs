//! The named cases in `schemas/strict` and `schemas/standard`.
//!
//! Each is a tool with up to four more members, which list arguments: `accepts` those that come back
//! unchanged, `refuses` invalid ones, and `limits` those that cannot be held. `says` pairs arguments
//! with a part of their refusal.

use toolcast_core::json::{Json, Text};
use toolcast_runtime::__private as rt;
use toolcast_runtime::{CallError, Fault, FaultKind, Toolset};

#[deny(warnings)]
mod strict {
    toolcast_runtime::include_tools!("strict");
}

#[deny(warnings)]
mod standard {
    toolcast_runtime::include_tools!("standard");
}

#[test]
fn under_the_strict_reading() {
    run::<strict::Tool>();
}

#[test]
fn under_the_standard_reading() {
    run::<standard::Tool>();
}

fn run<T: Toolset>() {
    let mut failures = Vec::new();
    for &tool in T::ALL {
        let case = Json::parse(tool.spec().extra).expect("`extra` is JSON");
        let list = |key| case.get(key).and_then(Json::as_array).unwrap_or_default().iter();
        let said = list("says").filter_map(Json::as_array).map(|pair| (&pair[0], pair[1].as_str()));
        let calls: Vec<_> = list("accepts")
            .map(|sent| (sent, Expected::Back))
            .chain(list("refuses").map(|sent| (sent, Expected::Refusal(""))))
            .chain(list("limits").map(|sent| (sent, Expected::Limit)))
            .chain(said.map(|(sent, words)| (sent, Expected::Refusal(words.expect("a string")))))
            .collect();
        assert!(!calls.is_empty(), "{} tries nothing", tool.name());
        for (sent, expected) in calls {
            if let Err(why) = call(tool, sent, expected) {
                failures.push(format!("{}: {sent} {why}", tool.name()));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[derive(Clone, Copy)]
enum Expected<'a> {
    Back,
    Refusal(&'a str),
    Limit,
}

impl Expected<'_> {
    fn fits(self, error: &CallError) -> bool {
        let mut kinds = error.faults().iter().map(Fault::kind);
        match self {
            Self::Back => false,
            Self::Refusal(words) => {
                kinds.all(|kind| kind != FaultKind::Other) && error.to_string().contains(words)
            }
            Self::Limit => kinds.all(|kind| kind == FaultKind::Limit),
        }
    }
}

fn call<T: Toolset>(tool: T, sent: &Json, expected: Expected<'_>) -> Result<(), String> {
    match (rt::parse::<T>(tool.name(), &sent.to_string()), expected) {
        (Ok(call), Expected::Back) => {
            let written = rt::to_json(&call);
            if !Json::parse(&written).is_ok_and(|got| is_as_sent(sent, &got)) {
                return Err(format!("became {written}"));
            }
            let is_stable = rt::parse::<T>(tool.name(), &written).is_ok_and(|again| again == call);
            is_stable.then_some(()).ok_or_else(|| "does not round-trip".to_owned())
        }
        (Ok(_), _) => Err("is accepted".to_owned()),
        (Err(error), _) if expected.fits(&error) => Ok(()),
        (Err(error), _) => Err(format!("is refused: {error}")),
    }
}

/// The same value, in which plain digits are the same digits.
fn is_as_sent(sent: &Json, got: &Json) -> bool {
    match (sent, got) {
        (Json::Number(sent), Json::Number(got)) if !sent.as_str().contains(['.', 'e', 'E']) => {
            sent.as_str() == got.as_str()
        }
        (Json::Array(sent), Json::Array(got)) => {
            sent.len() == got.len() && sent.iter().zip(got).all(|(sent, got)| is_as_sent(sent, got))
        }
        (Json::Object(sent), Json::Object(members)) => {
            let is_kept =
                |(key, sent): &(Text, Json)| got.get(key).is_some_and(|got| is_as_sent(sent, got));
            sent.len() == members.len() && sent.iter().all(is_kept)
        }
        _ => sent.same_value(got),
    }
}
