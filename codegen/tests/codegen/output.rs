//! The code depends on the tools alone.

use crate::folder::{Folder, PING, TIDE};

/// Has what a generator keeps in maps: shared definitions, unions, patterns and recursion.
const ROUTE: &str = r##"
name: plan_route
inputSchema:
  type: object
  properties:
    from: { $ref: "_common.json#/$defs/port" }
    to: { $ref: "_common.json#/$defs/port" }
    legs: { type: array, items: { $ref: "#/$defs/leg" } }
    notes: { type: object }
    code: { type: string, pattern: "^[A-Z]{3}$", not: { const: XXX } }
  $defs:
    leg:
      oneOf:
        - { properties: { kind: { const: sail }, knots: { type: number } }, required: [kind] }
        - { properties: { kind: { const: wait }, then: { $ref: "#/$defs/leg" } }, required: [kind] }
"##;
const COMMON: &str = r#"{"$defs": {"port": {"properties": {"name": {"type": "string"}}}}}"#;
const FILES: [(&str, &str); 4] =
    [("route.yaml", ROUTE), ("_common.json", COMMON), ("tide.json", TIDE), ("ping.yaml", PING)];

fn code(files: &[(&str, &str)]) -> String {
    Folder::new(files).builder().generate().unwrap().code().to_owned()
}

#[test]
fn the_same_files_give_the_same_bytes_in_any_folder() {
    let first = code(&FILES);
    assert!(first.contains("pub mod plan_route {"));
    let mut files = FILES;
    for _ in 0..files.len() {
        files.rotate_left(1);
        assert_eq!(code(&files), first);
    }
}

#[test]
fn line_ends_change_nothing() {
    let windows = FILES.map(|(path, text)| (path, text.replace('\n', "\r\n")));
    assert_eq!(code(&windows.each_ref().map(|(path, text)| (*path, text.as_str()))), code(&FILES));
}

#[test]
fn a_new_tool_leaves_the_module_of_another_as_it_was() {
    let alone = code(&[("tide.json", TIDE)]);
    let module = &alone[alone.find("pub mod get_tide {").unwrap()..];
    assert!(code(&FILES).contains(&module[..module.find("\n    }\n").unwrap()]));
}

#[test]
fn a_decoder_that_asks_the_checker_gets_only_the_rules_that_it_needs() {
    let generate = |members: &str| {
        Folder::with_properties(members).builder().generate().unwrap().code().to_owned()
    };
    let host = r#""host": {"type": "string", "oneOf": [{"format": "ipv4"}, {"format": "ipv6"}]}"#;
    let others = (0..8).map(|at| format!(r#", "port{at}": {{"type": "integer"}}"#));
    let code = generate(&others.fold(host.to_owned(), |all, member| all + &member));
    assert!(code.contains("(Host, RULES, [0]);") && code.contains("(Args, ALL_RULES, [0]);"));
    let asked = &code[code.find("static RULES").unwrap()..];
    assert!(!asked[..asked.find(';').unwrap()].contains("integer"));
    assert!(!generate(host).contains("ALL_RULES"));
}

#[test]
fn in_a_large_toolset_only_the_items_of_lists_have_loops_of_their_own() {
    let loops = |others: usize| {
        let rows = r#""rows": {"type": "array", "items": {"properties": {"id": {}}}}, "one": {"properties": {"x": {}}}"#;
        let members =
            (0..others).fold(rows.to_owned(), |all, at| format!(r#"{all}, "m{at}": {{}}"#));
        let generated = Folder::with_properties(&members).builder().generate().unwrap();
        ["reader.slots(", ".members("].map(|call| generated.code().matches(call).count())
    };
    assert_eq!([loops(1), loops(200)], [[3, 0], [1, 2]]);
}

#[test]
fn an_empty_directory_gives_an_empty_toolset() {
    let generated = Folder::new(&[]).builder().generate().unwrap();
    assert_eq!(generated.tools().len(), 0);
    assert!(generated.warnings().is_empty());
    assert!(generated.code().contains("pub enum Tool {}"));
}

#[test]
fn a_missing_directory_is_an_error() {
    let builder = toolcast_codegen::Builder::new(Folder::new(&[]).path("shemas"));
    assert!(builder.generate().unwrap_err().to_string().contains("shemas"));
}

#[test]
fn schemas_that_combine_without_end_are_left_to_the_checker() {
    let folder = Folder::new(&[("tangled.json", include_str!("tangled.json"))]);
    let generated = folder.builder().generate().unwrap();
    assert!(generated.code().matches("impl rt::Decode for").count() < 100);
    assert!(generated.fallbacks().iter().any(|it| it.reason().contains("too many ways")));
}

#[test]
fn each_pattern_is_compiled_once_for_its_module() {
    let folder = Folder::with_properties(
        r#""a": {"type": "string", "pattern": "^x+$"},
           "b": {"type": "string", "pattern": "^x+$", "maxLength": 9},
           "c": {"type": "object", "patternProperties": {"^(?!x)": false}}"#,
    );
    let code = folder.builder().generate().unwrap().code().to_owned();
    let engines = code.split("rt::Regex::").skip(1).filter_map(|rest| rest.split('(').next());
    assert_eq!(Vec::from_iter(engines), ["backtracking", "dfa"]);
}

#[test]
fn a_choice_of_formats_needs_no_checker_and_has_no_order() {
    let schema = r#"{"properties": {"host": {"type": "string", "anyOf": [{"format": "ipv4"}, {"pattern": "^a"}]}}}"#;
    let generated = Folder::new(&[("ping.json", schema)]).builder().generate().unwrap();
    assert!(generated.fallbacks().is_empty());
    assert!(generated.code().contains("It must be in ipv4 format or match `^a`."));
    assert!(generated.code().contains("Eq, Hash)]\n        pub struct Host(String);"));
    assert!(!generated.code().contains("Ord, Hash)]\n        pub struct Host"));
}
