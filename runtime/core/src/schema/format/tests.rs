//! Each format, on both sides of the edges of its grammar.

use super::*;

#[track_caller]
fn check(format: Format, valid: &[&str], invalid: &[&str]) {
    for text in valid {
        assert!(format.matches(text), "{text:?} is a {format:?}");
    }
    for text in invalid {
        assert!(!format.matches(text), "{text:?} is not a {format:?}");
    }
}

#[test]
fn names_round_trip_and_examples_are_valid() {
    for format in Format::ALL {
        assert_eq!(Format::from_name(format.name()), Some(format));
        assert!(format.matches(format.example()), "{format:?}");
    }
    assert_eq!(Format::from_name("iri"), None);
}

#[test]
fn a_stray_character_anywhere_is_refused() {
    for format in Format::ALL {
        for at in 0..=format.example().len() {
            let (before, after) = format.example().split_at(at);
            for stray in ['\n', ' ', '\0', '٣', '🌱'] {
                check(
                    format,
                    &[],
                    &[&format!("{before}{stray}{after}"), &format!("{before}{stray}")],
                );
            }
        }
    }
}

#[test]
fn the_usual_spellings_are_within_the_grammars() {
    let mut texts = vec![String::new()];
    for shorter in 0.. {
        if texts[shorter].len() == 5 {
            break;
        }
        texts.extend(
            "a1-.@:/?#%"
                .chars()
                .map(|last| format!("{}{last}", texts[shorter]))
                .collect::<Vec<_>>(),
        );
    }
    for text in texts {
        assert_eq!(hostname::is_hostname(&text), hostname::is_any_hostname(&text), "{text}");
        for text in [format!("a@{text}"), format!("{text}@a"), text.clone()] {
            assert_eq!(email::is_email(&text), email::is_any_email(&text), "{text}");
        }
        for text in [format!("a://{text}"), format!("{text}//a"), text] {
            assert_eq!(uri::is_uri(&text), uri::is_any_uri(&text), "{text}");
        }
    }
}

#[test]
fn dates_follow_the_calendar() {
    check(
        Format::Date,
        &["2024-02-29", "2000-02-29", "0000-01-01", "9999-12-31"],
        &[
            "2023-02-29",
            "1900-02-29",
            "2025-04-31",
            "2025-00-10",
            "2025-13-10",
            "2025-05-00",
            "2025-5-01",
        ],
    );
}

#[test]
fn times_have_an_offset_and_leap_only_at_midnight_utc() {
    check(
        Format::Time,
        &[
            "00:00:00z",
            "17:45:09.000000000001-03:30",
            "23:59:60.5Z",
            "05:29:60+05:30",
            "18:59:60-05:00",
        ],
        &[
            "17:45:09",
            "17:45Z",
            "17:45:09.Z",
            "24:00:00Z",
            "17:45:09+0330",
            "17:45:09+24:00",
            "23:59:60+05:30",
        ],
    );
    check(
        Format::DateTime,
        &["2025-06-30t23:59:60z", "2025-03-09T01:02:03.4+14:00"],
        &["2025-03-09 01:02:03Z", "2025-03-09T01:02:03", "2025-02-30T01:02:03Z", "2025-03-09"],
    );
}

#[test]
fn durations_have_neighbouring_units_in_order() {
    check(
        Format::Duration,
        &["P3Y", "P3Y4M5DT6H7M8S", "P4M5D", "PT90M", "P6W", "P5DT8S"],
        &[
            "P", "PT", "P5DT", "P3Y5D", "PT6H8S", "P5D4M", "P6W5D", "P6WT6H", "PT1.5H", "PD",
            "P3YM", "P5D5D", "P5",
        ],
    );
}

#[test]
fn emails_are_mailboxes() {
    let local = |length| format!("{}@sea.test", "a".repeat(length));
    check(
        Format::Email,
        &[
            "o'neil+tide@sea.test",
            "root@localhost",
            r#""a \"b\" @c"@sea.test"#,
            "a@[192.0.2.7]",
            "a@[ipv6:fe80::7]",
            &local(64),
        ],
        &[
            "a",
            "a@",
            "@sea.test",
            "a..b@sea.test",
            "a.@sea.test",
            "a@b@sea.test",
            r#""a\"@sea.test"#,
            "a@-sea.test",
            "a@[fe80::7]",
            &local(65),
        ],
    );
}

#[test]
fn hostnames_have_short_labels_of_letters_digits_and_hyphens() {
    let name = |length: usize| format!("{}{}", "a.".repeat(100), "b".repeat(length - 200));
    check(
        Format::Hostname,
        &["7seas", "r3--edge.Sea.test", &"a".repeat(63), &name(253)],
        &[
            "",
            "sea.test.",
            "sea..test",
            "_dmarc.sea.test",
            "sea-.test",
            &"a".repeat(64),
            &name(254),
        ],
    );
}

#[test]
fn international_labels_are_decoded_and_checked() {
    for (label, encoded, valid) in [
        ("küste", "xn--kste-0ra", true),
        ("straße", "xn--strae-oqa", true),
        ("潮汐表", "xn--usw99ddv5a", true),
        ("прилив", "xn--b1alalsg", true),
        ("col·lega", "xn--collega-xma", true),
        ("co·lega", "xn--colega-cla", false),
        ("海・山", "xn--vek712krxk", true),
        ("a・b", "xn--ab-3n4a", false),
        ("🌱", "xn--uh8h", false),
        ("Über", "xn--ber-ska", false),
        ("\u{301}a", "xn--a-wbb", false),
        ("-ü", "xn----eha", false),
        ("ab--ü", "xn--ab---3ra", false),
        ("a\u{200D}b", "xn--ab-m1t", false),
        ("a\u{200C}b", "xn--ab-j1t", false),
        ("\u{C2A}\u{C4D}\u{200C}\u{C30}", "xn--lpcm0gs67g", true),
        ("\u{645}\u{6CC}\u{200C}\u{634}\u{648}\u{62F}", "xn--ugbj4cn27d652j", true),
        ("\u{645}\u{661}\u{6F1}", "xn--hhb0dsx", false),
    ] {
        assert_eq!(Format::Hostname.matches(encoded), valid, "{label:?}");
        assert_eq!(Format::Hostname.matches(&encoded.to_uppercase()), valid, "{label:?}");
    }
    check(Format::Hostname, &[], &["xn--", "xn--9", "xn---tda", "xn--99999999999999999999a"]);
}

#[test]
fn addresses_have_no_shorthand_or_suffix() {
    check(Format::Ipv4, &["203.0.113.255"], &["203.0.113", "203.0.113.256", "203.0.113.07"]);
    check(
        Format::Ipv6,
        &["::", "FE80::7", "64:ff9b::203.0.113.9", "a:b:c:d:e:f:1::"],
        &["fe80::7%en0", "a::b::c", "a:b:c:d:e:f:1", "0fe80::7", "[fe80::7]"],
    );
}

#[test]
fn uris_have_a_scheme_and_references_need_none() {
    let absolute = [
        "git+ssh://me:pw@sea.test:22/a%20b?c=/?#d?",
        "file:///tmp",
        "a:",
        "x://[fe80::7]:",
        "x://[v1F.a:b]/",
    ];
    let relative = ["", "../a:b", "//sea.test", "?a:b", "#a:b", "a@b"];
    let neither = [
        "7x:a",
        ":a",
        "a%20:b",
        "x://a:b",
        "x://a@b@c",
        "x://[::7]a",
        "x://[v.a]",
        "x://[::7",
        "x:a#b#c",
        "x:%2",
        "x:?[]",
    ];
    check(Format::Uri, &absolute, &[&relative[..], &neither].concat());
    check(Format::UriReference, &[&absolute[..], &relative].concat(), &neither);
}

#[test]
fn uuids_are_hyphenated_hex() {
    check(
        Format::Uuid,
        &["FFFFFFFF-ffff-0000-9999-0123456789aB"],
        &[
            "ffffffffffff000099990123456789ab",
            "fffffff-fffff-0000-9999-0123456789ab",
            "ffffffff-ffff-0000-9999-0123456789-b",
            "gfffffff-ffff-0000-9999-0123456789ab",
        ],
    );
}
