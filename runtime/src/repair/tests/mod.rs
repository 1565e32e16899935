//! What is repaired and what stays refused, with the checker standing in for the decoder.

mod agreement;
mod fixture;

use self::fixture::{is_refused_early, on_small_stack, strict, verdict};
use crate::check::RepairKind::*;
use crate::check::{CallError, FaultKind, Options, Schema};
use crate::json::{Limits, Tape, Tolerated};
use crate::repair::*;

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

const FERRY: &str = r#"{"required":["ref"],"properties":{
    "ref":{"type":"string"},
    "pin":{"type":"string","pattern":"^[0-9]{4}$"},
    "seats":{"type":"integer"},
    "cabin":{"type":["integer","null"]},
    "note":{"type":["string","null"]},
    "pets":{"type":"boolean"},
    "berth":{"type":["string","boolean"]},
    "ports":{"type":["array","null"],"items":{"type":"string"}},
    "ages":{"type":"array","items":{"type":"integer"}},
    "span":{"type":"array","minItems":2},
    "grid":{"type":"array","items":{"type":"array"}},
    "cars":{"type":"array","items":{"type":"object"}},
    "car":{"type":"object"}}}"#;

fn parse(schema: &str, text: &str, options: &Options) -> Result<(String, Vec<Repair>), CallError> {
    let graph = strict(schema);
    let decode = |text: &str| {
        let is_whole = Tape::new(text).scan_all(Limits::DEFAULT, &mut Tolerated::default()).is_ok();
        if is_whole && verdict(&graph, text) == Ok(true) {
            return Ok(text.to_owned());
        }
        Err(CallError::explain(Some("tool"), &graph, &[0], text, Limits::DEFAULT, None))
    };
    let schema = Schema { tool: Some("tool"), rules: &graph, nodes: &[0] };
    retry(schema, text, options, Err(decode(text).unwrap_err()), decode)
}

/// Also that those kinds are all needed and are enough, and that the call is not refused while it
/// is written.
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
    let enough = repairs.iter().fold(Options::new(), |options, &(_, kind)| options.allow(kind));
    assert_eq!(parse(schema, text, &enough).unwrap().0, mended);
    for options in [enough, Options::lenient()] {
        assert!(!is_refused_early(&strict(schema), text, &options), "{options:?}");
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
            r#"{"dry_run":"TRUE"}"#,
            r#"{"steps":"null"}"#,
            r#"{"code":"12"}"#,
            r#"{"text":1.5}"#,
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
    assert_mends(TOOL, "None", "{}", &[("", PythonLiteral), ("", EmptyCall)]);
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
fn a_sign_or_a_symbol_is_no_spelling() {
    let pairs = [
        ("-price", "price"),
        ("AB-", "AB"),
        ("AB-", "AB+"),
        ("AB-", "AB_"),
        ("_rev", "rev"),
        ("_rev", "-rev"),
        ("--all", "-all"),
        ("__init__", "init"),
        ("user__name", "username"),
        ("name,-age", "name,age"),
        ("$top", "top"),
        ("F#", "F"),
        ("2.5", "25"),
        ("2-5", "25"),
        ("1e-3", "1e3"),
        ("Q-1", "Q1"),
        ("Etc/GMT-3", "Etc/GMT3"),
        ("<-", "<"),
        ("-", "_"),
        ("3M", "3m"),
        ("3M_ago", "3m_ago"),
        ("now-1h", "now1h"),
        (", ", ","),
        ("\n", ""),
    ];
    for (sent, known) in pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        let listed = format!(r#"{{"properties":{{"p":{{"enum":[{known:?}]}}}}}}"#);
        assert_refuses(&listed, &[&format!(r#"{{"p":{sent:?}}}"#)]);
        let keyed = format!(r#"{{"properties":{{{known:?}:true}}}}"#);
        assert_refuses(&keyed, &[&format!("{{{sent:?}:1}}")]);
    }
    let offsets =
        r#"{"properties":{"p":{"enum":["today+2d","today-2d"]},"q":{"enum":["a","a "]}}}"#;
    assert_refuses(offsets, &[r#"{"p":"today2d"}"#, r#"{"q":"a \n"}"#]);
}

#[test]
fn the_words_beside_a_symbol_are_still_respelt() {
    for (sent, known) in [
        ("-CreatedAt", "-created_at"),
        ("ab-", "AB-"),
        ("SHA_256", "sha-256"),
        ("2025_01", "2025-01"),
        ("\n  Left \r\n", "left"),
        ("\n<=\n", "<="),
        (" 'left' ", "left"),
    ] {
        let tagged = format!(
            r#"{{"oneOf":[{{"properties":{{"p":{{"const":{known:?}}}}}}},{{"properties":{{"p":{{"const":"x"}}}}}}]}}"#
        );
        let [sent, known] = [sent, known].map(|value| format!(r#"{{"p":{value:?}}}"#));
        assert_mends(&tagged, &sent, &known, &[("/p", EnumSpelling)]);
    }
}

#[test]
fn closing_brackets_after_the_call() {
    for text in [r#"{"steps":1}}"#, "{\"steps\":1} }]\n"] {
        assert_mends(TOOL, text, r#"{"steps":1}"#, &[("", ExtraBracket)]);
    }
    assert_mends(TOOL, "{}}<|call|>", "{}", &[("", ExtraBracket), ("", ControlToken)]);
    assert_refuses(TOOL, &[r#"{"steps":1},"text":"a"}"#, r#"{"steps":1}},{"steps":2}"#, "{}}x"]);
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
        error.faults().iter().map(crate::check::Fault::kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(r#"{"text":null,"steps":"501",}"#), [FaultKind::OutOfRange]);
    assert_eq!(kinds("```json\n{\"text\":\"a\nb"), [FaultKind::Truncated]);
}

#[test]
fn a_deep_recursive_union_is_mended_on_a_small_stack() {
    on_small_stack(|| {
        let branch = r##"{"properties":{"next":{"$ref":"#"},"n":{"type":"integer"}}}"##;
        let nest = |leaf: &str| r#"{"next":"#.repeat(126) + leaf + &"}".repeat(126);
        let schema = format!(r#"{{"anyOf":[{branch},{branch}]}}"#);
        let (text, _) = parse(&schema, &nest(r#"{"n":"1"}"#), &Options::lenient()).unwrap();
        assert_eq!(text, nest(r#"{"n":1}"#));
    });
}

#[test]
fn many_values_are_respelt_to_a_long_enum_within_a_union() {
    let listed: Vec<_> = (0..20_000).map(|n| format!("\"berth_{n}\"")).collect();
    let schema = format!(
        r#"{{"type":"array","items":{{"anyOf":[
            {{"properties":{{"at":{{"enum":[{}]}}}}}},{{"properties":{{"at":{{"enum":[7]}}}}}}]}}}}"#,
        listed.join(",")
    );
    let rows = |row: &str, last: &str| format!("[{}{last}]", row.repeat(10_000));
    let sent = rows(r#"{"at":"Berth_19999"},"#, r#"{"at":"7"}"#);
    let (text, _) = parse(&schema, &sent, &Options::lenient()).unwrap();
    assert!(text == rows(r#"{"at":"berth_19999"},"#, r#"{"at":7}"#));
}

/// `members` in a call that is otherwise valid under [`FERRY`].
fn booking(members: &str) -> String {
    format!(r#"{{"ref":"a",{members}}}"#)
}

#[track_caller]
fn assert_mends_members(members: &str, mended: &str, repairs: &[(&str, RepairKind)]) {
    assert_mends(FERRY, &booking(members), &booking(mended), repairs);
}

#[track_caller]
fn assert_refuses_members(members: &[&str]) {
    members.iter().for_each(|members| assert_refuses(FERRY, &[&booking(members)]));
}

fn faults(schema: &str, text: &str) -> Vec<(String, FaultKind)> {
    let error = parse(schema, text, &Options::lenient()).unwrap_err();
    error.faults().iter().map(|fault| (fault.pointer().to_owned(), fault.kind())).collect()
}

#[test]
fn python_literals() {
    assert_mends(
        FERRY,
        r#"{'ref': 'o\'er "None" \\', "note": "it's True", 'pets': False, 'cabin': None}"#,
        r#"{"ref":"o'er \"None\" \\","note":"it's True","pets":false,"cabin":null}"#,
        &[("", PythonLiteral)],
    );
    assert_mends(
        FERRY,
        r"{'ref': '\xe9\u00e9é\U0001f6a2\n\x22', 'car': {'t': 1E2}}",
        r#"{"ref":"ééé🚢\n\"","car":{"t":1E2}}"#,
        &[("", PythonLiteral)],
    );
    assert_mends_members(
        r#""pets":"True","ports":"['Oban', 'Mull']","note":"['Oban']""#,
        r#""pets":true,"ports":["Oban","Mull"],"note":"['Oban']""#,
        &[
            ("/pets", Stringified),
            ("/pets", PythonLiteral),
            ("/ports", Stringified),
            ("/ports", PythonLiteral),
        ],
    );
    assert_refuses_members(&[
        "'seats':2*2",
        "'note':'a' 'b'",
        "'note':'''a'''",
        "'note':f'a'",
        "'note':'o'er'",
        "'ports':('a','b')",
        "'pets':not True",
        "'pets':Truely",
        "'ref':'b'",
        r"'note':'C:\apps'",
        r"'note':'a\/b'",
        r"'note':'\xé9'",
        r"'note':'\UFFFFFFFF'",
        r#""note":"o\'er""#,
        r#""seats":"True""#,
    ]);
    for cut in ["{'ref': 'a", "{'ref': 'a'", r"{'ref': 'a\"] {
        assert_eq!(faults(FERRY, cut), [(String::new(), FaultKind::Truncated)], "{cut}");
    }
    let error = parse(FERRY, "{'ref': 'a' + 'b'}", &Options::lenient()).unwrap_err();
    assert!(error.to_string().contains("`'ref': 'a' + 'b'}`"), "{error}");
}

#[test]
fn wrapped_calls() {
    let (call, unwrapped) = (r#"{"ref":"a"}"#, &[("", WrappedCall)]);
    for key in ["arguments", "parameters", "properties", "input", "args"] {
        assert_mends(FERRY, &format!(r#"{{"{key}":{call}}}"#), call, unwrapped);
    }
    assert_mends(FERRY, r#"{"args":{"ref":"a"},"name":"tool"}"#, call, unwrapped);
    let encoded = r#"{"name":"tool","input":"{\"ref\":\"a\"}"}"#;
    assert_mends(FERRY, encoded, call, &[("", WrappedCall), ("", DoubleEncoded)]);
    assert_mends(PUMP, r#"{"args":{"do":"say"}}"#, r#"{"do":"say"}"#, unwrapped);
    let marked = r#"{"_meta":1,"args":{"ref":"a"}}"#;
    let (text, repairs) = parse(FERRY, marked, &Options::lenient().drop_key("_meta")).unwrap();
    assert_eq!((&*text, repairs[0].pointer(), repairs.len()), (call, "/_meta", 2));
    assert_refuses(
        FERRY,
        &[
            r#"{"name":"other","args":{"ref":"a"}}"#,
            r#"{"name":"tool","seats":1,"args":{"ref":"a"}}"#,
            r#"{"seats":1,"args":{"ref":"a"}}"#,
            r#"{"input":{"ref":"a"},"args":{"ref":"a"}}"#,
            r#"{"args":{"args":{"ref":"a"}}}"#,
            r#"{"body":{"ref":"a"}}"#,
            r#"{"args":[{"ref":"a"}]}"#,
        ],
    );
    assert_refuses(TOOL, &[r#"{"rows":[{"args":{"no":1}}]}"#]);
    assert_eq!(faults(FERRY, r#"{"args":"a"}"#)[0], ("/args".into(), FaultKind::UnknownKey));
    assert_eq!(faults(FERRY, r#"{"args":{}}"#), [("/ref".into(), FaultKind::MissingKey)]);
}

#[test]
fn an_entry_of_a_map_is_not_taken_for_a_wrapper() {
    let entry =
        r#"{"type":["object","string"],"maxLength":1,"properties":{"n":{"type":"integer"}}}"#;
    let (mended, read) = (r#"{"input":{"n":5}}"#, Stringified);
    for schema in [
        format!(r#"{{"additionalProperties":{entry}}}"#),
        format!(r#"{{"patternProperties":{{"put$":{entry}}},"properties":{{"n":true}}}}"#),
    ] {
        assert_mends(&schema, r#"{"input":{"n":"5"}}"#, mended, &[("/input/n", read)]);
        assert_mends(&schema, r#"{"input":"{\"n\":5}"}"#, mended, &[("/input", read)]);
        assert_refuses(&schema, &[r#"{"input":{"n":"x"}}"#]);
    }
    let (sent, call) = (r#"{"input":{"n":"x"}}"#, r#"{"n":"x"}"#);
    for schema in [
        r#"{"additionalProperties":{"type":"string"}}"#,
        r#"{"additionalProperties":true,"required":["n"]}"#,
    ] {
        assert_mends(schema, sent, call, &[("", WrappedCall)]);
    }
}

#[test]
fn a_tools_own_keys_are_not_taken_for_an_envelope() {
    let schema = r#"{"required":["id"],"properties":{"id":true,
        "name":{"type":"string","maxLength":2},"input":{"type":"object"},"Args":{"type":"object"}}}"#;
    assert_refuses(
        schema,
        &[
            r#"{"input":{"id":1}}"#,
            r#"{"args":{"id":1}}"#,
            r#"{"name":"tool","arguments":{"id":1}}"#,
        ],
    );
    let call = r#"{"id":1,"name":"Al"}"#;
    let sent = format!(r#"{{"name":"tool","arguments":{call}}}"#);
    assert_mends(schema, &sent, call, &[("", WrappedCall)]);
}

#[test]
fn digits_for_a_string() {
    assert_mends_members(
        r#""pin":1200,"note":-98765432109876543210987"#,
        r#""pin":"1200","note":"-98765432109876543210987""#,
        &[("/pin", UnquotedDigits), ("/note", UnquotedDigits)],
    );
    assert_refuses_members(&[r#""note":7.0"#, r#""note":1e3"#, r#""note":true"#, r#""berth":1"#]);
    assert_eq!(faults(FERRY, &booking(r#""pin":12"#)), [("/pin".into(), FaultKind::WrongType)]);
}

#[test]
fn a_scalar_for_a_list() {
    assert_mends_members(
        r#""ports":"Oban","ages":9"#,
        r#""ports":["Oban"],"ages":[9]"#,
        &[("/ports", ScalarForList), ("/ages", ScalarForList)],
    );
    assert_refuses_members(&[
        r#""ports":"""#,
        r#""ports":"Oban,Mull""#,
        r#""ports":"Oban、Mull""#,
        r#""ports":"Port Ellen""#,
        r#""ports":"[Oban""#,
        r#""ports":"Oban;Mull""#,
        r#""ports":"Oban|Mull""#,
        r#""ports":"{}""#,
        r#""ports":"()""#,
        r#""ports":"'Oban'""#,
        r#""ports":"\"[]\"""#,
        r#""ports":"NULL""#,
        r#""ports":"none""#,
        r#""ports":"undefined""#,
        r#""ports":true"#,
        r#""span":1"#,
        r#""grid":1"#,
        r#""grid":[1,2]"#,
        r#""cars":{}"#,
        r#""cars":"{}""#,
    ]);
    let strings = r#"{"properties":{"a":{"type":"array","items":{"type":"string"}}}}"#;
    assert_refuses(strings, &[r#"{"a":"null"}"#, r#"{"a":"None"}"#]);
    assert_eq!(faults(FERRY, &booking(r#""ages":"x""#)), [("/ages".into(), FaultKind::WrongType)]);
}

#[test]
fn a_list_for_a_scalar() {
    assert_mends_members(
        r#""seats":[2],"note":["aft"]"#,
        r#""seats":2,"note":"aft""#,
        &[("/seats", ListForScalar), ("/note", ListForScalar)],
    );
    assert_refuses_members(&[
        r#""cabin":[]"#,
        r#""cabin":[1,1]"#,
        r#""cabin":[null]"#,
        r#""cabin":["null"]"#,
        r#""cabin":[[1]]"#,
        r#""car":[{}]"#,
    ]);
}

#[test]
fn quoted_nulls() {
    for word in ["null", "None"] {
        assert_mends_members(
            &format!(r#""cabin":"{word}","ports":"{word}","note":"{word}""#),
            &format!(r#""cabin":null,"ports":null,"note":"{word}""#),
            &[("/cabin", QuotedNull), ("/ports", QuotedNull)],
        );
    }
    assert_refuses_members(&[r#""cabin":"""#, r#""cabin":"nil""#, r#""seats":"None""#]);
    let dated = r#"{"properties":{"on":{"type":["string","null"],"format":"date"}}}"#;
    assert_refuses(dated, &[r#"{"on":"null"}"#]);
}

#[test]
fn control_tokens() {
    let call = r#"{"ref":"<|call|>"}"#;
    for after in ["<|call|>", "\n</tool_call>\n<|im_end|> ", "<｜tool▁call▁end｜>"] {
        assert_mends(FERRY, &format!("{call}{after}"), call, &[("", ControlToken)]);
    }
    for after in ["</p>", "<|call", "<||>", "<|not one|>", "<|call|>x", &format!("</s>{call}")] {
        assert_refuses(FERRY, &[&format!("{call}{after}")]);
    }
    assert_refuses(TOOL, &["<|call|>", r#"{"steps":1<|call|>"#]);
}

#[test]
fn placeholders() {
    let call = r#"{"ref":"a"}"#;
    for before in ["{}", "{ }\n{}"] {
        assert_mends(FERRY, &format!("{before}{call}"), call, &[("", Placeholder)]);
    }
    assert_refuses(FERRY, &["{}{}", r#"{}{"ref":"a"}{"ref":"b"}"#, r#"{"ref":"a"}{}"#]);
    assert_refuses(TOOL, &[r#"{}{"steps":1}"#]);
    assert_eq!(faults(FERRY, r#"{}{"ref":"a"#), [(String::new(), FaultKind::Truncated)]);
}

#[test]
fn slips_of_text_and_of_type_come_together() {
    assert_mends(
        FERRY,
        "```python\n{}{'name': 'tool', 'args': {'Ref': [7], 'ages': '9', 'ports': 4, 'pin': None,}}\n```</s>",
        r#"{"ref":"7","ages":[9],"ports":["4"]}"#,
        &[
            ("", CodeFence),
            ("", Placeholder),
            ("", ControlToken),
            ("", PythonLiteral),
            ("", WrappedCall),
            ("", TrailingComma),
            ("/ref", KeySpelling),
            ("/ref", ListForScalar),
            ("/ref", UnquotedDigits),
            ("/ages", ScalarForList),
            ("/ages/0", Stringified),
            ("/ports", ScalarForList),
            ("/ports/0", UnquotedDigits),
            ("/pin", NullAsAbsent),
        ],
    );
}

#[test]
fn a_tag_that_slipped_still_chooses_the_type() {
    let versions = r#"{"properties":{"id":{"maximum":5,"maxItems":0}},"oneOf":[
        {"properties":{"v":{"const":"1"},"id":{"type":"string"}},"required":["v"]},
        {"properties":{"v":{"const":"2"},"id":{"type":"integer"}},"required":["v"]}]}"#;
    let digits = [("/id", UnquotedDigits), ("/v", UnquotedDigits)];
    assert_mends(versions, r#"{"id":7,"v":1}"#, r#"{"id":"7","v":"1"}"#, &digits);
    assert_mends(
        versions,
        r#"{"id":[3],"v":"2"}"#,
        r#"{"id":3,"v":"2"}"#,
        &[("/id", ListForScalar)],
    );
    let listed = [("/id", UnquotedDigits), ("/v", ListForScalar)];
    assert_mends(versions, r#"{"id":3,"v":["1"]}"#, r#"{"id":"3","v":"1"}"#, &listed);
}

#[test]
fn long_runs_of_slips_are_mended() {
    const COUNT: usize = 100_000;
    let schema = r#"{"required":["a"],"properties":{"a":{"items":{"type":"string"}}}}"#;
    let (before, after) = ("{}".repeat(COUNT), "</s>".repeat(COUNT));
    let sent = format!("{before}{{'a':[{}'x']}}{after}", "[7],".repeat(COUNT));
    let (text, repairs) = parse(schema, &sent, &Options::lenient()).unwrap();
    assert!(text == format!(r#"{{"a":[{}"x"]}}"#, r#""7","#.repeat(COUNT)));
    assert_eq!(repairs.len(), 2 * COUNT + 3);
}
