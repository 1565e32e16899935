//! Verdicts on each kind of change, and on schemas that are too tangled to get one.

use serde_json::{Map, Value, json};
use toolcast_runtime::Reading;

use crate::run::{changes, diff, gravest};

fn holding(member: Value) -> Value {
    json!({"type": "object", "properties": {"v": member}, "required": ["v"]})
}

/// The gravest verdicts on going from the first schema to the second, and back.
fn both_ways(one: Value, other: Value) -> Vec<&'static str> {
    let found = changes(&[[one.clone(), other.clone()], [other, one]], Reading::Strict);
    found.iter().map(|changes| gravest(changes)).collect()
}

#[test]
fn each_kind_of_change_is_decided_both_ways() {
    let lines = include_str!("verdicts.txt").lines().filter(|line| line.starts_with('{'));
    let (mut pairs, mut expected) = (Vec::new(), Vec::new());
    for line in lines {
        let [one, sign, other] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let [one, other] = [one, other].map(|text| holding(serde_json::from_str(text).unwrap()));
        pairs.extend([[one.clone(), other.clone()], [other, one]]);
        expected
            .extend(['>', '<'].map(|it| if sign.contains(it) { "breaking" } else { "compatible" }));
    }
    let found = changes(&pairs, Reading::Strict);
    let cases = pairs.iter().zip(found.iter().map(|it| gravest(it))).zip(expected);
    let wrong = cases.filter(|((_, found), expected)| found != expected);
    let wrong: Vec<_> =
        wrong.map(|(([old, new], found), _)| format!("{found}: {old} to {new}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The place, verdict and witness of each change to the arguments.
fn blamed(old: Value, new: Value) -> Value {
    let found = changes(&[[old, new]], Reading::Strict).remove(0);
    let of_arguments = found.iter().filter(|change| change["kind"] == "arguments");
    of_arguments.map(|it| json!([it["place"], it["verdict"], it["witness"]])).collect()
}

#[test]
fn each_edit_gets_its_own_verdict_and_witness() {
    let integer = |most: u32| json!({"type": "integer", "maximum": most});
    let old = json!({"properties": {"a": integer(5), "b": integer(5), "c": integer(5)}});
    let new = json!({"properties": {"a": integer(4), "b": integer(6), "d": integer(5)}});
    let expected = json!([
        ["/c", "breaking", r#"{"c":0}"#],
        ["/a", "breaking", r#"{"a":5}"#],
        ["/d", "compatible", null],
        ["/b", "compatible", null],
    ]);
    assert_eq!(blamed(old, new), expected);
}

#[test]
fn each_place_that_holds_fewer_numbers_is_blamed() {
    let schema = |kind: &str| {
        let by = |tag: &str, id: &str| json!({"properties": {"by": {"const": tag}, "id": {"type": id}}, "required": ["by", "id"]});
        json!({"properties": {
            "small": {"type": kind, "minimum": 0, "maximum": 9},
            "pair": {"type": "array", "prefixItems": [{"type": "null"}, {"type": kind}], "minItems": 2, "maxItems": 2},
            "owner": {"oneOf": [by("team", "number"), by("user", kind)]},
            "reply": {"$ref": "#"},
        }})
    };
    let expected = json!([
        ["/pair/1", "breaking", r#"{"pair":[null,9007199254740993]}"#],
        ["/owner/id", "breaking", r#"{"owner":{"by":"user","id":9007199254740993}}"#],
        ["/small", "compatible", null],
    ]);
    assert_eq!(blamed(schema("integer"), schema("number")), expected);
}

#[test]
fn a_new_branch_that_takes_a_value_first_must_hold_it() {
    let branch = |id: &str| json!({"properties": {"id": {"type": id}}, "required": ["id"]});
    let old = holding(json!({"anyOf": [branch("integer"), branch("string")]}));
    let after = holding(json!({"anyOf": [branch("integer"), branch("string"), branch("number")]}));
    let before = holding(json!({"anyOf": [branch("number"), branch("integer"), branch("string")]}));
    let found = changes(&[[old.clone(), after], [old, before]], Reading::Strict);
    assert_eq!([gravest(&found[0]), gravest(&found[1])], ["compatible", "breaking"]);
}

#[test]
fn an_output_is_judged_by_its_generated_type_too() {
    let tool =
        |kind| json!({"name": "t", "outputSchema": holding(json!({"type": kind}))}).to_string();
    let files = [("old.json", &*tool("number")), ("new.json", &*tool("integer"))];
    let found: Value = diff(&files, "old.json new.json --json").out.parse().unwrap();
    assert_eq!(found[0]["verdict"], "undecided");
    assert_eq!(found[0]["result"], r#"{"v":9007199254740993}"#);
}

#[test]
fn an_edit_that_another_makes_up_for_is_compatible() {
    let old = holding(json!({"type": "integer", "enum": [1, 2]}));
    let new = holding(json!({"type": "integer", "minimum": 1, "maximum": 2}));
    assert_eq!(both_ways(old, new), ["compatible"; 2]);

    let old = json!({"properties": {"v": {"type": ["string", "null"]}}});
    let nullable = json!({"anyOf": [{"type": "string"}, {"type": "null"}]});
    let new = json!({"properties": {"v": nullable, "n": true}, "required": ["n"]});
    let harmless = json!(["/v", "compatible", null]);
    assert_eq!(blamed(old, new), json!([["/n", "breaking", "{}"], harmless, harmless]));
}

#[test]
fn edits_that_break_only_together_are_one_change() {
    let union = |most: u32| {
        let string = json!({"type": "string", "maxLength": most});
        holding(json!({"anyOf": [string, {"type": ["string", "null"], "maxLength": most}]}))
    };
    assert_eq!(blamed(union(2), union(1)), json!([["", "breaking", r#"{"v":"aa"}"#]]));
}

#[test]
fn a_break_is_not_hidden_by_one_that_loses_every_call() {
    let short = |kinds: Value, most: u32| json!({"type": kinds, "maxLength": most});
    let both = |most| json!({"anyOf": [short(json!("string"), most), short(json!(["string", "null"]), most)]});
    let overlapping = json!({"oneOf": [{"type": "string"}, short(json!("string"), 3)]});
    for (old, new, place, lost) in [
        (json!({"not": {"enum": ["a"]}}), json!({"not": {"enum": ["a", "b"]}}), "/v", "b"),
        (json!({"type": "string"}), overlapping, "/v", ""),
        (both(2), both(1), "", "aa"),
    ] {
        let new = json!({"properties": {"v": new, "n": true}, "required": ["n", "v"]});
        let found = blamed(holding(old), new);
        assert_eq!(found[1], json!([place, "breaking", json!({"v": lost}).to_string()]), "{found}");
    }
}

#[test]
fn edits_past_the_budget_are_not_called_compatible() {
    let wide = |most: u32| {
        let member = |at: u32| (format!("p{at}"), json!({"maximum": most}));
        Value::from_iter((0..600).map(member))
    };
    let new = json!({"properties": wide(8), "required": ["p0"]});
    let found = blamed(json!({"properties": wide(9)}), new);
    assert!(found.as_array().unwrap().iter().all(|change| change[1] != "compatible"));
}

#[test]
fn each_use_of_a_definition_has_its_own_verdict() {
    let (shared, integer) =
        (json!({"$ref": "#/$defs/n"}), |most: u32| json!({"type": "integer", "maximum": most}));
    let old = json!({"properties": {"a": shared, "b": shared}, "$defs": {"n": integer(9)}});
    let new = json!({"properties": {"a": integer(5), "b": integer(8)}});
    let expected = json!([["/a", "breaking", r#"{"a":6}"#], ["/b", "breaking", r#"{"b":9}"#]]);
    assert_eq!(blamed(old, new), expected);
}

#[test]
fn a_union_that_becomes_nullable_keeps_its_branches() {
    let union = json!({"oneOf": [{"type": "string"}, {"type": "integer"}]});
    let nullable = json!({"anyOf": [union, {"type": "null"}]});
    assert_eq!(
        blamed(holding(union.clone()), holding(nullable.clone())),
        json!([["/v", "compatible", null]])
    );
    assert_eq!(
        blamed(holding(nullable), holding(union)),
        json!([["/v", "breaking", r#"{"v":null}"#]])
    );
}

#[test]
fn a_wide_tagged_union_is_decided() {
    let union = |most: u32| {
        let branch = |at: u32| {
            let size = json!({"type": "integer", "maximum": if at == 47 { most } else { at }});
            let properties =
                json!({"kind": {"const": format!("k{at}")}, format!("size{at}"): size});
            json!({"type": "object", "properties": properties, "required": ["kind"]})
        };
        holding(json!({"oneOf": Value::from_iter((0..60).map(branch))}))
    };
    assert_eq!(both_ways(union(5), union(6)), ["compatible", "breaking"]);
}

#[test]
fn many_conditions_do_not_hide_a_change_beside_them() {
    let schema = |extra: &str| {
        let mut properties = Map::from_iter([(extra.to_owned(), json!({"type": "string"}))]);
        properties.extend((0..40).map(|at| (format!("p{at}"), json!({"type": "boolean"}))));
        let rule = |at: u32| {
            let condition = json!({"properties": {format!("p{at}"): {"const": true}}});
            json!({"if": condition, "then": {"required": [format!("p{}", at + 20)]}})
        };
        json!({"properties": properties, "allOf": Value::from_iter((0..20).map(rule))})
    };
    assert_eq!(both_ways(schema("p0"), schema("extra")), ["compatible", "breaking"]);
}

#[test]
fn what_is_too_hard_is_undecided() {
    // Thirteen members cannot have twelve values between them and all differ, which no search shows quickly.
    let is = |member: u32, value: u32| json!({"properties": {format!("m{member}"): {"const": value}}, "required": [format!("m{member}")]});
    let mut rules: Vec<Value> = (0..13)
        .map(|member| json!({"anyOf": Value::from_iter((0..12).map(|it| is(member, it)))}))
        .collect();
    for value in 0..12 {
        rules.push(json!({"oneOf": Value::from_iter((0..13).map(|it| is(it, value)))}));
    }
    let pigeons = [holding(json!({"allOf": rules})), holding(json!({"type": "null"}))];

    // The smallest call has 2^40 members.
    let mut doubling = json!({"$ref": "#/$defs/d0", "$defs": {"d40": {"type": "null"}}});
    for level in 0..40 {
        let next = json!({"$ref": format!("#/$defs/d{}", level + 1)});
        doubling["$defs"][format!("d{level}")] =
            json!({"properties": {"a": next, "b": next}, "required": ["a", "b"]});
    }
    let long = |most: u64| holding(json!({"type": "string", "maxLength": most}));
    let pattern = |source: &str| holding(json!({"type": "string", "pattern": source}));
    let pairs = [
        pigeons,
        [doubling, holding(json!(true))],
        [long(1 << 41), long(1 << 40)],
        [pattern("a[ab]{40}$"), pattern("a[ab]{39}[abc]$")],
    ];
    let found = changes(&pairs, Reading::Strict);
    assert_eq!(found.iter().map(|it| gravest(it)).collect::<Vec<_>>(), ["undecided"; 4]);
}
