//! Dates, times and durations, by the grammar of RFC 3339.

const MINUTES_IN_A_DAY: i32 = 24 * 60;

pub fn is_date_time(text: &[u8]) -> bool {
    matches!(text.split_at_checked(10), Some((date, [b'T' | b't', time @ ..])) if is_date(date) && is_time(time))
}

pub fn is_date(text: &[u8]) -> bool {
    let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = text else { return false };
    let (Some(year), Some(month), Some(day)) =
        (number([y1, y2, y3, y4]), number([m1, m2]), number([d1, d2]))
    else {
        return false;
    };
    let days = match month {
        1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
        4 | 6 | 9 | 11 => 30,
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        _ => return false,
    };
    (1..=days).contains(&day)
}

pub fn is_time(text: &[u8]) -> bool {
    let Some((clock, &[b':', s1, s2, ref rest @ ..])) = text.split_at_checked(5) else {
        return false;
    };
    let zone = match rest {
        [b'.', b'0'..=b'9', fraction @ ..] => after_digits(fraction),
        _ => rest,
    };
    let offset = match zone {
        b"Z" | b"z" => Some(0),
        [b'+', offset @ ..] => minutes(offset),
        [b'-', offset @ ..] => minutes(offset).map(|offset| -offset),
        _ => None,
    };
    match (minutes(clock), number([s1, s2]), offset) {
        (Some(_), Some(0..60), Some(_)) => true,
        // A leap second ends the last minute of a day in UTC.
        (Some(local), Some(60), Some(offset)) => (local - offset + 1) % MINUTES_IN_A_DAY == 0,
        _ => false,
    }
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
