//! A node's constraints, laid out for the reader.

use crate::decode::Word;
use crate::decode::word::{FEW, Suffix};
use crate::json::{Json, Kinds};
use crate::schema::{Graph, Node, NodeId, Route};

#[derive(Debug)]
pub(super) struct Plan {
    /// The types that are read here, with no other node involved. The rest follow `route`.
    pub direct: Kinds,
    pub route: Route,
    /// Every number from one to the other passes. The checker decides the rest.
    pub safe: (f64, f64),
    pub length: Bounds,
    /// Whether a string has more to pass than its length.
    pub inspects_text: bool,
    /// Some strings that surely pass.
    pub words: Box<[Word]>,
    pub items: Bounds,
    pub members: Bounds,
    /// The properties, each as its key's literal, its node, and whether it is required.
    pub keys: Box<[Word]>,
    pub properties: Box<[(NodeId, bool)]>,
    pub required: usize,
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
    pub fn of(graph: &Graph, id: NodeId) -> Self {
        let info = graph.info(id);
        let Node {
            values,
            min_length,
            max_length,
            pattern,
            format,
            min_items,
            max_items,
            unique_items,
            properties,
            required,
            min_properties,
            max_properties,
            // The info's `kinds` and `safe` cover these.
            kinds: _,
            implies_object: _,
            minimum: _,
            maximum: _,
            exclusive_minimum: _,
            exclusive_maximum: _,
            multiple_of: _,
            // The interpreter looks these up in the graph.
            prefix_items: _,
            items: _,
            additional_properties: _,
            closes: _,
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
            all_of: _,
            any_of: _,
            one_of: _,
            not: _,
            condition: _,
            then: _,
            otherwise: _,
        } = &graph[id];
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
        let properties = || properties.iter().zip(&info.is_required);
        Self {
            direct,
            route: info.route,
            safe: info.safe,
            length,
            inspects_text: has_shape || values.is_some(),
            words: words.map(|text| Word::literal(text, Suffix::VALUE)).collect(),
            items: Bounds::new(*min_items, *max_items),
            members: Bounds::new(*min_properties, *max_properties),
            keys: properties().map(|((key, _), _)| Word::literal(key, Suffix::KEY)).collect(),
            properties: properties().map(|((_, id), is_required)| (*id, *is_required)).collect(),
            required: required.len(),
        }
    }
}
