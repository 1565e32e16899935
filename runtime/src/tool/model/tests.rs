use serde_json::{Value, json};

use super::*;

fn read(text: &str) -> Result<ToolInfo, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}

fn search() -> ToolInfo {
    let filters = ParameterInfo::object([
        ("tags", ParameterInfo::array(ParameterInfo::string().required()).required()),
        ("status", ParameterInfo::enumeration(["open", "closed"]).required()),
    ]);
    ToolInfo::new("search", "Searches.").with_extra("cost", 2).with_params([
        ("query", ParameterInfo::string().with_description("What to find.").required()),
        ("filters", filters),
        ("Zone", ParameterInfo::default().required()),
        ("rest", ParameterInfo::new(DataType::Array)),
    ])
}

#[test]
fn the_schema_is_einos() {
    let filters = json!({
        "type": "object",
        "properties": {
            "status": {"type": "string", "enum": ["open", "closed"]},
            "tags": {"type": "array", "items": {"type": "string"}},
        },
        "required": ["status", "tags"],
    });
    let expected = json!({
        "type": "object",
        "properties": {
            "Zone": true,
            "filters": filters,
            "query": {"type": "string", "description": "What to find."},
            "rest": {"type": "array"},
        },
        "required": ["Zone", "query"],
    });
    assert_eq!(search().params().unwrap().to_json_schema(), expected);
    assert_eq!(
        ParamsOneOf::Params(Default::default()).to_json_schema(),
        json!({"type": "object", "properties": {}})
    );
}

#[test]
fn writes_what_go_marshals_and_reads_it_back() {
    let ping = || ToolInfo::new("ping", "");
    let cases = [
        (ping(), r#"{"name":"ping"}"#),
        (
            ping().with_params_one_of(ParamsOneOf::Params(Default::default())),
            r#"{"name":"ping","has_params_one_of":true}"#,
        ),
        (
            ping().with_json_schema(json!({"type": "object"})),
            r#"{"name":"ping","has_params_one_of":true,"json_schema":{"type":"object"}}"#,
        ),
        (
            ping().with_params([("host", ParameterInfo::string().required())]),
            r#"{"name":"ping","has_params_one_of":true,"params":{"host":{"Type":"string","ElemInfo":null,"SubParams":null,"Desc":"","Enum":null,"Required":true}}}"#,
        ),
    ];
    for (tool, text) in cases {
        assert_eq!(serde_json::to_string(&tool).unwrap(), text);
        assert_eq!(read(text), Ok(tool));
    }
    assert_eq!(read(&serde_json::to_string(&search()).unwrap()), Ok(search()));
}

#[test]
fn reads_either_case_and_keeps_params_without_the_flag() {
    assert_eq!(read(r#"{"Name":"ping","Desc":"","Extra":null}"#), Ok(ToolInfo::new("ping", "")));
    let rows = ParameterInfo::array(ParameterInfo::object([("depth", ParameterInfo::number())]));
    let text = r#"{"name":"log","description":"Logs.","params":{"rows":
        {"type":"array","elem_info":{"type":"object","sub_params":{"depth":{"type":"number"}}}}}}"#;
    assert_eq!(read(text), Ok(ToolInfo::new("log", "Logs.").with_params([("rows", rows)])));
}

#[test]
fn refuses_what_it_would_lose() {
    let cases = [
        (r#"{"name":"a","params":{},"json_schema":{}}"#, "not both"),
        (r#"{"name":"a","parameters":{}}"#, "unknown field `parameters`"),
        (r#"{"name":"a","Name":"b"}"#, "duplicate field `name`"),
        (r#"{"name":"a","params":{"x":{},"x":{}}}"#, "duplicate parameter \"x\""),
        (r#"{"name":"a","params":{"x":{"minimum":1}}}"#, "unknown field `minimum`"),
        (r#"{"name":"a","params":{"x":{"Type":"text"}}}"#, "unknown variant `text`"),
        (r#"{"name":"a","params":{"x":null}}"#, "expected a ParameterInfo object"),
    ];
    for (text, expected) in cases {
        let error = read(text).unwrap_err();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn tool_choice_has_einos_names() {
    let all = [ToolChoice::Forbidden, ToolChoice::default(), ToolChoice::Forced];
    assert_eq!(json!(all), json!(["forbidden", "allowed", "forced"]));
}

#[test]
fn a_generated_tool_keeps_its_schema_and_extra() {
    let tool = ToolInfo::from_texts("a", "b", r#"{"maximum":1e999}"#, r#"{"title":"A"}"#);
    let expected = ToolInfo::new("a", "b").with_extra("title", "A");
    assert_eq!(tool, expected.with_json_schema(json!({"maximum": f64::MAX})));

    let closed = r#"{"type":"object","properties":{},"additionalProperties":false}"#;
    assert_eq!(ToolInfo::from_texts("a", "", closed, "{}").params(), None);

    let deep = format!("{}true{}", r#"{"not":"#.repeat(200), "}".repeat(200));
    let schema = ToolInfo::from_texts("a", "", &deep, "{}").params().unwrap().to_json_schema();
    assert_eq!(schema.pointer(&"/not".repeat(200)), Some(&Value::Bool(true)));
}
