//! Changes to `anyOf`, `oneOf` and `allOf`.

use std::mem::{replace, swap, take};

use toolcast_core::json::Kinds;
use toolcast_core::json::quote::Name;
use toolcast_core::schema::{Graph, Node, NodeId};

use super::super::pair::target;
use super::super::phrases::{added_or_removed, join_some, show};
use super::branches::{Branches, tag};
use super::walk::{Site, Walk};

impl Walk<'_> {
    pub(super) fn unions(&mut self, site: &Site, old: &Node, new: &Node) {
        let Branches { kept, removed, added } = Branches::of(self.pair, &old.all_of, &new.all_of);
        self.pending.extend(kept.into_iter().map(|(old, new)| site.with_nodes(old, new)));
        for part in removed {
            let message = format!("need no longer be {}", self.describe(part));
            self.edit(site, message, move |node, _| node.all_of.retain(|&id| id != part));
        }
        for part in added {
            let message = format!("must now also be {}", self.describe(part));
            self.edit(site, message, move |node, _| node.all_of.push(part));
        }
        let (mut any_of, mut one_of) = (&new.any_of, &new.one_of);
        let has = |node: &Node| (!node.any_of.is_empty(), !node.one_of.is_empty());
        if let ((true, false), (false, true)) | ((false, true), (true, false)) =
            (has(old), has(new))
        {
            let message =
                if one_of.is_empty() { "`oneOf` became `anyOf`" } else { "`anyOf` became `oneOf`" };
            self.edit(site, message.to_owned(), |node, _| {
                let any_of = take(&mut node.any_of);
                node.any_of = replace(&mut node.one_of, any_of);
            });
            swap(&mut any_of, &mut one_of);
        }
        self.union(site, "anyOf", [&old.any_of, any_of], |node| &mut node.any_of);
        self.union(site, "oneOf", [&old.one_of, one_of], |node| &mut node.one_of);
    }

    fn union(
        &mut self,
        site: &Site,
        keyword: &str,
        [old, new]: [&[NodeId]; 2],
        list: fn(&mut Node) -> &mut Vec<NodeId>,
    ) {
        if old.is_empty() != new.is_empty() {
            let forms =
                join_some(old.iter().chain(new).map(|&id| self.describe(id)).collect(), "; or ");
            let message = format!("`{keyword}` was {}: {forms}", added_or_removed(old.is_empty()));
            let new = new.to_vec();
            return self.edit(site, message, move |node, _| list(node).clone_from(&new));
        }
        let Branches { kept, removed, added } = Branches::of(self.pair, old, new);
        for (old, new) in kept {
            let label = tag(self.graph, old).map(|(key, it)| format!("{} {}", Name(key), show(it)));
            let branch = label.map_or_else(|| site.clone(), |label| site.inside(label));
            self.pending.push_back(branch.with_nodes(old, new));
        }
        removed.into_iter().for_each(|branch| self.branch_removed(site, branch));
        for branch in added {
            let message = format!("may now be {}", self.describe(branch));
            self.edit(site, message, move |node, _| list(node).push(branch));
        }
    }

    pub(super) fn became_a_union(
        &mut self,
        site: &Site,
        branches: &[NodeId],
    ) -> Option<[NodeId; 2]> {
        let Branches { kept, added, .. } = Branches::of(self.pair, &[site.old], branches);
        let kept = self.descend(site, &kept)?;
        self.node_pairs.make_a_branch(site.node_pair);
        for branch in added {
            self.edit(site, format!("may now be {}", self.describe(branch)), move |node, new| {
                node.any_of.push(branch);
                if !new.one_of.is_empty() {
                    let any_of = take(&mut node.any_of);
                    node.one_of.extend(any_of);
                }
            });
        }
        Some(kept)
    }

    pub(super) fn left_a_union(&mut self, site: &Site, branches: &[NodeId]) -> Option<[NodeId; 2]> {
        let Branches { kept, removed, .. } = Branches::of(self.pair, branches, &[site.new]);
        let kept = self.descend(site, &kept)?;
        removed.into_iter().for_each(|branch| self.branch_removed(site, branch));
        Some(kept)
    }

    /// Goes on with the one pair in `kept`. Without one, the schema was replaced.
    fn descend(&mut self, site: &Site, kept: &[(NodeId, NodeId)]) -> Option<[NodeId; 2]> {
        let [(old, new)] = *kept else {
            self.replaced(site);
            return None;
        };
        self.pending.push_back(Site { compares_notes: false, ..site.with_nodes(old, new) });
        Some([old, new])
    }

    fn branch_removed(&mut self, site: &Site, branch: NodeId) {
        self.edit(site, format!("may no longer be {}", self.describe(branch)), move |node, _| {
            if node.any_of == [branch] || node.one_of == [branch] {
                node.kinds = Kinds::NONE;
            }
            node.any_of.retain(|&id| id != branch);
            node.one_of.retain(|&id| id != branch);
        });
    }
}

/// The branches of `outer`, if `inner` is to be compared with one of them and not with the whole.
pub fn wrapping_union<'n>(graph: &Graph, outer: &'n Node, inner: &Node) -> Option<&'n [NodeId]> {
    let is_a_union_or_null = |node: &Node| {
        let branches = node.only_union().unwrap_or_default().iter();
        let others = Vec::from_iter(branches.filter(|&&id| graph.kinds(&[id]) != Kinds::NULL));
        matches!(others[..], [&only] if has_union(&graph[target(graph, only)]))
    };
    outer
        .only_union()
        .filter(|_| !has_union(inner) || is_a_union_or_null(outer) && !is_a_union_or_null(inner))
}

fn has_union(node: &Node) -> bool {
    !(node.any_of.is_empty() && node.one_of.is_empty())
}
