//! The enum for a position that takes more than one type.

use toolcast_core::json::Kinds;
use toolcast_core::slim::Collect;

use super::choice::Chooser;
use super::parts::Part;
use super::shaper::{Key, Shaper};
use super::types::{Arm, Choice, Form, Origin, Type, TypeId, Union};
use crate::analysis::Split;
use crate::fallback::Cause;

impl Shaper<'_> {
    pub(super) fn union(
        &mut self,
        key: &Key,
        split: &Split,
        parts: &[Part],
        untyped: bool,
        origin: &Origin,
    ) -> Type {
        let position = &key.0;
        let id = self.declare_ahead(key, origin, None);
        let mut union = Union::default();
        let is_other = |part: &&Part| untyped && part.free && part.is_single();
        for part in parts.iter().filter(|part| !is_other(part)) {
            let is_own_list = part.unlisted.is_empty() && self.is_mapped(part);
            let listed = if part.is_container() || (part.kind == Kinds::STRING && !is_own_list) {
                &part.constants[..]
            } else {
                &[]
            };
            let constants = (union.variants.len()..).take(listed.len()).collect_vec();
            union.variants.extend_from_slice(listed);
            let otherwise = if part.unlisted.is_empty() && !constants.is_empty() {
                None
            } else if part.is_container() && part.unlisted.len() > 1 {
                let (shaper, union) = (&mut *self, &mut union);
                Some(Chooser { shaper, union, id, position, split, part, merged: None }.choose())
            } else {
                let one = part.unlisted.first().filter(|_| part.unlisted.len() == 1);
                let one = if is_own_list { part.only_alternative() } else { one };
                let label = one.and_then(|one| self.branch_name(one));
                let label = label
                    .unwrap_or_else(|| self.kind_label(part, !constants.is_empty()).to_owned());
                let description = one.and_then(|one| self.description(one.source()));
                let origin = self.variant_origin(id, &label, description.clone());
                let ty = self.single(position, split, part, &origin);
                Some(Choice::Variant(union.hold(label, description, ty)))
            };
            union.arms.push(Arm { kind: part.kind, constants, otherwise });
        }
        if parts.iter().any(|part| is_other(&part)) {
            self.fallbacks.push((origin.path.clone(), Cause::NoType));
            let description = "A value of another type, which the schema leaves free.";
            let other = union.hold("other".into(), Some(description.into()), Type::Any);
            for &Part { kind, .. } in parts.iter().filter(is_other) {
                let otherwise = Some(Choice::Variant(other));
                union.arms.push(Arm { kind, constants: Vec::new(), otherwise });
            }
        }
        self.types[id].form = Form::Union(union);
        Type::Named(id)
    }

    pub(super) fn variant_origin(
        &self,
        union: TypeId,
        label: &str,
        text: Option<String>,
    ) -> Origin {
        let path = self.types[union].origin.path.clone();
        Origin { description: text, ..Origin::within(union, label, path) }
    }
}
