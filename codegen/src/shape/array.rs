//! The types of arrays: lists and tuples.

use toolcast_core::json::Kinds;
use toolcast_core::schema::{ArrayRules, Span, Summary};
use toolcast_core::slim::Collect;

use super::shaper::{Key, Shaper};
use super::types::{Origin, Type};
use crate::analysis::Position;
use crate::fallback::Cause;

/// The standard library's traits stop at this length.
const MAX_TUPLE: u64 = 12;

impl Shaper<'_> {
    pub(super) fn array(&mut self, key: &Key, origin: &Origin) -> Type {
        let flat = self.schemas.flatten(&key.0);
        let ArrayRules { prefix, count: mut span, .. } =
            Summary::of(self.schemas, &key.0.must).arrays;
        // One position for each item of the prefix, then one for the rest, as far as an array can get.
        let reachable =
            (0..=prefix).take_while(|&index| span.max.is_none_or(|max| (index as u64) < max));
        let items = reachable
            .map_while(|index| self.schemas.item_at(&flat, index, index == prefix))
            .collect_vec();
        if items.len() <= prefix {
            span = span.at_most(items.len() as u64);
        }
        let is_tuple =
            prefix > 0 && span.max == Some(span.min) && (1..=MAX_TUPLE).contains(&span.min);
        let varies = (items.len() > 1 && !is_tuple).then_some("prefixItems");
        let impossible = span.is_empty().then_some("minItems");
        let checked = self
            .inexpressible(&flat.always, Kinds::ARRAY)
            .or(varies)
            .or(impossible)
            .filter(|_| !key.0.is_loose());
        // Where the checker counts the items, a plain `Vec` is the simpler type.
        let count = if checked.or(impossible).is_some() { Span::default() } else { span };
        self.checked_if(key, origin, checked, |shaper| match is_tuple {
            true => shaper.tuple(&items, span.min as usize, origin),
            false => shaper.list(&items, count, !flat.sometimes.is_empty(), &origin.element()),
        })
    }

    /// The last of `items` stands for any that follow it.
    fn tuple(&mut self, items: &[Position], length: usize, origin: &Origin) -> Type {
        let item = |index: usize| items.get(index).or(items.last());
        let types = (0..length).map_while(item).enumerate().map(|(index, item)| {
            let (word, path) =
                (format!("{} {index}", origin.word), format!("{}/{index}", origin.path));
            self.required_type_at(item, &Origin { word, path, ..origin.clone() }, Cause::AnyValue)
        });
        Type::Tuple(types.collect_vec())
    }

    fn list(&mut self, items: &[Position], span: Span, in_branches: bool, origin: &Origin) -> Type {
        let if_any = if in_branches { Cause::OnlyInBranches } else { Cause::AnyItems };
        let item = match items {
            [] => None,
            [item] => self.type_at(item, origin, if_any),
            _ => {
                let either = self.either(items);
                self.type_at(&either, origin, Cause::OpenTuple)
            }
        };
        match item {
            Some(item) => Type::List(Box::new(item), span),
            None if span.min == 0 => Type::List(Box::new(Type::Any), span.at_most(0)),
            None => Type::List(Box::new(self.nothing(&items[0], origin)), span),
        }
    }

    /// A position that holds the values of all of `items`.
    fn either(&mut self, items: &[Position]) -> Position {
        if items.iter().any(|item| self.schemas.unwrapped(&item.must).is_empty()) {
            return Position::default();
        }
        let options = items.iter().map(|item| self.schemas.all_of(&item.must)).collect_vec();
        let may = items.iter().flat_map(|item| item.may.clone()).collect_vec();
        Position { must: vec![self.schemas.any_of(&options)], may, approximate: true }
    }
}
