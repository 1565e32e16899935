//! The checker's verdicts, its limits, and the table's text.

use proptest::prelude::*;

use super::fixture::{on_small_stack, standard, strict, verdict};
use crate::check::*;
use crate::json::{JsonError, Limit, Limits, Tape, Tolerated};
use crate::pattern;
use crate::schema::{Graph, Regex, Rules, Steps};

#[track_caller]
fn assert_verdicts(schema: &str, accepted: &[&str], refused: &[&str]) {
    let graph = strict(schema);
    for (texts, expected) in [(accepted, true), (refused, false)] {
        for text in texts {
            assert_eq!(verdict(&graph, text), Ok(expected), "{text}");
        }
    }
}

fn scan(text: &str) -> Result<(), JsonError> {
    Tape::new(text).scan_all(Limits::DEFAULT, &mut Tolerated::default())
}

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

#[test]
fn scalars() {
    assert_verdicts(
        r#"{"type":"integer","exclusiveMinimum":0,"maximum":100}"#,
        &["1", "1e2", "10.0"],
        &["0", "101", "1.5", "\"1\""],
    );
    assert_verdicts(r#"{"multipleOf":0.01}"#, &["19.99", "null"], &["19.995"]);
    assert_verdicts(
        r#"{"minLength":2,"maxLength":2}"#,
        &[r#""é\ud83c\udf31""#],
        &[r#""é""#, r#""abc""#],
    );
    assert_verdicts(
        r#"{"pattern":"^a","format":"email"}"#,
        &[r#""a@b.c""#],
        &[r#""b@b.c""#, r#""a""#],
    );
    assert_verdicts(
        r#"{"enum":[1,"a",{"x":[1],"y":null}]}"#,
        &["1.0", r#""\u0061""#, r#"{"y":null,"x":[1e0]}"#],
        &["true", r#"{"x":[1]}"#],
    );
}

#[test]
fn arrays() {
    assert_verdicts(
        r#"{"prefixItems":[{"type":"string"}],"items":{"type":"null"},"maxItems":2}"#,
        &["[]", r#"["a",null]"#],
        &["[null]", r#"["a",1]"#, r#"["a",null,null]"#],
    );
    assert_verdicts(
        r#"{"contains":{"const":1},"maxContains":2}"#,
        &["[0,1,1]"],
        &["[]", "[1,1,1]"],
    );
    assert_verdicts(
        r#"{"uniqueItems":true}"#,
        &["[0,false,[0],\"0\"]"],
        &["[1,1.0]", r#"[{"a":1,"b":2},{"b":2,"a":1}]"#],
    );
    assert_verdicts(
        r#"{"allOf":[{"prefixItems":[true]}],"contains":{"const":1},"unevaluatedItems":false}"#,
        &["[0,1]"],
        &["[0,1,2]"],
    );
}

#[test]
fn objects() {
    assert_verdicts(
        r#"{"properties":{"a":true},"patternProperties":{"^a":{"type":"integer"}},"additionalProperties":{"type":"null"},"propertyNames":{"maxLength":2}}"#,
        &[r#"{"a":1,"ab":2,"c":null}"#],
        &[r#"{"a":null}"#, r#"{"c":1}"#, r#"{"abc":1}"#],
    );
    assert_verdicts(
        r#"{"dependentRequired":{"a":["b"]},"dependentSchemas":{"b":{"maxProperties":2}}}"#,
        &[r#"{"a":1,"b":1}"#, r#"{"c":1,"d":1,"e":1}"#],
        &[r#"{"a":1}"#, r#"{"b":1,"c":1,"d":1}"#],
    );
    assert_verdicts(
        r#"{"anyOf":[{"properties":{"a":{"const":1}}},{"properties":{"b":true}}],"if":{"properties":{"c":{"const":1}}},"unevaluatedProperties":false}"#,
        &[r#"{"a":1,"b":1,"c":1}"#],
        &[r#"{"a":2}"#, r#"{"c":2}"#],
    );
}

#[test]
fn closing_takes_every_node_that_applies() {
    assert_verdicts(
        r#"{"allOf":[{"properties":{"o":{"properties":{"a":true}}}},{"properties":{"o":{"properties":{"b":true}}},"required":["r"]}]}"#,
        &[r#"{"r":{"free":1},"o":{"a":1,"b":1}}"#],
        &[r#"{"r":1,"o":{"c":1}}"#, r#"{"r":1,"x":1}"#],
    );
    assert_verdicts(
        r#"{"anyOf":[{"properties":{"a":{"const":1}}},{"properties":{"b":{"const":1}}}]}"#,
        &[r#"{"a":1,"b":1}"#],
        &[r#"{"a":1,"b":2}"#],
    );
    assert_verdicts(
        r#"{"properties":{"by":true},"if":{"properties":{"by":{"const":1},"i":true}},"then":{"properties":{"t":true}},"else":{"properties":{"e":true}}}"#,
        &[r#"{"by":1,"t":0}"#, r#"{"by":2,"e":0}"#],
        &[r#"{"by":1,"e":0}"#, r#"{"by":1,"i":0}"#],
    );
    assert_verdicts(
        r#"{"unevaluatedProperties":{"properties":{"a":true}}}"#,
        &[r#"{"k":{"a":1}}"#],
        &[r#"{"k":{"b":1}}"#],
    );
    assert_verdicts(r#"{"contains":{"properties":{"a":true}}}"#, &[r#"[{"b":1}]"#, "[1]"], &[]);
}

#[test]
fn an_implied_object_never_changes_how_branches_are_counted() {
    assert_verdicts(
        r#"{"oneOf":[{"properties":{"a":true}},{"type":"integer"}]}"#,
        &["{}"],
        &["1", "\"a\""],
    );
    assert_verdicts(r#"{"not":{"properties":{"a":false}}}"#, &[r#"{"a":1}"#], &["1"]);
}

#[test]
fn long_lists_of_names_are_looked_up() {
    let properties = joined(50, |n| format!(r##""k{n}":{{"$ref":"#/$defs/v"}}"##));
    let names = joined(50, |n| format!(r#""v{n}""#));
    assert_verdicts(
        &format!(r#"{{"properties":{{{properties}}},"$defs":{{"v":{{"enum":[{names}]}}}}}}"#),
        &[r#"{"k49":"v49"}"#],
        &[r#"{"k50":"v0"}"#, r#"{"k0":"v50"}"#],
    );
}

#[test]
fn every_prefix_of_a_document_is_truncated() {
    let text = r#"{"a" : [true, false, null, -1.5e+3, "é\n\ud83c\udf31"], "b": {}}"#;
    assert_eq!(scan(text), Ok(()));
    for (end, _) in text.char_indices() {
        assert_eq!(scan(&text[..end]), Err(JsonError::Truncated), "{}", &text[..end]);
    }
}

#[test]
fn duplicate_keys_are_found_however_escaped() {
    assert_eq!(scan(r#"[{"a":1,"\u0061":2}]"#), Err(JsonError::DuplicateKey(8)));
    let wide = format!(r#"{{{},"k\u0037":0}}"#, joined(100, |n| format!(r#""k{n}":0"#)));
    assert!(matches!(scan(&wide), Err(JsonError::DuplicateKey(_))));
}

#[test]
fn limits_are_exact() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(scan(&nested(127)), Ok(()));
    assert_eq!(scan(&nested(128)), Err(JsonError::Limit(Limit::Depth)));
    let within = |bytes, values| {
        Checker::new(r#"{"a":[1]}"#, Limits { bytes, values, ..Limits::DEFAULT }).accepts(
            &strict("{}"),
            &[0],
            0,
            &mut Steps::new(),
        )
    };
    assert_eq!(
        [within(9, 3), within(8, 3), within(9, 2)],
        [Ok(true), Err(Limit::Bytes), Err(Limit::Values)]
    );
}

#[test]
fn a_pattern_out_of_steps_is_no_failed_branch() {
    let graph = strict(r#"{"not":{"pattern":"^(a+)+\\1$"}}"#);
    assert_eq!(verdict(&graph, &format!("\"{}!\"", "a".repeat(200))), Err(Limit::PatternSteps));
}

#[test]
fn a_union_decided_last_is_not_exponential() {
    let branch =
        |tag| format!(r##"{{"properties":{{"next":{{"$ref":"#"}},"tag":{{"const":"{tag}"}}}}}}"##);
    let graph = strict(
        &format!(r#"{{"oneOf":[{},{},{{"type":"null"}}]}}"#, branch("a"), branch("b"))
            .replace("{\"prop", "{\"type\":\"object\",\"prop"),
    );
    let nest = |leaf: &str| r#"{"next":"#.repeat(120) + leaf + &r#","tag":"b"}"#.repeat(120);
    assert_eq!(verdict(&graph, &nest("null")), Ok(true));
    assert_eq!(verdict(&graph, &nest("1")), Ok(false));
}

/// Nearly the longest chain of schemas on one value. `link` is given a reference to the next.
fn chain(link: impl Fn(usize, &str) -> String, last: &str) -> Graph {
    let links = joined(14, |n| {
        format!(r#""{n}":{}"#, link(n, &format!(r##"{{"$ref":"#/$defs/{}"}}"##, n + 1)))
    });
    strict(&format!(r##"{{"$ref":"#/$defs/0","$defs":{{{links},"14":{last}}}}}"##))
}

#[test]
fn many_schemas_on_many_values_are_a_limit() {
    let graph = strict(&format!(
        r#"{{"items":{{"allOf":[{}]}}}}"#,
        joined(5_000, |n| format!(r#"{{"not":{{"const":{n}}}}}"#))
    ));
    let items = |count| format!("[{}]", joined(count, |_| "-1".into()));
    assert_eq!(verdict(&graph, &items(10)), Ok(true));
    assert_eq!(verdict(&graph, &items(10_000)), Err(Limit::Work));
}

#[test]
fn long_chains_at_every_level_fit_a_small_stack() {
    on_small_stack(|| {
        let keywords = ["allOf", "anyOf"];
        let link = |n: usize, next: &str| format!(r#"{{"{}":[{next},{next}]}}"#, keywords[n % 2]);
        let graph = chain(link, r##"{"type":"array","unevaluatedItems":{"$ref":"#"}}"##);
        let nest = |leaf: &str| "[".repeat(127) + leaf + &"]".repeat(127);
        assert_eq!(verdict(&graph, &nest("")), Ok(true));
        assert_eq!(verdict(&graph, &nest("1")), Ok(false));
        let error = Schema { tool: None, rules: &graph, nodes: &[0] }.explain(
            &nest("1"),
            Limits::DEFAULT,
            None,
        );
        assert_eq!(error.faults().len(), 1);
    });
}

#[test]
fn recursion_past_the_stack_is_a_limit() {
    on_small_stack(|| {
        let link = |_, next: &str| format!(r#"{{"anyOf":[true,{next}],"unevaluatedItems":true}}"#);
        let graph = chain(link, r##"{"items":{"$ref":"#"}}"##);
        assert_eq!(verdict(&graph, &("[".repeat(127) + &"]".repeat(127))), Err(Limit::Work));
    });
}

#[test]
fn siblings_get_their_own_verdicts() {
    let graph = strict(r#"{"items":{"const":0}}"#);
    let (zeros, ones) = (joined(100, |_| "0".into()), joined(100, |_| "1".into()));
    let text = format!("[[{zeros}], [{ones}]]");
    let mut checker = Checker::new(&text, Limits::DEFAULT);
    let verdicts =
        [1, zeros.len() + 4, 1].map(|at| checker.accepts(&graph, &[0], at, &mut Steps::new()));
    assert_eq!(verdicts, [Ok(true), Ok(false), Ok(true)]);
}

#[test]
fn unique_items_hashes_long_arrays() {
    let graph = standard(r#"{"uniqueItems":true}"#);
    let items = joined(20_000, |n| format!(r#"{{"n":{n},"s":"x"}}"#));
    assert_eq!(verdict(&graph, &format!("[{items}]")), Ok(true));
    assert_eq!(verdict(&graph, &format!(r#"[{items},{{"s":"\u0078","n":7e1}}]"#)), Ok(false));
}

#[test]
fn the_table_holds_every_keyword() {
    let text = concat!(
        r#"[{"type":["string","null"],"impliesObject":true,"closes":true,"enum":[1.50,null],"minimum":1e2,"#,
        r#""maximum":2,"exclusiveMinimum":3,"exclusiveMaximum":4,"multipleOf":0.1,"minLength":0,"maxLength":6,"#,
        r#""pattern":"^\\d","format":"uuid","prefixItems":[1],"items":1,"minItems":7,"maxItems":8,"#,
        r#""uniqueItems":true,"contains":1,"minContains":0,"maxContains":9,"unevaluatedItems":1,"#,
        r#""properties":{"b":1,"a":2},"required":["a"],"patternProperties":{"x":1},"additionalProperties":1,"#,
        r#""propertyNames":1,"minProperties":1,"maxProperties":2,"dependentRequired":{"a":["b"]},"#,
        r#""dependentSchemas":{"a":1},"unevaluatedProperties":1,"allOf":[1],"anyOf":[2],"oneOf":[3],"#,
        r#""not":1,"if":1,"then":2,"else":3},{},{"type":[]},{"type":"fraction","enum":[]}]"#,
    );
    static PATTERNS: [Regex; 2] = [pattern::lazy(r"^\d"), pattern::lazy("x")];
    assert_eq!(Rules::write(&Rules::new(text).with_patterns(&PATTERNS)), text);
}

#[test]
fn a_damaged_table_panics() {
    for text in ["", "[1]", r#"[{"newKeyword":1}]"#, r#"[{"not":7}]"#] {
        let outcome = std::panic::catch_unwind(|| verdict(&Rules::new(text), "{}"));
        assert!(outcome.is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_scanner_agrees_with_serde_json(pieces in prop::collection::vec(prop::sample::select(&[
        "[", "]", "{\"k\":", "}", ",", " ", "\"", "\"abcdefghé\"", "\\", "\\n", "\\ud83c", "\\udf31", "\n", "0", "1", "-", ".", "e", "true", "null",
    ][..]), 0..7)) {
        let text = pieces.concat();
        let mut tape = Tape::new(&text);
        let scanned = tape.scan_all(Limits::DEFAULT, &mut Tolerated::default());
        match serde_json::from_str::<serde_json::Value>(&text) {
            Ok(_) => prop_assert!(scanned.is_ok() && tape.root().equals_json(&crate::json::Json::parse(&text).unwrap())),
            Err(error) => prop_assert!(scanned.is_err() || error.to_string().contains("out of range")),
        }
    }
}
