//! On random schemas and near-valid values, every way into generated code agrees with an oracle.
//!
//! A failure names its schema's seed. `TOOLCAST_SEED=N TOOLCAST_SCHEMAS=1` builds that schema alone.

mod oracle;
mod values;

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value, json};
use toolcast_runtime::__private::{self as rt, Checker, Limits, Steps};
use toolcast_runtime::{FaultKind, Toolset};

use crate::random::{self, Random};

const VALUES_PER_SCHEMA: usize = 60;

/// Deserializes `Args`, and gives it as JSON with the outcome of `validate`.
type Deserialize = fn(&str) -> Option<(String, bool)>;

macro_rules! subjects {
    ($refused:expr $(, $seed:literal $module:ident)*) => {
        pub const REFUSED: &[u64] = &$refused;
        pub const SUBJECTS: &[(u64, super::Deserialize)] = &[$(($seed, |text| {
            let args: $module::Args = serde_json::from_str(text).ok()?;
            Some((super::rt::to_json(&args), args.validate().is_ok()))
        })),*];
    };
}

#[deny(warnings)]
mod strict {
    include!(concat!(env!("OUT_DIR"), "/random-strict.rs"));
}

#[deny(warnings)]
mod standard {
    include!(concat!(env!("OUT_DIR"), "/random-standard.rs"));
}

#[test]
fn the_standard_reading_agrees_with_jsonschema() {
    assert_eq!(standard::REFUSED, [0; 0], "any schema builds under this reading");
    each_subject::<standard::Tool>(standard::SUBJECTS, |subject| {
        let source = validator(&without_nullable(&subject.schema), false);
        let published = validator(&subject.published(), false);
        let verdicts = subject.check(&|value| source.is_valid(value));
        for (value, valid) in &verdicts {
            assert_eq!(published.is_valid(value), *valid, "`schema()` differs on {value}");
        }
        verdicts
    });
}

#[test]
fn the_strict_reading_agrees_with_its_three_rules() {
    each_subject::<strict::Tool>(strict::SUBJECTS, |subject| {
        let source = validator(&without_nullable(&subject.schema), true);
        let published = validator(&subject.published(), true);
        let verdicts = subject.check(&|value| oracle::strict_accepts(&subject.schema, value));
        for (value, _) in verdicts.iter().filter(|(_, valid)| *valid) {
            assert!(source.is_valid(value), "only the strict reading accepts {value}");
            assert!(published.is_valid(value), "`schema()` refuses {value}");
        }
        verdicts
    });
}

#[test]
fn no_call_satisfies_a_tool_that_is_refused_for_that() {
    for &seed in strict::REFUSED {
        let schema = random::schema(seed);
        let is_valid = |value: &Value| oracle::strict_accepts(&schema, value);
        let values = values::near_valid(&schema, &mut Random(seed), VALUES_PER_SCHEMA, &is_valid);
        assert_eq!(values.into_iter().find(is_valid), None, "seed {seed}: {schema}");
    }
}

fn validator(schema: &Value, asserts_formats: bool) -> jsonschema::Validator {
    let options = jsonschema::draft202012::options().should_validate_formats(asserts_formats);
    options.build(schema).expect("the schema is valid draft 2020-12")
}

fn without_nullable(schema: &Value) -> Value {
    match schema {
        Value::Array(items) => items.iter().map(without_nullable).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter(|(keyword, _)| *keyword != "nullable");
            let rest: Value =
                kept.map(|(keyword, inner)| (keyword, without_nullable(inner))).collect();
            if schema["nullable"] == true {
                json!({"anyOf": [{"type": "null"}, rest]})
            } else {
                rest
            }
        }
        other => other.clone(),
    }
}

struct Subject<T> {
    tool: T,
    seed: u64,
    schema: Value,
    deserialize: Deserialize,
}

/// Runs `test` on all of them, even after a failure.
fn each_subject<T: Toolset>(
    subjects: &[(u64, Deserialize)],
    test: fn(&Subject<T>) -> Vec<(Value, bool)>,
) {
    let (mut failed, mut accepted, mut total) = (Vec::new(), 0, 0);
    for &(seed, deserialize) in subjects {
        let tool = T::from_name(&format!("s{seed}")).expect("each seed has a tool");
        let subject = Subject { tool, seed, schema: random::schema(seed), deserialize };
        match catch_unwind(AssertUnwindSafe(|| test(&subject))) {
            Ok(verdicts) => {
                accepted += verdicts.iter().filter(|(_, valid)| *valid).count();
                total += verdicts.len();
            }
            Err(_) => {
                eprintln!("seed {seed}: {}", subject.schema);
                failed.push(seed);
            }
        }
    }
    println!("{} schemas, {total} values, {accepted} valid", subjects.len());
    assert_eq!(failed, [0; 0], "these seeds failed");
    let is_balanced = (total / 4..=total * 3 / 4).contains(&accepted);
    assert!(is_balanced || subjects.len() < 30, "{accepted} of {total} values are valid");
}

impl<T: Toolset> Subject<T> {
    fn published(&self) -> Value {
        serde_json::from_str(self.tool.schema()).expect("`schema()` is JSON")
    }

    /// Gives the values that it tried, with their verdicts.
    fn check(&self, is_valid: &dyn Fn(&Value) -> bool) -> Vec<(Value, bool)> {
        let mut random = Random(self.seed);
        let values = values::near_valid(&self.schema, &mut random, VALUES_PER_SCHEMA, is_valid);
        let check = |value: Value| {
            self.check_value(&value, &values::spell(&value, &mut random), is_valid);
            let valid = is_valid(&value);
            (value, valid)
        };
        values.into_iter().map(check).collect()
    }

    fn check_value(&self, value: &Value, text: &str, is_valid: &dyn Fn(&Value) -> bool) {
        let (name, spec, valid) = (self.tool.name(), self.tool.spec(), is_valid(value));
        let checked = Checker::new(text, Limits::DEFAULT).accepts(
            spec.rules,
            spec.root,
            0,
            &mut Steps::new(),
        );
        assert_eq!(checked, Ok(valid), "the checker, on {text}");
        let (parsed, converted) = (rt::parse::<T>(name, text), rt::from_value::<T>(name, value));
        let deserialized = (self.deserialize)(text);
        let verdicts = [parsed.is_ok(), converted.is_ok(), deserialized.is_some()];
        assert_eq!(verdicts, [valid; 3], "`parse`, `from_value` and `Deserialize`, on {text}");
        let call = match parsed {
            Ok(call) => call,
            Err(error) => {
                assert!(!error.faults().is_empty(), "no fault in {text}");
                for fault in error.faults() {
                    let exists = value.pointer(fault.pointer()).is_some();
                    let is_real = fault.kind() != FaultKind::Other
                        && exists != (fault.kind() == FaultKind::MissingKey);
                    assert!(is_real, "{fault:?} is not in {text}");
                }
                return;
            }
        };
        let written = rt::to_json(&call);
        let read =
            |text: &str| serde_json::from_str::<Value>(text).expect("a call is written as JSON");
        let got = read(&written);
        assert!(
            values::keeps(value, &got, &values::defaults(&self.schema)),
            "{text} became {written}"
        );
        assert!(is_valid(&got), "{text} became {written}, which is invalid");
        assert_eq!(
            rt::parse::<T>(name, &written).ok().as_ref(),
            Some(&call),
            "{text} became {written}"
        );
        let converted = converted.ok().map(|call| rt::to_json(&call));
        let (deserialized, validates) = deserialized.unzip();
        for other in converted.iter().chain(&deserialized) {
            assert!(oracle::equal(&read(other), &got), "{text} became both {written} and {other}");
        }
        assert_eq!(validates, Some(true), "`validate`, on {text}");
    }
}
