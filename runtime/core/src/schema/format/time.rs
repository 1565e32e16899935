//! Dates, times and durations, by the grammar of RFC 3339.

const MINUTES_IN_A_DAY: i32 = 24 * 60;

/// A point in time, in UTC.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment<'t> {
    minute: i64,
    second: i32,
    /// The digits after the point, without trailing zeros.
    fraction: &'t [u8],
}

pub fn is_date_time(text: &[u8]) -> bool {
    matches!(text.split_at_checked(10), Some((day, [b'T' | b't', clock @ ..])) if date(day).is_some() && time(clock).is_some())
}

/// `text` is a `date-time`.
pub fn date_time(text: &[u8]) -> Option<Moment<'_>> {
    let ((year, month, day), time) = (date(text.get(..10)?)?, time(text.get(11..)?)?);
    // In years that start in March, the leap day comes last.
    let (year, month) = if month > 2 { (year + 400, month - 3) } else { (year + 399, month + 9) };
    let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    Some(Moment { minute: i64::from(days) * i64::from(MINUTES_IN_A_DAY) + time.minute, ..time })
}

pub fn time_of_day(text: &[u8]) -> Option<Moment<'_>> {
    time(text)
        .map(|time| Moment { minute: time.minute.rem_euclid(MINUTES_IN_A_DAY.into()), ..time })
}

/// The year, the month and the day.
#[inline]
pub fn date(text: &[u8]) -> Option<(i32, i32, i32)> {
    let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = text else { return None };
    let (year, month, day) = (number([y1, y2, y3, y4])?, number([m1, m2])?, number([d1, d2])?);
    let days = match month {
        1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
        4 | 6 | 9 | 11 => 30,
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        _ => return None,
    };
    (1..=days).contains(&day).then_some((year, month, day))
}

/// Its minute may lie in the day before or after.
#[inline]
pub fn time(text: &[u8]) -> Option<Moment<'_>> {
    let (clock, &[b':', s1, s2, ref rest @ ..]) = text.split_at_checked(5)? else { return None };
    let (mut fraction, zone) = match rest {
        [b'.', digits @ ..] if digits.first()?.is_ascii_digit() => {
            digits.split_at(digits.len() - after_digits(digits).len())
        }
        _ => (&[][..], rest),
    };
    while let [before @ .., b'0'] = fraction {
        fraction = before;
    }
    let offset = match zone {
        b"Z" | b"z" => 0,
        [b'+', offset @ ..] => minutes(offset)?,
        [b'-', offset @ ..] => -minutes(offset)?,
        _ => return None,
    };
    let (minute, second) = (minutes(clock)? - offset, number([s1, s2])?);
    // A leap second ends the last minute of a day in UTC.
    let exists = second < 60 || second == 60 && (minute + 1) % MINUTES_IN_A_DAY == 0;
    exists.then_some(Moment { minute: minute.into(), second, fraction })
}

/// The months, days and seconds of a `duration`, unless a count is beyond 64 bits.
pub fn duration(text: &str) -> Option<[u128; 3]> {
    let (mut sums, mut is_clock) = ([0; 3], false);
    for part in text[1..].split_inclusive(|letter: char| letter.is_ascii_alphabetic()) {
        let (count, unit) = part.split_at(part.len() - 1);
        let (sum, factor) = match (unit, is_clock) {
            ("T", _) => {
                is_clock = true;
                continue;
            }
            ("Y", _) => (0, 12),
            ("M", false) => (0, 1),
            ("W", _) => (1, 7),
            ("D", _) => (1, 1),
            ("H", _) => (2, 3600),
            ("M", true) => (2, 60),
            _ => (2, 1),
        };
        sums[sum] += u128::from(count.parse::<u64>().ok()?) * factor;
    }
    Some(sums)
}

pub fn is_duration(text: &[u8]) -> bool {
    let Some(text) = text.strip_prefix(b"P") else { return false };
    match text.iter().position(|&byte| byte == b'T') {
        None => has_units(text, b"YMD") || has_units(text, b"W"),
        Some(0) => has_units(&text[1..], b"HMS"),
        Some(time) => has_units(&text[..time], b"YMD") && has_units(&text[time + 1..], b"HMS"),
    }
}

/// Whether `text` is one or more numbers, each with a unit, and those are neighbours in `units`.
fn has_units(mut text: &[u8], units: &[u8]) -> bool {
    let first = after_digits(text).first();
    for unit in units.iter().skip_while(|&unit| Some(unit) != first) {
        match after_digits(text) {
            rest if rest.len() == text.len() => return false,
            [last] => return last == unit,
            [found, rest @ ..] if found == unit => text = rest,
            _ => return false,
        }
    }
    false
}

/// `hh:mm` as minutes.
fn minutes(text: &[u8]) -> Option<i32> {
    let &[h1, h2, b':', m1, m2] = text else { return None };
    let (hour, minute) = (number([h1, h2])?, number([m1, m2])?);
    (hour < 24 && minute < 60).then_some(hour * 60 + minute)
}

fn number<const N: usize>(digits: [u8; N]) -> Option<i32> {
    digits.into_iter().try_fold(0, |value, digit| {
        digit.is_ascii_digit().then(|| value * 10 + i32::from(digit - b'0'))
    })
}

fn after_digits(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| byte.is_ascii_digit()).count()..]
}
