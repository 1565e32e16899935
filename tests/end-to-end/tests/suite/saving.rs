//! A tool, and a call with its name, can be saved and loaded.

use serde::{Deserialize, Serialize};
use serde_json::json;
use toolcast_end_to_end::shop::{Call, Tool};
use toolcast_runtime::NamedCall;

/// A tagged enum makes serde buffer its content, where a number would lose digits.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "state")]
enum Job {
    Waiting { tool: Tool, call: NamedCall<Tool> },
}

#[test]
fn a_tool_is_its_name() {
    assert_eq!("find_items".parse(), Ok(Tool::FindItems));
    assert_eq!(json!(Tool::FindItems), "find_items");
    assert_eq!(serde_json::from_value::<Tool>(json!("ping")).unwrap(), Tool::Ping);
    assert!("pnig".parse::<Tool>().unwrap_err().to_string().contains("`ping`"));
    assert!(serde_json::from_str::<Tool>(r#""pnig""#).unwrap_err().to_string().contains("`ping`"));
}

#[test]
fn a_call_comes_back_from_inside_any_type() {
    let arguments =
        r#"{"lines":[{"sku":"AB-1"}],"spot":[42,0.1],"metadata":{"id":18446744073709551615}}"#;
    let call = Call::parse("place_order", arguments).unwrap();
    let job = Job::Waiting { tool: call.tool(), call: NamedCall(call) };
    let saved = json!(job);
    assert_eq!(saved["call"], json!({"name": "place_order", "arguments": arguments}));
    assert_eq!(serde_json::from_str::<Job>(&saved.to_string()).unwrap(), job);
}

#[test]
fn a_call_is_validated_as_it_is_loaded() {
    let load = |name, arguments| {
        let saved = json!({"name": name, "arguments": arguments});
        serde_json::from_value::<NamedCall<Tool>>(saved).unwrap_err().to_string()
    };
    assert!(load("place_order", r#"{"lines":[]}"#).contains("/lines"));
    assert!(load("gone", "{}").contains("Unknown tool"));
}
