//! However a text is split, `Live` and `LiveValue` agree with `parse` and take nothing back.

use std::collections::BTreeMap;

use serde_json::Value;
use toolcast_runtime::{CallError, FaultKind, Live, Options, RepairKind, Toolset, Validator};

use crate::random::Random;

pub fn check<T: Toolset>(tool: T, validator: &Validator, text: &str, random: &mut Random) {
    for options in
        [Options::new(), Options::new().allow(RepairKind::NullAsAbsent), Options::lenient()]
    {
        let mut live = Live::<T>::with_options(tool.name(), &options).expect("the tool exists");
        let mut untyped = validator.live(&options);
        let (mut seen, mut strings) = (Value::Object(Default::default()), BTreeMap::new());
        for fragment in split(text, random) {
            let refusal = live.push(fragment).err();
            assert_eq!(untyped.push(fragment).err(), refusal, "`LiveValue`, on {text}");
            assert_eq!(untyped.snapshot_json(), live.snapshot_json(), "`LiveValue`, on {text}");
            let snapshot: Value = live.snapshot_json().parse().expect("a snapshot is JSON");
            assert!(leads_to(&seen, &snapshot), "{seen} became {snapshot}, in {text}");
            seen = snapshot;
            for added in live.added() {
                strings
                    .entry(added.pointer().to_owned())
                    .or_insert_with(String::new)
                    .push_str(added.text());
            }
        }
        let parsed = T::parse_with(tool.name(), text, &options);
        match live.refusal() {
            Some(early) => check_refusal(early, parsed.as_ref().err(), text),
            None => check_whole(&live, &options, text, &seen),
        }
        if text.trim_start().starts_with('{') {
            each_value(&seen, "", &mut |pointer, value| {
                let added = strings.remove(pointer).unwrap_or_default();
                assert_eq!(added, value.as_str().unwrap_or(""), "added at {pointer}, in {text}");
            });
            assert!(strings.is_empty(), "{strings:?} were added to nothing, in {text}");
        }
        assert_eq!(live.finish_with_repairs(), parsed, "`finish`, on {text}");
        assert_eq!(untyped.finish_with_repairs(), validator.parse_with(text, &options), "{text}");
    }
}

/// `parse` has the same faults, unless it stops at a value around them or goes by a later member.
fn check_refusal(early: &CallError, whole: Option<&CallError>, text: &str) {
    let whole = whole.unwrap_or_else(|| panic!("{text} is valid, but was refused: {early}"));
    for fault in early.faults() {
        assert_ne!(fault.kind(), FaultKind::Other, "{text}");
        let is_found = whole.faults().iter().any(|it| fault.pointer().starts_with(it.pointer()));
        assert!(is_found || whole.has_more_faults(), "on {text}:\n{early}\n{whole}");
    }
}

/// A text that was not refused is shown whole, and just as if it had come in one piece.
fn check_whole<T: Toolset>(live: &Live<T>, options: &Options, text: &str, seen: &Value) {
    let mut at_once =
        Live::<T>::with_options(live.tool().name(), options).expect("the tool exists");
    assert_eq!(at_once.push(text), Ok(()), "{text}");
    assert!(live.partial().is_some());
    assert_eq!(live.partial(), at_once.partial(), "{text}");
    if text.trim_start().starts_with('{') {
        assert_eq!(text.parse().ok().as_ref(), Some(seen));
        each_value(seen, "", &mut |pointer, _| {
            assert!(live.is_finished(pointer), "{pointer}: {text}")
        });
    }
}

fn split<'t>(mut rest: &'t str, random: &mut Random) -> Vec<&'t str> {
    let (longest, mut fragments) = ([2, 8, 40][random.below(3)], Vec::new());
    while !rest.is_empty() {
        let wanted = random.below(longest).min(rest.len());
        let end = (wanted..).find(|&end| rest.is_char_boundary(end)).expect("the text ends");
        fragments.push(&rest[..end]);
        rest = &rest[end..];
    }
    fragments
}

fn leads_to(seen: &Value, later: &Value) -> bool {
    match (seen, later) {
        (Value::Object(seen), Value::Object(later)) => {
            seen.iter().all(|(key, value)| later.get(key).is_some_and(|it| leads_to(value, it)))
        }
        (Value::Array(seen), Value::Array(later)) => {
            seen.len() <= later.len() && seen.iter().zip(later).all(|(a, b)| leads_to(a, b))
        }
        (Value::String(seen), Value::String(later)) => later.starts_with(seen),
        _ => seen == later,
    }
}

fn each_value(value: &Value, pointer: &str, visit: &mut impl FnMut(&str, &Value)) {
    visit(pointer, value);
    for (position, item) in value.as_array().into_iter().flatten().enumerate() {
        each_value(item, &format!("{pointer}/{position}"), visit);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        let mut pointer = pointer.to_owned();
        toolcast_core::json::push_key(&mut pointer, key);
        each_value(member, &pointer, visit);
    }
}
