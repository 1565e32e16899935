//! The enum for a position that takes more than one type.

use toolcast_core::json::Kinds;

use super::choice::Chooser;
use super::parts::Part;
use super::shaper::{Key, Shaper};
use super::types::{Arm, Choice, Content, Form, Origin, Type, TypeId, Union, Variant};
use crate::analysis::{Alternative, Split};
use crate::fallback::Cause;

impl Union {
    pub(super) fn push(&mut self, variant: Variant) -> usize {
        self.variants.push(variant);
        self.variants.len() - 1
    }
}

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
            let is_own_list = part.holders.is_empty() && self.is_mapped(part);
            let listed = if part.is_container() || (part.kind == Kinds::STRING && !is_own_list) {
                &part.constants[..]
            } else {
                &[]
            };
            let constants: Vec<usize> =
                listed.iter().map(|constant| union.push(constant.clone())).collect();
            let otherwise = if part.holders.is_empty() && !constants.is_empty() {
                None
            } else if part.is_container() && part.holders.len() > 1 {
                Some(Chooser::new(self, &mut union, id, position, split, part).choose())
            } else {
                let holder = part.holders.first().filter(|_| part.holders.len() == 1);
                let holder = if is_own_list { part.sole() } else { holder };
                let label = holder.and_then(|holder| self.branch_name(holder));
                let label = label
                    .unwrap_or_else(|| self.kind_label(part, !constants.is_empty()).to_owned());
                let description = holder.and_then(|holder| self.description(holder.source()));
                let origin = self.variant_origin(id, &label, description.clone());
                let ty = self.single(position, split, part, &origin);
                Some(Choice::Variant(union.push(Variant {
                    label,
                    description,
                    content: Content::Holds(ty),
                })))
            };
            union.arms.push(Arm { kind: part.kind, constants, otherwise });
        }
        if parts.iter().any(|part| is_other(&part)) {
            self.fallbacks.push((origin.path.clone(), Cause::NoType));
            let description =
                Some("A value of another type, which the schema leaves free.".to_owned());
            let other = union.push(Variant {
                label: "other".to_owned(),
                description,
                content: Content::Holds(Type::Any),
            });
            let arm = |part: &Part| Arm {
                kind: part.kind,
                constants: Vec::new(),
                otherwise: Some(Choice::Variant(other)),
            };
            union.arms.extend(parts.iter().filter(is_other).map(arm));
        }
        self.types[id].form = Form::Union(union);
        Type::Named(id)
    }

    pub(super) fn variant_origin(
        &self,
        union: TypeId,
        label: &str,
        description: Option<String>,
    ) -> Origin {
        Origin {
            description,
            ..Origin::within(union, label, self.types[union].origin.path.clone())
        }
    }

    /// The name of the definition that the innermost chosen branch refers to, or its title.
    pub(super) fn branch_name(&self, alternative: &Alternative) -> Option<String> {
        let branch = *alternative.branches.last()?;
        let target = self.schemas.unwrapped(&[branch]);
        let target = target.first().filter(|_| target.len() == 1).map(|&id| self.schemas.notes(id));
        let names = [
            self.schemas.notes(branch).text("title"),
            target.and_then(|target| target.name.as_deref()),
            target.and_then(|target| target.text("title")),
        ];
        // Neither a sentence nor one of Zod's numbered definitions makes a name.
        let is_name =
            |name: &&str| name.split_whitespace().count() <= 5 && !name.starts_with("__schema");
        names.into_iter().flatten().find(is_name).map(str::to_owned)
    }

    fn kind_label(&self, part: &Part, after_constants: bool) -> &'static str {
        let whole = |holder: &Alternative| {
            !self.schemas.passing_kinds(&holder.nodes).overlaps(Kinds::FRACTION)
        };
        let integers = part.holders.iter().all(whole)
            && part.values().iter().all(|value| Kinds::of(value) == Kinds::INTEGER);
        match part.kind {
            Kinds::STRING if after_constants => "custom",
            Kinds::NUMBER if integers => "integer",
            kind => kind.names().next().unwrap_or("value"),
        }
    }
}
