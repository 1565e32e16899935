//! The schema as it is enforced, and the code as it is generated.

use serde_json::{Value, json};
use toolcast_end_to_end::shop::Tool;

fn schema(tool: Tool) -> Value {
    serde_json::from_str(tool.schema()).unwrap()
}

#[test]
fn a_plain_object_shows_that_it_is_closed() {
    assert_eq!(
        schema(Tool::Ping),
        json!({ "type": "object", "properties": {}, "additionalProperties": false })
    );
    assert_eq!(schema(Tool::FindItems)["properties"]["filters"]["additionalProperties"], false);
}

#[test]
fn combined_schemas_are_closed_together_and_other_files_are_bundled() {
    let order = schema(Tool::PlaceOrder);
    let payment = &order["properties"]["payment"];
    assert_eq!(payment["unevaluatedProperties"], false);
    assert_eq!(payment["oneOf"][0].get("additionalProperties"), None);
    assert_eq!(payment["properties"]["amount"], json!({ "$ref": "#/$defs/Money" }));
    assert_eq!(order["$defs"]["Money"]["additionalProperties"], false);
    assert_eq!(order["properties"]["metadata"], json!({ "type": "object" }));
    assert_eq!(schema(Tool::Track)["if"].get("additionalProperties"), None);
}

#[test]
fn info_is_the_same_tool_in_einos_model() {
    let info = Tool::FindItems.info();
    assert_eq!((info.name(), info.description()), ("find_items", "Find items in the catalogue."));
    assert_eq!(info.params().unwrap().to_json_schema(), schema(Tool::FindItems));
    assert!(Tool::Ping.info().params().is_none());
}

#[test]
fn generated_code_reads_as_it_should() {
    insta::assert_snapshot!(include_str!(concat!(env!("OUT_DIR"), "/toolcast-tools.rs")));
}
