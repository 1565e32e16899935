//! A node's constraints, laid out for the reader.

use crate::decode::Word;
use crate::decode::word::{Ending, FEW};
use crate::json::{Json, Kinds};
use crate::schema::{Graph, NodeId, Route};

#[derive(Debug)]
pub(super) struct Plan {
    /// The types that are read here, with no other node involved. The rest follow `route`.
    pub direct: Kinds,
    pub route: Route,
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
        let (node, digest) = (&graph[id], graph.digest(id));
        let length = Bounds::new(node.min_length, node.max_length);
        let has_shape = node.pattern.is_some() || node.format.is_some();
        let direct = match digest.route {
            Route::Plain if node.values.is_some() => digest.kinds & Kinds::STRING,
            Route::Plain if node.unique_items => digest.kinds.without(Kinds::ARRAY),
            Route::Plain => digest.kinds,
            _ => Kinds::NONE,
        };
        let listed =
            node.values.iter().filter(|values| values.len() <= FEW && !has_shape).flatten();
        let words =
            listed.filter_map(Json::as_str).filter(|text| length.contains(text.chars().count()));
        let properties = || node.properties.iter().zip(&digest.is_required);
        Self {
            direct,
            route: digest.route,
            safe: digest.safe,
            length,
            inspects_text: has_shape || node.values.is_some(),
            words: words.map(|text| Word::literal(text, Ending::VALUE)).collect(),
            items: Bounds::new(node.min_items, node.max_items),
            members: Bounds::new(node.min_properties, node.max_properties),
            keys: properties().map(|((key, _), _)| Word::literal(key, Ending::KEY)).collect(),
            properties: properties().map(|((_, id), is_required)| (*id, *is_required)).collect(),
            required: node.required.len(),
        }
    }
}
