//! The subschemas that apply to the same value as their node, and when each does.

use super::{Node, NodeId, RareKeywords};
use crate::slim::PushAll;

/// A subschema on the same value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Edge<'n> {
    pub target: NodeId,
    pub condition: Condition<'n>,
}

/// When the target of an [`Edge`] applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Condition<'n> {
    /// `allOf` and `$ref`.
    Always,
    /// When it matches. At least one such branch must.
    AnyOf,
    /// When it matches. Exactly one such branch must.
    OneOf,
    /// It is only a test, though what it looks at counts as evaluated when it holds.
    If,
    /// When this `if` holds.
    Then(NodeId),
    /// When this `if` does not hold.
    Else(NodeId),
    /// When the value is an object with this key: `dependentSchemas`.
    Has(&'n str),
    /// It is only a test, which must fail.
    Not,
}

impl Node {
    /// Every subschema that is evaluated on the same value.
    pub fn edges(&self) -> impl Iterator<Item = Edge<'_>> + Clone {
        self.edges_among(&self.any_of, &self.one_of)
    }

    /// [`Node::edges`] with one edge for each union, for walks that take its branches together.
    pub fn edges_by_union(&self) -> impl Iterator<Item = Edge<'_>> + Clone {
        let [any_of, one_of] = [&self.any_of, &self.one_of].map(|it| &it[..it.len().min(1)]);
        self.edges_among(any_of, one_of)
    }

    /// [`Node::edges`] with only these branches, so that a wide union costs no more than its candidates.
    #[inline]
    pub fn edges_among<'n>(
        &'n self,
        mut any_of: &'n [NodeId],
        mut one_of: &'n [NodeId],
    ) -> impl Iterator<Item = Edge<'n>> + Clone {
        let Self {
            all_of,
            any_of: _,
            // These hold no subschema, or one for another value.
            kinds: _,
            implies_object: _,
            closes: _,
            values: _,
            items: _,
            properties: _,
            required: _,
            additional_properties: _,
            rare: _,
        } = self;
        let RareKeywords {
            one_of: _,
            not,
            condition: test,
            then,
            otherwise,
            dependent_schemas,
            // These hold no subschema, or one for another value.
            minimum: _,
            maximum: _,
            exclusive_minimum: _,
            exclusive_maximum: _,
            multiple_of: _,
            min_length: _,
            max_length: _,
            pattern: _,
            format: _,
            prefix_items: _,
            min_items: _,
            max_items: _,
            unique_items: _,
            contains: _,
            min_contains: _,
            max_contains: _,
            unevaluated_items: _,
            pattern_properties: _,
            property_names: _,
            min_properties: _,
            max_properties: _,
            dependent_required: _,
            unevaluated_properties: _,
        } = &**self;
        let (mut all_of, mut dependent) = (&all_of[..], &dependent_schemas[..]);
        let mut last = [
            then.zip(*test).map(|(target, test)| Edge { target, condition: Condition::Then(test) }),
            otherwise
                .zip(*test)
                .map(|(target, test)| Edge { target, condition: Condition::Else(test) }),
            test.map(|target| Edge { target, condition: Condition::If }),
            not.map(|target| Edge { target, condition: Condition::Not }),
        ];
        // A chain of eight iterators would be compiled again for each of its users.
        std::iter::from_fn(move || {
            let [then, otherwise, test, not] = &mut last;
            let (&target, condition) = if let Some(target) = all_of.split_off_first() {
                (target, Condition::Always)
            } else if let Some(target) = any_of.split_off_first() {
                (target, Condition::AnyOf)
            } else if let Some(target) = one_of.split_off_first() {
                (target, Condition::OneOf)
            } else if then.is_some() || otherwise.is_some() {
                return then.take().or_else(|| otherwise.take());
            } else if let Some((key, target)) = dependent.split_off_first() {
                (target, Condition::Has(key))
            } else {
                return test.take().or_else(|| not.take());
            };
            Some(Edge { target, condition })
        })
    }

    /// The subschemas that apply to a value whenever this node does.
    pub fn conjuncts(&self) -> Vec<NodeId> {
        self.all_of.clone()
    }

    /// The subschemas that may apply to the same value, and then count towards closing.
    pub fn appliers(&self) -> Vec<NodeId> {
        self.targets_without(&[Condition::If, Condition::Not])
    }

    /// The appliers, and the subschemas that describe members and items.
    pub fn describers(&self) -> Vec<NodeId> {
        let mut all = self.children();
        if self.applies_in_place() {
            all = [self.appliers(), all].concat();
        }
        all
    }

    /// The subschemas whose members and items may count as evaluated by this node.
    pub fn evaluators(&self) -> Vec<NodeId> {
        self.targets_without(&[Condition::Not])
    }

    /// Every subschema that is evaluated on the same value.
    pub fn in_place(&self) -> Vec<NodeId> {
        self.targets_without(&[])
    }

    /// Every subschema, whichever value it is for.
    pub fn subschemas(&self) -> Vec<NodeId> {
        if self.is_bare() {
            return Vec::new();
        }
        let mut all = self.children();
        self.add_targets(&mut all, &[]);
        all.push_all(self.contains);
        all.push_all(self.property_names);
        all
    }

    fn targets_without(&self, skipped: &[Condition<'_>]) -> Vec<NodeId> {
        let mut all = Vec::new();
        self.add_targets(&mut all, skipped);
        all
    }

    fn add_targets(&self, all: &mut Vec<NodeId>, skipped: &[Condition<'_>]) {
        if self.applies_in_place() {
            let kept = self.edges().filter(|edge| !skipped.contains(&edge.condition));
            all.push_all(kept.map(|edge| edge.target));
        }
    }
}
