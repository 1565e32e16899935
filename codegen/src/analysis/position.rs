//! Which schemas apply to the members and items of a value.

use toolcast_core::json::Kinds;
use toolcast_core::schema::{KeyIndex, Node, NodeId, NodeSet};
use toolcast_core::slim::{self, Collect, PushAll};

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
    pub fn of(must: &[NodeId]) -> Self {
        Self { must: must.to_vec(), ..Self::default() }
    }

    /// Whether `must` is not the whole truth here. The type then accepts at least what is valid, and
    /// the value around it is checked as a whole. Checking here alone would close objects too tightly.
    pub fn is_loose(&self) -> bool {
        self.approximate || !self.may.is_empty()
    }
}

/// A position with its in-place subschemas laid out.
#[derive(Debug)]
pub(crate) struct FlatPosition {
    /// Nodes that always apply.
    pub always: Vec<NodeId>,
    /// Nodes that apply to some values.
    pub sometimes: Vec<NodeId>,
    /// Nodes under `if` and `not`, which look at a value without describing it.
    pub tests: Vec<NodeId>,
    /// The same three lists, by key.
    by_key: [KeyIndex; 3],
    covers_keys: bool,
}

/// The schema of the node's one pattern, if that is how a library says "any key". Those with `$` miss
/// a key with a line break, which the decoder then holds to the same type, as a limit.
pub fn for_every_key(node: &Node) -> Option<NodeId> {
    let [(pattern, every)] = &node.pattern_properties[..] else { return None };
    let is_total = ["", ".*", "^.*", "(.*)"].contains(&pattern.source());
    let is_near = ["^.*$", "^(.*)$"].contains(&pattern.source());
    (is_total || (is_near && node.additional_properties.is_none())).then_some(*every)
}

impl Schemas {
    pub fn flatten(&self, position: &Position) -> FlatPosition {
        let always = self.conjuncts(&position.must);
        let roots = [&position.must[..], &position.may].concat();
        let applying = self.reach(&roots, Node::appliers);
        let mut tests = Vec::new();
        for node in self.each(&applying) {
            tests.extend(node.condition);
            tests.extend(node.not);
        }
        let tests = self.reach(&tests, Node::in_place);
        let sure = NodeSet::of(&always);
        let sometimes = applying.into_iter().filter(|id| !sure.contains(id)).collect_vec();
        let by_key = [&always, &sometimes, &tests].map(|nodes| KeyIndex::of(self, nodes));
        FlatPosition {
            always,
            sometimes,
            tests,
            by_key,
            covers_keys: self.covers_keys(&position.must),
        }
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
        slim::sort(&mut may);
        Position { approximate: position.approximate, must, may }
    }

    /// The position of the member `key`, or with `None` of any undeclared member.
    /// The answer is `None` if there can be no such member.
    pub fn member(&mut self, flat: &FlatPosition, key: Option<&str>) -> Option<Position> {
        let [always, sometimes, tests] = flat.by_key.each_ref().map(|index| index.nodes_for(key));
        let mut position = Position::default();
        for &owner in &always {
            let options = self.options(owner, key);
            if key.is_some() || self[owner].pattern_properties.is_empty() {
                position.must.extend(options);
            } else if let Some(every) = for_every_key(&self[owner]) {
                position.must.push(every);
            } else {
                // Which of the patterns a key matches is only known at run time.
                position.approximate = true;
                if self[owner].additional_properties.is_some() {
                    position.must.push(self.any_possible(&options)?);
                }
                position.may.extend(options);
            }
            self.add_unevaluated(
                &mut position,
                owner,
                |node| node.unevaluated_properties,
                |id| {
                    let node = &self[id];
                    let is_named = key.is_some_and(|key| !self.member_nodes(&[id], key).is_empty());
                    let may_match = key.is_none() && !node.pattern_properties.is_empty();
                    (is_named || node.additional_properties.is_some(), may_match)
                },
            );
        }
        for &id in &sometimes {
            position.may.extend(self.options(id, key));
            position.may.extend(self[id].unevaluated_properties);
        }
        if position.must.is_empty()
            && flat.covers_keys
            && self.must_be_described([&always, &sometimes, &tests], key)
        {
            let schemas = std::mem::take(&mut position.may);
            position.must.push(self.any_possible(&schemas)?);
            position.approximate = !schemas.contains(&position.must[0]) || schemas.len() > 1;
            // Several patterns can describe one key, and each alternative must leave room for the others.
            if key.is_none() {
                position.may = schemas;
            }
        }
        (self.passing_kinds(&position.must) != Kinds::NONE).then_some(position)
    }

    /// What the nodes that always apply put on the member `key` by their own keywords.
    pub fn own_member(&self, flat: &FlatPosition, key: &str) -> Vec<NodeId> {
        self.member_nodes(&flat.by_key[0].nodes_for(Some(key)), key)
    }

    /// One node for any of `options` that some value can pass.
    fn any_possible(&mut self, options: &[NodeId]) -> Option<NodeId> {
        let possible =
            options.iter().copied().filter(|&id| self.kinds(&[id]) != Kinds::NONE).collect_vec();
        (!possible.is_empty()).then(|| self.any_of(&possible))
    }

    /// Whether the member can only be present where some schema that applies describes it.
    fn must_be_described(
        &self,
        [always, sometimes, tests]: [&[NodeId]; 3],
        key: Option<&str>,
    ) -> bool {
        let is_sealed = |id: &NodeId| self[*id].unevaluated_properties.is_some();
        let leaves_it_free = |&id: &NodeId| {
            let node = &self[id];
            let rest = node.additional_properties.or(node.unevaluated_properties);
            let only_requires =
                |key| self.requires(id, key) && self.member_nodes(&[id], key).is_empty();
            (rest.is_none() && !node.pattern_properties.is_empty())
                || key.is_some_and(only_requires)
        };
        // What an `if` looks at counts as evaluated, though the `if` does not describe it.
        let applying = [always, sometimes].concat();
        let is_evaluated_by_a_test = applying.iter().any(is_sealed)
            && tests.iter().any(|id| is_sealed(id) || !self.options(*id, key).is_empty());
        !is_evaluated_by_a_test
            && (always.iter().any(is_sealed) || !applying.iter().any(leaves_it_free))
    }

    /// Adds the `unevaluated*` of `owner` to the position of a child, as far as it applies there.
    /// `evaluates` tells whether a node's other keywords surely evaluate the child, and whether they might.
    fn add_unevaluated(
        &self,
        position: &mut Position,
        owner: NodeId,
        unevaluated: fn(&Node) -> Option<NodeId>,
        evaluates: impl Fn(NodeId) -> (bool, bool),
    ) {
        let Some(rest) = unevaluated(&self[owner]) else { return };
        let surely = |id| evaluates(id).0 || (id != owner && unevaluated(&self[id]).is_some());
        if !self.conjuncts(&[owner]).into_iter().any(surely) {
            let mut evaluators = self.reach(&[owner], Node::evaluators).into_iter();
            let might = evaluators.any(|id| surely(id) || evaluates(id).1);
            if might { &mut position.may } else { &mut position.must }.push(rest);
        }
    }

    /// The position of the item at `index`; with `onwards`, `index` is past every node's
    /// `prefixItems` and the position is that of all later items too. `None` if there can be none.
    pub fn item_at(&self, flat: &FlatPosition, index: usize, onwards: bool) -> Option<Position> {
        let evaluates = |id| (self.item(id, index).is_some(), self[id].contains.is_some());
        let mut position = Position::default();
        for &owner in &flat.always {
            position.must.extend(self.item(owner, index));
            self.add_unevaluated(&mut position, owner, |node| node.unevaluated_items, evaluates);
        }
        for node in flat.sometimes.iter().map(|&id| &self[id]) {
            let later =
                node.prefix_items.iter().skip(index).take(if onwards { usize::MAX } else { 1 });
            position.may.push_all(later.copied());
            position.may.extend(node.items);
            position.may.extend(node.unevaluated_items);
        }
        (self.passing_kinds(&position.must) != Kinds::NONE).then_some(position)
    }

    /// What node `id` puts on the member `key`; for an undeclared member, every schema that could be the one.
    fn options(&self, id: NodeId, key: Option<&str>) -> Vec<NodeId> {
        let patterned = self[id].pattern_properties.iter().map(|(_, inner)| *inner);
        key.map_or_else(
            || patterned.chain(self[id].additional_properties).collect_vec(),
            |key| self.member_nodes(&[id], key),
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
