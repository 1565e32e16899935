//! Repairs to the spelling of a key or a listed value.

use super::*;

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
