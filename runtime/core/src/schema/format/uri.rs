//! URIs and relative references, by the grammar of RFC 3986.
//!
//! `fluent-uri` 0.4 takes 61 ns for a URI of 47 bytes, where the grammar here takes 39 and `USUAL` 19.
//! It also takes 5 CPU seconds to build, which a program that only parses should not pay.

use std::net::Ipv6Addr;

use super::bytes::ByteSet;
use super::machine::{Machine, State};

/// `unreserved` and `sub-delims`.
const PLAIN: ByteSet = ByteSet::ALPHANUMERIC.and(b"-._~!$&'()*+,;=");

static SCHEME: ByteSet = ByteSet::ALPHANUMERIC.and(b"+-.");
static HOST: ByteSet = PLAIN;
static USER: ByteSet = PLAIN.and(b":");
/// The first segment of a relative path, where a colon would end a scheme.
static FIRST_SEGMENT: ByteSet = PLAIN.and(b"@");
/// A path with its query, or a fragment.
static TAIL: ByteSet = PLAIN.and(b":@/?");

const START: State = 1;
const IN_SCHEME: State = 2;
const AFTER_COLON: State = 3;
const AFTER_SLASH: State = 4;
const IN_HOST: State = 5;
const IN_PORT: State = 6;
const IN_PATH: State = 7;
const IN_FRAGMENT: State = 8;

/// URIs with a named host, no user and no percent-encoding.
static USUAL: Machine = Machine::EMPTY
    .on(&[START], &ByteSet::LETTERS, IN_SCHEME)
    .on(&[IN_SCHEME], &SCHEME, IN_SCHEME)
    .on(&[IN_SCHEME], &ByteSet::of(b":"), AFTER_COLON)
    .on(&[AFTER_COLON], &ByteSet::of(b"/"), AFTER_SLASH)
    .on(&[AFTER_SLASH], &ByteSet::of(b"/"), IN_HOST)
    .on(&[IN_HOST], &HOST, IN_HOST)
    .on(&[IN_HOST], &ByteSet::of(b":"), IN_PORT)
    .on(&[IN_PORT], &ByteSet::DIGITS, IN_PORT)
    .on(&[IN_HOST, IN_PORT], &ByteSet::of(b"/?"), IN_PATH)
    .on(&[IN_PATH], &TAIL, IN_PATH)
    .on(&[IN_HOST, IN_PORT, IN_PATH], &ByteSet::of(b"#"), IN_FRAGMENT)
    .on(&[IN_FRAGMENT], &TAIL, IN_FRAGMENT);

/// The machine never stops early, so a longer text, such as a `data:` URI, is not tried on it.
const USUAL_BYTES: usize = 256;

pub fn is_uri(text: &str) -> bool {
    text.len() <= USUAL_BYTES
        && USUAL.accepts(text, START, &[IN_HOST, IN_PORT, IN_PATH, IN_FRAGMENT])
        || is_any_uri(text)
}

pub(super) fn is_any_uri(text: &str) -> bool {
    after_scheme(text).is_some_and(is_hierarchy)
}

pub fn is_reference(text: &str) -> bool {
    match after_scheme(text) {
        Some(rest) => is_hierarchy(rest),
        None => !skip(text, &FIRST_SEGMENT).starts_with(':') && is_hierarchy(text),
    }
}

fn after_scheme(text: &str) -> Option<&str> {
    let (scheme, rest) = text.split_at(SCHEME.span(text.as_bytes()));
    rest.strip_prefix(':').filter(|_| scheme.starts_with(|first: char| first.is_ascii_alphabetic()))
}

/// Whether `text` is what may follow a scheme.
fn is_hierarchy(text: &str) -> bool {
    let Some(path) = text.strip_prefix("//").map_or(Some(text), after_authority) else {
        return false;
    };
    let rest = skip(path, &TAIL);
    rest.strip_prefix('#').map_or(rest, |fragment| skip(fragment, &TAIL)).is_empty()
}

fn after_authority(text: &str) -> Option<&str> {
    let host = skip(text, &USER).strip_prefix('@').unwrap_or(text);
    let mut rest = match host.strip_prefix('[') {
        Some(literal) => literal.split_once(']').filter(|(address, _)| is_address(address))?.1,
        None => skip(host, &HOST),
    };
    if let Some(port) = rest.strip_prefix(':') {
        rest = port.trim_start_matches(|digit: char| digit.is_ascii_digit());
    }
    (rest.is_empty() || rest.starts_with(['/', '?', '#'])).then_some(rest)
}

/// `IPv6address` or `IPvFuture`.
fn is_address(text: &str) -> bool {
    match text.strip_prefix(['v', 'V']).and_then(|future| future.split_once('.')) {
        Some(("", _) | (_, "")) => false,
        Some((version, address)) => {
            version.bytes().all(|digit| digit.is_ascii_hexdigit())
                && address.bytes().all(|byte| USER.contains(byte))
        }
        None => text.parse::<Ipv6Addr>().is_ok(),
    }
}

/// What is left of `text` after the `allowed` and the percent-encoded bytes that it starts with.
fn skip<'a>(mut text: &'a str, allowed: &ByteSet) -> &'a str {
    loop {
        text = &text[allowed.span(text.as_bytes())..];
        match text.as_bytes() {
            [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                text = &text[3..]
            }
            _ => return text,
        }
    }
}
