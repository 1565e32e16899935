//! What each type offers besides decoding: constructors, accessors and standard traits.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use toolcast_core::schema::Format;
use toolcast_core::slim::Collect;

use super::construct::constructors;
use super::contents::Entry;
use super::decode::word;
use super::scope::{Item, RESULT, Scope};
use super::serialize::{serialize_struct, serialize_union};
use crate::shape::types::{Form, Type, Variant};

pub(super) fn methods(scope: &Scope<'_>, entry: &Entry<'_>) -> TokenStream {
    let (named, name) = (entry.named(), entry.name());
    let ident = &name.ident;
    let (mut inherent, traits) = match &named.form {
        Form::Struct(record) => {
            let (functions, traits) = constructors(scope, ident, record, &name.members);
            let serialize = serialize_struct(ident, record, &name.members);
            (functions, quote!(#traits #serialize))
        }
        Form::StringEnum(words) => {
            (word_methods(words, &name.members), quote!(rt::word_traits!(#ident);))
        }
        Form::Union(union) => {
            (quote!(), serialize_union(scope, ident, &union.variants, &name.members))
        }
        Form::Newtype(newtype) => match &newtype.inner {
            inner if !named.is_opaque() => (quote!(), wrapper(ident, inner)),
            Type::String(_) => (quote!(), text_traits(ident, newtype.format())),
            inner if inner.is_text_or_number() => {
                let inner = scope.ty(inner);
                (quote!(), quote!(rt::scalar_traits!(#ident, #inner);))
            }
            inner => collection(scope, ident, inner),
        },
    };
    if entry.is_root {
        let (result, error) = (scope.item(RESULT), scope.item(Item::Runtime("CallError")));
        inherent.extend(quote! {
            #[doc = " Checks the whole schema, including rules that span fields."]
            #[doc = ""]
            #[doc = " # Errors"]
            #[doc = " The faults that decoding this value would give."]
            #[inline]
            pub fn validate(&self) -> #result<(), #error> { rt::validate(self) }
        });
    }
    let inherent = (!inherent.is_empty()).then(|| quote!(impl #ident { #inherent }));
    quote!(#inherent #traits)
}

fn text_traits(ident: &Ident, format: Option<Format>) -> TokenStream {
    let Some(format) = format else { return quote!(rt::text_traits!(#ident);) };
    let (name, order) = (format_ident!("{format:?}"), format.has_order().then(|| quote!(, Ord)));
    quote!(rt::format_traits!(#ident, #name #order);)
}

/// The traits of a newtype that only gives a type a name.
fn wrapper(ident: &Ident, inner: &Type) -> TokenStream {
    let floats = inner.has_float().then(|| quote!(, with_floats));
    quote!(rt::wrapper_traits!(#ident #floats);)
}

/// The methods and the traits of a newtype that guards anything but a string, a float or an integer.
fn collection(scope: &Scope<'_>, ident: &Ident, inner: &Type) -> (TokenStream, TokenStream) {
    let (result, error) = (scope.item(RESULT), scope.item(Item::Runtime("ConstraintError")));
    let (wrapper, inner) = (wrapper(ident, inner), scope.ty(inner));
    let methods = quote! {
        #[doc = " The plain value."]
        #[inline]
        pub fn into_inner(self) -> #inner { self.0 }
    };
    let traits = quote! {
        impl ::core::convert::TryFrom<#inner> for #ident {
            type Error = #error;
            #[inline]
            fn try_from(value: #inner) -> #result<Self, #error> { rt::constrain(&value) }
        }
        impl ::core::cmp::PartialEq<#inner> for #ident {
            #[inline]
            fn eq(&self, other: &#inner) -> bool { self.0 == *other }
        }
        #wrapper
    };
    (methods, traits)
}

fn word_methods(words: &[Variant], names: &[Ident]) -> TokenStream {
    let texts = words.iter().filter_map(word).collect_vec();
    quote! {
        #[doc = " Every value, in the schema's order."]
        pub const ALL: &[Self] = &[#(Self::#names),*];
        #[doc(hidden)]
        pub(crate) const JSON_WORDS: &[rt::Word] = &rt::words([#(#texts),*]);
        #[doc = " The value as it is written in JSON."]
        #[inline]
        pub const fn as_str(self) -> &'static str { match self { #(Self::#names => #texts,)* } }
    }
}
