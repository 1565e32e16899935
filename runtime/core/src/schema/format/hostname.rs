//! Host names, by RFC 1123. An `xn--` label must also be Punycode for a label that IDNA2008 allows,
//! short of the rules that need tables of normalisation, direction or joining.

use super::bytes::ByteSet;
use super::machine::{Machine, State};
use crate::schema::{Regex, Steps};
use crate::slim::Collect;

const MAX_NAME: usize = 253;
pub(super) const MAX_LABEL: usize = 63;

static LABEL: ByteSet = ByteSet::ALPHANUMERIC.and(b"-");

pub(super) const BEFORE_LABEL: State = 1;
pub(super) const IN_LABEL: State = 2;
pub(super) const AFTER_HYPHEN: State = 3;

/// Names that never have two hyphens in a row, and so no Punycode. It does not count their length.
pub(super) const USUAL_NAME: Machine = Machine::EMPTY
    .on(&[BEFORE_LABEL, IN_LABEL, AFTER_HYPHEN], &ByteSet::ALPHANUMERIC, IN_LABEL)
    .on(&[IN_LABEL], &ByteSet::of(b"-"), AFTER_HYPHEN)
    .on(&[IN_LABEL], &ByteSet::of(b"."), BEFORE_LABEL);

/// Finds what RFC 5891 and RFC 5892 forbid in a decoded label. The pattern is in `tests.rs`, which
/// compiles it to this file, so that checking a format takes no compiler and no Unicode tables.
static FORBIDDEN: Regex = Regex::dfa("", include_str!("forbidden_label.dfa"));

pub fn is_hostname(text: &str) -> bool {
    text.len() <= MAX_LABEL && USUAL_NAME.accepts(text, BEFORE_LABEL, &[IN_LABEL])
        || is_any_hostname(text)
}

pub(super) fn is_any_hostname(text: &str) -> bool {
    text.len() <= MAX_NAME && text.as_bytes().split(|&byte| byte == b'.').all(is_label)
}

fn is_label(label: &[u8]) -> bool {
    if label.len() > MAX_LABEL || LABEL.span(label) < label.len() {
        return false;
    }
    match label {
        [] | [b'-', ..] | [.., b'-'] => false,
        [b'x' | b'X', b'n' | b'N', b'-', b'-', encoded @ ..] => decode_punycode(encoded)
            .is_some_and(|label| FORBIDDEN.is_match(&label, &mut Steps::new()) == Ok(false)),
        _ => true,
    }
}

// The parameters of RFC 3492.
const BASE: u32 = 36;
const T_MIN: u32 = 1;
const T_MAX: u32 = 26;
const SKEW: u32 = 38;
const DAMP: u32 = 700;
const INITIAL_BIAS: u32 = 72;
const INITIAL_CODE: u32 = 128;

#[cold]
fn decode_punycode(encoded: &[u8]) -> Option<String> {
    let (ascii, deltas) = match encoded.iter().rposition(|&byte| byte == b'-') {
        Some(hyphen @ 1..) => (&encoded[..hyphen], &encoded[hyphen + 1..]),
        _ => (&[][..], encoded),
    };
    let mut label: Vec<char> =
        ascii.iter().map(|byte| byte.to_ascii_lowercase().into()).collect_vec();
    let mut deltas = deltas.iter();
    let (mut code, mut index, mut bias, mut damp) = (INITIAL_CODE, 0, INITIAL_BIAS, DAMP);
    while deltas.len() > 0 {
        let delta = read_delta(&mut deltas, bias)?;
        let places = label.len() as u32 + 1;
        let offset = delta.checked_add(index)?;
        code = code.checked_add(offset / places)?;
        label.insert((offset % places) as usize, char::from_u32(code)?);
        (index, bias, damp) = (offset % places + 1, adapt(delta / damp, places), 2);
    }
    Some(label.into_iter().collect())
}

fn read_delta(digits: &mut std::slice::Iter<'_, u8>, bias: u32) -> Option<u32> {
    let (mut delta, mut weight, mut level) = (0_u32, 1, BASE);
    loop {
        // Punycode counts from `a`, and puts the decimal digits last.
        let digit = (char::from(*digits.next()?).to_digit(BASE)? + 26) % BASE;
        delta = delta.checked_add(digit.checked_mul(weight)?)?;
        let threshold = level.saturating_sub(bias).clamp(T_MIN, T_MAX);
        if digit < threshold {
            return Some(delta);
        }
        weight = weight.checked_mul(BASE - threshold)?;
        level += BASE;
    }
}

fn adapt(damped: u32, places: u32) -> u32 {
    let (mut delta, mut bias) = (damped + damped / places, 0);
    while delta > (BASE - T_MIN) * T_MAX / 2 {
        delta /= BASE - T_MIN;
        bias += BASE;
    }
    bias + (BASE - T_MIN + 1) * delta / (delta + SKEW)
}
