//! How deeply the compiler recurses to see that a tool's types are `Send`, and to drop them. No
//! generated code can raise the limit on that, which belongs to the crate.

use toolcast_core::slim::Collect;

use super::types::{Form, Named, Presence, Shapes, Type, TypeId};

const DEFAULT_LIMIT: usize = 128;
/// The levels from `Call` or a handler's future down to `Args`.
const AROUND: usize = 8;

impl Shapes {
    /// A `recursion_limit` that suffices, if the default may not.
    pub fn recursion_limit(&self) -> Option<usize> {
        let links = self.types.iter().map(links).collect_vec();
        let mut seen = vec![false; links.len()];
        let deepest = self.order.iter().map(|&id| depth(id, &links, &mut seen)).max()?;
        // In whatever order the compiler goes, it enters each type once on its way down.
        let longest = |&id: &TypeId| links[id].iter().map(|(levels, _)| *levels).max().unwrap_or(0);
        let most = AROUND + self.order.iter().map(longest).sum::<usize>();
        (AROUND + deepest > DEFAULT_LIMIT).then(|| (2 * most).next_power_of_two())
    }
}

/// The compiler goes depth first, and remembers the types that it has been to.
fn depth(id: TypeId, links: &[Vec<(usize, TypeId)>], seen: &mut [bool]) -> usize {
    if std::mem::replace(&mut seen[id], true) {
        return 0;
    }
    links[id].iter().map(|&(levels, next)| levels + depth(next, links, seen)).max().unwrap_or(0)
}

/// The named types that `named` holds, each with the levels down to it.
fn links(named: &Named) -> Vec<(usize, TypeId)> {
    let mut found = Vec::new();
    let Form::Struct(record) = &named.form else {
        named.members().into_iter().for_each(|ty| collect(ty, 1, &mut found));
        return found;
    };
    for field in &record.fields {
        let around = match field.presence {
            Presence::Required => 1,
            Presence::Optional => 2,
            Presence::Default(_) => 3,
        };
        collect(&field.ty, around, &mut found);
    }
    record.extra.iter().for_each(|ty| collect(ty, 1 + MAP, &mut found));
    found
}

/// The private types between one of the standard library's and what it holds.
const BOX: usize = 2;
const LIST: usize = 3;
const MAP: usize = 5;

fn collect(ty: &Type, levels: usize, found: &mut Vec<(usize, TypeId)>) {
    match ty {
        Type::Named(id) => found.push((levels, *id)),
        Type::Nullable(inner) => collect(inner, levels + 1, found),
        Type::Boxed(inner) => collect(inner, levels + BOX, found),
        Type::List(inner, span) => {
            collect(inner, levels + LIST + usize::from(*span != Default::default()), found);
        }
        Type::Map(inner) => collect(inner, levels + MAP, found),
        Type::Tuple(items) => items.iter().for_each(|item| collect(item, levels + 1, found)),
        _ => {}
    }
}
