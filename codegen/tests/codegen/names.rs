//! What nested types are called, and what they derive.

use crate::folder::Folder;

fn type_names(schema: &str) -> Vec<String> {
    let generated = Folder::new(&[("tool.yaml", schema)]).builder().generate().unwrap();
    let module = generated.code().split("\n}\n").next().unwrap();
    let names = module.lines().filter_map(|line| line.trim().strip_prefix("pub enum "));
    names.map(|name| name.trim_end_matches(" {").to_owned()).collect()
}

#[test]
fn no_type_hides_the_preludes() {
    let schema = "properties: {options: {type: array, items: {enum: [a]}}, result: {enum: [b]}}";
    assert_eq!(type_names(schema), ["OptionItem", "ResultValue"]);
}

#[test]
fn a_definition_loses_its_namespace_unless_that_tells_it_apart() {
    let schema = r##"
properties:
  a: { $ref: "#/$defs/port.v1.Berth" }
  b: { $ref: "#/$defs/port.v1.Ship" }
  c: { $ref: "#/$defs/port.v2.Ship" }
$defs: { port.v1.Berth: { enum: [a] }, port.v1.Ship: { enum: [b] }, port.v2.Ship: { enum: [c] } }
"##;
    assert_eq!(type_names(schema), ["Berth", "PortV1Ship", "PortV2Ship"]);
}

#[test]
fn a_variants_struct_is_named_after_the_variant() {
    let branch =
        |tag| format!("{{properties: {{by: {{const: '{tag}'}}, n: {{}}}}, required: [by]}}");
    let schema =
        format!("properties: {{sort: {{oneOf: [{}, {}]}}}}", branch("date"), branch("-date"));
    let generated = Folder::new(&[("tool.yaml", &schema)]).builder().generate().unwrap();
    assert!(generated.code().contains("MinusDate(SortMinusDate)"));
}

#[test]
fn default_is_not_derived_where_it_is_written_out() {
    let folder = Folder::with_properties(r#""limit": {"type": "integer", "default": 5}"#);
    let generated = folder.builder().derive("Default").generate().unwrap();
    assert!(generated.code().contains("impl Default for Args"));
    assert_eq!(
        generated.code().matches("Default,").count() + generated.code().matches("Default)").count(),
        0
    );
}
