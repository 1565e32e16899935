//! The printed schema, under the standard reading, gives the verdicts of the strict one.

use serde_json::{Value, json};

use super::{LOOSER, if_longer};
use crate::tests::fixture::{standard, strict, verdict};

fn printed(schema: &Value) -> String {
    let printed = if_longer(&strict(&schema.to_string()), 0);
    printed.expect("no single keyword closes it").to_string()
}

/// Compares the verdicts on `values`, which must not all be the same.
#[track_caller]
fn assert_exact(schema: &Value, values: impl IntoIterator<Item = Value>) {
    let text = printed(schema);
    assert!(!text.contains(LOOSER));
    let (source, printed) = (strict(&schema.to_string()), standard(&text));
    let mut seen = [false; 2];
    for value in values.into_iter().map(|value| value.to_string()) {
        let expected = verdict(&source, &value).unwrap();
        assert_eq!(verdict(&printed, &value), Ok(expected), "{value}");
        seen[usize::from(expected)] = true;
    }
    assert_eq!(seen, [true; 2]);
}

/// Ten times the conditionals take about ten times the text.
#[track_caller]
fn assert_linear(schema: impl Fn(usize) -> Value) {
    let [small, large] = [30, 300].map(|count| printed(&schema(count)));
    assert!(!large.contains(LOOSER));
    assert!(large.len() < 12 * small.len(), "{} bytes, then {}", small.len(), large.len());
}

fn object(key: &str, value: Value) -> Value {
    json!({"type": "object", "properties": {key: value}})
}

fn when(n: usize, then: Value) -> Value {
    json!({"if": object("k", json!({"const": n})), "then": then})
}

/// An object that declares `k` and `m`, whose `m` is also described by each of `count` conditionals.
fn conditionals(count: usize, base: Value, member: impl Fn(usize) -> Value) -> Value {
    let rules: Vec<_> = (0..count).map(|n| when(n, object("m", member(n)))).collect();
    json!({"type": "object", "properties": {"k": {}, "m": base}, "allOf": rules})
}

fn field(n: usize) -> Value {
    object(&format!("f{n}"), json!({}))
}

/// Objects with one key each: one that is always declared, some that may be, and one that is not.
fn members() -> impl Iterator<Item = Value> {
    ["a", "f0", "f1", "f11", "f29", "z"].into_iter().map(|key| json!({key: 1}))
}

/// Each of `members` as `m`, beside several `k` and beside none, which meets every condition.
fn calls(members: impl Iterator<Item = Value>) -> impl Iterator<Item = Value> {
    members.flat_map(|m| {
        [0, 1, 11, 29, 99].map(|k| json!({"k": k, "m": m})).into_iter().chain([json!({"m": m})])
    })
}

#[test]
fn conditional_keys_of_a_member_an_item_or_an_entry() {
    type Wrap = fn(Value) -> Value;
    let places: [(Wrap, Wrap); 5] = [
        (|it| it, |it| it),
        (|it| json!({"type": "array", "items": it}), |it| json!([{}, it])),
        (|it| json!({"type": "array", "prefixItems": [{}, it]}), |it| json!([{"z": 1}, it])),
        (|it| json!({"type": "object", "additionalProperties": it}), |it| json!({"x": it})),
        (|it| json!({"type": "object", "patternProperties": {"^x": it}}), |it| json!({"x": it})),
    ];
    for (describe, hold) in places {
        let schema =
            |count| conditionals(count, describe(object("a", json!({}))), |n| describe(field(n)));
        for count in [1, 2, 3, 12, 30] {
            assert_exact(&schema(count), calls(members().map(hold)));
        }
        assert_linear(schema);
    }
}

#[test]
fn an_object_that_only_conditionals_close() {
    let schema = |count| conditionals(count, json!({}), field);
    assert_exact(&schema(30), calls(members()));
    assert_linear(schema);
}

#[test]
fn one_key_under_conditions_at_two_levels() {
    let schema = |count| conditionals(count, object("k", json!({})), |n| when(n, field(0)));
    assert_exact(&schema(30), calls([0, 1, 11].into_iter().map(|k| json!({"k": k, "f0": 1}))));
    assert_linear(schema);
}

#[test]
fn a_chain_of_else_if() {
    let mut schema = (0..14).fold(json!({}), |otherwise, n| {
        let mut rule = when(n, object("m", field(n)));
        rule["else"] = otherwise;
        rule
    });
    schema["properties"] = json!({"k": {}, "m": object("a", json!({}))});
    assert_exact(&schema, calls(members()));
}

#[test]
fn conditional_keys_at_every_level_of_a_recursion() {
    let schema = |count| conditionals(count, json!({"$ref": "#"}), field);
    assert_exact(&schema(30), calls(calls(calls(members()))));
    assert_linear(schema);
}

#[test]
fn the_branches_of_a_recursive_union() {
    let branch = |n: usize| {
        let inner = json!({"$ref": "#", "properties": {format!("f{n}"): {}}});
        json!({"properties": {"k": {"const": n}, "m": inner}, "required": ["k"]})
    };
    let schema = json!({"type": "object", "oneOf": Vec::from_iter((0..30).map(branch))});
    let leaves = ["f0", "f11", "z"].into_iter().map(|key| json!({"k": 2, key: 1}));
    assert_exact(&schema, calls(calls(leaves)));
}

#[test]
fn patterns_with_flags_are_combined() {
    let patterns = json!({"(?i)^x": field(0), "y$": field(1)});
    let schema = json!({"type": "object", "patternProperties": patterns});
    let values = ["X", "Xy", "y", "XY"].map(|key| members().map(move |it| json!({key: it})));
    assert_exact(&schema, values.into_iter().flatten());
}

#[test]
fn a_schema_that_has_no_short_exact_form_says_so() {
    let list = |items| json!({"type": "array", "items": items});
    let schema = conditionals(40, list(object("k", json!({}))), |n| list(when(n, field(0))));
    assert!(printed(&schema).contains(LOOSER));
}
