//! A node's constraints, laid out for the reader.

use std::ops::Range;

use crate::decode::word::{FEW, KEY, Literal, VALUE};
use crate::json::{Json, Kinds};
use crate::schema::{Graph, Node, NodeId, RareKeywords, Route};

#[derive(Debug)]
pub(super) struct Plan {
    /// The types that are read here, with no other node involved. The rest follow the node's route.
    pub direct: Kinds,
    /// Every number from one to the other passes. The checker decides the rest.
    pub safe: (f64, f64),
    pub length: Bounds,
    /// Whether a string has more to pass than its length.
    pub inspects_text: bool,
    /// Whether the node bounds the number of items or members.
    pub is_counted: bool,
    words: Range<u32>,
    properties: Range<u32>,
    pub required: u32,
}

/// The lists of all a graph's plans, end to end.
#[derive(Debug, Default)]
pub(super) struct Lists {
    words: Vec<Literal>,
    keys: Vec<Literal>,
    properties: Vec<(NodeId, bool)>,
}

impl Lists {
    /// Some strings that surely pass.
    #[inline]
    pub fn words(&self, plan: &Plan) -> &[Literal] {
        &self.words[plan.words.start as usize..plan.words.end as usize]
    }

    /// The literal of each property's key, and its node with whether it is required.
    #[inline]
    pub fn properties(&self, plan: &Plan) -> (&[Literal], &[(NodeId, bool)]) {
        let range = plan.properties.start as usize..plan.properties.end as usize;
        (&self.keys[range.clone()], &self.properties[range])
    }

    pub fn shrink(&mut self) {
        self.words.shrink_to_fit();
        self.keys.shrink_to_fit();
        self.properties.shrink_to_fit();
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds(pub usize, pub usize);

impl Bounds {
    fn new(min: Option<u64>, max: Option<u64>) -> Self {
        let narrow = |bound: u64| usize::try_from(bound).unwrap_or(usize::MAX);
        Self(min.map_or(0, narrow), max.map_or(usize::MAX, narrow))
    }

    pub fn contains(self, count: usize) -> bool {
        self.0 <= count && count <= self.1
    }
}

impl Plan {
    pub fn takes_any_string(&self) -> bool {
        self.direct.overlaps(Kinds::STRING)
            && !self.inspects_text
            && matches!(self.length, Bounds(0, usize::MAX))
    }

    pub fn of(graph: &Graph, id: NodeId, lists: &mut Lists) -> Self {
        let info = graph.info(id);
        let Node {
            values,
            properties,
            required,
            // The info's `kinds` and `safe` cover these.
            kinds: _,
            implies_object: _,
            // The interpreter looks these up in the graph.
            items: _,
            additional_properties: _,
            closes: _,
            // With any of these the route is not plain, so no type is read directly.
            all_of: _,
            any_of: _,
            rare: _,
        } = &graph[id];
        let RareKeywords {
            min_length,
            max_length,
            pattern,
            format,
            min_items,
            max_items,
            unique_items,
            min_properties,
            max_properties,
            // The info's `kinds` and `safe` cover these.
            minimum: _,
            maximum: _,
            exclusive_minimum: _,
            exclusive_maximum: _,
            multiple_of: _,
            // The interpreter looks these up in the graph.
            prefix_items: _,
            // With any of these the route is not plain, so no type is read directly.
            contains: _,
            min_contains: _,
            max_contains: _,
            unevaluated_items: _,
            pattern_properties: _,
            property_names: _,
            dependent_required: _,
            dependent_schemas: _,
            unevaluated_properties: _,
            one_of: _,
            not: _,
            condition: _,
            then: _,
            otherwise: _,
        } = &*graph[id];
        let length = Bounds::new(*min_length, *max_length);
        let has_shape = pattern.is_some() || format.is_some();
        let direct = match info.route {
            Route::Plain if values.is_some() => info.kinds & Kinds::STRING,
            Route::Plain if *unique_items => info.kinds.without(Kinds::ARRAY),
            Route::Plain => info.kinds,
            Route::Forward(_) | Route::Union | Route::Mixed => Kinds::NONE,
        };
        let listed = values.iter().filter(|values| values.len() <= FEW && !has_shape).flatten();
        let words =
            listed.filter_map(Json::as_str).filter(|text| length.contains(text.chars().count()));
        let (first_word, first_key) = (lists.words.len() as u32, lists.keys.len() as u32);
        lists.words.extend(words.map(|text| Literal::new(text, VALUE)));
        let keys = properties.iter().take(info.properties.list.len());
        lists.keys.extend(keys.map(|(key, _)| Literal::new(key, KEY)));
        lists.properties.extend(info.properties.list.iter().map(|it| (it.node, it.is_required)));
        Self {
            direct,
            safe: info.safe,
            length,
            inspects_text: has_shape || values.is_some(),
            is_counted: min_items.or(*max_items).or(*min_properties).or(*max_properties).is_some(),
            words: first_word..lists.words.len() as u32,
            properties: first_key..lists.keys.len() as u32,
            required: required.len() as u32,
        }
    }
}
