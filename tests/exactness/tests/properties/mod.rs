//! On random schemas and near-valid values, every way into generated code agrees with an oracle.
//!
//! A failure names its schema's seed. `TOOLCAST_SEED=N TOOLCAST_SCHEMAS=1` builds that schema alone.

mod definitions;
mod fragments;
mod oracle;
mod values;

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value, json};
use toolcast_core::check::{Checker, Schema};
use toolcast_core::json::Limits;
use toolcast_core::schema::Steps;
use toolcast_runtime::__private as rt;
use toolcast_runtime::{CallError, FaultKind, Options, Reading, Toolset, Validator};

use crate::random::{self, Random};

const VALUES_PER_SCHEMA: usize = 60;

/// The seed whose closing is past the limits of the long form, which `schema()` must then say.
const TOO_TANGLED_TO_PRINT: u64 = 26567;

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
#[allow(dead_code, reason = "`strict` has the same tools that are refused")]
mod few {
    include!(concat!(env!("OUT_DIR"), "/random-few.rs"));
}

#[deny(warnings)]
mod standard {
    include!(concat!(env!("OUT_DIR"), "/random-standard.rs"));
}

#[test]
fn the_standard_reading_agrees_with_jsonschema() {
    assert_eq!(standard::REFUSED, [0; 0], "any schema builds under this reading");
    each_subject::<standard::Tool>(Reading::Standard, standard::SUBJECTS, |subject| {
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
    each_subject::<strict::Tool>(Reading::Strict, strict::SUBJECTS, |subject| {
        let source = validator(&without_nullable(&subject.schema), true);
        let published = validator(&subject.published(), true);
        let verdicts = subject.check(&|value| oracle::strict_accepts(&subject.schema, value));
        let offered =
            validator(&subject.tool.spec().annotated().plain().to_string().parse().unwrap(), true);
        let is_short =
            subject.seed == TOO_TANGLED_TO_PRINT && subject.published()["$comment"].is_string();
        for (value, valid) in &verdicts {
            assert!(!valid || source.is_valid(value), "only the strict reading accepts {value}");
            if *valid || !is_short {
                assert_eq!(published.is_valid(value), *valid, "`schema()` differs on {value}");
            }
            assert!(!valid || offered.is_valid(value), "providers are told to refuse {value}");
        }
        verdicts
    });
}

#[test]
fn a_small_toolset_keeps_to_the_same_rules() {
    each_subject::<few::Tool>(Reading::Strict, few::SUBJECTS, |subject| {
        subject.check(&|value| oracle::strict_accepts(&subject.schema, value))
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
    validator: Validator,
}

/// Runs `test` on all of them, even after a failure.
fn each_subject<T: Toolset>(
    reading: Reading,
    subjects: &[(u64, Deserialize)],
    test: fn(&Subject<T>) -> Vec<(Value, bool)>,
) {
    let (mut failed, mut accepted, mut total) = (Vec::new(), 0, 0);
    for &(seed, deserialize) in subjects {
        let tool = T::from_name(&format!("s{seed}")).expect("each seed has a tool");
        let schema = random::schema(seed);
        let validator = Validator::new(&format!("{schema:#}"), reading)
            .expect("it compiles")
            .named(tool.name());
        assert_eq!(validator.schema(), tool.schema(), "seed {seed}");
        let subject = Subject { tool, seed, schema, deserialize, validator };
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
            let text = values::spell(&value, &mut random);
            self.check_value(&value, &text, is_valid);
            fragments::check(self.tool, &self.validator, &text, &mut random);
            let valid = is_valid(&value);
            (value, valid)
        };
        values.into_iter().map(check).collect()
    }

    /// `Validator` gives the same error, or the same repairs to the same value. The error is also the same
    /// if the values that the decoder has accepted are not skipped.
    fn check_at_run_time(&self, text: &str, error: Option<&CallError>) {
        assert_eq!(self.validator.check(text).err().as_ref(), error, "`Validator`, on {text}");
        if let Some(error) =
            error.filter(|it| it.faults().iter().all(|it| it.kind() != FaultKind::Limit))
        {
            let spec = self.tool.spec();
            let schema = Schema { tool: Some(spec.name), rules: spec.rules, nodes: spec.root() };
            assert_eq!(*error, schema.explain(text, Limits::DEFAULT, None), "unskipped, on {text}");
        }
        let lenient = Options::lenient();
        match (
            self.validator.parse_with(text, &lenient),
            T::parse_with(self.tool.name(), text, &lenient),
        ) {
            (Ok((value, repairs)), Ok((call, same))) => {
                let written = rt::to_json(&call);
                assert!(
                    oracle::equal(&value, &written.parse().unwrap()),
                    "{value} is not {written}"
                );
                assert_eq!(repairs, same, "{text}");
            }
            (ours, theirs) => assert_eq!(ours.err(), theirs.err(), "{text}"),
        }
    }

    fn check_value(&self, value: &Value, text: &str, is_valid: &dyn Fn(&Value) -> bool) {
        let (name, spec, valid) = (self.tool.name(), self.tool.spec(), is_valid(value));
        let checked = Checker::new(text, Limits::DEFAULT).accepts(
            spec.rules,
            spec.root(),
            0,
            &mut Steps::new(),
        );
        assert_eq!(checked, Ok(valid), "the checker, on {text}");
        let (parsed, converted) = (rt::parse::<T>(name, text), rt::from_value::<T>(name, value));
        let deserialized = (self.deserialize)(text);
        let verdicts = [parsed.is_ok(), converted.is_ok(), deserialized.is_some()];
        assert_eq!(verdicts, [valid; 3], "`parse`, `from_value` and `Deserialize`, on {text}");
        self.check_at_run_time(text, parsed.as_ref().err());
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
        assert!(oracle::equal(value, &got), "{text} became {written}");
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
