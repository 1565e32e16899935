//! Names that are the same but for case, a `_` or `-` between words, extra quotes or outer space.

use std::collections::{HashMap, HashSet};

use crate::check::mistakes::python_constant;
use crate::json::Json;
use crate::schema::{EnumSpellings, Graph, NodeId};

/// Longer names are not compared, so that comparing stays cheap.
const LONGEST: usize = 512;

fn unquoted(mut name: &str) -> &str {
    while let Some(inner) =
        ['"', '\'', '`'].iter().find_map(|&quote| name.strip_prefix(quote)?.strip_suffix(quote))
    {
        name = inner;
    }
    name
}

/// Beside a bare symbol a space may be meant, as in `", "`, so only line breaks go there.
fn trimmed(name: &str) -> &str {
    let is_word = name.contains(char::is_alphanumeric);
    let inner = if is_word { name.trim() } else { name.trim_matches(['\n', '\r']) };
    if inner.is_empty() { name } else { inner }
}

/// What all the spellings of `name` share. Only one `_` or `-` between letters or digits is free:
/// `-id`, `_id`, `O-`, `a,-b` and `a__b` keep theirs.
fn folded(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    for (at, character) in name.char_indices() {
        let (before, after) = (&name[..at], &name[at + character.len_utf8()..]);
        let follows_digit = before.ends_with(char::is_numeric);
        let joins =
            || before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match character {
            '_' | '-' if joins() => {
                // `1-2` is not `12`.
                let stays = after.starts_with(char::is_numeric)
                    && (follows_digit || character == '-' && takes_a_sign(before));
                folded.extend(stays.then_some('-'));
            }
            // `1m` is a minute, and `1M` a month.
            'M' if follows_digit && !after.starts_with(char::is_alphabetic) => folded.push('M'),
            _ => folded.extend(character.to_lowercase()),
        }
    }
    folded
}

/// Whether a `-` between `before` and a digit may be a minus, as in `1e-5`, `T-1` and `UTC-5`.
fn takes_a_sign(before: &str) -> bool {
    let word = &before[before.trim_end_matches(char::is_alphabetic).len()..];
    word.len() == 1 || ["utc", "gmt"].iter().any(|zone| word.eq_ignore_ascii_case(zone))
}

/// Whether one name has a `-` before a digit where the other has nothing, as `now-1h` and `now1h` do.
fn differ_in_a_sign(one: &str, other: &str) -> bool {
    fn before_digits(name: &str) -> impl Iterator<Item = char> {
        let pairs = name.chars().zip(name.chars().skip(1));
        pairs
            .filter(|(a, b)| !a.is_numeric() && b.is_numeric() && !"\"'`".contains(*a))
            .map(|(a, _)| a)
    }
    let is_sign = |mark, other: char| mark == '-' && other.is_alphabetic();
    before_digits(trimmed(one))
        .zip(before_digits(trimmed(other)))
        .any(|(a, b)| is_sign(a, b) || is_sign(b, a))
}

pub(super) fn is_respelling(sent: &str, name: &str) -> bool {
    sent.len().max(name.len()) <= LONGEST
        && !differ_in_a_sign(sent, name)
        && folded(unquoted(trimmed(sent))) == folded(trimmed(name))
}

/// Whether the string `sent` could be repaired to a value in the `enum` of node `id`.
pub(super) fn could_mean(graph: &Graph, id: NodeId, sent: &str) -> bool {
    let index = || {
        let mut spellings = Box::<EnumSpellings>::default();
        for listed in graph[id].values.iter().flatten() {
            match listed {
                Json::String(name) => _ = spellings.folded.insert(folded(trimmed(name))),
                Json::Number(_) | Json::Bool(_) => {
                    _ = spellings.literals.insert(listed.to_string())
                }
                _ => spellings.has_others = true,
            }
        }
        spellings
    };
    let spellings = graph.info(id).cache().spellings.get_or_init(index);
    spellings.has_others
        || spellings.literals.contains(python_constant(sent.trim()).unwrap_or(sent.trim()))
        || sent.len() <= LONGEST && spellings.folded.contains(&folded(unquoted(trimmed(sent))))
}

/// Known names, by what all their spellings share.
#[derive(Default)]
pub(super) struct Spellings<'k> {
    exact: HashSet<&'k str>,
    /// `None` where several names share it.
    by_folding: HashMap<String, Option<&'k str>>,
    /// Some name has outer space of its own, which therefore counts.
    is_padded: bool,
}

impl<'k> Spellings<'k> {
    pub fn of(known: &mut dyn Iterator<Item = &'k str>) -> Self {
        let mut spellings = Self::default();
        for name in known.filter(|name| name.len() <= LONGEST) {
            if spellings.exact.insert(name) {
                let entry = spellings.by_folding.entry(folded(name));
                entry.and_modify(|only| *only = None).or_insert(Some(name));
            }
            spellings.is_padded |= trimmed(name) != name;
            // Beside `now+1h`, the hyphen of `now-1h` is a sign too.
            let unsigned = name.contains('+').then(|| folded(&name.replace('+', "-")));
            spellings
                .by_folding
                .extend(unsigned.filter(|it| !it.contains('-')).map(|it| (it, None)));
        }
        spellings
    }

    /// The one name that `sent` is another spelling of.
    pub fn respell(&self, sent: &str) -> Option<&'k str> {
        let sent = Some(sent).filter(|sent| sent.len() <= LONGEST)?;
        let bare = unquoted(if self.is_padded { sent } else { trimmed(sent) });
        let by_folding = || *self.by_folding.get(&folded(bare))?;
        let name = self.exact.get(bare).copied().or_else(by_folding);
        name.filter(|name| *name != sent && !differ_in_a_sign(sent, name))
    }
}
