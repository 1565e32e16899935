//! When a call that is being written is refused, and what can be asked about it.

use toolcast_end_to_end::shop::{Call, Tool};
use toolcast_runtime::{
    CallError, FaultKind, Live, LiveValue, Options, Reading, RepairKind, Validator,
};

const _: fn() = || {
    fn shareable<T: Send + Sync + std::fmt::Debug>() {}
    shareable::<(Live<Tool>, LiveValue)>();
};

/// Pushes a character at a time. `‸` stands just after the one that must be refused.
fn refusal(name: &str, options: &Options, marked: &str) -> CallError {
    let (read, rest) = marked.split_once('‸').unwrap();
    let mut live = Live::<Tool>::with_options(name, options).unwrap();
    let refused = read.char_indices().find(|(_, it)| live.push(&it.to_string()).is_err());
    assert_eq!(refused, read.char_indices().last(), "{marked}");
    let (error, snapshot) = (live.refusal().unwrap().clone(), live.snapshot_json());
    assert_eq!(live.push(rest), Err(error.clone()));
    assert_eq!(live.snapshot_json(), snapshot);
    assert_eq!(live.finish_with_repairs(), Call::parse_with(name, &[read, rest].concat(), options));
    error
}

fn assert_same_fault(name: &str, options: &Options, marked: &str) {
    let whole = Call::parse_with(name, &marked.replace('‸', ""), options);
    assert_eq!(refusal(name, options, marked), whole.unwrap_err(), "{marked}");
}

#[test]
fn a_call_is_refused_at_its_first_bad_token_with_the_fault_of_the_whole() {
    let long = format!(r#"{{"lines": "{}‸ and more"}}"#, "x".repeat(81));
    for marked in [
        r#"{"lnies"‸: [{"sku": "AB-1"}]}"#,
        r#"{"lines": {‸}}"#,
        r#"{"lines": "none"‸}"#,
        &long,
        r#"{"lines": []‸}"#,
        r#"{"lines": [{"sku": "ab"‸}]}"#,
        r#"{"lines": [{"quantity": 10,‸ "sku": "AB-1"}]}"#,
        r#"{"lines": [{"quantity": 1}‸]}"#,
        r#"{"tip": null‸, "lines": [{"sku": "AB-1"}]}"#,
        r#"{"when": "later"‸, "lines": [{"sku": "AB-1"}]}"#,
        r#"{"coupons": ["a", "a"]‸, "lines": [{"sku": "AB-1"}]}"#,
        r#"{"labels": {"a": "", "\u0061"‸: ""}}"#,
        r#"{"payment": {"by": "cash"‸, "amount": {"cents": 1}}, "lines": [{"sku": "AB-1"}]}"#,
        r#"{"payment": {"amount": {"cents": -1}‸, "by": "card", "last_four": "1234"}, "lines": [{"sku": "AB-1"}]}"#,
        r#"{"lines": [{"sku": "AB-1"}]} x‸"#,
        "{}‸",
    ] {
        assert_same_fault("place_order", &Options::new(), marked);
    }
}

#[test]
fn a_bound_is_enforced_as_it_is_passed() {
    let found =
        |marked: &str| refusal("place_order", &Options::new(), marked).faults()[0].to_string();
    let line = r#"{"sku": "AB-1"},"#;
    assert!(
        found(&format!(r#"{{"lines": [{}{{‸"#, line.repeat(3))).ends_with("got at least 4 items.")
    );
    let card = r#"{"payment": {"by": "card", "last_four": "é\n\ud83c\udf8145‸67"#;
    assert!(found(card).ends_with("got at least 5 characters."));
}

#[test]
fn limits_hold_while_the_text_comes() {
    let deep = format!(r#"{{"metadata": {{"a": {}‸"#, "[".repeat(126));
    assert_same_fault("place_order", &Options::lenient(), &deep);
    assert_same_fault("place_order", &Options::new().max_values(3), r#"{"coupons": ["a", "‸b"]}"#);
    assert_same_fault("place_order", &Options::new().max_bytes(15), r#"{"coupons": ["ab‸c"]}"#);
}

#[test]
fn only_a_fault_that_a_repair_might_mend_waits() {
    let nulls = Options::new().allow(RepairKind::NullAsAbsent);
    assert_same_fault("place_order", &nulls, r#"{"tip": null, "lines": [{"sku": 1}‸]}"#);
    assert_same_fault("place_order", &nulls, r#"{"tip": null, "lines": null‸}"#);
    let lenient = Options::lenient().drop_key("_meta");
    let marked = r#"{"_meta": 1, "Tip": "1", "lines": [{"quantity": 10,‸ "sku": "AB-1"}]}"#;
    assert_same_fault("place_order", &lenient, marked);
    let mut live = Live::<Tool>::with_options("find_items", &lenient).unwrap();
    live.push("```json\n{\"query\": \"lamp\",}\n```").unwrap();
    assert_eq!(live.finish_with_repairs().unwrap().1.len(), 2);
}

#[test]
fn a_snapshot_has_scalars_once_they_are_whole() {
    let mut live = Live::<Tool>::new("find_items").unwrap();
    for (fragment, snapshot) in [
        (" ", "{}"),
        (r#"{"limit":1"#, "{}"),
        (r#"0,"filters":{"tags":["a\u00"#, r#"{"limit":10,"filters":{"tags":["a"]}}"#),
        (r#"e9"],"status":"#, r#"{"limit":10,"filters":{"tags":["a\u00e9"]}}"#),
    ] {
        live.push(fragment).unwrap();
        assert_eq!(live.snapshot_json(), snapshot);
    }
    assert_eq!(live.push("7}").unwrap_err().faults()[0].pointer(), "/filters/status");
    assert!(live.is_finished("/filters/tags") && !live.is_finished("/filters/status"));
    assert!(live.finish().unwrap_err().is_truncated());
}

#[test]
fn a_program_can_ask_what_was_added_and_what_is_finished() {
    let mut live = Live::<Tool>::new("find_items").unwrap();
    let pointers =
        ["", "/query", "/filters", "/filters/tags", "/filters/tags/0", "/filters/tags/1"];
    let mut push = |fragment| {
        live.push(fragment).unwrap();
        let added = live.added().map(|it| format!("{} {}", it.pointer(), it.text()));
        let finished = pointers.into_iter().filter(|pointer| live.is_finished(pointer));
        format!(
            "{}; {}",
            added.collect::<Vec<_>>().join(", "),
            finished.collect::<Vec<_>>().join(" ")
        )
    };
    assert_eq!(push(r#"{"query": "la"#), "/query la; ");
    assert_eq!(
        push(r#"mp", "filters": {"tags": ["\"a", "b"#),
        "/query mp, /filters/tags/0 \"a, /filters/tags/1 b; /query /filters/tags/0"
    );
    assert_eq!(push(r#""], "#), "; /query /filters/tags /filters/tags/0 /filters/tags/1");
}

#[test]
fn an_unknown_tool_is_refused_at_once() {
    assert_eq!(Live::<Tool>::new("pnig").unwrap_err().faults()[0].kind(), FaultKind::UnknownTool);
}

#[test]
fn time_is_linear_however_the_text_is_split() {
    let schema = r##"{"properties": {"a": {"anyOf": [{"$ref": "#"}, {"$ref": "#"}]}, "n": {}, "s": {"maxLength": 100000}}}"##;
    let mut live = Validator::new(schema, Reading::Strict).unwrap().live(&Options::new());
    let (open, zeros, text) = (r#"{"a":"#.repeat(100), "0".repeat(100_000), "é".repeat(100_000));
    let call = format!(r#"{open}{{"n":0.{zeros},"s":"{text}"}}{}"#, "}".repeat(100));
    call.chars().for_each(|it| live.push(it.encode_utf8(&mut [0; 4])).unwrap());
    assert!(live.finish().is_ok());
}
