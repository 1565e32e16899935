//! Which schemas apply to the members and items of a value.

use std::collections::HashSet;

use toolcast_core::json::Kinds;
use toolcast_core::schema::{Node, NodeId};

use super::Schemas;

/// The schemas at one place in a value.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub(crate) struct Position {
    /// These always apply.
    pub must: Vec<NodeId>,
    /// These apply to some values, such as those of a `then`, and can then allow more keys.
    pub may: Vec<NodeId>,
    /// `must` is only an upper bound on what passes here.
    pub approximate: bool,
}

impl Position {
    /// A type for a loose position accepts at least what is valid, and the value around it is
    /// checked as a whole. Checking here alone would close objects too tightly.
    pub fn is_loose(&self) -> bool {
        self.approximate || !self.may.is_empty()
    }
}

/// A position with its in-place subschemas laid out.
#[derive(Debug)]
pub(crate) struct Flat {
    /// Nodes that always apply.
    pub atoms: Vec<NodeId>,
    /// Nodes that apply to some values.
    pub maybes: Vec<NodeId>,
    /// Nodes beneath `if` and `not`, which look at a value without describing it.
    pub tests: Vec<NodeId>,
}

/// The schema of the node's one pattern, if that is how a library says "any key". Those with `$` miss
/// a key with a line break, which the decoder then holds to the same type, as a limit.
pub(crate) fn for_every_key(node: &Node) -> Option<NodeId> {
    let [(pattern, every)] = &node.pattern_properties[..] else { return None };
    let is_total = ["", ".*", "^.*", "(.*)"].contains(&pattern.source());
    let is_near = ["^.*$", "^(.*)$"].contains(&pattern.source());
    (is_total || (is_near && node.additional_properties.is_none())).then_some(*every)
}

impl Schemas {
    pub fn flatten(&self, position: &Position) -> Flat {
        let atoms = self.atoms(&position.must);
        let roots = [&position.must[..], &position.may].concat();
        let applying = self.reach(&roots, Node::appliers);
        let testing = applying.iter().flat_map(|&id| [self[id].condition, self[id].not]).flatten();
        let tests = self.reach(&testing.collect::<Vec<_>>(), Node::in_place);
        let sure: HashSet<&NodeId> = atoms.iter().collect();
        let maybes = applying.into_iter().filter(|id| !sure.contains(id)).collect();
        Flat { atoms, maybes, tests }
    }

    /// Drops what makes no difference to a position's type, so that more positions share one.
    pub fn normalise(&self, position: &Position) -> Position {
        let must = self.unwrapped(&position.must);
        let has_keys = |id: NodeId| {
            let describes_keys = |node: &Node| {
                !node.properties.is_empty() || !node.required.is_empty() || node.opens()
            };
            self.reach(&[id], Node::subschemas).into_iter().any(|id| describes_keys(&self[id]))
        };
        let mut may = self.unwrapped(&position.may);
        may.retain(|&id| !must.contains(&id) && has_keys(id));
        // Their order means nothing, and each order would get types of its own.
        may.sort_unstable();
        Position { approximate: position.approximate, must, may }
    }

    /// The position of the member `key`, or with `None` of any undeclared member.
    /// The answer is `None` if there can be no such member.
    pub fn member(&mut self, flat: &Flat, key: Option<&str>) -> Option<Position> {
        let mut position = Position::default();
        for &atom in &flat.atoms {
            let options = self.options(atom, key);
            if key.is_some() || self[atom].pattern_properties.is_empty() {
                position.must.extend(options);
            } else if let Some(every) = for_every_key(&self[atom]) {
                position.must.push(every);
            } else {
                // Which of the patterns a key matches is only known at run time.
                position.approximate = true;
                if self[atom].additional_properties.is_some() {
                    position.must.push(self.any_possible(&options)?);
                }
                position.may.extend(options);
            }
            if let Some(rest) = self[atom].unevaluated_properties {
                match self.evaluates_member(atom, key) {
                    Some(true) => {}
                    Some(false) => position.must.push(rest),
                    None => position.may.push(rest),
                }
            }
        }
        for &maybe in &flat.maybes {
            position.may.extend(
                self.options(maybe, key).into_iter().chain(self[maybe].unevaluated_properties),
            );
        }
        if position.must.is_empty() && self.needs_a_describer(flat, key) {
            let describers = std::mem::take(&mut position.may);
            position.must.push(self.any_possible(&describers)?);
            position.approximate = !describers.contains(&position.must[0]) || describers.len() > 1;
            // Several patterns can describe one key, and each alternative must leave room for the others.
            if key.is_none() {
                position.may = describers;
            }
        }
        (self.passing_kinds(&position.must) != Kinds::NONE).then_some(position)
    }

    /// One node for any of `options` that some value can pass.
    fn any_possible(&mut self, options: &[NodeId]) -> Option<NodeId> {
        let possible: Vec<NodeId> =
            options.iter().copied().filter(|&id| self.kinds(&[id]) != Kinds::NONE).collect();
        (!possible.is_empty()).then(|| self.any_of(&possible))
    }

    /// Whether the member can only be present where some schema that applies describes it.
    fn needs_a_describer(&self, flat: &Flat, key: Option<&str>) -> bool {
        let applying = || flat.atoms.iter().chain(&flat.maybes).map(|&id| &self[id]);
        let sealed = flat.atoms.iter().any(|&id| self[id].unevaluated_properties.is_some());
        let leaves_keys_free = |node: &Node| {
            !node.pattern_properties.is_empty()
                && node.additional_properties.is_none()
                && node.unevaluated_properties.is_none()
        };
        let only_requires = |&id: &NodeId| {
            key.is_some_and(|key| self.requires(id, key) && self.sure_member(&[id], key).is_empty())
        };
        // What an `if` looks at counts as evaluated, though the `if` does not describe it.
        let evaluated_by_a_test = applying().any(|node| node.unevaluated_properties.is_some())
            && flat.tests.iter().any(|&id| {
                !self.options(id, key).is_empty() || self[id].unevaluated_properties.is_some()
            });
        self.covers_keys(&flat.atoms)
            && !evaluated_by_a_test
            && (sealed
                || !(applying().any(leaves_keys_free)
                    || flat.atoms.iter().chain(&flat.maybes).any(only_requires)))
    }

    /// Whether the member counts as evaluated for `unevaluatedProperties` on `atom`; `None` if that depends on the value.
    fn evaluates_member(&self, atom: NodeId, key: Option<&str>) -> Option<bool> {
        self.evaluates(atom, |id, node| {
            let by_name = key.is_some_and(|key| !self.sure_member(&[id], key).is_empty());
            let by_rest = node.additional_properties.is_some()
                || (id != atom && node.unevaluated_properties.is_some());
            (by_name || by_rest, key.is_none() && !node.pattern_properties.is_empty())
        })
    }

    /// `judge` tells whether a node surely evaluates the child, and whether it might.
    fn evaluates(
        &self,
        atom: NodeId,
        judge: impl Fn(NodeId, &Node) -> (bool, bool),
    ) -> Option<bool> {
        if self.atoms(&[atom]).into_iter().any(|id| judge(id, &self[id]).0) {
            return Some(true);
        }
        let might = self
            .reach(&[atom], Node::evaluators)
            .into_iter()
            .any(|id| judge(id, &self[id]) != (false, false));
        (!might).then_some(false)
    }

    /// The position of the item at `index`; with `onwards`, `index` is past every atom's
    /// `prefixItems` and the position is that of all later items too. `None` if there can be none.
    pub fn item(&self, flat: &Flat, index: usize, onwards: bool) -> Option<Position> {
        let at = |node: &Node| node.prefix_items.get(index).copied().or(node.items);
        let mut position = Position::default();
        for &atom in &flat.atoms {
            position.must.extend(at(&self[atom]));
            let Some(rest) = self[atom].unevaluated_items else { continue };
            let evaluated = self.evaluates(atom, |id, node| {
                (
                    at(node).is_some() || (id != atom && node.unevaluated_items.is_some()),
                    node.contains.is_some(),
                )
            });
            match evaluated {
                Some(true) => {}
                Some(false) => position.must.push(rest),
                None => position.may.push(rest),
            }
        }
        for node in flat.maybes.iter().map(|&id| &self[id]) {
            let later =
                node.prefix_items.iter().skip(index).take(if onwards { usize::MAX } else { 1 });
            position.may.extend(later.chain(&node.items).chain(&node.unevaluated_items));
        }
        (self.passing_kinds(&position.must) != Kinds::NONE).then_some(position)
    }

    /// What node `id` puts on the member `key`; for an undeclared member, every schema that could be the one.
    fn options(&self, id: NodeId, key: Option<&str>) -> Vec<NodeId> {
        let patterned = self[id].pattern_properties.iter().map(|(_, inner)| *inner);
        key.map_or_else(
            || patterned.chain(self[id].additional_properties).collect(),
            |key| self.sure_member(&[id], key),
        )
    }

    /// Whether `propertyNames` says more than that keys are strings.
    pub fn restricts_names(&self, node: &Node) -> bool {
        node.property_names.is_some_and(|id| {
            let names = &self[id];
            !names.kinds.overlaps(Kinds::STRING)
                || *names != Node { kinds: names.kinds, ..Node::default() }
        })
    }
}
