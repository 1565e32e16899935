//! Names that are the same but for case, `_`, `-` or extra quotes.

use std::collections::{HashMap, HashSet};

use crate::check::slips::python_constant;
use crate::json::Json;
use crate::schema::{Graph, Meanings, NodeId};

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

/// A separator before a digit stays, unless a letter precedes it: `-1` is not `1`, nor `1-2` `12`.
fn folded(name: &str) -> impl Iterator<Item = char> {
    let kept = name.char_indices().filter_map(move |(at, character)| {
        if !matches!(character, '_' | '-') {
            return Some(character);
        }
        let is_numeric = name[at + 1..].starts_with(|next: char| next.is_ascii_digit())
            && !name[..at].ends_with(char::is_alphabetic);
        is_numeric.then_some(if at == 0 { character } else { '-' })
    });
    kept.flat_map(char::to_lowercase)
}

pub(super) fn is_respelling(sent: &str, name: &str) -> bool {
    sent.len() <= LONGEST && {
        let sent = unquoted(sent);
        sent == name || folded(sent).eq(folded(name)) && folded(name).next().is_some()
    }
}

/// Whether the string `sent` could be mended to a value in the `enum` of node `id`.
pub(super) fn could_mean(graph: &Graph, id: NodeId, sent: &str) -> bool {
    let index = || {
        let mut meanings = Box::<Meanings>::default();
        for listed in graph[id].values.iter().flatten() {
            match listed {
                Json::String(name) => _ = meanings.folded.insert(folded(name).collect()),
                Json::Number(_) | Json::Bool(_) => _ = meanings.literals.insert(listed.to_string()),
                _ => meanings.has_others = true,
            }
        }
        meanings.folded.remove("");
        meanings
    };
    let meanings = graph.digest(id).meanings.get_or_init(index);
    let is_respelt = |bare: &str| {
        graph.lists(id, bare) || meanings.folded.contains(&folded(bare).collect::<String>())
    };
    meanings.has_others
        || meanings.literals.contains(python_constant(sent.trim()).unwrap_or(sent.trim()))
        || sent.len() <= LONGEST && is_respelt(unquoted(sent))
}

/// Known names, by what all their spellings share.
#[derive(Default)]
pub(super) struct Spellings<'k> {
    exact: HashSet<&'k str>,
    /// `None` where several names share it.
    by_folding: HashMap<String, Option<&'k str>>,
}

impl<'k> Spellings<'k> {
    pub fn of(known: &mut dyn Iterator<Item = &'k str>) -> Self {
        let mut spellings = Self::default();
        for name in known.filter(|name| name.len() <= LONGEST) {
            if spellings.exact.insert(name) {
                let entry = spellings.by_folding.entry(folded(name).collect());
                entry.and_modify(|only| *only = None).or_insert(Some(name));
            }
        }
        spellings
    }

    /// The one name that `sent` is another spelling of.
    pub fn respell(&self, sent: &str) -> Option<&'k str> {
        let bare = unquoted(Some(sent).filter(|sent| sent.len() <= LONGEST)?);
        let folding = || Some(folded(bare).collect::<String>()).filter(|it| !it.is_empty());
        let name = self.exact.get(bare).copied().or_else(|| *self.by_folding.get(&folding()?)?);
        name.filter(|name| *name != sent)
    }
}
