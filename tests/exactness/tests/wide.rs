//! A short call to a tool with large types keeps to the stack and the heap, then and later.

use toolcast_runtime::{CallError, FaultKind, Options};

toolcast_runtime::include_tools!("wide");

#[track_caller]
fn assert_limit(error: &CallError, name: &str) {
    assert!(
        error.faults()[0].kind() == FaultKind::Limit && error.to_string().contains(name),
        "{error}"
    );
}

/// How deep the tool's calls may nest. Each is put to every use, on little more than the stated stack.
fn deepest(tool: &'static str, open: &'static str, core: &'static str) -> usize {
    let fits = move |levels: &usize| {
        let text = [&open.repeat(levels - 1), core, &"}".repeat(levels - 1)].concat();
        match Call::parse(tool, &text) {
            Ok(call) => {
                assert!(call.clone() == call && !format!("{call:?}").is_empty());
                assert_eq!(call.arguments_json().len(), text.len());
                true
            }
            Err(error) => {
                assert_limit(&error, "stack limit");
                false
            }
        }
    };
    let search = move || (1..=127).collect::<Vec<_>>().partition_point(fits);
    let thread = std::thread::Builder::new().stack_size((1 << 20) + (128 << 10)).spawn(search);
    thread.unwrap().join().unwrap()
}

#[test]
fn wide_values_nest_as_deep_as_the_stack_allows() {
    for tool in ["texts", "flags", "defaults", "inline"] {
        assert!((10..127).contains(&deepest(tool, r#"{"next":"#, "{}")), "{tool}");
    }
    assert!((10..127).contains(&deepest(
        "branches",
        r#"{"kind":"k7","next":"#,
        r#"{"kind":"k0"}"#
    )));
    assert_eq!(deepest("narrow", r#"{"next":"#, "{}"), 127);
}

#[test]
fn empty_rows_count_for_their_size() {
    for (key, item) in [("list", "{}"), ("maps", r#"{"a":{}}"#), ("lists", "[{}]")] {
        let call = |count: usize| format!(r#"{{"{key}":[{}]}}"#, vec![item; count].join(","));
        assert!(Call::parse("rows", &call(2_000)).is_ok(), "{key}");
        assert_limit(
            &Call::parse("rows", &call(100_000)).unwrap_err(),
            "128 MiB, the memory limit",
        );
        let lower = Options::new().max_decoded_bytes(1 << 20);
        assert_limit(&Call::parse_with("rows", &call(2_000), &lower).unwrap_err(), "1 MiB");
    }
}
