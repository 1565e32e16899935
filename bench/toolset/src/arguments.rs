//! The rows that read, check or write the arguments of a call.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hint::black_box;

use harness::{
    Call, Contestant, Jiter, Repairing, Row, SerdeJson, Sonic, Structs, Validating, ValidatingText,
};
use serde_json::Value;
use serde_json::value::RawValue;
use toolcast_runtime::{Reading, Validator};

use crate::plain;
use crate::tools::{self, Tool};

/// One race, against three kinds of peer.
pub fn parse(calls: &[Call], rounds: u32) -> [Row; 3] {
    let mut contestants = [
        Contestant::new("toolcast", |call, output| output.take(&typed(call))),
        plain::Call::contestant("serde_json", SerdeJson),
        plain::Call::contestant("jiter", Jiter),
        plain::Call::contestant("sonic-rs", Sonic),
        Contestant::new("serde_json `Value`", |call, output| {
            output.take(&serde_json::from_str::<Value>(&call.text).ok())
        }),
        plain::Call::contestant("`Value` + jsonschema", Validating::new::<Tool>()),
        Contestant::new("sonic-rs `Value`", |call, output| {
            output.take(&sonic_rs::from_str::<sonic_rs::Value>(&call.text).ok())
        }),
    ];
    let all = Row::race("", &mut contestants, calls, rounds);
    [
        all.against("`Call::parse`", 1..5),
        all.against("… against `Value` + jsonschema", 5..6),
        all.against("… against sonic-rs's `Value`", 6..7),
    ]
}

pub fn refuse(calls: &[Call], rounds: u32) -> Row {
    let (on_value, on_text) = (Validating::new::<Tool>(), ValidatingText::new::<Tool>());
    let mut contestants = [
        Contestant::new("toolcast", |call, output| {
            let error = tools::Call::parse(&call.name, &call.text).err()?;
            black_box(error.to_string());
            let blamed = error.faults().iter().map(|fault| harness::top_member(fault.pointer()));
            output.keep(|| blamed.collect::<BTreeSet<_>>())
        }),
        Contestant::new("`Value` + jsonschema", |call, output| on_value.refuse(call, output)),
        Contestant::new("jsonschema on text", |call, output| on_text.refuse(call, output)),
    ];
    Row::race("A refusal, with its message", &mut contestants, calls, rounds)
}

pub fn repair(calls: &[Call], rounds: u32) -> Row {
    let calls: Vec<_> = calls.iter().filter_map(quote_a_member).collect();
    let mut contestants = [
        Contestant::new("toolcast", |call, output| {
            let repaired = tools::Call::parse_lenient(&call.name, &call.text);
            output.take(&repaired.as_ref().ok().map(|(call, _)| call))
        }),
        plain::Call::contestant("`Value` + jsonschema", Repairing(Validating::new::<Tool>())),
    ];
    Row::race("A repair", &mut contestants, &calls, rounds)
}

/// The call with a number, boolean or array sent as a string, if that makes it invalid.
fn quote_a_member(call: &Call) -> Option<Call> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(&call.text).ok()?;
    let member = members.values().map(|it| it.get()).find(|it| !it.starts_with(['"', '{', 'n']))?;
    let start = member.as_ptr().addr() - call.text.as_ptr().addr();
    let mut broken = call.clone();
    broken.text.replace_range(start..start + member.len(), &Value::from(member).to_string());
    typed(&broken).is_none().then_some(broken)
}

pub fn write(calls: &[Call], rounds: u32) -> Row {
    let calls = Call::numbered(calls);
    let ours: Vec<_> = calls.iter().map(typed).collect();
    let plain = |call: &Call| plain::Call::parse(&mut SerdeJson, &call.name, &call.text);
    let theirs: Vec<_> = calls.iter().map(plain).collect();
    let mut contestants = [
        Contestant::new("toolcast", |call, output| {
            output.take_json(&[ours[call.id].as_ref()?.arguments_json()])
        }),
        Contestant::new("serde_json", |call, output| {
            output.take_json(&[serde_json::to_string(theirs[call.id].as_ref()?).ok()?])
        }),
        Contestant::new("sonic-rs", |call, output| {
            output.take_json(&[sonic_rs::to_string(theirs[call.id].as_ref()?).ok()?])
        }),
    ];
    Row::race("`arguments_json`", &mut contestants, &calls, rounds)
}

pub fn serde(calls: &[Call], rounds: u32) -> Row {
    let mut contestants = [
        tools::Call::contestant("toolcast", SerdeJson),
        plain::Call::contestant("serde_json", SerdeJson),
    ];
    Row::race("`serde_json::from_str`", &mut contestants, calls, rounds)
}

pub fn check(calls: &[Call], rounds: u32) -> Row {
    let compile =
        |tool: &Tool| Some((tool.name(), Validator::new(tool.schema(), Reading::Strict).ok()?));
    let ours: HashMap<_, _> = Tool::ALL.iter().filter_map(compile).collect();
    let (on_value, on_text) = (Validating::new::<Tool>(), ValidatingText::new::<Tool>());
    let mut contestants = [
        Contestant::new("toolcast", |call, _| ours.get(&*call.name)?.check(&call.text).ok()),
        Contestant::new("`Value` + jsonschema", |call, _| {
            on_value.value(&call.name, &call.text).map(drop)
        }),
        Contestant::new("jsonschema on text", |call, _| on_text.accept(call)),
    ];
    Row::race("`Validator::check`", &mut contestants, calls, rounds)
}

fn typed(call: &Call) -> Option<tools::Call> {
    tools::Call::parse(&call.name, &call.text).ok()
}
