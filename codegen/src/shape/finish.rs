//! What can be decided only once every type of a tool has its form.

use toolcast_core::slim::{self, Collect, PushAll};

use super::boxing::{box_cycles, box_large};
use super::constants::lift_constants;
use super::links::{held, leading_to, reach};
use super::nested_defaults::drop_unbounded_defaults;
use super::shaper::Shaper;
use super::size::count_frames;
use super::types::{Form, Named, Shapes, Type, TypeId};
use crate::fallback::{Cause, Fallback};

pub(super) fn finish(shaper: Shaper<'_>, input: TypeId, output: Option<TypeId>) -> Shapes {
    let Shaper { mut types, mut fallbacks, outcomes, settings, .. } = shaper;
    drop_unbounded_defaults(&mut types);
    lift_constants(&mut types);
    check_nested_trials(&mut types);
    box_cycles(&mut types);
    box_large(&mut types);
    let roots = [&[input], output.as_slice()].concat();
    let order = reach(&types, &roots);
    let held = held(&types, &roots).into_iter().collect_set();
    count_frames(&mut types, &order);
    let checked = order.iter().filter_map(|&id| {
        Some((types[id].origin.path.clone(), Cause::Checker(types[id].checked?)))
    });
    fallbacks.push_all(checked);
    slim::sort(&mut fallbacks);
    fallbacks.dedup();
    let fallback = |(path, cause)| Fallback { tool: settings.tool.to_owned(), path, cause };
    let fallbacks = fallbacks.into_iter().map(fallback).collect_vec();
    Shapes { types, order, held, input, output, fallbacks, outcomes }
}

impl Shapes {
    /// Whether a value built from public fields can break its schema.
    pub fn can_be_invalid(&self, root: TypeId) -> bool {
        let types = reach(&self.types, &[root]).into_iter().map(|id| &self.types[id]);
        types.filter(|named| !named.is_opaque()).any(|named| {
            let by_form = match &named.form {
                Form::Struct(record) => record.extra.is_some(),
                Form::Union(_) => named.members().contains(&&Type::Any),
                _ => false,
            };
            // JSON has no NaN, and a user's own type knows nothing of the schema.
            let by_member = named.members().iter().any(|ty| ty.has_float() || ty.has_mapped());
            named.checked.is_some() || by_form || by_member
        })
    }
}

fn check_nested_trials(types: &mut [Named]) {
    let nesting = leading_to(types, |named| !named.tries().is_empty());
    for named in types {
        let Form::Union(union) = &mut named.form else { continue };
        let nests = |ty: &Type| ty.named().iter().any(|id| nesting.contains(id));
        for one in &mut union.tries {
            one.asks_checker = union.variants[one.variant].held().is_some_and(nests);
        }
    }
}
