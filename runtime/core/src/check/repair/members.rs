//! Repairs to an object's members: dropped keys, respelt keys, and null for absent.

use std::collections::HashMap;

use super::RepairKind;
use super::document::Document;
use super::mend::{Mender, distinct};
use super::readings::{self, Reading};
use super::spelling::Spellings;
use crate::json::{Instance, Limit, push_key};
use crate::schema::NodeId;

/// The ways to read one object.
struct Shape {
    /// All that its tags allow.
    possible: Vec<Reading>,
    /// Those that its keys fit best.
    best: Vec<Reading>,
    /// Every node that could apply, whatever the object held.
    reach: Vec<NodeId>,
}

impl<'m> Mender<'m> {
    pub fn object(
        &mut self,
        document: &Document<'_>,
        object: Instance<'_>,
        given: &[Reading],
    ) -> Result<(), Limit> {
        let possible = readings::expand(&mut self.evaluator(), given, object)?;
        let best = readings::best_for_keys(&mut self.evaluator(), &possible, object)?;
        let shape = Shape { possible, best, reach: self.graph.beneath(&given.concat()) };
        self.evaluator().spend_on_look_ups(shape.reach.len(), object)?;
        let outer = self.pointer.len();
        self.out.push(b'{');
        self.depth += 1;
        let respelt = self.respelt_keys(&shape, object)?;
        let empty = self.out.len();
        for (key, value) in object.members() {
            let new_name = respelt.get(&key.index).copied();
            let name = new_name.unwrap_or(key.text());
            push_key(&mut self.pointer, name);
            let repairs = [document.slip_in(key), new_name.map(|_| RepairKind::KeySpelling)];
            repairs.into_iter().flatten().try_for_each(|kind| self.note(kind))?;
            if self.is_dropped(&shape, name) {
                self.note(RepairKind::DroppedKey)?;
            } else if self.forced_nulls.binary_search(&key.index).is_ok()
                || self.means_absent(&shape, object, name, value)?
            {
                self.note(RepairKind::NullAsAbsent)?;
            } else {
                if self.out.len() > empty {
                    self.out.push(b',');
                }
                self.write_string(name);
                self.out.push(b':');
                let readings = self.member_readings(&shape, name)?;
                if !self.enlist(value, &readings)? {
                    self.value(document, value, &readings)?;
                }
            }
            self.pointer.truncate(outer);
        }
        self.depth -= 1;
        self.out.push(b'}');
        Ok(())
    }

    /// Several branches of an `anyOf` can each declare some keys, so the others are asked next.
    fn member_readings(&mut self, shape: &Shape, key: &str) -> Result<Vec<Reading>, Limit> {
        let mut found = Vec::new();
        for outer in [&shape.best, &shape.possible] {
            if found.is_empty() {
                for reading in outer {
                    found.extend(readings::of_member(&mut self.evaluator(), reading, key)?);
                }
            }
        }
        Ok(distinct(found))
    }

    fn is_dropped(&self, shape: &Shape, key: &str) -> bool {
        self.depth == 1 && self.forced_nulls.is_empty() && self.drops(&shape.reach, key)
    }

    fn requires(&self, reading: &Reading, key: &str) -> bool {
        reading.iter().any(|&id| self.graph.requires(id, key))
    }

    fn means_absent(
        &mut self,
        shape: &Shape,
        object: Instance<'_>,
        key: &str,
        value: Instance<'_>,
    ) -> Result<bool, Limit> {
        if !value.is_null()
            || !self.options.allows(RepairKind::NullAsAbsent)
            || !self.graph.declares(&shape.reach, key)
            || shape.best.iter().all(|reading| self.requires(reading, key))
        {
            return Ok(false);
        }
        // Null is a value wherever a reading that could match takes it.
        for reading in &shape.possible {
            let required = self.graph.each(reading).map(|node| node.required.len()).sum();
            self.evaluator().spend_on_look_ups(required, object)?;
            let could_match = self
                .graph
                .each(reading)
                .all(|node| !node.opens() && node.required.iter().all(|name| object.has(name)));
            if (shape.best.contains(reading) || could_match)
                && let Some(nodes) = readings::of_member(&mut self.evaluator(), reading, key)?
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
        shape: &Shape,
        object: Instance<'_>,
    ) -> Result<HashMap<u32, &'m str>, Limit> {
        let graph = self.graph;
        let known = shape.best.concat();
        if known.is_empty() || !self.options.allows(RepairKind::KeySpelling) {
            return Ok(HashMap::new());
        }
        // The one key that claims each name, or `None` if several do.
        let mut claims: HashMap<&str, Option<u32>> = HashMap::new();
        let mut spellings = None;
        for (key, _) in object.members() {
            let sent = key.text();
            if graph.declares(&shape.reach, sent) || self.is_dropped(shape, sent) {
                continue;
            }
            if spellings.is_none() {
                self.evaluator().spend(4 * graph.declared(&known).count())?;
            }
            let spellings =
                spellings.get_or_insert_with(|| Spellings::of(&mut graph.declared(&known)));
            let Some(name) = spellings.respell(sent) else { continue };
            // An open object takes the key as it is, unless it cannot do without the known one.
            if self.member_readings(shape, sent)?.is_empty()
                || shape.best.iter().all(|reading| self.requires(reading, name))
            {
                claims.entry(name).and_modify(|claim| *claim = None).or_insert(Some(key.index));
            }
        }
        let members = (!claims.is_empty()).then(|| object.index_members());
        let absent =
            claims.into_iter().filter(|(name, _)| members.as_ref().is_some_and(|it| !it.has(name)));
        Ok(absent.filter_map(|(name, claim)| Some((claim?, name))).collect())
    }
}
