//! The passes that need every type to be known: tags, boxes, nested trials and order.

use toolcast_runtime::__private::{Json, NodeId};

use super::Shapes;
use super::types::{Choice, Content, Form, Named, Presence, Tag, Try, Type, TypeId, Variant};
use crate::fallback::Cause;

pub(super) fn finish(
    mut types: Vec<Named>,
    input: TypeId,
    output: Option<TypeId>,
    mut fallbacks: Vec<(String, Cause)>,
) -> Shapes {
    super::expansion::drop_runaway_defaults(&mut types);
    for id in 0..types.len() {
        let Form::Union(mut union) = types[id].form.clone() else { continue };
        for choice in union.arms.iter_mut().filter_map(|arm| arm.otherwise.as_mut()) {
            lift_tags(choice, &mut union.variants, &mut types, input);
            guard_trials(choice, &union.variants, &types);
        }
        types[id].form = Form::Union(union);
    }
    box_cycles(&mut types);
    let roots: Vec<TypeId> = std::iter::once(input).chain(output).collect();
    let order = reach(&types, &roots, uses);
    let checked = order.iter().filter_map(|&id| {
        Some((types[id].origin.path.clone(), Cause::Checker(types[id].checked?)))
    });
    fallbacks.extend(checked);
    fallbacks.sort();
    fallbacks.dedup();
    Shapes { types, order, input, output, fallbacks }
}

impl Shapes {
    /// The nodes that the generated code refers to, those of the arguments first.
    pub fn nodes(&self) -> Vec<NodeId> {
        let named = self.order.iter().map(|&id| &self.types[id]);
        let asked = named
            .clone()
            .flat_map(trials)
            .flatten()
            .filter(|one| one.asks_checker)
            .map(|one| &one.nodes);
        named.map(|named| &named.nodes).chain(asked).flatten().copied().collect()
    }

    /// Whether a value built from public fields can break its schema.
    pub fn can_be_invalid(&self, root: TypeId) -> bool {
        reach(&self.types, &[root], uses)
            .into_iter()
            .map(|id| &self.types[id])
            .filter(|named| !named.is_opaque())
            .any(|named| {
                let by_form = match &named.form {
                    Form::Struct(record) => record.extra.is_some(),
                    Form::Union(_) => named.members().contains(&&Type::Any),
                    _ => false,
                };
                // JSON has no NaN.
                let has_float = named.members().iter().any(|ty| ty.parts().contains(&&Type::F64));
                named.checked.is_some() || by_form || has_float
            })
    }
}

/// The variant says what the tag is, so its struct needs no field for it, and a tag alone needs no struct.
fn lift_tags(choice: &Choice, variants: &mut [Variant], types: &mut [Named], input: TypeId) {
    let Choice::Tag { key, cases } = choice else { return };
    for (words, case) in cases {
        let [word] = words.as_slice() else { continue };
        for variant in variants_of(case) {
            let Some(&Type::Named(id)) = variants[variant].held() else { continue };
            let Form::Struct(record) = &types[id].form else { continue };
            let is_constant = |ty: &Type| matches!(ty, Type::Named(id) if matches!(&types[*id].form, Form::Words(words) if words.len() == 1));
            let at = record.fields.iter().position(|field| {
                field.key == *key && field.presence == Presence::Required && is_constant(&field.ty)
            });
            let unchecked = types[id].checked.is_none();
            let Form::Struct(record) = &mut types[id].form else { continue };
            if let Some(after) = at.filter(|_| record.tag.is_none() && id != input) {
                record.fields.remove(after);
                record.tag = Some(Tag { key: key.clone(), value: word.clone(), after });
            }
            let only_the_tag = record.fields.is_empty()
                && record.extra.is_none()
                && record.tag.as_ref().is_some_and(|tag| tag.key == *key);
            if only_the_tag && unchecked && matches!(case, Choice::Variant(_)) {
                variants[variant].content =
                    Content::Constant(Json::object([(key.as_str(), word.as_str().into())]));
            }
        }
    }
}

/// The variants that stand for one alternative each.
fn variants_of(choice: &Choice) -> Vec<usize> {
    match choice {
        Choice::Variant(variant) => vec![*variant],
        Choice::Tag { cases, .. } => cases.iter().flat_map(|(_, case)| variants_of(case)).collect(),
        Choice::Keys(keys) => keys.iter().map(|(_, variant)| *variant).collect(),
        Choice::Trial { tries, last } => {
            tries.iter().map(|one| one.variant).chain([*last]).collect()
        }
    }
}

fn guard_trials(choice: &mut Choice, variants: &[Variant], types: &[Named]) {
    match choice {
        Choice::Tag { cases, .. } => {
            cases.iter_mut().for_each(|(_, case)| guard_trials(case, variants, types))
        }
        Choice::Trial { tries, .. } => {
            for one in tries {
                let held = variants[one.variant].held().map(named_in).unwrap_or_default();
                one.asks_checker =
                    reach(types, &held, uses).into_iter().any(|id| !trials(&types[id]).is_empty());
            }
        }
        Choice::Variant(_) | Choice::Keys(_) => {}
    }
}

fn trials(named: &Named) -> Vec<&[Try]> {
    fn within(choice: &Choice) -> Vec<&[Try]> {
        match choice {
            Choice::Tag { cases, .. } => cases.iter().flat_map(|(_, case)| within(case)).collect(),
            Choice::Trial { tries, .. } => vec![tries],
            Choice::Variant(_) | Choice::Keys(_) => Vec::new(),
        }
    }
    let Form::Union(union) = &named.form else { return Vec::new() };
    union.arms.iter().filter_map(|arm| arm.otherwise.as_ref()).flat_map(within).collect()
}

/// Boxes each field and tuple item that leads back to its owner with no list or map on the way.
/// Boxing all of a cycle, not one link of it, keeps the choice independent of the order of types.
fn box_cycles(types: &mut [Named]) {
    let before = types.to_vec();
    for (owner, named) in types.iter_mut().enumerate() {
        let leads_back = |id: TypeId| reach(&before, &[id], holds_inline).contains(&owner);
        match &mut named.form {
            Form::Struct(record) => record
                .fields
                .iter_mut()
                .for_each(|field| box_within(&mut field.ty, true, &leads_back)),
            Form::Newtype(newtype) => box_within(&mut newtype.inner, false, &leads_back),
            Form::Union(union) => {
                for variant in &mut union.variants {
                    if let Content::Holds(ty) = &mut variant.content {
                        box_within(ty, false, &leads_back);
                    }
                }
            }
            Form::Words(_) => {}
        }
    }
}

/// `nested` is whether `ty` is a level deeper in the value than its owner; every cycle has such a link.
fn box_within(ty: &mut Type, nested: bool, leads_back: &dyn Fn(TypeId) -> bool) {
    match ty {
        Type::Named(id) if nested && leads_back(*id) => {
            *ty = Type::Boxed(Box::new(Type::Named(*id)))
        }
        Type::Nullable(inner) => box_within(inner, nested, leads_back),
        Type::Tuple(items) => items.iter_mut().for_each(|item| box_within(item, true, leads_back)),
        _ => {}
    }
}

fn named_in(ty: &Type) -> Vec<TypeId> {
    ty.parts()
        .into_iter()
        .filter_map(|part| if let Type::Named(id) = part { Some(*id) } else { None })
        .collect()
}

fn uses(named: &Named) -> Vec<TypeId> {
    named.members().into_iter().flat_map(named_in).collect()
}

fn holds_inline(named: &Named) -> Vec<TypeId> {
    fn inline(ty: &Type) -> Vec<TypeId> {
        match ty {
            Type::Named(id) => vec![*id],
            Type::Nullable(inner) => inline(inner),
            Type::Tuple(items) => items.iter().flat_map(inline).collect(),
            _ => Vec::new(),
        }
    }
    match &named.form {
        Form::Struct(record) => record.fields.iter().flat_map(|field| inline(&field.ty)).collect(),
        _ => named.members().into_iter().flat_map(inline).collect(),
    }
}

fn reach(types: &[Named], roots: &[TypeId], edges: fn(&Named) -> Vec<TypeId>) -> Vec<TypeId> {
    crate::walk::reach(roots, |id| edges(&types[id]))
}
