//! Finds the word that a misspelt one was meant to be.

const MAX_EDITS: usize = 3;

/// The distance takes quadratic time, and nobody types a longer word.
const MAX_LENGTH: usize = 256;

/// The closest of `known` to a misspelt `word`, if one is close.
///
/// Case, `_` and `-` are free; beyond them, one edit is allowed for every four characters.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.replace(['_', '-'], "").to_lowercase();
    let folded = fold(word);
    let length = folded.chars().count();
    let close = known.into_iter().filter_map(|candidate| {
        let other = fold(candidate);
        let other_length = other.chars().count();
        let allowed = (length.max(other_length) / 4).min(MAX_EDITS);
        if length.abs_diff(other_length) > allowed || length > MAX_LENGTH {
            return None;
        }
        let edits = strsim::osa_distance(&folded, &other);
        (edits <= allowed).then(|| ((edits, strsim::osa_distance(word, candidate)), candidate))
    });
    close.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}
