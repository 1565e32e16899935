//! The walk through an object: unknown, missing and misspelt keys.

use std::fmt::Write;
use std::ops::Range;

use super::quote::{Escaped, Name, Quoted, write_list};
use super::unions::Doubts;
use super::walk::{Standing, Walk, Walked};
use super::wanted::Wanted;
use super::{Fault, FaultKind, suggest};
use crate::check::{Instance, Mode, required_keys, rules_other_keys};
use crate::rules::{Kinds, NodeId};

/// A required key that is absent, and the key that calls for it, if one does.
type Missing<'e> = (&'e str, Option<&'e str>);

/// How many of an open object's keys are tried as misspellings of a missing one.
const TRIED: usize = 64;

impl<'e> Walk<'e> {
    pub fn inspect_members(
        &mut self,
        set: Range<usize>,
        object: Instance<'_>,
        doubts: &Doubts<'_>,
        standing: Standing,
    ) -> Walked {
        let rules = self.evaluator.rules;
        let mut missing: Vec<Missing<'e>> = Vec::new();
        for &id in self.nodes(set.clone()) {
            missing.extend(
                required_keys(self.evaluator.node(id)?, object).filter(|(key, _)| !object.has(key)),
            );
        }
        let may_be_open = rules.each(&doubts.possible).any(rules_other_keys);
        let closed = !standing.unsure
            && !may_be_open
            && self.evaluator.is_closed(self.nodes(set.clone()))?;
        let alone = match *self.nodes(set.clone()) {
            [only] if self.glance.is_plain(only) => Some(only),
            _ => None,
        };
        let leftovers =
            if alone.is_some() { Vec::new() } else { self.leftovers(set.clone(), object, doubts)? };
        for (key, value) in object.members() {
            let name = key.text();
            let declared = alone.and_then(|id| rules.property(id, name));
            if let Some(child) = declared.filter(|_| !value.is_null() && doubts.possible.is_empty())
            {
                if !self.glance.clears(child, value) {
                    self.evaluator.apply(Some(child), set.end);
                    self.visit(set.end, value, Standing { optional: false, ..standing })?;
                }
                continue;
            }
            self.evaluator.push_member_set(set.clone(), name, value, &leftovers)?;
            let unsure = rules.declares(&doubts.possible, name);
            let refused =
                rules.each(self.nodes(set.end..self.top())).any(|node| node.kinds == Kinds::NONE);
            if (refused || closed && !unsure) && !rules.declares(self.nodes(set.clone()), name) {
                self.evaluator.memory.applied.truncate(set.end);
                self.report_unknown(set.clone(), object, key, doubts, &mut missing)?;
                continue;
            }
            self.report_name(set.clone(), key)?;
            let optional = value.is_null()
                && !rules
                    .each(self.nodes(set.clone()))
                    .any(|node| required_keys(node, object).any(|(key, _)| key == name));
            let unsure = unsure || may_be_open || standing.unsure;
            self.visit(set.end, value, Standing { optional, unsure })?;
        }
        missing
            .into_iter()
            .try_for_each(|missing| self.report_missing(set.clone(), object, missing))
    }

    /// The fault under `propertyNames`.
    fn report_name(&mut self, set: Range<usize>, key: Instance<'_>) -> Walked {
        for position in set {
            let node = self.evaluator.node(self.evaluator.memory.applied[position])?;
            if let Some(names) = node.property_names
                && !self.evaluator.matches(names, key, Mode::Strict)?
            {
                let fault = Fault::at(FaultKind::InvalidKey, key)
                    .expecting(format_args!(
                        "a key that is {}",
                        Wanted::new(self.evaluator.rules, &[names])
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
        doubts: &Doubts<'_>,
        missing: &mut Vec<Missing<'e>>,
    ) -> Walked {
        let rules = self.evaluator.rules;
        let known = [self.nodes(set.clone()), &doubts.possible].concat();
        let allowed = |name: &&str| {
            let mut children = known.iter().filter_map(|&id| rules.get(rules.property(id, name)?));
            children.all(|child| child.kinds != Kinds::NONE)
        };
        // A key that another branch declares is no typo.
        let is_elsewhere = || rules.declares(&rules.beneath(&known), key.text());
        let meant = suggest::nearest(key.text(), rules.declared(&known), |name| {
            allowed(name) && !object.has(name) && !is_elsewhere()
        });
        let fault = Fault::at(FaultKind::UnknownKey, key).finding(Quoted(key.text()));
        let fault = match meant {
            Some(name) => {
                missing.retain(|(key, _)| *key != name);
                let children = |nodes: &[NodeId]| -> Vec<_> {
                    nodes.iter().filter_map(|&id| rules.property(id, name)).collect()
                };
                let mut wanted = children(self.nodes(set));
                if wanted.is_empty() {
                    wanted.extend(children(&doubts.possible).first());
                }
                fault.expecting(Wanted::new(rules, &wanted)).suggesting(meant)
            }
            None => {
                fault.expecting(self.allowed_keys(&known, rules.declared(&known).filter(allowed)))
            }
        };
        self.add(fault)
    }

    fn allowed_keys<'k>(
        &self,
        nodes: &[NodeId],
        keys: impl Iterator<Item = &'k str> + Clone,
    ) -> String {
        let mut text = String::with_capacity(128);
        text.push_str("only ");
        let is_first = |&(position, key): &(usize, &str)| {
            nodes.len() == 1 || !keys.clone().take(position).any(|earlier| earlier == key)
        };
        let _ = write_list(
            &mut text,
            keys.clone().enumerate().filter(is_first).map(|(_, key)| Name(key)),
            ", ",
        );
        for (pattern, _) in
            self.evaluator.rules.each(nodes).flat_map(|node| &node.pattern_properties)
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
        let rules = self.evaluator.rules;
        self.evaluator.push_member_set(set.clone(), key, object, &Vec::new())?;
        let wanted = self.wanted(set.end..self.top());
        let mut fault = match cause {
            Some(cause) => Fault::missing(object, key)
                .expecting(format_args!("{wanted}, since {} is given", Name(cause))),
            None => Fault::missing(object, key).expecting(wanted),
        };
        // An open object takes a misspelt key as an extra member, so the fault stays here.
        let sent = object.members().take(TRIED).map(|(key, _)| key.text());
        if !self.evaluator.is_closed(self.nodes(set.clone()))?
            && let Some(near) =
                suggest::nearest(key, sent, |name| !rules.declares(self.nodes(set.clone()), name))
        {
            fault = fault.finding(Quoted(near));
        }
        self.evaluator.memory.applied.truncate(set.end);
        self.add(fault)
    }
}
