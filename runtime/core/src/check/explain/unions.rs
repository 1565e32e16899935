//! The walk through unions: collecting the nodes on a value, and the faults of unions that chose no branch.

use std::fmt::Write;
use std::ops::Range;

use super::select::{Selection, is_plausible, select};
use super::unresolved::{UnresolvedUnion, UnresolvedUnions};
use super::walk::{Parent, Walk, WalkError, Walked};
use super::wanted::{OneOf, Wanted};
use super::{Fault, advice};
use crate::check::FaultKind;

use crate::check::breaks_bounds;
use crate::json::quote::{Found, clip};
use crate::json::{Instance, Json, Kinds, View, suggest};
use crate::schema::{Condition, Mode, Node, NodeId, Steps};

/// The most branches that one fault describes.
const DESCRIBED: usize = 6;

impl<'e> Walk<'e> {
    /// Extends the set that starts at `start` with all that applies to `value` in place.
    pub fn gather(
        &mut self,
        start: usize,
        value: Instance<'_>,
        unresolved: &mut UnresolvedUnions<'e>,
    ) -> Walked {
        let (mut next, mut has_unions) = (start, false);
        loop {
            while let Some(&id) = self.evaluator.scratch.applied.get(next) {
                next += 1;
                if !self.evaluator.node(id).applies_in_place() {
                    continue;
                }
                let (node, mut tested) = (self.evaluator.node(id), None);
                node.edges_by_union().try_for_each(|edge| -> Walked {
                    match edge.condition {
                        Condition::AnyOf => {
                            self.choose((id, &node.any_of), Mode::Strict, start, value, unresolved)?
                        }
                        Condition::OneOf => {
                            self.choose((id, &node.one_of), Mode::Plain, start, value, unresolved)?
                        }
                        Condition::If => unresolved.is_conditional = true,
                        Condition::Always
                        | Condition::Has(_)
                        | Condition::Then(_)
                        | Condition::Else(_) => {
                            let applies =
                                self.evaluator.applies(edge, value, Mode::Strict, &mut tested)?;
                            self.evaluator.apply(applies.then_some(edge.target), start);
                        }
                        Condition::Not => {}
                    }
                    has_unions |= matches!(edge.condition, Condition::AnyOf | Condition::OneOf);
                    Ok(())
                })?;
            }
            let meant = if has_unions {
                self.branch_for_stray_key(start..next, value, unresolved)?
            } else {
                None
            };
            if meant.is_none() {
                return Ok(());
            }
            self.evaluator.apply(meant, start);
        }
    }

    /// `mode` is how branches are counted, which is plainly in a `oneOf` alone.
    fn choose(
        &mut self,
        (id, union): (NodeId, &'e [NodeId]),
        mode: Mode,
        start: usize,
        value: Instance<'_>,
        unresolved: &mut UnresolvedUnions<'e>,
    ) -> Walked {
        let graph = self.evaluator.graph;
        let candidates = graph.candidates(id, union, value);
        if let &[only] = candidates
            && self.evaluator.matches(only, value, mode)?
        {
            self.evaluator.apply(Some(only), start);
            return Ok(());
        }
        self.evaluator.spend(union.len())?;
        // The usual nullable or typed union needs no matching: only one branch can apply.
        let kind = value.kind();
        let mut typed = union
            .iter()
            .filter(|&&branch| graph.could(branch, &|_, node| node.own_kinds(mode).overlaps(kind)));
        if let (Some(&only), None) = (typed.next(), typed.next()) {
            self.evaluator.apply(Some(only), start);
            return Ok(());
        }
        let mut matched = Vec::new();
        for &branch in candidates {
            if self.evaluator.matches(branch, value, mode)? {
                matched.push(branch);
            }
        }
        if matched.is_empty() {
            self.evaluator
                .spend_on_look_ups(graph.declared(&graph.beneath(union)).count(), value)?;
        }
        let choice = match matched.len() {
            0 => match select(graph, if candidates.len() == 1 { candidates } else { union }, value)
            {
                Selection::Branch(branch) => {
                    self.evaluator.apply(Some(branch), start);
                    return Ok(());
                }
                Selection::WrongType => {
                    unresolved.wrong_type = true;
                    return Ok(());
                }
                Selection::BadTag(key, branches) => UnresolvedUnion::BadTag(key, branches),
                Selection::Undecided(branches) => UnresolvedUnion::Undecided(branches, union),
            },
            2.. if mode == Mode::Plain => UnresolvedUnion::Several(matched),
            _ => {
                matched.into_iter().for_each(|branch| self.evaluator.apply(Some(branch), start));
                return Ok(());
            }
        };
        unresolved.possible.extend(graph.beneath(union));
        unresolved.unions.push(choice);
        Ok(())
    }

    /// A failed branch that was evidently meant, since it declares a key that would be unknown.
    fn branch_for_stray_key(
        &mut self,
        set: Range<usize>,
        object: Instance<'_>,
        unresolved: &UnresolvedUnions<'_>,
    ) -> Walked<Option<NodeId>> {
        let strays = self.stray_keys(set.clone(), object, unresolved)?;
        if strays.is_empty() {
            return Ok(None);
        }
        let graph = self.evaluator.graph;
        self.evaluator.spend_on_look_ups(
            graph.declared(&graph.beneath(self.nodes(set.clone()))).count(),
            object,
        )?;
        let nodes = self.nodes(set);
        let takes_a_stray = |branch: NodeId| {
            let reach = graph.beneath(&[branch]);
            !graph.each(&reach).any(Node::opens)
                && strays.iter().any(|key| graph.declares(&reach, key))
        };
        for node in graph.each(nodes) {
            for (union, may_overlap) in [(&node.any_of, true), (&node.one_of, false)] {
                let selection = select(graph, union, object);
                let is_meant = |branch| {
                    matches!(selection, Selection::Branch(selected) if selected == branch)
                        || may_overlap && is_plausible(graph, branch, object)
                };
                let mut failed = union.iter().copied().filter(|branch| !nodes.contains(branch));
                if let Some(meant) =
                    failed.find(|&branch| is_meant(branch) && takes_a_stray(branch))
                {
                    return Ok(Some(meant));
                }
            }
        }
        Ok(None)
    }

    /// The undeclared keys that closing or `unevaluatedProperties: false` refuses.
    fn stray_keys<'t>(
        &mut self,
        set: Range<usize>,
        object: Instance<'t>,
        unresolved: &UnresolvedUnions<'_>,
    ) -> Walked<Vec<&'t str>> {
        if !object.is_object() {
            return Ok(Vec::new());
        }
        let graph = self.evaluator.graph;
        let mut refused = self.leftovers(set.clone(), object, unresolved)?;
        refused.retain(|(rest, _)| graph[*rest].kinds == Kinds::NONE);
        let nodes = self.nodes(set);
        let closed = graph.is_closed(nodes);
        let strays = object.members().filter(|(key, value)| {
            let is_left = |left: &[Instance<'_>]| {
                left.binary_search_by_key(&value.index, |left| left.index).is_ok()
            };
            (closed || refused.iter().any(|(_, left)| is_left(left)))
                && !graph.declares(nodes, key.text())
                && !graph.declares(&unresolved.possible, key.text())
        });
        Ok(strays.map(|(key, _)| key.text()).collect())
    }

    pub fn report_unions(
        &mut self,
        set: Range<usize>,
        value: Instance<'_>,
        unresolved: &UnresolvedUnions<'_>,
        parent: Parent,
    ) -> Walked {
        let graph = self.evaluator.graph;
        for choice in &unresolved.unions {
            let fault = match choice {
                UnresolvedUnion::BadTag(key, branches) => {
                    let reach = graph.beneath(branches);
                    let tags: Vec<_> =
                        reach.iter().filter_map(|&id| graph.property(id, key)).collect();
                    match value.get(key) {
                        Some(tag) => self.not_listed(&tags, tag),
                        None => Fault::missing(value, key).expecting(self.listed(&tags)),
                    }
                }
                UnresolvedUnion::Undecided(branches, _)
                    if value.is_container() && !self.is_trial =>
                {
                    let wanted = self.first_faults(set.clone(), branches, value)?;
                    Fault::at(FaultKind::NoMatch, value).expecting(wanted).finding(Found(value))
                }
                UnresolvedUnion::Undecided(branches, union) => {
                    let is_open = |&id: &NodeId| graph.could(id, &|_, node| node.values.is_none());
                    if union.iter().any(is_open) {
                        let kind = if branches.iter().any(is_open) {
                            FaultKind::NoMatch
                        } else {
                            FaultKind::NotInEnum
                        };
                        let (fault, wanted) = (Fault::at(kind, value), self.wanted(set.clone()));
                        let fault = match value.view() {
                            View::String(_) => {
                                fault.expecting(self.described(wanted, set.clone(), parent))
                            }
                            _ => fault.expecting(wanted),
                        };
                        fault.finding(Found(value)).suggesting(self.nearest_listed(branches, value))
                    } else {
                        self.not_listed(union, value)
                    }
                }
                UnresolvedUnion::Several(branches) => {
                    let mut wanted = String::from("only one of these:");
                    for (branch, number) in branches.iter().take(DESCRIBED).zip(1..) {
                        let _ = write!(wanted, " ({number}) {}", Wanted::new(graph, &[*branch]));
                    }
                    let found = if branches.len() == 2 { "both" } else { "all of them" };
                    Fault::at(FaultKind::Ambiguous, value)
                        .expecting(wanted)
                        .finding(format_args!("{} that is {found}", Found(value)))
                }
            };
            self.add(fault)?;
        }
        Ok(())
    }

    /// The values in the `enum`s under `nodes`.
    fn listed(&self, nodes: &[NodeId]) -> OneOf<'e> {
        let graph = self.evaluator.graph;
        let (mut seen, mut steps) = (std::collections::HashSet::<&Json>::new(), Steps::new());
        let mut listed = Vec::new();
        for id in graph.beneath(nodes) {
            let values = graph[id].values.iter().flatten();
            listed.extend(
                values.filter(|it| !breaks_bounds(graph, &[id], it, &mut steps) && seen.insert(it)),
            );
        }
        OneOf(listed)
    }

    fn nearest_listed(&self, nodes: &[NodeId], value: Instance<'_>) -> Option<&'e str> {
        let View::String(text) = value.view() else { return None };
        let mut listed = self.listed(nodes).0.into_iter().filter_map(Json::as_str);
        suggest::nearest(text, &mut listed, &|_| true)
    }

    fn not_listed(&self, nodes: &[NodeId], value: Instance<'_>) -> Fault {
        let fault = Fault::at(FaultKind::NotInEnum, value).expecting(self.listed(nodes));
        let each = nodes.iter().map(|&id| advice::for_type(self.evaluator.graph, &[id], value));
        let is_taken =
            nodes.iter().any(|&id| self.evaluator.graph.kinds(&[id]).overlaps(value.kind()));
        let advice = each.filter(|_| !is_taken).find(|it| !it.is_empty()).unwrap_or_default();
        fault.finding(Found(value)).suggesting(self.nearest_listed(nodes, value)).advising(advice)
    }

    /// What each branch wanted, with the first fault that it finds.
    fn first_faults(
        &mut self,
        set: Range<usize>,
        branches: &[NodeId],
        value: Instance<'_>,
    ) -> Walked<String> {
        let mut wanted = String::from("one of these:");
        let room = 1100 / branches.len().min(DESCRIBED);
        for (&branch, number) in branches.iter().take(DESCRIBED).zip(1..) {
            let start = wanted.len();
            let _ = write!(wanted, " ({number}) {}", Wanted::new(self.evaluator.graph, &[branch]));
            clip(&mut wanted, start + room / 2);
            if let Some(fault) = self.trial(set.end, branch, value)? {
                let _ = write!(wanted, " [{}]", fault.to_string().trim_end_matches('.'));
            }
            clip(&mut wanted, start + room);
        }
        if branches.len() > DESCRIBED {
            let _ = write!(wanted, " and {} more", branches.len() - DESCRIBED);
        }
        Ok(wanted)
    }

    fn trial(
        &mut self,
        start: usize,
        branch: NodeId,
        value: Instance<'_>,
    ) -> Walked<Option<Fault>> {
        let faults = std::mem::take(&mut self.faults);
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
