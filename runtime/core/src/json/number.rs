//! What a JSON number means. A whole number that fits `i64` or `u64` is exact, however it is
//! spelt; any other is its nearest `f64`. Being whole, and being a multiple, are exact in decimal.

use std::cmp::Ordering;
use std::iter::repeat_n;

use super::limits::Limit;
use super::token;

/// A number's text, known to follow JSON's grammar.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Number(Box<str>);

impl Number {
    /// `None` unless `text` is exactly one JSON number.
    pub fn parse(text: &str) -> Option<Self> {
        (token::number(text.as_bytes(), 0) == Ok(text.len())).then(|| Self(text.into()))
    }

    /// The number as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A view that answers questions about the value.
    pub fn numeral(&self) -> Numeral<'_> {
        Numeral(&self.0)
    }
}

impl From<u64> for Number {
    fn from(value: u64) -> Self {
        Self(value.to_string().into())
    }
}

/// A borrowed number's text, which the caller has checked against JSON's grammar.
#[derive(Debug, Clone, Copy)]
pub struct Numeral<'a>(pub &'a str);

impl Numeral<'_> {
    /// The most significant digits that the step of [`Numeral::is_multiple_of`] may have.
    pub const MAX_STEP_DIGITS: usize = 37;

    /// The nearest `f64`, which is infinite past its range.
    pub fn to_f64(self) -> f64 {
        match self.0.parse::<u32>() {
            Ok(small) => small.into(),
            Err(_) => fast_float2::parse(self.0).unwrap_or(f64::NAN),
        }
    }

    /// The number as a `number` member holds it.
    ///
    /// # Errors
    /// It is past the range of `f64`, or is plain digits that [`plain_digits`] would not give back.
    pub fn held_as_f64(self) -> Result<f64, Limit> {
        let value = self.to_f64();
        if !value.is_finite() {
            return Err(Limit::Float);
        }
        let goes_back = || plain_digits(value).is_some_and(|digits| self.0.parse() == Ok(digits));
        if !self.is_plain() || goes_back() { Ok(value) } else { Err(Limit::Digits) }
    }

    /// The number as a `serde_json::Value` holds it: an integer if it is plain digits within 64 bits.
    ///
    /// # Errors
    /// It is no such integer, and [`Numeral::held_as_f64`] fails.
    pub fn held_as_value(self) -> Result<serde_json::Number, Limit> {
        let integer = self.0.parse().ok().and_then(serde_json::Number::from_i128);
        // Only an exponent says that a whole number may be rounded.
        let is_rounded = |whole: &i128| *whole != self.to_f64() as i128;
        let unrounded =
            || self.to_integer().filter(|whole| is_rounded(whole) && !self.0.contains(['e', 'E']));
        match integer.or_else(|| serde_json::Number::from_i128(unrounded()?)) {
            Some(integer) => Ok(integer),
            None => serde_json::Number::from_f64(self.held_as_f64()?).ok_or(Limit::Float),
        }
    }

    /// Whether it is written with neither a point nor an exponent.
    fn is_plain(self) -> bool {
        self.0.bytes().all(|byte| byte != b'.' && byte < b'E')
    }

    /// Whether the value is whole, whatever its size.
    pub fn is_integer(self) -> bool {
        self.is_plain() || Decimal::new(self.0).exponent >= 0
    }

    /// The exact value, if it is whole and within `i64::MIN..=u64::MAX`.
    pub fn to_integer(self) -> Option<i128> {
        if let Ok(plain) = self.0.parse::<i64>() {
            return Some(plain.into());
        }
        let decimal = Decimal::new(self.0);
        let scale = 10_i128.checked_pow(decimal.exponent.try_into().ok()?)?;
        let magnitude = i128::try_from(decimal.significand()?).ok()?.checked_mul(scale)?;
        let value = if self.0.starts_with('-') { -magnitude } else { magnitude };
        (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(&value).then_some(value)
    }

    /// The exact value, as digits and the power of ten to multiply them by.
    pub fn to_decimal(self) -> Option<(i128, i32)> {
        let decimal = Decimal::new(self.0);
        let digits = i128::try_from(decimal.significand()?).ok()?;
        Some((
            if self.0.starts_with('-') { -digits } else { digits },
            decimal.exponent.try_into().ok()?,
        ))
    }

    /// A total order by value, in which `-0`, `0` and `0.0` are equal.
    pub fn compare(self, other: Numeral<'_>) -> Ordering {
        // Rounding keeps the order, so only numbers with one nearest float need their exact keys.
        let rough = self.to_f64().partial_cmp(&other.to_f64()).unwrap_or(Ordering::Equal);
        rough.then_with(|| self.hash_key().cmp(&other.hash_key()))
    }

    /// A key that hashes, compares and sorts as [`Numeral::compare`] does.
    pub fn hash_key(self) -> NumberKey {
        match self.to_integer() {
            Some(integer) => NumberKey::new(integer as f64, integer - integer as f64 as i128),
            None => NumberKey::new(self.to_f64(), 0),
        }
    }

    /// The count of digits from the first that is not zero to the last that is not.
    pub fn significant_digits(self) -> usize {
        let decimal = Decimal::new(self.0);
        decimal.whole.len() + decimal.fraction.len()
    }

    /// `step` is positive, with at most [`Numeral::MAX_STEP_DIGITS`] significant digits; the
    /// generator refuses others.
    pub fn is_multiple_of(self, step: Numeral<'_>) -> bool {
        let (value, step) = (Decimal::new(self.0), Decimal::new(step.0));
        if value.digits().next().is_none() {
            return true;
        }
        let Some(divisor @ 1..=ROOM_FOR_A_DIGIT) = step.significand() else { return false };
        // The value's last digit is not zero, so it cannot be finer than the step's.
        if value.exponent < step.exponent {
            return false;
        }
        // Zeros supply only twos and fives, and the divisor has fewer of either than it has bits.
        let zeros = (value.exponent - step.exponent).min(u128::BITS.into()) as usize;
        let rest = value.digits().chain(repeat_n(0, zeros)).fold(0, |rest, digit| {
            (if rest > ROOM_FOR_A_DIGIT { rest % divisor } else { rest }) * 10 + digit
        });
        rest % divisor == 0
    }
}

/// The plain digits that a whole `value` below 10<sup>38</sup> is written as. Within 64 bits they are
/// its exact value, which a cast gives too; beyond, the fewest that identify it, and then zeros.
#[inline]
pub fn plain_digits(value: f64) -> Option<i128> {
    if value.abs() >= 9e15 {
        return long_digits(value);
    }
    let whole = value as i64;
    (whole as f64 == value).then_some(whole.into())
}

/// From 2^52 on, every float is whole.
#[cold]
fn long_digits(value: f64) -> Option<i128> {
    if (i64::MIN as f64..u64::MAX as f64).contains(&value) {
        return Some(value as i128);
    }
    (value.abs() < 1e38).then(|| value.to_string().parse().ok())?
}

/// The largest `u128` to which any digit can be appended.
const ROOM_FOR_A_DIGIT: u128 = (u128::MAX - 9) / 10;

/// A number's value, as something to hash or sort by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NumberKey {
    /// The place of the nearest `f64` among all of them, counted from zero.
    rank: i64,
    /// How far an exact integer lies above that `f64`.
    excess: i64,
}

impl NumberKey {
    fn new(nearest: f64, excess: i128) -> Self {
        let rank = nearest.abs().to_bits() as i64;
        Self { rank: if nearest < 0.0 { -rank } else { rank }, excess: excess as i64 }
    }
}

/// A magnitude as its significant digits times a power of ten. Zero has no digits and exponent 0.
struct Decimal<'a> {
    whole: &'a str,
    fraction: &'a str,
    exponent: i128,
}

impl<'a> Decimal<'a> {
    fn new(text: &'a str) -> Self {
        let text = text.trim_start_matches('-');
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        // The cap is beyond what any text's digits could offset, and leaves room to subtract.
        let cap = i128::MAX / 4;
        let overflow = if exponent.starts_with('-') { -cap } else { cap };
        let exponent = exponent.parse().unwrap_or(overflow).clamp(-cap, cap);

        let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
        let exponent = exponent - fraction.len() as i128;
        match (whole, fraction) {
            ("", "") => Self { whole, fraction, exponent: 0 },
            ("", _) => Self { whole, fraction: fraction.trim_start_matches('0'), exponent },
            (_, "") => {
                let digits = whole.trim_end_matches('0');
                let zeros = (whole.len() - digits.len()) as i128;
                Self { whole: digits, fraction, exponent: exponent + zeros }
            }
            _ => Self { whole, fraction, exponent },
        }
    }

    fn digits(&self) -> impl Iterator<Item = u128> {
        self.whole.bytes().chain(self.fraction.bytes()).map(|digit| u128::from(digit & 0xF))
    }

    fn significand(&self) -> Option<u128> {
        self.digits().try_fold(0_u128, |value, digit| value.checked_mul(10)?.checked_add(digit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_exact_however_they_are_spelt() {
        for (text, value) in [
            ("-0.0", 0),
            ("0e999999999999999999999", 0),
            ("0.0e-9999999999999999999999999999999999999999999", 0),
            ("1E+2", 100),
            ("1200e-2", 12),
            ("-0.0125e4", -125),
            ("9007199254740993.0", 9_007_199_254_740_993),
            ("1.8446744073709551615e19", u64::MAX.into()),
            ("-9223372036854775808.0", i64::MIN.into()),
        ] {
            assert_eq!(Numeral(text).to_integer(), Some(value), "{text}");
            assert!(Numeral(text).is_integer(), "{text}");
        }
        for text in ["18446744073709551616", "-9223372036854775809", "1e999999999", "9e38"] {
            assert!(Numeral(text).is_integer() && Numeral(text).to_integer().is_none(), "{text}");
        }
        for text in ["1.0000000000000000001", "1e-999999999999999999999", "10e-2", "-0.5"] {
            assert!(!Numeral(text).is_integer() && Numeral(text).to_integer().is_none(), "{text}");
        }
    }

    #[test]
    fn plain_digits_are_held_only_if_they_go_back_the_same() {
        let (most, too_long) = (format!("9{}", "0".repeat(37)), format!("1{}", "0".repeat(38)));
        for (text, in_f64, in_value) in [
            ("-0", true, true),
            ("9007199254740992", true, true),
            ("9007199254740993", false, true),
            ("9007199254740993.0", true, true),
            ("1152921504606846976", true, true),
            ("1152921504606847000", false, true),
            ("-9223372036854775808", true, true),
            ("-9223372036854775809", false, false),
            ("18446744073709551615", false, true),
            ("18446744073709551616", false, false),
            ("-602214076000000000000000", true, true),
            ("123456789012345678901234", false, false),
            (&most, true, true),
            (&too_long, false, false),
            ("1e38", true, true),
        ] {
            let refusal = |is_held: bool| (!is_held).then_some(Limit::Digits);
            assert_eq!(Numeral(text).held_as_f64().err(), refusal(in_f64), "{text}");
            assert_eq!(Numeral(text).held_as_value().err(), refusal(in_value), "{text}");
        }
        assert_eq!(Numeral("-1e999").held_as_value(), Err(Limit::Float));
    }

    #[test]
    fn a_million_digits_are_read_exactly() {
        let zeros = "0".repeat(1_000_000);
        assert_eq!(Numeral(&format!("7{zeros}e-1000000")).to_integer(), Some(7));
        assert_eq!(Numeral(&format!("0.{zeros}7e{zeros}1000001")).to_integer(), Some(7));
        assert!(Numeral(&format!("1{zeros}2")).is_multiple_of(Numeral("3")));
        assert!(!Numeral(&format!("1{zeros}1")).is_multiple_of(Numeral("3")));
    }

    #[test]
    fn the_order_is_total_across_integers_and_floats() {
        let ascending: &[&[&str]] = &[
            &["-1e999", "-2e999"],
            &["-9223372036854775808", "-9223372036854775809"],
            &["-9223372036854775807"],
            &["-0.5"],
            &["0", "-0", "-0.0", "-1e-999"],
            &["1", "1.0", "1.0000000000000000001"],
            &["1.5", "15e-1"],
            &["9007199254740992", "9007199254740992.5"],
            &["9007199254740993", "9007199254740993.0"],
            &["18446744073709551615"],
            &["18446744073709551616", "18446744073709551617"],
            &["1e999999999"],
        ];
        let ranked = || (0..).zip(ascending).flat_map(|(n, row)| row.iter().map(move |x| (n, x)));
        for (left_rank, left) in ranked() {
            for (right_rank, right) in ranked() {
                let order = Numeral(left).compare(Numeral(right));
                assert_eq!(order, i32::cmp(&left_rank, &right_rank), "{left} and {right}");
            }
        }
    }

    #[test]
    fn multiples_are_exact_in_decimal() {
        let longest = "9".repeat(Numeral::MAX_STEP_DIGITS);
        for (value, step, expected) in [
            ("19.99", "0.01", true),
            ("19.999", "0.01", false),
            ("-4.5", "1.5", true),
            ("-0.0", "700", true),
            ("50", "100", false),
            ("1e999999999", "1024", true),
            ("1e999999999", "3", false),
            ("1e9", "1024", false),
            ("1e-999999999", "1e-8", false),
            (&longest.repeat(3), &longest, true),
            (&format!("{longest}{longest}9"), &longest, false),
        ] {
            assert_eq!(Numeral(value).is_multiple_of(Numeral(step)), expected, "{value} by {step}");
        }
    }

    #[test]
    fn outer_zeros_are_not_significant() {
        for (text, digits) in [("0.0", 0), ("1200", 2), ("-0.00120e7", 2), ("100.0010", 6)] {
            assert_eq!(Numeral(text).significant_digits(), digits, "{text}");
        }
    }
}
