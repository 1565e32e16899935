//! Tools whose types are large, so that a short call decodes to a lot.

use serde_json::{Map, Value, json};

/// Each tool but `rows` nests through its member `next`.
pub fn tools() -> Value {
    let next = json!({"$ref": "#"});
    let record = |count: usize, member: &Value, next: &Value| {
        let members = (0..count).map(|at| (format!("m{at}"), member.clone()));
        json!({"properties": members.chain([("next".to_owned(), next.clone())]).collect::<Map<_, _>>()})
    };
    let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let defaulted = json!({"type": "string", "maxLength": 9, "default": "a"});
    let branch = |at: usize| {
        let mut branch = record(8, &text, &next);
        branch["properties"]["kind"] = json!({"const": format!("k{at}")});
        branch["required"] = json!(["kind"]);
        branch
    };
    let mut inline = record(12, &json!({"$ref": "#/$defs/part"}), &next);
    inline["$defs"] = json!({"part": record(12, &text, &flag)});
    let row = record(100, &text, &flag);
    let rows = json!({"properties": {
        "list": {"type": "array", "items": row},
        "maps": {"type": "array", "items": {"type": "object", "additionalProperties": {"$ref": "#/properties/list/items"}}},
        "lists": {"type": "array", "items": {"$ref": "#/properties/list"}},
    }});
    json!([
        {"name": "texts", "inputSchema": record(150, &text, &next)},
        {"name": "flags", "inputSchema": record(150, &flag, &next)},
        {"name": "defaults", "inputSchema": record(60, &defaulted, &next)},
        {"name": "inline", "inputSchema": inline},
        {"name": "branches", "inputSchema": {"oneOf": (0..30).map(branch).collect::<Value>()}},
        {"name": "narrow", "inputSchema": record(10, &text, &next)},
        {"name": "rows", "inputSchema": rows},
    ])
}
