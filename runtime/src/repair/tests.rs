//! What is repaired and what stays refused, with the checker standing in for the decoder.

use super::RepairKind::*;
use super::*;
use crate::FaultKind;
use crate::check::fixture::{on_small_stack, strict, verdict};
use crate::check::{Limits, Slips, Tape};

const TOOL: &str = r#"{"type":"object","properties":{
    "steps":{"type":"integer","maximum":500},
    "speed":{"anyOf":[{"type":"number"},{"type":"null"}]},
    "dry_run":{"type":"boolean"},
    "text":{"type":"string"},
    "code":{"pattern":"^[a-z]+$"},
    "either":{"type":["string","array"]},
    "unit":{"enum":["mW","MW","kilo_watt","1"]},
    "rows":{"type":"array","items":{"properties":{"no":{"type":"integer"},"note":{"type":"string"}},"required":["no"]}}}}"#;

const PUMP: &str = r#"{"oneOf":[
    {"properties":{"do":{"const":"say"},"what":{"type":"string"},"to":{"type":["string","null"]}},"required":["do"]},
    {"properties":{"do":{"const":"spin"},"what":{"type":"integer"},"to":{"type":"string"},"rpm":{"type":"integer"}},"required":["do"]}]}"#;

fn parse(schema: &str, text: &str, options: &Options) -> Result<(String, Vec<Repair>), CallError> {
    let rules = strict(schema);
    let decode = |text: &str| {
        let is_whole = Tape::new(text).scan_all(Limits::DEFAULT, &mut Slips::default()).is_ok();
        if is_whole && verdict(&rules, text) == Ok(true) {
            return Ok(text.to_owned());
        }
        Err(CallError::explain(Some("tool"), &rules, &[0], text, Limits::DEFAULT, None))
    };
    retry(&rules, &[0], text, options, decode(text).unwrap_err(), decode)
}

/// Also that the call stays refused without any one of the kinds.
#[track_caller]
fn assert_mends(schema: &str, text: &str, mended: &str, repairs: &[(&str, RepairKind)]) {
    let (text_now, made) = parse(schema, text, &Options::lenient()).unwrap();
    assert_eq!(text_now, mended);
    assert_eq!(
        made.iter().map(|repair| (repair.pointer(), repair.kind())).collect::<Vec<_>>(),
        repairs
    );
    for &(_, kind) in repairs {
        assert!(parse(schema, text, &Options::lenient().deny(kind)).is_err(), "{kind:?}");
    }
}

#[track_caller]
fn assert_refuses(schema: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(parse(schema, text, &Options::lenient()).ok(), None, "{text}");
    }
}

#[test]
fn strings_that_hold_json() {
    assert_mends(
        TOOL,
        r#"{"speed":"0.10","dry_run":"true","text":"7","either":"[1]"}"#,
        r#"{"speed":0.10,"dry_run":true,"text":"7","either":"[1]"}"#,
        &[("/speed", Stringified), ("/dry_run", Stringified)],
    );
    assert_refuses(
        TOOL,
        &[
            r#"{"steps":"48 steps"}"#,
            r#"{"steps":""}"#,
            r#"{"steps":"501"}"#,
            r#"{"steps":"007"}"#,
            r#"{"steps":"\"1\""}"#,
            r#"{"dry_run":"True"}"#,
            r#"{"speed":"null"}"#,
            r#"{"code":"12"}"#,
            r#"{"text":1}"#,
            r#"{"rows":"[{\"no\":3},"}"#,
        ],
    );
}

#[test]
fn nulls() {
    assert_mends(
        TOOL,
        r#"{"steps":null,"speed":null,"rows":[{"note":null,"no":1}]}"#,
        r#"{"speed":null,"rows":[{"no":1}]}"#,
        &[("/steps", NullAsAbsent), ("/rows/0/note", NullAsAbsent)],
    );
    assert_refuses(
        TOOL,
        &[r#"{"rows":[null]}"#, r#"{"rows":[{"no":null}]}"#, r#"{"unknown":null}"#],
    );
    let either = r#"{"properties":{"id":{"type":"integer"},"name":{"type":"string"}},"oneOf":[{"required":["id"]},{"required":["name"]}]}"#;
    assert_mends(either, r#"{"id":1,"name":null}"#, r#"{"id":1}"#, &[("/name", NullAsAbsent)]);
}

#[test]
fn wrappings() {
    assert_mends(TOOL, " \n", "{}", &[("", EmptyCall)]);
    assert_mends(TOOL, "null", "{}", &[("", EmptyCall)]);
    assert_mends(TOOL, r#""{\"steps\":1}""#, r#"{"steps":1}"#, &[("", DoubleEncoded)]);
    assert_mends(TOOL, "```\n{\"text\":\"```\"}\n```\n", r#"{"text":"```"}"#, &[("", CodeFence)]);
    assert_mends(
        TOOL,
        r#"{"steps":1} {"steps":1}{"steps":1}"#,
        r#"{"steps":1}"#,
        &[("", RepeatedCall)],
    );
    assert_refuses(
        TOOL,
        &[
            "[]",
            "\"\"",
            r#""\"{}\"""#,
            "```\n{}\n```\n```\n{}\n```",
            "```json\n{}",
            r#"{"steps":1}{"steps":2}"#,
            "{}{",
        ],
    );
}

#[test]
fn slips() {
    assert_mends(
        TOOL,
        "{\"text\":\"a,]\n\tb\",}",
        r#"{"text":"a,]\n\tb"}"#,
        &[("", TrailingComma), ("/text", RawWhitespace)],
    );
    assert_refuses(
        TOOL,
        &[
            r#"{"text":"\p"}"#,
            r#"{"either":[1,,]}"#,
            "{,}",
            "{\"text\":\"\u{1}\"}",
            r#"{"steps":1,"steps":1,}"#,
        ],
    );
}

#[test]
fn spellings() {
    assert_mends(
        TOOL,
        r#"{"dryRun":true,"unit":"Kilo-Watt"}"#,
        r#"{"dry_run":true,"unit":"kilo_watt"}"#,
        &[("/dry_run", KeySpelling), ("/unit", EnumSpelling)],
    );
    assert_mends(TOOL, r#"{"unit":"\"MW\""}"#, r#"{"unit":"MW"}"#, &[("/unit", EnumSpelling)]);
    assert_refuses(
        TOOL,
        &[
            r#"{"unit":"mw"}"#,
            r#"{"unit":"-1"}"#,
            r#"{"step":1}"#,
            r#"{"dry_run":false,"dryRun":true}"#,
            r#"{"DryRun":false,"dryRun":true}"#,
        ],
    );
    let open =
        r#"{"properties":{"id":true,"tag":true},"required":["id"],"additionalProperties":true}"#;
    assert_mends(open, r#"{"ID":1,"Tag":1}"#, r#"{"id":1,"Tag":1}"#, &[("/id", KeySpelling)]);
}

#[test]
fn repairs_compose() {
    assert_mends(
        TOOL,
        "```json\n{\"Rows\":\"[{\\\"no\\\":\\\"3\\\"},]\"}\n```",
        r#"{"rows":[{"no":3}]}"#,
        &[
            ("", CodeFence),
            ("/rows", KeySpelling),
            ("/rows", Stringified),
            ("/rows", TrailingComma),
            ("/rows/0/no", Stringified),
        ],
    );
}

#[test]
fn the_branch_that_was_meant_guides_repairs() {
    assert_mends(
        PUMP,
        r#"{"what":"5","to":null,"do":"SPIN"}"#,
        r#"{"what":5,"do":"spin"}"#,
        &[("/what", Stringified), ("/to", NullAsAbsent), ("/do", EnumSpelling)],
    );
    assert_mends(
        PUMP,
        r#"{"what":"5","to":null,"do":"say","rpm":null}"#,
        r#"{"what":"5","to":null,"do":"say"}"#,
        &[("/rpm", NullAsAbsent)],
    );
    let by_keys = r#"{"anyOf":[{"properties":{"x":{"type":["string","null"]}},"additionalProperties":false},
        {"properties":{"x":{"type":"string"},"z":{"type":"string"}},"additionalProperties":false}]}"#;
    assert_mends(
        by_keys,
        r#"{"x":null,"z":null}"#,
        "{}",
        &[("/x", NullAsAbsent), ("/z", NullAsAbsent)],
    );
    let conditional = r#"{"properties":{"by":{"enum":["air","sea"]}},"if":{"properties":{"by":{"const":"sea"}}},
        "then":{"properties":{"n":{"type":"string"}}},"else":{"properties":{"n":{"type":"integer"}}}}"#;
    assert_mends(
        conditional,
        r#"{"by":"AIR","n":"5"}"#,
        r#"{"by":"air","n":5}"#,
        &[("/by", EnumSpelling), ("/n", Stringified)],
    );
    let two_meanings = r#"{"anyOf":[{"properties":{"a":{"type":"integer"},"b":{"type":"string"}}},{"properties":{"a":{"type":"string"},"b":{"type":"integer"}}}]}"#;
    assert_refuses(two_meanings, &[r#"{"a":"1","b":"2"}"#]);
}

#[test]
fn named_keys_are_dropped_from_the_top_level_only() {
    let options = Options::new().drop_key("_meta").drop_key("text");
    let (text, repairs) = parse(TOOL, r#"{"_meta":{},"text":"a"}"#, &options).unwrap();
    assert_eq!(text, r#"{"text":"a"}"#);
    assert_eq!(repairs[0].to_string(), "/_meta: dropped the key");
    assert_eq!(
        serde_json::to_string(&repairs).unwrap(),
        r#"[{"pointer":"/_meta","kind":"dropped_key"}]"#
    );
    assert!(parse(TOOL, r#"{"rows":[{"no":1,"_meta":1}]}"#, &options).is_err());
}

#[test]
fn the_error_lists_only_what_could_not_be_mended() {
    let kinds = |text| {
        let error = parse(TOOL, text, &Options::lenient()).unwrap_err();
        assert!(error.to_string().starts_with("Invalid arguments for `tool`:\n- "));
        error.faults().iter().map(crate::Fault::kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(r#"{"text":null,"steps":"501",}"#), [FaultKind::OutOfRange]);
    assert_eq!(kinds("```json\n{\"text\":\"a\nb"), [FaultKind::Truncated]);
}

#[test]
fn a_deep_recursive_union_is_mended_on_a_small_stack() {
    on_small_stack(|| {
        let branch = r#"{"properties":{"next":0,"n":{"type":"integer"}}}"#;
        let nest = |leaf: &str| r#"{"next":"#.repeat(126) + leaf + &"}".repeat(126);
        let schema = format!(r#"{{"anyOf":[{branch},{branch}]}}"#);
        let (text, _) = parse(&schema, &nest(r#"{"n":"1"}"#), &Options::lenient()).unwrap();
        assert_eq!(text, nest(r#"{"n":1}"#));
    });
}
