//! Compares two revisions tool by tool.

use std::collections::BTreeMap;

use toolcast_codegen::revision::{Revision, Tool};
use toolcast_core::json::Json;
use toolcast_core::schema::Graph;

use super::blame;
use super::change::{Change, Finding, Subject, Verdict};
use super::edits::{self, Edit};
use super::offer::Offer;
use super::pair::Pair;
use super::phrases::{at_place, join_some};
use super::search::WitnessSearch;

/// A tool in the graph of its revision.
type Side<'r> = (&'r Graph, &'r Tool);

/// Sorted by tool, and then with the most serious first.
pub fn compare(old: &Revision, new: &Revision) -> Vec<Change> {
    let mut tools: BTreeMap<&str, [Option<Side<'_>>; 2]> = BTreeMap::new();
    for (at, revision) in [old, new].into_iter().enumerate() {
        for tool in &revision.tools {
            tools.entry(&tool.name).or_default()[at] = Some((&revision.graph, tool));
        }
    }
    let of_tool = |sides: [Option<Side<'_>>; 2]| {
        let mut changes = match sides {
            [Some(old), Some(new)] => kept(old, new),
            [old, new] => old.map(removed).into_iter().chain(new.map(added)).collect(),
        };
        changes.sort_by_key(|change: &Change| change.verdict);
        changes
    };
    tools.into_values().flat_map(of_tool).collect()
}

fn added((graph, tool): Side<'_>) -> Change {
    let size = Offer::new(graph, tool).size();
    let message = format!("the tool was added, with a definition of {size} bytes");
    Change::harmless(&tool.name, Subject::Added, message)
}

fn removed((graph, tool): Side<'_>) -> Change {
    let mut pair = Pair::new((graph, tool.input), (graph, tool.input));
    pair.shape(pair.old);
    let mut finding = WitnessSearch::new(&pair).find(&[pair.old], &[]);
    if let Finding::Witness(witness) = &mut finding {
        witness.refusal = "there is no such tool".to_owned();
    }
    Change::harmless(&tool.name, Subject::Removed, "the tool was removed".into())
        .with_finding(finding)
}

fn kept(old: Side<'_>, new: Side<'_>) -> Vec<Change> {
    let name = &new.1.name;
    let mut pair = Pair::new((old.0, old.1.input), (new.0, new.1.input));
    let (edits, mut node_pairs) = edits::find(&pair);
    let (edits, notes): (Vec<Edit>, Vec<Edit>) =
        edits.into_iter().partition(|edit| edit.subject == Subject::Arguments);
    let mut changes = blame::classify(name, &mut pair, &mut node_pairs, edits);
    changes.extend(output(old, new));
    let own = edits::annotations(&annotations(old.1), &annotations(new.1));
    // A bare schema's description is also its tool's.
    let is_said = |note: &Edit| note.place.is_empty() && own.iter().any(|it| it.1 == note.message);
    let notes: Vec<Edit> = notes.into_iter().filter(|note| !is_said(note)).collect();
    changes
        .extend(own.into_iter().map(|(subject, message)| Change::harmless(name, subject, message)));
    for Edit { subject, place, message, .. } in notes {
        changes.push(Change { place, ..Change::harmless(name, subject, message) });
    }
    changes.extend(Offer::new(new.0, new.1).changes_since(&Offer::new(old.0, old.1)));
    changes
}

fn annotations(tool: &Tool) -> Vec<(String, Json)> {
    let description = Some(&*tool.description).filter(|text| !text.is_empty());
    let description = description.map(|text| ("description".to_owned(), text.into()));
    description.into_iter().chain(tool.extra.iter().cloned()).collect()
}

/// An output that allows more refuses no call. Whether it troubles those who read it is undecided.
fn output(old: Side<'_>, new: Side<'_>) -> Option<Change> {
    let change = |verdict, message: String, witness| {
        Some(Change { verdict, witness, ..Change::harmless(&new.1.name, Subject::Output, message) })
    };
    let pair = match (old.1.output, new.1.output) {
        (Some(before), Some(after)) => Pair::new((old.0, before), (new.0, after)),
        (None, Some(_)) => {
            return change(Verdict::Compatible, "the output now has a schema".into(), None);
        }
        (Some(_), None) => {
            let message = "the output no longer has a schema, and so allows anything";
            return change(Verdict::Undecided, message.into(), None);
        }
        (None, None) => return None,
    };
    let (edits, _) = edits::find(&pair);
    if edits.is_empty() && pair.are_equivalent(pair.old, pair.new) {
        return None;
    }
    let (verdict, summary, witness) = match WitnessSearch::new(&pair).find(&[pair.new], &[pair.old])
    {
        Finding::Witness(witness) => (Verdict::Undecided, "now allows more", Some(witness)),
        Finding::Proof => (Verdict::Compatible, "changed, and allows nothing new", None),
        Finding::Unknown => (Verdict::Undecided, "changed, and may allow more", None),
    };
    let message =
        match join_some(edits.iter().map(|it| at_place(&it.place, &it.message)).collect(), "; ") {
            details if details.is_empty() => format!("the output {summary}"),
            details => format!("the output {summary} ({details})"),
        };
    change(verdict, message, witness)
}
