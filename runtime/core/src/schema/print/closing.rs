//! Decides where one standard keyword can say that an object is closed.
//!
//! Closing is decided over all the schemas on a value, so a schema that shares its value with
//! others must not be closed on its own. Where no keyword fits, the object is left open.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use crate::json::{Kinds, Text};
use crate::schema::{Budget, Condition, Graph, IdMap, Node, NodeId, NodeSet};
use crate::slim::{self, Collect, PushAll};

/// The steps allowed for any schema, and for each of its nodes. Past them nothing more is closed.
const STEPS: (usize, usize) = (1 << 20, 64);

pub struct Closing<'g> {
    graph: &'g Graph,
    /// All that the root leads to.
    pub(super) nodes: Vec<NodeId>,
    /// Nodes that somewhere share their value with another that speaks of keys.
    shared: NodeSet,
    /// Nodes with keys at any depth.
    keyed: OnceCell<NodeSet>,
    /// Nodes that describe the members or items of their own value.
    describing: NodeSet,
    closed: IdMap<NodeId, Closed>,
    is_exact: bool,
    budget: RefCell<Budget>,
}

/// The keyword to set to `false` on a node, and the required keys that then need a property.
pub struct Closed {
    pub keyword: &'static str,
    /// Sorted, and once each.
    pub undeclared: Vec<Text>,
}

#[derive(Clone, PartialEq)]
enum Role {
    /// It alone speaks of the value's keys.
    Alone,
    /// It leaves the keys to exactly one subschema at a time.
    Forwards,
    Combines,
}

impl<'g> Closing<'g> {
    pub fn new(graph: &'g Graph, root: NodeId) -> Self {
        let nodes = graph.reach(&[root], Node::subschemas);
        let describes = |id: NodeId| speaks_of_keys(&graph[id]) || !graph[id].children().is_empty();
        // Only the nodes that others apply are asked about.
        let (mut appliers, mut seen) = (Vec::new(), NodeSet::default());
        for node in graph.each(&nodes).filter(|node| node.applies_in_place()) {
            appliers.push_all(node.appliers().into_iter().filter(|&id| seen.insert(id)));
        }
        let mut closing = Self {
            graph,
            keyed: OnceCell::new(),
            describing: graph.leading_to(&appliers, Node::appliers, &describes),
            budget: RefCell::new(Budget::new(STEPS.0 + STEPS.1 * nodes.len())),
            shared: NodeSet::default(),
            closed: IdMap::default(),
            is_exact: true,
            nodes,
        };
        if closing.nodes.iter().any(|&id| graph[id].closes) {
            let mut roles = vec![Role::Alone; closing.nodes.len()];
            for (role, &id) in roles.iter_mut().zip(&closing.nodes) {
                if graph[id].applies_in_place() {
                    *role = closing.role(id);
                }
            }
            closing.find_shared(&roles);
            closing.close(root, &roles);
        }
        closing
    }

    pub fn of(&self, id: NodeId) -> Option<&Closed> {
        self.closed.get(&id)
    }

    /// Whether the keywords refuse all that the strict reading refuses.
    pub fn is_exact(&self) -> bool {
        self.closes_all() && self.miscounted().is_empty()
    }

    /// Whether they refuse every key that it refuses.
    pub fn closes_all(&self) -> bool {
        self.is_exact
    }

    fn spend(&self, steps: usize) -> Option<()> {
        self.budget.borrow_mut().spend(steps)
    }

    /// All that may apply to the value of node `id`.
    fn applying(&self, id: NodeId) -> Option<Vec<NodeId>> {
        if !self.graph[id].applies_in_place() {
            return Some(vec![id]);
        }
        self.spend(1)?;
        let applying = self.graph.reach(&[id], Node::appliers);
        let size = |node: &Node| 1 + node.properties.len() + node.required.len();
        self.spend(self.graph.each(&applying).map(size).sum()).map(|()| applying)
    }

    fn find_shared(&mut self, roles: &[Role]) {
        let (graph, mut combined, mut entangled) = (self.graph, Vec::new(), Vec::new());
        for (&id, role) in self.nodes.iter().zip(roles) {
            let node = &graph[id];
            if *role == Role::Alone && node.rare.get().is_none() {
                continue;
            }
            let tests =
                node.edges().filter(|it| matches!(it.condition, Condition::If | Condition::Not));
            entangled.push_all(tests.map(|it| it.target));
            entangled.extend(node.contains);
            if *role == Role::Combines {
                combined.extend(node.appliers());
            }
            if *role == Role::Combines || !node.pattern_properties.is_empty() {
                entangled.extend(self.clashing_children(id).unwrap_or_else(|| node.subschemas()));
            }
            // A branch with closed members could stop matching, which `oneOf` and `anyOf` would notice.
            for branches in [&node.one_of, &node.any_of] {
                if *role == Role::Combines && !self.are_apart(branches) {
                    for &branch in branches {
                        match self.applying(branch) {
                            Some(all) => {
                                all.iter().for_each(|&id| entangled.extend(graph[id].children()))
                            }
                            None => entangled.push(branch),
                        }
                    }
                }
            }
        }
        self.shared.add_all(&graph.reach(&combined, Node::appliers));
        self.shared.add_all(&graph.reach(&entangled, Node::subschemas));
    }

    fn close(&mut self, root: NodeId, roles: &[Role]) {
        let graph = self.graph;
        let tests =
            |it: &Node| it.not.or(it.condition).or(it.contains).or(it.property_names).is_some();
        let untested =
            graph.each(&self.nodes).any(tests).then(|| graph.reach(&[root], Node::describers));
        let applied = untested.as_ref().unwrap_or(&self.nodes);
        let closers = graph.leading_to(applied, Node::appliers, &|id| graph[id].closes);
        let is_left_open = |id: &NodeId| self.shared.contains(id) && closers.contains(id);
        self.is_exact = self.shared.is_empty()
            || !is_left_open(&root)
                && !applied.iter().any(|&id| graph[id].children().iter().any(is_left_open));
        for (&id, role) in self.nodes.iter().zip(roles) {
            if self.shared.contains(&id) || !closers.contains(&id) {
                continue;
            }
            let is_delegated = *role == Role::Forwards
                && !graph[id].appliers().iter().any(|inner| self.shared.contains(inner));
            if !is_delegated {
                let (closed, is_exact) = self.keyword(id, role).unwrap_or((None, false));
                self.is_exact &= is_exact;
                if let Some(closed) = closed {
                    self.closed.insert(id, closed);
                }
            }
        }
    }

    /// How to close node `id`, if it can be, and whether that says all.
    fn keyword(&self, id: NodeId, role: &Role) -> Option<(Option<Closed>, bool)> {
        let (graph, applying) = (self.graph, self.applying(id)?);
        let conjuncts = graph.conjuncts(&[id]);
        if graph.each(&applying).any(Node::opens) || !graph.covers_keys(&[id]) {
            return Some((None, graph.each(&conjuncts).any(Node::opens)));
        }
        let (mut undeclared, sure) = (Vec::new(), NodeSet::of(&conjuncts));
        let mut is_exact = true;
        for &owner in &applying {
            for key in &graph[owner].required {
                if !self.declares(owner, key)? && !self.declares(id, key)? {
                    undeclared.push(key.clone());
                    is_exact &= sure.contains(&owner);
                }
            }
            // What an `if` looks at counts as evaluated, though the `if` does not declare it.
            for tested in graph[owner]
                .condition
                .map(|it| graph.reach(&[it], Node::evaluators))
                .unwrap_or_default()
            {
                self.spend(1)?;
                is_exact &= !graph[tested].opens();
                for (key, _) in &graph[tested].properties {
                    is_exact &= self.declares(id, key)?;
                }
            }
        }
        slim::sort(&mut undeclared);
        undeclared.dedup();
        let keyword =
            if *role == Role::Alone { "additionalProperties" } else { "unevaluatedProperties" };
        Some((Some(Closed { keyword, undeclared }), is_exact))
    }

    /// Whether `key` is a property whenever node `id` applies: its own, or of each branch of a union.
    fn declares(&self, id: NodeId, key: &str) -> Option<bool> {
        let node = &self.graph[id];
        if self.graph.property(id, key).is_some() {
            return Some(true);
        }
        self.spend(1)?;
        for &part in &node.all_of {
            if self.declares(part, key)? {
                return Some(true);
            }
        }
        for branches in [&node.any_of, &node.one_of].into_iter().filter(|it| !it.is_empty()) {
            if branches.iter().all(|&branch| self.declares(branch, key) == Some(true)) {
                return Some(true);
            }
        }
        Some(false)
    }

    fn role(&self, id: NodeId) -> Role {
        let (node, appliers) = (&self.graph[id], self.graph[id].appliers());
        if !appliers.iter().any(|inner| self.describing.contains(inner)) {
            return Role::Alone;
        }
        let is_silent = !speaks_of_keys(node) && node.children().is_empty();
        let one_at_a_time =
            |branches: &[NodeId]| appliers.len() == branches.len() && self.are_apart(branches);
        let is_single = node.all_of.len() == 1 && appliers.len() == 1;
        if is_silent && (is_single || one_at_a_time(&node.any_of) || one_at_a_time(&node.one_of)) {
            Role::Forwards
        } else {
            Role::Combines
        }
    }

    /// Whether no array or object matches two of `branches`.
    pub fn are_apart(&self, branches: &[NodeId]) -> bool {
        let containers = Kinds::OBJECT | Kinds::ARRAY;
        self.graph.all_disjoint_within(branches, containers, &mut self.budget.borrow_mut())
    }

    /// The subschemas of members and items that can meet another on one value.
    fn clashing_children(&self, id: NodeId) -> Option<Vec<NodeId>> {
        let graph = self.graph;
        let keyed = self.keyed.get_or_init(|| {
            graph.leading_to(&self.nodes, Node::subschemas, &|id| speaks_of_keys(&graph[id]))
        });
        // Each child with its owner, by its key if it has just one.
        let mut seen: HashMap<Option<&str>, Vec<(NodeId, NodeId)>> = HashMap::new();
        let mut clashing = Vec::new();
        for owner in self.applying(id)? {
            let node = &graph[owner];
            for (at, child) in node.children().into_iter().enumerate() {
                if !keyed.contains(&child) {
                    continue;
                }
                let key = node.properties.get(at).map(|(key, _)| key.as_str());
                let rivals: Vec<_> = match key {
                    Some(_) => [key, None].iter().filter_map(|key| seen.get(key)).collect_vec(),
                    None => seen.values().collect_vec(),
                };
                for &(other_owner, other) in rivals.into_iter().flatten() {
                    self.spend(8)?;
                    let is_together = || {
                        if owner == other_owner {
                            !node.pattern_properties.is_empty()
                        } else {
                            let budget = &mut self.budget.borrow_mut();
                            !graph.disjoint_within(&[owner], &[other_owner], Kinds::ALL, budget)
                        }
                    };
                    if graph.unwrapped(&[child]) != graph.unwrapped(&[other]) && is_together() {
                        clashing.extend([child, other]);
                    }
                }
                seen.entry(key).or_default().push((owner, child));
            }
        }
        Some(clashing)
    }

    /// The nodes whose `oneOf` may count fewer matches as printed, with the types that `properties` implies.
    pub fn miscounted(&self) -> NodeSet {
        let graph = self.graph;
        let counting = self.nodes.iter().copied().filter(|&id| !graph[id].one_of.is_empty());
        let counting = counting.collect_vec();
        if counting.is_empty() {
            return NodeSet::default();
        }
        let within = graph.reach(&counting, Node::subschemas);
        let implies = |id: NodeId| graph[id].implies_object;
        let implying = graph.leading_to(&within, Node::subschemas, &implies);
        let takes_others = |&id: &NodeId| graph.kinds(&[id]).without(Kinds::OBJECT) != Kinds::NONE;
        let untyped = within.into_iter().filter(takes_others).collect_vec();
        let narrowed = graph.leading_to(&untyped, Node::appliers, &implies);
        let differs = |&id: &NodeId| {
            let branches = &graph[id].one_of;
            branches.iter().any(|branch| narrowed.contains(branch))
                && graph.passing_kinds(&[id]) != Kinds::OBJECT
                || !self.are_apart(branches) && self.has_children_in(branches, &implying)
        };
        NodeSet::of(&counting.into_iter().filter(differs).collect_vec())
    }

    fn has_children_in(&self, branches: &[NodeId], set: &NodeSet) -> bool {
        let has_child =
            |id: &NodeId| self.graph[*id].children().iter().any(|child| set.contains(child));
        branches
            .iter()
            .any(|&branch| self.applying(branch).is_none_or(|all| all.iter().any(has_child)))
    }
}

fn speaks_of_keys(node: &Node) -> bool {
    node.closes || !node.properties.is_empty() || !node.required.is_empty() || node.opens()
}
