//! Writes a pattern in the syntax that ECMA-262, Python's `re` and llama.cpp's grammars share:
//! anchored at both ends, with plain groups and classes, and no letter after a backslash.

use std::fmt::Write;

use super::set::{self, Set};
use super::tree::Expr;
use crate::schema::pattern::assertion::{Assertion, CharKind};
use crate::slim::Collect;

/// Grammar compilers unroll counts, and give up on large ones.
const MAX_COUNT: u32 = 1000;
/// A class with more ranges, such as `\p{L}`, is better said in words.
const MAX_RANGES: usize = 16;

pub fn write(root: &Expr) -> Option<String> {
    let branches = match root {
        Expr::Choice(branches) => branches.as_slice(),
        only => std::slice::from_ref(only),
    };
    let branches = branches.iter().map(between_anchors).try_collect_vec();
    Some(match branches?.as_slice() {
        [only] => format!("^{only}$"),
        several => format!("^({})$", several.join("|")),
    })
}

fn between_anchors(node: &Expr) -> Option<String> {
    let Expr::Sequence(terms) = node else { return None };
    let [
        Expr::Assert(Assertion::After(CharKind::EDGE)),
        inner @ ..,
        Expr::Assert(Assertion::Before(CharKind::EDGE)),
    ] = terms.as_slice()
    else {
        return None;
    };
    Some(inner.iter().map(|term| text(term, 1)).try_collect_vec()?.concat())
}

/// `rounds` is the product of the counts around `node`.
fn text(node: &Expr, rounds: u32) -> Option<String> {
    let each = |nodes: &[Expr]| nodes.iter().map(|it| text(it, rounds)).try_collect_vec();
    match node {
        Expr::Char(set) => class(set),
        Expr::Sequence(terms) => Some(each(terms)?.concat()),
        Expr::Choice(branches) => Some(format!("({})", each(branches)?.join("|"))),
        Expr::Capture { body, .. } => text(body, rounds),
        Expr::Repeat(repeat) => {
            let rounds = rounds.checked_mul(repeat.max.unwrap_or(repeat.min).max(1))?;
            let body = text(&repeat.body, rounds).filter(|_| rounds <= MAX_COUNT)?;
            let count = match (repeat.min, repeat.max) {
                (0, None) => "*".to_owned(),
                (1, None) => "+".to_owned(),
                (0, Some(1)) => "?".to_owned(),
                (min, None) => format!("{{{min},}}"),
                (min, Some(max)) if min == max => format!("{{{min}}}"),
                (min, Some(max)) => format!("{{{min},{max}}}"),
            };
            Some(if is_one_atom(&repeat.body) { body + &count } else { format!("({body}){count}") })
        }
        Expr::Assert(_) | Expr::Look { .. } | Expr::Backreference { .. } => None,
    }
}

fn is_one_atom(node: &Expr) -> bool {
    match node {
        Expr::Capture { body, .. } => is_one_atom(body),
        other => matches!(other, Expr::Char(_) | Expr::Choice(_)),
    }
}

fn class(set: &Set) -> Option<String> {
    let others = set::complement(set);
    if others == set::line_terminators() {
        return Some(".".to_owned());
    }
    if let [(only, last)] = *set.ranges()
        && only == last
    {
        match only {
            special if "^$.[]()|{}*+?".contains(special) => return Some(format!("\\{special}")),
            plain if is_plain(plain) || plain == '-' => return Some(plain.to_string()),
            _ => {}
        }
    }
    let is_negated = set.ranges().last()?.1 == char::MAX;
    let listed = if is_negated { others } else { set.clone() };
    if listed.ranges().is_empty() {
        return Some(r"(.|[\x0A\x0D\u2028\u2029])".to_owned());
    }
    let mut text = String::from(if is_negated { "[^" } else { "[" });
    let mut hyphen = "";
    for &(first, last) in Some(listed.ranges()).filter(|ranges| ranges.len() <= MAX_RANGES)? {
        if (first, last) == ('-', '-') {
            hyphen = "-";
            continue;
        }
        member(first, &mut text)?;
        if first != last {
            text.extend((last as u32 - first as u32 > 1).then_some('-'));
            member(last, &mut text)?;
        }
    }
    Some(text + hyphen + "]")
}

fn is_plain(character: char) -> bool {
    let is_syntax = "\\\"[]^-".contains(character);
    character.is_alphanumeric() && character <= '\u{FFFF}'
        || matches!(character, ' '..='~') && !is_syntax
}

/// Past U+FFFF, the engines have no spelling in common.
fn member(character: char, text: &mut String) -> Option<()> {
    match u32::from(character) {
        _ if is_plain(character) => text.write_char(character).ok(),
        code @ ..0x100 => write!(text, "\\x{code:02X}").ok(),
        code @ ..0x1_0000 => write!(text, "\\u{code:04X}").ok(),
        _ => None,
    }
}
