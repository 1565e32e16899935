//! Each type as typify is told of it: its name, its members with their types, and their docs.

use std::collections::HashMap;

use proc_macro2::Ident;
use quote::quote;
use toolcast_core::schema::{Constraint, Pattern, Phrase};

use super::contents::{Contents, Entry};
use super::scope::{DEFAULTED, Scope};
use super::text::{code, inert, paragraphs};
use super::typify::{Body, Draft, Member, Slot};
use crate::shape::types::{
    Constant, Content, Field, Form, Named, Presence, Requirement, Type, Union, Variant,
};

const CLOSED: &str = "It is `deny_unknown_fields`: its decoder, which `Deserialize` also uses, refuses any other member.";

/// A draft for each type that `modules` declare, in their order.
pub(super) fn drafts<'c>(modules: &'c [Contents<'c>]) -> Vec<Draft<'c>> {
    let mut drafts = Vec::new();
    for contents in modules {
        let idents = contents.declared.iter().map(|entry| &entry.name().ident);
        let indices = idents.zip(drafts.len()..).collect();
        let draft =
            |entry| Drafter { scope: contents.scope(entry), indices: &indices }.draft(entry);
        drafts.extend(contents.declared.iter().map(draft));
    }
    drafts
}

struct Drafter<'c, 'i> {
    scope: Scope<'c>,
    /// Where the drafts of the module's own types stand.
    indices: &'i HashMap<&'c Ident, usize>,
}

impl<'c> Drafter<'c, '_> {
    fn draft(&self, entry: &Entry<'c>) -> Draft<'c> {
        let (named, name) = (entry.named(), entry.name());
        let body = match &named.form {
            Form::Struct(record) => {
                let fields =
                    record.fields.iter().zip(&name.members).map(|(it, name)| self.field(it, name));
                let extra =
                    record.extra.iter().zip(name.members.last()).map(|(values, name)| Member {
                        name,
                        docs: "The members that the schema does not name.".to_owned(),
                        slot: Some(self.slot(&Type::Map(Box::new(values.clone())))),
                        is_optional: false,
                    });
                Body::Struct(fields.chain(extra).collect())
            }
            Form::StringEnum(variants) | Form::Union(Union { variants, .. }) => Body::Enum(
                variants
                    .iter()
                    .zip(&name.members)
                    .map(|(it, name)| self.variant(it, name))
                    .collect(),
            ),
            Form::Newtype(newtype) => Body::Newtype(self.slot(&newtype.inner)),
        };
        let description = entry.role.clone().or_else(|| named.origin.description.clone());
        let description = description.unwrap_or_else(|| default_description(entry));
        let guard = (!entry.is_held).then(|| {
            "No field holds it: it checks the text that a mapped type then reads.".to_owned()
        });
        let closed = matches!(&named.form, Form::Struct(record) if record.extra.is_none());
        let remarks: Vec<String> =
            [guard, constants(named), remark(named), closed.then(|| CLOSED.to_owned())]
                .into_iter()
                .flatten()
                .collect();
        let remarks = Some(remarks.join(" ")).filter(|text| !text.is_empty());
        let docs = inert(&paragraphs(Some(&description), remarks.as_deref(), ""));
        Draft { name: &name.ident, docs, body, imports: self.scope.imports }
    }

    fn field(&self, field: &Field, name: &'c Ident) -> Member<'c> {
        let remark = match (&field.presence, &field.ty) {
            (Presence::Default(json), _) => {
                Some(format!("Defaults to {}.", code(&json.to_string())))
            }
            (Presence::Optional, Type::Nullable(_)) => {
                Some("`None` if absent, and `Some(None)` if null.".to_owned())
            }
            _ => None,
        };
        let slot = if let Presence::Default(_) = field.presence {
            let (defaulted, ty) = (self.scope.item(DEFAULTED), self.scope.ty(&field.ty));
            Slot::Spelt(quote!(#defaulted<#ty>))
        } else {
            self.slot(&field.ty)
        };
        let docs = inert(&paragraphs(field.description.as_deref(), remark.as_deref(), ""));
        Member { name, docs, slot: Some(slot), is_optional: field.presence == Presence::Optional }
    }

    fn variant(&self, variant: &Variant, name: &'c Ident) -> Member<'c> {
        let (fallback, slot) = match &variant.content {
            Content::Constant(json) => (code(&json.to_string()), None),
            Content::Holds(ty) => (String::new(), Some(self.slot(ty))),
        };
        let docs = inert(&paragraphs(variant.description.as_deref(), None, &fallback));
        Member { name, docs, slot, is_optional: false }
    }

    fn slot(&self, ty: &Type) -> Slot {
        let drafted = |id| self.indices.get(self.scope.ident(id)).copied().map(Slot::Drafted);
        match *ty {
            Type::Named(id) => drafted(id).unwrap_or_else(|| Slot::Spelt(self.scope.ty(ty))),
            Type::STRING | Type::I64 | Type::F64 | Type::Bool | Type::Any | Type::Formatted(_) => {
                Slot::Plain(self.scope.ty(ty))
            }
            _ => Slot::Spelt(self.scope.ty(ty)),
        }
    }
}

fn default_description(entry: &Entry<'_>) -> String {
    let origin = &entry.named().origin;
    match (origin.identity(), origin.path.trim_start_matches("output:")) {
        (Some(name), _) if entry.is_shared() => {
            format!("{}, which several tools share.", code(name))
        }
        _ if entry.is_shared() => {
            format!("The {} of a type that several tools share.", code(&origin.word))
        }
        (_, "") => "The whole value.".to_owned(),
        (_, path) => format!("The value at {}.", code(path)),
    }
}

fn constants(named: &Named) -> Option<String> {
    let Form::Struct(record) = &named.form else { return None };
    let phrase = |it: &Constant| format!("{} is {}", code(&it.key), code(&it.value.to_string()));
    let phrases: Vec<String> = record.constants.iter().map(phrase).collect();
    (!phrases.is_empty()).then(|| format!("In JSON, its {}.", phrases.join(" and its ")))
}

/// What the type enforces that its declaration does not show.
fn remark(named: &Named) -> Option<String> {
    let requirements = if let Form::Newtype(newtype) = &named.form {
        newtype.requirements.as_slice()
    } else {
        &[]
    };
    let phrase = |requirement: &Requirement| match requirement {
        Requirement::Pattern(source) => {
            Constraint::Pattern(&Pattern::owned(source.clone())).phrase(code)
        }
        Requirement::Format(format) => Constraint::Format(*format).phrase(code),
        Requirement::AtLeast(bound) => Constraint::Minimum(bound).phrase(code),
        Requirement::Above(bound) => Constraint::ExclusiveMinimum(bound).phrase(code),
        Requirement::AtMost(bound) => Constraint::Maximum(bound).phrase(code),
        Requirement::Below(bound) => Constraint::ExclusiveMaximum(bound).phrase(code),
        Requirement::MultipleOf(step) => Constraint::MultipleOf(step).phrase(code),
        Requirement::OneOf(values) => Phrase::listed(values),
    };
    match named.checked {
        Some(keyword) => Some(format!(
            "The schema has a rule that this type does not show ({keyword}), which decoding enforces."
        )),
        None if requirements.is_empty() => None,
        None => Some(format!(
            "It must {}.",
            requirements.iter().map(|it| phrase(it).to_string()).collect::<Vec<_>>().join(" and ")
        )),
    }
}
