//! How much memory the types take, by estimate: inline, and on the stack.

use toolcast_core::json::MAX_STACK;
use toolcast_core::slim::Collect;

use super::links::innermost_first;
use super::types::{Form, Named, Presence, Type, TypeId, Variant};

/// What a debug build's frames take for each byte of a value, which it copies from slot to slot,
/// for each member, and for each level.
const COPIES: usize = 8;
const PER_MEMBER: usize = 320;
const PER_LEVEL: usize = 1024;

/// About `size_of` the type, on a 64-bit machine. The named types that it holds must have their sizes.
pub(super) fn size(ty: &Type, types: &[Named]) -> usize {
    match ty {
        Type::Null => 0,
        Type::Bool => 1,
        Type::Int { .. } | Type::Uint { .. } | Type::Number { .. } | Type::Boxed(_) => 8,
        Type::IntOrFloat => 16,
        &Type::STRING | Type::List(..) | Type::Map(_) => 24,
        Type::Any => 32,
        // The size of a user's own type is not known.
        Type::String(_) | Type::Formatted(_) | Type::Mapped { .. } => 40,
        Type::Tuple(items) => total(items, types),
        Type::Nullable(inner) => optional(inner, types),
        Type::Named(id) => types[*id].size,
    }
}

fn total<'a>(members: impl IntoIterator<Item = &'a Type>, types: &[Named]) -> usize {
    members.into_iter().fold(0, |sum, ty| size(ty, types).saturating_add(sum))
}

/// Most types have a spare bit pattern for `None`. Numbers have none.
fn optional(ty: &Type, types: &[Named]) -> usize {
    let size = size(ty, types);
    if size == 8 && !matches!(ty, Type::Boxed(_)) { 16 } else { size }
}

pub(super) fn named_size(form: &Form, types: &[Named]) -> usize {
    match form {
        Form::StringEnum(_) => 1,
        Form::Newtype(newtype) => size(&newtype.inner, types),
        Form::Union(union) => {
            let held = union.variants.iter().filter_map(Variant::held);
            held.map(|ty| size(ty, types)).max().unwrap_or(0).saturating_add(8)
        }
        Form::Struct(record) => {
            let extra: usize = if record.extra.is_some() { 24 } else { 0 };
            record.fields.iter().fold(extra, |sum, field| {
                sum.saturating_add(match field.presence {
                    Presence::Required => size(&field.ty, types),
                    Presence::Optional => optional(&field.ty, types),
                    Presence::Default(_) => optional(&field.ty, types).max(16),
                })
            })
        }
    }
}

/// The stack that one level of the type takes, in the method that needs most.
fn frame(named: &Named, types: &[Named]) -> usize {
    let members = named.members();
    // `Clone` of an enum has a slot for each variant.
    let slots = total(members.iter().copied(), types).saturating_mul(2);
    let copies = named.size.saturating_mul(COPIES);
    let frame = copies.saturating_add(slots).saturating_add(members.len() * PER_MEMBER);
    frame.saturating_add(PER_LEVEL).min(MAX_STACK)
}

/// Gives each type in `order` its frame, unless no value of them could pass the limit.
pub(super) fn count_frames(types: &mut [Named], order: &[TypeId]) {
    let frames = types.iter().map(|named| frame(named, types)).collect_vec();
    let uses = types.iter().map(Named::uses).collect_vec();
    // The most stack that any value of a type needs, which has no bound if it holds itself.
    let mut deepest = vec![usize::MAX; types.len()];
    for id in innermost_first(&uses) {
        let below = uses[id].iter().map(|&used| deepest[used]).max();
        deepest[id] = below.unwrap_or(0).saturating_add(frames[id]);
    }
    if order.iter().any(|&id| deepest[id] > MAX_STACK) {
        for &id in order {
            types[id].frame = (!types[id].is_scalar()).then_some(frames[id]);
        }
    }
}
