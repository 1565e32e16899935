//! The one pass over what typify wrote: the schema's order, our derives, and only the conversions that cannot make an invalid value.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use toolcast_core::slim::{self, Collect, PushAll};

use super::construct::derives_default;
use super::contents::Entry;
use super::text::doc_lines;
use super::typify::{Declared, implements};
use crate::settings::Extra;
use crate::shape::types::{Form, Named, Presence, Requirement, Type};

/// The declaration, and its conversions.
pub(super) fn declare(entry: &Entry<'_>, written: Declared) -> (TokenStream, TokenStream) {
    let (named, Declared { mut declaration, conversions }) = (entry.named(), written);
    let positions: HashMap<&Ident, usize> = entry.name().members.iter().zip(0..).collect_map();
    let position = |name: Option<&Ident>| name.and_then(|name| positions.get(name)).copied();
    let attributes = match &mut declaration {
        syn::Item::Struct(syn::ItemStruct { attrs, fields, .. }) => {
            if let syn::Fields::Named(fields) = fields {
                sort(&mut fields.named, |field| position(field.ident.as_ref()));
            }
            for field in fields {
                field.attrs = docs_only(&field.attrs);
                if named.is_opaque() {
                    field.vis = syn::Visibility::Inherited;
                }
            }
            std::mem::take(attrs)
        }
        syn::Item::Enum(syn::ItemEnum { attrs, variants, .. }) => {
            variants.iter_mut().for_each(|variant| variant.attrs = docs_only(&variant.attrs));
            std::mem::take(attrs)
        }
        _ => Vec::new(),
    };
    let (docs, derives) = (docs_only(&attributes), derives(named, &entry.extras));
    let mut seen = HashSet::new();
    let own = entry.extras.iter().filter_map(|extra| match extra {
        Extra::Attribute(tokens) if seen.insert(tokens.to_string()) => Some(tokens),
        _ => None,
    });
    let is_ambiguous = matches!(named.form, Form::Union(_)) && may_repeat_a_type(entry);
    let conversions = conversions.iter().filter(|it| !is_ambiguous && keeps_invariants(entry, it));
    (quote!(#(#docs)* #[derive(#(#derives),*)] #(#own)* #declaration), quote!(#(#conversions)*))
}

fn sort<T, P: Default>(list: &mut Punctuated<T, P>, position: impl Fn(&T) -> Option<usize>) {
    let mut items = std::mem::take(list).into_iter().collect_vec();
    slim::sort_by_key(&mut items, position);
    list.extend(items);
}

/// The docs, a line to an attribute. serde's attributes go, since no derive of serde's reads them.
fn docs_only(attributes: &[syn::Attribute]) -> Vec<syn::Attribute> {
    let lines = |attribute: &syn::Attribute| {
        let syn::Meta::NameValue(doc) = &attribute.meta else { return Vec::new() };
        let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) = &doc.value else {
            return Vec::new();
        };
        let line = |line: String| {
            let lit = syn::Lit::Str(syn::LitStr::new(&line, text.span()));
            let value = syn::Expr::Lit(syn::ExprLit { attrs: Vec::new(), lit });
            let meta = syn::MetaNameValue { path: doc.path.clone(), eq_token: doc.eq_token, value };
            syn::Attribute { meta: meta.into(), ..*attribute }
        };
        doc_lines(&text.value()).map(line).collect_vec()
    };
    attributes.iter().flat_map(lines).collect_vec()
}

fn keeps_invariants(entry: &Entry<'_>, conversion: &syn::ItemImpl) -> bool {
    let named = entry.named();
    match &named.form {
        Form::Newtype(newtype) if named.is_opaque() => {
            let own = &entry.name().ident;
            let constructs = implements(conversion, "From")
                && matches!(&*conversion.self_ty, syn::Type::Path(it) if it.path.is_ident(own));
            // A constrained string or number has all its conversions from the runtime.
            !constructs && !newtype.inner.is_text_or_number()
        }
        _ => true,
    }
}

/// Whether two variants may hold one type under two names. `From` could not tell them apart.
fn may_repeat_a_type(entry: &Entry<'_>) -> bool {
    let held = entry.named().members();
    let shared = entry
        .named()
        .uses()
        .into_iter()
        .filter(|id| entry.shared_names.contains_key(id))
        .collect_set();
    let distinct = shared.iter().map(|id| entry.shared_names[id].ident.to_string()).collect_set();
    held.iter().any(|ty| ty.has_mapped()) || (!entry.is_shared() && distinct.len() < shared.len())
}

fn derives(named: &Named, extras: &[Extra]) -> Vec<TokenStream> {
    const ORDERED: &[&str] = &["PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];
    const UNORDERED: &[&str] = &["PartialEq", "Eq", "Hash"];
    // The traits that are derived, and those that are written out.
    let (copy, derived, written): (bool, &[&str], &[&str]) = match &named.form {
        // An order by position would change with the schema's.
        Form::StringEnum(_) => (true, UNORDERED, &[]),
        Form::Newtype(newtype) => match (&newtype.inner, newtype.format()) {
            (Type::Bool | Type::Int { .. } | Type::Uint { .. }, _) => (true, ORDERED, &[]),
            (Type::Number { .. }, _) => (true, &["PartialEq", "PartialOrd"], &[]),
            (_, Some(format)) => (false, &[], if format.has_order() { ORDERED } else { UNORDERED }),
            // In a choice or behind the checker there may be formats, whose order is not that of their text.
            (Type::String(_), _)
                if named.checked.is_some()
                    || matches!(newtype.requirements[..], [Requirement::AnyOf(_)]) =>
            {
                (false, UNORDERED, &[])
            }
            (Type::String(_), _) => (false, ORDERED, &[]),
            _ => (false, &["PartialEq"], &[]),
        },
        Form::Struct(record) if derives_default(record) => (false, &["PartialEq", "Default"], &[]),
        Form::Struct(record)
            if record.fields.iter().all(|field| field.presence != Presence::Required) =>
        {
            (false, &["PartialEq"], &["Default"])
        }
        _ => (false, &["PartialEq"], &[]),
    };
    let own = [&["Debug", "Clone"][..], if copy { &["Copy"] } else { &[] }, derived].concat();
    let present = [&own, written, &["Serialize", "Deserialize"]].concat();
    let mut present: HashSet<String> = present.into_iter().map(str::to_owned).collect_set();
    let added = extras.iter().filter_map(|extra| match extra {
        Extra::Derive(path) => present.insert(derive_name(path)).then(|| path.to_token_stream()),
        Extra::Attribute(_) => None,
    });
    let standard = own.iter().map(|name| quote::format_ident!("{name}").into_token_stream());
    let mut derives = standard.collect_vec();
    derives.push_all(added);
    derives
}

/// The standard traits and serde's go by their last word. Two other crates may share one.
fn derive_name(path: &syn::Path) -> String {
    let words = path.segments.iter().map(|it| it.ident.to_string()).collect_vec();
    match words.as_slice() {
        [first, .., last] if ["std", "core", "serde"].contains(&first.as_str()) => last.clone(),
        _ => words.join("::"),
    }
}
