//! Respells Python's strings and constants as JSON's. All else is copied for the scanner to check,
//! so an expression, adjacent strings and text that stops early are as malformed as before.

use crate::check::mistakes::python_constant;

/// `None` if `text` has no single-quoted string and no constant of Python's, or has an escape
/// whose meaning is in doubt.
pub(super) fn as_json(text: &str) -> Option<String> {
    let (mut json, mut rest, mut is_python) = (String::with_capacity(text.len()), text, false);
    while let Some(start) = rest.find(|it: char| it.is_ascii_alphabetic() || "'\"".contains(it)) {
        json.push_str(&rest[..start]);
        rest = &rest[start..];
        if let Some(quote) = ['\'', '"'].into_iter().find(|&quote| rest.starts_with(quote)) {
            is_python |= quote == '\'';
            rest = string(&rest[1..], quote, &mut json)?;
        } else {
            let after = rest.trim_start_matches(|it: char| it.is_ascii_alphabetic());
            let word = &rest[..rest.len() - after.len()];
            is_python |= python_constant(word).is_some();
            json.push_str(python_constant(word).unwrap_or(word));
            rest = after;
        }
    }
    is_python.then(|| json + rest)
}

/// Writes the string whose content starts `rest`, and gives what follows it.
fn string<'t>(mut rest: &'t str, quote: char, json: &mut String) -> Option<&'t str> {
    json.push('"');
    while let Some(special) = rest.find([quote, '"', '\\']) {
        json.push_str(&rest[..special]);
        let byte = rest.as_bytes()[special];
        rest = &rest[special + 1..];
        match byte {
            b'\\' => rest = escape(rest, json)?,
            b'"' if quote == '\'' => json.push_str("\\\""),
            _ => {
                json.push('"');
                return Some(rest);
            }
        }
    }
    json.push_str(rest);
    Some("")
}

/// Writes the escape whose backslash `rest` follows, and gives what follows it. Only those that
/// `repr` writes or that JSON shares are read: `\/` differs between the two, and `\a` is likely a path.
fn escape<'t>(rest: &'t str, json: &mut String) -> Option<&'t str> {
    let digits = match rest.bytes().next() {
        None => return Some(rest),
        Some(b'x') => 2,
        Some(b'U') => 8,
        Some(b'\'') => {
            json.push('\'');
            return Some(&rest[1..]);
        }
        Some(shared @ (b'"' | b'\\' | b'b' | b'f' | b'n' | b'r' | b't' | b'u')) => {
            json.extend(['\\', char::from(shared)]);
            return Some(&rest[1..]);
        }
        Some(_) => return None,
    };
    let (code, rest) = rest[1..].split_at_checked(digits)?;
    let code = code.chars().try_fold(0, |code, digit| Some(code * 16 + digit.to_digit(16)?))?;
    for unit in char::from_u32(code)?.encode_utf16(&mut [0; 2]) {
        json.push_str(&format!("\\u{unit:04x}"));
    }
    Some(rest)
}
