//! The constrained types, as a user holds them.

use std::collections::HashSet;

use serde_json::{from_str, to_string};

use super::*;

#[test]
fn refusals_name_the_bounds() {
    let messages = [
        BoundedString::<1, 3>::new("four").unwrap_err(),
        BoundedVec::<bool, 1>::new(vec![]).unwrap_err(),
        BoundedInt::<{ i64::MIN }, 5>::new(6).unwrap_err(),
        BoundedNumber::<0, 1>::new(f64::NAN).unwrap_err(),
        "ten".parse::<BoundedUint<1>>().unwrap_err(),
    ];
    assert_eq!(
        messages.map(|error| error.to_string()),
        [
            "expected a length from 1 to 3, got 4",
            "expected a length of at least 1, got 0",
            "expected an integer of at most 5, got 6",
            "expected a finite number from 0 to 1, got NaN",
            "expected an integer of at least 1, got \"ten\"",
        ]
    );
}

#[test]
fn values_print_and_compare_as_plain_ones() {
    let text = BoundedString::<0>::new("a\"b").unwrap();
    let number = BoundedNumber::<0>::constant::<2>();
    let list = BoundedVec::<_, 1>::try_from([text.clone()]).unwrap();
    assert_eq!(format!("{text:>4} {number:.1} {number:?} {list:?}"), r#" a"b 2.0 2.0 ["a\"b"]"#);
    assert_eq!("a\"b", text);
    assert_eq!(vec!["a\"b"], list);
    assert!(1.5 < number && number < 2.5);
    assert_eq!(to_string(&(text, number, list)).unwrap(), r#"["a\"b",2,["a\"b"]]"#);
}

#[test]
fn equal_values_hash_alike() {
    let texts = [BoundedString::<0>::new("inline"), BoundedString::new("inline".to_owned())];
    let texts = HashSet::from(texts.map(Result::unwrap));
    assert!(texts.len() == 1 && texts.contains("inline"));
    assert_eq!(
        HashSet::from([0.0, -0.0].map(|zero| BoundedNumber::<0>::new(zero).unwrap())).len(),
        1
    );
}

#[test]
fn deserialize_is_as_strict_as_the_decoder() {
    assert_eq!(from_str::<BoundedInt<1, 100>>("1e2").unwrap(), 100);
    assert_eq!(from_str::<BoundedVec<i64, 1>>("[10.0]").unwrap(), [10]);
    for text in ["0", "1.5", "\"1\"", "null", "[1]"] {
        assert!(from_str::<BoundedInt<1, 100>>(text).is_err(), "{text}");
    }
    assert!(from_str::<BoundedString<2>>("\"é\"").is_err());
    assert!(from_str::<BoundedVec<serde_json::Value, 1>>(r#"[{"a":1,"a":2}]"#).is_err());
}
