//! Every shape of tool and collection.

use toolcast_core::json::Json;

use super::{Run, clean};

const SCHEMA: &str = r#"{"type":"object","properties":{"z":{"maximum":1.50},"json":{}}}"#;
const NO_PARAMETERS: &str = r#"{"type":"object","properties":{}}"#;

#[test]
fn every_providers_shape_gives_the_same_tool() {
    let shapes = [
        r#"{"name":"a","description":"d","inputSchema":@}"#,
        r#"{"name":"a","description":"d","input_schema":@}"#,
        r#"{"type":"function","name":"a","description":"d","parameters":@}"#,
        r#"{"type":"function","function":{"name":"a","description":"d","parameters":@}}"#,
        r#"{"name":"a","description":"d","parameters":null,"parametersJsonSchema":@}"#,
        r#"{"name":"a","description":"d","parameters_json_schema":@}"#,
        r#"{"toolSpec":{"name":"a","description":"d","inputSchema":{"json":@}}}"#,
        r#"{"name":"a","description":"d","inputSchema":{"jsonSchema":@}}"#,
        r#"{"tools":{"a":{"description":"d","inputSchema":@}}}"#,
        r#"{"name":"server","tools":{"key":{"name":"a","description":"d","inputSchema":@}}}"#,
        r#"{"name":"a","desc":"d","has_params_one_of":true,"json_schema":@}"#,
        r#"{"Name":"a","Desc":"d","Extra":null,"Params":null,"JSONSchema":@}"#,
        r#"{"name":"a","description":"d","inputSchema":@,"parameters":@}"#,
    ];
    for shape in shapes {
        let run = clean(&shape.replace('@', SCHEMA));
        assert_eq!(run.input(), SCHEMA, "{shape}");
        let tool = &run.loaded.tools[0];
        assert_eq!((&*tool.name, &*tool.description, &*tool.extra), ("a", "d", &[][..]), "{shape}");
    }
}

#[test]
fn any_schema_is_passed_on_as_written() {
    for schema in ["true", "false", "{}", r#"{"json":{},"type":"string"}"#] {
        assert_eq!(clean(&format!(r#"{{"name":"a","inputSchema":{schema}}}"#)).input(), schema);
    }
}

#[test]
fn a_tool_may_have_no_parameters() {
    let members = [
        r#""description":null"#,
        r#""parameters":null"#,
        r#""parameters":[]"#,
        r#""arguments":[]"#,
        r#""params":{}"#,
        r#""has_params_one_of":true"#,
        r#""tags":["x"],"annotations":{"title":"A"},"input_examples":[{}],"schema":"v1""#,
        r#""returns":{"type":"object","properties":{"ok":{}}}"#,
        r#""tools":["b"]"#,
    ];
    for members in members {
        assert_eq!(clean(&format!(r#"{{"name":"a",{members}}}"#)).input(), NO_PARAMETERS);
    }
}

#[test]
fn other_members_are_kept_as_extra() {
    let extra = |text| Json::Object(clean(text).loaded.tools.remove(0).extra).to_string();
    assert_eq!(
        extra(r#"{"type":"function","function":{"name":"a","strict":true},"cache":1.0}"#),
        r#"{"strict":true,"cache":1.0}"#
    );
    assert_eq!(extra(r#"{"name":"a","extra":{"cost":2}}"#), r#"{"cost":2}"#);
    assert_eq!(extra(r#"{"name":"a","x":1,"extra":{"x":2}}"#), r#"{"x":1,"extra":{"x":2}}"#);
    assert_eq!(extra(r#"{"name":"a","parameters":{},"paramters":{}}"#), r#"{"paramters":{}}"#);
}

#[test]
fn a_manifests_description_for_the_model_is_used() {
    let run = clean(r#"{"name":"a","userDescription":"u","modelDescription":"m"}"#);
    assert_eq!(run.loaded.tools[0].description, "m");
}

#[test]
fn output_schemas_are_found() {
    let output = |key: &str, schema: &str| {
        let mut run = clean(&format!(r#"{{"name":"a","{key}":{schema}}}"#));
        run.loaded.tools.remove(0).output.map(|output| output.json.to_string())
    };
    for key in ["outputSchema", "output_schema", "responseJsonSchema", "response"] {
        assert_eq!(output(key, SCHEMA).as_deref(), Some(SCHEMA));
        assert_eq!((output(key, "null"), output(key, "{}")), (None, None));
    }
    assert_eq!(output("response", r#"{"type":"success","status":200}"#), None);
}

#[test]
fn collections_are_opened() {
    let collections = [
        "[B,A]",
        "B\nA\n",
        r#"{"name":"server","tools":[B,A],"prompts":[{"name":"p","arguments":[]}]}"#,
        r#"{"jsonrpc":"2.0","id":1,"result":{"tools":[B,A],"nextCursor":null}}"#,
        r#"{"toolConfig":{"tools":[{"toolSpec":B},{"cachePoint":{"type":"default"}},{"toolSpec":A}]}}"#,
        r#"{"tools":[{"functionDeclarations":[B,A]},{"googleSearch":{}},{"urlContext":{}}],
            "toolConfig":{"functionCallingConfig":{"mode":"ANY"}}}"#,
        r#"[{"function_declarations":[B,A]},{"function_declarations":null,"code_execution":{}}]"#,
        r#"[B,{"type":"web_search"},{"type":"bash_20250124","name":"bash"},{"type":"mcp","x":1},A]"#,
        r#"{"name":"extension","contributes":{"commands":[],"languageModelTools":[B,A]}}"#,
        r#"{"result":{"tools":{"b":{},"a":{"parameters":{"type":"object","properties":{}}}}}}"#,
        r#"[B,A,{"type":"provider-defined","name":"web_search","args":{"uses":1}}]"#,
        r#"[{"type":"namespace","name":"crm","tools":[B]},[A]]"#,
    ];
    for text in collections {
        let text = text.replace("ANY", "any").replace('A', r#"{"name":"a"}"#);
        assert_eq!(clean(&text.replace('B', r#"{"name":"b"}"#)).names(), ["a", "b"], "{text}");
    }
}

#[test]
fn a_bare_schema_is_named_after_its_file() {
    let schema = r#"{"description":"d","properties":{"name":{"type":"string"},"type":{}}}"#;
    let run = Run::new(&[("sub/get.tide.json", schema)]).clean();
    assert_eq!((run.names(), run.input()), (vec!["get.tide"], schema.to_owned()));
    assert_eq!(run.loaded.tools[0].description, "d");
    assert_eq!(run.loaded.tools[0].place.file.relative, "sub/get.tide.json");
}

#[test]
fn a_bare_parameter_may_have_any_name() {
    let names = "name type properties tools result function params parameters definitions required";
    for name in names.split(' ') {
        let run = clean(&format!(r#"{{"{name}":{{"Type":"string"}}}}"#));
        let expected =
            format!(r#"{{"type":"object","properties":{{"{name}":{{"type":"string"}}}}}}"#);
        assert_eq!((run.names(), run.input()), (vec!["tool"], expected));
    }
}

#[test]
fn shared_definitions_are_not_tools() {
    let run = Run::new(&[
        ("_address.json", SCHEMA),
        ("common.json", r#"{"$schema":"s","title":"t","$defs":{"type":{"type":"string"}}}"#),
        ("tool.json", r##"{"$ref":"#/$defs/a","$defs":{"a":{}}}"##),
    ]);
    let run = run.clean();
    assert_eq!(run.names(), ["tool"]);
    assert_eq!(run.loaded.files.len(), 3);
}

#[test]
fn a_schema_has_the_place_that_a_reference_reaches() {
    let loaded = clean(r#"{"tools":[{"name":"a","inputSchema":{}}]}"#).loaded;
    let by_reference = loaded.files[0].place.child("tools").child("0").child("inputSchema");
    assert_eq!(loaded.tools[0].input.place, by_reference);
}

#[test]
fn an_excluded_tool_is_found_and_not_checked() {
    let run = clean(
        r#"[{"name":"excluded","params":7,"x":1,"x":2},{"type":"custom","name":"excluded"}]"#,
    );
    assert!(run.names().is_empty());
    assert_eq!(run.loaded.found, ["excluded"]);
}

#[test]
fn a_whole_file_may_map_names_to_tools() {
    let lend = r#"{"parameters": {"type": "object", "properties": {"isbn": {}}}}"#;
    let run = clean(&format!(r#"{{"lend": {lend}, "close": {{"description": "Locks up."}}}}"#));
    assert_eq!(run.names(), ["close", "lend"]);
    assert_eq!(clean(&format!(r#"{{"properties": {lend}}}"#)).names(), ["tool"]);
    let mixed = Run::new(&[("a.json", format!(r#"{{"lend": {lend}, "server": {{"port": 1}}}}"#))]);
    assert!(mixed.report().contains("`server` stands among tools"));
}
