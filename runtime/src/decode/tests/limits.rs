//! The limits on depth, size and the number of values, and the memory that results hold.

use serde_json::Value;

use super::{read, run};
use crate::decode::Decode;
use crate::json::{Limit, Limits};
use crate::types::{BoundedString, BoundedVec};

#[test]
fn nesting_stops_after_127_levels() {
    for (open, close) in [("[", "]"), ("{\"k\":", "}")] {
        let nested = |levels| format!("{}0{}", open.repeat(levels), close.repeat(levels));
        assert!(read::<Value>(&nested(127)).is_ok());
        for levels in [128, 100_000] {
            assert_eq!(read::<Value>(&nested(levels)), Err(Some((Limit::Depth, 127 * open.len()))));
        }
    }
    assert!(read::<Value>(&format!("[{}0]", "[],{},[0],".repeat(200))).is_ok());
}

#[test]
fn values_are_counted_with_containers_and_without_keys() {
    for (text, count, last) in [
        ("[0,0]", 3, 3),
        ("[[ ],{}]", 3, 5),
        (r#"{"a,[":"\",{", "b": [7]}"#, 4, 21),
        (r#"{"a": 1}"#, 2, 6),
        ("0", 1, 0),
    ] {
        let within = |values| run(text, Limits { values, ..Limits::DEFAULT }, Value::decode);
        assert!(within(count).is_ok(), "{text}");
        assert_eq!(within(count - 1), Err(Some((Limit::Values, last))), "{text}");
    }
}

#[test]
fn the_size_limit_is_inclusive() {
    let within = |bytes| run("true", Limits { bytes, ..Limits::DEFAULT }, bool::decode);
    assert_eq!(within(4), Ok(true));
    assert_eq!(within(3), Err(Some((Limit::Bytes, 0))));
}

#[test]
fn lists_and_strings_keep_to_their_bounds() {
    for length in 0..6 {
        let fits = (2..=3).contains(&length);
        let list = format!("[{}]", vec!["true"; length].join(","));
        assert_eq!(read::<BoundedVec<bool, 2, 3>>(&list).is_ok(), fits, "{list}");
        for character in ["a", "é", "🎁", r"\n", r"\ud83c\udf81"] {
            let text = format!("\"{}\"", character.repeat(length));
            for text in [format!("{text:<70}"), text] {
                assert_eq!(read::<BoundedString<2, 3>>(&text).is_ok(), fits, "{text}");
                assert_eq!(read::<BoundedString<3, 99>>(&text).is_ok(), length >= 3, "{text}");
            }
        }
    }
    assert_eq!(read::<BoundedVec<bool, 0, 0>>("[true]"), Err(None));
}

#[test]
fn many_small_values_hold_no_spare_room() {
    let lists: Vec<Vec<String>> = read(&format!("[{}]", [r#"["a\nb"]"#; 2000].join(","))).unwrap();
    assert!(lists.capacity() <= 2 * lists.len());
    assert!(lists.iter().all(|list| list.capacity() <= 2 && list[0].capacity() <= 16));
}
