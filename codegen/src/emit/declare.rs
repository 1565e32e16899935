//! Completes each type's declaration: names, field types, docs and attributes.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use toolcast_runtime::__private::Json;

use super::Extras;
use super::scope::{Expression, OPTION, Scope};
use super::text::{code, described};
use crate::shape::types::{
    Condition, Content, Field, Form, Named, Newtype, Presence, Struct, Type, TypeId, Variant,
};

/// `skeleton` is typify's declaration, which a newtype does not have.
pub(super) fn declare(
    scope: &Scope<'_>,
    id: TypeId,
    skeleton: Option<syn::Item>,
    about: Option<&str>,
    extras: &Extras,
) -> Result<TokenStream, String> {
    let (named, name) = (&scope.shapes.types[id], &scope.names[&id]);
    let (attributes, item) = match (&named.form, skeleton) {
        (Form::Struct(record), Some(syn::Item::Struct(item))) => {
            complete_struct(scope, record, &name.members, item)
        }
        (Form::Words(variants), Some(syn::Item::Enum(item))) => {
            (quote!(), complete_enum(scope, variants, &name.members, item))
        }
        (Form::Union(union), Some(syn::Item::Enum(item))) => {
            (quote!(), complete_enum(scope, &union.variants, &name.members, item))
        }
        (Form::Newtype(newtype), _) => {
            let (ident, inner) = (&name.ident, scope.ty(&newtype.inner));
            let visibility = (!named.is_opaque()).then(|| quote!(pub));
            (quote!(), quote!(pub struct #ident(#visibility #inner);))
        }
        _ => return Err(format!("typify did not declare `{}`", name.ident)),
    };
    let fallback = whereabouts(named);
    let docs = described(
        about.or(named.origin.description.as_deref()),
        remark(named).as_deref(),
        &fallback,
    );
    let derives = derives(scope, named, extras);
    let own = extras
        .attributes
        .iter()
        .filter(|(target, _)| target.as_ref().is_none_or(|target| name.ident == target));
    let own = own.map(|(_, attribute)| attribute);
    Ok(quote!(#docs #[derive(#(#derives),*)] #attributes #(#own)* #item))
}

/// Whether every field starts as its type's `Default`.
pub(super) fn derives_default(scope: &Scope<'_>, record: &Struct) -> bool {
    record.fields.iter().all(|field| match &field.presence {
        Presence::Required => false,
        Presence::Optional => true,
        Presence::Default(json) => matches!(scope.value(&field.ty, json), Expression::Zero(_)),
    })
}

fn derives(scope: &Scope<'_>, named: &Named, extras: &Extras) -> Vec<TokenStream> {
    let ordered = ["Eq", "PartialOrd", "Ord", "Hash"];
    let (copy, more): (bool, &[&str]) = match &named.form {
        Form::Words(_)
        | Form::Newtype(Newtype {
            inner: Type::Bool | Type::Int { .. } | Type::Uint { .. }, ..
        }) => (true, &ordered),
        Form::Newtype(Newtype { inner: Type::Number { .. }, .. }) => (true, &["PartialOrd"]),
        Form::Newtype(Newtype { inner: Type::String(_), .. }) => (false, &ordered),
        Form::Struct(record) if derives_default(scope, record) => (false, &["Default"]),
        _ => (false, &[]),
    };
    let own: Vec<&str> = ["Debug", "Clone"]
        .into_iter()
        .chain(copy.then_some("Copy"))
        .chain(["PartialEq"])
        .chain(more.iter().copied())
        .collect();
    // A struct with no required field has `Default`, whether derived or written out.
    let has_default = matches!(&named.form, Form::Struct(record)
        if record.fields.iter().all(|field| !matches!(field.presence, Presence::Required)));
    let written = ["Serialize", "Deserialize"].into_iter().chain(has_default.then_some("Default"));
    let present: Vec<&str> = own.iter().copied().chain(written).collect();
    let is_new = |path: &&syn::Path| {
        path.segments.last().is_none_or(|last| !present.iter().any(|name| last.ident == name))
    };
    let serialize = matches!(named.form, Form::Struct(_)).then(|| quote!(rt::Serialize));
    let standard = own.iter().map(|name| quote::format_ident!("{name}").into_token_stream());
    standard
        .chain(serialize)
        .chain(extras.derives.iter().filter(is_new).map(ToTokens::to_token_stream))
        .collect()
}

/// The struct's serde attribute, and the struct.
fn complete_struct(
    scope: &Scope<'_>,
    record: &Struct,
    names: &[Ident],
    item: syn::ItemStruct,
) -> (TokenStream, TokenStream) {
    let denies = item
        .attrs
        .iter()
        .any(|attribute| attribute.to_token_stream().to_string().contains("deny_unknown_fields"));
    let closed = denies.then(|| quote!(, deny_unknown_fields));
    let tag = record.tag.as_ref().map(|tag| {
        let (key, value) = (&tag.key, &tag.value);
        quote!(, tag = #key, rename = #value)
    });
    let fields = item.fields.iter().zip(names).enumerate().map(|(at, (declared, name))| {
        let visibility = &declared.vis;
        let (attributes, ty) = match record.fields.get(at) {
            Some(field) => complete_field(scope, field, name, is_option(&declared.ty)),
            None => {
                let map = Type::Map(Box::new(record.extra.clone().unwrap_or(Type::Any)));
                (quote!(#[doc = " The members that the schema does not name."] #[serde(flatten)]), scope.ty(&map))
            }
        };
        quote!(#attributes #visibility #name: #ty,)
    });
    let syn::ItemStruct { vis, ident, .. } = &item;
    (quote!(#[serde(crate = "rt::serde" #closed #tag)]), quote!(#vis struct #ident { #(#fields)* }))
}

fn is_option(ty: &syn::Type) -> bool {
    matches!(ty, syn::Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "Option"))
}

/// The field's attributes, and its type.
fn complete_field(
    scope: &Scope<'_>,
    field: &Field,
    name: &Ident,
    optional: bool,
) -> (TokenStream, TokenStream) {
    let remark = match (&field.presence, &field.ty) {
        (Presence::Default(json), _) => Some(format!("Defaults to {}.", code(&json.to_string()))),
        (Presence::Optional, Type::Nullable(_)) => {
            Some("`None` if absent, and `Some(None)` if null.".to_owned())
        }
        _ => None,
    };
    let docs = described(field.description.as_deref(), remark.as_deref(), "");
    let key = &field.key;
    let mut options: Vec<TokenStream> =
        (name.unraw() != key).then(|| quote!(rename = #key)).into_iter().collect();
    let mut ty = scope.ty(&field.ty);
    if optional {
        let option = scope.item(OPTION);
        let is_none = format!("{option}::is_none").replace(' ', "");
        options.push(quote!(skip_serializing_if = #is_none));
        ty = quote!(#option<#ty>);
    }
    let serde = (!options.is_empty()).then(|| quote!(#[serde(#(#options),*)]));
    (quote!(#docs #serde), ty)
}

fn complete_enum(
    scope: &Scope<'_>,
    variants: &[Variant],
    names: &[Ident],
    item: syn::ItemEnum,
) -> TokenStream {
    let mut declared: Vec<&syn::Variant> = item.variants.iter().collect();
    declared.sort_by_key(|variant| &variant.ident);
    let variants =
        declared.into_iter().zip(variants).zip(names).map(|((declared, variant), name)| {
            let fallback = match &variant.content {
                Content::Constant(json) => code(&json.to_string()),
                Content::Holds(_) => String::new(),
            };
            let docs = described(variant.description.as_deref(), None, &fallback);
            let held = variant
                .held()
                .filter(|_| !declared.fields.is_empty())
                .map(|ty| scope.ty(ty))
                .map(|ty| quote!((#ty)));
            quote!(#docs #name #held,)
        });
    let syn::ItemEnum { vis, ident, .. } = &item;
    quote!(#vis enum #ident { #(#variants)* })
}

fn whereabouts(named: &Named) -> String {
    let place = match named.origin.path.trim_start_matches("output:") {
        "" => "The whole value".to_owned(),
        path => format!("The value at {}", code(path)),
    };
    match &named.form {
        Form::Struct(Struct { tag: Some(tag), .. }) => {
            format!("{place}, when its {} is {}.", code(&tag.key), code(&tag.value))
        }
        _ => format!("{place}."),
    }
}

/// What the type enforces that its declaration does not show.
fn remark(named: &Named) -> Option<String> {
    let conditions =
        if let Form::Newtype(newtype) = &named.form { newtype.conditions.as_slice() } else { &[] };
    let phrase = |condition: &Condition| match condition {
        Condition::Pattern(source) => format!("match {}", code(source)),
        Condition::Format(format) => format!("have the format `{}`", format.name()),
        Condition::AtLeast(bound) => format!("be at least {}", bound.as_str()),
        Condition::Above(bound) => format!("be above {}", bound.as_str()),
        Condition::AtMost(bound) => format!("be at most {}", bound.as_str()),
        Condition::Below(bound) => format!("be below {}", bound.as_str()),
        Condition::MultipleOf(step) => format!("be a multiple of {}", step.as_str()),
        Condition::OneOf(values) => format!(
            "be one of {}",
            values.iter().map(Json::to_string).collect::<Vec<_>>().join(", ")
        ),
    };
    match named.checked {
        Some(keyword) => Some(format!(
            "The schema has a rule that this type does not show ({keyword}), which decoding enforces."
        )),
        None if conditions.is_empty() => None,
        None => Some(format!(
            "It must {}.",
            conditions.iter().map(phrase).collect::<Vec<_>>().join(" and ")
        )),
    }
}
