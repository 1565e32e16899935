//! Schemas that would make rewriting explode or loop.

use serde_json::{Map, Value, json};

use super::{build, holding, sent};
use crate::provider::Provider;

/// Forty definitions, each made by `level` from a reference to the next.
fn chain(level: impl Fn(Value) -> Value) -> String {
    let link = |at: usize| json!({"$ref": format!("#/$defs/D{at}")});
    let mut levels: Map<_, _> = (0..40).map(|at| (format!("D{at}"), level(link(at + 1)))).collect();
    levels.insert("D40".into(), json!({"type": "string", "maxLength": 77}));
    json!({"type": "object", "properties": {"x": link(0)}, "$defs": levels}).to_string()
}

#[test]
fn references_that_double_at_each_level_are_not_inlined() {
    let schemas = [
        chain(|next| json!({"type": "object", "properties": {"a": next, "b": next}})),
        chain(
            |next| json!({"anyOf": [{"type": "object", "additionalProperties": next}, {"type": "array", "items": next}]}),
        ),
    ];
    for schema in schemas {
        for &provider in Provider::ALL {
            let definitions = build(provider, true, &schema).unwrap();
            assert!(definitions.as_json().len() < 4 * schema.len(), "{provider}");
            assert!(definitions.as_json().contains("77"), "{provider}");
            assert!(!definitions.tools()[0].is_strict(), "{provider}");
        }
    }
}

#[test]
fn unions_are_not_multiplied_without_end() {
    let case =
        |name: String| json!({"properties": {&name: {"type": "string"}}, "required": [name]});
    let union = |at| json!({"oneOf": [case(format!("a{at}")), case(format!("b{at}"))]});
    let schema =
        holding(&json!({"type": "object", "allOf": (0..30).map(union).collect::<Vec<_>>()}));
    let (sent, _) = sent(&build(Provider::Gemini, false, &schema).unwrap());
    assert_eq!(sent["properties"]["x"]["properties"].as_object().unwrap().len(), 60);
}

#[test]
fn a_reference_to_itself_is_an_error() {
    for schema in [r##"{"$ref":"#"}"##, r##"{"anyOf":[{"$ref":"#"}]}"##] {
        for &provider in Provider::ALL {
            assert!(
                build(provider, true, schema).unwrap_err().to_string().contains("refers to itself")
            );
        }
    }
}

#[test]
fn deep_schemas_keep_their_constraints_until_they_are_refused() {
    let nested = |levels: usize| {
        let open = r#"{"type":"array","items":"#.repeat(levels);
        format!(r#"{{"properties":{{"x":{open}{{"maxLength":77}}{}}}}}"#, "}".repeat(levels))
    };
    for &provider in Provider::ALL {
        assert!(build(provider, true, &nested(253)).unwrap().as_json().contains("77"));
    }
    let error = build(Provider::Mcp, false, &nested(100_000)).unwrap_err();
    assert!(error.to_string().contains("256 levels"));
}

#[test]
fn ten_thousand_branches_at_the_root_are_flattened() {
    let case = |at| json!({"properties": {"kind": {"const": format!("k{at}")}, format!("m{at}"): {"type": "string"}}, "required": ["kind"]});
    let schema = json!({"type": "object", "oneOf": (0..10_000).map(case).collect::<Vec<_>>()});
    let (sent, _) = sent(&build(Provider::Anthropic, false, &schema.to_string()).unwrap());
    assert_eq!(sent["properties"].as_object().unwrap().len(), 10_001);
}

#[test]
fn long_lists_in_two_branches_are_compared_quickly() {
    let names = |prefix: &str| (0..30_000).map(|at| format!("{prefix}{at}")).collect::<Vec<_>>();
    let enums = holding(&json!({"oneOf": [{"enum": names("a")}, {"enum": names("b")}]}));
    assert!(!build(Provider::Gemini, false, &enums).unwrap().as_json().contains("exactly one"));
    let lists = json!({"oneOf": [{"required": names("a")}, {"required": names("a")[1..]}]});
    let (sent, _) = sent(&build(Provider::Anthropic, false, &lists.to_string()).unwrap());
    assert_eq!(sent["required"].as_array().unwrap().len(), 29_999);
}

#[test]
fn a_base_that_many_cases_share_is_shown_once() {
    let text = json!({"type": "string", "description": "Long. ".repeat(50)});
    let base: Map<_, _> = (0..20).map(|at| (format!("p{at}"), text.clone())).collect();
    let case = |at| json!({"$ref": "#/$defs/Base", "properties": {"kind": {"const": at}}});
    let cases: Vec<_> = (0..50).map(case).collect();
    let schema = json!({"oneOf": cases, "$defs": {"Base": {"properties": base}}}).to_string();
    let definitions = build(Provider::Anthropic, false, &schema).unwrap();
    assert_eq!(definitions.as_json().matches("Long. ").count(), 20 * 50);
}

#[test]
fn words_that_every_case_would_repeat_are_refused() {
    let names: Vec<_> = (0..400).map(|at| format!("{at:0100}")).collect();
    let cases: Vec<_> =
        (1..200).map(|at| json!({"$ref": "#/$defs/D", "maxProperties": at})).collect();
    let schema = json!({"anyOf": cases, "$defs": {"D": {"type": "object", "propertyNames": {"enum": names}}}});
    for provider in [Provider::Anthropic, Provider::Gemini] {
        let error = build(provider, false, &schema.to_string()).unwrap_err();
        assert!(error.to_string().contains("too large"), "{error}");
    }
}

#[test]
fn wide_objects_are_not_compared_key_by_key_without_end() {
    let level = |member: Value| {
        let keys: Vec<_> = (0..400).map(|at| format!("k{at}")).collect();
        let members: Map<_, _> = keys.iter().map(|key| (key.clone(), member.clone())).collect();
        json!({"type": "object", "properties": members, "required": keys})
    };
    let link = |name: &str| json!({"$ref": format!("#/$defs/{name}")});
    let levels = json!({"A": level(link("B")), "B": level(link("C")), "C": level(json!({"type": "string"}))});
    let schema = json!({"properties": {"x": {"anyOf": [link("A"), link("A")]}}, "$defs": levels})
        .to_string();
    assert!(build(Provider::Gemini, false, &schema).unwrap().as_json().len() < 8 * schema.len());
}

#[test]
fn a_long_list_of_dependent_keys_is_no_growth() {
    let keys: Vec<_> = (0..3000).map(|at| format!("{at:060}")).collect();
    let schema = holding(&json!({"type": "object", "dependentRequired": {"a": keys}}));
    assert!(build(Provider::Gemini, false, &schema).unwrap().as_json().contains("02999"));
}
