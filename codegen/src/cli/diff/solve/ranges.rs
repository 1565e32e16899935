//! What it takes for a value to fit the generated types, as claims.

use toolcast_codegen::ranges::{Primitive, Range};
use toolcast_core::json::{Kinds, Number};
use toolcast_core::schema::NodeId;

use super::claim::{Claim, Term};
use super::solver::Solver;

/// Up to here an `f64` holds every integer.
const EXACT: i128 = 1 << 53;

impl Solver<'_> {
    /// The types that are generated for `root` hold it.
    pub(super) fn fits(&mut self, root: NodeId) -> Claim {
        self.pair.ranges.get(&root).map_or(Claim::TRUE, |ranges| self.within(root, &ranges.root))
    }

    /// The meaning of [`Term::Fits`]. Only a type that leads back to itself needs that term, so
    /// equal types mostly give one claim.
    pub(super) fn fits_type(&mut self, root: NodeId, id: usize) -> Claim {
        if let Some(&known) = self.types.get(&(root, id)) {
            return known;
        }
        self.types.insert((root, id), self.claims.add(Term::Fits(root, id)));
        let claim = self.within(root, &self.pair.ranges[&root].named[id]);
        self.types.insert((root, id), claim);
        claim
    }

    fn within(&mut self, root: NodeId, range: &Range) -> Claim {
        let (kind, claim) = match range {
            Range::Number(Primitive::I64) => {
                (Kinds::INTEGER, self.between(i64::MIN.into(), i64::MAX.into()))
            }
            Range::Number(Primitive::U64) => (Kinds::INTEGER, self.between(0, u64::MAX.into())),
            Range::Number(Primitive::F64) => {
                let ways = [self.between(-EXACT, EXACT), self.claims.add(Term::Float)];
                (Kinds::INTEGER, self.claims.any(ways))
            }
            Range::All(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|part| self.within(root, part)));
                return self.claims.all(parts);
            }
            Range::Member(key, inner) => {
                let value = self.within(root, inner);
                (Kinds::OBJECT, self.claims.member(key, value))
            }
            Range::Others(keys, inner) => {
                let keys = !self.claims.named(keys.iter().map(String::as_str));
                let values = self.within(root, inner);
                (Kinds::OBJECT, self.claims.members(keys, values))
            }
            Range::Item(position, inner) => {
                let item = self.within(root, inner);
                (Kinds::ARRAY, self.claims.item(*position, item))
            }
            Range::Items(inner) => {
                let item = self.within(root, inner);
                (Kinds::ARRAY, self.claims.items_from(0, item))
            }
            Range::Tagged(key, tags, inner) => {
                let listed = tags.iter().map(String::as_str);
                let tag = if tags.is_empty() { Claim::TRUE } else { self.claims.named(listed) };
                let ways = [self.claims.member(key, !tag), self.within(root, inner)];
                (Kinds::OBJECT, self.claims.any(ways))
            }
            Range::First(variants) => {
                return variants.iter().rfold(Claim::TRUE, |later, variant| {
                    let (takes, fits) =
                        (self.passes(&variant.nodes), self.within(root, &variant.range));
                    let chosen = self.claims.either(takes, fits, later);
                    if variant.is_attempted { self.claims.all([fits, chosen]) } else { chosen }
                });
            }
            Range::Named(id) => return self.fits_type(root, *id),
        };
        let is_other = !self.claims.add(Term::Is(kind));
        self.claims.any([is_other, claim])
    }

    fn between(&mut self, low: i128, high: i128) -> Claim {
        let mut above = |bound: i128, or_equal| {
            Number::parse(&bound.to_string())
                .map_or(Claim::TRUE, |it| self.claims.above(&it, or_equal))
        };
        let ends = [!above(high, false), above(low, true)];
        self.claims.all(ends)
    }
}
