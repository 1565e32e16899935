//! A quick look that clears most of a refused call, so that the search for faults can skip it.
//!
//! It only ever proves a value valid, and only under plain nodes. Whatever it doubts is left to the evaluator.

use crate::check::shortcuts::{clears_number, clears_string};
use crate::check::within;
use crate::json::{Instance, Kinds, View};
use crate::schema::{Graph, NodeId, Route};

#[derive(Clone, Copy)]
pub(super) struct Glance<'g> {
    graph: &'g Graph,
    /// The token at which the last look stopped. Looking again at what holds it would stop there again.
    doubted: u32,
}

impl<'g> Glance<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, doubted: 0 }
    }

    pub fn is_plain(&self, id: NodeId) -> bool {
        self.graph.digest(id).route == Route::Plain
    }

    /// Whether `value` surely passes when node `id` alone applies to it, closing included.
    pub fn clears(&mut self, id: NodeId, value: Instance<'_>) -> bool {
        !(value.index..value.end()).contains(&self.doubted) && self.look(id, value).is_some()
    }

    fn look(&mut self, id: NodeId, value: Instance<'_>) -> Option<()> {
        self.doubted = value.index;
        let (node, digest) = (&self.graph[id], self.graph.digest(id));
        match digest.route {
            Route::Plain => {}
            Route::Forward(next) if digest.free.overlaps(value.kind()) => {
                return self.look(next, value);
            }
            _ => return None,
        }
        let takes = |kinds| digest.kinds.overlaps(kinds);
        let is_sized = |min, max| node.values.is_none() && within(value.len(), min, max);
        let passes = match value.view() {
            View::Null => digest.free.overlaps(Kinds::NULL),
            View::Bool(_) => digest.free.overlaps(Kinds::BOOLEAN),
            View::Number(number) => clears_number(self.graph, id, number),
            View::String(text) => clears_string(self.graph, id, text),
            View::Array
                if takes(Kinds::ARRAY)
                    && !node.unique_items
                    && is_sized(node.min_items, node.max_items) =>
            {
                return value.items().enumerate().try_for_each(|(position, item)| {
                    self.graph.item(id, position).map_or(Some(()), |id| self.look(id, item))
                });
            }
            View::Object
                if takes(Kinds::OBJECT) && is_sized(node.min_properties, node.max_properties) =>
            {
                self.members(id, value)? == node.required.len()
            }
            View::Array | View::Object => false,
        };
        passes.then_some(())
    }

    /// How many required members there are, if every member passes.
    fn members(&mut self, id: NodeId, object: Instance<'_>) -> Option<usize> {
        let (node, is_required) = (&self.graph[id], &self.graph.digest(id).is_required);
        let (mut required, mut expected) = (0, 0);
        for (key, value) in object.members() {
            self.doubted = key.index;
            let is_key = |(name, _): &(String, NodeId)| name == key.text();
            let in_order = node.properties.get(expected).is_some_and(is_key).then_some(expected);
            match (
                in_order.or_else(|| self.graph.position(id, key.text())),
                node.additional_properties,
            ) {
                (Some(position), _) => {
                    (required, expected) =
                        (required + usize::from(is_required[position]), position + 1);
                    self.look(node.properties[position].1, value)?;
                }
                (None, Some(rest)) => self.look(rest, value)?,
                (None, None) if node.closes => return None,
                (None, None) => {}
            }
        }
        Some(required)
    }
}
