//! What a registry does and does not check.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::turn::tests::{Add, block_on};
use crate::*;

fn with_schema(schema: Value) -> Result<Registry, RegistryError> {
    let mut registry = Registry::new();
    let info = ToolInfo::new("t", "").with_json_schema(schema);
    registry.register_with(info, |arguments: Value, _| Ok(arguments.into()))?;
    Ok(registry)
}

/// Where the first fault is, if there is one.
fn fault(registry: &Registry, arguments: &str) -> Option<String> {
    let error = registry.invoke("t", arguments, &Context::new()).err()?;
    Some(error.call_error().unwrap().faults()[0].pointer().to_owned())
}

#[test]
fn generated_arguments_bring_their_name_and_schema() {
    let mut registry = Registry::new();
    registry.register(|Add(terms), _| Ok(terms.into())).unwrap();
    assert_eq!(
        registry.invoke("add", r#"{"a":1}"#, &Context::new()).unwrap().to_text(),
        r#"{"a":1}"#
    );
    assert!(registry.invoke("add", r#"{"a":101}"#, &Context::new()).is_err());
    assert!(registry.definitions(Provider::Mcp).unwrap().as_json().contains(r#""maximum":100"#));

    assert!(registry.register(|_: Add, _| Ok(Reply::empty())).unwrap_err().is_duplicate());
    assert!(registry.remove("add"));
    assert!(registry.invoke("add", "{}", &Context::new()).unwrap_err().call_error().is_some());
}

#[test]
fn undeclared_keys_are_refused_at_every_depth() {
    let point = ParameterInfo::object([("x", ParameterInfo::number().required())]);
    let info = ToolInfo::new("t", "").with_params([("path", ParameterInfo::array(point))]);
    let mut registry = Registry::new();
    registry.register_with(info, |_: Value, _| Ok(Reply::empty())).unwrap();
    assert_eq!(fault(&registry, " \n{\"path\":[{\"x\":1}]} "), None);
    assert_eq!(fault(&registry, r#"{"path":[],"z":1}"#).unwrap(), "/z");
    assert_eq!(fault(&registry, r#"{"path":[{"x":1,"y":2}]}"#).unwrap(), "/path/0/y");
    for text in ["", "[]", "{} {}", r#"{"path":[],"path":[]}"#] {
        assert!(fault(&registry, text).is_some(), "{text}");
    }
}

#[test]
fn a_tool_with_no_parameters_takes_no_keys() {
    let mut registry = Registry::new();
    registry.register_with(ToolInfo::new("t", ""), |_: Value, _| Ok(Reply::empty())).unwrap();
    assert_eq!([fault(&registry, "{}"), fault(&registry, r#"{"a":1}"#)], [None, Some("/a".into())]);
}

#[test]
fn each_keyword_is_enforced() {
    for (schema, good, bad) in [
        (json!({"type": "integer", "nullable": true}), "null", "1.5"),
        (json!({"enum": [1, 2], "const": 2}), "2", "1"),
        (json!({"minimum": 1}), "1", "0"),
        (json!({"maximum": 1}), "1", "2"),
        (json!({"exclusiveMinimum": 1}), "2", "1"),
        (json!({"exclusiveMaximum": 1}), "0", "1"),
        (json!({"multipleOf": 0.1}), "0.3", "0.35"),
        (json!({"minLength": 1}), "\"a\"", "\"\""),
        (json!({"maxLength": 1}), "\"é\"", "\"ab\""),
        (json!({"pattern": "^a"}), "\"ab\"", "\"ba\""),
        (json!({"format": "date"}), "\"2024-02-29\"", "\"2023-02-29\""),
        (json!({"prefixItems": [true], "items": false}), "[1]", "[1,2]"),
        (json!({"prefixItems": [true], "unevaluatedItems": false}), "[1]", "[1,2]"),
        (json!({"minItems": 1}), "[1]", "[]"),
        (json!({"maxItems": 1}), "[1]", "[1,2]"),
        (json!({"uniqueItems": true}), "[1,2]", "[1,1]"),
        (json!({"contains": {"const": 1}, "minContains": 2}), "[1,1]", "[1,2]"),
        (json!({"contains": {"const": 1}, "maxContains": 1}), "[1,2]", "[1,1]"),
        (json!({"minProperties": 1}), r#"{"a":1}"#, "{}"),
        (json!({"maxProperties": 0}), "{}", r#"{"a":1}"#),
        (json!({"additionalProperties": {"const": 1}}), r#"{"a":1}"#, r#"{"a":2}"#),
        (json!({"unevaluatedProperties": false}), "{}", r#"{"a":2}"#),
        (json!({"patternProperties": {"^a": false}}), r#"{"b":1}"#, r#"{"a":1}"#),
        (json!({"propertyNames": {"maxLength": 1}}), r#"{"a":1}"#, r#"{"ab":1}"#),
        (json!({"dependentRequired": {"a": ["b"]}}), r#"{"b":1}"#, r#"{"a":1}"#),
        (json!({"dependentSchemas": {"a": false}}), r#"{"b":1}"#, r#"{"a":1}"#),
        (json!({"allOf": [{"minimum": 1}], "not": {"const": 2}}), "1", "2"),
        (json!({"anyOf": [{"const": 1}, {"const": 2}]}), "2", "3"),
        (json!({"oneOf": [{"minimum": 1}, {"minimum": 2}]}), "1", "2"),
        (json!({"if": {"minimum": 5}, "then": {"const": 5}}), "5", "6"),
        (json!({"if": {"minimum": 5}, "else": {"const": 1}}), "1", "2"),
        (json!({"$ref": "#"}), r#"{"v":{}}"#, r#"{"w":{}}"#),
    ] {
        let registry = with_schema(json!({"properties": {"v": schema}})).unwrap();
        assert_eq!(fault(&registry, &format!(r#"{{"v":{good}}}"#)), None, "{schema}");
        assert!(fault(&registry, &format!(r#"{{"v":{bad}}}"#)).is_some(), "{schema}");
    }
}

#[test]
fn dialects_mean_what_the_definitions_say() {
    for (schema, good, bad) in [
        (json!({"type": "STRING", "enum": ["a"], "nullable": true}), "null", "\"b\""),
        (json!({"$ref": "#/definitions/a%20b", "nullable": true}), "null", "1.5"),
        (json!({"type": "dict", "properties": {"a": {"required": true}}}), r#"{"a":1}"#, "{}"),
        (json!({"items": [{"type": "int"}], "additionalItems": false}), "[1]", "[1,2]"),
        (json!({"dependencies": {"a": ["b"]}}), r#"{"b":1}"#, r#"{"a":1}"#),
        (json!({"minimum": 1, "exclusiveMinimum": true}), "2", "1"),
        (json!({"$id": "#/properties/v", "$ref": "#whole"}), "1", "1.5"),
    ] {
        let definitions = json!({"a b": {"$anchor": "whole", "type": "integer"}});
        let registry =
            with_schema(json!({"properties": {"v": schema}, "definitions": definitions})).unwrap();
        assert_eq!(fault(&registry, &format!(r#"{{"v":{good}}}"#)), None, "{schema}");
        assert!(fault(&registry, &format!(r#"{{"v":{bad}}}"#)).is_some(), "{schema}");
    }
}

#[test]
fn what_cannot_be_enforced_is_refused() {
    for schema in [
        json!({"type": "text"}),
        json!({"$ref": "other.json"}),
        json!({"$ref": "#/$defs/missing"}),
        json!({"$ref": "#"}),
        json!({"$dynamicRef": "#a"}),
        json!({"properties": {"a": {"maxlength": 3}}}),
        json!({"type": "array"}),
        json!({"required": "a"}),
        json!({"required": ["a", 1]}),
        json!({"dependencies": ["a"]}),
        json!({"multipleOf": 0}),
        json!({"pattern": "("}),
    ] {
        assert!(!with_schema(schema).unwrap_err().is_duplicate());
    }
    assert_eq!(
        with_schema(json!({"properties": {"a/b": {"maxLength": -1}}})).unwrap_err().to_string(),
        "cannot register \"t\": in its schema, /properties/a~1b/maxLength: `maxLength` must be a \
         whole number, 0 or more"
    );
}

#[test]
fn serde_has_the_last_word_and_async_tools_need_an_async_caller() {
    #[derive(Serialize, Deserialize)]
    struct Small {
        n: u8,
    }

    let mut registry = Registry::new();
    let info = ToolInfo::new("t", "").with_params([("n", ParameterInfo::integer())]);
    registry.register_async_with(info, async |small: Small, _| Reply::json(&small.n)).unwrap();
    let context = Context::new();
    let invoke = |text| block_on(registry.invoke_async("t", text, &context));
    assert_eq!(invoke(r#"{"n":255}"#).unwrap().to_text(), "255");
    assert!(invoke(r#"{"n":256}"#).unwrap_err().to_string().contains("expected u8"));
    assert!(registry.invoke("t", r#"{"n":1}"#, &context).unwrap_err().is_fatal());
}

#[test]
fn a_closure_that_ignores_its_arguments_still_gets_only_valid_calls() {
    let mut registry = Registry::new();
    let info = ToolInfo::new("t", "").with_params([("n", ParameterInfo::integer())]);
    registry.register_with(info, |_: IgnoredAny, _| Ok(Reply::empty())).unwrap();
    assert_eq!(fault(&registry, r#"{"n":1}"#), None);
    assert_eq!(fault(&registry, r#"{"n":"1"}"#).unwrap(), "/n");
}

#[test]
fn the_reading_can_be_chosen() {
    let mut registry = Registry::new();
    registry.set_reading(Reading::Standard);
    let info =
        ToolInfo::new("t", "").with_schema_text(r#"{"properties":{"z":{},"a":{}}}"#).unwrap();
    registry.register_with(info, |_: Value, _| Ok(Reply::empty())).unwrap();
    assert_eq!(fault(&registry, r#"{"other":1}"#), None);
    let offered = registry.definitions(Provider::Mcp).unwrap();
    assert!(offered.as_json().contains(r#""properties":{"z":{},"a":{}}}"#), "{offered}");
}

#[test]
fn a_reply_is_held_to_the_output_schema() {
    let output = json!({"properties": {"n": {"maximum": 9}}});
    let info = ToolInfo::new("t", "")
        .with_params([("n", ParameterInfo::integer())])
        .with_extra("outputSchema", output);
    let mut registry = Registry::new();
    registry.register_with(info, |echo: Value, _| Ok(echo.into())).unwrap();
    assert!(registry.invoke("t", r#"{"n":9}"#, &Context::new()).is_ok());
    let error = registry.invoke("t", r#"{"n":4471}"#, &Context::new()).unwrap_err();
    assert!(error.output_error().is_some() && !error.for_model().to_text().contains("4471"));
}
