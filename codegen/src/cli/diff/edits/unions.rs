//! Changes to `anyOf`, `oneOf` and `allOf`.

use toolcast_core::json::Kinds;
use toolcast_core::json::quote::Name;
use toolcast_core::schema::{Graph, Node, NodeId};

use super::super::pair::target;
use super::super::words::{fate, listed, shown};
use super::branches::{Branches, tag};
use super::walk::{Spot, Walk};

impl Walk<'_> {
    pub(super) fn unions(&mut self, spot: &Spot, old: &Node, new: &Node) {
        let Branches { kept, removed, added } = Branches::of(self.pair, &old.all_of, &new.all_of);
        self.pending.extend(kept.into_iter().map(|(old, new)| spot.beside(old, new)));
        for part in removed {
            let words = format!("need no longer be {}", self.form(part));
            self.edit(spot, words, move |node, _| node.all_of.retain(|&id| id != part));
        }
        for part in added {
            let words = format!("must now also be {}", self.form(part));
            self.edit(spot, words, move |node, _| node.all_of.push(part));
        }
        let shape = |node: &Node| (node.any_of.is_empty(), node.one_of.is_empty());
        let words = match (shape(old), shape(new)) {
            ((false, true), (true, false)) => "`anyOf` became `oneOf`",
            ((true, false), (false, true)) => "`oneOf` became `anyOf`",
            _ => {
                self.union(spot, "anyOf", [&old.any_of, &new.any_of], |node| &mut node.any_of);
                return self
                    .union(spot, "oneOf", [&old.one_of, &new.one_of], |node| &mut node.one_of);
            }
        };
        let swap = |node: &mut Node, _: &Node| std::mem::swap(&mut node.any_of, &mut node.one_of);
        self.edit(spot, words.to_owned(), swap);
        if old.one_of.is_empty() {
            self.union(spot, "anyOf", [&old.any_of, &new.one_of], |node| &mut node.any_of);
        } else {
            self.union(spot, "oneOf", [&old.one_of, &new.any_of], |node| &mut node.one_of);
        }
    }

    fn union(
        &mut self,
        spot: &Spot,
        keyword: &str,
        [old, new]: [&[NodeId]; 2],
        list: fn(&mut Node) -> &mut Vec<NodeId>,
    ) {
        if old.is_empty() != new.is_empty() {
            let forms = listed(old.iter().chain(new).map(|&id| self.form(id)).collect(), "; or ");
            let words = format!("`{keyword}` was {}: {forms}", fate(old.is_empty()));
            let new = new.to_vec();
            return self.edit(spot, words, move |node, _| list(node).clone_from(&new));
        }
        let Branches { kept, removed, added } = Branches::of(self.pair, old, new);
        for (old, new) in kept {
            let label =
                tag(self.graph, old).map(|(key, it)| format!("{} {}", Name(key), shown(it)));
            let branch = label.map_or_else(|| spot.clone(), |label| spot.inside(label));
            self.pending.push_back(branch.beside(old, new));
        }
        removed.into_iter().for_each(|branch| self.branch_removed(spot, branch));
        for branch in added {
            let words = format!("may now be {}", self.form(branch));
            self.edit(spot, words, move |node, _| list(node).push(branch));
        }
    }

    pub(super) fn became_a_union(
        &mut self,
        spot: &Spot,
        branches: &[NodeId],
    ) -> Option<[NodeId; 2]> {
        let Branches { kept, added, .. } = Branches::of(self.pair, &[spot.old], branches);
        let kept = self.go_on_with(spot, &kept)?;
        spot.meeting.into_iter().for_each(|meeting| self.meetings.make_a_branch(meeting));
        for branch in added {
            self.edit(spot, format!("may now be {}", self.form(branch)), move |node, new| {
                node.any_of.push(branch);
                if !new.one_of.is_empty() {
                    node.one_of.append(&mut node.any_of);
                }
            });
        }
        Some(kept)
    }

    pub(super) fn left_a_union(&mut self, spot: &Spot, branches: &[NodeId]) -> Option<[NodeId; 2]> {
        let Branches { kept, removed, .. } = Branches::of(self.pair, branches, &[spot.new]);
        let kept = self.go_on_with(spot, &kept)?;
        removed.into_iter().for_each(|branch| self.branch_removed(spot, branch));
        Some(kept)
    }

    /// Goes on with the one pair in `kept`. Without one, the schema was replaced.
    fn go_on_with(&mut self, spot: &Spot, kept: &[(NodeId, NodeId)]) -> Option<[NodeId; 2]> {
        let [(old, new)] = *kept else {
            self.replaced(spot);
            return None;
        };
        self.pending.push_back(Spot { compares_notes: false, ..spot.beside(old, new) });
        Some([old, new])
    }

    fn branch_removed(&mut self, spot: &Spot, branch: NodeId) {
        self.edit(spot, format!("may no longer be {}", self.form(branch)), move |node, _| {
            for union in [&mut node.any_of, &mut node.one_of] {
                if *union == [branch] {
                    node.kinds = Kinds::NONE;
                }
                union.retain(|&id| id != branch);
            }
        });
    }
}

/// The branches of `outer`, if `inner` is to be compared with one of them and not with the whole.
pub fn around<'n>(graph: &Graph, outer: &'n Node, inner: &Node) -> Option<&'n [NodeId]> {
    let is_a_union_or_null = |node: &Node| {
        let branches = only_a_union(node).unwrap_or_default().iter();
        let others = Vec::from_iter(branches.filter(|&&id| graph.kinds(&[id]) != Kinds::NULL));
        matches!(others[..], [&only] if has_union(&graph[target(graph, only)]))
    };
    only_a_union(outer)
        .filter(|_| !has_union(inner) || is_a_union_or_null(outer) && !is_a_union_or_null(inner))
}

fn has_union(node: &Node) -> bool {
    !(node.any_of.is_empty() && node.one_of.is_empty())
}

/// The branches of a node that says nothing else.
fn only_a_union(node: &Node) -> Option<&[NodeId]> {
    let (any_of, one_of) = match (&node.any_of[..], &node.one_of[..]) {
        (any_of @ [_, ..], one_of @ []) | (any_of @ [], one_of @ [_, ..]) => (any_of, one_of),
        _ => return None,
    };
    let bare = Node { any_of: any_of.to_vec(), one_of: one_of.to_vec(), ..Node::default() };
    (*node == bare).then_some(if any_of.is_empty() { one_of } else { any_of })
}
