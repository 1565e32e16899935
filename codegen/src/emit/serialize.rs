//! How each type is written back out.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use toolcast_core::slim::Collect;

use super::decode::word;
use super::scope::{RESULT, Scope};
use super::text::string;
use crate::shape::types::{Content, Field, Presence, Struct, Variant};

pub(super) fn serialize_struct(ident: &Ident, record: &Struct, names: &[Ident]) -> TokenStream {
    let fields = record.fields.iter().zip(names).map(|(field, name)| write_field(field, name));
    let members = record.interleave(fields.collect_vec(), |_, constant| {
        let (key, json) = (&constant.key, string(&constant.value.to_string()));
        quote!(fields.constant(#key, #json);)
    });
    let extra = record.extra.as_ref().zip(names.last()).map(|(values, name)| {
        if values.has_float() {
            quote!(fields.extra(self.#name.iter().map(|(key, value)| (key, rt::Sent(value))));)
        } else {
            quote!(fields.extra(&self.#name);)
        }
    });
    let fields = if members.is_empty() && extra.is_none() { quote!(_) } else { quote!(fields) };
    let is_open = extra.is_some().then(|| {
        quote!(
            const IS_OPEN: bool = true;
        )
    });
    quote! {
        impl rt::Record for #ident {
            #is_open
            fn write_members(&self, #fields: &mut impl rt::Fields) { #(#members)* #extra }
        }
        rt::record_traits!(#ident);
    }
}

fn write_field(field: &Field, name: &Ident) -> TokenStream {
    let key = &field.key;
    match (&field.presence, field.ty.has_float()) {
        (Presence::Required, false) => quote!(fields.required(#key, &self.#name);),
        (Presence::Required, true) => quote!(fields.required(#key, &rt::Sent(&self.#name));),
        (Presence::Optional, false) => quote!(fields.optional(#key, &self.#name);),
        (Presence::Optional, true) => {
            quote!(fields.optional(#key, &self.#name.as_ref().map(rt::Sent));)
        }
        (Presence::Default(_), false) => quote!(fields.optional(#key, &self.#name.sent());),
        (Presence::Default(_), true) => {
            quote!(fields.optional(#key, &self.#name.sent().map(rt::Sent));)
        }
    }
}

pub(super) fn serialize_union(
    scope: &Scope<'_>,
    ident: &Ident,
    variants: &[Variant],
    names: &[Ident],
) -> TokenStream {
    let arms =
        variants.iter().zip(names).map(|(variant, name)| match (&variant.content, word(variant)) {
            // A user's type may have a method of that name.
            (Content::Holds(ty), _) if ty.has_mapped_non_float() => {
                quote!(Self::#name(value) => rt::Serialize::serialize(value, serializer),)
            }
            (Content::Holds(ty), _) => {
                let value = if ty.has_float() { quote!(rt::Sent(value)) } else { quote!(value) };
                quote!(Self::#name(value) => #value.serialize(serializer),)
            }
            (_, Some(word)) => quote!(Self::#name => serializer.serialize_str(#word),),
            (Content::Constant(json), None) => {
                let json = string(&json.to_string());
                quote!(Self::#name => rt::serialize_constant(serializer, #json),)
            }
        });
    let result = scope.item(RESULT);
    quote! {
        impl rt::Serialize for #ident {
            fn serialize<S: rt::Serializer>(&self, serializer: S) -> #result<S::Ok, S::Error> { match self { #(#arms)* } }
        }
    }
}
