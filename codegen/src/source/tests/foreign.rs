//! Other systems' files are read rightly, or refused by name.

use super::Run;

fn yaml(text: &str) -> Run {
    Run::new(&[("tool.yaml", text)])
}

#[test]
fn a_list_of_named_parameters_is_read() {
    let expected = r#"{"type":"object","properties":{"type":{"type":"string"},"days":{"type":"integer"}},"required":["type"]}"#;
    for text in [
        "functions: [{name: t, parameters: {type: {type: string, required: true}, days: {type: integer}}}]",
        "[{name: t, parameter_definitions: {type: {type: str, required: true}, days: {type: int}}}]",
        "[{name: t, parameters: [{name: type, type_: str, is_required: true}, \
          {name: days, is_required: false, schema_data: {type: integer}}, \
          {name: kernel, is_required: true, include_in_function_choices: false}]}]",
        "{name: t, template: '{{$type}}', input_variables: [{name: type}, \
          {name: days, is_required: false, json_schema: '{\"type\":\"integer\"}'}]}",
        "tools: {t: {kind: sqlite-sql, source: s, statement: x, parameters: [{name: type, type: string}, \
          {name: days, type: integer, required: false}, {name: user, type: string, authServices: [a]}]}}",
        "{kind: sources, name: s, type: sqlite}\n---\n{kind: tools, name: t, source: s, statement: x, \
          parameters: [{name: type, type: string}, {name: days, type: integer, required: false}]}",
        "{identity: {name: t}, description: {llm: d}, parameters: [{name: type, type: string, required: true, form: llm}, \
          {name: days, type: integer, form: llm}, {name: key, type: secret-input, form: form}]}",
        "{utcp_version: '1', tools: [{name: t, inputs: {type: object, \
          properties: {type: {type: string}, days: {type: integer}}, required: [type]}}]}",
    ] {
        let run = yaml(text).clean();
        assert_eq!((run.names(), run.input().as_str()), (vec!["t"], expected), "{text}");
    }
}

#[test]
fn anything_more_is_refused_by_name() {
    for (text, words) in [
        ("{openapi: 3.1.0, paths: {}}", "OpenAPI document"),
        ("{swagger: '2.0', definitions: {}}", "OpenAPI document"),
        ("tools: {t: {kind: postgres-execute-sql, source: s}}", "MCP Toolbox"),
        (
            "{name: t, kind: k, source: s, statement: x, parameters: [{name: a, type: string, allowedValues: [b]}]}",
            "`allowedValues`",
        ),
        (
            "{identity: {name: t}, parameters: [{name: a, type: file, form: llm, required: true}]}",
            "Dify tool",
        ),
        ("{name: t, template_format: handlebars, template: '{{a}}'}", "Semantic Kernel"),
        ("{tools: [{name: a}], admin_tools: [{name: b}]}", "`admin_tools` is a second list"),
        ("[{name: a}, {type: weather}]", "not a known built-in"),
        ("[{name: a}, {getWeather: {}}]", "has no name"),
        ("{tools: [{name: a}], nextCursor: x}", "warning: this is one page"),
    ] {
        let report = yaml(text).report();
        assert!(report.contains(words), "{text}\n{report}");
    }
    assert!(Run::new(&[("a.prompty", "---\nname: a\n---\n")]).report().contains("Prompty file"));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_that_is_gone_is_an_error() {
    let directory = tempfile::TempDir::new().unwrap();
    std::os::unix::fs::symlink("gone", directory.path().join("more")).unwrap();
    assert!(Run::of(directory).report().contains("leads nowhere"));
}

#[test]
fn no_keyword_beside_the_schema_is_dropped() {
    let tool = |beside: &str| {
        yaml(&format!(
            "{{name: t, inputSchema: {{type: object, properties: {{a: {{type: string}}}}}}, {beside}}}"
        ))
    };
    for beside in [
        "if: {required: [a]}",
        "then: {required: [a]}",
        "else: {required: [a]}",
        "not: {required: [a]}",
        "dependentRequired: {a: [b]}",
        "dependent_schemas: {a: {}}",
        "dependencies: {a: [b]}",
        "minProperties: 1",
        "max_properties: 1",
        "any_of: [{required: [a]}]",
        "patternProperties: {x: {}}",
        "additionalProperties: true",
        "additional_properties: {type: string}",
        "properties: {b: {type: string}}",
        "properties: {a: {enum: [x]}}",
    ] {
        assert!(tool(beside).report().contains("is outside the schema"), "{beside}");
    }
    assert!(tool("one_of: [{}]").report().contains("move it into `inputSchema`, as `oneOf`"));
    for harmless in [
        "properties: {a: {type: string}}",
        "properties: {owner: ops}",
        "if: env.CI",
        "dependencies: {requests: '2'}",
        "additionalProperties: false",
        "required: true",
    ] {
        tool(harmless).clean();
    }
}

#[test]
fn no_second_list_is_skipped() {
    let file = |beside: &str| yaml(&format!("{{tools: [{{name: a}}], {beside}}}"));
    for beside in [
        "admin_tools: {u: {inputSchema: {type: object}}}",
        "admin_tools: [{type: function, function: {name: u}}]",
        "servers: {tools: [{name: u, description: x}]}",
        "servers: [{tools: {u: {description: x}}}]",
    ] {
        assert!(file(beside).report().contains("is a second list"), "{beside}");
    }
    for harmless in [
        "tool_choice: {type: allowed_tools, tools: [{type: function, name: a}]}",
        "capabilities: {tools: {listChanged: true}}",
        "settings: {chat.tools: {type: array, items: {description: x}}}",
        "messages: [{tools: [{name: a}]}]",
    ] {
        file(harmless).clean();
    }
}

#[test]
fn only_known_families_are_built_in() {
    let list = |entry: &str| yaml(&format!("[{{name: a}}, {entry}]"));
    for entry in [
        "{type: delete_20250101, name: delete}",
        "{type: delete_20250101}",
        "{type: web_search_typo}",
        "{type: shellfish}",
    ] {
        assert!(list(entry).report().contains("not a known built-in"), "{entry}");
    }
    for entry in [
        "{type: web_search_preview_2025_03_11}",
        "{type: computer_use_preview}",
        "{type: mcp_toolset}",
        "{type: text_editor_20250728, name: edit}",
        "{type: tool_search_tool_regex, name: find}",
    ] {
        assert_eq!(list(entry).clean().names(), ["a"], "{entry}");
    }
    assert_eq!(list("{type: b_20250101, name: b, inputSchema: {}}").clean().names(), ["a", "b"]);
    list("{type: delete_20250101, name: excluded}").clean();
}

#[test]
fn dify_has_texts_for_people_and_files_that_no_model_sends() {
    let dify = |description: &str, required: bool| {
        let text = format!(
            "identity: {{ name: scan, description: {{ en_US: Scanners. }} }}
description: {description}
parameters:
  - {{ name: dpi, type: number, form: llm }}
  - {{ name: pages, type: files, form: llm, required: {required} }}"
        );
        Run::new(&[("scan.yaml", text)])
    };
    for (description, read) in [
        ("{ human: { en_US: For you. }, llm: Scans. }", "Scans."),
        ("{ human: { en_US: For you. } }", "For you."),
        ("null", "Scanners."),
    ] {
        let run = dify(description, false).clean();
        assert_eq!(run.loaded.tools[0].description, read);
        assert_eq!(run.input(), r#"{"type":"object","properties":{"dpi":{"type":"number"}}}"#);
    }
    assert!(dify("null", true).report().contains("no JSON type"));
}
