//! The numbers that calls usually hold, read eight digits at a time: no exponent, and at most 19
//! digits. Each function gives the value and the offset past it. `None` decides nothing.

use super::Reader;
use super::input::Input;
use crate::json::simd;

const EACH: u64 = u64::from_le_bytes([1; 8]);
const ZEROS: u64 = EACH * b'0' as u64;
/// As many digits as always fit a `u64`.
const MOST_DIGITS: usize = 19;

const POWERS: [u64; MOST_DIGITS + 1] = {
    let (mut powers, mut exponent) = ([1; MOST_DIGITS + 1], 1);
    while exponent <= MOST_DIGITS {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// By count of digits, the least whole part that has no needless zero in front. With no digits
/// there is none.
const LEAST: [u64; 9] = [u64::MAX, 0, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];

/// Eight bytes of this keep the values of the last few digits of eight, or of the first few.
const DIGIT_MASKS: [u8; 56] = {
    let (mut masks, mut at) = ([0; 56], 24);
    while at < 48 {
        masks[at] = 0x0f;
        at += 1;
    }
    masks
};

/// The top bit of each byte that is no digit, up to the first: a carry may spoil those after it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn non_digits(window: u64) -> u64 {
    let values = window ^ ZEROS;
    (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80)
}

/// The value of the first `count` bytes of `window`, which are one to eight digits.
#[cfg_attr(not(debug_assertions), inline(always))]
fn value(window: u64, count: usize) -> u64 {
    simd::eight_digits((window ^ ZEROS).wrapping_shl((8 * count as u32).wrapping_neg()))
}

/// Whether a number cannot go on with `byte`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn ends_number(byte: u8) -> bool {
    const ENDS: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0);
        while byte < 256 {
            table[byte] = !matches!(byte as u8, b'0'..=b'9' | b'.' | b'e' | b'E');
            byte += 1;
        }
        table
    };
    ENDS[usize::from(byte)]
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn with_sign(magnitude: f64, is_negative: bool) -> f64 {
    f64::from_bits(magnitude.to_bits() | u64::from(is_negative) << 63)
}

// Finding where a number ends holds up all that follows, while working out its value does not.
// So the end is found first, in few steps, and nothing branches on the sign or the length.
impl Input<'_> {
    /// An integer of at most eight bytes. Unless it `is_signed`, a sign is left to slower paths.
    #[inline]
    pub(super) fn short_integer(self, at: usize, is_signed: bool) -> Option<(i64, usize)> {
        let window = self.eight(at);
        let length = (non_digits(window) & !0xff).trailing_zeros() as usize / 8;
        let is_negative = is_signed && window as u8 == b'-';
        let sign = -i64::from(is_negative);
        // The sign becomes a zero in front.
        let window = window.wrapping_add(sign as u64 & u64::from(b'0' - b'-'));
        let magnitude = value(window, length);
        let is_valid = (window as u8).is_ascii_digit()
            && magnitude >= *LEAST.get(length - usize::from(is_negative))?
            && ends_number(self.byte(at + length));
        is_valid.then_some(((magnitude as i64 ^ sign) - sign, at + length))
    }

    /// An integer of 9 to 15 digits and no sign, such as an id or a time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn long_integer(self, at: usize) -> Option<(i64, usize)> {
        let window: &[u8; 16] = simd::chunk_at(self.bytes(), at)?;
        let count @ 9..16 = simd::non_digits(window).trailing_zeros() as usize else { return None };
        let eight = |at| simd::chunk_at(window, at).map(|digits| u64::from_le_bytes(*digits));
        let magnitude = value(eight(0)?, count - 8) * POWERS[8] + value(eight(count - 8)?, 8);
        (window[0] != b'0' && ends_number(window[count])).then_some((magnitude as i64, at + count))
    }

    /// A number with at most seven digits before its point and 19 after it: a float printed in full.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn full_float(self, at: usize) -> Option<(f64, usize)> {
        // The number starts at the window's 25th byte.
        let window: &[u8; 56] = simd::chunk_at(self.bytes(), at.wrapping_sub(24))?;
        let is_negative = window[24] == b'-';
        let others = simd::non_digits(simd::chunk_at(window, 24)?)
            | simd::non_digits(simd::chunk_at(window, 40)?) << 16;
        let others = others ^ u32::from(is_negative);
        let point = (others | 1 << 31).trailing_zeros() as usize;
        let end = (others & others.wrapping_sub(1) | 1 << 31).trailing_zeros() as usize;
        let count @ ..8 = point.wrapping_sub(is_negative.into()) else { return None };
        let places @ 1..=MOST_DIGITS = end.wrapping_sub(point + 1) else { return None };
        let (digits, mask) =
            (|at| simd::chunk_at(window, at), |at| simd::chunk_at(&DIGIT_MASKS, at));
        let (whole, high) = simd::digit_values(
            [digits(point + 16)?, digits(end)?],
            [mask(16 + count)?, mask(places)?],
        );
        let (middle, low) = simd::digit_values(
            [digits(end + 8)?, digits(end + 16)?],
            [mask(places + 8)?, mask(places + 16)?],
        );
        if window[24 + point] != b'.' || whole < LEAST[count] || !ends_number(window[24 + end]) {
            return None;
        }
        let fraction = high * POWERS[16] + middle * POWERS[8] + low;
        let digits = whole.checked_mul(POWERS[places])?.checked_add(fraction)?;
        Some((with_sign(quotient(digits, POWERS[places]), is_negative), at + end))
    }

    /// An integer of at most 19 digits.
    pub(super) fn plain_integer(self, at: usize) -> Option<(i128, usize)> {
        let (is_negative, magnitude, end) = self.whole_part(at)?;
        let integer = if is_negative { -i128::from(magnitude) } else { magnitude.into() };
        ends_number(self.byte(end)).then_some((integer, end))
    }

    /// A number whose digits fit a `u64`, with at most 19 after its point.
    pub(super) fn plain_float(self, at: usize) -> Option<(f64, usize)> {
        let (is_negative, mut digits, mut end) = self.whole_part(at)?;
        let mut scale = 1;
        if self.byte(end) == b'.' {
            let (fraction, places) = self.run(end + 1)?;
            scale = POWERS[places];
            digits = digits.checked_mul(scale)?.checked_add(fraction)?;
            end += 1 + places;
        }
        ends_number(self.byte(end)).then(|| (with_sign(quotient(digits, scale), is_negative), end))
    }

    /// The sign, the magnitude and the end of a number's whole part.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn whole_part(self, at: usize) -> Option<(bool, u64, usize)> {
        let is_negative = self.byte(at) == b'-';
        let start = at + usize::from(is_negative);
        let (magnitude, count) = self.run(start)?;
        ((count == 1) | (self.byte(start) != b'0')).then_some((
            is_negative,
            magnitude,
            start + count,
        ))
    }

    /// The value and the count of the 1 to 19 digits at `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, at: usize) -> Option<(u64, usize)> {
        let (mut total, mut count) = (0, 0);
        loop {
            let window = self.eight(at + count);
            let found = non_digits(window).trailing_zeros() as usize / 8;
            count += found;
            if count == 0 || count > MOST_DIGITS {
                return None;
            }
            total = total * POWERS[found] + if found == 0 { 0 } else { value(window, found) };
            if found < 8 {
                return Some((total, count));
            }
        }
    }
}

impl Reader<'_> {
    /// A number with at most seven digits before its point and eight after it, in at most 15 bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn short_float(&self, is_signed: bool) -> Option<(f64, usize)> {
        // The number starts at the window's ninth byte.
        let (at, window) = (self.at, self.padded.block(self.at.checked_sub(8)?));
        let is_negative = is_signed && window[8] == b'-';
        let others = simd::non_digits(simd::chunk_at(window, 8)?) ^ u32::from(is_negative);
        let point = (others | 1 << 15).trailing_zeros() as usize;
        let count @ ..8 = point.wrapping_sub(is_negative.into()) else { return None };
        let (mut end, mut places) = (point, 0);
        if window[8 + point] == b'.' {
            end = (others & others.wrapping_sub(1) | 1 << 15).trailing_zeros() as usize;
            places = end.wrapping_sub(point + 1);
            if !(1..=8).contains(&places) {
                return None;
            }
        }
        let (whole, fraction) = simd::digit_values(
            [simd::chunk_at(window, point)?, simd::chunk_at(window, point + 9)?],
            [simd::chunk_at(&DIGIT_MASKS, 16 + count)?, simd::chunk_at(&DIGIT_MASKS, 48 - places)?],
        );
        if whole < LEAST[count] || !ends_number(window[8 + end]) {
            return None;
        }
        // Both are exact as floats, so their quotient is rounded correctly.
        let scale = [1e8, -1e8][usize::from(is_negative)];
        Some(((whole * POWERS[8] + fraction) as i64 as f64 / scale, at + end))
    }
}

/// The float nearest to `dividend / divisor`.
#[inline]
fn quotient(dividend: u64, divisor: u64) -> f64 {
    if dividend == 0 {
        return 0.0;
    }
    let (up, down) = (dividend.leading_zeros(), divisor.leading_zeros());
    let (dividend, divisor) = (u128::from(dividend << up) << 62, u128::from(divisor << down));
    // The quotient has 62 or 63 bits. Its last one records a remainder, which settles a tie.
    let quotient = dividend / divisor;
    let bits = quotient as i64 | i64::from(quotient * divisor != dividend);
    let power_of_two = f64::from_bits(u64::from(1023 - 62 + down - up) << 52);
    bits as f64 * power_of_two
}
