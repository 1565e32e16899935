//! The walk through an object: unknown, missing and misspelt keys.

use std::collections::HashSet;
use std::fmt::Write;

use super::Fault;
use super::walk::{Parent, Visit, Walk, Walked};
use super::wanted::{Wanted, in_words};
use crate::check::mistakes::{WRAPPERS, may_respell};
use crate::check::{FaultKind, missing_keys};
use crate::json::quote::{Escaped, Name, Quoted, write_list};
use crate::json::{Instance, Kinds, suggest};
use crate::schema::{Child, Mode, Node, NodeId, Property};
use crate::slim::Collect;

/// How many of an open object's keys are tried as misspellings of a missing one.
const TRIED: usize = 64;

impl<'e> Walk<'e> {
    pub fn inspect_members(&mut self, visit: &Visit<'e>) -> Walked {
        let (graph, &Visit { value: object, parent, ref set, .. }) = (self.graph, visit);
        let plain = self.plain(set).filter(|_| visit.possible.is_empty());
        self.evaluator.spend(object.len().saturating_mul(visit.possible.len()) / 4)?;
        let leftovers = if plain.is_some() { Vec::new() } else { self.leftovers(visit)? };
        let may_be_open = parent.unsure || graph.each(&visit.possible).any(Node::opens);
        let (mut declared, mut required, mut misspelt) = (0, 0, Vec::new());
        let needed = plain.map_or(0, |id| graph.info(id).properties.required as usize);
        for (key, value) in object.members() {
            let is_accepted = self.is_accepted(value);
            // With no required key left to find, there is nothing to learn from what the decoder has accepted.
            if is_accepted && required == needed {
                continue;
            }
            let name = key.text();
            // Most members are properties of a plain node.
            if let Some((_, Property { node, is_required, .. })) =
                plain.and_then(|id| graph.plain_property(id, name))
            {
                (declared, required) = (declared + 1, required + usize::from(is_required));
                if !is_accepted {
                    let optional = value.is_null() && !is_required;
                    let parent = Parent { optional, unsure: parent.unsure, lists: None };
                    self.visit_under(node, value, parent)?;
                }
                continue;
            }
            if is_accepted {
                continue;
            }
            self.evaluator.push_set(set.clone(), Child::Member(name), value, &leftovers)?;
            let unsure = may_be_open || graph.declares(&visit.possible, name);
            let refused = !unsure && graph.is_closed(self.nodes(set))
                || graph.each(self.nodes(&(set.end..self.top()))).any(|it| it.kinds == Kinds::NONE);
            if refused && (plain.is_some() || !graph.declares(self.nodes(set), name)) {
                self.evaluator.scratch.applied.truncate(set.end);
                let is_beyond = self.limits.defers_repairable
                    && plain.is_some_and(|id| !may_respell(name, &mut graph.declared(&[id])));
                if plain.is_some() && !is_beyond {
                    self.defer()?;
                }
                misspelt.extend(self.report_unknown(visit, key)?);
                self.beyond_repair += usize::from(is_beyond);
                continue;
            }
            self.report_name(visit, key)?;
            let is_needed = |&id: &NodeId| {
                let mut dependent = graph[id].dependent_required.iter().take(TRIED);
                graph.requires(id, name)
                    || dependent.any(|(cause, keys)| {
                        keys.iter().take(TRIED).any(|key| key == name) && object.has(cause)
                    })
            };
            let optional = value.is_null() && !self.nodes(set).iter().any(is_needed);
            self.visit(set.end, value, Parent { optional, unsure, lists: None })?;
        }
        if plain.is_some() && required == needed {
            return Ok(());
        }
        let before = self.faults.len();
        for position in set.clone() {
            let node = &graph[self.evaluator.scratch.applied[position]];
            self.evaluator.spend_on_required(node, object)?;
            // A misspelt key and the one that it stands for are one mistake.
            for (key, cause) in missing_keys(node, object) {
                if !misspelt.contains(&key) {
                    self.report_missing(visit, key, cause)?;
                }
            }
        }
        // Only another key could be respelt as a missing one.
        if plain.is_some() && declared == object.len() {
            self.beyond_repair += self.faults.len() - before;
        }
        Ok(())
    }

    /// The fault under `propertyNames`.
    #[inline(never)]
    fn report_name(&mut self, visit: &Visit<'e>, key: Instance<'e>) -> Walked {
        for position in visit.set.clone() {
            let node = self.evaluator.node(self.evaluator.scratch.applied[position]);
            if let Some(names) = node.property_names
                && !self.evaluator.matches(names, key, Mode::Strict)?
            {
                let wanted = format!("a key that is {}", in_words(self.graph, names));
                let fault = Fault::at(FaultKind::InvalidKey, key).expecting(wanted);
                return self.add(fault.finding(Quoted(key.text())));
            }
        }
        Ok(())
    }

    /// Gives the key that `key` stands for, if it is misspelt.
    #[inline(never)]
    fn report_unknown(&mut self, visit: &Visit<'e>, key: Instance<'e>) -> Walked<Option<&'e str>> {
        let (graph, Visit { value: object, set, .. }) = (self.graph, visit);
        let known: &[NodeId] = match (self.nodes(set), &visit.possible[..]) {
            (&[only], []) => &[only],
            (nodes, possible) => &[nodes, possible].concat(),
        };
        let declared = graph.each(known).map(|node| node.properties.len().max(node.required.len()));
        self.evaluator.spend(declared.sum::<usize>().saturating_mul(known.len()) / 16)?;
        let allowed = |name: &str| {
            let mut children = known.iter().filter_map(|&id| graph.property(id, name));
            children.all(|child| graph[child].kinds != Kinds::NONE)
        };
        // A key that another branch declares is no typo.
        let is_elsewhere = || graph.declares(&graph.beneath(known), key.text());
        let meant = suggest::nearest(key.text(), &mut graph.declared(known), &|name| {
            allowed(name) && !object.has(name) && !is_elsewhere()
        });
        let mut fault = Fault::at(FaultKind::UnknownKey, key).finding_value("", key);
        if object.index == 0 && WRAPPERS.contains(&key.text()) {
            fault = fault.advising("If it holds the arguments, send them at the top level.");
        }
        let fault = match meant {
            Some(name) => {
                let children = |nodes: &[NodeId]| -> Vec<_> {
                    nodes.iter().filter_map(|&id| graph.property(id, name)).collect_vec()
                };
                let mut wanted = children(self.nodes(set));
                if wanted.is_empty() {
                    wanted.extend(children(&visit.possible).first());
                }
                fault.expecting(Wanted::new(graph, &wanted)).suggesting(meant)
            }
            None => match *known {
                [only] => fault.expecting_text(
                    graph
                        .info(only)
                        .cache()
                        .keys
                        .get_or_init(|| self.allowed_keys(known, allowed).into()),
                ),
                _ => fault.expecting(self.allowed_keys(known, allowed)),
            },
        };
        self.add(fault).map(|()| meant)
    }

    fn allowed_keys(&self, nodes: &[NodeId], allowed: impl Fn(&str) -> bool) -> String {
        let (mut text, mut seen) = (String::with_capacity(128), HashSet::new());
        text.push_str("only ");
        let keys = self.graph.declared(nodes).filter(|key| allowed(key));
        let keys = keys.filter(|key| nodes.len() == 1 || seen.insert(*key));
        let _ = write_list(&mut text, keys.map(Name), ", ");
        let patterns = self.graph.each(nodes).flat_map(|node| &node.pattern_properties);
        for (pattern, _) in patterns.take(TRIED) {
            let lead = if text == "only " { "" } else { " or " };
            let _ = write!(text, "{lead}keys that match `{}`", Escaped(pattern.source(), 300));
        }
        if text == "only " { "no keys".to_owned() } else { text }
    }

    /// `cause` is the key that calls for `key`, if one does.
    #[inline(never)]
    fn report_missing(&mut self, visit: &Visit<'e>, key: &str, cause: Option<&str>) -> Walked {
        let (graph, &Visit { value: object, ref set, .. }) = (self.graph, visit);
        self.evaluator.push_set(set.clone(), Child::Member(key), object, &Vec::new())?;
        let wanted = self.wanted(&(set.end..self.top()));
        let mut fault = match cause {
            Some(cause) => Fault::missing(object, key)
                .expecting(format_args!("{wanted}, since {} is given", Name(cause))),
            None => Fault::missing(object, key).expecting_text(&wanted.text()),
        };
        // An open object takes a misspelt key as an extra member, so the fault stays here.
        let mut sent = object.members().take(TRIED).map(|(key, _)| key.text());
        let nodes = self.nodes(set);
        if !graph.is_closed(nodes)
            && let Some(near) = suggest::nearest(key, &mut sent, &|it| !graph.declares(nodes, it))
        {
            fault = fault.finding(Quoted(near));
        }
        let wraps_it = |wrapper: &&str| {
            object.get(wrapper).is_some_and(|it| it.has(key)) && !graph.declares(nodes, wrapper)
        };
        let is_nested = object.size() > 1 + object.len();
        if object.index == 0 && is_nested && WRAPPERS.iter().any(wraps_it) {
            fault = fault.advising("Send it at the top level, not inside another key.");
        }
        self.evaluator.scratch.applied.truncate(set.end);
        self.add(fault)
    }
}
