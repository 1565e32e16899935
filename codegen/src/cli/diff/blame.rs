//! Gives each edit of a tool's arguments its verdict.
//!
//! A call is lost if the old schema accepts it and the new one refuses it. An edit is breaking if,
//! made alone, it refuses a lost call, and no harmless edit makes up for that. The others are
//! compatible if no further call is lost and if, made together, they refuse none: a breaking edit
//! may lose every call, and so hide them.

use super::change::{Change, Finding, Subject};
use super::edits::NodePairs;
use super::pair::Pair;
use super::phrases::list_changes;
use super::search::WitnessSearch;

/// `edits` are all those of [`Subject::Arguments`], in the order in which they were found.
pub fn classify(pair: &mut Pair, node_pairs: NodePairs, mut edits: Vec<Change>) -> Vec<Change> {
    if pair.are_equivalent(pair.old, pair.new) {
        return edits;
    }
    if edits.is_empty() {
        edits.push(Change::harmless(Subject::Arguments, "the schema was rewritten"));
    }
    match (WitnessSearch::new(pair).find(&[pair.old], &[pair.new]), &mut edits[..]) {
        (Finding::Proof, _) => {}
        (whole, [only]) => only.finding = whole,
        (whole, _) => return blame_each(pair, node_pairs, edits, whole),
    }
    edits
}

fn blame_each(
    pair: &mut Pair,
    mut node_pairs: NodePairs,
    mut edits: Vec<Change>,
    whole: Finding,
) -> Vec<Change> {
    // For each edit, the old schema with only that edit.
    let copy = |at| node_pairs.has_steps_left().then(|| node_pairs.old_with(pair, &[at]))?;
    let alone = Vec::from_iter((0..edits.len()).map(copy));
    let mut search = WitnessSearch::new(pair);
    for (edit, alone) in edits.iter_mut().zip(&alone) {
        edit.finding = alone.map_or(Finding::Proof, |it| search.find(&[pair.old], &[it, pair.new]));
    }
    clear_those_made_up_for(pair, &mut node_pairs, &mut edits);
    let (clear, blamed) = clear_and_blamed(&edits);
    let losing = blamed.iter().filter_map(|&at| alone[at]);
    let accepting = Vec::from_iter([pair.old].into_iter().chain(losing));
    let further = match accepting[..] {
        [_] => whole.clone(),
        _ => match (WitnessSearch::new(pair).find(&accepting, &[pair.new]), &clear[..]) {
            (Finding::Proof, &[only]) if alone[only].is_some() => Finding::Proof,
            // Looks for a lost call that the edits with nothing against them refuse together.
            (Finding::Proof, [_, ..]) => match node_pairs.old_with(pair, &clear) {
                Some(edited) => WitnessSearch::new(pair).find(&[pair.old], &[edited, pair.new]),
                None => Finding::Unknown,
            },
            (further, _) => further,
        },
    };
    let is_shown = edits.iter().any(|it| matches!(it.finding, Finding::Witness(_)));
    let (finding, (others, mut settled)) = match (further, whole) {
        // A witness is never given up for lack of an edit to blame.
        (Finding::Proof | Finding::Unknown, whole @ Finding::Witness(_)) if !is_shown => {
            (whole, (edits, Vec::new()))
        }
        (further, _) => (further, edits.into_iter().partition(|it| it.finding == Finding::Proof)),
    };
    if matches!(finding, Finding::Witness(_)) && others.len() != 1 {
        let message = match list_changes(&others) {
            Some(each) => format!("together: {each}"),
            None => "the changes above, together".to_owned(),
        };
        settled.push(Change { finding, ..Change::harmless(Subject::Arguments, message) });
    } else {
        settled.extend(others.into_iter().map(|it| Change { finding: finding.clone(), ..it }));
    }
    settled
}

/// A call that an edit refuses alone may be let in again by a harmless one, and be lost to a third.
fn clear_those_made_up_for(pair: &mut Pair, node_pairs: &mut NodePairs, edits: &mut [Change]) {
    let (clear, blamed) = clear_and_blamed(edits);
    if clear.is_empty() || blamed.len() < 2 {
        return;
    }
    let copy = |at| {
        let with_clear = node_pairs.has_steps_left().then(|| [&clear[..], &[at]].concat())?;
        Some((at, node_pairs.old_with(pair, &with_clear)?))
    };
    let copies = Vec::from_iter(blamed.into_iter().filter_map(copy));
    let mut search = WitnessSearch::new(pair);
    for (at, edited) in copies {
        if search.find(&[pair.old], &[edited, pair.new]) == Finding::Proof {
            edits[at].finding = Finding::Proof;
        }
    }
}

/// The positions of the edits that have nothing held against them so far, and of the others.
fn clear_and_blamed(edits: &[Change]) -> (Vec<usize>, Vec<usize>) {
    (0..edits.len()).partition(|&at| edits[at].finding == Finding::Proof)
}
