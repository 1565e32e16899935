//! Where faults point, how they are worded, and how large a message gets.

use std::fmt::Write;

use crate::check::{CallError, FaultKind, Schema};
use crate::json::quote::Escaped;
use crate::json::{Limit, Limits, Tape, Tolerated};
use crate::pattern;
use crate::schema::Rules;
use crate::tests::fixture::{on_small_stack, strict, verdict};

const SEARCH: &str = r#"{"type":"object","required":["query"],"properties":{
    "query":{"type":"string","minLength":1,"maxLength":500},
    "limit":{"type":"integer","minimum":1,"maximum":100},
    "search_type":{"enum":["web","images","news"]},
    "since":{"anyOf":[{"type":"string","format":"date"},{"type":"null"}]},
    "sites":{"type":"array","items":{"type":"string","pattern":"^[a-z.]+$"},"maxItems":3,"uniqueItems":true}}}"#;

const PUMP: &str = r#"{"allOf":[{"properties":{"id":{"type":"integer"}}},{"oneOf":[
    {"properties":{"do":{"const":"halt"}},"required":["do"]},
    {"oneOf":[
        {"properties":{"do":{"const":"spin"},"rpm":{"type":"integer"}},"required":["do","rpm"]},
        {"properties":{"do":{"const":"drain"},"to":{"enum":["tank","sewer"]}},"required":["do"]}]}]}]}"#;

const CONTACT: &str = r#"{"anyOf":[
    {"properties":{"room":{"type":"string"},"note":{"type":"string"}},"required":["room"]},
    {"properties":{"desk":{"type":"integer"},"note":{"type":"string"}},"required":["desk"]}]}"#;

fn explain(schema: &str, text: &str, limit: Option<(Limit, usize)>) -> CallError {
    Schema { tool: Some("tool"), rules: &strict(schema), nodes: &[0] }.explain(
        text,
        Limits::DEFAULT,
        limit,
    )
}

fn located(error: &CallError) -> Vec<(&str, FaultKind)> {
    error.faults().iter().map(|fault| (fault.pointer(), fault.kind())).collect()
}

/// Each call, then the kind and pointer of each fault, then the message's lines.
fn transcript(cases: &[(&str, &[&str])]) -> String {
    let mut out = String::new();
    for (schema, text) in
        cases.iter().flat_map(|(schema, texts)| texts.iter().map(move |text| (schema, text)))
    {
        let error = explain(schema, text, None);
        let is_malformed =
            Tape::new(text).scan_all(Limits::DEFAULT, &mut Tolerated::default()).is_err();
        assert!(is_malformed || verdict(&strict(schema), text) == Ok(false), "{text}");
        let message = error.to_string();
        let lines = message.strip_prefix("Invalid arguments for `tool`:\n").unwrap();
        writeln!(out, "> {}\n{:?}\n{lines}\n", Escaped(text, 200), located(&error)).unwrap();
    }
    out
}

#[test]
fn keywords() {
    let transcript = transcript(&[
        (
            SEARCH,
            &[
                r#"{"queries":["tides"],"limit":500,"search_type":"image"}"#,
                r#"{"page":2,"safe":true,"limit":"10"}"#,
                r#"{"query":"","limit":null,"since":"yesterday"}"#,
                r#"{"query":null,"since":5,"search_type":"video"}"#,
                r#"{"query":"a","sites":["a","B","a",1]}"#,
                r#""{\"query\":1}""#,
            ],
        ),
        (
            r#"{"properties":{"query":true},"required":["query"],"additionalProperties":true}"#,
            &[r#"{"Query":1}"#],
        ),
        (
            r#"{"properties":{"a/b":false,"c~":{"exclusiveMinimum":0,"multipleOf":0.5}}}"#,
            &[r#"{"a/b":1,"c~":0.7}"#],
        ),
        (
            r#"{"patternProperties":{"^x-":true},"additionalProperties":false,"propertyNames":{"maxLength":4}}"#,
            &[r#"{"y":1,"x-long":1}"#],
        ),
        (
            r#"{"dependentRequired":{"card":["expiry"]},"maxProperties":1}"#,
            &[r#"{"card":1,"b":1}"#],
        ),
        (
            r#"{"contains":{"const":"admin"},"prefixItems":[{"type":"string"}],"items":false}"#,
            &[r#"["a","b"]"#],
        ),
        (
            r#"{"not":{"properties":{"force":{"const":true}},"required":["force"]}}"#,
            &[r#"{"force":true}"#],
        ),
    ]);
    insta::assert_snapshot!(transcript);
}

#[test]
fn unions_within_unions_are_put_into_words() {
    let nested = |depth, wrap: fn(String, usize) -> String| {
        let union = (0..depth).fold(r#"{"type":"boolean"}"#.to_owned(), wrap);
        explain(&format!(r#"{{"properties":{{"p":{union}}}}}"#), r#"{"p":"x"}"#, None).to_string()
    };
    let chain = nested(12, |inner, n| format!(r#"{{"anyOf":[{inner},{{"const":{n}}}]}}"#));
    assert!(chain.contains("a boolean or 0") && chain.contains("or 11"), "{chain}");
    let tree = nested(10, |inner, _| format!(r#"{{"anyOf":[{inner},{inner}]}}"#));
    assert!(tree.contains("expected a boolean,"), "{tree}");
}

#[test]
fn a_format_says_what_to_encode() {
    let advice = |format: &str, text: &str| {
        let schema = format!(r#"{{"properties":{{"p":{{"format":"{format}"}}}}}}"#);
        explain(&schema, &format!(r#"{{"p":"{text}"}}"#), None).to_string()
    };
    assert!(advice("uri", "https://example.org/a b").contains("Percent-encode"));
    assert!(advice("uri-reference", "/städte").contains("Percent-encode"));
    assert!(advice("hostname", "städte.example").contains("xn--"));
    assert!(!advice("uri", "example.org").contains("Percent-encode"));
}

#[test]
fn unions() {
    let transcript = transcript(&[
        (
            PUMP,
            &[
                r#"{"id":"x","rpm":"fast","do":"spin"}"#,
                r#"{"do":"halt","rpm":9}"#,
                r#"{"do":"spinn","rpm":9,"speed":1}"#,
                r#"{"do":"drain","to":"sea"}"#,
                r#"{"rpm":9}"#,
                "{}",
            ],
        ),
        (CONTACT, &[r#"{"desk":"2"}"#, r#"{"room":"a","desk":"x"}"#, r#"{"note":"a"}"#, "[]"]),
        (
            r#"{"oneOf":[{"required":["number"]},{"required":["holder"]}]}"#,
            &[r#"{"number":1,"holder":1}"#, "{}"],
        ),
        (
            r#"{"anyOf":[{"const":"low"},{"const":"high"},{"type":"integer"}]}"#,
            &[r#""hihg""#, "1.5"],
        ),
        (r#"{"anyOf":[{"type":"string","format":"date"},{"const":"today"}]}"#, &[r#""Today""#]),
        (
            r#"{"anyOf":[{"items":{"type":"string"}},{"items":{"type":"integer"}}]}"#,
            &[r#"["a",1]"#],
        ),
        (
            r#"{"anyOf":[{"properties":{"a":{"const":1}},"required":["a"]},{"required":["b"]}],"unevaluatedProperties":false}"#,
            &[r#"{"a":2,"z":1}"#],
        ),
        (
            r#"{"properties":{"by":true},"if":{"properties":{"by":{"const":"air"}}},"then":{"required":["flight"]},"else":{"required":["vessel"]}}"#,
            &[r#"{"by":"sea","flight":"F1"}"#],
        ),
    ]);
    insta::assert_snapshot!(transcript);
}

#[test]
fn malformed_text() {
    let transcript = transcript(&[(
        SEARCH,
        &[
            " ",
            r#"{"query":"tid"#,
            "{\n  \"query\": \"a\",\n}",
            r#"{"query":"say "hi" now"}"#,
            "{\"query\":\"one\ntwo\"}",
            r#"{"query":"C:\path"}"#,
            r#"{"query":"\ud83c!"}"#,
            "{'query':1}",
            r#"{"query":None}"#,
            r#"{"limit":007}"#,
            r#"{"query":"a","\u0071uery":"b"}"#,
            "```json\n{}\n```",
            "{}{}",
        ],
    )]);
    insta::assert_snapshot!(transcript);
}

#[test]
fn tool_names() {
    let known = ["fetch_page", "search", "web_search"];
    for sent in [
        "functions.web_search",
        "web_search<|channel|>final",
        "WebSearch",
        "web_serach",
        "mcp__web_search",
        "tools.webSearch",
    ] {
        assert_eq!(
            CallError::unknown_tool(sent, &known).faults()[0].suggestion(),
            Some("web_search"),
            "{sent}"
        );
    }
    let messages =
        ["serach", "delete\n"].map(|sent| CallError::unknown_tool(sent, &known).to_string());
    insta::assert_snapshot!(messages.join("\n"), @r#"
    Unknown tool "serach"; did you mean `search`?
    Unknown tool "delete\n"; expected one of `fetch_page`, `search`, `web_search`.
    "#);
}

#[test]
fn the_decoders_limit_becomes_a_fault_unless_a_bound_has() {
    let text = r#"{"n":[99999999999999999999]}"#;
    let limit = Some((Limit::SignedInteger, 6));
    assert_eq!(located(&explain("{}", text, limit)), [("/n/0", FaultKind::Limit)]);
    let bounded = r#"{"properties":{"n":{"items":{"maximum":5}}}}"#;
    assert_eq!(located(&explain(bounded, text, limit)), [("/n/0", FaultKind::OutOfRange)]);
    assert_eq!(located(&explain("{}", text, None)), [("", FaultKind::Other)]);
}

#[test]
fn limits_are_named() {
    assert!(explain("{}", &"[".repeat(100_000), None).to_string().contains("127 levels"));
    assert!(explain("{}", &" ".repeat(17 << 20), None).to_string().contains("16 MiB"));
    assert!(
        explain("{}", "[1", None).is_truncated() && CallError::truncated("tool").is_truncated()
    );
}

#[test]
fn messages_stay_small() {
    let many: Vec<_> = (0..50_000).map(|n| format!(r#""key{n}":0"#)).collect();
    let error = explain(SEARCH, &format!("{{{}}}", many.join(",")), None);
    assert!(error.faults().len() == 20 && error.has_more_faults());

    let huge = "é\\u202e".repeat(100_000);
    let text = format!(r#"{{"search_type":"{huge}","{huge}":1,"{huge}2":1}}"#);
    let error = explain(SEARCH, &text, None);
    assert!(error.to_string().len() < 600 && !error.to_string().contains('\u{202e}'));
    assert!(serde_json::to_string(&error).unwrap().len() < 8000);

    let names = |n| (0..300).map(|m| format!(r#""value-{n}-{m}""#)).collect::<Vec<_>>().join(",");
    let properties: Vec<_> =
        (0..20).map(|n| format!(r#""key{n}":{{"enum":[{}]}}"#, names(n))).collect();
    let schema = format!(r#"{{"properties":{{{}}}}}"#, properties.join(","));
    let message = explain(&schema, &format!("{{{}}}", many[..20].join(",")), None).to_string();
    assert!(message.len() <= 4096 && message.ends_with("\nThere are more faults than these."));
}

#[test]
fn a_deep_fault_in_a_recursive_union_is_found() {
    on_small_stack(|| {
        let nest = r#"{"next":"#.repeat(126) + r#"{"tag":"c"}"# + &r#","tag":"b"}"#.repeat(126);
        let tagged = r##"{"oneOf":[{"properties":{"next":{"$ref":"#"},"tag":{"const":"a"}}},{"properties":{"next":{"$ref":"#"},"tag":{"const":"b"}}}]}"##;
        let pointer = "/next".repeat(126) + "/tag";
        assert_eq!(located(&explain(tagged, &nest, None)), [(&*pointer, FaultKind::NotInEnum)]);
        let untagged = r##"{"anyOf":[{"properties":{"next":{"$ref":"#"}},"required":["next"]},{"properties":{"next":{"$ref":"#"}},"required":["next"]}]}"##;
        assert_eq!(located(&explain(untagged, &nest, None))[0], ("", FaultKind::NoMatch));
    });
}

#[test]
fn faults_serialise() {
    let error = explain(SEARCH, r#"{"qeury":"a"}"#, None);
    assert_eq!(
        serde_json::to_value(&error).unwrap(),
        serde_json::json!({"message": error.to_string(), "faults": [{
            "pointer": "/qeury",
            "kind": "unknown_key",
            "expected": "a string of 1 to 500 characters",
            "found": "\"qeury\"",
            "suggestion": "query",
        }]})
    );
    assert_eq!(size_of::<CallError>(), size_of::<usize>());
}

#[test]
fn a_condition_does_not_hide_the_type_that_is_expected() {
    let schema = r#"{"type":"object","required":["a"],"anyOf":[{"type":"object"},{"type":"string"}],
        "if":{"const":"x"},"then":{"required":["b"]}}"#;
    assert_eq!(explain(schema, r#""x""#, None).faults()[0].expected(), Some("an object with `a`"));
}

#[test]
fn slips() {
    let transcript = transcript(&[
        (
            r#"{"properties":{"id":{"type":"string"},"on":{"type":"boolean"},"size":{"enum":["1","2"]},
                "ids":{"type":"array"},"most":{"anyOf":[{"type":"integer"},{"type":"null"}]}}}"#,
            &[
                r#"{"id":7,"on":"True","size":2,"ids":"a","most":"None"}"#,
                r#"{"id":7.5,"on":"None","size":3,"ids":"['a']","most":[1]}"#,
                r#"{"args":{"id":"a"}}"#,
                r#"{"id":"a"}</tool_call>"#,
                r#"{"id":"a"} thanks"#,
            ],
        ),
        (r#"{"properties":{"arg":true}}"#, &[r#"{"args":{"arg":1}}"#]),
        (r#"{"required":["id"],"additionalProperties":true}"#, &[r#"{"input":{"id":1}}"#]),
    ]);
    insta::assert_snapshot!(transcript);
}

#[test]
fn a_pattern_is_described_alike_at_run_time_and_in_generated_rules() {
    let schema = r##"{"description":"Unneeded.","$defs":{"code":{"pattern":"^A","description":"A code."}},
        "properties":{
            "own":{"$ref":"#/$defs/code","description":"Its\n  own\u202e."},
            "shared":{"anyOf":[{"$ref":"#/$defs/code"},{"type":"null"}]},
            "beside":{"allOf":[{"pattern":"^B"},{"description":"Beside."}]},
            "list":{"description":"Codes.","items":{"pattern":"^C"}},
            "either":{"description":"D or E.","anyOf":[{"pattern":"^D"},{"pattern":"^E"}]},
            "rows":{"description":"Unneeded.","items":{"properties":{"bare":{"pattern":"^F"}}}},
            "long":{"pattern":"^G","description":"LONG"},
            "short":{"description":"Unneeded.","minLength":2}}}"##;
    let schema = schema.replace("LONG", &"é".repeat(5000));
    let text = r#"{"own":"x","shared":"x","beside":"x","list":["x"],"either":"x",
        "rows":[{"bare":"x"}],"long":"x","short":"x"}"#;
    let error = explain(&schema, text, None);
    let described = error
        .faults()
        .iter()
        .map(|fault| fault.expected()?.split_once(" (described as: ")?.1.strip_suffix(')'));
    let long = "é".repeat(150) + "…";
    let words = [r"Its own\u202e.", "A code.", "Beside.", "Codes.", "D or E.", "", &long, ""];
    assert_eq!(described.map(Option::unwrap_or_default).collect::<Vec<_>>(), words);

    let stored = Rules::write(&strict(&schema));
    assert!(!stored.contains("Unneeded") && stored.len() < 1500, "{stored}");
    let patterns = Vec::from(["^A", "^B", "^C", "^D", "^E", "^F", "^G"].map(pattern::lazy));
    let rules = Rules::new(stored.leak()).with_patterns(patterns.leak());
    assert_eq!(
        Schema { tool: Some("tool"), rules: &rules, nodes: &[0] }.explain(
            text,
            Limits::DEFAULT,
            None
        ),
        error
    );
}

#[test]
fn a_fault_offers_no_listed_value_that_a_bound_refuses() {
    let listing = r#"{"enum":["tide","tides",1,9],"minLength":5,"maximum":5}"#;
    let union = format!(r#"{{"anyOf":[{listing},{{"const":"ebb"}}]}}"#);
    for (schema, text) in [(listing, r#""tide""#), (listing, r#""tidy""#), (&union, r#""tidy""#)] {
        let error = explain(schema, text, None);
        let fault = &error.faults()[0];
        let expected = fault.expected().unwrap();
        assert!(expected.starts_with(r#"one of "tides", 1"#) && !expected.contains('9'), "{error}");
        assert_ne!(fault.suggestion(), Some("tide"));
    }
}
