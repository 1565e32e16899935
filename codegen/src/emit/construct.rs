//! How a program makes a struct. Values go in by name, since an edit may reorder a schema's members.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use toolcast_core::json::Json;
use toolcast_core::slim::Collect;

use super::contents::Entry;
use super::scope::{DEFAULT, DEFAULTED, FROM, INTO, NONE, STRING, Scope};
use super::text::{code, docs, string};
use crate::shape::types::{Field, Form, Presence, Struct, Type};

/// Whether every field starts as its type's `Default`.
pub(super) fn derives_default(record: &Struct) -> bool {
    record.fields.iter().all(|field| field.presence == Presence::Optional)
}

/// The function that gives a field's default.
pub(super) fn default_path(field: &Field, name: &Ident) -> TokenStream {
    let own = default_function(name);
    if defaults_to_none(field) { quote!(rt::none) } else { quote!(Self::#own) }
}

fn default_function(field: &Ident) -> Ident {
    format_ident!("default_{}", field.unraw())
}

/// Pydantic gives this default to every optional member, so they all share one function.
fn defaults_to_none(field: &Field) -> bool {
    matches!((&field.presence, &field.ty), (Presence::Default(Json::Null), Type::Nullable(_)))
}

/// The struct's own functions, and its trait: `Default` with no required field, `new` with one, and
/// `From` a struct of them with several.
pub(super) fn constructors(
    scope: &Scope<'_>,
    ident: &Ident,
    record: &Struct,
    names: &[Ident],
) -> (TokenStream, TokenStream) {
    let defaults = record.fields.iter().zip(names).map(|(field, name)| default(scope, field, name));
    let defaults = quote!(#(#defaults)*);
    match required(record, names).as_slice() {
        [] if !derives_default(record) => {
            let (default, value) =
                (scope.item(DEFAULT), literal(scope, record, names, &|_| quote!()));
            (defaults, quote!(impl #default for #ident { fn default() -> Self { #value } }))
        }
        [(field, name)] => {
            let (ty, value) = if field.ty == Type::STRING {
                let (into, string) = (scope.item(INTO), scope.item(STRING));
                (quote!(impl #into<#string>), quote!(#name: #name.into()))
            } else {
                (scope.ty(&field.ty), quote!(#name))
            };
            let value = literal(scope, record, names, &|_| value.clone());
            let new = quote! {
                #[doc = " Takes the one required field. Any others are absent."]
                #[inline]
                pub fn new(#name: #ty) -> Self { #value }
            };
            (quote!(#new #defaults), quote!())
        }
        _ if has_required_struct(record) => {
            let from = scope.item(FROM);
            let value = literal(scope, record, names, &|name| quote!(#name: required.#name));
            let from = quote! {
                impl #from<required::#ident> for #ident {
                    #[inline]
                    fn from(required: required::#ident) -> Self { #value }
                }
            };
            (defaults, from)
        }
        _ => (defaults, quote!()),
    }
}

/// The struct for the module `required`, in which no name of a generated type can be taken.
pub(super) fn required_struct(scope: &Scope<'_>, entry: &Entry<'_>) -> Option<TokenStream> {
    let (Form::Struct(record), name) = (&entry.named().form, entry.name()) else { return None };
    has_required_struct(record).then(|| {
        let fields = required(record, &name.members).into_iter().map(|(field, name)| {
            let ty = scope.imports.inside(|| scope.ty(&field.ty));
            quote!(pub #name: #ty,)
        });
        let ident = &name.ident;
        let docs = docs(&format!("The required fields of {}.", code(&ident.to_string())));
        quote!(#docs #[derive(Debug)] pub struct #ident { #(#fields)* })
    })
}

/// Where every field is required, the struct's own literal serves.
pub(super) fn has_required_struct(record: &Struct) -> bool {
    let count = record.fields.iter().filter(|field| field.presence == Presence::Required).count();
    count > 1 && (count < record.fields.len() || record.extra.is_some())
}

fn required<'r>(record: &'r Struct, names: &'r [Ident]) -> Vec<(&'r Field, &'r Ident)> {
    let fields = record.fields.iter().zip(names);
    fields.filter(|(field, _)| field.presence == Presence::Required).collect_vec()
}

/// `Self { .. }`, with each optional member absent.
fn literal(
    scope: &Scope<'_>,
    record: &Struct,
    names: &[Ident],
    required: &dyn Fn(&Ident) -> TokenStream,
) -> TokenStream {
    let fields = record.fields.iter().zip(names).map(|(field, name)| match &field.presence {
        Presence::Required => required(name),
        Presence::Optional => {
            let none = scope.item(NONE);
            quote!(#name: #none)
        }
        Presence::Default(_) => {
            let (defaulted, default) = (scope.item(DEFAULTED), default_path(field, name));
            quote!(#name: #defaulted::absent(#default))
        }
    });
    let extra = record.extra.as_ref().zip(names.last()).map(|(extra, name)| {
        let map = scope.map(extra);
        quote!(#name: #map::new())
    });
    let mut fields = fields.collect_vec();
    fields.extend(extra);
    quote!(Self { #(#fields),* })
}

fn default(scope: &Scope<'_>, field: &Field, name: &Ident) -> Option<TokenStream> {
    let json = match &field.presence {
        Presence::Default(json) if !defaults_to_none(field) => json,
        _ => return None,
    };
    let (function, ty) = (default_function(name), scope.ty(&field.ty));
    let body = match scope.constant(&field.ty, json) {
        Some(value) => quote!(const { &#value }),
        None => {
            let json = string(&json.to_string());
            quote!(static DEFAULT: rt::Lazy<#ty> = rt::Lazy::new(#json); DEFAULT.get())
        }
    };
    Some(quote!(fn #function() -> &'static #ty { #body }))
}
