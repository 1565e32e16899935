//! Integers are exact and floats are bit-exact, wherever in the text they stand.

use proptest::prelude::*;

use super::{read, seeded};
use crate::json::{Limit, Numeral};
use crate::types::{BoundedInt, BoundedNumber, BoundedUint};

#[track_caller]
fn agree(number: &str) {
    for (before, after) in [(0, 0), (20, 3), (8, 9), (8, 24), (24, 32)] {
        let text = format!("{}{number}{}", " ".repeat(before), " ".repeat(after));
        let expected = number.parse::<f64>().ok().filter(|_| Numeral(number).held_as_f64().is_ok());
        assert_eq!(
            read::<f64>(&text).ok().map(f64::to_bits),
            expected.map(f64::to_bits),
            "{text:?}"
        );
        if let Ok(whole) = number.parse::<i128>() {
            assert_eq!(read::<i64>(&text).ok(), whole.try_into().ok(), "{text:?}");
            assert_eq!(read::<u64>(&text).ok(), whole.try_into().ok(), "{text:?}");
        }
        let unsigned = read::<BoundedNumber<0>>(&text).ok().map(BoundedNumber::get);
        assert_eq!(unsigned, expected.filter(|&number| number >= 0.0), "{text:?}");
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn decimals_round_as_the_standard_library_does(number in r"-?(0|[1-9][0-9]{0,9}|[1-9][0-9]{0,20})(\.[0-9]{1,9}|\.[0-9]{1,20})?") {
        agree(&number);
    }

    #[test]
    fn printed_floats_come_back(bits: u64, fraction in 0.0..1.0_f64, scale in -3..6) {
        agree(&format!("{:?}", fraction * 10_f64.powi(scale)));
        if f64::from_bits(bits).is_finite() {
            agree(&format!("{:e}", f64::from_bits(bits)));
        }
    }
}

#[test]
fn the_edges_of_the_fast_paths_are_exact() {
    for edge in [
        1 << 53,
        10_i128.pow(8),
        10_i128.pow(15),
        10_i128.pow(16),
        10_i128.pow(19),
        1 << 63,
        1 << 64,
    ] {
        for digits in (edge - 3..edge + 4).map(|number| number.to_string()) {
            agree(&digits);
            agree(&format!("-{digits}"));
            agree(&format!("0.{digits}"));
            (1..digits.len())
                .for_each(|point| agree(&format!("{}.{}", &digits[..point], &digits[point..])));
        }
    }
    for number in [
        "-0",
        "-0.0",
        "5e-324",
        "1e-999999999",
        "1.7976931348623157e308",
        "4503599627370496.5",
        "4503599627370497.5",
    ] {
        agree(number);
    }
}

#[test]
fn bad_grammar_is_refused() {
    for number in [
        "-",
        "+1",
        "01",
        "-01",
        "00.5",
        "1.",
        ".5",
        "-.5",
        "1.e2",
        "1e",
        "1e+",
        "1.2.3",
        "--1",
        "1-",
        "0x1",
        "NaN",
        "0123456789",
        "1234567890.",
        "1234567890e",
    ] {
        for text in [number.to_owned(), format!("{number:^70}")] {
            assert_eq!(read::<f64>(&text), Err(None), "{text:?}");
            assert_eq!(read::<i64>(&text), Err(None), "{text:?}");
        }
    }
}

#[test]
fn whole_numbers_are_integers_however_they_are_spelt() {
    assert_eq!(
        read("[10.0,1e2,-0.0,9007199254740993.0]"),
        Ok(vec![10, 100, 0, 9_007_199_254_740_993_i64])
    );
    assert_eq!(
        read(&format!("{:^40}", "[1234567890e1,1234567890.0]")),
        Ok(vec![12_345_678_900, 1_234_567_890_i64])
    );
    assert_eq!(read::<i64>("1.0000000000000000001"), Err(None));
}

#[test]
fn the_range_of_a_type_is_a_limit_but_a_bound_is_not() {
    assert_eq!(read::<Vec<i64>>("[1, 9223372036854775808]"), Err(Some((Limit::SignedInteger, 4))));
    assert_eq!(read::<u64>("1e999999999"), Err(Some((Limit::UnsignedInteger, 0))));
    assert_eq!(read::<f64>("-1e999999999"), Err(Some((Limit::Float, 0))));
    assert_eq!(read::<serde_json::Value>("[1e999]"), Err(Some((Limit::Float, 1))));
    assert_eq!(read::<BoundedInt<1>>("1e30"), Err(Some((Limit::SignedInteger, 0))));
    assert_eq!(read::<BoundedNumber<0>>("1e999"), Err(Some((Limit::Float, 0))));
    assert_eq!(read::<Vec<f64>>("[1,9007199254740993]"), Err(Some((Limit::Digits, 3))));
    assert_eq!(read::<serde_json::Value>("18446744073709551617"), Err(Some((Limit::Digits, 0))));

    assert_eq!(read::<BoundedNumber<0>>("-9007199254740993"), Err(None));
    assert_eq!(read::<BoundedInt<1>>("-1e30"), Err(None));
    assert_eq!(read::<BoundedInt<1, 9>>("1e30"), Err(None));
    assert_eq!(read::<BoundedUint<0>>("-1"), Err(None));
    assert_eq!(read::<BoundedNumber<0, 1>>("1e999"), Err(None));
    assert_eq!(read::<BoundedNumber<0, 1>>("1.0001"), Err(None));
}
