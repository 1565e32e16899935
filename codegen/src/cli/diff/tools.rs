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
use super::trial::Trial;
use super::words::{at_place, listed};

/// A tool in the graph of its revision.
type Side<'r> = (&'r Graph, &'r Tool);

/// Sorted by tool, and then with the gravest first.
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
    let words = format!("the tool was added, with a definition of {size} bytes");
    Change::harmless(&tool.name, Subject::Added, words)
}

fn removed((graph, tool): Side<'_>) -> Change {
    let mut pair = Pair::new((graph, tool.input), (graph, tool.input));
    pair.shape(pair.old);
    let mut finding = Trial::new(&pair).seek(&[pair.old], &[]);
    if let Finding::Witness(witness) = &mut finding {
        witness.refusal = "there is no such tool".to_owned();
    }
    Change::harmless(&tool.name, Subject::Removed, "the tool was removed".into())
        .with_finding(finding)
}

fn kept(old: Side<'_>, new: Side<'_>) -> Vec<Change> {
    let name = &new.1.name;
    let mut pair = Pair::new((old.0, old.1.input), (new.0, new.1.input));
    let (edits, mut meetings) = edits::find(&pair);
    let (edits, notes): (Vec<Edit>, Vec<Edit>) =
        edits.into_iter().partition(|edit| edit.subject == Subject::Arguments);
    let mut changes = blame::judge(name, &mut pair, &mut meetings, edits);
    changes.extend(output(old, new));
    let own = edits::annotations(&annotations(old.1), &annotations(new.1));
    // A bare schema's description is also its tool's.
    let is_said = |note: &Edit| note.place.is_empty() && own.iter().any(|it| it.1 == note.words);
    let notes: Vec<Edit> = notes.into_iter().filter(|note| !is_said(note)).collect();
    changes.extend(own.into_iter().map(|(subject, words)| Change::harmless(name, subject, words)));
    for Edit { subject, place, words, .. } in notes {
        changes.push(Change { place, ..Change::harmless(name, subject, words) });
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
    let change = |verdict, words: String, witness| {
        Some(Change { verdict, witness, ..Change::harmless(&new.1.name, Subject::Output, words) })
    };
    let pair = match (old.1.output, new.1.output) {
        (Some(before), Some(after)) => Pair::new((old.0, before), (new.0, after)),
        (None, Some(_)) => {
            return change(Verdict::Compatible, "the output now has a schema".into(), None);
        }
        (Some(_), None) => {
            let words = "the output no longer has a schema, and so allows anything";
            return change(Verdict::Undecided, words.into(), None);
        }
        (None, None) => return None,
    };
    let (edits, _) = edits::find(&pair);
    if edits.is_empty() && pair.are_twins(pair.old, pair.new) {
        return None;
    }
    let (verdict, summary, witness) = match Trial::new(&pair).seek(&[pair.new], &[pair.old]) {
        Finding::Witness(witness) => (Verdict::Undecided, "now allows more", Some(witness)),
        Finding::Proof => (Verdict::Compatible, "changed, and allows nothing new", None),
        Finding::Nothing => (Verdict::Undecided, "changed, and may allow more", None),
    };
    let words = match listed(edits.iter().map(|it| at_place(&it.place, &it.words)).collect(), "; ")
    {
        details if details.is_empty() => format!("the output {summary}"),
        details => format!("the output {summary} ({details})"),
    };
    change(verdict, words, witness)
}
