//! The reader against serde_json: the same texts are accepted, with the same values, but for
//! repeated keys and digits that would change.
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

/// The parts of a JSON text that are in no string.
fn outside_strings(text: &str) -> String {
    let unescaped = text.replace(r"\\", "").replace(r#"\""#, "");
    unescaped.split('"').step_by(2).collect()
}

/// serde_json keeps the last of two equal keys, and then has fewer members than `text` has colons.
fn repeats_a_key(text: &str, value: &Value) -> bool {
    outside_strings(text).matches(':').count() > members(value)
}

/// Whether `text` has plain digits that `tool` would hold as an `f64`, which would change them.
fn loses_digits(tool: Tool, text: &str) -> bool {
    let is_kept = |digits: &str| {
        let Ok(float) = digits.parse::<f64>() else { return false };
        let is_integer = digits.parse::<i64>().is_ok() || digits.parse::<u64>().is_ok();
        // A float is written exactly within 64 bits, then with the fewest digits, and from 1e38 with an exponent.
        let is_exact = (i64::MIN as f64..u64::MAX as f64).contains(&float);
        let written = if is_exact { format!("{float:.0}") } else { float.to_string() };
        (is_integer && tool != Tool::Number) || (float.abs() < 1e38 && written == digits)
    };
    outside_strings(text)
        .split(|letter: char| letter.is_ascii_whitespace() || "[]{},:".contains(letter))
        .filter(|token| !token.is_empty())
        .filter(|token| token.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()))
        .any(|digits| !is_kept(digits))
}

fuzz_target!(|text: &str| {
    let theirs = serde_json::from_str(text).ok().filter(|value| !repeats_a_key(text, value));
    for &tool in Tool::ALL {
        let ours = Call::parse(tool.name(), text);
        let theirs = theirs.as_ref().filter(|_| !loses_digits(tool, text));
        let must_pass = theirs.is_some_and(|value: &Value| match tool {
            Tool::Value => true,
            Tool::String => value.is_string(),
            Tool::Number => value.is_number(),
            Tool::Integer => value.is_i64(),
        });
        match ours {
            Ok(call) => {
                let ours = serde_json::to_value(&call).expect("a call serialises");
                assert!(theirs.is_some_and(|theirs| same(&ours, theirs)), "{tool}: {ours}");
            }
            Err(error) => assert!(!must_pass, "{tool}: {error}"),
        }
    }
});
