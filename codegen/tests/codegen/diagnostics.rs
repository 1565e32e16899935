//! What the author of a faulty schema is told.

use std::convert::identity;

use insta::assert_snapshot;
use toolcast_codegen::Reading;

use crate::folder::{Folder, TIDE};

const NEAR_MISS: &str = r#""port": {"type": "string", "maxlength": 40}"#;

fn errors(members: &str) -> String {
    Folder::with_properties(members).errors(identity)
}

fn warnings(members: &str) -> String {
    Folder::with_properties(members).warnings()
}

#[test]
fn dangling_references() {
    let tool = r##"{"type": "object", "$defs": {"port": {"type": "string"}}, "properties": {
"from": {"$ref": "#/$defs/prot"},
"to": {"$ref": "comon.json#/$defs/port"},
"via": {"$ref": "https://example.com/port.json"},
"then": {"$ref": "#anchor"}
}}"##;
    let common = r#"{"$defs": {"port": {"type": "string"}}}"#;
    assert_snapshot!(Folder::new(&[("tool.json", tool), ("common.json", common)]).errors(identity));
}

#[test]
fn reference_loop() {
    let members = r##""a": {"$ref": "#/properties/b"},
"b": {"allOf": [{"$ref": "#/properties/a"}]}"##;
    assert_snapshot!(errors(members));
}

#[test]
fn bad_patterns() {
    let members = r#""code": {"type": "string", "pattern": "^[A-Z{3}$"},
"tags": {"type": "object", "patternProperties": {"(x-": {}}}"#;
    assert_snapshot!(errors(members));
}

#[test]
fn unknown_types() {
    let members = r#""port": {"type": "strng"},
"when": {"type": ["null", "datetime"]}"#;
    assert_snapshot!(errors(members));
}

#[test]
fn keywords_of_the_wrong_type() {
    let members = r#""port": {"type": "string", "minLength": -1},
"days": {"type": "number", "multipleOf": 0},
"unit": {"enum": "metres"},
"note": "string""#;
    assert_snapshot!(errors(members));
}

#[test]
fn contradictory_bounds() {
    let tool = "type: object
properties:
  limit:
    type: integer
    minimum: 10
    maximum: 5
required: [limit]
";
    let folder = Folder::new(&[("tool.yaml", tool)]);
    assert_snapshot!(folder.errors(identity));
    assert!(folder.builder().reading(Reading::Standard).generate().is_ok());
}

#[test]
fn impossible_optional_properties() {
    let members = r#""port": {"type": "string", "minLength": 9, "maxLength": 3},
"days": {"type": "integer", "enum": ["one", "two"]},
"unit": {"allOf": [{"type": "string"}, {"type": "number"}]},
"day": {"type": "string", "format": "date", "pattern": "/"}"#;
    assert_snapshot!(warnings(members));
}

#[test]
fn impossible_tools() {
    let closed =
        r#"{"properties": {"port": {}}, "required": ["prot"], "additionalProperties": false}"#;
    let combined = r#"properties:
  book:
    allOf:
      - anyOf:
          - { properties: { isbn: {} }, additionalProperties: false }
          - { properties: { doi: {} }, additionalProperties: false }
      - { required: [page] }
required: [book]"#;
    let dated = r#"properties:
  day: { type: string, format: date, pattern: '^[0-9]{8}$' }
required: [day]"#;
    let folder = Folder::new(&[
        ("combined.yaml", combined),
        ("dated.yaml", dated),
        ("closed.json", closed),
        ("list.json", r#"{"name": "list", "inputSchema": {"type": "array"}}"#),
    ]);
    assert_snapshot!(folder.errors(identity));
}

#[test]
fn near_miss_keyword() {
    assert_snapshot!(errors(NEAR_MISS));
}

#[test]
fn invalid_defaults() {
    let members = r#""days": {"type": "integer", "maximum": 7, "default": 30},
"unit": {"enum": ["metres", "feet"], "default": "meters"},
"port": {"type": "string", "default": null}"#;
    assert_snapshot!(warnings(members));
}

#[test]
fn parameters_outside_properties() {
    let tool =
        r#"{"name": "get_tide", "parameters": {"port": {"type": "string", "minLength": 1}}}"#;
    assert_snapshot!(Folder::new(&[("tool.json", tool)]).errors(identity));
}

#[test]
fn parameter_info_mistake() {
    let tool = "name: get_tide\nparams:\n  days: { type: integer, enum: [one, two] }\n";
    assert_snapshot!(Folder::new(&[("tool.yaml", tool)]).errors(identity));
}

#[test]
fn one_run_reports_every_stage_and_file() {
    let folder = Folder::new(&[
        ("a.json", r#"{"name": "a", "inputSchema": {"#),
        ("b.yaml", "properties:\n  x: { type: strng }\n  y: { type: string, maxlength: 3 }\n"),
        ("c.yaml", "properties:\n  x: { type: integer, minimum: 2, maximum: 1 }\nrequired: [x]\n"),
        ("d.json", TIDE),
    ]);
    assert_snapshot!(folder.errors(|builder| builder.exclude("missing_tool")));
}

#[test]
fn denied_warnings_fail_the_build() {
    let folder = Folder::with_properties(r#""port": {"type": "string", "default": 4}"#);
    assert_snapshot!(folder.errors(|builder| builder.deny_warnings()));
}
