//! What is worked out once about a node, so that later questions need not.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::properties::Properties;
use super::{Constraint, Mode, Node, NodeId};
use crate::json::{Instance, Json, Kinds, Number, NumberKey, Text};
use crate::slim::Collect;

#[derive(Debug, Clone, Default)]
pub struct NodeInfo {
    pub route: Route,
    /// The types that the node itself lets through, under strict rule 1.
    pub kinds: Kinds,
    /// Those of `kinds` that no keyword of the node itself limits by value or size.
    pub free: Kinds,
    /// Every float from one to the other passes the node's own keywords, however it was spelt.
    pub safe: (f64, f64),
    /// Empty unless the route is plain.
    pub properties: Properties,
    /// What the node accepts, in the words of a message.
    pub wording: OnceLock<Box<str>>,
    pub(super) inferred: OnceLock<Inferred>,
    cache: OnceLock<Box<Cache>>,
}

/// Answers that most nodes are never asked for.
#[derive(Debug, Clone, Default)]
pub struct Cache {
    /// The keys that the node takes, in the words of a message.
    pub keys: OnceLock<Box<str>>,
    /// Its `enum`, as repairs look it up.
    pub spellings: OnceLock<Box<EnumSpellings>>,
    pub(super) names: OnceLock<Box<Names>>,
    pub(super) union: OnceLock<Box<Union>>,
    pub(super) values: OnceLock<Option<Arc<[Json]>>>,
    pub(super) required: OnceLock<Arc<[Text]>>,
}

/// How a node that alone applies to a value leads on to others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Route {
    /// It hands each member and item to at most one node, and requires only its own properties.
    #[default]
    Plain,
    /// It leaves members and items to this one node.
    Forward(NodeId),
    /// It leaves them to the branches of one union.
    Union,
    /// Several nodes constrain them.
    Mixed,
}

/// The names and values in a node that has many.
#[derive(Debug, Clone)]
pub(super) struct Names {
    /// Each property's position.
    pub properties: HashMap<Text, usize>,
    pub required: HashSet<Text>,
    pub strings: HashSet<String>,
    pub numbers: HashSet<NumberKey>,
}

/// The values of an `enum`, by the strings that could stand for them.
#[derive(Debug, Clone, Default)]
pub struct EnumSpellings {
    /// Its strings, reduced to what all their spellings share.
    pub folded: HashSet<String>,
    /// Its numbers and booleans, as JSON.
    pub literals: HashSet<String>,
    pub has_others: bool,
}

/// Which branches of a union can match a value, by its type and its tag.
#[derive(Debug, Clone)]
pub struct Union {
    pub by_kind: [(Kinds, Vec<NodeId>); 7],
    /// A key to which each branch for objects gives some strings, and the branches for each string.
    pub by_tag: Option<(String, HashMap<String, Vec<NodeId>>)>,
    /// The branches for each number under the key of `by_tag`, where they are many.
    pub by_numeric_tag: Option<ByValue<NumberKey>>,
    /// The branches for each string and each number, where they are many.
    pub by_string: Option<ByValue<String>>,
    pub by_number: Option<ByValue<NumberKey>>,
}

/// Branches by the values that they list, each group in the union's order.
#[derive(Debug, Clone)]
pub struct ByValue<K> {
    pub groups: HashMap<K, Vec<NodeId>>,
    /// Those that list none. They are in every group too.
    pub open: Vec<NodeId>,
}

/// What a node says of a value once the subschemas on that same value are taken into account.
#[derive(Debug, Clone, Copy)]
pub(super) struct Inferred {
    /// The types that can match under the standard reading, which is how `oneOf` counts.
    pub kinds: Kinds,
    /// The types that can pass, with `properties` implying an object.
    pub passing: Kinds,
    /// Some schema that surely applies constrains every key: it closes, or describes the rest.
    pub covers_keys: bool,
}

impl Union {
    /// The branches for one of [`Kinds::EACH`].
    pub fn of_kind(&self, kind: Kinds) -> &[NodeId] {
        self.by_kind.iter().find(|(each, _)| *each == kind).map_or(&[], |(_, branches)| branches)
    }
}

impl NodeInfo {
    /// Whether `value` is a scalar that passes by its type alone, as most do. `false` decides nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn takes_freely(&self, value: Instance<'_>) -> bool {
        let kinds = value.possible_kinds();
        let is_free = self.free & kinds == kinds
            || self.free.overlaps(kinds) && self.free.overlaps(value.kind());
        is_free && self.route == Route::Plain && !value.is_container()
    }

    #[inline]
    pub fn cache(&self) -> &Cache {
        self.cache.get_or_init(Box::default)
    }

    pub(super) fn forget(&mut self) {
        self.cache.take();
        self.wording.take();
    }

    pub(super) fn of(node: &Node) -> Self {
        let properties = Properties::of(node);
        let route = route(node, properties.required as usize == node.required.len());
        let kinds = node.own_kinds(Mode::Strict);
        Self {
            route,
            kinds,
            free: if node.values.is_some() { Kinds::NONE } else { kinds.without(limited(node)) },
            safe: safe_range(node),
            properties: if route == Route::Plain { properties } else { Properties::default() },
            ..Self::default()
        }
    }
}

fn route(node: &Node, declares_required: bool) -> Route {
    if node.is_bare() {
        return Route::Plain;
    }
    let others = [
        node.not,
        node.condition,
        node.contains,
        node.property_names,
        node.unevaluated_items,
        node.unevaluated_properties,
    ];
    if others.iter().any(Option::is_some)
        || !(node.pattern_properties.is_empty() && declares_required)
        || !(node.dependent_required.is_empty() && node.dependent_schemas.is_empty())
    {
        return Route::Mixed;
    }
    let is_silent = || !node.closes && !node.unique_items && node.children().is_empty();
    match (&node.all_of[..], &node.any_of[..], &node.one_of[..]) {
        ([], [], []) => Route::Plain,
        (&[only], [], []) if is_silent() => Route::Forward(only),
        ([], _, []) | ([], [], _) if is_silent() => Route::Union,
        _ => Route::Mixed,
    }
}

/// The types that the node limits by value or size. What it says of keys and repeats is for [`Route`].
fn limited(node: &Node) -> Kinds {
    use Constraint::{DependentRequired, MaxContains, MinContains, Required, UniqueItems};
    if node.rare.get().is_none() {
        return Kinds::NONE;
    }
    let limits = node.constraints().filter(|it| {
        !matches!(
            it,
            Required(_) | DependentRequired(_) | UniqueItems | MinContains(_) | MaxContains(_)
        )
    });
    limits.fold(Kinds::NONE, |all, it| all | it.kinds())
}

fn safe_range(node: &Node) -> (f64, f64) {
    if node.values.is_some() || node.multiple_of.is_some() {
        return (1.0, 0.0);
    }
    // Up to here no two integers share a float.
    let exact = 2_f64.powi(53) - 1.0;
    let float = |bound: &Option<Number>| bound.as_ref().map(|bound| bound.numeral().to_f64());
    let lows = [float(&node.minimum), float(&node.exclusive_minimum).map(f64::next_up)];
    let highs = [float(&node.maximum), float(&node.exclusive_maximum).map(f64::next_down)];
    (
        lows.into_iter().flatten().fold(-exact, f64::max),
        highs.into_iter().flatten().fold(exact, f64::min),
    )
}

impl Names {
    pub(super) fn of(node: &Node) -> Self {
        let values = || node.values.as_deref().unwrap_or_default().iter();
        Self {
            properties: node
                .properties
                .iter()
                .enumerate()
                .map(|(at, (key, _))| (key.clone(), at))
                .collect_map(),
            required: node.required.iter().cloned().collect_set(),
            strings: values().filter_map(|it| Some(it.as_str()?.to_owned())).collect_set(),
            numbers: values()
                .filter_map(|it| Some(it.as_number()?.numeral().hash_key()))
                .collect_set(),
        }
    }
}
