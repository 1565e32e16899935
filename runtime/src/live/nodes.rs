//! The nodes that apply to a value that has not ended: those that surely do, and those that may.

use crate::check::{Evaluator, size_bounds};
use crate::json::{Kinds, Limit, unescaped};
use crate::schema::{Child, Condition, Graph, NodeId, Route};

/// The most nodes in a list, which bounds the work on one value.
const MAX_NODES: usize = 64;

#[derive(Debug, Default)]
pub(super) enum Nodes {
    /// Nothing is sure, so nothing in the value is refused.
    #[default]
    None,
    /// This node and no other. Once resolved, it is plain.
    One(NodeId),
    Many(Box<Many>),
}

#[derive(Debug, Default)]
pub(super) struct Many {
    /// What the value's parent puts on it.
    pub given: Sets,
    /// `given` with the subschemas on the same value. It is empty until resolved.
    pub applied: Sets,
    /// The unions whose tag has come, each with its branch.
    chosen: Vec<(NodeId, NodeId)>,
}

#[derive(Debug, Default, Clone)]
pub(super) struct Sets {
    pub sure: Vec<NodeId>,
    pub possible: Vec<NodeId>,
    /// Some nodes were left out, so any key may be declared.
    is_incomplete: bool,
}

impl Sets {
    fn add(&mut self, is_sure: bool, ids: impl IntoIterator<Item = NodeId>) {
        let list = if is_sure { &mut self.sure } else { &mut self.possible };
        for (seen, id) in ids.into_iter().enumerate() {
            if seen.max(list.len()) == MAX_NODES {
                self.is_incomplete = true;
                return;
            }
            if !list.contains(&id) {
                list.push(id);
            }
        }
    }

    /// Whether the sure nodes are all that apply.
    pub fn is_exact(&self) -> bool {
        self.possible.is_empty() && !self.is_incomplete
    }

    /// Whether closing refuses `key`, whichever of the possible nodes apply.
    pub fn refuses_key(&self, graph: &Graph, key: &str) -> bool {
        !self.is_incomplete
            && graph.is_closed(&self.sure)
            && !graph.each(&self.possible).any(|node| node.opens())
            && !graph.declares(&self.sure, key)
            && !graph.declares(&self.possible, key)
    }

    /// What these nodes put on `child`.
    pub fn step(&self, evaluator: &mut Evaluator<'_>, child: Child<'_>) -> Result<Nodes, Limit> {
        let mut inner = Self { is_incomplete: self.is_incomplete, ..Self::default() };
        for (is_sure, outer) in [(true, &self.sure), (false, &self.possible)] {
            for &id in outer {
                let is_evaluated = evaluator.step(id, child, 0)?;
                inner.add(is_sure, evaluator.scratch.applied.drain(..));
                let rest = match child {
                    Child::Member(_) => evaluator.node(id).unevaluated_properties,
                    Child::Item(_) => evaluator.node(id).unevaluated_items,
                };
                inner.add(false, rest.filter(|_| !is_evaluated));
            }
        }
        Ok(Nodes::given(inner))
    }
}

impl Many {
    fn resolve(&mut self, graph: &Graph, kind: Kinds) {
        let mut sets = self.given.clone();
        for is_sure in [true, false] {
            let mut next = 0;
            while let Some(&id) = (if is_sure { &sets.sure } else { &sets.possible }).get(next) {
                let node = &graph[id];
                next += 1;
                if !node.applies_in_place() {
                    continue;
                }
                let branches = self.branches(graph, id, kind);
                // A node's index is of its `anyOf`, if it has both.
                let (any_of, one_of) = match node.any_of[..] {
                    [] => (&[][..], branches),
                    _ => (branches, &node.one_of[..]),
                };
                let mut edges = node.edges_among(any_of, one_of);
                edges.by_ref().take(2 * MAX_NODES).for_each(|edge| match edge.condition {
                    Condition::Always => sets.add(is_sure, [edge.target]),
                    Condition::AnyOf => sets.add(is_sure && any_of.len() == 1, [edge.target]),
                    Condition::OneOf => sets.add(is_sure && one_of.len() == 1, [edge.target]),
                    Condition::Then(_) | Condition::Else(_) | Condition::Has(_) => {
                        sets.add(false, [edge.target])
                    }
                    Condition::If | Condition::Not => {}
                });
                sets.is_incomplete |= edges.next().is_some();
            }
        }
        self.applied = sets;
    }

    /// The branches of the union of node `id` that are left for a value of `kind`.
    fn branches<'a>(&'a self, graph: &'a Graph, id: NodeId, kind: Kinds) -> &'a [NodeId] {
        match self.chosen.iter().find(|(union, _)| *union == id) {
            Some((_, branch)) => std::slice::from_ref(branch),
            None if has_union(graph, id) => graph.union(id).of_kind(kind),
            None => &[],
        }
    }

    /// Takes `raw`, the string in the member `key` of this object, as the tag of any union that
    /// has that key for one. `false` if it is no branch's.
    pub fn choose(&mut self, graph: &Graph, key: &str, raw: &str) -> bool {
        let before = self.chosen.len();
        for &id in self.applied.sure.iter().filter(|&&id| has_union(graph, id)) {
            let by_tag = graph.union(id).by_tag.as_ref().filter(|(name, _)| name == key);
            match by_tag.map(|(_, groups)| groups.get(&*unescaped(raw)).map(Vec::as_slice)) {
                Some(None) => return false,
                Some(Some(&[only])) => self.chosen.push((id, only)),
                _ => {}
            }
        }
        if self.chosen.len() > before {
            self.resolve(graph, Kinds::OBJECT);
        }
        true
    }
}

fn has_union(graph: &Graph, id: NodeId) -> bool {
    !(graph[id].any_of.is_empty() && graph[id].one_of.is_empty())
}

impl Nodes {
    pub fn exactly(nodes: &[NodeId]) -> Self {
        match *nodes {
            [only] => Self::One(only),
            _ => Self::given(Sets { sure: nodes.to_vec(), ..Sets::default() }),
        }
    }

    fn given(sets: Sets) -> Self {
        match sets.sure[..] {
            [] => Self::None,
            [only] if sets.is_exact() => Self::One(only),
            _ => Self::Many(Box::new(Many { given: sets, ..Many::default() })),
        }
    }

    /// Follows references and unions, for a value of one of [`Kinds::EACH`].
    #[inline]
    pub fn resolve(&mut self, graph: &Graph, kind: Kinds) {
        if !matches!(*self, Self::One(id) if graph.info(id).route == Route::Plain) {
            self.resolve_indirect(graph, kind);
        }
    }

    fn resolve_indirect(&mut self, graph: &Graph, kind: Kinds) {
        while let Self::One(id) = *self {
            let is_free = graph.info(id).free.overlaps(kind);
            *self = match graph.info(id).route {
                Route::Plain => return,
                Route::Forward(next) if is_free => Self::One(next),
                Route::Union if is_free && graph.union(id).of_kind(kind).len() == 1 => {
                    Self::One(graph.union(id).of_kind(kind)[0])
                }
                _ => {
                    let given = Sets { sure: vec![id], ..Sets::default() };
                    Self::Many(Box::new(Many { given, ..Many::default() }))
                }
            };
        }
        if let Self::Many(many) = self {
            many.resolve(graph, kind);
        }
    }

    /// The nodes that the value must pass, which bring in any others.
    #[inline]
    pub fn roots(&self) -> &[NodeId] {
        match self {
            Self::Many(many) => &many.given.sure,
            _ => self.sure(),
        }
    }

    /// Every node that surely applies, once resolved.
    #[inline]
    pub fn sure(&self) -> &[NodeId] {
        match self {
            Self::None => &[],
            Self::One(id) => std::slice::from_ref(id),
            Self::Many(many) => &many.applied.sure,
        }
    }

    /// Whether a value of `kind` could pass.
    #[inline]
    pub fn take(&self, graph: &Graph, kind: Kinds) -> bool {
        graph.passing_kinds(self.roots()).overlaps(kind)
    }

    /// Whether a node that only may apply could leave the value nothing to be but one of `kinds`.
    pub fn might_narrow_to(&self, graph: &Graph, kinds: Kinds) -> bool {
        matches!(self, Self::Many(many) if !many.given.is_exact()) && self.take(graph, kinds)
    }

    /// The most characters, items or members that the sure nodes allow in a value of `kind`.
    #[inline]
    pub fn most(&self, graph: &Graph, kind: Kinds) -> usize {
        let lowest = graph.each(self.sure()).filter_map(|node| size_bounds(node, kind).1).min();
        lowest.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX)
    }
}
