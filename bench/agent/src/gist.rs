//! What a request says, in a form that does not depend on which agent wrote it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// The tools by name, and the strings of each message. toolcast rewrites schemas, so only `required` is kept of one.
pub fn of(body: &[u8]) -> Value {
    let body: Value = serde_json::from_slice(body).expect("a request is JSON");
    let list = |key: &str| body[key].as_array().expect("a request has tools and messages").iter();
    let tools = list("tools").map(|tool| {
        let tool = tool.get("function").unwrap_or(tool);
        let schema = tool.get("input_schema").unwrap_or(&tool["parameters"]);
        (tool["name"].to_string(), (&tool["description"], &schema["required"]))
    });
    let messages = [&body["system"]].into_iter().chain(list("messages")).map(strings);
    json!([tools.collect::<BTreeMap<_, _>>(), messages.collect::<Vec<_>>()])
}

/// Text may be a string or a typed block, and arguments may be spaced anew, so `type` and `arguments` are left out.
fn strings(value: &Value) -> Vec<&str> {
    let mut all = match value {
        Value::String(text) => vec![text.as_str()],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, _)| *key != "type" && *key != "arguments");
            kept.flat_map(|(_, member)| strings(member)).collect()
        }
        _ => Vec::new(),
    };
    all.sort_unstable();
    all
}
