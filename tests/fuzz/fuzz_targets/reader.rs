//! The reader against serde_json: the same texts are accepted, with the same values.
#![no_main]

use libfuzzer_sys::fuzz_target;
use toolcast_runtime::{Value, serde_json};

toolcast_runtime::include_tools!("reader");

/// Numbers are equal if they have the same nearest `f64`, so `1e2` is `100`.
fn same(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Number(_), Value::Number(_)) if ours.is_f64() || theirs.is_f64() => {
            ours.as_f64() == theirs.as_f64()
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| same(a, b))
        }
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.keys().eq(theirs.keys())
                && ours.values().zip(theirs.values()).all(|(a, b)| same(a, b))
        }
        _ => ours == theirs,
    }
}

fn members(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(members).sum(),
        Value::Object(map) => map.len() + map.values().map(members).sum::<usize>(),
        _ => 0,
    }
}

/// serde_json keeps the last of two equal keys, and then has fewer members than `text` has colons.
fn repeats_a_key(text: &str, value: &Value) -> bool {
    let unescaped = text.replace(r"\\", "").replace(r#"\""#, "");
    let outside_strings = unescaped.split('"').step_by(2);
    outside_strings.map(|part| part.matches(':').count()).sum::<usize>() > members(value)
}

fuzz_target!(|text: &str| {
    let theirs = serde_json::from_str(text).ok().filter(|value| !repeats_a_key(text, value));
    for &tool in Tool::ALL {
        let ours = Call::parse(tool.name(), text);
        let must_pass = theirs.as_ref().is_some_and(|value: &Value| match tool {
            Tool::Value => true,
            Tool::String => value.is_string(),
            Tool::Number => value.is_number(),
            Tool::Integer => value.is_i64(),
        });
        match ours {
            Ok(call) => {
                let ours = serde_json::to_value(&call).expect("a call serialises");
                assert!(
                    theirs.as_ref().is_some_and(|theirs| same(&ours, theirs)),
                    "{tool}: {ours}"
                );
            }
            Err(error) => assert!(!must_pass, "{tool}: {error}"),
        }
    }
});
