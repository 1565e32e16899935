//! Gives each edit of a tool's arguments its verdict.
//!
//! A call is lost if the old schema accepts it and the new one refuses it. An edit is breaking if,
//! made alone, it refuses a lost call, and no harmless edit makes up for that. The others are
//! compatible if no further call is lost and if, made together, they refuse none: a breaking edit
//! may lose every call, and so hide them.

use toolcast_core::schema::NodeId;

use super::change::{Change, Finding, Subject};
use super::edits::{Edit, Meetings};
use super::pair::Pair;
use super::trial::Trial;
use super::words::{at_place, listed};

/// An edit, the old schema with only that edit, and what is known of the calls that it loses.
struct Suspect {
    edit: Edit,
    alone: Option<NodeId>,
    finding: Finding,
}

impl Suspect {
    /// Whether nothing is held against it so far.
    fn is_clear(&self) -> bool {
        matches!(self.finding, Finding::Proof)
    }
}

/// `edits` are those of [`Subject::Arguments`].
pub fn judge(
    tool: &str,
    pair: &mut Pair,
    meetings: &mut Meetings,
    mut edits: Vec<Edit>,
) -> Vec<Change> {
    let is_same = pair.are_twins(pair.old, pair.new);
    if edits.is_empty() && !is_same {
        edits.push(together("the schema was rewritten".to_owned()));
    }
    let whole =
        if is_same { Finding::Proof } else { Trial::new(pair).seek(&[pair.old], &[pair.new]) };
    let findings = if matches!(whole, Finding::Proof) || edits.len() == 1 {
        edits.into_iter().map(|edit| (edit, whole.clone())).collect()
    } else {
        share_out(pair, meetings, edits, whole)
    };
    let change = |(Edit { subject, place, words, .. }, finding)| {
        Change { place, ..Change::harmless(tool, subject, words) }.with_finding(finding)
    };
    findings.into_iter().map(change).collect()
}

fn share_out(
    pair: &mut Pair,
    meetings: &mut Meetings,
    edits: Vec<Edit>,
    whole: Finding,
) -> Vec<(Edit, Finding)> {
    let suspect = |edit: Edit| {
        let alone = meetings.has_steps_left().then(|| meetings.old_with(pair, [&edit])).flatten();
        Suspect { edit, alone, finding: Finding::Proof }
    };
    let mut suspects: Vec<Suspect> = edits.into_iter().map(suspect).collect();
    let mut trial = Trial::new(pair);
    for suspect in &mut suspects {
        let Some(alone) = suspect.alone else { continue };
        suspect.finding = trial.seek(&[pair.old], &[alone, pair.new]);
    }
    clear_those_made_up_for(pair, meetings, &mut suspects);
    let losing = suspects.iter().filter(|it| !it.is_clear()).filter_map(|it| it.alone);
    let accepting = Vec::from_iter([pair.old].into_iter().chain(losing));
    let further = match accepting[..] {
        [_] => whole.clone(),
        _ => match Trial::new(pair).seek(&accepting, &[pair.new]) {
            Finding::Proof => lost_to_the_others(pair, meetings, &suspects),
            further => further,
        },
    };
    let is_shown = suspects.iter().any(|it| matches!(it.finding, Finding::Witness(_)));
    let (further, is_settled): (_, fn(&Finding) -> bool) = match (further, whole) {
        // A witness is never given up for lack of an edit to blame.
        (Finding::Proof | Finding::Nothing, whole @ Finding::Witness(_)) if !is_shown => {
            (whole, |_| false)
        }
        (further, _) => (further, |finding| !matches!(finding, Finding::Proof)),
    };
    let (settled, others): (Vec<_>, Vec<_>) =
        suspects.into_iter().partition(|it| is_settled(&it.finding));
    let mut findings: Vec<_> = settled.into_iter().map(|it| (it.edit, it.finding)).collect();
    match further {
        Finding::Witness(_) if others.len() != 1 => {
            let each = others.iter().map(|it| at_place(&it.edit.place, &it.edit.words)).collect();
            let words = match listed(each, "; ") {
                words if words.is_empty() => "the changes above, together".to_owned(),
                words => format!("together: {words}"),
            };
            findings.push((together(words), further));
        }
        _ => findings.extend(others.into_iter().map(|it| (it.edit, further.clone()))),
    }
    findings
}

/// A call that an edit refuses alone may be let in again by a harmless one, and be lost to a third.
fn clear_those_made_up_for(pair: &mut Pair, meetings: &mut Meetings, suspects: &mut [Suspect]) {
    let (clear, blamed): (Vec<_>, Vec<_>) = suspects.iter_mut().partition(|it| it.is_clear());
    if clear.is_empty() || blamed.len() < 2 {
        return;
    }
    let mut copies = Vec::new();
    for suspect in blamed {
        if meetings.has_steps_left() {
            let edits = clear.iter().chain([&suspect]).map(|it| &it.edit);
            copies.extend(meetings.old_with(pair, edits).map(|edited| (suspect, edited)));
        }
    }
    let mut trial = Trial::new(pair);
    for (suspect, edited) in copies {
        if let Finding::Proof = trial.seek(&[pair.old], &[edited, pair.new]) {
            suspect.finding = Finding::Proof;
        }
    }
}

/// Looks for a lost call that the edits with nothing against them refuse together.
fn lost_to_the_others(pair: &mut Pair, meetings: &mut Meetings, suspects: &[Suspect]) -> Finding {
    let others = Vec::from_iter(suspects.iter().filter(|it| it.is_clear()));
    if let [] | [Suspect { alone: Some(_), .. }] = others[..] {
        return Finding::Proof;
    }
    match meetings.old_with(pair, others.iter().map(|it| &it.edit)) {
        Some(edited) => Trial::new(pair).seek(&[pair.old], &[edited, pair.new]),
        None => Finding::Nothing,
    }
}

fn together(words: String) -> Edit {
    Edit { subject: Subject::Arguments, place: String::new(), words, patch: None }
}
