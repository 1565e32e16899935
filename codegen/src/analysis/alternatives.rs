//! Multiplies the unions of a conjunction out into alternatives, within a budget.
//!
//! An alternative is the conjunction with one branch put in each union's place, so a value that
//! passes the whole passes at least one alternative. A union that would pass the budget, or whose
//! branches differ in no way that a type could show, stays in place for the checker.

use toolcast_core::json::Kinds;
use toolcast_core::schema::{Node, NodeId, NodeSet};
use toolcast_core::slim::{Collect, PushAll};

use super::schemas::{Alternative, Schemas, Split};

/// The most alternatives that combining unions may give. A single union may have any number.
const MAX_PRODUCT: usize = 64;
/// Unions of shared unions double with each level, without any product. This is the most
/// alternatives that they may give for each branch that is written.
const MAX_SHARING: usize = 4;

impl Split {
    fn whole(nodes: Vec<NodeId>) -> Self {
        Self { alternatives: vec![Alternative { nodes, branches: Vec::new() }], ..Self::default() }
    }

    /// `None` past the budget.
    fn times(self, other: &Self) -> Option<Self> {
        let (left, right) = (self.alternatives.len(), other.alternatives.len());
        if left * right > MAX_PRODUCT.max(left).max(right) {
            return None;
        }
        let mut alternatives = Vec::new();
        for left in &self.alternatives {
            alternatives.push_all(other.alternatives.iter().map(|right| Alternative {
                nodes: [&left.nodes[..], &right.nodes].concat(),
                branches: [&left.branches[..], &right.branches].concat(),
            }));
        }
        Some(Self {
            alternatives,
            exclusive: self.exclusive || other.exclusive,
            inclusive: self.inclusive || other.inclusive,
        })
    }
}

impl Schemas {
    /// `nodes` is not empty.
    pub fn split(&mut self, nodes: &[NodeId]) -> Split {
        let whole = self.all_of(nodes);
        let mut split = self.split_node(whole).unwrap_or_else(|| Split::whole(nodes.to_vec()));
        for alternative in &mut split.alternatives {
            alternative.nodes = self.unwrapped(&alternative.nodes);
        }
        split
    }

    /// `None` if the node stays as it is.
    fn split_node(&mut self, id: NodeId) -> Option<Split> {
        if let Some(known) = self.splits.get(&id) {
            return known.clone();
        }
        let split = self.multiply(id);
        self.splits.insert(id, split.clone());
        split
    }

    fn multiply(&mut self, id: NodeId) -> Option<Split> {
        if self[id].all_of.is_empty() && self[id].any_of.is_empty() && self[id].one_of.is_empty() {
            return None;
        }
        let mut node = self[id].clone();
        let mut product = Split::whole(Vec::new());
        for conjunct in std::mem::take(&mut node.all_of) {
            let split = self.split_node(conjunct).unwrap_or_else(|| Split::whole(vec![conjunct]));
            product = product.times(&split)?;
        }
        for exclusive in [false, true] {
            let branches = if exclusive { &mut node.one_of } else { &mut node.any_of };
            if self.differ_in_shape(branches) {
                product = product.times(&self.sum(&std::mem::take(branches), exclusive))?;
            }
        }
        if product.alternatives.iter().all(|alternative| alternative.branches.is_empty()) {
            return None;
        }
        for alternative in &mut product.alternatives {
            let all_of = std::mem::take(&mut alternative.nodes);
            alternative.nodes = vec![self.add(Node { all_of, ..node.clone() }, id)];
        }
        Some(product)
    }

    fn sum(&mut self, branches: &[NodeId], exclusive: bool) -> Split {
        let containers = branches
            .iter()
            .filter(|&&branch| self.kinds(&[branch]).overlaps(Kinds::OBJECT | Kinds::ARRAY));
        let inclusive = !exclusive && containers.count() > 1;
        let mut inner = branches.iter().map(|&branch| self.split_node(branch)).collect_vec();
        let (mut written, mut nested) = (NodeSet::of(branches), 0);
        for split in inner.iter().flatten() {
            nested += split.alternatives.len();
            for one in &split.alternatives {
                written.add_all(&one.branches);
            }
        }
        if nested > MAX_PRODUCT.max(MAX_SHARING * written.len()) {
            inner.fill(None);
        }
        let mut sum = Split { alternatives: Vec::new(), exclusive, inclusive };
        for (&branch, inner) in branches.iter().zip(inner) {
            let inner = inner.unwrap_or_else(|| Split::whole(vec![branch]));
            sum.exclusive |= inner.exclusive;
            sum.inclusive |= inner.inclusive;
            for mut alternative in inner.alternatives {
                alternative.branches.insert(0, branch);
                sum.alternatives.push(alternative);
            }
        }
        sum
    }

    fn differ_in_shape(&self, branches: &[NodeId]) -> bool {
        let [first, others @ ..] = branches else { return false };
        let has_shape = |node: &Node| node.values.is_some() || !node.children().is_empty();
        let kinds = |id: &NodeId| self.passing_kinds(&[*id]);
        others.is_empty()
            || others.iter().any(|other| kinds(other) != kinds(first))
            || self.applying(branches).any(has_shape)
    }
}
