//! Closing and `unevaluated*`, whose meaning depends on which subschemas apply to the value.
//!
//! Each is expanded for one case of the search. An `Err` is a claim that the case must settle first.

use std::collections::HashSet;

use toolcast_core::json::Kinds;
use toolcast_core::schema::{Condition, Mode, Node, NodeId, Pattern};

use super::claim::{Claim, Term};
use super::facts::Case;
use super::meaning::unevaluated;
use super::solver::Solver;

/// Keys are told apart by each set of patterns that they may match, and items by each set of `contains`.
const MAX_TESTS: usize = 6;

/// An `unevaluated*` node, and the nodes that keep members or items from it.
struct Unevaluated {
    rest: NodeId,
    evaluators: Vec<NodeId>,
}

impl Solver<'_> {
    pub(super) fn closes(&mut self, mut nodes: Vec<NodeId>) -> Claim {
        nodes.iter_mut().for_each(|id| *id = self.pair.canonical[*id as usize]);
        if !nodes.iter().any(|id| self.closing.contains(id)) {
            return Claim::TRUE;
        }
        nodes.retain(|id| self.keyed.contains(id));
        nodes.sort_unstable();
        nodes.dedup();
        self.claims.add(Term::Closes(nodes))
    }

    /// The meaning of [`Term::Closes`].
    pub(super) fn closing(&mut self, nodes: &[NodeId], case: &mut Case) -> Result<Claim, Claim> {
        if !case.kind.overlaps(Kinds::ARRAY | Kinds::OBJECT) {
            return Ok(Claim::TRUE);
        }
        let (applied, mut rests) = (self.applied(nodes, case)?, Vec::new());
        for &id in &applied {
            let rest = unevaluated(&self.graph[id], case.kind).filter(|it| self.keyed.contains(it));
            if let Some(rest) = rest
                && let Some(evaluators) = self.evaluators(id, Mode::Strict, case)?
            {
                rests.push(Unevaluated { rest, evaluators });
            }
        }
        Ok(if case.kind == Kinds::ARRAY {
            self.items_close(&applied, &rests)
        } else {
            self.members_close(&applied, &rests)
        })
    }

    /// The meaning of [`Term::Unevaluated`].
    pub(super) fn unevaluated_match(
        &mut self,
        id: NodeId,
        mode: Mode,
        case: &mut Case,
    ) -> Result<Claim, Claim> {
        let graph = self.graph;
        let rest = unevaluated(&graph[id], case.kind).map(|rest| self.matches(rest, mode));
        let Some(rest) = rest.filter(|&rest| rest != Claim::TRUE) else { return Ok(Claim::TRUE) };
        let Some(evaluators) = self.evaluators(id, mode, case)? else { return Ok(Claim::TRUE) };
        let nodes: Vec<&Node> = graph.each(&evaluators).collect();
        Ok(if case.kind == Kinds::ARRAY {
            let from = nodes.iter().map(|node| node.prefix_items.len()).max().unwrap_or(0);
            let contained = self.is_contained(&evaluators);
            let item = self.claims.any([contained, rest]);
            self.claims.items_from(from, item)
        } else {
            let keys = !self.describes_key(&nodes);
            self.claims.members(keys, rest)
        })
    }

    fn applied(&mut self, nodes: &[NodeId], case: &mut Case) -> Result<Vec<NodeId>, Claim> {
        let graph = self.graph;
        let mut applied = graph.conjuncts(nodes);
        let (mut seen, mut next) = (HashSet::<NodeId>::from_iter(applied.clone()), 0);
        while let Some(&id) = applied.get(next) {
            next += 1;
            self.budget.charge(1 + graph[id].edges().count());
            for edge in graph[id].edges().filter(|edge| edge.condition != Condition::If) {
                let (when, part) = (self.applies(edge, Mode::Strict, case.kind), edge.target);
                let matters = edge.condition != Condition::Always && self.keyed.contains(&part);
                match matters.then(|| self.follows(when, case)) {
                    Some(Some(true)) => {
                        let conjuncts = graph.conjuncts(&[part]);
                        self.budget.charge(conjuncts.len());
                        applied.extend(conjuncts.into_iter().filter(|&id| seen.insert(id)));
                    }
                    Some(None) if self.may_change_closing(part, &applied) => return Err(when),
                    _ => {}
                }
            }
        }
        Ok(applied)
    }

    /// Most conditions only require keys that are declared anyway, and need no cases of their own.
    fn may_change_closing(&mut self, part: NodeId, applied: &[NodeId]) -> bool {
        if self.budget.spend(applied.len()).is_none() {
            return true;
        }
        let graph = self.graph;
        let is_open = graph.each(applied).any(Node::opens);
        let is_closed = graph.is_closed(applied);
        let nodes = graph.reach(&[part], Node::appliers);
        let keys: usize = nodes.len() + graph.declared(&nodes).count();
        self.budget.charge(keys * applied.len() / 4);
        nodes.iter().any(|&id| {
            let node = &graph[id];
            let is_neutral = || {
                !node.opens()
                    && (is_closed || !node.closes)
                    && graph.declared(&[id]).all(|key| graph.declares(applied, key))
            };
            node.children().iter().any(|id| self.keyed.contains(id)) || !(is_open || is_neutral())
        })
    }

    /// The nodes whose annotations reach `root`, or `None` if one of them evaluates everything.
    fn evaluators(
        &mut self,
        root: NodeId,
        mode: Mode,
        case: &mut Case,
    ) -> Result<Option<Vec<NodeId>>, Claim> {
        let graph = self.graph;
        let (mut found, mut seen, mut next) = (vec![(root, mode)], HashSet::new(), 0);
        while let Some(&(id, mode)) = found.get(next) {
            let node = &graph[id];
            let rest =
                if case.kind == Kinds::ARRAY { node.items } else { node.additional_properties };
            if rest.is_some() || (next > 0 && unevaluated(node, case.kind).is_some()) {
                return Ok(None);
            }
            next += 1;
            self.budget.charge(1 + node.edges().count());
            for edge in node.edges() {
                let (when, part) = (self.applies(edge, mode, case.kind), edge.target);
                let mode = if edge.condition == Condition::If { Mode::Plain } else { mode };
                match self.follows(when, case) {
                    Some(true) if seen.insert((part, mode)) => found.push((part, mode)),
                    None if self.may_evaluate(part) => return Err(when),
                    _ => {}
                }
            }
        }
        Ok(Some(found.into_iter().map(|(id, _)| id).collect()))
    }

    fn may_evaluate(&mut self, part: NodeId) -> bool {
        let nodes = self.graph.reach(&[part], Node::evaluators);
        let evaluates = |node: &Node| node.contains.is_some() || !node.children().is_empty();
        self.budget.spend(nodes.len()).is_none() || self.graph.each(&nodes).any(evaluates)
    }

    /// Of an item: that it counts towards the `contains` of one of `nodes`.
    fn is_contained(&mut self, nodes: &[NodeId]) -> Claim {
        let wanted = self.graph.each(nodes).filter_map(|node| node.contains);
        self.some_branch(&Vec::from_iter(wanted), Mode::Plain)
    }

    fn items_close(&mut self, applied: &[NodeId], rests: &[Unevaluated]) -> Claim {
        let (graph, deciding) = (self.graph, deciding(applied, rests));
        let prefix = graph.each(&deciding).map(|node| node.prefix_items.len()).max().unwrap_or(0);
        if self.budget.spend((1 + prefix) * deciding.len()).is_none() || rests.len() > MAX_TESTS {
            return self.claims.add(Term::Opaque(applied.to_vec()));
        }
        let mut parts = Vec::new();
        for position in 0..=prefix {
            let on_item = |nodes: &[NodeId]| -> Vec<NodeId> {
                nodes.iter().filter_map(|&id| graph.item(id, position)).collect()
            };
            let open: Vec<_> =
                rests.iter().filter(|it| on_item(&it.evaluators).is_empty()).collect();

            let item = self.item_closes(on_item(applied), &open);
            parts.push(if position < prefix {
                self.claims.item(position, item)
            } else {
                self.claims.items_from(position, item)
            });
        }
        self.claims.all(parts)
    }

    fn item_closes(&mut self, nodes: Vec<NodeId>, rests: &[&Unevaluated]) -> Claim {
        let Some((first, others)) = rests.split_first() else { return self.closes(nodes) };
        let left_over = self.item_closes([&nodes[..], &[first.rest]].concat(), others);
        let (when, evaluated) =
            (self.is_contained(&first.evaluators), self.item_closes(nodes, others));
        self.claims.either(when, evaluated, left_over)
    }

    fn members_close(&mut self, applied: &[NodeId], rests: &[Unevaluated]) -> Claim {
        let (graph, deciding) = (self.graph, deciding(applied, rests));
        let mut parts = Vec::new();
        if graph.is_closed(applied) {
            self.budget.charge(graph.each(applied).map(|node| node.required.len()).sum());
            let keys = !self.claims.named(graph.declared(applied));
            parts.push(self.claims.members(keys, Claim::FALSE));
        }
        let properties = graph.each(&deciding).flat_map(|node| &node.properties);
        let names: Vec<&str> = properties.map(|(key, _)| key.as_str()).collect();
        for name in &names {
            if self.budget.spend(deciding.len()).is_none() {
                return self.claims.add(Term::Opaque(applied.to_vec()));
            }
            let nodes = on_member(applied, rests, |nodes| graph.member_nodes(nodes, name));
            let value = self.closes(nodes);
            parts.push(self.claims.member(name, value));
        }
        parts.push(self.unnamed_members_close(applied, rests, &names));
        self.claims.all(parts)
    }

    fn unnamed_members_close(
        &mut self,
        applied: &[NodeId],
        rests: &[Unevaluated],
        names: &[&str],
    ) -> Claim {
        let (graph, deciding) = (self.graph, deciding(applied, rests));
        let unnamed = |node: &Node| node.children().split_off(node.properties.len());
        if !graph.each(applied).flat_map(unnamed).any(|id| self.closing.contains(&id)) {
            return Claim::TRUE;
        }
        let mut patterns: Vec<&Pattern> = Vec::new();
        for (pattern, _) in graph.each(&deciding).flat_map(|node| &node.pattern_properties) {
            patterns.extend((!patterns.contains(&pattern)).then_some(pattern));
            if patterns.len() > MAX_TESTS {
                return self.claims.add(Term::Opaque(applied.to_vec()));
            }
        }
        let undeclared = "_".repeat(1 + names.iter().map(|name| name.len()).max().unwrap_or(0));
        let (is_unnamed, mut parts) = (!self.claims.named(names.iter().copied()), Vec::new());
        self.budget.charge(deciding.len() << patterns.len());
        for matching in 0..1_u32 << patterns.len() {
            let at = |pattern: &Pattern| patterns.iter().position(|it| *it == pattern);
            let finds = |pattern: &Pattern| at(pattern).is_some_and(|at| matching >> at & 1 == 1);
            let step = |nodes: &[NodeId]| graph.member_by(nodes, &undeclared, &|it, _| finds(it));
            let nodes = on_member(applied, rests, step);
            let mut keys = vec![is_unnamed];
            keys.extend(patterns.iter().map(|it| self.claims.pattern(it).signed(finds(it))));
            let (keys, values) = (self.claims.all(keys), self.closes(nodes));
            parts.push(self.claims.members(keys, values));
        }
        self.claims.all(parts)
    }
}

/// All the nodes that decide which nodes apply to a child.
fn deciding(applied: &[NodeId], rests: &[Unevaluated]) -> Vec<NodeId> {
    applied.iter().chain(rests.iter().flat_map(|it| &it.evaluators)).copied().collect()
}

/// The nodes on one member, for which `step` gives those that some nodes put on it.
fn on_member(
    applied: &[NodeId],
    rests: &[Unevaluated],
    step: impl Fn(&[NodeId]) -> Vec<NodeId>,
) -> Vec<NodeId> {
    let mut nodes = step(applied);
    nodes.extend(rests.iter().filter(|it| step(&it.evaluators).is_empty()).map(|it| it.rest));
    nodes
}
