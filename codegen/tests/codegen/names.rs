//! What nested types are called, and what they derive.

use crate::folder::Folder;

fn type_names(schema: &str) -> Vec<String> {
    let generated = Folder::new(&[("tool.yaml", schema)]).builder().generate().unwrap();
    let module = generated.code().split("\n    }\n").next().unwrap();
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

fn code(file: &str) -> String {
    Folder::new(&[("tool.yaml", file)]).builder().generate().unwrap().code().to_owned()
}

#[test]
fn a_list_that_recurs_through_a_struct_needs_no_name() {
    let tree = "{properties: {kids: {type: array, items: {$ref: '#/$defs/Tree'}}}}";
    let code = code(&format!(
        "{{type: object, $ref: '#/$defs/Tree', required: [kids], $defs: {{Tree: {tree}}}}}"
    ));
    assert!(
        code.contains("pub kids: Vec<Tree>,") && code.contains("pub kids: Option<Vec<Tree>>,"),
        "{code}"
    );
}

#[test]
fn a_definition_beside_a_constant_null_keeps_its_name() {
    let nullable = "{anyOf: [{$ref: '#/$defs/Tide'}, {const: null, nullable: true}]}";
    assert_eq!(
        type_names(&format!("{{properties: {{a: {nullable}}}, $defs: {{Tide: {{enum: [low]}}}}}}")),
        ["Tide"]
    );
}

#[test]
fn a_number_that_tags_an_object_names_its_variant() {
    let branch =
        |version| format!("{{properties: {{version: {{const: {version}}}}}, required: [version]}}");
    let code = code(&format!("properties: {{body: {{oneOf: [{}, {}]}}}}", branch(1), branch(2)));
    assert!(code.contains("Version2(BodyVersion2)"), "{code}");
}

#[test]
fn an_output_that_is_a_list_has_items() {
    let code = code("{name: t, outputSchema: {type: array, items: {properties: {a: {}}}}}");
    assert!(code.contains("pub struct Output(pub Vec<OutputItem>);"), "{code}");
}

/// The variants, in order, of a recursive union of objects that differ only in their member `m`.
fn variants(members: [&str; 2]) -> Vec<String> {
    let [a, b] = members
        .map(|m| format!("{{properties: {{m: {m}, next: {{$ref: '#/$defs/U'}}}}, required: [m]}}"));
    let code = code(&format!(
        "{{properties: {{u: {{$ref: '#/$defs/U'}}}}, $defs: {{U: {{oneOf: [{a}, {b}]}}}}}}"
    ));
    let body = code.split("pub enum U {").nth(1).unwrap().split('}').next().unwrap();
    let lines = body.lines().map(str::trim).filter(|line| line.starts_with("Object"));
    let variants: Vec<String> = lines.map(str::to_owned).collect();
    assert_eq!(variants.len(), 2, "{body}");
    variants
}

#[test]
fn a_variant_keeps_its_name_when_branches_are_swapped() {
    for (form, a, b) in [
        ("{type: string, pattern: '@'}", "^a", "^b"),
        ("{type: string, maxLength: @}", "1", "2"),
        ("{type: integer, minimum: @}", "1", "2"),
        ("{type: number, exclusiveMaximum: @}", "0.5", "1.5"),
        ("{type: array, maxItems: @}", "1", "2"),
        ("{properties: {k: {const: @}, up: {$ref: '#/$defs/U'}}, required: [k]}", "a", "b"),
    ] {
        let (a, b) = (form.replace('@', a), form.replace('@', b));
        let mut swapped = variants([&b, &a]);
        swapped.reverse();
        assert_eq!(variants([&a, &b]), swapped, "{form}");
    }
}

#[test]
fn a_digest_ignores_annotations_and_the_order_of_keys() {
    let other = "{properties: {c: {}}}";
    assert_eq!(
        variants(["{properties: {a: {enum: [x, y]}, b: {}}}", other]),
        variants(["{description: d, properties: {b: {}, a: {enum: [y, x]}}}", other])
    );
}

#[test]
fn variants_that_only_the_checker_tells_apart_lose_their_names_when_swapped() {
    let (a, b) = ("{type: string, not: {const: a}}", "{type: string, not: {const: b}}");
    let (before, after) = (variants([a, b]), variants([b, a]));
    assert!(before[0] != after[0] && before[1] != after[1], "{before:?}");
}

#[test]
fn a_swap_in_another_file_hands_no_name_over() {
    let names = |first: &str, second: &str| {
        let shared = format!("$defs: {{ U: {{ anyOf: [{first}, {second}] }} }}");
        let tool = "properties: { p: { $ref: '_shared.yaml#/$defs/U' } }";
        let folder = Folder::new(&[("_shared.yaml", &shared), ("tool.yaml", tool)]);
        let generated = folder.builder().generate().unwrap();
        let lines = generated.code().lines().map(str::trim);
        let variants = lines.skip_while(|line| *line != "pub enum U {").take_while(|it| *it != "}");
        Vec::from_iter(variants.filter(|line| line.starts_with("Object")).map(str::to_owned))
    };
    for form in ["{properties: {a: {}}, not: {required: [@]}}", "{properties: {a: {default: @}}}"] {
        let (a, b) = (form.replace('@', "x"), form.replace('@', "y"));
        let (before, after) = (names(&a, &b), names(&b, &a));
        assert!(before.len() == 2 && before[0] != after[0] && before[1] != after[1], "{before:?}");
    }
}
