//! Where a user's own type goes, and where it does not.

use toolcast_codegen::Builder;

use crate::folder::Folder;

const DEFINITIONS: &str = "
Id: { type: string, format: uuid }
Colour: { enum: [red, green] }
Money: { properties: { amount: { type: number } }, required: [amount] }";

/// A tool whose required member `p` has this schema.
fn folder(schema: &str) -> Folder {
    let definitions = DEFINITIONS.replace('\n', "\n  ");
    let tool = format!("properties: {{ p: {schema} }}\nrequired: [p]\n$defs:{definitions}");
    Folder::new(&[("tool.yaml", &tool)])
}

/// Asserts that the code has each of `lines`.
#[track_caller]
fn assert_has(builder: Builder, lines: &[&str]) {
    let generated = builder.generate().unwrap();
    for line in lines {
        let code = generated.code();
        assert!(code.lines().any(|it| it.trim() == *line), "no `{line}` in {code}");
    }
}

#[test]
fn a_type_goes_only_where_it_can_read_a_value() {
    let when = folder("{ type: [string, integer], format: date-time }");
    let builder = when.builder().map_format("date-time", "jiff::Timestamp");
    assert_has(builder, &["String(jiff::Timestamp),", "Integer(i64),"]);
    let id = folder("{ type: [string, integer], format: int32 }");
    assert_has(id.builder().map_format("int32", "i32"), &["String(String),", "Integer(i32),"]);
    let branch = |kind| {
        format!(
            "{{ properties: {{ t: {{ const: {kind} }}, n: {{ type: {kind} }} }}, required: [t, n] }}"
        )
    };
    let either = folder(&format!("{{ oneOf: [{}, {}] }}", branch("string"), branch("integer")));
    assert_has(either.builder().map_place("*", "/p/n", "u8"), &["pub n: String,", "pub n: u8,"]);
}

#[test]
fn a_type_that_would_refuse_every_call_is_an_error() {
    let id = folder("{ $ref: '#/$defs/Id' }");
    let errors = id.errors(|it| it.map_place("tool", "/p", "u64").map_definition("Id", "Vec<u8>"));
    for mapping in [r#""/p" of "tool" is mapped to `u64`"#, r#""Id" is mapped to `Vec<u8>`"#] {
        assert!(errors.contains(&format!("{mapping}, which reads none of its values")), "{errors}");
    }
}

#[test]
fn a_branchs_type_never_has_to_read_another_branchs_values() {
    let user = folder("{ oneOf: [{ $ref: '#/$defs/Id' }, { const: me }] }");
    assert_has(user.builder().map_format("uuid", "uuid::Uuid"), &["Me,", "Id(uuid::Uuid),"]);
    assert_has(user.builder().map_definition("Id", "crate::Id"), &["Me,", "Id(crate::Id),"]);
    let limit = folder("{ anyOf: [{ type: integer, minimum: 0, format: uint32 }, { const: -1 }] }");
    assert_has(limit.builder().map_format("uint32", "u32"), &["pub p: P,"]);
    let priced = folder(
        "{ properties: { sku: { type: string } }, required: [sku], oneOf: [{ $ref: '#/$defs/Money' }, { type: boolean }] }",
    );
    assert!(priced.errors(|it| it.map_definition("Money", "crate::Price")).contains("\"Money\""));
}

#[test]
fn a_definition_is_mapped_in_any_branch() {
    let colour = folder("{ anyOf: [{ $ref: '#/$defs/Colour' }, { type: integer }] }");
    let builder = colour.builder().map_definition("Colour", "crate::Colour");
    assert_has(builder, &["Colour(crate::Colour),", "Integer(i64),"]);
    let lone = folder("{ anyOf: [{ $ref: '#/$defs/Money' }] }");
    assert_has(lone.builder().map_definition("Money", "crate::Price"), &["pub p: crate::Price,"]);
}

#[test]
fn the_type_that_one_replaces_derives_nothing_more() {
    let money = folder("{ $ref: '#/$defs/Money' }");
    let builder = money.builder().map_definition("Money", "crate::Price").derive("Eq");
    let generated = builder.generate().unwrap();
    let derives = |name| {
        let before = generated.code().split(&format!("pub struct {name} ")).next().unwrap();
        before.trim_end().lines().last().unwrap().trim().to_owned()
    };
    assert_eq!(derives("Args"), "#[derive(Debug, Clone, PartialEq, Eq)]");
    assert_eq!(derives("Money"), "#[derive(Debug, Clone, PartialEq)]");
}
