//! Quick proofs that a scalar passes a plain node. `false` decides nothing.

use super::keywords::within;
use crate::json::{Kinds, Numeral};
use crate::schema::{Graph, NodeId};

#[inline]
pub(super) fn clears_number(graph: &Graph, id: NodeId, number: Numeral<'_>) -> bool {
    let digest = graph.digest(id);
    digest.kinds.overlaps(Kinds::INTEGER)
        && (digest.kinds.overlaps(Kinds::FRACTION) || number.is_integer())
        && (digest.safe.0..=digest.safe.1).contains(&number.to_f64())
}

#[inline]
pub(super) fn clears_string(graph: &Graph, id: NodeId, text: &str) -> bool {
    let node = &graph[id];
    let fits = |count| within(count, node.min_length, node.max_length);
    graph.digest(id).kinds.overlaps(Kinds::STRING)
        && node.pattern.is_none()
        // A character takes one to four bytes.
        && (fits(text.len()) && fits(text.len().div_ceil(4)) || fits(text.chars().count()))
        && (node.values.is_none() || graph.lists(id, text))
        && node.format.is_none_or(|format| format.matches(text))
}
