//! What a JSON number means. A whole number that fits `i64` or `u64` is exact, however it is
//! spelt; any other is its nearest `f64`. Being whole, and being a multiple, are exact in decimal.

use std::cmp::Ordering;

/// A number's text, known to follow JSON's grammar.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Number(Box<str>);

impl Number {
    /// `None` unless `text` is exactly one JSON number.
    pub fn parse(text: &str) -> Option<Self> {
        let starts = text.starts_with(|first: char| first == '-' || first.is_ascii_digit());
        let ends = text.ends_with(|last: char| last.is_ascii_digit());
        (starts && ends && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok())
            .then(|| Self(text.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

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
    /// The nearest `f64`, which is infinite past its range.
    pub fn to_f64(self) -> f64 {
        fast_float2::parse(self.0).unwrap_or(f64::NAN)
    }

    pub fn is_integer(self) -> bool {
        unimplemented!()
    }

    /// The exact value, if it is whole and within `i64::MIN..=u64::MAX`.
    pub fn to_integer(self) -> Option<i128> {
        unimplemented!()
    }

    pub fn compare(self, _other: Numeral<'_>) -> Ordering {
        unimplemented!()
    }

    /// `step` is positive, with at most 18 significant digits; the generator refuses others.
    pub fn is_multiple_of(self, _step: Numeral<'_>) -> bool {
        unimplemented!()
    }
}
