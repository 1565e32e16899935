//! The forms that are converted to JSON Schema, and the way back to their source.

use serde_json::{Value, json};
use toolcast_runtime::{DataType, ParameterInfo, ToolInfo};

use super::{Run, clean};

#[test]
fn parameter_info_converts_as_in_the_runtime() {
    let leaves = [
        ParameterInfo::default(),
        ParameterInfo::string().with_description("Text."),
        ParameterInfo::enumeration(["b", "a"]),
        ParameterInfo::integer(),
        ParameterInfo::number(),
        ParameterInfo::boolean(),
        ParameterInfo::new(DataType::Null),
        ParameterInfo::new(DataType::Array),
        ParameterInfo::new(DataType::Object),
    ];
    for leaf in leaves {
        let required = leaf.clone().required();
        let members = [("é", required.clone()), ("a", leaf), ("Z", required.clone())];
        let tool = ToolInfo::new("a", "").with_params([
            ("rows", ParameterInfo::array(ParameterInfo::object(members.clone())).required()),
            ("list", ParameterInfo::array(required)),
            ("nested", ParameterInfo::object(members)),
        ]);
        let loaded = clean(&serde_json::to_string(&tool).unwrap()).input();
        let loaded: Value = serde_json::from_str(&loaded).unwrap();
        assert_eq!(loaded, tool.params().unwrap().to_json_schema());
    }
}

#[test]
fn parameters_in_snake_case_are_sorted() {
    let run = clean(
        r#"{"name":"a","params":{
            "z":{"type":"array","required":true,"elem_info":{"type":"Integer"}},
            "b":{"type":"object","required":true,"sub_params":{},"enum":[]}}}"#,
    );
    let properties = r#"{"b":{"type":"object"},"z":{"type":"array","items":{"type":"integer"}}}"#;
    let expected = format!(r#"{{"type":"object","properties":{properties},"required":["b","z"]}}"#);
    assert_eq!(run.input(), expected);
}

#[test]
fn dockers_arguments_convert() {
    let run = clean(
        r#"{"name":"a","arguments":[
            {"name":"path","type":"string","desc":"Where."},
            {"name":"tags","type":"array","items":{"type":"string"},"desc":"","optional":true},
            {"name":"rest","type":"array","items":{"type":""},"optional":false},
            {"name":"any","type":"","items":null,"enum":null,"required":false},
            {"name":"mode","type":"string|null","enum":["x",null],"optional":true}]}"#,
    );
    let properties = json!({
        "path": {"type": "string", "description": "Where."},
        "tags": {"type": "array", "items": {"type": "string"}},
        "rest": {"type": "array", "items": {}},
        "any": {},
        "mode": {"type": ["string", "null"], "enum": ["x", null]},
    });
    let expected =
        json!({"type": "object", "properties": properties, "required": ["path", "rest"]});
    assert_eq!(serde_json::from_str::<Value>(&run.input()).unwrap(), expected);
}

#[test]
fn a_converted_schemas_places_are_in_the_original() {
    let origin = |run: &Run, steps: &str| {
        let root = run.loaded.tools[0].input.place.clone();
        let place = steps.split('/').fold(root, |place, step| place.child(step));
        place.pointer()
    };
    let eino = clean(
        r#"{"name":"a","params":{"type":{"Type":"object","sub_params":{
            "a/b":{"Type":"array","ElemInfo":{"Type":"string","Enum":["x","y"]}}}}}}"#,
    );
    assert_eq!(
        origin(&eino, "properties/type/properties/a/b"),
        "/params/type/sub_params",
        "a place that does not exist is shown at its ancestor"
    );
    let place = eino.loaded.tools[0].input.place.clone();
    let steps = ["properties", "type", "properties", "a/b", "items", "enum", "1"];
    let place = steps.iter().fold(place, |place, step| place.child(step));
    assert_eq!(place.pointer(), "/params/type/sub_params/a~1b/ElemInfo/Enum/1");

    let docker = clean(r#"{"name":"a","arguments":[{"name":"x"},{"name":"y","desc":"Y."}]}"#);
    assert_eq!(origin(&docker, "properties/y/description"), "/arguments/1/desc");
}
