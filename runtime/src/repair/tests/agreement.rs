//! On random schemas and values: the walk finds a fault exactly when the checker refuses, and
//! repairs leave alone what the checker accepts. A call that they fix is not refused early.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use toolcast_compile::Compiled;

use super::fixture::{is_refused_early, verdict};
use crate::check::{FaultKind, Options, Schema};
use crate::json::{Json, Limits};
use crate::schema::Reading;

/// Fills each `@` of a template with a nested text.
fn nested(leaves: &'static [&str], templates: &'static [&str]) -> impl Strategy<Value = String> {
    select(leaves).prop_map(str::to_owned).prop_recursive(3, 24, 3, move |inner| {
        (select(templates), prop::collection::vec(inner, 4)).prop_map(|(template, parts)| {
            parts.iter().fold(template.to_owned(), |text, part| text.replacen('@', part, 1))
        })
    })
}

const SIMPLE_SCHEMAS: &[&str] = &[
    "true",
    "false",
    r#"{"type":"integer"}"#,
    r#"{"type":"string"}"#,
    r#"{"type":"array"}"#,
    r#"{"type":["object","null"]}"#,
    r#"{"const":1}"#,
    r#"{"enum":["x",2]}"#,
    r#"{"required":["a"]}"#,
    r#"{"properties":{"a":{"const":1}}}"#,
    r#"{"properties":{"a":{"const":2},"b":true},"required":["a"]}"#,
    r#"{"properties":{"b":true}}"#,
];

const SCHEMAS: &[&str] = &[
    r#"{"properties":{"a":@,"b":@}}"#,
    r#"{"properties":{"a":@},"additionalProperties":@}"#,
    r#"{"patternProperties":{"b":@},"propertyNames":{"enum":["a","b"]}}"#,
    r#"{"allOf":[@,@]}"#,
    r#"{"anyOf":[@,@,@]}"#,
    r#"{"oneOf":[@,@]}"#,
    r#"{"properties":{"c":@},"oneOf":[@,@]}"#,
    r#"{"anyOf":[@,@],"unevaluatedProperties":@,"unevaluatedItems":@}"#,
    r#"{"if":@,"then":@,"else":@}"#,
    r#"{"not":@}"#,
    r#"{"dependentSchemas":{"a":@},"dependentRequired":{"b":["a"]}}"#,
    r#"{"prefixItems":[@],"items":@}"#,
    r#"{"contains":@,"uniqueItems":true}"#,
];

const SIMPLE_VALUES: &[&str] =
    &["1", "2", "null", r#""x""#, r#""1""#, r#""None""#, "[1]", "{}", r#"{"a":1}"#];
const VALUES: &[&str] = &[
    "[@]",
    "[@,@]",
    r#"{"a":@}"#,
    r#"{"b":@}"#,
    r#"{"a":@,"b":@}"#,
    r#"{"c":@,"a":@}"#,
    r#"{"args":@}"#,
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn faults_and_repairs_follow_the_verdict(
        schema in nested(SIMPLE_SCHEMAS, SCHEMAS),
        texts in prop::collection::vec(nested(SIMPLE_VALUES, VALUES), 8),
    ) {
        // The strict reading refuses a keyword that suits none of its value's types.
        let compiled = Compiled::output(&Json::parse(&schema).unwrap(), Reading::Strict);
        prop_assume!(compiled.is_ok());
        let graph = compiled.unwrap().graph;
        for text in &texts {
            let accepted = verdict(&graph, text).unwrap();
            let schema = Schema { tool: None, rules: &graph, nodes: &[0] };
            let error = schema.explain(text, Limits::DEFAULT, None);
            let is_generic = error.faults()[0].kind() == FaultKind::Other;
            prop_assert_eq!(is_generic, accepted, "{}: {}", text, error);
            let options = Options::lenient().deny(crate::check::RepairKind::EmptyCall);
            let repaired = crate::repair::retry(schema, text, &options, Err(error), |it, _| Ok(verdict(&graph, it)));
            prop_assert!(!(accepted && repaired.is_ok()), "{}", text);
            _ = super::parse_by(&graph, text, &options);
            let passes = matches!(repaired, Ok((Ok(true), _)));
            prop_assert!(!(passes && is_refused_early(&graph, text, &options)), "{}", text);
        }
    }
}
