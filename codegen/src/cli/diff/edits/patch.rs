//! Copies of the old schema that have only some of the edits.
//!
//! An old node is copied once for each new node that it is compared with. So an edit to one use of a shared
//! definition leaves the other uses alone.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use toolcast_core::schema::{Budget, Node, NodeId};

use super::super::pair::Pair;

/// The size that the copies for single edits may have together.
const COPY_STEPS: usize = 500_000;

/// Makes one edit to the old node, which comes first, after the example of the new.
type Apply = Box<dyn Fn(&mut Node, &Node)>;

/// An old and a new node that were compared. The roots come first.
#[derive(Default)]
struct NodePair {
    old: NodeId,
    new: NodeId,
    /// The old node stands as the only branch of a union, since the new one is a union.
    is_branch: bool,
    /// Where each link of the old node leads.
    links: HashMap<NodeId, usize>,
    parents: Vec<usize>,
}

pub struct NodePairs {
    all: Vec<NodePair>,
    indices: HashMap<(NodeId, NodeId), usize>,
    /// For each edit of the arguments, the index of its pair and how to make it.
    pub(super) patches: Vec<(usize, Apply)>,
    budget: Budget,
}

impl NodePairs {
    pub(super) fn new() -> Self {
        let (all, indices, patches) = Default::default();
        Self { all, indices, patches, budget: Budget::new(COPY_STEPS) }
    }

    /// The index of the pair, and whether it is new. Unless it is the first, `link` leads to it from `parent`.
    pub(super) fn insert(
        &mut self,
        parent: usize,
        link: NodeId,
        ids: [NodeId; 2],
    ) -> (usize, bool) {
        let ([old, new], count) = (ids, self.all.len());
        let at = *self.indices.entry((old, new)).or_insert(count);
        self.all.extend((at == count).then(|| NodePair { old, new, ..NodePair::default() }));
        if count > 0 && *self.all[parent].links.entry(link).or_insert(at) == at {
            self.all[at].parents.push(parent);
        }
        (at, at == count)
    }

    pub(super) fn make_a_branch(&mut self, at: usize) {
        self.all[at].is_branch = true;
    }

    pub fn has_steps_left(&self) -> bool {
        self.budget.left() > 0
    }

    /// Adds a copy of the old schema with only the edits at these positions, and gives its root.
    pub fn old_with(&mut self, pair: &mut Pair, edits: &[usize]) -> Option<NodeId> {
        // A validator and types for the copy take all of the schema.
        self.budget.charge(pair.new as usize + edits.len());
        let mut nodes = self.leading_to(edits, pair)?;
        // An edit that renames a keyword is found before those that still use the old name.
        for &edit in BTreeSet::from_iter(edits).into_iter().rev() {
            let (at, apply) = &self.patches[edit];
            apply(nodes.get_mut(at)?, &pair.graph[self.all[*at].new]);
        }
        let copies: HashMap<usize, NodeId> =
            nodes.keys().copied().zip(pair.graph.ids().end..).collect();
        for (at, mut node) in nodes {
            self.budget.charge(8 + node.values.as_ref().map_or(0, Vec::len));
            for link in node.links_mut() {
                self.budget.charge(1);
                let copy = self.all[at].links.get(link).and_then(|child| copies.get(child));
                *link = *copy.unwrap_or(link);
            }
            pair.add(node);
        }
        let root = *copies.get(&0)?;
        if !pair.ranges.is_empty() {
            pair.shape(root);
        }
        Some(root)
    }

    /// The old node of each pair on the way to one of `edits`. `None` if one has no way to it.
    fn leading_to(&self, edits: &[usize], pair: &Pair) -> Option<BTreeMap<usize, Node>> {
        let mut pending = Vec::from_iter(edits.iter().map(|&edit| self.patches[edit].0));
        let mut nodes = BTreeMap::new();
        while let Some(at) = pending.pop() {
            let NodePair { old, is_branch, ref parents, .. } = self.all[at];
            if at > 0 && parents.is_empty() {
                return None;
            }
            nodes.entry(at).or_insert_with(|| {
                pending.extend(parents);
                match is_branch {
                    true => Node { any_of: vec![old], ..Node::default() },
                    false => pair.graph[old].clone(),
                }
            });
        }
        Some(nodes)
    }
}
