//! Copies of the old schema that have only some of the edits.
//!
//! An old node is copied once for each new node that it is compared with. So an edit to one use of a shared
//! definition leaves the other uses alone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use toolcast_core::schema::{Budget, Node, NodeId};

use super::super::change::Subject;
use super::super::pair::Pair;

/// The size that the copies for single edits may have together.
const COPY_STEPS: usize = 500_000;

/// Makes one edit to the old node, which comes first, after the example of the new.
pub type Apply = Box<dyn Fn(&mut Node, &Node)>;

/// One difference between two schemas.
pub struct Edit {
    pub subject: Subject,
    pub place: String,
    pub message: String,
    /// There is none for an annotation.
    pub patch: Option<Patch>,
}

pub struct Patch {
    /// An index into [`NodePairs`].
    pub node_pair: usize,
    /// How many edits were found before it.
    pub rank: usize,
    pub apply: Apply,
}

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
    budget: Budget,
}

impl NodePairs {
    pub(super) fn new() -> Self {
        Self { all: Vec::new(), indices: HashMap::new(), budget: Budget(COPY_STEPS) }
    }

    /// The index of the pair, and whether it is new.
    pub(super) fn insert(&mut self, old: NodeId, new: NodeId) -> (usize, bool) {
        let at = *self.indices.entry((old, new)).or_insert(self.all.len());
        let is_first = at == self.all.len();
        self.all.extend(is_first.then(|| NodePair { old, new, ..NodePair::default() }));
        (at, is_first)
    }

    pub(super) fn link(&mut self, parent: usize, link: NodeId, child: usize) {
        if *self.all[parent].links.entry(link).or_insert(child) == child {
            self.all[child].parents.push(parent);
        }
    }

    pub(super) fn make_a_branch(&mut self, at: usize) {
        self.all[at].is_branch = true;
    }

    pub fn has_steps_left(&self) -> bool {
        self.budget.0 > 0
    }

    /// Adds a copy of the old schema with only `edits`, and gives its root.
    pub fn old_with<'e>(
        &mut self,
        pair: &mut Pair,
        edits: impl IntoIterator<Item = &'e Edit>,
    ) -> Option<NodeId> {
        let mut patches = Vec::from_iter(edits.into_iter().filter_map(|edit| edit.patch.as_ref()));
        // An edit that renames a keyword is found before those that still use the old name.
        patches.sort_by_key(|patch| Reverse(patch.rank));
        // A validator and types for the copy take all of the schema.
        self.budget.charge(pair.new as usize + patches.len());
        let mut nodes = self.leading_to(&patches, pair)?;
        for Patch { node_pair, apply, .. } in patches {
            apply(nodes.get_mut(node_pair)?, &pair.graph[self.all[*node_pair].new]);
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

    /// The old node of each pair on the way to one of `patches`. `None` if one has no way to it.
    fn leading_to(&self, patches: &[&Patch], pair: &Pair) -> Option<BTreeMap<usize, Node>> {
        let mut pending = Vec::from_iter(patches.iter().map(|patch| patch.node_pair));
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
