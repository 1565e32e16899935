//! The schemas and assertions for what is repaired and what stays refused.

mod agreement;
mod combined;
mod fixture;
mod keys;
mod spelling;
mod text;
mod types;

use self::fixture::{is_refused_early, on_small_stack, strict, verdict};
use crate::check::RepairKind::*;
use crate::check::{CallError, FaultKind, Options, Schema};
use crate::json::{Limits, Tape, Tolerated};
use crate::repair::*;
use crate::schema::Graph;

const TOOL: &str = r#"{"type":"object","properties":{
    "steps":{"type":"integer","maximum":500},
    "speed":{"anyOf":[{"type":"number"},{"type":"null"}]},
    "dry_run":{"type":"boolean"},
    "text":{"type":"string"},
    "code":{"pattern":"^[a-z]+$"},
    "either":{"type":["string","array"]},
    "unit":{"enum":["mW","MW","kilo_watt","1"]},
    "rows":{"type":"array","items":{"properties":{"no":{"type":"integer"},"note":{"type":"string"}},"required":["no"]}}}}"#;

const PUMP: &str = r#"{"oneOf":[
    {"properties":{"do":{"const":"say"},"what":{"type":"string"},"to":{"type":["string","null"]}},"required":["do"]},
    {"properties":{"do":{"const":"spin"},"what":{"type":"integer"},"to":{"type":"string"},"rpm":{"type":"integer"}},"required":["do"]}]}"#;

const FERRY: &str = r#"{"required":["ref"],"properties":{
    "ref":{"type":"string"},
    "pin":{"type":"string","pattern":"^[0-9]{4}$"},
    "seats":{"type":"integer"},
    "cabin":{"type":["integer","null"]},
    "note":{"type":["string","null"]},
    "pets":{"type":"boolean"},
    "berth":{"type":["string","boolean"]},
    "ports":{"type":["array","null"],"items":{"type":"string"}},
    "ages":{"type":"array","items":{"type":"integer"}},
    "span":{"type":"array","minItems":2},
    "grid":{"type":"array","items":{"type":"array"}},
    "cars":{"type":"array","items":{"type":"object"}},
    "car":{"type":"object"}}}"#;

fn parse(schema: &str, text: &str, options: &Options) -> Result<(String, Vec<Repair>), CallError> {
    assert_ne!(parse_by(&strict(schema), text, &Options::new()).map(drop), Ok(()));
    parse_by(&strict(schema), text, options)
}

/// Also that it makes no difference whether the call is first explained whole.
fn parse_by(
    graph: &Graph,
    text: &str,
    options: &Options,
) -> Result<(String, Vec<Repair>), CallError> {
    let schema = Schema { tool: Some("tool"), rules: graph, nodes: &[0] };
    let decode = |text: &str, limits| {
        let is_whole = Tape::new(text).scan_all(Limits::DEFAULT, &mut Tolerated::default()).is_ok();
        let passes = is_whole && verdict(graph, text) == Ok(true);
        if passes { Ok(text.to_owned()) } else { Err(schema.explain(text, limits, None)) }
    };
    let outcome = with_repairs(|| schema, text, options, decode);
    assert_eq!(
        outcome,
        retry(schema, text, options, decode(text, options.limits), decode),
        "{text}"
    );
    outcome
}

/// Also that those kinds are all needed and are enough, and that the call is not refused while it
/// is written.
#[track_caller]
fn assert_mends(schema: &str, text: &str, mended: &str, repairs: &[(&str, RepairKind)]) {
    let (text_now, made) = parse(schema, text, &Options::lenient()).unwrap();
    assert_eq!(text_now, mended);
    assert_eq!(
        made.iter().map(|repair| (repair.pointer(), repair.kind())).collect::<Vec<_>>(),
        repairs
    );
    for &(_, kind) in repairs {
        assert!(parse(schema, text, &Options::lenient().deny(kind)).is_err(), "{kind:?}");
    }
    let enough = repairs.iter().fold(Options::new(), |options, &(_, kind)| options.allow(kind));
    assert_eq!(parse(schema, text, &enough).unwrap().0, mended);
    for options in [enough, Options::lenient()] {
        assert!(!is_refused_early(&strict(schema), text, &options), "{options:?}");
    }
}

#[track_caller]
fn assert_refuses(schema: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(parse(schema, text, &Options::lenient()).ok(), None, "{text}");
    }
}

/// `members` in a call that is otherwise valid under [`FERRY`].
fn booking(members: &str) -> String {
    format!(r#"{{"ref":"a",{members}}}"#)
}

#[track_caller]
fn assert_mends_members(members: &str, mended: &str, repairs: &[(&str, RepairKind)]) {
    assert_mends(FERRY, &booking(members), &booking(mended), repairs);
}

#[track_caller]
fn assert_refuses_members(members: &[&str]) {
    members.iter().for_each(|members| assert_refuses(FERRY, &[&booking(members)]));
}

fn faults(schema: &str, text: &str) -> Vec<(String, FaultKind)> {
    let error = parse(schema, text, &Options::lenient()).unwrap_err();
    error.faults().iter().map(|fault| (fault.pointer().to_owned(), fault.kind())).collect()
}
