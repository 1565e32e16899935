//! What is worked out once about a node, so that later calls need not.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::{Kinds, Node, NodeId};
use crate::json::Number;

#[derive(Debug)]
pub(crate) struct Digest {
    /// Present if the node hands each member and item to at most one node, by name alone, and has
    /// no keyword that takes real work.
    pub plain: Option<Plain>,
    /// What the node accepts, in the words of a message.
    pub wording: OnceLock<String>,
    pub(super) names: OnceLock<Box<Names>>,
}

#[derive(Debug)]
pub(crate) struct Plain {
    pub kinds: Kinds,
    /// A bit for each required property, by its position.
    pub required: u64,
    /// Every float from one to the other is within the bounds, however it was spelt.
    pub safe: (f64, f64),
}

/// The names in a node that has many.
#[derive(Debug)]
pub(super) struct Names {
    pub properties: HashMap<String, NodeId>,
    pub strings: HashSet<String>,
}

impl Digest {
    pub(super) fn of(node: &Node) -> Self {
        Self { plain: Plain::of(node), wording: OnceLock::new(), names: OnceLock::new() }
    }
}

impl Plain {
    fn of(node: &Node) -> Option<Self> {
        let lists = [&node.all_of, &node.any_of, &node.one_of, &node.prefix_items];
        let others = [
            node.not,
            node.condition,
            node.contains,
            node.property_names,
            node.unevaluated_items,
            node.unevaluated_properties,
        ];
        let is_plain = lists.iter().all(|list| list.is_empty())
            && others.iter().all(Option::is_none)
            && node.pattern_properties.is_empty()
            && node.dependent_required.is_empty()
            && node.dependent_schemas.is_empty()
            && node.pattern.is_none()
            && node.multiple_of.is_none()
            && !node.unique_items
            && node.properties.len() <= u64::BITS as usize;
        if !is_plain {
            return None;
        }
        let position = |key: &String| node.properties.iter().position(|(name, _)| name == key);
        let required =
            node.required.iter().try_fold(0, |bits, key| Some(bits | 1 << position(key)?))?;
        // Up to here no two integers share a float.
        let exact = 2_f64.powi(53) - 1.0;
        let float = |bound: &Option<Number>| bound.as_ref().map(|bound| bound.numeral().to_f64());
        let lows = float(&node.minimum)
            .into_iter()
            .chain(float(&node.exclusive_minimum).map(f64::next_up));
        let highs = float(&node.maximum)
            .into_iter()
            .chain(float(&node.exclusive_maximum).map(f64::next_down));
        let safe = (lows.fold(-exact, f64::max), highs.fold(exact, f64::min));
        let kinds = if node.implies_object { node.kinds & Kinds::OBJECT } else { node.kinds };
        Some(Self { kinds, required, safe })
    }
}

impl Names {
    pub(super) fn of(node: &Node) -> Self {
        let strings = node.values.iter().flatten().filter_map(|value| value.as_str());
        Self {
            properties: node.properties.iter().cloned().collect(),
            strings: strings.map(str::to_owned).collect(),
        }
    }
}
