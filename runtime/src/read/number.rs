//! Numbers: their types' ranges and their schemas' bounds. `digits` reads the usual spellings, and
//! [`Numeral`] the rest.

use serde_json::Number;

use super::input::{Input, unlikely};
use super::{Decoded, Reader, Stop, require};
use crate::check::Limit;
use crate::json::Numeral;

impl<'a> Reader<'a> {
    /// Reads an integer in `least..=most`. A bound at the end of the type's range is the type's and
    /// not the schema's, so passing it hits a limit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn signed(&mut self, least: i64, most: i64) -> Decoded<i64> {
        let value = self.integer(Limit::SignedInteger, least == i64::MIN, most == i64::MAX)?;
        require(least <= value && value <= most).map(|()| value)
    }

    /// Like [`Reader::signed`]. Zero is always the schema's bound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unsigned(&mut self, least: u64, most: u64) -> Decoded<u64> {
        let value = self.integer(Limit::UnsignedInteger, false, most == u64::MAX)?;
        require(least <= value && value <= most).map(|()| value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn integer<T>(&mut self, limit: Limit, open_below: bool, open_above: bool) -> Decoded<T>
    where
        T: TryFrom<i64> + TryFrom<i128>,
    {
        if let Some((value, end)) = self.input.short_integer(self.at) {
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
        let (value, end) = match self.input.short_float(self.at) {
            Some(found) => found,
            None => {
                unlikely();
                self.input.any_float(self.at).ok_or(Stop)?
            }
        };
        if least <= value && value <= most {
            self.at = end;
            return Ok(value);
        }
        let is_open = if value < least { least == f64::MIN } else { most == f64::MAX };
        Err(if is_open { self.hit(Limit::Float, self.at) } else { Stop })
    }

    /// Reads a free-form number as serde_json does: an integer if it is written as one and fits.
    pub(super) fn any_number(&mut self) -> Decoded<Number> {
        let integer = match self.input.short_integer(self.at) {
            Some((0, _)) if self.peek() == b'-' => None,
            Some((value, end)) => Some((value.into(), end)),
            None => self.input.long_literal(self.at),
        };
        let Some((integer, end)) = integer else {
            return Number::from_f64(self.float(f64::MIN, f64::MAX)?).ok_or(Stop);
        };
        self.at = end;
        Ok(integer)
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
        self.plain_integer(at).or_else(|| {
            let numeral = self.numeral(at)?;
            let beyond = if self.byte(at) == b'-' { i128::MIN } else { i128::MAX };
            let value = numeral.to_integer().or_else(|| numeral.is_integer().then_some(beyond))?;
            Some((value, at + numeral.0.len()))
        })
    }

    /// The nearest float, which may be infinite.
    #[inline(never)]
    fn any_float(self, at: usize) -> Option<(f64, usize)> {
        self.full_float(at)
            .or_else(|| self.plain_float(at))
            .or_else(|| self.numeral(at).map(|numeral| (numeral.to_f64(), at + numeral.0.len())))
    }

    /// An integer that is written as more than eight bytes of sign and digits, and fits a type.
    fn long_literal(self, at: usize) -> Option<(Number, usize)> {
        if !self.byte(at + 8).is_ascii_digit() {
            return None;
        }
        let Numeral(text) = self.numeral(at)?;
        let integer = text
            .parse::<u64>()
            .map(Number::from)
            .or_else(|_| text.parse::<i64>().map(Number::from));
        Some((integer.ok()?, at + text.len()))
    }

    fn numeral(self, at: usize) -> Option<Numeral<'a>> {
        let start = at + usize::from(self.byte(at) == b'-');
        let mut end = self.digits_end(start)?;
        if self.byte(start) == b'0' && end > start + 1 {
            return None;
        }
        if self.byte(end) == b'.' {
            end = self.digits_end(end + 1)?;
        }
        if matches!(self.byte(end), b'e' | b'E') {
            let has_sign = matches!(self.byte(end + 1), b'+' | b'-');
            end = self.digits_end(end + 1 + usize::from(has_sign))?;
        }
        self.0.get(at..end).map(Numeral)
    }

    /// The end of the run of one or more digits at `start`.
    fn digits_end(self, start: usize) -> Option<usize> {
        let count =
            self.bytes().get(start..)?.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then_some(start + count)
    }
}
