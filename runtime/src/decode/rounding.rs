//! The numbers that a `serde_json::Value` changes. rmcp and rig hold all JSON as one.

use crate::json::{Numeral, token};

/// The offset of the first number in `json` that a `Value` would round.
pub(crate) fn first_long(json: &str) -> Option<usize> {
    first_number(json, |number| {
        if !number.0.contains(['.', 'e', 'E']) {
            return number.to_integer().is_none();
        }
        let (float, digits) = (number.to_f64(), number.significant_digits());
        if digits == 0 || digits <= f64::DIGITS as usize && float.is_normal() {
            return false;
        }
        // It is the float in its shortest form, in C's `%.17g`, or in full.
        let significand = |text: &str| {
            let digits = text.split(['e', 'E']).next().unwrap_or_default().replace(['-', '.'], "");
            digits.trim_matches('0').to_owned()
        };
        let forms = [format!("{float:e}"), format!("{float:.16e}"), format!("{float:.40e}")];
        !forms.iter().any(|form| significand(form) == significand(number.0))
    })
}

/// The same for a number that may have been rounded already, in `json` that was written from a
/// `Value`. From 2<sup>53</sup> on, one float stands for several whole numbers.
pub(crate) fn first_rounded(json: &str) -> Option<usize> {
    first_number(json, |number| {
        number.0.contains(['.', 'e', 'E']) && number.to_f64().abs() >= super::number::EXACT_FLOATS
    })
}

/// Whether [`first_rounded`] could find anything in the text of `value`.
#[cfg(any(feature = "rmcp", feature = "rig-core"))]
pub(crate) fn has_large_number(value: &serde_json::Value) -> bool {
    use serde_json::Value;
    match value {
        Value::Number(number) => {
            number.as_f64().is_none_or(|it| it.abs() >= super::number::EXACT_FLOATS)
        }
        Value::Array(items) => items.iter().any(has_large_number),
        Value::Object(members) => members.values().any(has_large_number),
        _ => false,
    }
}

/// As [`first_rounded`], where a refusal is costly: only a number past 64 bits that looks like a rounded integer.
/// A constant such as `6.02214076e23` has too few digits for that, and `f64::MAX` is too large.
pub(crate) fn first_rounded_integer(json: &str) -> Option<usize> {
    first_number(json, |number| {
        let float = number.to_f64();
        (float <= i64::MIN as f64 || float >= u64::MAX as f64)
            && number.0.parse::<i64>().is_err()
            && number.0.parse::<u64>().is_err()
            && float.abs() < 1e100
            && number.significant_digits() > 12
    })
}

fn first_number(json: &str, is_wanted: impl Fn(Numeral<'_>) -> bool) -> Option<usize> {
    numbers(json).find(|&(_, number)| is_wanted(number)).map(|(at, _)| at)
}

/// Each number in `json`, with its offset.
pub(crate) fn numbers(json: &str) -> impl Iterator<Item = (usize, Numeral<'_>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at;
            match json.as_bytes().get(at)? {
                b'"' => at = token::skip_string(json.as_bytes(), at)?,
                b'-' | b'0'..=b'9' => {
                    at = token::number(json.as_bytes(), at).ok()?;
                    return Some((start, Numeral(&json[start..at])));
                }
                _ => at += 1,
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_long_if_a_value_would_change_its_digits() {
        let kept = r#"["\"99999999999999999999",-0,18446744073709551615,-9223372036854775808,
            1.50,0.30000000000000004,0.10000000000000001,5e-324,5.97e24,1e300,1152921504606846976.0,0e-999]"#;
        assert_eq!(first_long(kept), None);
        for long in [
            "18446744073709551616",
            "-9223372036854775809",
            "100000000000000000000",
            "9007199254740993.0",
            "0.123456789012345678",
            "99999999999999.99",
            "1.0000000000000001",
            "9007199254740993e0",
            "1e999",
            "1e-999",
        ] {
            assert_eq!(first_long(&format!("[1,{long}]")), Some(3), "{long}");
        }
    }
}
