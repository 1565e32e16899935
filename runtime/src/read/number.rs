//! Numbers. Short ones are read eight digits at a time, and the rest go through [`Numeral`].

use serde_json::Number;

use super::{Decoded, Reader, Stop, require};
use crate::check::Limit;
use crate::json::Numeral;

const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
/// Every whole number up to this is an `f64`.
const EXACT: u64 = 1 << 53;

/// A run of at most eight digits.
#[derive(Clone, Copy)]
struct Digits {
    count: usize,
    value: u64,
}

impl Digits {
    /// The digits at the start of `window`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(window: u64) -> Self {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let values = window ^ (EACH * 0x30);
        // A carry spoils only the bytes after one that is no digit.
        let others = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
        let count = others.trailing_zeros() as usize / 8;
        // With no digits the shift wraps to nothing. Callers never use that value.
        let ones = values.wrapping_shl(64 - 8 * count as u32);
        let tens = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let hundreds = (tens.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        Self { count, value: hundreds.wrapping_mul(10_000 << 32 | 1) >> 32 }
    }
}

/// A number's sign and whole part, of at most 16 digits.
struct Whole {
    is_negative: bool,
    magnitude: u64,
    end: usize,
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn ends_number(byte: u8) -> bool {
    // What may follow a value; any other byte is left to the slow path to refuse.
    const FOLLOWS: [bool; 256] = {
        let (mut table, mut index, bytes) = ([false; 256], 0, b",]} \n\r\t\0");
        while index < bytes.len() {
            table[bytes[index] as usize] = true;
            index += 1;
        }
        table
    };
    FOLLOWS[usize::from(byte)]
}

impl<'a> Reader<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn whole(&self) -> Option<Whole> {
        let is_negative = self.peek() == b'-';
        let start = self.at + usize::from(is_negative);
        let window = self.eight_at(start);
        let Digits { count, value } = Digits::of(window);
        // One comparison refuses no digits, and a zero that others follow.
        let most = if window as u8 == b'0' { 1 } else { 8 };
        if count.wrapping_sub(1) >= most {
            return None;
        }
        let mut whole = Whole { is_negative, magnitude: value, end: start + count };
        if count == 8 && self.byte_at(whole.end).is_ascii_digit() {
            let more = Digits::of(self.eight_at(whole.end));
            whole.magnitude = value * POWERS[more.count] + more.value;
            whole.end += more.count;
        }
        Some(whole)
    }

    /// Consumes an integer that is written as at most 16 digits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn short_integer(&mut self) -> Option<i64> {
        let Whole { is_negative, magnitude, end } = self.whole()?;
        if !ends_number(self.byte_at(end)) {
            return None;
        }
        self.at = end;
        let sign = -i64::from(is_negative);
        Some((magnitude as i64 ^ sign) - sign)
    }

    /// Consumes a number that one division of two exact floats gives, which rounds correctly.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn short_float(&mut self) -> Option<f64> {
        let Whole { is_negative, magnitude: mut digits, mut end } = self.whole()?;
        let mut scale = 1;
        if self.byte_at(end) == b'.' {
            let fraction = Digits::of(self.eight_at(end + 1));
            if fraction.count == 0 {
                return None;
            }
            scale = POWERS[fraction.count];
            digits = digits.checked_mul(scale)?.checked_add(fraction.value)?;
            end += 1 + fraction.count;
        }
        if digits > EXACT || !ends_number(self.byte_at(end)) {
            return None;
        }
        self.at = end;
        let magnitude = digits as i64 as f64 / scale as i64 as f64;
        Some(f64::from_bits(magnitude.to_bits() | u64::from(is_negative) << 63))
    }

    /// Reads an integer in `least..=most`. A bound at the end of the type's range is the type's and
    /// not the schema's, so passing it hits a limit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn signed(&mut self, least: i64, most: i64) -> Decoded<i64> {
        let value = match self.short_integer() {
            Some(value) => value,
            None => self.long_signed(least, most)?,
        };
        require(least <= value && value <= most).map(|()| value)
    }

    #[inline(never)]
    fn long_signed(&mut self, least: i64, most: i64) -> Decoded<i64> {
        self.long_integer(Limit::SignedInteger, least == i64::MIN, most == i64::MAX)
    }

    /// Like [`Reader::signed`]. Zero is always the schema's bound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unsigned(&mut self, least: u64, most: u64) -> Decoded<u64> {
        let value = match self.short_integer() {
            Some(value) => u64::try_from(value).map_err(|_| Stop)?,
            None => self.long_integer(Limit::UnsignedInteger, false, most == u64::MAX)?,
        };
        require(least <= value && value <= most).map(|()| value)
    }

    #[inline(never)]
    fn long_integer<T: TryFrom<i128>>(
        &mut self,
        limit: Limit,
        open_below: bool,
        open_above: bool,
    ) -> Decoded<T> {
        let numeral = self.numeral()?;
        if let Some(value) = numeral.to_integer().and_then(|value| T::try_from(value).ok()) {
            self.at += numeral.0.len();
            return Ok(value);
        }
        let is_open = if self.peek() == b'-' { open_below } else { open_above };
        Err(if is_open && numeral.is_integer() { self.hit(limit, self.at) } else { Stop })
    }

    /// Reads a number in `least..=most`, where `f64::MIN` and `f64::MAX` are the type's bounds.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn float(&mut self, least: f64, most: f64) -> Decoded<f64> {
        let value = match self.short_float() {
            Some(value) => value,
            None => self.long_float(least, most)?,
        };
        require(least <= value && value <= most).map(|()| value)
    }

    #[inline(never)]
    fn long_float(&mut self, least: f64, most: f64) -> Decoded<f64> {
        let numeral = self.numeral()?;
        let value = numeral.to_f64();
        if (value < least && least == f64::MIN) || (value > most && most == f64::MAX) {
            return Err(self.hit(Limit::Float, self.at));
        }
        self.at += numeral.0.len();
        Ok(value)
    }

    /// Reads a free-form number as serde_json does: an integer if it is written as one and fits.
    pub(super) fn any_number(&mut self) -> Decoded<Number> {
        let start = self.at;
        match self.short_integer() {
            Some(0) if self.byte_at(start) == b'-' => return Number::from_f64(-0.0).ok_or(Stop),
            Some(value) => return Ok(value.into()),
            None => {}
        }
        if let Some(value) = self.short_float() {
            return Number::from_f64(value).ok_or(Stop);
        }
        let Numeral(text) = self.numeral()?;
        let integer = text
            .parse::<u64>()
            .map(Number::from)
            .or_else(|_| text.parse::<i64>().map(Number::from));
        match integer {
            Ok(integer) => {
                self.at += text.len();
                Ok(integer)
            }
            Err(_) => Number::from_f64(self.long_float(f64::MIN, f64::MAX)?).ok_or(Stop),
        }
    }

    /// The text of the next value, which must be a number. Consumes nothing.
    pub fn numeral(&self) -> Decoded<Numeral<'a>> {
        let start = self.at + usize::from(self.peek() == b'-');
        let mut end = self.digits_end(start)?;
        require(self.byte_at(start) != b'0' || end == start + 1)?;
        if self.byte_at(end) == b'.' {
            end = self.digits_end(end + 1)?;
        }
        if matches!(self.byte_at(end), b'e' | b'E') {
            let has_sign = matches!(self.byte_at(end + 1), b'+' | b'-');
            end = self.digits_end(end + 1 + usize::from(has_sign))?;
        }
        self.text.get(self.at..end).map(Numeral).ok_or(Stop)
    }

    /// The end of the run of one or more digits at `start`.
    #[inline]
    fn digits_end(&self, start: usize) -> Decoded<usize> {
        let mut end = start;
        loop {
            let count = Digits::of(self.eight_at(end)).count;
            end += count;
            if count < 8 {
                return require(end > start).map(|()| end);
            }
        }
    }
}
