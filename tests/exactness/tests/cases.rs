//! The named cases in `schemas/strict` and `schemas/standard`.
//!
//! Each is a tool with up to three more members: `accepts` lists arguments that come back
//! unchanged, `fills` pairs arguments with what comes back, and `refuses` lists invalid ones.

use toolcast_runtime::__private::{self as rt, Json};
use toolcast_runtime::{FaultKind, Toolset};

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
        let pairs = list("fills").filter_map(Json::as_array).map(|pair| (&pair[0], Some(&pair[1])));
        let calls: Vec<_> = list("accepts")
            .map(|sent| (sent, Some(sent)))
            .chain(pairs)
            .chain(list("refuses").map(|sent| (sent, None)))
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

fn call<T: Toolset>(tool: T, sent: &Json, expected: Option<&Json>) -> Result<(), String> {
    match (rt::parse::<T>(tool.name(), &sent.to_string()), expected) {
        (Ok(call), Some(expected)) => {
            let written = rt::to_json(&call);
            if !Json::parse(&written).is_ok_and(|got| got.same_value(expected)) {
                return Err(format!("became {written}"));
            }
            let is_stable = rt::parse::<T>(tool.name(), &written).is_ok_and(|again| again == call);
            is_stable.then_some(()).ok_or_else(|| "does not round-trip".to_owned())
        }
        (Ok(_), None) => Err("is accepted".to_owned()),
        (Err(error), None)
            if error.faults().iter().all(|fault| fault.kind() != FaultKind::Other) =>
        {
            Ok(())
        }
        (Err(error), _) => Err(format!("is refused: {error}")),
    }
}
