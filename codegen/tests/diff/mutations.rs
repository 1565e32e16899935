//! On random edits of random schemas, every witness holds, and no sample is lost to a compatible change.
//!
//! `TOOLCAST_SEED` is the first seed, and `TOOLCAST_SCHEMAS` how many there are.

use serde_json::{Value, json};
use toolcast_runtime::{Reading, Validator};

use crate::oracle::strict_accepts;
use crate::random::{self, KEYS, Random};
use crate::run::{changes, gravest, is_overflow};
use crate::values::near_valid;

const SAMPLES: usize = 60;

#[test]
fn verdicts_hold_under_the_strict_reading() {
    check(Reading::Strict);
}

#[test]
fn verdicts_hold_under_the_standard_reading() {
    check(Reading::Standard);
}

fn check(reading: Reading) {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let first = setting("TOOLCAST_SEED", 0);
    let validator = |schema: &Value| Validator::new(&schema.to_string(), reading);
    let mut pairs = Vec::new();
    for seed in first..first + setting("TOOLCAST_SCHEMAS", 40) {
        let (old, mut random) = (random::schema(seed), Random(!seed));
        let mut new = old.clone();
        (0..=random.below(3)).for_each(|_| mutate(&mut new, &mut random));
        if old != new && validator(&old).is_ok() && validator(&new).is_ok() {
            pairs.extend([[old.clone(), new.clone()], [new, old]]);
        }
    }
    let found = changes(&pairs, reading);
    for ([old, new], changes) in pairs.iter().zip(&found) {
        let witnesses = changes.iter().filter(|change| !is_overflow(change));
        let witnesses = witnesses.filter_map(|change| change["witness"].as_str());
        let has_oracle = reading == Reading::Strict && !has_dialect(old) && !has_dialect(new);
        for witness in witnesses.filter(|_| has_oracle) {
            let value = serde_json::from_str(witness).unwrap();
            assert!(
                strict_accepts(old, &value) && !strict_accepts(new, &value),
                "{old}\n{new}\n{value}"
            );
        }
        match gravest(changes) {
            "compatible" => {
                let [before, after] = [old, new].map(|schema| validator(schema).unwrap());
                let was_valid = |value: &Value| before.check(&value.to_string()).is_ok();
                for value in near_valid(old, &mut Random(0), SAMPLES, &was_valid) {
                    let is_lost = was_valid(&value) && after.check(&value.to_string()).is_err();
                    assert!(!is_lost, "called compatible:\n{old}\n{new}\n{value}");
                }
            }
            "undecided" => println!("undecided:\n{old}\n{new}"),
            _ => {}
        }
    }
    let [breaking, undecided, compatible] = ["breaking", "undecided", "compatible"]
        .map(|verdict| found.iter().filter(|changes| gravest(changes) == verdict).count());
    println!("{reading:?}: {breaking} breaking, {undecided} undecided, {compatible} compatible");
    assert!(breaking.min(compatible) >= pairs.len() / 8 && undecided <= pairs.len() / 50);
}

/// The pointer of each subschema that is an object, outside `$defs` or in it.
fn subschemas(schema: &Value, pointer: String, found: &mut Vec<String>) {
    let Some(keywords) = schema.as_object() else { return };
    for (keyword, value) in keywords {
        let mut visit =
            |step: &str, inner| subschemas(inner, format!("{pointer}/{keyword}{step}"), found);
        match (keyword.as_str(), value) {
            ("enum" | "const" | "default" | "dependentRequired", _) => {}
            (
                "properties" | "patternProperties" | "dependentSchemas" | "$defs",
                Value::Object(named),
            ) => {
                named.iter().for_each(|(name, inner)| visit(&format!("/{name}"), inner));
            }
            (_, Value::Array(list)) => {
                list.iter().enumerate().for_each(|(at, inner)| visit(&format!("/{at}"), inner));
            }
            _ => visit("", value),
        }
    }
    found.push(pointer);
}

/// A graft can put an `enum` beside `type: array`, a dialect that the oracle does not know.
fn has_dialect(root: &Value) -> bool {
    let mut pointers = Vec::new();
    subschemas(root, String::new(), &mut pointers);
    let mut schemas = pointers.iter().filter_map(|pointer| root.pointer(pointer));
    schemas.any(|schema| schema["enum"].is_array() && schema["type"].to_string().contains("array"))
}

fn some_pointer(schema: &Value, random: &mut Random) -> String {
    let mut pointers = Vec::new();
    subschemas(schema, String::new(), &mut pointers);
    // Most schemas never refer to their definitions.
    let is_referring = schema.to_string().contains("#/$defs");
    pointers.retain(|pointer| is_referring || !pointer.starts_with("/$defs"));
    random.pick(&pointers)
}

/// Drops, shifts, wraps or grafts something in one subschema.
fn mutate(root: &mut Value, random: &mut Random) {
    let donor = random::schema(random.below(1 << 20) as u64);
    let mut graft = donor.pointer(&some_pointer(&donor, random)).unwrap().clone();
    graft.as_object_mut().unwrap().remove("$defs");
    let pointer = some_pointer(root, random);
    let schema = root.pointer_mut(&pointer).unwrap();
    let keywords = schema.as_object().unwrap().keys().filter(|keyword| *keyword != "$defs");
    let keywords: Vec<String> = keywords.cloned().collect();
    match random.below(8) {
        0..=3 if !keywords.is_empty() => {
            let keyword = random.pick(&keywords);
            match &mut schema[&keyword] {
                Value::Array(list) if list.len() > 1 => drop(list.remove(random.below(list.len()))),
                Value::Number(number) => *number = (number.as_i64().unwrap_or(1) + 1).into(),
                _ => drop(schema.as_object_mut().unwrap().remove(&keyword)),
            }
        }
        4 if !pointer.is_empty() => {
            *schema = json!({random.pick(&["anyOf", "oneOf", "allOf"]): [schema.take(), graft]});
        }
        5 => schema["properties"][random.pick(&KEYS)] = graft,
        _ => schema.as_object_mut().unwrap().append(graft.as_object_mut().unwrap()),
    }
}
