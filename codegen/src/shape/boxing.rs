//! Boxes what would hold itself, and what is large.

use toolcast_core::slim::Collect;

use super::links::{cycles, innermost_first};
use super::size::{named_size, size};
use super::types::{Form, Named, Type, TypeId};

/// A member or a call of more bytes is boxed, so that what holds it stays cheap to move.
pub(crate) const MAX_INLINE: usize = 512;

/// Boxes each field and tuple item that leads back to its owner with no list or map on the way.
/// Boxing all of a cycle, not one link of it, keeps the choice independent of the order of types.
pub(super) fn box_cycles(types: &mut [Named]) {
    let cycle = cycles(&held_inline(types));
    for (owner, named) in types.iter_mut().enumerate() {
        let is_struct = matches!(named.form, Form::Struct(_));
        for ty in inline_members(&mut named.form) {
            box_within(ty, is_struct, &|id| cycle[id] == cycle[owner]);
        }
    }
}

/// `nested` is whether `ty` is a level deeper in the value than its owner; every cycle has such a link.
fn box_within(ty: &mut Type, nested: bool, leads_back: &dyn Fn(TypeId) -> bool) {
    match ty {
        Type::Named(id) if nested && leads_back(*id) => put_in_box(ty),
        Type::Nullable(inner) => box_within(inner, nested, leads_back),
        Type::Tuple(items) => items.iter_mut().for_each(|item| box_within(item, true, leads_back)),
        _ => {}
    }
}

/// Boxes large fields and variants, and gives each type its size. No type may hold itself inline.
pub(super) fn box_large(types: &mut [Named]) {
    for id in innermost_first(&held_inline(types)) {
        let mut form = types[id].form.clone();
        // A newtype is boxed by whatever holds it.
        if !matches!(form, Form::Newtype(_)) {
            for ty in inline_members(&mut form) {
                let ty = if let Type::Nullable(inner) = ty { inner } else { ty };
                if size(ty, types) > MAX_INLINE {
                    put_in_box(ty);
                }
            }
        }
        (types[id].size, types[id].form) = (named_size(&form, types), form);
    }
}

/// The members but for extra ones, which lie in a map.
fn inline_members(form: &mut Form) -> Vec<&mut Type> {
    match form {
        Form::Struct(record) => record.fields.iter_mut().map(|field| &mut field.ty).collect_vec(),
        _ => form.members_mut(),
    }
}

/// For each type, those that it holds with no list, map or box on the way.
fn held_inline(types: &mut [Named]) -> Vec<Vec<TypeId>> {
    fn inline(ty: &Type) -> Vec<TypeId> {
        match ty {
            Type::Named(id) => vec![*id],
            Type::Nullable(inner) => inline(inner),
            Type::Tuple(items) => items.iter().flat_map(inline).collect_vec(),
            _ => Vec::new(),
        }
    }
    let members = types.iter_mut().map(|named| inline_members(&mut named.form));
    members.map(|members| members.iter().flat_map(|ty| inline(ty)).collect_vec()).collect_vec()
}

fn put_in_box(ty: &mut Type) {
    *ty = Type::Boxed(Box::new(std::mem::replace(ty, Type::Null)));
}
