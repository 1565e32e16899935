//! What each type offers besides decoding: constructors, accessors and standard traits.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::declare::derives_default;
use super::decode::word;
use super::scope::{DEFAULT, INTO, Item, NONE, RESULT, STRING, Scope};
use super::text;
use crate::shape::types::{Content, Form, Presence, Struct, Type, TypeId, Variant};

pub(super) fn methods(scope: &Scope<'_>, id: TypeId) -> TokenStream {
    let (named, name) = (&scope.shapes.types[id], &scope.names[&id]);
    let (ident, nodes) = (&name.ident, scope.rules(&named.nodes));
    let (mut inherent, traits) = match &named.form {
        Form::Struct(record) => constructor(scope, ident, record, &name.members),
        Form::Words(words) => {
            (word_methods(words, &name.members), quote!(rt::word_traits!(#ident, RULES, #nodes);))
        }
        Form::Union(union) => {
            (quote!(), serialize_union(scope, ident, &union.variants, &name.members))
        }
        Form::Newtype(newtype) => {
            let inner = scope.ty(&newtype.inner);
            let traits = match newtype.inner {
                _ if !named.is_opaque() => quote!(rt::wrapper_traits!(#ident, #inner);),
                Type::String(_) => quote!(rt::text_traits!(#ident, RULES, #nodes);),
                Type::Bool | Type::Int { .. } | Type::Uint { .. } | Type::Number { .. } => {
                    quote!(rt::scalar_traits!(#ident, #inner, RULES, #nodes);)
                }
                _ => quote!(rt::collection_traits!(#ident, #inner, RULES, #nodes);),
            };
            (quote!(), traits)
        }
    };
    if id == scope.shapes.input || Some(id) == scope.shapes.output {
        let (result, error) = (scope.item(RESULT), scope.item(Item::Runtime("CallError")));
        inherent.extend(quote! {
            #[doc = " Checks the whole schema, including rules that span fields."]
            #[doc = ""]
            #[doc = " # Errors"]
            #[doc = " The faults that decoding this value would give."]
            #[inline]
            pub fn validate(&self) -> #result<(), #error> { rt::validate(self, &RULES, #nodes) }
        });
    }
    let inherent = (!inherent.is_empty()).then(|| quote!(impl #ident { #inherent }));
    quote!(#inherent #traits rt::deserialize_by_decoding!(#ident, RULES, #nodes);)
}

/// `new`, which takes the required fields, or `Default` if there are none.
fn constructor(
    scope: &Scope<'_>,
    ident: &Ident,
    record: &Struct,
    names: &[Ident],
) -> (TokenStream, TokenStream) {
    if derives_default(scope, record) {
        return (quote!(), quote!());
    }
    let (mut parameters, mut values) = (Vec::new(), Vec::new());
    for (field, name) in record.fields.iter().zip(names) {
        values.push(match &field.presence {
            Presence::Required if field.ty == Type::STRING => {
                let (into, string) = (scope.item(INTO), scope.item(STRING));
                parameters.push(quote!(#name: impl #into<#string>));
                quote!(#name: #name.into())
            }
            Presence::Required => {
                let ty = scope.ty(&field.ty);
                parameters.push(quote!(#name: #ty));
                quote!(#name)
            }
            Presence::Optional => {
                let none = scope.item(NONE);
                quote!(#name: #none)
            }
            Presence::Default(json) => {
                let value = scope.value(&field.ty, json);
                let value = value.tokens();
                quote!(#name: #value)
            }
        });
    }
    if let (Some(extra), Some(name)) = (&record.extra, names.last()) {
        let map = scope.map(extra);
        values.push(quote!(#name: #map::new()));
    }
    if parameters.is_empty() {
        let default = scope.item(DEFAULT);
        return (
            quote!(),
            quote!(impl #default for #ident { fn default() -> Self { Self { #(#values),* } } }),
        );
    }
    let new = quote! {
        #[doc = " Takes the required fields. Any others are absent or have their defaults."]
        #[inline]
        pub fn new(#(#parameters),*) -> Self { Self { #(#values),* } }
    };
    (new, quote!())
}

fn word_methods(words: &[Variant], names: &[Ident]) -> TokenStream {
    let texts = words.iter().filter_map(word);
    quote! {
        #[doc = " Every value, in the schema's order."]
        pub const ALL: &[Self] = &[#(Self::#names),*];
        #[doc = " The value as it is written in JSON."]
        pub const fn as_str(self) -> &'static str { match self { #(Self::#names => #texts,)* } }
    }
}

fn serialize_union(
    scope: &Scope<'_>,
    ident: &Ident,
    variants: &[Variant],
    names: &[Ident],
) -> TokenStream {
    let arms =
        variants.iter().zip(names).map(|(variant, name)| match (&variant.content, word(variant)) {
            (Content::Holds(_), _) => {
                quote!(Self::#name(value) => rt::Serialize::serialize(value, serializer),)
            }
            (_, Some(word)) => quote!(Self::#name => serializer.serialize_str(#word),),
            (Content::Constant(json), None) => {
                let json = text::string(&json.to_string());
                quote!(Self::#name => rt::serialize_constant(serializer, #json),)
            }
        });
    let result = scope.item(RESULT);
    quote! {
        impl rt::Serialize for #ident {
            fn serialize<S: rt::serde::Serializer>(&self, serializer: S) -> #result<S::Ok, S::Error> { match self { #(#arms)* } }
        }
    }
}
