//! The walk through an object: unknown, missing and misspelt keys.

use std::collections::HashSet;
use std::fmt::Write;
use std::ops::Range;

use super::Fault;
use super::unresolved::UnresolvedUnions;
use super::walk::{Parent, Walk, Walked};
use super::wanted::Wanted;
use crate::check::mistakes::WRAPPERS;
use crate::check::{FaultKind, missing_keys};
use crate::json::quote::{Escaped, Name, Quoted, write_list};
use crate::json::{Instance, Kinds, suggest};
use crate::schema::{Child, Mode, Node, NodeId};

/// A required key that is absent, and the key that calls for it, if one does.
type Missing<'e> = (&'e str, Option<&'e str>);

/// How many of an open object's keys are tried as misspellings of a missing one.
const TRIED: usize = 64;

impl<'e> Walk<'e> {
    pub fn inspect_members(
        &mut self,
        set: Range<usize>,
        object: Instance<'_>,
        unresolved: &UnresolvedUnions<'_>,
        parent: Parent,
    ) -> Walked {
        let graph = self.evaluator.graph;
        let plain = self.plain(set.clone()).filter(|_| unresolved.possible.is_empty());
        let visited = plain.map_or(Ok(Some(0)), |id| self.visit_properties(id, object, parent))?;
        let Some(visited) = visited else { return Ok(()) };
        let mut missing: Vec<Missing<'e>> = Vec::new();
        for position in set.clone() {
            let node = self.evaluator.node(self.evaluator.scratch.applied[position]);
            self.evaluator.spend_on_required(node, object)?;
            missing.extend(missing_keys(node, object));
        }
        self.evaluator.spend(object.len().saturating_mul(unresolved.possible.len()) / 4)?;
        let may_be_open = graph.each(&unresolved.possible).any(Node::opens);
        let closed = !parent.unsure && !may_be_open && graph.is_closed(self.nodes(set.clone()));
        let leftovers = self.leftovers(set.clone(), object, unresolved)?;
        for (key, value) in object.members().skip(visited) {
            let name = key.text();
            if let Some(child) =
                plain.and_then(|id| graph.property(id, name)).filter(|_| !value.is_null())
            {
                self.visit_under(
                    child,
                    value,
                    Parent { unsure: parent.unsure, ..Parent::default() },
                )?;
                continue;
            }
            self.evaluator.push_set(set.clone(), Child::Member(name), value, &leftovers)?;
            let unsure = graph.declares(&unresolved.possible, name);
            let refused =
                graph.each(self.nodes(set.end..self.top())).any(|node| node.kinds == Kinds::NONE);
            if (refused || closed && !unsure) && !graph.declares(self.nodes(set.clone()), name) {
                self.evaluator.scratch.applied.truncate(set.end);
                self.report_unknown(set.clone(), object, key, unresolved, &mut missing)?;
                continue;
            }
            self.report_name(set.clone(), key)?;
            let is_needed = |&id: &NodeId| {
                let mut dependent = graph[id].dependent_required.iter().take(TRIED);
                graph.requires(id, name)
                    || dependent.any(|(cause, keys)| {
                        keys.iter().take(TRIED).any(|key| key == name) && object.has(cause)
                    })
            };
            let optional = value.is_null() && !self.nodes(set.clone()).iter().any(is_needed);
            let unsure = unsure || may_be_open || parent.unsure;
            self.visit(set.end, value, Parent { optional, unsure, lists: None })?;
        }
        missing
            .into_iter()
            .try_for_each(|missing| self.report_missing(set.clone(), object, missing))
    }

    /// Visits the members for as long as they are properties of the plain node `id` and not null. Gives
    /// how many that was, unless it was all of them and none is missing.
    fn visit_properties(
        &mut self,
        id: NodeId,
        object: Instance<'_>,
        parent: Parent,
    ) -> Walked<Option<usize>> {
        let graph = self.evaluator.graph;
        let (properties, is_required) = (&graph[id].properties, &graph.info(id).is_required);
        let (mut next, mut required) = (0, 0);
        for (visited, (key, value)) in object.members().enumerate() {
            let is_key = |(name, _): &(String, NodeId)| name == key.text();
            let in_order = properties.get(next).is_some_and(is_key).then_some(next);
            let position = in_order.or_else(|| graph.position(id, key.text()));
            let Some(position) = position.filter(|_| !value.is_null()) else {
                return Ok(Some(visited));
            };
            (next, required) = (position + 1, required + usize::from(is_required[position]));
            self.visit_under(
                properties[position].1,
                value,
                Parent { unsure: parent.unsure, ..Parent::default() },
            )?;
        }
        Ok((required < graph[id].required.len()).then_some(object.len()))
    }

    /// The fault under `propertyNames`.
    fn report_name(&mut self, set: Range<usize>, key: Instance<'_>) -> Walked {
        for position in set {
            let node = self.evaluator.node(self.evaluator.scratch.applied[position]);
            if let Some(names) = node.property_names
                && !self.evaluator.matches(names, key, Mode::Strict)?
            {
                let fault = Fault::at(FaultKind::InvalidKey, key)
                    .expecting(format_args!(
                        "a key that is {}",
                        Wanted::new(self.evaluator.graph, &[names])
                    ))
                    .finding(Quoted(key.text()));
                return self.add(fault);
            }
        }
        Ok(())
    }

    /// A key that stands for a `missing` one takes that off the list: they are one mistake.
    fn report_unknown(
        &mut self,
        set: Range<usize>,
        object: Instance<'_>,
        key: Instance<'_>,
        unresolved: &UnresolvedUnions<'_>,
        missing: &mut Vec<Missing<'e>>,
    ) -> Walked {
        let graph = self.evaluator.graph;
        let known = [self.nodes(set.clone()), &unresolved.possible].concat();
        self.evaluator.spend(graph.declared(&known).count().saturating_mul(known.len()) / 16)?;
        let allowed = |name: &str| {
            let mut children = known.iter().filter_map(|&id| graph.property(id, name));
            children.all(|child| graph[child].kinds != Kinds::NONE)
        };
        // A key that another branch declares is no typo.
        let is_elsewhere = || graph.declares(&graph.beneath(&known), key.text());
        let meant = suggest::nearest(key.text(), &mut graph.declared(&known), &|name| {
            allowed(name) && !object.has(name) && !is_elsewhere()
        });
        let mut fault = Fault::at(FaultKind::UnknownKey, key).finding(Quoted(key.text()));
        if object.index == 0 && WRAPPERS.contains(&key.text()) {
            fault = fault.advising("If it holds the arguments, send them at the top level.");
        }
        let fault = match meant {
            Some(name) => {
                missing.retain(|(key, _)| *key != name);
                let children = |nodes: &[NodeId]| -> Vec<_> {
                    nodes.iter().filter_map(|&id| graph.property(id, name)).collect()
                };
                let mut wanted = children(self.nodes(set));
                if wanted.is_empty() {
                    wanted.extend(children(&unresolved.possible).first());
                }
                fault.expecting(Wanted::new(graph, &wanted)).suggesting(meant)
            }
            None => fault.expecting(
                self.allowed_keys(&known, graph.declared(&known).filter(|name| allowed(name))),
            ),
        };
        self.add(fault)
    }

    fn allowed_keys<'k>(&self, nodes: &[NodeId], keys: impl Iterator<Item = &'k str>) -> String {
        let mut text = String::with_capacity(128);
        text.push_str("only ");
        let mut seen = HashSet::new();
        let _ = write_list(
            &mut text,
            keys.filter(|key| nodes.len() == 1 || seen.insert(*key)).map(Name),
            ", ",
        );
        for (pattern, _) in
            self.evaluator.graph.each(nodes).flat_map(|node| &node.pattern_properties).take(TRIED)
        {
            let lead = if text == "only " { "" } else { " or " };
            let _ = write!(text, "{lead}keys that match `{}`", Escaped(pattern.source(), 300));
        }
        if text == "only " { "no keys".to_owned() } else { text }
    }

    fn report_missing(
        &mut self,
        set: Range<usize>,
        object: Instance<'_>,
        (key, cause): Missing<'_>,
    ) -> Walked {
        let graph = self.evaluator.graph;
        self.evaluator.push_set(set.clone(), Child::Member(key), object, &Vec::new())?;
        let wanted = self.wanted(set.end..self.top());
        let mut fault = match cause {
            Some(cause) => Fault::missing(object, key)
                .expecting(format_args!("{wanted}, since {} is given", Name(cause))),
            None => Fault::missing(object, key).expecting(wanted),
        };
        // An open object takes a misspelt key as an extra member, so the fault stays here.
        let mut sent = object.members().take(TRIED).map(|(key, _)| key.text());
        if !graph.is_closed(self.nodes(set.clone()))
            && let Some(near) = suggest::nearest(key, &mut sent, &|name| {
                !graph.declares(self.nodes(set.clone()), name)
            })
        {
            fault = fault.finding(Quoted(near));
        }
        let wraps_it = |wrapper: &&str| {
            object.get(wrapper).is_some_and(|inner| inner.has(key))
                && !graph.declares(self.nodes(set.clone()), wrapper)
        };
        if object.index == 0 && WRAPPERS.iter().any(wraps_it) {
            fault = fault.advising("Send it at the top level, not inside another key.");
        }
        self.evaluator.scratch.applied.truncate(set.end);
        self.add(fault)
    }
}
