//! Which schemas apply to the members and items of a value.

use toolcast_runtime::__private::{Kinds, Node, NodeId, Steps};

use super::Schemas;
use crate::lower::graph::{appliers, evaluators, in_place, subschemas};

/// The schemas at one place in a value.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub(crate) struct Position {
    /// These always apply.
    pub must: Vec<NodeId>,
    /// These apply to some values, such as those of a `then`, and can then allow more keys.
    pub may: Vec<NodeId>,
    /// `must` is only an upper bound on what passes here.
    pub approximate: bool,
    /// Some keyword would notice a default being filled in at or beneath this place.
    pub frozen: bool,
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
    frozen: bool,
}

impl Schemas {
    pub fn flatten(&self, position: &Position) -> Flat {
        let atoms = self.atoms(&position.must);
        let roots = [&position.must[..], &position.may].concat();
        let applying = self.reach(&roots, appliers);
        let testing = applying.iter().flat_map(|&id| [self[id].condition, self[id].not]).flatten();
        let tests = self.reach(&testing.collect::<Vec<_>>(), in_place);
        let maybes = applying.into_iter().filter(|id| !atoms.contains(id)).collect();
        Flat { atoms, maybes, tests, frozen: position.frozen }
    }

    /// Drops what makes no difference to a position's type, so that more positions share one.
    pub fn normalise(&self, position: &Position) -> Position {
        let must = self.unwrapped(&position.must);
        let has_keys = |id: NodeId| {
            let describes_keys = |node: &Node| {
                !node.properties.is_empty() || !node.required.is_empty() || super::has_opener(node)
            };
            self.reach(&[id], subschemas).into_iter().any(|id| describes_keys(&self[id]))
        };
        let mut may = self.unwrapped(&position.may);
        may.retain(|&id| !must.contains(&id) && has_keys(id));
        // Their order means nothing, and each order would get types of its own.
        may.sort_unstable();
        let has_default = || {
            self.reach(&must, subschemas)
                .into_iter()
                .any(|id| self.notes(id).get("default").is_some())
        };
        Position {
            frozen: position.frozen && has_default(),
            approximate: position.approximate,
            must,
            may,
        }
    }

    /// The schemas that the atoms' own keywords put on the member `key`.
    pub fn sure_member(&self, atoms: &[NodeId], key: &str) -> Vec<NodeId> {
        atoms.iter().flat_map(|&id| member_of(&self[id], key)).collect()
    }

    /// The position of the member `key`, or with `None` of any undeclared member.
    /// The answer is `None` if there can be no such member.
    pub fn member(&mut self, flat: &Flat, key: Option<&str>) -> Option<Position> {
        let mut position =
            Position { frozen: flat.frozen || self.is_watched(flat, key), ..Position::default() };
        for &atom in &flat.atoms {
            let options = options_of(&self[atom], key);
            if key.is_some() || self[atom].pattern_properties.is_empty() {
                position.must.extend(options);
            } else if let [(pattern, every)] = &self[atom].pattern_properties[..]
                && ["", ".*", "^.*"].contains(&pattern.source())
            {
                position.must.push(*every);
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
                options_of(&self[maybe], key).into_iter().chain(self[maybe].unevaluated_properties),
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
        // A default from one pattern's schema could break another's.
        let is_rival =
            |id: &NodeId| !position.must.contains(id) && self.kinds(&[*id]) != Kinds::NONE;
        position.frozen |= position.may.iter().any(is_rival);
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
        let only_requires = |node: &Node| {
            key.is_some_and(|key| {
                node.required.iter().any(|name| name == key) && member_of(node, key).is_empty()
            })
        };
        // What an `if` looks at counts as evaluated, though the `if` does not describe it.
        let evaluated_by_a_test = applying().any(|node| node.unevaluated_properties.is_some())
            && flat.tests.iter().any(|&id| {
                !options_of(&self[id], key).is_empty() || self[id].unevaluated_properties.is_some()
            });
        self.covers_keys(&flat.atoms)
            && !evaluated_by_a_test
            && (sealed || !applying().any(|node| leaves_keys_free(node) || only_requires(node)))
    }

    /// Whether the member counts as evaluated for `unevaluatedProperties` on `atom`; `None` if that depends on the value.
    fn evaluates_member(&self, atom: NodeId, key: Option<&str>) -> Option<bool> {
        self.evaluates(atom, |id, node| {
            let by_name = key.is_some_and(|key| !member_of(node, key).is_empty());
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
            .reach(&[atom], evaluators)
            .into_iter()
            .any(|id| judge(id, &self[id]) != (false, false));
        (!might).then_some(false)
    }

    /// The position of the item at `index`; with `onwards`, `index` is past every atom's
    /// `prefixItems` and the position is that of all later items too. `None` if there can be none.
    pub fn item(&self, flat: &Flat, index: usize, onwards: bool) -> Option<Position> {
        let at = |node: &Node| node.prefix_items.get(index).copied().or(node.items);
        let compares = |id: &NodeId| {
            self[*id].unique_items || self[*id].contains.is_some() || self[*id].values.is_some()
        };
        let frozen = flat.frozen
            || flat.atoms.iter().any(compares)
            || !flat.maybes.is_empty()
            || !flat.tests.is_empty();
        let mut position = Position { frozen, ..Position::default() };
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

    /// Whether some keyword depends on the presence of the member `key`.
    pub fn presence_matters(&self, flat: &Flat, key: &str) -> bool {
        let names = |node: &Node| {
            let dependent = node
                .dependent_required
                .iter()
                .any(|(name, others)| name == key || others.iter().any(|other| other == key));
            dependent
                || node.dependent_schemas.iter().any(|(name, _)| name == key)
                || node.required.iter().any(|name| name == key)
        };
        let counts = |node: &Node| {
            node.min_properties.is_some()
                || node.max_properties.is_some()
                || self.restricts_names(node)
        };
        let all = || flat.atoms.iter().chain(&flat.maybes).chain(&flat.tests).map(|&id| &self[id]);
        flat.frozen
            || self.is_watched(flat, Some(key))
            || all().any(|node| names(node) || counts(node))
    }

    /// Whether a schema that only sometimes applies, or one that compares whole values, sees the member.
    fn is_watched(&self, flat: &Flat, key: Option<&str>) -> bool {
        let sees = |node: &Node| {
            !options_of(node, key).is_empty()
                || node.unevaluated_properties.is_some()
                || node.values.is_some()
        };
        flat.maybes.iter().chain(&flat.tests).any(|&id| sees(&self[id]))
            || flat.atoms.iter().any(|&id| self[id].values.is_some())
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

/// What one node's `properties`, `patternProperties` and `additionalProperties` put on `key`.
fn member_of(node: &Node, key: &str) -> Vec<NodeId> {
    let named = node.properties.iter().filter(|(name, _)| name == key).map(|(_, id)| *id);
    let matching = node
        .pattern_properties
        .iter()
        .filter(|(pattern, _)| pattern.is_match(key, &mut Steps::new()) == Ok(true));
    let found: Vec<NodeId> = named.chain(matching.map(|(_, id)| *id)).collect();
    if found.is_empty() { node.additional_properties.into_iter().collect() } else { found }
}

/// As [`member_of`]; for an undeclared member, every schema that could be the one.
fn options_of(node: &Node, key: Option<&str>) -> Vec<NodeId> {
    match key {
        Some(key) => member_of(node, key),
        None => node
            .pattern_properties
            .iter()
            .map(|(_, id)| *id)
            .chain(node.additional_properties)
            .collect(),
    }
}
