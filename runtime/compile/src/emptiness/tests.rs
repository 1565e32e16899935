//! Which schemas are refused because no call passes, and which only look so.

use crate::Compiled;
use crate::check::{CallError, check};
use crate::compile_arguments;
use crate::json::Json;
use crate::schema::{Reading, SchemaError};
use crate::tests::fixture::on_small_stack;

fn compile(schema: &str, reading: Reading) -> Result<Compiled, SchemaError> {
    compile_arguments(&Json::parse(schema).unwrap(), reading)
}

fn call(schema: &str, arguments: &str) -> Result<(), CallError> {
    let Compiled { graph, root, .. } = compile(schema, Reading::Strict).expect(schema);
    check(&graph, root, arguments)
}

fn requiring(member: &str) -> String {
    format!(r#"{{"properties":{{"p":{member}}},"required":["p"]}}"#)
}

const CLOSED: &str = r#"{"oneOf":[
    {"properties":{"isbn":{}},"required":["isbn"],"additionalProperties":false},
    {"properties":{"doi":{}},"required":["doi"],"unevaluatedProperties":false}]}"#;

#[test]
fn the_error_names_both_parts() {
    let paged =
        format!(r#"{{"allOf":[{CLOSED},{{"properties":{{"page":{{}}}},"required":["page"]}}]}}"#);
    let error = compile(&paged, Reading::Strict).unwrap_err();
    assert_eq!(error.pointer(), "/allOf/1/required");
    assert!(error.to_string().contains("by /allOf/0/oneOf/0/additionalProperties"), "{error}");
    for (member, words) in [
        (&*paged, r#""page" is required, but not allowed by /properties/p/allOf/0/oneOf/0/"#),
        (&format!(r#"{{"type":"array","minItems":1,"items":{paged}}}"#), r#""page" is required"#),
        (
            r#"{"type":"string","format":"date","pattern":"^\\d\\d/\\d\\d$"}"#,
            r"no string has the format `date` and matches the pattern `^\d\d/\d\d$`",
        ),
        (r#"{"type":"string","format":"time","pattern":"^(?!.*[Zz+-])"}"#, "`time` and matches"),
        (r#"{"type":"string","format":"uuid","maxLength":32}"#, "`uuid` and has maxLength 32"),
        (r#"{"type":"string","allOf":[{"format":"date"},{"format":"ipv4"}]}"#, "`ipv4`"),
        (
            r#"{"type":"string","pattern":"^a","anyOf":[{"pattern":"^b"},{"format":"date"}]}"#,
            "`^b`",
        ),
        (r#"{"type":"object","required":["a","b"],"maxProperties":1}"#, "`maxProperties`"),
        (
            r#"{"type":"object","required":["ab"],"propertyNames":{"maxLength":1}}"#,
            "/propertyNames",
        ),
        (r#"{"type":"integer","minimum":2,"maximum":1}"#, "minimum 2 exceeds maximum 1"),
    ] {
        let error = compile(&requiring(member), Reading::Strict).expect_err(member);
        let error = error.to_string();
        assert!(error.contains("no call satisfies") && error.contains(words), "{error}");
        assert!(compile(&requiring(member), Reading::Standard).is_ok());
        let optional = format!(r#"{{"properties":{{"p":{member}}}}}"#);
        assert!(call(&optional, "{}").is_ok());
    }
}

#[test]
fn one_value_that_passes_is_enough() {
    for (member, value) in [
        (&*format!(r#"{{"allOf":[{CLOSED},{{"required":["doi"]}}]}}"#), r#"{"doi":1}"#),
        (r#"{"format":"date","pattern":"^x"}"#, "1"),
        (r#"{"type":["string","null"],"format":"date","pattern":"^x"}"#, "null"),
        (r#"{"type":"string","format":"date","pattern":"-02-29$"}"#, r#""2028-02-29""#),
        (r#"{"type":"string","format":"time","pattern":":60z"}"#, r#""23:59:60z""#),
        (r#"{"type":"string","format":"email","pattern":"^\"| "}"#, r#""\"a b\"@c.de""#),
        (r#"{"type":"string","format":"uri","pattern":"^(.)\\1:"}"#, r#""aa:b""#),
        (r#"{"type":"array","items":false}"#, "[]"),
        (
            r#"{"required":["a"],"unevaluatedProperties":false,"type":"object","if":{"properties":{"a":{}}}}"#,
            r#"{"a":1}"#,
        ),
    ] {
        call(&requiring(member), &format!(r#"{{"p":{value}}}"#)).expect(member);
    }
    // Only the `then` declares the key of the listed object.
    let loose = r#"{"properties":{"p":{"const":{"b":1},"properties":{"a":{}}}},"required":["p"],
        "if":true,"then":{"properties":{"p":{"properties":{"b":{}}}}}}"#;
    call(loose, r#"{"p":{"b":1}}"#).unwrap();
}

#[test]
fn a_search_that_would_not_end_leaves_the_verdict_to_each_call() {
    on_small_stack(|| {
        let choice =
            |n| format!(r#"{{"anyOf":[{{"required":["a{n}"]}},{{"required":["b{n}"]}}]}},"#);
        let last = r#"{"anyOf":[{"minProperties":2,"maxProperties":1},{"propertyNames":false}]}"#;
        let tangled = format!(r#"{{"allOf":[{}{last}]}}"#, String::from_iter((0..60).map(choice)));
        let long =
            requiring(r#"{"type":"string","pattern":"^(?:(?:a?){9000}){2}$","minLength":90000}"#);
        for schema in [tangled, long] {
            assert!(call(&schema, "{}").is_err());
        }
    });
}
