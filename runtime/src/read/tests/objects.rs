//! Keys and enum values, however they are spelt and ordered.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Outcome, read, run};
use crate::check::Limits;
use crate::read::{Word, keys, words};

const NAMES: [&str; 12] = [
    "",
    "a",
    "a\":",
    "back\\slash",
    "line\nfeed\0",
    "東京",
    "thirteen_long",
    "fourteen_long_",
    "a_shared_long_beginning_1",
    "a_shared_long_beginning_2",
    "exactly_twenty_nine_bytes_lon",
    "a name that is far too long to be compared as a literal",
];
static KEYS: [Word; 12] = keys(NAMES);

fn spellings(name: &str) -> [String; 2] {
    let escaped: String = name.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
    [Value::from(name).to_string(), format!("\"{escaped}\"")]
}

/// The value of each known key, and the other members.
type Record = ([Option<u64>; 12], BTreeMap<String, bool>);

fn members(text: &str, is_open: bool) -> Outcome<Record> {
    run(text, Limits::DEFAULT, |reader| {
        let (mut slots, mut extra) = ([None; 12], BTreeMap::new());
        let mut members = reader.object()?;
        loop {
            let key = if is_open {
                members.next_open(reader, &KEYS, &mut extra)?
            } else {
                members.next(reader, &KEYS)?
            };
            let Some(key) = key else { return Ok((slots, extra)) };
            reader.fill(&mut slots[key])?;
        }
    })
}

#[test]
fn keys_are_found_in_any_order_spelling_and_layout() {
    let expected = std::array::from_fn(|index| Some(index as u64));
    for (comma, colon) in [(",", ":"), (", ", ": "), (" ,\n\t", "\r\n:  ")] {
        for (first, step, spelling) in
            (0..12).flat_map(|first| [(first, 1, 0), (first, 5, 0), (first, 1, 1)])
        {
            let order = (0..12).map(|place| (first + place * step) % 12);
            let listed: Vec<_> = order
                .map(|key| format!("{}{colon}{key}", spellings(NAMES[key])[spelling]))
                .collect();
            let text = format!("{{{}}}", listed.join(comma));
            for is_open in [false, true] {
                assert_eq!(members(&text, is_open), Ok((expected, BTreeMap::new())), "{text}");
            }
        }
    }
}

#[test]
fn words_match_whole_or_not_at_all() {
    static WORDS: [Word; 12] = words(NAMES);
    let word = |text: &str| run(text, Limits::DEFAULT, |reader| reader.word(&WORDS));
    for (index, name) in NAMES.into_iter().enumerate() {
        for text in spellings(name) {
            assert_eq!(word(&text), Ok(index));
            assert_eq!(word(&text[..text.len() - 1]), Err(None));
        }
        for (at, character) in name.char_indices() {
            let changed = format!("{}~{}", &name[..at], &name[at + character.len_utf8()..]);
            assert_eq!(word(&spellings(&changed)[0]), Err(None), "{changed}");
        }
    }
    assert_eq!(word("\"line\nfeed\0\""), Err(None));
    let missed =
        run("\"b\"", Limits::DEFAULT, |reader| Ok((reader.try_word(&WORDS)?, reader.read()?)));
    assert_eq!(missed, Ok((None, "b".to_owned())));
}

#[test]
fn long_and_empty_lists_are_searched() {
    let names: [&str; 500] = std::array::from_fn(|index| &*format!("zone/{index}").leak());
    let list = words(names);
    for (index, name) in names.into_iter().enumerate() {
        assert_eq!(
            run(&format!("{name:?}"), Limits::DEFAULT, |reader| reader.word(&list)),
            Ok(index)
        );
    }
    assert_eq!(run("\"zone/500\"", Limits::DEFAULT, |reader| reader.word(&list)), Err(None));
    assert_eq!(run("\"\"", Limits::DEFAULT, |reader| reader.word(&words([]))), Err(None));
}

#[test]
fn unknown_keys_stop_or_go_to_the_extra_members() {
    let text = r#"{"x":true,"a":1,"\u0079":false}"#;
    assert_eq!(members(text, false), Err(None));
    let (slots, extra) = members(text, true).unwrap();
    assert_eq!(slots[1], Some(1));
    assert_eq!(extra, BTreeMap::from([("x".into(), true), ("y".into(), false)]));
    assert_eq!(members(r#"{"x":1}"#, true), Err(None));
}

#[test]
fn duplicate_keys_and_stray_commas_are_refused() {
    for text in [
        r#"{"a":1,"\u0061":1}"#,
        r#"{"x":true,"\u0078":true}"#,
        r#"{"a":1,}"#,
        r#"{,"a":1}"#,
        r#"{"":0"a":1}"#,
    ] {
        assert_eq!(members(text, true), Err(None), "{text}");
    }
    assert_eq!(read::<Value>(r#"[{"k":{"/":1,"\/":2}}]"#), Err(None));
}
