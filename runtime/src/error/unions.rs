//! The walk through unions: gathering a value's set, and the faults of unions that chose no branch.

use std::fmt::Write;
use std::ops::Range;

use super::quote::{Found, clip};
use super::select::{Selection, is_plausible, select};
use super::walk::{Halt, Standing, Walk, Walked};
use super::wanted::{OneOf, Wanted};
use super::{Fault, FaultKind, suggest};
use crate::check::{Instance, Mode, View, own_kinds, rules_other_keys, unconditional};
use crate::json::Json;
use crate::rules::{Kinds, NodeId};

/// The most branches that one fault describes.
const DESCRIBED: usize = 6;

/// What gathering one value's set left open.
#[derive(Default)]
pub(super) struct Doubts<'e> {
    /// No branch of some union takes the value's type.
    pub wrong_type: bool,
    /// The set depends on an `if`.
    pub is_conditional: bool,
    /// The nodes under the unions that chose no branch.
    pub possible: Vec<NodeId>,
    unions: Vec<Doubt<'e>>,
}

enum Doubt<'e> {
    BadTag(&'e str, Vec<NodeId>),
    Undecided(Vec<NodeId>),
    /// The branches of a `oneOf` that all match.
    Several(Vec<NodeId>),
}

impl<'e> Walk<'e> {
    /// Extends the set that starts at `start` with all that applies to `value` in place.
    pub fn gather(&mut self, start: usize, value: Instance<'_>, doubts: &mut Doubts<'e>) -> Walked {
        let (mut next, mut has_unions) = (start, false);
        loop {
            while let Some(&id) = self.evaluator.memory.applied.get(next) {
                next += 1;
                let node = self.evaluator.node(id)?;
                unconditional(node, value).for_each(|part| self.evaluator.apply(Some(part), start));
                for (union, mode) in [(&node.any_of, Mode::Strict), (&node.one_of, Mode::Plain)] {
                    if !union.is_empty() {
                        has_unions = true;
                        self.choose(union, mode, start, value, doubts)?;
                    }
                }
                if let Some(condition) = node.condition {
                    doubts.is_conditional = true;
                    let holds = self.evaluator.matches(condition, value, Mode::Plain)?;
                    self.evaluator.apply(if holds { node.then } else { node.otherwise }, start);
                }
            }
            let meant = if has_unions {
                self.branch_for_stray_key(start..next, value, doubts)?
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
        union: &[NodeId],
        mode: Mode,
        start: usize,
        value: Instance<'_>,
        doubts: &mut Doubts<'e>,
    ) -> Walked {
        let rules = self.evaluator.rules;
        // The usual nullable or typed union needs no matching: only one branch can apply.
        let kind = value.kind();
        let mut typed = union.iter().filter(|&&branch| {
            rules.could(branch, &|_, node| own_kinds(node, mode).overlaps(kind))
        });
        if let (Some(&only), None) = (typed.next(), typed.next()) {
            self.evaluator.apply(Some(only), start);
            return Ok(());
        }
        let mut matched = Vec::new();
        for &branch in union {
            if self.evaluator.matches(branch, value, mode)? {
                matched.push(branch);
            }
        }
        let doubt = match matched.len() {
            0 => match select(rules, union, value) {
                Selection::Branch(branch) => {
                    self.evaluator.apply(Some(branch), start);
                    return Ok(());
                }
                Selection::WrongType => {
                    doubts.wrong_type = true;
                    return Ok(());
                }
                Selection::BadTag(key, branches) => Doubt::BadTag(key, branches),
                Selection::Undecided(branches) => Doubt::Undecided(branches),
            },
            2.. if mode == Mode::Plain => Doubt::Several(matched),
            _ => {
                matched.into_iter().for_each(|branch| self.evaluator.apply(Some(branch), start));
                return Ok(());
            }
        };
        doubts.possible.extend(rules.beneath(union));
        doubts.unions.push(doubt);
        Ok(())
    }

    /// A failed branch that was evidently meant, since it declares a key that would be unknown.
    fn branch_for_stray_key(
        &self,
        set: Range<usize>,
        object: Instance<'_>,
        doubts: &Doubts<'_>,
    ) -> Walked<Option<NodeId>> {
        let (rules, nodes) = (self.evaluator.rules, self.nodes(set));
        let is_stray =
            |key: &str| !rules.declares(nodes, key) && !rules.declares(&doubts.possible, key);
        if !object.members().any(|(key, _)| is_stray(key.text()))
            || !self.refuses_stray_keys(nodes)?
        {
            return Ok(None);
        }
        for &id in nodes {
            let node = self.evaluator.node(id)?;
            for (union, may_overlap) in [(&node.any_of, true), (&node.one_of, false)] {
                let meant = select(rules, union, object);
                for &branch in union.iter().filter(|branch| !nodes.contains(branch)) {
                    let is_meant = matches!(meant, Selection::Branch(meant) if meant == branch)
                        || may_overlap && is_plausible(rules, branch, object);
                    let reach = if is_meant { rules.beneath(&[branch]) } else { Vec::new() };
                    let mut keys = rules.declared(&reach).filter(|key| is_stray(key));
                    let is_exclusive = || rules.each(&reach).any(rules_other_keys);
                    if keys.any(|key| object.has(key)) && !is_exclusive() {
                        return Ok(Some(branch));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Whether closing or `unevaluatedProperties: false` is all that refuses undeclared keys.
    fn refuses_stray_keys(&self, nodes: &[NodeId]) -> Walked<bool> {
        let rules = self.evaluator.rules;
        let parts = rules.each(nodes);
        let has_own_rule = parts.clone().any(|node| {
            node.additional_properties.is_some() || !node.pattern_properties.is_empty()
        });
        let mut rest = parts.filter_map(|node| rules.get(node.unevaluated_properties?));
        Ok(self.evaluator.is_closed(nodes)?
            || !has_own_rule && rest.any(|node| node.kinds == Kinds::NONE))
    }

    pub fn report_doubts(
        &mut self,
        set: Range<usize>,
        value: Instance<'_>,
        doubts: &Doubts<'_>,
    ) -> Walked {
        let rules = self.evaluator.rules;
        for doubt in &doubts.unions {
            let fault = match doubt {
                Doubt::BadTag(key, branches) => {
                    let reach = rules.beneath(branches);
                    let tags: Vec<_> =
                        reach.iter().filter_map(|&id| rules.property(id, key)).collect();
                    match value.get(key) {
                        Some(tag) => self.not_listed(&tags, tag),
                        None => Fault::missing(value, key).expecting(self.listed(&tags)),
                    }
                }
                Doubt::Undecided(branches) if value.is_container() && !self.is_trial => {
                    let wanted = self.first_faults(set.clone(), branches, value)?;
                    Fault::at(FaultKind::NoMatch, value).expecting(wanted)
                }
                Doubt::Undecided(branches) => {
                    let is_open = |&id: &NodeId| rules.could(id, &|_, node| node.values.is_none());
                    if branches.iter().any(is_open) {
                        let fault = Fault::at(FaultKind::NoMatch, value)
                            .expecting(self.wanted(set.clone()));
                        fault.finding(Found(value)).suggesting(self.nearest_listed(branches, value))
                    } else {
                        self.not_listed(branches, value)
                    }
                }
                Doubt::Several(branches) => {
                    let mut wanted = String::from("only one of these:");
                    for (branch, number) in branches.iter().take(DESCRIBED).zip(1..) {
                        let _ = write!(wanted, " ({number}) {}", Wanted::new(rules, &[*branch]));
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
        let rules = self.evaluator.rules;
        let lists =
            rules.beneath(nodes).into_iter().filter_map(|id| rules.get(id)?.values.as_ref());
        let mut seen = std::collections::HashSet::<&Json>::new();
        OneOf(lists.flatten().filter(|value| seen.insert(value)).collect())
    }

    fn nearest_listed(&self, nodes: &[NodeId], value: Instance<'_>) -> Option<&'e str> {
        let View::String(text) = value.view() else { return None };
        suggest::nearest(text, self.listed(nodes).0.into_iter().filter_map(Json::as_str))
    }

    fn not_listed(&self, nodes: &[NodeId], value: Instance<'_>) -> Fault {
        let fault = Fault::at(FaultKind::NotInEnum, value).expecting(self.listed(nodes));
        fault.finding(Found(value)).suggesting(self.nearest_listed(nodes, value))
    }

    /// What each branch wanted, with the first fault that it finds.
    fn first_faults(
        &mut self,
        set: Range<usize>,
        branches: &[NodeId],
        value: Instance<'_>,
    ) -> Walked<String> {
        let mut wanted = String::from("one of these forms:");
        let room = 1100 / branches.len().min(DESCRIBED);
        for (&branch, number) in branches.iter().take(DESCRIBED).zip(1..) {
            let start = wanted.len();
            let _ = write!(wanted, " ({number}) {}", Wanted::new(self.evaluator.rules, &[branch]));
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
        let walked = self.visit(start, value, Standing { optional: false, unsure: true });
        self.is_trial = false;
        let first = std::mem::replace(&mut self.faults, faults).pop();
        match walked {
            Err(Halt::Limit(limit)) => Err(limit.into()),
            _ => Ok(first),
        }
    }
}
