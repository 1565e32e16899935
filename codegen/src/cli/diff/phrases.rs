//! Puts values and lists into a change's message, escaped and cut short.

use std::collections::HashSet;
use std::fmt::Display;

use toolcast_core::json::quote::{Escaped, Place};
use toolcast_core::json::{Identity, Json};

use super::change::Change;

/// The most characters of a value, and the most values of a list, that are shown.
const SHOWN: usize = 80;
const LISTED: usize = 8;

pub fn show(value: &Json) -> String {
    Escaped(&value.to_string(), SHOWN).to_string()
}

/// How the value of `what` changed, if it did.
pub fn describe_change(
    what: impl Display,
    old: Option<&Json>,
    new: Option<&Json>,
) -> Option<String> {
    Some(match (old, new) {
        (Some(old), Some(new)) if !old.same_value(new) => {
            let [old, new] = where_they_differ(&old.to_string(), &new.to_string());
            format!("{what} went from {old} to {new}")
        }
        (None, Some(new)) => format!("{what} is now {}", show(new)),
        (Some(old), None) => format!("{what} was {}, and is gone", show(old)),
        _ => return None,
    })
}

/// Long texts are shown from a little before their first difference.
fn where_they_differ(old: &str, new: &str) -> [String; 2] {
    let same = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let is_long = [old, new].iter().any(|text| text.chars().nth(SHOWN).is_some());
    let skipped = if is_long && same > SHOWN / 2 { same - SHOWN / 4 } else { 0 };
    [old, new].map(|text| {
        let rest = String::from_iter(text.chars().skip(skipped));
        format!("{}{}", if skipped > 0 { "…" } else { "" }, Escaped(&rest, SHOWN))
    })
}

/// The values of `list` that `other` lacks.
pub fn missing(list: &[Json], other: &[Json]) -> Vec<Json> {
    let other: HashSet<Identity<'_>> = other.iter().map(Identity::of).collect();
    list.iter().filter(|value| !other.contains(&Identity::of(value))).cloned().collect()
}

/// `None` if there are none.
pub fn show_each(values: &[Json]) -> Option<String> {
    (!values.is_empty()).then(|| join_some(values.iter().map(show).collect(), ", "))
}

pub fn join_some(parts: Vec<String>, separator: &str) -> String {
    match parts.split_at_checked(LISTED) {
        Some((first, rest @ [_, ..])) => {
            format!("{} and {} more", first.join(separator), rest.len())
        }
        _ => parts.join(separator),
    }
}

/// `None` if there are none.
pub fn list_changes(changes: &[Change]) -> Option<String> {
    let each = changes.iter().map(|it| at_place(&it.place, &it.message));
    (!changes.is_empty()).then(|| join_some(each.collect(), "; "))
}

pub fn at_place(place: &str, message: &str) -> String {
    if place.is_empty() { message.to_owned() } else { format!("{}: {message}", Place(place)) }
}

pub fn added_or_removed(is_added: bool) -> &'static str {
    if is_added { "added" } else { "removed" }
}
