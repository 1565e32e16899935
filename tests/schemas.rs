//! What must hold for whatever is in `schemas/`.

use toolcast::{Call, Tool};
use toolcast_runtime::{Value, serde_json};

#[test]
fn every_tool_is_found_by_its_name_and_takes_only_an_object() {
    for &tool in Tool::ALL {
        assert_eq!(Tool::from_name(tool.name()), Some(tool));
        assert_eq!(
            serde_json::from_str::<Value>(tool.schema()).unwrap()["type"],
            "object",
            "{tool}"
        );
        assert!(Call::parse(tool.name(), "[]").is_err(), "{tool}");
    }
}

#[test]
fn an_unknown_tool_is_refused() {
    let longer_than_any: String = Tool::ALL.iter().map(|tool| tool.name()).chain(["?"]).collect();
    assert!(Call::parse(&longer_than_any, "{}").is_err());
}
