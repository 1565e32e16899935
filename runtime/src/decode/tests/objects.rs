//! Keys and enum values, however they are spelt and ordered.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Outcome, read, run};
use crate::decode::{EnumSlot, Keys, Slot, Word, keys, words};
use crate::json::Limits;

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
static KEYS: Keys<12> = keys(NAMES);

fn spellings(name: &str) -> [String; 2] {
    let escaped: String = name.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
    [Value::from(name).to_string(), format!("\"{escaped}\"")]
}

/// The value of each known key, and the other members.
type Record = ([Option<u64>; 12], BTreeMap<String, bool>);

/// A closed object is read both by the shared loop and by a struct's own, which must agree.
fn members(text: &str, is_open: bool) -> Outcome<Record> {
    let shared = run(text, Limits::DEFAULT, |reader| {
        let (mut values, mut extra) = ([None; 12], BTreeMap::new());
        let mut slots = values.each_mut().map(|slot| Slot::Other(slot));
        reader.members(&KEYS, &mut slots, if is_open { Some(&mut extra) } else { None })?;
        Ok((values, extra))
    });
    let unrolled = run(text, Limits::DEFAULT, |reader| {
        let (mut values, mut members) = ([None; 12], reader.slots(&KEYS)?);
        loop {
            values.iter_mut().for_each(|slot| members.fill(reader, slot));
            if !members.next(reader)? {
                return Ok((values, BTreeMap::new()));
            }
        }
    });
    assert!(is_open || shared == unrolled, "{text}");
    shared
}

#[test]
fn keys_are_found_in_any_order_spelling_and_layout() {
    let expected = std::array::from_fn(|index| Some(index as u64));
    for (comma, colon) in
        [(",", ":"), (", ", ": "), (",", ": "), (",  ", ":  "), (" ,\n\t", "\r\n:  ")]
    {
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
        run("\"b\"", Limits::DEFAULT, |reader| Ok((reader.try_word(&WORDS), reader.read()?)));
    assert_eq!(missed, Ok((None, "b".to_owned())));
}

#[test]
fn the_slot_of_an_enum_is_filled_at_most_once() {
    static SIDE: Keys<1> = keys(["side"]);
    static SIDES: [Word; 2] = words(["port", "starboard"]);
    let side = |text| {
        let read = run(text, Limits::DEFAULT, |reader| {
            let mut slot = EnumSlot::new(&SIDES);
            reader.members(&SIDE, &mut [Slot::Other(&mut slot)], None)?;
            Ok(slot.value(&['p', 's']))
        });
        read.ok()
    };
    assert_eq!(side("{}"), Some(None));
    assert_eq!(side(r#"{"side":"port"}"#), Some(Some('p')));
    assert_eq!(side(r#"{"side":"st\u0061rboard"}"#), Some(Some('s')));
    assert_eq!(side(r#"{"side":"aft"}"#), None);
    assert_eq!(side(r#"{"side":"port","side":"port"}"#), None);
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

#[test]
fn no_edit_of_one_byte_misleads_the_search_for_the_next_key() {
    let known = |key: &str| NAMES.iter().position(|name| *name == key);
    let clean = r#"{"東京":5,"thirteen_long":6,"fourteen_long_":7,"a_shared_long_beginning_1":8}"#;
    for clean in [clean.to_owned(), clean.replace(',', ", ").replace(':', ": ")] {
        for (at, old) in clean.char_indices() {
            for new in ["", " ", "\n", ",", ":", "\"", "}", "2", "\0"] {
                for end in [at, at + old.len_utf8()] {
                    let text = format!("{}{new}{}", &clean[..at], &clean[end..]);
                    let map = serde_json::from_str::<BTreeMap<String, u64>>(&text).ok();
                    let expected = map.and_then(|map| {
                        let mut slots = [None; 12];
                        for (key, value) in map {
                            slots[known(&key)?] = Some(value);
                        }
                        Some(slots)
                    });
                    assert_eq!(members(&text, false).ok().map(|it| it.0), expected, "{text:?}");
                }
            }
        }
    }
}

#[test]
fn a_wide_struct_finds_each_slot() {
    let names: [&str; 300] = std::array::from_fn(|index| &*format!("key{index}").leak());
    let list = keys(names);
    let decode = |order: &[usize]| {
        let listed: Vec<_> = order.iter().map(|key| format!("\"key{key}\":{key}")).collect();
        run(&format!("{{{}}}", listed.join(",")), Limits::DEFAULT, |reader| {
            let mut values = [None::<u64>; 300];
            reader.members(&list, &mut values.each_mut().map(|slot| Slot::Other(slot)), None)?;
            Ok(values)
        })
    };
    for step in [1, 7, 299] {
        let order: Vec<usize> = (0..300).map(|place| place * step % 300).collect();
        assert_eq!(decode(&order), Ok(std::array::from_fn(|index| Some(index as u64))));
    }
    assert_eq!(decode(&[17, 1, 17]), Err(None));
    assert_eq!(decode(&[0, 300]), Err(None));
}
