//! Names that are the same but for case, `_`, `-` or extra quotes.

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

/// The one name among `known` that `sent` is another spelling of.
pub(super) fn respell<'k>(sent: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let matches: Vec<_> = known.filter(|name| is_respelling(sent, name)).collect();
    let first = *matches.first()?;
    let exact = matches.iter().copied().find(|name| *name == unquoted(sent));
    exact
        .or_else(|| matches.iter().all(|name| *name == first).then_some(first))
        .filter(|name| *name != sent)
}
