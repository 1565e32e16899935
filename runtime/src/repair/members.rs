//! Repairs to an object's members: dropped keys, respelt keys, and null for absent.

use std::collections::HashMap;

use super::RepairKind;
use super::alternatives::{self, Alternative};
use super::repairer::{Repairer, distinct};
use super::spelling::Spellings;
use crate::check::mistakes::may_respell;
use crate::json::{Instance, Kinds, Limit, push_key};
use crate::schema::{NodeId, Route};

/// The ways to read one object.
struct ObjectAlternatives<'a> {
    /// All that its tags allow.
    possible: &'a [Alternative],
    /// Those that its keys fit best.
    best: &'a [Alternative],
    /// Every node that could apply, whatever the object held.
    reach: &'a [NodeId],
}

impl<'m> Repairer<'m> {
    pub fn object(&mut self, object: Instance<'_>, given: &[Alternative]) -> Result<(), Limit> {
        let possible = alternatives::expand(&mut self.evaluator(), given, object)?;
        let best = alternatives::best_for_keys(&mut self.evaluator(), &possible, object)?;
        let reach = alternatives::reach(self.graph, given);
        let ways = ObjectAlternatives { possible: &possible, best: &best, reach: &reach };
        self.evaluator().spend_on_look_ups(ways.reach.len(), object)?;
        let outer = self.pointer.len();
        self.out.push('{');
        self.depth += 1;
        let plain = match ways.possible {
            [only] if only.len() == 1 && self.is_clean => Some(only[0]),
            _ => None,
        };
        let plain = plain.filter(|&id| self.graph.info(id).route == Route::Plain);
        let (empty, mut respelt) = (self.out.len(), None);
        for (key, value) in object.members() {
            let sent = key.text();
            // Most members are properties of a plain node, and pass as they are.
            let property = plain.and_then(|id| Some(self.graph.plain_property(id, sent)?.1.node));
            if let Some(property) = property {
                if self.evaluator().accepts(&[property], value)? {
                    self.key(sent, empty);
                    self.copy(value)?;
                    continue;
                }
            } else if respelt.is_none() {
                respelt = Some(self.respelt_keys(&ways, object)?);
            }
            let new_name =
                respelt.as_ref().and_then(|names| names.as_ref()?.get(&key.index)).copied();
            let name = new_name.unwrap_or(sent);
            push_key(&mut self.pointer, name);
            self.note_syntax(key)?;
            new_name.map_or(Ok(()), |_| self.note(RepairKind::KeySpelling))?;
            if self.is_dropped(&ways, name) {
                self.note(RepairKind::DroppedKey)?;
            } else if self.forced_nulls.binary_search(&value.index).is_ok()
                || self.means_absent(&ways, object, name, value)?
            {
                self.note(RepairKind::NullAsAbsent)?;
            } else {
                self.key(name, empty);
                let alternatives: &[_] = match property {
                    Some(id) if self.graph[id].kinds != Kinds::NONE => &[vec![id]],
                    _ => &self.member_alternatives(&ways, name)?,
                };
                if !self.wrap_in_list(value, alternatives)? {
                    let write = if property.is_some() { Self::refused } else { Self::value };
                    write(self, value, alternatives)?;
                }
            }
            self.pointer.truncate(outer);
        }
        self.depth -= 1;
        self.out.push('}');
        Ok(())
    }

    /// Several branches of an `anyOf` can each declare some keys, so the others are asked next.
    fn member_alternatives(
        &mut self,
        ways: &ObjectAlternatives<'_>,
        key: &str,
    ) -> Result<Vec<Alternative>, Limit> {
        let mut found = Vec::new();
        for outer in [ways.best, ways.possible] {
            if found.is_empty() {
                for alternative in outer {
                    found.extend(alternatives::of_member(&mut self.evaluator(), alternative, key)?);
                }
            }
        }
        Ok(distinct(found))
    }

    fn is_dropped(&self, ways: &ObjectAlternatives<'_>, key: &str) -> bool {
        self.depth == 1 && self.forced_nulls.is_empty() && self.drops(ways.reach, key)
    }

    fn requires(&self, alternative: &Alternative, key: &str) -> bool {
        alternative.iter().any(|&id| self.graph.requires(id, key))
    }

    fn means_absent(
        &mut self,
        ways: &ObjectAlternatives<'_>,
        object: Instance<'_>,
        key: &str,
        value: Instance<'_>,
    ) -> Result<bool, Limit> {
        if !value.is_null()
            || !self.options.allows(RepairKind::NullAsAbsent)
            || !self.graph.declares(ways.reach, key)
            || ways.best.iter().all(|alternative| self.requires(alternative, key))
        {
            return Ok(false);
        }
        // Null is a value wherever an alternative that could match takes it.
        for alternative in ways.possible {
            let required = self.graph.each(alternative).map(|node| node.required.len()).sum();
            self.evaluator().spend_on_look_ups(required, object)?;
            let could_match = self
                .graph
                .each(alternative)
                .all(|node| !node.opens() && node.required.iter().all(|name| object.has(name)));
            if (ways.best.contains(alternative) || could_match)
                && let Some(nodes) =
                    alternatives::of_member(&mut self.evaluator(), alternative, key)?
                && self.evaluator().accepts(&nodes, value)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The right spelling of each key that needs one, by the key's place on the tape.
    fn respelt_keys(
        &mut self,
        ways: &ObjectAlternatives<'_>,
        object: Instance<'_>,
    ) -> Result<Option<HashMap<u32, &'m str>>, Limit> {
        let graph = self.graph;
        let is_doubtful = |(key, _): (Instance<'_>, _)| {
            let near = |nodes: &Alternative| may_respell(key.text(), &mut graph.declared(nodes));
            !graph.declares(ways.reach, key.text()) && ways.best.iter().any(near)
        };
        if ways.best.is_empty()
            || !self.options.allows(RepairKind::KeySpelling)
            || !object.members().any(is_doubtful)
        {
            return Ok(None);
        }
        let known = ways.best.concat();
        // The one key that claims each name, or `None` if several do.
        let mut claims: HashMap<&str, Option<u32>> = HashMap::new();
        let mut spellings = None;
        for (key, _) in object.members() {
            let sent = key.text();
            if graph.declares(ways.reach, sent) || self.is_dropped(ways, sent) {
                continue;
            }
            if spellings.is_none() {
                self.evaluator().spend(4 * graph.declared(&known).count())?;
            }
            let spellings =
                spellings.get_or_insert_with(|| Spellings::of(&mut graph.declared(&known)));
            let Some(name) = spellings.respell(sent) else { continue };
            // An open object takes the key as it is, unless it cannot do without the known one.
            if self.member_alternatives(ways, sent)?.is_empty()
                || ways.best.iter().all(|alternative| self.requires(alternative, name))
            {
                claims.entry(name).and_modify(|claim| *claim = None).or_insert(Some(key.index));
            }
        }
        let members = (!claims.is_empty()).then(|| object.index_members());
        let absent =
            claims.into_iter().filter(|(name, _)| members.as_ref().is_some_and(|it| !it.has(name)));
        Ok(Some(absent.filter_map(|(name, claim)| Some((claim?, name))).collect()))
    }
}
