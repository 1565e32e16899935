//! Repairs that give a value another type.

use super::*;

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
