//! Numbers: their types' ranges and their schemas' bounds. `digits` reads the usual spellings, and
//! [`Numeral`] the rest.

use serde_json::Number;

use super::{Decoded, Reader, Stop, require};
use crate::decode::input::Input;
use crate::json::simd::unlikely;
use crate::json::{Limit, Numeral, token};

/// Below this, every whole number is an `f64`.
pub(super) const EXACT_FLOATS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

impl<'a> Reader<'a> {
    /// Reads an integer in `least..=most`. A bound at the end of the type's range is the type's and
    /// not the schema's, so passing it hits a limit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn signed(&mut self, least: i64, most: i64) -> Decoded<i64> {
        let value =
            self.integer(least < 0, Limit::SignedInteger, least == i64::MIN, most == i64::MAX)?;
        require(least <= value && value <= most).map(|()| value)
    }

    /// Like [`Reader::signed`]. Zero is always the schema's bound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unsigned(&mut self, least: u64, most: u64) -> Decoded<u64> {
        let value = self.integer(false, Limit::UnsignedInteger, false, most == u64::MAX)?;
        require(least <= value && value <= most).map(|()| value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn integer<T>(
        &mut self,
        is_signed: bool,
        limit: Limit,
        open_below: bool,
        open_above: bool,
    ) -> Decoded<T>
    where
        T: TryFrom<i64> + TryFrom<i128>,
    {
        if let Some((value, end)) = self.input.short_integer(self.at, is_signed) {
            self.at = end;
            return T::try_from(value).map_err(|_| Stop);
        }
        unlikely();
        let (value, end) = self.input.any_integer(self.at).ok_or(Stop)?;
        if let Ok(value) = T::try_from(value) {
            self.at = end;
            return Ok(value);
        }
        let is_open = if value < 0 { open_below } else { open_above };
        Err(if is_open { self.hit(limit, self.at) } else { Stop })
    }

    /// Reads a number in `least..=most`, where `f64::MIN` and `f64::MAX` are the type's bounds.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn float(&mut self, least: f64, most: f64) -> Decoded<f64> {
        let (value, end) = match self.short_float(least < 0.0) {
            Some(found) => found,
            None => {
                unlikely();
                let (value, end) = self.input.any_float(self.at).ok_or(Stop)?;
                if value.abs() >= EXACT_FLOATS {
                    // Only a number that the schema's bounds allow can hit a limit.
                    require((least..=most).contains(&value.clamp(f64::MIN, f64::MAX)))?;
                    if let Some(limit) = self.input.limit_as_float(self.at) {
                        return Err(self.hit(limit, self.at));
                    }
                }
                (value, end)
            }
        };
        self.at = end;
        require(least <= value && value <= most).map(|()| value)
    }

    /// Reads a number as an integer if it is plain digits within 64 bits, and else as a float.
    pub(super) fn any_number(&mut self) -> Decoded<Number> {
        let (number, end) = if let Some((integer, end)) = self.input.short_integer(self.at, true) {
            (integer.into(), end)
        } else if let Some((float, end)) =
            self.short_float(true).filter(|_| !self.input.may_be_long_integer(self.at))
        {
            (Number::from_f64(float).ok_or(Stop)?, end)
        } else {
            let numeral = self.numeral()?;
            let number = numeral.held_as_value().map_err(|limit| self.hit(limit, self.at))?;
            (number, self.at + numeral.0.len())
        };
        self.at = end;
        Ok(number)
    }

    /// The text of the next value, which must be a number. Consumes nothing.
    pub fn numeral(&self) -> Decoded<Numeral<'a>> {
        self.input.numeral(self.at).ok_or(Stop)
    }
}

impl<'a> Input<'a> {
    /// A whole number however it is spelt. One that fits no type is `i128::MIN` or `i128::MAX`.
    #[inline(never)]
    fn any_integer(self, at: usize) -> Option<(i128, usize)> {
        if let Some((value, end)) = self.long_integer(at) {
            return Some((value.into(), end));
        }
        self.plain_integer(at).or_else(|| {
            let numeral = self.numeral(at)?;
            let beyond = if self.byte(at) == b'-' { i128::MIN } else { i128::MAX };
            let value = numeral.to_integer().or_else(|| numeral.is_integer().then_some(beyond))?;
            Some((value, at + numeral.0.len()))
        })
    }

    /// The nearest float, which may be infinite.
    #[inline(never)]
    pub(super) fn any_float(self, at: usize) -> Option<(f64, usize)> {
        self.full_float(at)
            .or_else(|| self.plain_float(at))
            .or_else(|| self.numeral(at).map(|numeral| (numeral.to_f64(), at + numeral.0.len())))
    }

    /// Why an `f64` cannot hold the number at `at`, if it cannot.
    #[cold]
    #[inline(never)]
    fn limit_as_float(self, at: usize) -> Option<Limit> {
        self.numeral(at)?.held_as_f64().err()
    }

    /// Whether the number starts with more than eight bytes of sign and digits.
    fn may_be_long_integer(self, at: usize) -> bool {
        self.eight(at + 1).to_le_bytes().iter().all(u8::is_ascii_digit)
    }

    pub(super) fn numeral(self, at: usize) -> Option<Numeral<'a>> {
        self.0.get(at..token::number(self.bytes(), at).ok()?).map(Numeral)
    }
}
