//! The reader against serde_json, on valid texts and on damaged ones.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use super::{read, seeded};
use crate::json::Limit;
use crate::types::BoundedString;

const SPACE: &str = "( {0,2}|\n {0,20}|\r\n\t)";
const NUMBER: &str = r"-?(0|[1-9][0-9]{0,21})(\.[0-9]{1,20})?([eE][+-]?[0-9]{1,3})?";
const CONTENT: &str =
    r#"([a-z ]{1,12}|é|東|🎁|\\["\\/bfnrt]|\\u[0-9a-cEF][0-9a-fA-F]{3}|\\ud83c\\uDF81){0,12}"#;

fn texts() -> impl Strategy<Value = String> {
    let scalar =
        prop_oneof!["null|true|false", NUMBER, CONTENT.prop_map(|text| format!("\"{text}\""))];
    scalar.prop_recursive(4, 24, 5, |inner| {
        let item =
            (SPACE, inner, SPACE).prop_map(|(before, value, after)| before + &value + &after);
        (prop::collection::vec(item, 0..5), SPACE, any::<bool>()).prop_map(
            |(items, space, is_array)| {
                if is_array {
                    return format!("[{space}{}]", items.join(","));
                }
                // No single edit makes two of these keys equal, which only the reader would refuse.
                let member = |(n, item)| format!("{space}\"{n}k{n}k{n}\"{space}:{item}");
                format!(
                    "{{{}{space}}}",
                    items.iter().enumerate().map(member).collect::<Vec<_>>().join(",")
                )
            },
        )
    })
}

#[track_caller]
fn agree(text: &str) {
    let ours = read::<Value>(text);
    // serde_json rounds such digits.
    if matches!(ours, Err(Some((Limit::Digits, _)))) {
        return;
    }
    // serde_json reads `-0` as a float, which would go back with a point.
    let write = |value: Value| value.to_string().replace("-0.0", "0.0").replace("0.0", "0");
    let (ours, theirs) = (ours.ok().map(write), serde_json::from_str(text).ok().map(write));
    assert_eq!(ours, theirs, "{text:?}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn texts_and_their_near_misses_mean_the_same(
        text in texts(),
        edits in prop::collection::vec((any::<Index>(), select(&b"\"\\,:[]{}0-+.eu \n\0\x0c"[..])), 8),
    ) {
        agree(&text);
        let characters: Vec<char> = text.chars().collect();
        for (place, byte) in edits {
            let (before, after) = characters.split_at(place.index(characters.len()));
            let [before, from, past] = [before, after, &after[1..]].map(String::from_iter);
            let new = char::from(byte);
            agree(&before);
            agree(&format!("{before}{past}"));
            agree(&format!("{before}{new}{past}"));
            agree(&format!("{before}{new}{from}"));
        }
    }

    #[test]
    fn bounded_strings_count_code_points(content in CONTENT, space in SPACE) {
        let text = format!("\"{content}\"{space}");
        let expected: String = serde_json::from_str(&text).unwrap();
        let fits = (5..=20).contains(&expected.chars().count());
        prop_assert_eq!(read::<BoundedString<5, 20>>(&text).ok().map(String::from), fits.then_some(expected));
    }
}

#[test]
fn malformed_texts_are_refused() {
    for text in [
        "",
        " ",
        "nul",
        "truee",
        "talse",
        "ftrue",
        "[1,]",
        "[,]",
        "{,}",
        r#"{"a":1,}"#,
        "[1}",
        "1 2",
        "\u{feff}1",
        "1\0",
    ] {
        assert_eq!(read::<Value>(text), Err(None), "{text:?}");
    }
}

#[test]
fn tuples_have_an_exact_length() {
    assert_eq!(read("[ 1 , null ]"), Ok((1_i64, None::<bool>)));
    assert_eq!(read("[true]"), Ok((true,)));
    for text in ["[]", "[1]", "[1,null,2]", "[1,null,]"] {
        assert_eq!(read::<(i64, ())>(text), Err(None), "{text}");
    }
}
