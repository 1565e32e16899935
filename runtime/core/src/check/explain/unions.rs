//! The walk through unions: collecting the nodes on a value, and the faults of unions that chose no branch.

use std::collections::HashSet;
use std::fmt::Write;

use super::select::UnresolvedUnion::{BadTag, Several, Undecided};
use super::select::{Selection, UnresolvedUnion, is_plausible, select};
use super::walk::{Parent, Visit, Walk, WalkError, Walked};
use super::wanted::{Literal, NO_VALUE, in_words, one_of};
use super::{Fault, advice};
use crate::check::{FaultKind, breaks_bounds, left_to};
use crate::json::quote::{Found, clip};
use crate::json::{Instance, Kinds, View, suggest};
use crate::schema::{Condition, Mode, Node, NodeId, Steps};
use crate::slim::Collect;

/// The most branches that one fault describes.
const DESCRIBED: usize = 6;

impl<'e> Walk<'e> {
    /// Extends the set with all that applies to the value in place.
    pub fn gather(&mut self, visit: &mut Visit<'e>) -> Walked {
        let (value, start) = (visit.value, visit.set.start);
        let (mut next, mut has_unions) = (start, false);
        loop {
            while let Some(&id) = self.evaluator.scratch.applied.get(next) {
                next += 1;
                let (node, mut tested) = (self.evaluator.node(id), None);
                if !node.applies_in_place() {
                    continue;
                }
                node.edges_by_union().try_for_each(|edge| -> Walked {
                    let (union, mode) = match edge.condition {
                        Condition::AnyOf => (&node.any_of, Mode::Strict),
                        Condition::OneOf => (&node.one_of, Mode::Plain),
                        Condition::If | Condition::Not => return Ok(()),
                        _ => {
                            let applies =
                                self.evaluator.applies(edge, value, Mode::Strict, &mut tested)?;
                            self.evaluator.apply(applies.then_some(edge.target), start);
                            return Ok(());
                        }
                    };
                    has_unions = true;
                    match self.choose(id, union, mode, value)? {
                        Ok(branch) => self.evaluator.apply(Some(branch), start),
                        Err(Several(branches)) if mode == Mode::Strict => {
                            for branch in branches {
                                self.evaluator.apply(Some(branch), start);
                            }
                        }
                        Err(Undecided(none, _)) if none.is_empty() => visit.wrong_type = true,
                        Err(open) => {
                            visit.possible.extend(self.graph.beneath(union));
                            visit.unions.push(open);
                        }
                    }
                    Ok(())
                })?;
            }
            visit.set.end = next;
            if !has_unions || !value.is_object() {
                return Ok(());
            }
            let Some(meant) = self.branch_for_stray_key(visit)? else { return Ok(()) };
            self.evaluator.apply(Some(meant), start);
        }
    }

    /// `mode` is how branches are counted, which is plainly in a `oneOf` alone.
    fn choose(
        &mut self,
        id: NodeId,
        union: &'e [NodeId],
        mode: Mode,
        value: Instance<'e>,
    ) -> Walked<Selection<'e>> {
        let graph = self.graph;
        let candidates = graph.candidates(id, union, value);
        if let &[only] = candidates
            && self.evaluator.matches(only, value, mode)?
        {
            return Ok(Ok(only));
        }
        self.evaluator.spend(union.len())?;
        // The usual nullable or typed union needs no matching: only one branch can apply.
        let kind = value.kind();
        let is_typed = |_, node: &Node| node.own_kinds(mode).overlaps(kind);
        let mut typed = union.iter().filter(|&&branch| graph.could(branch, &is_typed));
        if let (Some(&only), None) = (typed.next(), typed.next()) {
            return Ok(Ok(only));
        }
        let mut matched = Vec::new();
        for &branch in candidates {
            if self.evaluator.matches(branch, value, mode)? {
                matched.push(branch);
            }
        }
        if !matched.is_empty() {
            return Ok(if let [only] = matched[..] { Ok(only) } else { Err(Several(matched)) });
        }
        self.evaluator.spend_on_look_ups(graph.declared(&graph.beneath(union)).count(), value)?;
        Ok(select(graph, if candidates.len() == 1 { candidates } else { union }, value))
    }

    /// A failed branch that was evidently meant, since it declares a key that would be unknown.
    fn branch_for_stray_key(&mut self, visit: &Visit<'e>) -> Walked<Option<NodeId>> {
        let (graph, &Visit { value: object, ref set, .. }) = (self.graph, visit);
        let mut refused = self.leftovers(visit)?;
        refused.retain(|(rest, _)| graph[*rest].kinds == Kinds::NONE);
        let nodes = self.nodes(set);
        let closed = graph.is_closed(nodes);
        // The undeclared keys that closing or `unevaluatedProperties: false` refuses.
        let strays = object.members().filter(|(key, value)| {
            (closed || left_to(&refused, *value).next().is_some())
                && !graph.declares(nodes, key.text())
                && !graph.declares(&visit.possible, key.text())
        });
        let strays = strays.map(|(key, _)| key.text()).collect_vec();
        if strays.is_empty() {
            return Ok(None);
        }
        self.evaluator.spend_on_look_ups(graph.declared(&graph.beneath(nodes)).count(), object)?;
        let nodes = self.nodes(set);
        let takes_a_stray = |branch: NodeId| {
            let reach = graph.beneath(&[branch]);
            !graph.each(&reach).any(Node::opens)
                && strays.iter().any(|key| graph.declares(&reach, key))
        };
        for node in graph.each(nodes) {
            for (union, may_overlap) in [(&node.any_of, true), (&node.one_of, false)] {
                let selected = select(graph, union, object).ok();
                let is_meant = |branch| {
                    selected == Some(branch) || may_overlap && is_plausible(graph, branch, object)
                };
                let mut failed = union.iter().copied().filter(|branch| !nodes.contains(branch));
                if let Some(meant) = failed.find(|&it| is_meant(it) && takes_a_stray(it)) {
                    return Ok(Some(meant));
                }
            }
        }
        Ok(None)
    }

    pub fn report_union(&mut self, visit: &Visit<'e>, union: &UnresolvedUnion<'_>) -> Walked {
        let (graph, &Visit { value, ref set, .. }) = (self.graph, visit);
        let is_open = |&id: &NodeId| graph.could(id, &|_, node| node.values.is_none());
        let fault = match union {
            BadTag(key, branches) => {
                let reach = graph.beneath(branches);
                let tags = reach.iter().filter_map(|&id| graph.property(id, key)).collect_vec();
                match value.get(key) {
                    Some(tag) => self.not_listed(&tags, tag),
                    None => {
                        Fault::missing(value, key).expecting(one_of(self.listed(&tags), NO_VALUE))
                    }
                }
            }
            Undecided(branches, _) if value.is_container() && !self.is_trial => {
                let wanted = self.first_faults(branches, value)?;
                Fault::at(FaultKind::NoMatch, value).expecting(wanted).finding(Found(value))
            }
            Undecided(_, union) if !union.iter().any(is_open) => self.not_listed(union, value),
            Undecided(branches, _) => {
                let kind = if branches.iter().any(is_open) {
                    FaultKind::NoMatch
                } else {
                    FaultKind::NotInEnum
                };
                let wanted = match value.view() {
                    View::String(_) => self.described(visit, set),
                    _ => self.wanted(set).to_string(),
                };
                let fault = Fault::at(kind, value).expecting(wanted).finding(Found(value));
                fault.suggesting(self.nearest_listed(branches, value))
            }
            Several(branches) => {
                let mut wanted = String::from("only one of these:");
                for (&branch, number) in branches.iter().take(DESCRIBED).zip(1..) {
                    let _ = write!(wanted, " ({number}) {}", in_words(graph, branch));
                }
                let found = if branches.len() == 2 { "both" } else { "all of them" };
                Fault::at(FaultKind::Ambiguous, value)
                    .expecting(wanted)
                    .finding(format_args!("{} that is {found}", Found(value)))
            }
        };
        self.add(fault)
    }

    /// The values in the `enum`s under `nodes`.
    fn listed(&self, nodes: &[NodeId]) -> Vec<Literal<'e>> {
        let (graph, mut seen, mut steps) = (self.graph, HashSet::new(), Steps::new());
        let mut listed = Vec::new();
        for id in graph.beneath(nodes) {
            for value in graph[id].values.as_deref().unwrap_or_default() {
                if !breaks_bounds(graph, &[id], value, &mut steps) && seen.insert(value) {
                    listed.push(Literal(value));
                }
            }
        }
        listed
    }

    fn nearest_listed(&self, nodes: &[NodeId], value: Instance<'e>) -> Option<&'e str> {
        let View::String(text) = value.view() else { return None };
        let mut listed = self.listed(nodes).into_iter().filter_map(|it| it.0.as_str());
        suggest::nearest(text, &mut listed, &|_| true)
    }

    fn not_listed(&self, nodes: &[NodeId], value: Instance<'e>) -> Fault {
        let wanted = one_of(self.listed(nodes), NO_VALUE);
        let fault = Fault::at(FaultKind::NotInEnum, value).expecting(wanted);
        let each = nodes.iter().map(|&id| advice::for_type(self.graph, &[id], value));
        let is_taken = nodes.iter().any(|&id| self.graph.kinds(&[id]).overlaps(value.kind()));
        let advice = each.filter(|_| !is_taken).find(|it| !it.is_empty()).unwrap_or_default();
        fault.finding(Found(value)).suggesting(self.nearest_listed(nodes, value)).advising(advice)
    }

    /// What each branch wanted, with the first fault that it finds.
    fn first_faults(&mut self, branches: &[NodeId], value: Instance<'e>) -> Walked<String> {
        let mut wanted = String::from("one of these:");
        let room = 1100 / branches.len().min(DESCRIBED);
        for (&branch, number) in branches.iter().take(DESCRIBED).zip(1..) {
            let start = wanted.len();
            let _ = write!(wanted, " ({number}) {}", in_words(self.graph, branch));
            clip(&mut wanted, start + room / 2);
            if let Some(fault) = self.trial(branch, value)? {
                let _ = write!(wanted, " [{}]", fault.to_string().trim_end_matches('.'));
            }
            clip(&mut wanted, start + room);
        }
        if branches.len() > DESCRIBED {
            let _ = write!(wanted, " and {} more", branches.len() - DESCRIBED);
        }
        Ok(wanted)
    }

    fn trial(&mut self, branch: NodeId, value: Instance<'e>) -> Walked<Option<Fault>> {
        let (start, faults) = (self.top(), std::mem::take(&mut self.faults));
        self.is_trial = true;
        self.evaluator.apply(Some(branch), start);
        let walked = self.visit(start, value, Parent { unsure: true, ..Parent::default() });
        self.is_trial = false;
        let first = std::mem::replace(&mut self.faults, faults).pop();
        match walked {
            Err(WalkError::Limit(limit)) => Err(limit.into()),
            _ => Ok(first),
        }
    }
}
