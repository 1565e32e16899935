//! What becomes of each kind of schema.

use serde_json::{Value, json};

use super::{build, holding, sent};
use crate::provider::Provider;

/// One provider for each way of rewriting.
const TARGETS: [(Provider, bool); 5] = [
    (Provider::Anthropic, false),
    (Provider::OpenAiResponses, true),
    (Provider::Anthropic, true),
    (Provider::Gemini, false),
    (Provider::Ollama, false),
];

/// Each target's description, and its schema with one property a line.
fn everywhere(schema: &str) -> String {
    let show = |(provider, strict)| {
        let definitions = build(provider, strict, schema).unwrap();
        if let Some(reason) = definitions.tools()[0].why_not_strict() {
            return format!("## {provider}, not strict: {reason}\n");
        }
        let (mut schema, description) = sent(&definitions);
        let properties = schema.as_object_mut().unwrap().remove("properties").unwrap();
        schema.sort_all_objects();
        let properties = properties.as_object().unwrap().iter();
        let lines: String = properties.map(|(name, it)| format!("  {name}: {it}\n")).collect();
        format!(
            "## {provider}{}\n{description}\n{schema}\n{lines}",
            if strict { ", strict" } else { "" }
        )
    };
    TARGETS.map(show).join("\n")
}

fn member(provider: Provider, strict: bool, schema: &Value) -> Value {
    sent(&build(provider, strict, &holding(schema)).unwrap()).0["properties"]["x"].take()
}

#[test]
fn constraints_move_into_descriptions() {
    insta::assert_snapshot!(everywhere(
        r#"{"type":"object","required":["name"],"additionalProperties":false,"properties":{
        "name":{"type":"string","description":"Who.","minLength":1,"maxLength":40},
        "code":{"type":"string","pattern":"^[A-Z]+$"},
        "pin":{"type":"string","pattern":"^(?!0)\\d+$","format":"uri"},
        "nights":{"type":"integer","minimum":1,"exclusiveMaximum":30,"multipleOf":2,"default":2},
        "quay":{"enum":["north",null],"default":null},
        "agreed":{"const":true},
        "never":false,
        "crew":{"type":"array","items":{"type":"string"},"minItems":2,"uniqueItems":true},
        "row":{"type":"array","prefixItems":[{"type":"string"},{"type":"number"}],"items":false}}}"#
    ));
}

#[test]
fn a_union_at_the_root_is_flattened() {
    insta::assert_snapshot!(everywhere(
        r#"{"type":"object","properties":{"layer":{"type":"integer"}},"unevaluatedProperties":false,
        "oneOf":[
        {"title":"Circle","required":["kind","size"],
         "properties":{"kind":{"const":"circle"},"size":{"type":"number"}}},
        {"required":["kind","text"],
         "properties":{"kind":{"const":"label"},"text":{"type":"string"},"size":{"type":"integer"},
                       "bold":{"type":"boolean"}}}]}"#
    ));
}

#[test]
fn conditionals_are_said_in_words() {
    insta::assert_snapshot!(everywhere(
        r#"{"type":"object","unevaluatedProperties":false,"dependentRequired":{"worth":["by"]},
        "properties":{"by":{"enum":["sea","air"]},"worth":{"type":"number","not":{"const":0}}},
        "if":{"properties":{"by":{"const":"sea"}},"required":["by"]},
        "then":{"required":["port"],"properties":{"port":{"type":"string"}}}}"#
    ));
}

#[test]
fn recursion_is_kept_or_spelt_out() {
    insta::assert_snapshot!(everywhere(
        r##"{"type":"object","additionalProperties":false,
        "properties":{"tree":{"$ref":"#/$defs/Node","description":"The top."}},
        "$defs":{"Unused":{},"Node":{"type":"object","additionalProperties":false,
        "properties":{"next":{"$ref":"#/$defs/Node"}}}}}"##
    ));
}

#[test]
fn dialects_and_any_local_reference_are_normalised() {
    let raw = json!({
        "$schema": "http://json-schema.org/draft-04/schema#",
        "type": "dict",
        "definitions": {"a b/c": {"type": "INT", "minimum": 0, "exclusiveMinimum": true}},
        "dependencies": {"a": ["b"]},
        "properties": {
            "a": {"$ref": "#/definitions/a%20b~1c", "nullable": true},
            "b": {"type": "str", "enum": ["x"], "nullable": true, "required": true, "title": 3},
            "c": {"type": "tuple", "items": [{"$ref": "#far"}], "additionalItems": false},
            "d": {"$anchor": "far", "type": "any", "examples": "x"},
        },
    });
    let expected = json!({
        "type": "object",
        "required": ["b"],
        "dependentRequired": {"a": ["b"]},
        "properties": {
            "a": {"anyOf": [{"$ref": "#/$defs/a_b_c"}, {"type": "null"}]},
            "b": {"type": ["string", "null"], "enum": ["x", null]},
            "c": {"type": "array", "prefixItems": [{"$ref": "#/$defs/far"}], "items": false},
            "d": {"$ref": "#/$defs/far"},
        },
        "$defs": {"a_b_c": {"type": "integer", "exclusiveMinimum": 0}, "far": {"examples": ["x"]}},
    });
    assert_eq!(sent(&build(Provider::Mcp, false, &raw.to_string()).unwrap()).0, expected);
}

#[test]
fn merging_keeps_the_tighter_of_two_constraints() {
    let bounds = json!({"allOf": [
        {"type": "number", "minimum": 1, "maximum": 5, "multipleOf": 2},
        {"type": "integer", "minimum": 2, "maximum": 9, "multipleOf": 3},
    ]});
    assert_eq!(
        member(Provider::OpenAiChat, true, &bounds),
        json!({"type": "integer", "minimum": 2, "maximum": 5, "multipleOf": 2,
               "description": "Must be a multiple of 3."})
    );
}

#[test]
fn merging_does_not_open_a_closed_member() {
    for closing in ["additionalProperties", "unevaluatedProperties"] {
        let closed = json!({"properties": {"a": {"type": "string"}}, closing: false});
        let both = json!({"type": "object", "allOf": [closed, {"properties": {"b": {}}}]});
        let properties = &member(Provider::Gemini, false, &both)["properties"];
        assert_eq!(*properties, json!({"a": {"type": "string"}}));
    }
}

#[test]
fn one_of_is_stated_only_where_branches_may_overlap() {
    let note = |branches: Value| {
        member(Provider::Anthropic, true, &json!({"oneOf": branches}))["description"].take()
    };
    let tagged = |tag: &str, required: &[&str]| json!({"type": "object", "properties": {"t": {"const": tag}}, "required": required});
    let stated = "Must match exactly one of the alternatives.";
    assert_eq!(note(json!([{"type": "string"}, {"type": "integer"}])), Value::Null);
    assert_eq!(note(json!([tagged("a", &["t"]), tagged("b", &["t"])])), Value::Null);
    assert_eq!(note(json!([{"type": "number"}, {"type": "integer"}])), stated);
    assert_eq!(note(json!([tagged("a", &[]), tagged("b", &[])])), stated);
}

#[test]
fn each_branch_of_a_nested_union_gets_the_common_members() {
    let case = |name: &str| json!({"properties": {name: {"type": "string"}}, "required": [name]});
    let union = json!({
        "type": "object",
        "properties": {"memo": {"type": "string"}},
        "anyOf": [case("card"), case("iban")],
        "unevaluatedProperties": false,
    });
    let branch = |name: &str| {
        json!({"type": "object", "required": ["memo", name], "additionalProperties": false,
               "properties": {"memo": {"type": ["string", "null"]}, name: {"type": "string"}}})
    };
    let expected = json!({"anyOf": [branch("card"), branch("iban")]});
    assert_eq!(member(Provider::OpenAiChat, true, &union), expected);
}

#[test]
fn a_property_key_that_claude_refuses_becomes_a_pattern() {
    let schema = r#"{"properties":{"$top":{"type":"integer"}},"additionalProperties":false}"#;
    let definitions = build(Provider::Bedrock, true, schema).unwrap();
    assert!(definitions.tools()[0].why_not_strict().unwrap().starts_with("/$top has a name"));
    let (sent, _) = sent(&definitions);
    assert_eq!(sent["properties"], json!({}));
    assert_eq!(sent["patternProperties"], json!({r"^\$top$": {"type": "integer"}}));
    assert!(sent["description"].as_str().unwrap().contains("`$top`"));
}

#[test]
fn openai_gets_items_for_every_array() {
    let array = json!({"type": "array"});
    assert_eq!(member(Provider::OpenAiChat, false, &array), json!({"type": "array", "items": {}}));
}

#[test]
fn what_libraries_write_and_providers_refuse_is_respelt() {
    for (written, offered) in [
        (
            json!({"type": "string", "pattern": r"^\d+\/$"}),
            json!({"type": "string", "pattern": "^[0-9]+/$"}),
        ),
        (json!({"anyOf": [{"not": {}}, {"type": "integer"}]}), json!({"type": "integer"})),
        (
            json!({"enum": ["a", "bb", "c"], "maxLength": 1}),
            json!({"enum": ["a", "c"], "maxLength": 1}),
        ),
        (
            json!({"patternProperties": {"^(.*)$": {"const": 1}}}),
            json!({"additionalProperties": {"const": 1}}),
        ),
        (
            json!({"properties": {"a": false}}),
            json!({"properties": {}, "description": "Must not have `a`."}),
        ),
        (json!({"maxLength": 5000}), json!({"description": "Must have at most 5000 characters."})),
        (
            json!({"not": {"pattern": r"\p{L}"}}),
            json!({"description": r"Must not match the regular expression /\p{L}/."}),
        ),
    ] {
        assert_eq!(member(Provider::OpenAiChat, false, &written), offered);
    }
    let quoted = member(Provider::OpenAiChat, true, &json!({"enum": ["5\"", "6"]}));
    assert_eq!(quoted, json!({"type": "string", "description": r#"Must be one of "5\"", "6"."#}));
}

#[test]
fn added_items_take_nothing_from_unevaluated_items() {
    let sent_as = |member| {
        let definitions = build(Provider::OpenAiChat, false, &super::holding(&member)).unwrap();
        sent(&definitions).0["properties"]["x"].take()
    };
    let (text, first) = (json!({"type": "string"}), json!({"prefixItems": [{"type": "string"}]}));
    let closed = sent_as(json!({"type": "array", "allOf": [first], "unevaluatedItems": false}));
    assert_eq!(closed["items"], json!({}));
    assert_eq!(closed["description"], "Must have no item that no rule covers.");
    let union =
        sent_as(json!({"anyOf": [{"type": "array"}, {"type": "null"}], "unevaluatedItems": text}));
    assert!(union["description"].as_str().unwrap().contains("be of type string"));
    assert_eq!(sent_as(json!({"type": "array", "unevaluatedItems": text}))["items"], text);
}

#[test]
fn the_standard_reading_loses_no_value_to_the_strict_one() {
    let listed = json!({"enum": ["soon", "2024-02-29"], "format": "date"});
    for (provider, strict) in TARGETS {
        assert_eq!(member(provider, strict, &listed)["enum"], listed["enum"], "{provider}");
    }
    let untyped = json!({"properties": {"a": {"type": "string"}}});
    assert_eq!(member(Provider::Gemini, false, &untyped), untyped);
}

#[test]
fn a_member_of_one_case_is_free_in_the_others_of_an_open_object() {
    let case = json!({"properties": {"size": {"type": "number"}}, "required": ["size"]});
    let schema = json!({"anyOf": [case, {"required": ["text"]}]});
    let (sent, _) = sent(&build(Provider::Anthropic, false, &schema.to_string()).unwrap());
    assert_eq!(sent["properties"]["size"], json!({"anyOf": [{"type": "number"}, {}]}));
}

#[test]
fn branches_that_can_match_together_are_left_open_outside_strict_mode() {
    let case = |name: &str| json!({"properties": {name: {"type": "string"}}, "required": [name]});
    let union = json!({"anyOf": [case("card"), case("iban")], "unevaluatedProperties": false});
    let first = member(Provider::Gemini, false, &union)["anyOf"][0].take();
    assert_eq!(first["additionalProperties"], Value::Null);
    assert_eq!(first["description"], "Must have only the members that its case allows.");
}
