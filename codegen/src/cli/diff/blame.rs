//! Gives each edit of a tool's arguments its verdict.
//!
//! A call is lost if the old schema accepts it and the new one refuses it. An edit is breaking if,
//! made alone, it refuses a lost call, and no harmless edit makes up for that. The others are
//! compatible if no further call is lost and if, made together, they refuse none: a breaking edit
//! may lose every call, and so hide them.

use toolcast_core::schema::NodeId;

use super::change::{Change, Finding, Subject};
use super::edits::{Edit, NodePairs};
use super::pair::Pair;
use super::phrases::{at_place, join_some};
use super::search::WitnessSearch;

/// An edit, the old schema with only that edit, and what is known of the calls that it loses.
struct Candidate {
    edit: Edit,
    alone: Option<NodeId>,
    finding: Finding,
}

impl Candidate {
    /// Whether nothing is held against it so far.
    fn is_clear(&self) -> bool {
        matches!(self.finding, Finding::Proof)
    }
}

/// `edits` are those of [`Subject::Arguments`].
pub fn classify(
    tool: &str,
    pair: &mut Pair,
    node_pairs: &mut NodePairs,
    mut edits: Vec<Edit>,
) -> Vec<Change> {
    let is_same = pair.are_equivalent(pair.old, pair.new);
    if edits.is_empty() && !is_same {
        edits.push(together("the schema was rewritten".to_owned()));
    }
    let whole = if is_same {
        Finding::Proof
    } else {
        WitnessSearch::new(pair).find(&[pair.old], &[pair.new])
    };
    let findings = if matches!(whole, Finding::Proof) || edits.len() == 1 {
        edits.into_iter().map(|edit| (edit, whole.clone())).collect()
    } else {
        blame_each(pair, node_pairs, edits, whole)
    };
    let change = |(Edit { subject, place, message, .. }, finding)| {
        Change { place, ..Change::harmless(tool, subject, message) }.with_finding(finding)
    };
    findings.into_iter().map(change).collect()
}

fn blame_each(
    pair: &mut Pair,
    node_pairs: &mut NodePairs,
    edits: Vec<Edit>,
    whole: Finding,
) -> Vec<(Edit, Finding)> {
    let candidate = |edit: Edit| {
        let alone =
            node_pairs.has_steps_left().then(|| node_pairs.old_with(pair, [&edit])).flatten();
        Candidate { edit, alone, finding: Finding::Proof }
    };
    let mut candidates: Vec<Candidate> = edits.into_iter().map(candidate).collect();
    let mut search = WitnessSearch::new(pair);
    for candidate in &mut candidates {
        let Some(alone) = candidate.alone else { continue };
        candidate.finding = search.find(&[pair.old], &[alone, pair.new]);
    }
    clear_those_made_up_for(pair, node_pairs, &mut candidates);
    let losing = candidates.iter().filter(|it| !it.is_clear()).filter_map(|it| it.alone);
    let accepting = Vec::from_iter([pair.old].into_iter().chain(losing));
    let further = match accepting[..] {
        [_] => whole.clone(),
        _ => match WitnessSearch::new(pair).find(&accepting, &[pair.new]) {
            Finding::Proof => lost_to_the_others(pair, node_pairs, &candidates),
            further => further,
        },
    };
    let is_shown = candidates.iter().any(|it| matches!(it.finding, Finding::Witness(_)));
    let (further, is_settled): (_, fn(&Finding) -> bool) = match (further, whole) {
        // A witness is never given up for lack of an edit to blame.
        (Finding::Proof | Finding::Unknown, whole @ Finding::Witness(_)) if !is_shown => {
            (whole, |_| false)
        }
        (further, _) => (further, |finding| !matches!(finding, Finding::Proof)),
    };
    let (settled, others): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|it| is_settled(&it.finding));
    let mut findings: Vec<_> = settled.into_iter().map(|it| (it.edit, it.finding)).collect();
    match further {
        Finding::Witness(_) if others.len() != 1 => {
            let each = others.iter().map(|it| at_place(&it.edit.place, &it.edit.message)).collect();
            let message = match join_some(each, "; ") {
                message if message.is_empty() => "the changes above, together".to_owned(),
                message => format!("together: {message}"),
            };
            findings.push((together(message), further));
        }
        _ => findings.extend(others.into_iter().map(|it| (it.edit, further.clone()))),
    }
    findings
}

/// A call that an edit refuses alone may be let in again by a harmless one, and be lost to a third.
fn clear_those_made_up_for(
    pair: &mut Pair,
    node_pairs: &mut NodePairs,
    candidates: &mut [Candidate],
) {
    let (clear, blamed): (Vec<_>, Vec<_>) = candidates.iter_mut().partition(|it| it.is_clear());
    if clear.is_empty() || blamed.len() < 2 {
        return;
    }
    let mut copies = Vec::new();
    for candidate in blamed {
        if node_pairs.has_steps_left() {
            let edits = clear.iter().chain([&candidate]).map(|it| &it.edit);
            copies.extend(node_pairs.old_with(pair, edits).map(|edited| (candidate, edited)));
        }
    }
    let mut search = WitnessSearch::new(pair);
    for (candidate, edited) in copies {
        if let Finding::Proof = search.find(&[pair.old], &[edited, pair.new]) {
            candidate.finding = Finding::Proof;
        }
    }
}

/// Looks for a lost call that the edits with nothing against them refuse together.
fn lost_to_the_others(
    pair: &mut Pair,
    node_pairs: &mut NodePairs,
    candidates: &[Candidate],
) -> Finding {
    let others = Vec::from_iter(candidates.iter().filter(|it| it.is_clear()));
    if let [] | [Candidate { alone: Some(_), .. }] = others[..] {
        return Finding::Proof;
    }
    match node_pairs.old_with(pair, others.iter().map(|it| &it.edit)) {
        Some(edited) => WitnessSearch::new(pair).find(&[pair.old], &[edited, pair.new]),
        None => Finding::Unknown,
    }
}

fn together(message: String) -> Edit {
    Edit { subject: Subject::Arguments, place: String::new(), message, patch: None }
}
