//! Repairs that take a key or a wrapper away.

use super::*;

#[test]
fn nulls() {
    assert_mends(
        TOOL,
        r#"{"steps":null,"speed":null,"rows":[{"note":null,"no":1}]}"#,
        r#"{"speed":null,"rows":[{"no":1}]}"#,
        &[("/steps", NullAsAbsent), ("/rows/0/note", NullAsAbsent)],
    );
    assert_refuses(
        TOOL,
        &[r#"{"rows":[null]}"#, r#"{"rows":[{"no":null}]}"#, r#"{"unknown":null}"#],
    );
    let either = r#"{"properties":{"id":{"type":"integer"},"name":{"type":"string"}},"oneOf":[{"required":["id"]},{"required":["name"]}]}"#;
    assert_mends(either, r#"{"id":1,"name":null}"#, r#"{"id":1}"#, &[("/name", NullAsAbsent)]);
}

#[test]
fn named_keys_are_dropped_from_the_top_level_only() {
    let options = Options::new().drop_key("_meta").drop_key("text");
    let (text, repairs) = parse(TOOL, r#"{"_meta":{},"text":"a"}"#, &options).unwrap();
    assert_eq!(text, r#"{"text":"a"}"#);
    assert_eq!(repairs[0].to_string(), "/_meta: dropped the key");
    assert_eq!(
        serde_json::to_string(&repairs).unwrap(),
        r#"[{"pointer":"/_meta","kind":"dropped_key"}]"#
    );
    assert!(parse(TOOL, r#"{"rows":[{"no":1,"_meta":1}]}"#, &options).is_err());
}

#[test]
fn wrapped_calls() {
    let (call, unwrapped) = (r#"{"ref":"a"}"#, &[("", WrappedCall)]);
    for key in ["arguments", "parameters", "properties", "input", "args"] {
        assert_mends(FERRY, &format!(r#"{{"{key}":{call}}}"#), call, unwrapped);
    }
    assert_mends(FERRY, r#"{"args":{"ref":"a"},"name":"tool"}"#, call, unwrapped);
    let encoded = r#"{"name":"tool","input":"{\"ref\":\"a\"}"}"#;
    assert_mends(FERRY, encoded, call, &[("", WrappedCall), ("", DoubleEncoded)]);
    assert_mends(PUMP, r#"{"args":{"do":"say"}}"#, r#"{"do":"say"}"#, unwrapped);
    let marked = r#"{"_meta":1,"args":{"ref":"a"}}"#;
    let (text, repairs) = parse(FERRY, marked, &Options::lenient().drop_key("_meta")).unwrap();
    assert_eq!((&*text, repairs[0].pointer(), repairs.len()), (call, "/_meta", 2));
    assert_refuses(
        FERRY,
        &[
            r#"{"name":"other","args":{"ref":"a"}}"#,
            r#"{"name":"tool","seats":1,"args":{"ref":"a"}}"#,
            r#"{"seats":1,"args":{"ref":"a"}}"#,
            r#"{"input":{"ref":"a"},"args":{"ref":"a"}}"#,
            r#"{"args":{"args":{"ref":"a"}}}"#,
            r#"{"body":{"ref":"a"}}"#,
            r#"{"args":[{"ref":"a"}]}"#,
        ],
    );
    assert_refuses(TOOL, &[r#"{"rows":[{"args":{"no":1}}]}"#]);
    assert_eq!(faults(FERRY, r#"{"args":"a"}"#)[0], ("/args".into(), FaultKind::UnknownKey));
    assert_eq!(faults(FERRY, r#"{"args":{}}"#), [("/ref".into(), FaultKind::MissingKey)]);
}

#[test]
fn an_entry_of_a_map_is_not_taken_for_a_wrapper() {
    let entry =
        r#"{"type":["object","string"],"maxLength":1,"properties":{"n":{"type":"integer"}}}"#;
    let (mended, read) = (r#"{"input":{"n":5}}"#, Stringified);
    for schema in [
        format!(r#"{{"additionalProperties":{entry}}}"#),
        format!(r#"{{"patternProperties":{{"put$":{entry}}},"properties":{{"n":true}}}}"#),
    ] {
        assert_mends(&schema, r#"{"input":{"n":"5"}}"#, mended, &[("/input/n", read)]);
        assert_mends(&schema, r#"{"input":"{\"n\":5}"}"#, mended, &[("/input", read)]);
        assert_refuses(&schema, &[r#"{"input":{"n":"x"}}"#]);
    }
    let (sent, call) = (r#"{"input":{"n":"x"}}"#, r#"{"n":"x"}"#);
    for schema in [
        r#"{"additionalProperties":{"type":"string"}}"#,
        r#"{"additionalProperties":true,"required":["n"]}"#,
    ] {
        assert_mends(schema, sent, call, &[("", WrappedCall)]);
    }
}

#[test]
fn a_tools_own_keys_are_not_taken_for_an_envelope() {
    let schema = r#"{"required":["id"],"properties":{"id":true,
        "name":{"type":"string","maxLength":2},"input":{"type":"object"},"Args":{"type":"object"}}}"#;
    assert_refuses(
        schema,
        &[
            r#"{"input":{"id":1}}"#,
            r#"{"args":{"id":1}}"#,
            r#"{"name":"tool","arguments":{"id":1}}"#,
        ],
    );
    let call = r#"{"id":1,"name":"Al"}"#;
    let sent = format!(r#"{{"name":"tool","arguments":{call}}}"#);
    assert_mends(schema, &sent, call, &[("", WrappedCall)]);
}

#[test]
fn placeholders() {
    let call = r#"{"ref":"a"}"#;
    for before in ["{}", "{ }\n{}"] {
        assert_mends(FERRY, &format!("{before}{call}"), call, &[("", Placeholder)]);
    }
    assert_refuses(FERRY, &["{}{}", r#"{}{"ref":"a"}{"ref":"b"}"#, r#"{"ref":"a"}{}"#]);
    assert_refuses(TOOL, &[r#"{}{"steps":1}"#]);
    assert_eq!(faults(FERRY, r#"{}{"ref":"a"#), [(String::new(), FaultKind::Truncated)]);
}
