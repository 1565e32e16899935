//! Email addresses, by the `Mailbox` rule of RFC 5321.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::bytes::ByteSet;
use super::hostname::{
    AFTER_HYPHEN, BEFORE_LABEL, IN_LABEL, MAX_LABEL, USUAL_NAME, is_any_hostname,
};
use super::machine::{Machine, State};

const MAX_LOCAL_PART: usize = 64;

static ATOM: ByteSet = ByteSet::ALPHANUMERIC.and(b"!#$%&'*+-/=?^_`{|}~");

const BEFORE_ATOM: State = AFTER_HYPHEN + 1;
const IN_ATOM: State = BEFORE_ATOM + 1;

/// Addresses with no quotes and no brackets.
static USUAL: Machine = USUAL_NAME
    .on(&[BEFORE_ATOM, IN_ATOM], &ATOM, IN_ATOM)
    .on(&[IN_ATOM], &ByteSet::of(b"."), BEFORE_ATOM)
    .on(&[IN_ATOM], &ByteSet::of(b"@"), BEFORE_LABEL);

pub fn is_email(text: &str) -> bool {
    // No part of so short an address can be too long.
    text.len() <= MAX_LABEL && USUAL.accepts(text, BEFORE_ATOM, &[IN_LABEL]) || is_any_email(text)
}

pub(super) fn is_any_email(text: &str) -> bool {
    let rest = match text.as_bytes() {
        [b'"', quoted @ ..] => after_quoted(quoted),
        atoms => after_atoms(atoms),
    };
    let Some([b'@', domain @ ..]) = rest else { return false };
    let at_sign = text.len() - domain.len() - 1;
    at_sign <= MAX_LOCAL_PART && is_domain(&text[at_sign + 1..])
}

fn after_atoms(mut text: &[u8]) -> Option<&[u8]> {
    loop {
        match text.split_at(ATOM.span(text)) {
            ([], _) => return None,
            (_, [b'.', rest @ ..]) => text = rest,
            (_, rest) => return Some(rest),
        }
    }
}

fn after_quoted(mut text: &[u8]) -> Option<&[u8]> {
    loop {
        match text {
            [b'"', rest @ ..] => return Some(rest),
            [b'\\', b' '..=b'~', rest @ ..] | [b' '..=b'[' | b']'..=b'~', rest @ ..] => text = rest,
            _ => return None,
        }
    }
}

fn is_domain(text: &str) -> bool {
    let Some(address) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return is_any_hostname(text);
    };
    match address.split_once(':') {
        Some((tag, address)) => {
            tag.eq_ignore_ascii_case("IPv6") && address.parse::<Ipv6Addr>().is_ok()
        }
        None => address.parse::<Ipv4Addr>().is_ok(),
    }
}
