//! English singulars, for naming the items of a list.

use toolcast_core::slim::Collect;

use crate::ident::words;

/// Whole words that the endings below would get wrong.
const IRREGULAR: [(&str, &str); 13] = [
    ("analyses", "analysis"),
    ("axes", "axis"),
    ("buses", "bus"),
    ("children", "child"),
    ("criteria", "criterion"),
    ("indices", "index"),
    ("leaves", "leaf"),
    ("matrices", "matrix"),
    ("people", "person"),
    ("quizzes", "quiz"),
    ("statuses", "status"),
    ("aliases", "alias"),
    ("vertices", "vertex"),
];
/// Words whose plural only adds `s`, whatever their ending suggests.
const ADD_S: [&str; 16] = [
    "api", "cache", "calorie", "cookie", "cpu", "emoji", "gpu", "kpi", "menu", "movie", "niche",
    "pie", "sku", "tie", "uri", "wiki",
];
const NOT_PLURAL: [&str; 12] = [
    "alias",
    "analytics",
    "atlas",
    "bias",
    "canvas",
    "dns",
    "gas",
    "lens",
    "news",
    "series",
    "species",
    "tls",
];
const ENDINGS: [(&str, &str); 6] =
    [("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("xes", "x"), ("s", "")];
/// The noun comes before these: `files_to_edit`.
const PREPOSITIONS: [&str; 4] = ["to", "by", "for", "with"];

/// What to call one item of a list called `plural`.
pub(crate) fn singular(plural: &str) -> String {
    let words = words(plural, false);
    if let Some(stem) = words.strip_suffix("_list") {
        return one(stem).unwrap_or_else(|| stem.to_owned());
    }
    one(&words).unwrap_or_else(|| format!("{words}_item"))
}

fn one(phrase: &str) -> Option<String> {
    let mut words = phrase.split('_').collect_vec();
    let before_preposition = words.iter().skip(1).position(|word| PREPOSITIONS.contains(word));
    let mut nouns = before_preposition.into_iter().chain([words.len() - 1]);
    let (at, noun) = nouns.find_map(|at| Some((at, noun(words[at])?)))?;
    words[at] = &noun;
    Some(words.join("_"))
}

fn noun(word: &str) -> Option<String> {
    if let Some((_, one)) = IRREGULAR.iter().find(|(many, _)| *many == word) {
        return Some((*one).to_owned());
    }
    if let Some(stem) = word.strip_suffix('s').filter(|stem| ADD_S.contains(stem)) {
        return Some(stem.to_owned());
    }
    if NOT_PLURAL.contains(&word) || ["ss", "us", "is"].iter().any(|end| word.ends_with(end)) {
        return None;
    }
    ENDINGS.iter().find_map(|(many, one)| {
        word.strip_suffix(many).filter(|stem| stem.len() > 1).map(|stem| format!("{stem}{one}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_named_in_the_singular() {
        let pairs = "tags:tag entries:entry addresses:address children:child movies:movie \
                     caches:cache batches:batch topics:topic areas:area indices:index \
                     resourceURIs:resource_uri userList:user files_to_edit:file_to_edit \
                     reply_to_ids:reply_to_id status:status_item data:data_item \
                     time_series:time_series_item s:s_item";
        for (many, one) in pairs.split(' ').map(|pair| pair.split_once(':').unwrap()) {
            assert_eq!(singular(many), one);
        }
    }
}
