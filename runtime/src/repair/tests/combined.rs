//! Several repairs in one call, and repairs within unions.

use super::*;

#[test]
fn repairs_compose() {
    assert_mends(
        TOOL,
        "```json\n{\"Rows\":\"[{\\\"no\\\":\\\"3\\\"},]\"}\n```",
        r#"{"rows":[{"no":3}]}"#,
        &[
            ("", CodeFence),
            ("/rows", KeySpelling),
            ("/rows", Stringified),
            ("/rows", TrailingComma),
            ("/rows/0/no", Stringified),
        ],
    );
}

#[test]
fn the_branch_that_was_meant_guides_repairs() {
    assert_mends(
        PUMP,
        r#"{"what":"5","to":null,"do":"SPIN"}"#,
        r#"{"what":5,"do":"spin"}"#,
        &[("/what", Stringified), ("/to", NullAsAbsent), ("/do", EnumSpelling)],
    );
    assert_mends(
        PUMP,
        r#"{"what":"5","to":null,"do":"say","rpm":null}"#,
        r#"{"what":"5","to":null,"do":"say"}"#,
        &[("/rpm", NullAsAbsent)],
    );
    let by_keys = r#"{"anyOf":[{"properties":{"x":{"type":["string","null"]}},"additionalProperties":false},
        {"properties":{"x":{"type":"string"},"z":{"type":"string"}},"additionalProperties":false}]}"#;
    assert_mends(
        by_keys,
        r#"{"x":null,"z":null}"#,
        "{}",
        &[("/x", NullAsAbsent), ("/z", NullAsAbsent)],
    );
    let conditional = r#"{"properties":{"by":{"enum":["air","sea"]}},"if":{"properties":{"by":{"const":"sea"}}},
        "then":{"properties":{"n":{"type":"string"}}},"else":{"properties":{"n":{"type":"integer"}}}}"#;
    assert_mends(
        conditional,
        r#"{"by":"AIR","n":"5"}"#,
        r#"{"by":"air","n":5}"#,
        &[("/by", EnumSpelling), ("/n", Stringified)],
    );
    let two_meanings = r#"{"anyOf":[{"properties":{"a":{"type":"integer"},"b":{"type":"string"}}},{"properties":{"a":{"type":"string"},"b":{"type":"integer"}}}]}"#;
    assert_refuses(two_meanings, &[r#"{"a":"1","b":"2"}"#]);
}

#[test]
fn the_error_lists_only_what_could_not_be_mended() {
    let kinds = |text| {
        let error = parse(TOOL, text, &Options::lenient()).unwrap_err();
        assert!(error.to_string().starts_with("Invalid arguments for `tool`:\n- "));
        error.faults().iter().map(crate::check::Fault::kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(r#"{"text":null,"steps":"501",}"#), [FaultKind::OutOfRange]);
    assert_eq!(kinds("```json\n{\"text\":\"a\nb"), [FaultKind::Truncated]);
}

#[test]
fn a_deep_recursive_union_is_mended_on_a_small_stack() {
    on_small_stack(|| {
        let branch = r##"{"properties":{"next":{"$ref":"#"},"n":{"type":"integer"}}}"##;
        let nest = |leaf: &str| r#"{"next":"#.repeat(126) + leaf + &"}".repeat(126);
        let schema = format!(r#"{{"anyOf":[{branch},{branch}]}}"#);
        let (text, _) = parse(&schema, &nest(r#"{"n":"1"}"#), &Options::lenient()).unwrap();
        assert_eq!(text, nest(r#"{"n":1}"#));
    });
}

#[test]
fn slips_of_text_and_of_type_come_together() {
    assert_mends(
        FERRY,
        "```python\n{}{'name': 'tool', 'args': {'Ref': [7], 'ages': '9', 'ports': 4, 'pin': None,}}\n```</s>",
        r#"{"ref":"7","ages":[9],"ports":["4"]}"#,
        &[
            ("", CodeFence),
            ("", Placeholder),
            ("", ControlToken),
            ("", PythonLiteral),
            ("", WrappedCall),
            ("", TrailingComma),
            ("/ref", KeySpelling),
            ("/ref", ListForScalar),
            ("/ref", UnquotedDigits),
            ("/ages", ScalarForList),
            ("/ages/0", Stringified),
            ("/ports", ScalarForList),
            ("/ports/0", UnquotedDigits),
            ("/pin", NullAsAbsent),
        ],
    );
}

#[test]
fn a_tag_that_slipped_still_chooses_the_type() {
    let versions = r#"{"properties":{"id":{"maximum":5,"maxItems":0}},"oneOf":[
        {"properties":{"v":{"const":"1"},"id":{"type":"string"}},"required":["v"]},
        {"properties":{"v":{"const":"2"},"id":{"type":"integer"}},"required":["v"]}]}"#;
    let digits = [("/id", UnquotedDigits), ("/v", UnquotedDigits)];
    assert_mends(versions, r#"{"id":7,"v":1}"#, r#"{"id":"7","v":"1"}"#, &digits);
    assert_mends(
        versions,
        r#"{"id":[3],"v":"2"}"#,
        r#"{"id":3,"v":"2"}"#,
        &[("/id", ListForScalar)],
    );
    let listed = [("/id", UnquotedDigits), ("/v", ListForScalar)];
    assert_mends(versions, r#"{"id":3,"v":["1"]}"#, r#"{"id":"3","v":"1"}"#, &listed);
}
