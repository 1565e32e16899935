//! Email addresses, by the `Mailbox` rule of RFC 5321.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::ByteSet;
use super::hostname::is_hostname;

const MAX_LOCAL_PART: usize = 64;

static ATOM: ByteSet = ByteSet::ALPHANUMERIC.and(b"!#$%&'*+-/=?^_`{|}~");

pub fn is_email(text: &str) -> bool {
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
        return is_hostname(text);
    };
    match address.split_once(':') {
        Some((tag, address)) => {
            tag.eq_ignore_ascii_case("IPv6") && address.parse::<Ipv6Addr>().is_ok()
        }
        None => address.parse::<Ipv4Addr>().is_ok(),
    }
}
