//! The printed schema, under the standard reading, gives the verdicts of the strict one.

use serde_json::{Map, Value, json};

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
fn conditional_keys_of_the_items_of_a_recursion() {
    let schema = |count| conditionals(count, list(json!({"$ref": "#"})), |n| list(field(n)));
    let listed = |it| json!([it]);
    assert_exact(&schema(100), calls(calls(members().map(listed)).map(listed)));
    assert_linear(schema);
}

#[test]
fn the_branches_of_a_recursive_union() {
    let branch = |n: usize| {
        let inner = json!({"$ref": "#", "properties": {format!("f{n}"): {}}});
        json!({"properties": {"k": {"const": n}, "m": inner}, "required": ["k"]})
    };
    let schema = |count| json!({"type": "object", "oneOf": Vec::from_iter((0..count).map(branch))});
    let leaves = ["f0", "f11", "z"].into_iter().map(|key| json!({"k": 2, key: 1}));
    assert_exact(&schema(30), calls(calls(leaves)));
    assert_linear(schema);
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn patterned(count: usize, entry: impl Fn(usize) -> (String, Value)) -> Value {
    json!({"type": "object", "patternProperties": Map::from_iter((0..count).map(entry))})
}

/// Each of `members` under each of `names`.
fn entries(names: &[&str], members: impl Iterator<Item = Value>) -> Vec<Value> {
    members.flat_map(|it| names.iter().map(move |&name| json!({name: it}))).collect()
}

#[test]
fn patterns_that_share_no_name_are_printed_as_they_are() {
    let schema = |count| patterned(count, |n| (format!("^p{n}_"), field(n)));
    assert_exact(&schema(30), entries(&["p0_", "p1_x", "p11_", "p29_", "q"], members()));
    assert_linear(schema);
    assert!(!printed(&schema(30)).contains("(?"));
}

#[test]
fn patterns_that_overlap() {
    let names = ["<0>", "<0><1>", "x<11><29><0>", "<29>", "q", "<1>k"];
    for rest in ["x-none", "additionalProperties", "unevaluatedProperties"] {
        let mut schema = patterned(100, |n| (format!("<{n}>"), field(n)));
        (schema[rest], schema["properties"]) = (object("a", json!({})), json!({"<1>k": field(0)}));
        assert_exact(&schema, entries(&names, members()));
    }
}

#[test]
fn patterns_in_a_recursion() {
    let tree = |n: usize| json!({"$ref": "#", "properties": {format!("f{n}"): {}}});
    let entry = |n| (format!("^p{n}_"), json!({"type": "object", "properties": {"m": tree(n)}}));
    let inner = entries(&["p0_", "p11_"], entries(&["m", "z"], members()).into_iter());
    let outer = entries(&["p1_", "q"], entries(&["m"], inner.into_iter()).into_iter());
    assert_exact(&patterned(30, entry), outer);
}

#[test]
fn combined_patterns_keep_their_flags_and_groups() {
    let patterns = ["(?i)^x", "y$", r"(.)\1", r"^(?<c>.).\k<c>", r"(?<c>[bc])(-)\k<c>\2"];
    let schema = patterned(5, |n| (patterns[n].to_owned(), field(n)));
    let names = ["X", "Xy", "y", "XY", "xxy", "xax", "xaX", "xb-b-", "xb-c-", "b-b-yy"];
    assert_exact(&schema, entries(&names, (0..5).map(|n| json!({format!("f{n}"): 1}))));
}

#[test]
fn one_pattern_under_many_conditions() {
    let schema = |count| {
        let entry = |n: usize| (["x", "y"][n].to_owned(), field(n));
        let rule = |n| json!({"if": {"required": [format!("k{n}")]}, "then": patterned(2, entry)});
        json!({"type": "object", "allOf": Vec::from_iter((0..count).map(rule))})
    };
    let mut values = entries(&["x", "xy", "z"], members());
    values.iter_mut().step_by(2).for_each(|value| value["k11"] = 1.into());
    assert_exact(&schema(30), values);
    assert_linear(schema);
}

#[test]
fn one_key_under_tags_outside_and_inside_a_list() {
    let schema = conditionals(100, list(object("k", json!({}))), |n| list(when(n, field(0))));
    let item = |k: Value| json!({"k": k, "f0": 1});
    let items = [item(0.into()), item(1.0.into()), item(11.into()), json!({"f0": 1})];
    assert_exact(&schema, calls(items.into_iter().map(|it| json!([{}, it]))));
}

#[test]
fn a_document_whose_nodes_are_told_apart_by_conditionals() {
    let kind = |n: usize| json!({"$ref": format!("#/$defs/n{}", n % 40)});
    let child = |n: usize| list(if n % 3 == 2 { field(n) } else { kind(n) });
    let node = |n: usize| {
        let rule = |k| when(k, json!({"properties": {"m": child(k), format!("f{k}"): {}}}));
        let rules = [n, n + 1, n + 10].map(rule);
        (format!("n{n}"), json!({"type": "object", "properties": {"k": {}}, "allOf": rules}))
    };
    let mut schema = conditionals(40, json!({}), child);
    schema["$defs"] = (0..40).map(node).collect();
    let leaves = members().map(|it| json!([it]));
    assert_exact(&schema, calls(calls(leaves).map(|it| json!([it]))));
}

/// Each conditional has a test of its own on the list's parent, and another on its items.
fn independent_tests(count: usize, then: impl Fn(usize) -> Value) -> Value {
    let rule = |n, then| json!({"if": {"required": [format!("k{n}")]}, "then": then});
    let rules = (0..count).map(|n| rule(n, object("m", list(rule(n, then(n))))));
    json!({"type": "object", "additionalProperties": true, "allOf": Vec::from_iter(rules)})
}

#[test]
fn items_that_only_conditionals_outside_and_inside_close() {
    let schema = independent_tests(
        30,
        |n| json!({"type": "object", "properties": {format!("k{n}"): {}, format!("f{n}"): {}}}),
    );
    let values = members().flat_map(|member| {
        ["k0", "k11", "k99"].map(|key| {
            let mut item = member.clone();
            item[key] = 1.into();
            json!({"k0": 1, "k11": 1, "m": [item]})
        })
    });
    assert_exact(&schema, values);
}

#[test]
fn a_schema_that_has_no_short_exact_form_says_so() {
    assert!(!printed(&independent_tests(9, |_| field(0))).contains(LOOSER));
    assert!(printed(&independent_tests(40, |_| field(0))).contains(LOOSER));
}

#[test]
fn what_one_of_only_counts_is_not_evaluated() {
    let rest = json!({"additionalProperties": {"properties": {"a": {}}}});
    let schema = json!({"oneOf": [{"anyOf": [{}, rest]}], "unevaluatedProperties": false});
    assert_exact(&schema, entries(&["x"], members().chain([0.into()])));
}

#[test]
fn one_of_counts_a_branch_that_only_an_implied_type_refuses() {
    let implied = json!({"properties": {"a": {}}});
    let branches =
        [json!({"if": {}, "then": implied}), json!({"anyOf": [{"minLength": 3}, implied]})];
    for mut branch in branches {
        branch["additionalProperties"] = true.into();
        let schema = object("p", json!({"oneOf": [{"type": "string"}, branch]}));
        assert_exact(&schema, entries(&["p"], members().chain(["x".into()])));
    }
}

#[test]
fn nullable_objects_under_patterns_that_overlap() {
    let nullable = |n| {
        let properties = json!({"a": {}, format!("f{n}"): {}});
        json!({"anyOf": [{"type": "object", "properties": properties}, {"type": "null"}]})
    };
    let schema = patterned(100, |n| (format!("<{n}>"), nullable(n)));
    assert_exact(&schema, entries(&["<0>", "<1><11>", "q"], members().chain([Value::Null])));
}

#[test]
fn a_long_list_of_values_is_not_spelt_out_for_each_test() {
    let test = object("k", json!({"enum": Vec::from_iter(0..7_000)}));
    let rule = |n| json!({"if": {"$ref": "#/$defs/test"}, "then": object("m", field(n))});
    let mut schema = conditionals(0, object("a", json!({})), field);
    (schema["allOf"], schema["$defs"]) = ((0..50).map(rule).collect(), json!({"test": test}));
    assert_exact(&schema, calls(members()));
}
