//! Compares two revisions tool by tool.

use std::collections::BTreeMap;

use toolcast_codegen::revision::{Revision, Tool};
use toolcast_core::json::{Json, Text};
use toolcast_core::schema::Graph;

use super::change::{Change, Finding, Subject};
use super::offer::Offer;
use super::pair::Pair;
use super::phrases::list_changes;
use super::search::WitnessSearch;
use super::{blame, edits};

/// A tool in the graph of its revision.
type Side<'r> = (&'r Graph, &'r Tool);

/// The changes of each tool that has some, with the most serious first.
pub fn compare<'r>(old: &'r Revision, new: &'r Revision) -> BTreeMap<&'r str, Vec<Change>> {
    let mut tools: BTreeMap<&str, [Option<Side<'_>>; 2]> = BTreeMap::new();
    for (at, revision) in [old, new].into_iter().enumerate() {
        for tool in &revision.tools {
            tools.entry(&tool.name).or_default()[at] = Some((&revision.graph, tool));
        }
    }
    let of_tool = |(name, sides): (_, [Option<Side<'_>>; 2])| {
        let mut changes = match sides {
            [Some(old), Some(new)] => kept(old, new),
            [old, new] => old.map(removed).into_iter().chain(new.map(added)).collect(),
        };
        changes.sort_by_key(Change::verdict);
        (!changes.is_empty()).then_some((name, changes))
    };
    tools.into_iter().filter_map(of_tool).collect()
}

fn added((graph, tool): Side<'_>) -> Change {
    let size = Offer::new(graph, tool).size();
    let message = format!("the tool was added, with a definition of {size} bytes");
    Change::harmless(Subject::Added, message)
}

fn removed((graph, tool): Side<'_>) -> Change {
    let mut pair = Pair::new((graph, tool.input), (graph, tool.input));
    pair.shape(pair.old);
    let mut finding = WitnessSearch::new(&pair).find(&[pair.old], &[]);
    if let Finding::Witness(witness) = &mut finding {
        witness.refusal = "there is no such tool".to_owned();
    }
    Change { finding, ..Change::harmless(Subject::Removed, "the tool was removed") }
}

fn kept(old: Side<'_>, new: Side<'_>) -> Vec<Change> {
    let mut pair = Pair::new((old.0, old.1.input), (new.0, new.1.input));
    let (edits, node_pairs) = edits::find(&pair);
    let (edits, mut notes): (_, Vec<_>) =
        edits.into_iter().partition(|edit| edit.subject == Subject::Arguments);
    let mut changes = blame::classify(&mut pair, node_pairs, edits);
    changes.extend(output(old, new));
    let own = edits::annotations(&annotations(old.1), &annotations(new.1));
    // A bare schema's description is also its tool's.
    notes
        .retain(|note| !(note.place.is_empty() && own.iter().any(|it| it.message == note.message)));
    changes.extend(own.into_iter().chain(notes));
    changes.extend(Offer::new(new.0, new.1).changes_since(&Offer::new(old.0, old.1)));
    changes
}

fn annotations(tool: &Tool) -> Vec<(Text, Json)> {
    let description = Some(&*tool.description).filter(|text| !text.is_empty());
    let description = description.map(|text| ("description".into(), text.into()));
    description.into_iter().chain(tool.extra.iter().cloned()).collect()
}

fn output(old: Side<'_>, new: Side<'_>) -> Option<Change> {
    let change = |finding, words: &str| {
        Some(Change { finding, ..Change::harmless(Subject::Output, format!("the output {words}")) })
    };
    let pair = match (old.1.output, new.1.output) {
        (Some(before), Some(after)) => Pair::new((old.0, before), (new.0, after)),
        (None, Some(_)) => return change(Finding::Proof, "now has a schema"),
        (Some(_), None) => {
            return change(Finding::Unknown, "no longer has a schema, and so allows anything");
        }
        (None, None) => return None,
    };
    let (edits, _) = edits::find(&pair);
    if edits.is_empty() && pair.are_equivalent(pair.old, pair.new) {
        return None;
    }
    let finding = WitnessSearch::new(&pair).find(&[pair.new], &[pair.old]);
    let summary = match finding {
        Finding::Witness(_) => "now allows more",
        Finding::Proof => "changed, and allows nothing new",
        Finding::Unknown => "changed, and may allow more",
    };
    let details = list_changes(&edits).map(|each| format!(" ({each})"));
    change(finding, &format!("{summary}{}", details.unwrap_or_default()))
}
