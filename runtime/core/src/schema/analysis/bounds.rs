//! The tightest bounds that a conjunction puts on a number or a length.

use std::ops::RangeInclusive;

use crate::json::Number;
use crate::schema::{Graph, Node, NodeId};

/// How many characters, items or members are allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Span {
    pub min: u64,
    pub max: Option<u64>,
}

impl Span {
    pub fn at_most(self, limit: u64) -> Self {
        Self { max: Some(self.max.map_or(limit, |max| max.min(limit))), ..self }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Bound<'g> {
    pub value: &'g Number,
    pub exclusive: bool,
}

impl Graph {
    pub fn span(&self, atoms: &[NodeId], of: fn(&Node) -> (Option<u64>, Option<u64>)) -> Span {
        let pairs = || atoms.iter().map(|&id| of(&self[id]));
        Span {
            min: pairs().filter_map(|pair| pair.0).max().unwrap_or(0),
            max: pairs().filter_map(|pair| pair.1).min(),
        }
    }

    pub fn lower_bound(&self, atoms: &[NodeId]) -> Option<Bound<'_>> {
        let bounds =
            atoms.iter().flat_map(|&id| both(&self[id].minimum, &self[id].exclusive_minimum));
        bounds.max_by(|a, b| {
            a.value.numeral().compare(b.value.numeral()).then(a.exclusive.cmp(&b.exclusive))
        })
    }

    pub fn upper_bound(&self, atoms: &[NodeId]) -> Option<Bound<'_>> {
        let bounds =
            atoms.iter().flat_map(|&id| both(&self[id].maximum, &self[id].exclusive_maximum));
        bounds.min_by(|a, b| {
            a.value.numeral().compare(b.value.numeral()).then(b.exclusive.cmp(&a.exclusive))
        })
    }

    /// The whole numbers within the bounds; a missing bound is the end of `i128`.
    pub fn whole_range(&self, atoms: &[NodeId]) -> RangeInclusive<i128> {
        let round = |bound: Bound<'_>, by: fn(f64) -> f64| {
            let numeral = bound.value.numeral();
            numeral.to_integer().unwrap_or_else(|| by(numeral.to_f64()) as i128)
        };
        let low = self.lower_bound(atoms).map_or(i128::MIN, |bound| {
            if bound.exclusive {
                round(bound, f64::floor).saturating_add(1)
            } else {
                round(bound, f64::ceil)
            }
        });
        let high = self.upper_bound(atoms).map_or(i128::MAX, |bound| {
            if bound.exclusive {
                round(bound, f64::ceil).saturating_sub(1)
            } else {
                round(bound, f64::floor)
            }
        });
        low..=high
    }
}

fn both<'g>(
    inclusive: &'g Option<Number>,
    exclusive: &'g Option<Number>,
) -> impl Iterator<Item = Bound<'g>> {
    let inclusive = inclusive.iter().map(|value| Bound { value, exclusive: false });
    inclusive.chain(exclusive.iter().map(|value| Bound { value, exclusive: true }))
}
