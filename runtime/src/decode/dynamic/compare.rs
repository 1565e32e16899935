//! Compares what was sent with what a user's type wrote back, and lists what that does not show.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use super::deserializer::fits_f32;
use crate::decode::Part;
use crate::json::{Kinds, Number, Numeral};
use crate::slim;

/// An object with more members than this is taken for a map.
pub(super) const MAX_FIELDS: usize = 128;

/// Something that was sent, and was not written back as it was.
pub(super) enum Difference<'e> {
    /// A member with no counterpart: skipped in writing, or dropped.
    Missing(Part<'e>),
    /// A member whose counterpart has another key: an alias, or a default that is alike by chance.
    Renamed(Part<'e>),
    /// A value in another form: another spelling, or one that was never read.
    Rewritten(Part<'e>),
    /// A value that is lost for sure, or whose digits cannot be shown to be whole.
    Changed(Part<'e>),
    /// The entries of a list or a map that differ. In a set, they may only have moved.
    Entries { sent: Part<'e>, written: Part<'e>, entries: Vec<(Part<'e>, Vec<Difference<'e>>)> },
}

/// Adds the differences in `sent`. Only a value whose offset is in `buffered` can have any.
pub(super) fn compare<'e>(
    sent: Part<'e>,
    written: Option<Part<'e>>,
    buffered: &[usize],
    differences: &mut Vec<Difference<'e>>,
) {
    let first = buffered.get(buffered.partition_point(|&at| at < sent.span().start));
    if first.is_none_or(|&at| at >= sent.span().end) || written.is_some_and(|it| is_same(sent, it))
    {
        return;
    }
    if first == Some(&sent.span().start) {
        differences.extend(own_difference(sent, written));
    }
    let written = written.filter(|&it| is_alike(sent, it));
    let (count, mut entries) = (children(sent).count(), Vec::new());
    let is_short = sent.is_array() && written.is_some_and(|it| children(it).count() < count);
    for (child, counterpart) in pairs(sent, written) {
        let mut inner = Vec::new();
        if buffered.binary_search(&child.span().start).is_ok() {
            inner.extend(match counterpart {
                None if sent.is_array() => Some(Difference::Rewritten(child)),
                None => Some(Difference::Missing(child)),
                Some(it) => (key(it) != key(child)).then_some(Difference::Renamed(child)),
            });
        }
        compare(child, counterpart, buffered, &mut inner);
        if !inner.is_empty() {
            entries.push((child, if is_short { vec![Difference::Changed(child)] } else { inner }));
        }
    }
    match written.filter(|_| count > if sent.is_array() { 1 } else { MAX_FIELDS }) {
        Some(written) if entries.is_empty() || fingerprint(sent) == fingerprint(written) => {}
        Some(written) => differences.push(Difference::Entries { sent, written, entries }),
        None => differences.extend(entries.into_iter().flat_map(|(_, inner)| inner)),
    }
}

/// The difference in a value itself, apart from its key and its content.
fn own_difference<'e>(sent: Part<'e>, written: Option<Part<'e>>) -> Option<Difference<'e>> {
    // Where it is not seen as a number, only an `f32` or an `f64` can have changed it unasked.
    let may_be_rounded = numeral(sent).is_some_and(|it| !fits_f32(it))
        && !written.is_some_and(|it| it.is_string() || children(it).any(|it| is_same(sent, it)));
    match written {
        _ if may_be_rounded => Some(Difference::Changed(sent)),
        None => None,
        Some(written) if sent.is_string() || !is_alike(sent, written) => {
            Some(Difference::Rewritten(sent))
        }
        Some(written) if sent.is_array() || sent.is_object() => {
            let has_grown = sent.is_array() && children(written).count() > children(sent).count();
            has_grown.then_some(Difference::Rewritten(sent))
        }
        Some(_) => Some(Difference::Changed(sent)),
    }
}

/// Each item or member of `sent`, with its counterpart in `written`.
pub(super) fn pairs<'e>(
    sent: Part<'e>,
    written: Option<Part<'e>>,
) -> Vec<(Part<'e>, Option<Part<'e>>)> {
    let mut written = written.into_iter().filter(|&it| is_alike(sent, it)).flat_map(children);
    if !sent.is_object() {
        return children(sent).map(|item| (item, written.next())).collect();
    }
    let mut by_key: HashMap<_, _> = written.map(|member| (member.key(), member)).collect();
    let mut pairs: Vec<_> = sent.members().map(|it| (it, by_key.remove(&it.key()))).collect();
    if pairs.len() > MAX_FIELDS || pairs.iter().all(|(_, counterpart)| counterpart.is_some()) {
        return pairs;
    }
    let mut spare: Vec<_> = by_key.into_values().map(|it| (it, fingerprint(it))).collect();
    slim::sort_by_key(&mut spare, |(it, _)| it.span().start);
    // Equal values are paired first, so that no guess takes one's counterpart.
    for may_guess in [false, true] {
        for (member, counterpart) in pairs.iter_mut().filter(|(_, it)| it.is_none()) {
            let (member, print) = (*member, fingerprint(*member));
            let may_differ = member.is_string() || member.is_array() || member.is_object();
            let fits = |&(it, other): &(Part<'_>, u64)| match may_guess {
                true => may_differ && is_alike(member, it),
                false => other == print || is_same(member, it),
            };
            let fitting = (0..spare.len()).rev().filter(|&at| fits(&spare[at]));
            let best = fitting.max_by_key(|&at| likeness(member, spare[at].0));
            *counterpart = best.map(|at| spare.remove(at).0);
        }
    }
    pairs
}

/// How many keys and values of the first entries of `sent` are also in `written`.
fn likeness(sent: Part<'_>, written: Part<'_>) -> usize {
    let written = children(written).take(MAX_FIELDS);
    let shared = |a| {
        let (has_key, has_value) =
            (written.clone().any(|b| key(a) == key(b)), written.clone().any(|b| is_same(a, b)));
        usize::from(has_key) + usize::from(has_value)
    };
    children(sent).take(16).map(shared).sum()
}

pub(super) fn children(value: Part<'_>) -> impl Iterator<Item = Part<'_>> + Clone {
    value.items().chain(value.members())
}

/// An item has none.
fn key(entry: Part<'_>) -> Option<Cow<'_, str>> {
    (entry.outer_start() < entry.span().start).then(|| entry.key())
}

fn kind(value: Part<'_>) -> Option<Kinds> {
    value.json().bytes().next().map(Kinds::starting_with)
}

fn numeral(value: Part<'_>) -> Option<Numeral<'_>> {
    (kind(value) == Some(Kinds::NUMBER)).then(|| Numeral(value.json()))
}

/// Whether both have one JSON type.
fn is_alike(a: Part<'_>, b: Part<'_>) -> bool {
    kind(a) == kind(b)
}

/// Whether the text is the same, or else the string, or the number as a field would hold it.
fn is_same(sent: Part<'_>, written: Part<'_>) -> bool {
    let Some(sent) = numeral(sent) else {
        return sent.json() == written.json()
            || sent.is_string() && sent.as_str() == written.as_str();
    };
    // A decimal type writes a string.
    let quoted = written.as_str().and_then(Number::parse);
    numeral(written).or(quoted.as_ref().map(Number::numeral)).is_some_and(|written| {
        sent.compare(written).is_eq()
            || sent.0.contains(['e', 'E']) && sent.to_f64() == written.to_f64()
            || fits_f32(sent) && f64::from(sent.to_f64() as f32) == written.to_f64()
    })
}

/// A keyed hash that ignores all order, since a `HashSet` has another each time that it is read.
pub(super) fn fingerprint(value: Part<'_>) -> u64 {
    let entries = children(value).map(entry_fingerprint).fold(0, u64::wrapping_add);
    match (numeral(value), value.as_str()) {
        (Some(number), _) => KEY.hash_one(number.hash_key()),
        (_, Some(text)) => KEY.hash_one(text),
        _ => KEY.hash_one((value.json().bytes().next(), entries)),
    }
}

/// The same for an item, or for a member with its key.
pub(super) fn entry_fingerprint(entry: Part<'_>) -> u64 {
    KEY.hash_one((key(entry), fingerprint(entry)))
}

static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
