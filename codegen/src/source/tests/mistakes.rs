//! The wording and the place of each error.

use insta::assert_snapshot;

use super::Run;

/// Each text is a file of its own, all in one run.
fn report(extension: &str, texts: &[impl AsRef<[u8]>]) -> String {
    let names: Vec<_> = ('a'..='z').map(|name| format!("{name}.{extension}")).collect();
    let files: Vec<_> = names.iter().map(String::as_str).zip(texts).collect();
    Run::new(&files).report()
}

#[test]
fn json_syntax() {
    assert_snapshot!(report(
        "json",
        &[
            "{\n  \"name\": \"a\"\n  \"description\": \"b\"\n}",
            "{\n  \"name\": \"a,\n  \"description\": \"b\"\n}",
            "{\"tools\": [\n  {\"name\": \"a\"}",
            r#"{"pattern": "^\d+$"}"#,
            r#"{"title": "\ud800"}"#,
            r#"{"strict": True}"#,
            "{'name': 'a'}",
            "{name: 1}",
            "{“name”: 1}",
            "[007]",
            r#"{"name": "a"}, {"name": "b"}"#,
            "// Nothing yet.\n",
        ]
    ));
}

#[test]
fn pasted_text() {
    let json = report("json", &["```json\n{\"name\": \"a\"}\n```"]);
    let yaml = report(
        "yaml",
        &[
            "```yaml\nname: a\n```",
            "name:\u{a0}a\ndescription: b",
            "properties:\n\u{a0}\u{a0}port: {type: string}",
        ],
    );
    assert_snapshot!(format!("{json}\n\n{yaml}"));
}

#[test]
fn yaml_syntax() {
    assert_snapshot!(report(
        "yaml",
        &[
            "name: é\ndescription: Usage: call it",
            "name: a\nx: &x [*x]",
            "name: a\nx: !include other.yaml",
            "# Ünïcödé\nname: é\nmaximum: .inf",
            "[a]: 1",
            "<<: 1",
            "name: a\nname: b",
        ]
    ));
}

#[test]
fn encodings() {
    let files: [&[u8]; 4] =
        [b"{\r\n\"name\": \"caf\xE9\"}", b"\xFF\xFE\0\0{\0\0\0", b"\xFF\xFE{\0}", b"{}\0"];
    assert_snapshot!(report("json", &files));
}

#[test]
fn tools() {
    assert_snapshot!(report(
        "json",
        &[
            r#"{"name": "a", "params": {}, "json_schema": {}}"#,
            r#"{"name": "b", "input_shema": {"type": "object"}}"#,
            r#"{"name": "c", "type": "object", "properties": {"x": {}}}"#,
            r#"{"name": "d", "params": {"type": "object", "properties": {}}}"#,
            r#"{"name": "e", "description": ["E."], "parameters": "{}"}"#,
            r#"[{"name": "a"}, {"name": ""}, {"name": 7}, {"nmae": "f"}, "g"]"#,
            r#"{"description": "G.", "inputSchema": {"type": "object"}}"#,
            r#"{"tools": []}"#,
            r#"{"tool": [{"name": "i"}]}"#,
            r#"{"name": "j", "parameters": {}, "parameters": {}}"#,
            r#"[{"name": "k"}, {"type": "custom", "name": "patch"}]"#,
            r#"{"type": "custom", "name": "l", "inputschema": {}}"#,
        ]
    ));
}

#[test]
fn nothing_is_passed_over_in_silence() {
    let texts = [
        r#"{"name": "a", "server": {"tools": [{"name": "x", "parameters": @}]}}"#,
        r#"[{"name": "b"}, {"type": "tool", "tool": {"name": "x", "parameters": @}}]"#,
        r#"[{"name": "c"}, {"type": "remote", "id": "x", "parameters": @}]"#,
        r#"{"type": "plugin", "api": [{"name": "x", "parameters": @}]}"#,
        r#"{"name": "e", "parameters": @, "required": ["port"]}"#,
        r#"{"name": "f", "parameters": {}, "properties": {"port": {"type": "string"}}}"#,
        r#"{"name": "g", "parameters": {"required": ["port"]}, "required": ["port"]}"#,
    ];
    let schema = r#"{"type": "object", "properties": {}}"#;
    assert_snapshot!(report("json", &texts.map(|text| text.replace('@', schema))));
}

#[test]
fn parameter_info() {
    let text = r#"{
  "name": "search",
  "params": {
    "query": {"Type": "str", "Requried": true},
    "limit": {"Type": "integer", "Enum": ["1"], "Maximum": 9},
    "tags": {"Type": "array", "SubParams": {"x": {}}},
    "owner": {"elem_info": {}, "ElemInfo": {}},
    "state": {"Type": "string", "Enum": ["open", 2], "Required": "yes"},
    "page": null
  }
}"#;
    assert_snapshot!(report("json", &[text]));
}

#[test]
fn dockers_arguments() {
    let text = r#"{"name": "run", "arguments": [
  {"name": "image", "optinal": true},
  {"name": "image"},
  {"type": "string"},
  {"name": "tag", "optional": "true"},
  {"name": "user", "optional": true, "required": true}
]}"#;
    assert_snapshot!(report("json", &[text]));
}
