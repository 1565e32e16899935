//! Which branch of a union a value was meant for: by its type, then its tags, then its keys.

use std::cmp::Reverse;

use crate::json::Instance;
use crate::schema::{Graph, NodeId};
use crate::slim::{self, Collect};

/// The most keys that are tried as tags.
const MAX_TAGS: usize = 256;

pub(super) enum UnresolvedUnion<'e> {
    /// These branches all fix the value of this key, which is absent or is none of theirs.
    BadTag(&'e str, Vec<NodeId>),
    /// The branches that fit equally well, which are none if none takes the type, and the whole union.
    Undecided(Vec<NodeId>, &'e [NodeId]),
    /// The branches that all match.
    Several(Vec<NodeId>),
}

pub(super) type Selection<'e> = Result<NodeId, UnresolvedUnion<'e>>;

pub(super) fn select<'e>(
    graph: &'e Graph,
    union: &'e [NodeId],
    value: Instance<'_>,
) -> Selection<'e> {
    let kind = value.kind();
    let mut branches = union.iter().copied().filter(|&id| graph.could_be(id, kind)).collect_vec();
    if branches.len() > 1 && value.is_object() {
        let reach = graph.beneath(&branches);
        let members = value.index_members();
        let mut tags = graph.declared(&reach).filter(|key| members.has(key)).collect_vec();
        slim::sort(&mut tags);
        tags.dedup();
        tags.truncate(MAX_TAGS);
        let weights = tags.iter().map(|&key| (key, tag_weight(graph, &branches, key)));
        let tags = weights.filter(|&(_, weight)| weight > 0).collect_vec();
        keep_best(&mut branches, |branch| {
            let votes = tags.iter().map(|&(key, weight)| weight * vote(graph, branch, key, value));
            votes.sum::<i32>()
        });
        let is_unknown = |key: &&str| branches.iter().all(|&id| vote(graph, id, key, value) < 0);
        if branches.len() > 1
            && let Some(key) = tags.iter().map(|&(key, _)| key).find(is_unknown)
        {
            return Err(UnresolvedUnion::BadTag(key, branches));
        }
        keep_best(&mut branches, |branch| fit_of_keys(graph, branch, value));
        let is_absent = |key: &&str| {
            !value.has(key)
                && branches.iter().all(|&id| fixes(graph, id, key) && requires(graph, id, key))
        };
        if branches.len() > 1
            && let Some(key) = graph.declared(&reach).find(is_absent)
        {
            return Err(UnresolvedUnion::BadTag(key, branches));
        }
    }
    match branches[..] {
        [only] => Ok(only),
        _ => Err(UnresolvedUnion::Undecided(branches, union)),
    }
}

fn keep_best<T: Ord>(branches: &mut Vec<NodeId>, score: impl Fn(NodeId) -> T) {
    if branches.len() > 1 {
        let scores = branches.iter().map(|&branch| score(branch)).collect_vec();
        let best = scores.iter().max();
        let mut scores = scores.iter();
        branches.retain(|_| scores.next() == best);
    }
}

/// Whether `branch` always gives `key` an `enum`.
fn fixes(graph: &Graph, branch: NodeId, key: &str) -> bool {
    !graph.member_could(branch, key, &|_, node| node.values.is_none())
}

fn fixes_to_one(graph: &Graph, branch: NodeId, key: &str) -> bool {
    !graph.member_could(branch, key, &|_, node| {
        node.values.as_ref().is_none_or(|list| list.len() > 1)
    })
}

fn requires(graph: &Graph, branch: NodeId, key: &str) -> bool {
    !graph.could(branch, &|id, _| !graph.requires(id, key))
}

/// A key is a tag if several branches fix it, and a surer one if they fix it to a constant.
fn tag_weight(graph: &Graph, branches: &[NodeId], key: &str) -> i32 {
    let several = |test: fn(&Graph, NodeId, &str) -> bool| {
        i32::from(branches.iter().filter(|&&branch| test(graph, branch, key)).nth(1).is_some())
    };
    if several(fixes) == 0 { 0 } else { 1 + 3 * several(fixes_to_one) }
}

/// 1 if `branch` fixes `key` and `object` agrees, -1 if it disagrees, and 0 otherwise.
fn vote(graph: &Graph, branch: NodeId, key: &str, object: Instance<'_>) -> i32 {
    match object.get(key) {
        Some(tag) if !graph.member_could(branch, key, &|id, _| graph.enum_allows(id, tag)) => -1,
        Some(_) => i32::from(fixes(graph, branch, key)),
        None => 0,
    }
}

/// More keys declared is better, and then fewer missing. No key declared is no evidence.
fn fit_of_keys(graph: &Graph, branch: NodeId, object: Instance<'_>) -> (usize, Reverse<usize>) {
    let reach = graph.beneath(&[branch]);
    match object.members().filter(|(key, _)| graph.declares(&reach, key.text())).count() {
        0 => (0, Reverse(0)),
        declared => {
            let absent = graph.declared(&reach).filter(|key| !object.has(key));
            (declared, Reverse(absent.filter(|key| requires(graph, branch, key)).count()))
        }
    }
}

/// Whether `object` has the keys that `branch` requires, and contradicts none of its constants.
pub(super) fn is_plausible(graph: &Graph, branch: NodeId, object: Instance<'_>) -> bool {
    let reach = graph.beneath(&[branch]);
    graph.could_be(branch, object.kind())
        && graph.could(branch, &|_, node| node.required.iter().all(|key| object.has(key)))
        && graph
            .declared(&reach)
            .all(|key| !fixes_to_one(graph, branch, key) || vote(graph, branch, key, object) >= 0)
}
