//! The keywords of a conjunction, merged. Nothing is lost: what has no merged form is listed.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use super::bounds::{Bound, Span};
use super::keys::KeyIndex;
use crate::json::{Json, Kinds, Number, Text};
use crate::schema::{Format, Graph, Node, NodeId, Pattern, RareKeywords};
use crate::slim::{Collect, PushAll, SmallSet};

/// What some nodes say of one value, with all that they bring in through `$ref` and `allOf`.
/// Each list is in the order of [`Summary::nodes`].
#[derive(Debug, Clone)]
pub struct Summary<'g> {
    pub graph: &'g Graph,
    /// `None` where they are all of `nodes`.
    roots: Option<Vec<NodeId>>,
    /// The roots and all that they bring in, depth first and once each.
    pub nodes: Vec<NodeId>,
    /// The types that can pass, as far as `type`, `enum`, unions and the strict reading tell.
    pub kinds: Kinds,
    pub numbers: NumberRules<'g>,
    pub strings: StringRules<'g>,
    pub arrays: ArrayRules,
    pub objects: ObjectRules<'g>,
    /// Each `anyOf` and `oneOf`.
    pub unions: Vec<Branches<'g>>,
    /// The nodes that have an `if`, a `not` or `dependentSchemas`.
    pub conditionals: Vec<NodeId>,
    index: OnceCell<KeyIndex>,
}

/// The default lets every number pass, and so for the other types.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct NumberRules<'g> {
    pub minimum: Option<Bound<'g>>,
    pub maximum: Option<Bound<'g>>,
    pub multiples: Vec<&'g Number>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct StringRules<'g> {
    pub length: Span,
    pub patterns: Vec<&'g Pattern>,
    pub formats: Vec<Format>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct ArrayRules {
    pub count: Span,
    pub unique: bool,
    /// The length of the longest `prefixItems`. [`Summary::item`] is the same from there on.
    pub prefix: usize,
    /// Each `items`.
    pub rest: Vec<NodeId>,
    /// Each `contains`, and how many items must match it.
    pub contains: Vec<(NodeId, Span)>,
    /// Each `unevaluatedItems`.
    pub unevaluated: Vec<NodeId>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct ObjectRules<'g> {
    pub count: Span,
    /// Whether the strict reading closes it, should nothing describe its other members.
    pub closes: bool,
    /// Keys may repeat in these two. See [`Summary::keys`] and [`Summary::required`].
    pub properties: Vec<&'g (Text, NodeId)>,
    pub required: Vec<&'g Text>,
    pub dependent_required: Vec<&'g (Text, Vec<Text>)>,
    pub patterns: Vec<&'g (Pattern, NodeId)>,
    /// Each `additionalProperties`, which spares only the keys that its own node describes.
    pub additional: Vec<NodeId>,
    /// Each `propertyNames`.
    pub names: Vec<NodeId>,
    /// Each `unevaluatedProperties`.
    pub unevaluated: Vec<NodeId>,
}

/// An `anyOf`, or if it is exclusive a `oneOf`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Branches<'g> {
    pub branches: &'g [NodeId],
    pub exclusive: bool,
}

impl<'g> Summary<'g> {
    pub fn of(graph: &'g Graph, roots: &[NodeId]) -> Self {
        let nodes = graph.conjuncts(roots);
        let mut summary = Self {
            graph,
            roots: (!nodes.iter().eq(roots)).then(|| roots.to_vec()),
            nodes: Vec::new(),
            kinds: graph.passing_kinds(roots),
            numbers: NumberRules::default(),
            strings: StringRules::default(),
            arrays: ArrayRules::default(),
            objects: ObjectRules::default(),
            unions: Vec::new(),
            conditionals: Vec::new(),
            index: OnceCell::new(),
        };
        nodes.iter().filter(|&&id| !graph[id].is_bare()).for_each(|&id| summary.add(id));
        summary.nodes = nodes;
        summary
    }

    fn add(&mut self, id: NodeId) {
        let Node {
            // These are in `kinds`, `values()` and `nodes`.
            kinds: _,
            implies_object: _,
            values: _,
            all_of: _,
            closes,
            items,
            properties,
            required,
            additional_properties,
            any_of,
            rare,
        } = &self.graph[id];
        self.arrays.rest.push_all(*items);
        self.objects.closes |= closes;
        self.objects.properties.extend(properties);
        self.objects.required.extend(required);
        self.objects.additional.push_all(*additional_properties);
        self.add_union(any_of, false);
        let Some(rare) = rare.get() else { return };
        let RareKeywords {
            minimum,
            maximum,
            exclusive_minimum,
            exclusive_maximum,
            multiple_of,
            min_length,
            max_length,
            pattern,
            format,
            prefix_items,
            min_items,
            max_items,
            unique_items,
            contains,
            min_contains,
            max_contains,
            unevaluated_items,
            pattern_properties,
            property_names,
            min_properties,
            max_properties,
            dependent_required,
            dependent_schemas,
            unevaluated_properties,
            one_of,
            not,
            condition,
            // These go with `condition`.
            then: _,
            otherwise: _,
        } = rare;
        let Self { numbers, strings, arrays, objects, .. } = self;

        numbers.minimum = Bound::highest(numbers.minimum, [minimum, exclusive_minimum]);
        numbers.maximum = Bound::lowest(numbers.maximum, [maximum, exclusive_maximum]);
        numbers.multiples.push_all(multiple_of);

        strings.length = strings.length.within(*min_length, *max_length);
        strings.patterns.push_all(pattern);
        strings.formats.push_all(*format);

        let matching = Span { min: min_contains.unwrap_or(1), max: *max_contains };
        arrays.count = arrays.count.within(*min_items, *max_items);
        arrays.unique |= unique_items;
        arrays.prefix = arrays.prefix.max(prefix_items.len());
        arrays.contains.push_all(contains.map(|id| (id, matching)));
        arrays.unevaluated.extend(*unevaluated_items);

        objects.count = objects.count.within(*min_properties, *max_properties);
        objects.dependent_required.push_all(dependent_required);
        objects.patterns.push_all(pattern_properties);
        objects.names.extend(*property_names);
        objects.unevaluated.extend(*unevaluated_properties);

        self.add_union(one_of, true);
        if condition.or(*not).is_some() || !dependent_schemas.is_empty() {
            self.conditionals.push(id);
        }
    }

    fn add_union(&mut self, branches: &'g [NodeId], exclusive: bool) {
        if !branches.is_empty() {
            self.unions.push(Branches { branches, exclusive });
        }
    }

    /// The nodes that were asked about.
    pub fn roots(&self) -> &[NodeId] {
        self.roots.as_ref().unwrap_or(&self.nodes)
    }

    /// A finite list that holds every value that passes, and perhaps more.
    pub fn values(&self) -> Option<Vec<Json>> {
        self.graph.values(self.roots())
    }

    /// The keys in `properties`, once each.
    pub fn keys(&self) -> Vec<&'g str> {
        self.names().into_iter().map(Text::as_str).collect_vec()
    }

    /// The same, to be cloned.
    pub fn names(&self) -> Vec<&'g Text> {
        let (mut keys, mut seen) =
            (Vec::with_capacity(self.objects.properties.len()), SmallSet::default());
        for (key, _) in &self.objects.properties {
            // One node has no key twice.
            if self.nodes.len() == 1 || seen.insert(key.as_str()) {
                keys.push(key);
            }
        }
        keys
    }

    /// The keys that every object has, once each, with those that all branches of a union require.
    pub fn required(&self) -> Vec<Text> {
        self.graph.required(self.roots())
    }

    /// Those of [`Summary::nodes`] that may constrain the member `key`.
    pub fn nodes_for(&self, key: &str) -> Vec<NodeId> {
        self.index.get_or_init(|| KeyIndex::of(self.graph, &self.nodes)).nodes_for(Some(key))
    }

    /// The conjunction on the member `key`, `unevaluatedProperties` aside.
    pub fn member(&self, key: &str) -> Vec<NodeId> {
        match self.nodes[..] {
            [_] => self.graph.member_nodes(&self.nodes, key),
            _ => self.graph.member_nodes(&self.nodes_for(key), key),
        }
    }

    /// The conjunction on the item at `position`, `unevaluatedItems` aside.
    pub fn item(&self, position: usize) -> Vec<NodeId> {
        self.nodes.iter().filter_map(|&id| self.graph.item(id, position)).collect_vec()
    }
}

impl NumberRules<'_> {
    /// Whether no number lies within the bounds.
    pub fn is_empty(&self) -> bool {
        self.minimum.zip(self.maximum).is_some_and(|(low, high)| {
            low.compare(high).is_gt()
                || (low.compare(high).is_eq() && (low.exclusive || high.exclusive))
        })
    }

    /// The whole numbers within the bounds. A missing bound is the end of `i128`.
    pub fn integers(&self) -> RangeInclusive<i128> {
        let low = self.minimum.map_or(i128::MIN, |bound| bound.first_integer(1));
        low..=self.maximum.map_or(i128::MAX, |bound| bound.first_integer(-1))
    }
}
