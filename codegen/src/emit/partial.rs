//! The typed views of the tools that were chosen to have one: a copy of each struct in which every
//! member is optional, and the `Partial` enum over them.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use toolcast_core::slim::{Collect, PushAll};

use super::contents::Entry;
use super::docs::EXTRA;
use super::scope::{BOX, Item, OPTION, STRING, Scope, VEC};
use super::text::{code, docs};
use crate::compile::CompiledTool;
use crate::shape::partial::PartialShape;
use crate::shape::types::{Form, Struct, TypeId};

/// The view of arguments that are no struct, and its update.
pub(super) fn root_alias(scope: &Scope<'_>) -> Option<TokenStream> {
    let root = scope.shapes.partial_input();
    (root != PartialShape::Object(scope.shapes.input)).then(|| {
        let (option, (ty, fill)) =
            scope.imports.inside(|| (scope.item(OPTION), view(scope, &root)));
        quote! {
            #[doc = " The arguments, once they appear."]
            pub type Args = #option<#ty>;
            pub(in super::super) fn update(args: &mut Args, change: &mut fill::Change<'_>) {
                change.member::<#fill, _>(args);
            }
        }
    })
}

/// The struct for the module `partial`.
pub(super) fn partial_struct(scope: &Scope<'_>, entry: &Entry<'_>) -> Option<TokenStream> {
    let Form::Struct(record) = &entry.named().form else { return None };
    entry.has_partial.then(|| scope.imports.inside(|| partial_fields(scope, entry.id, record)))
}

fn partial_fields(scope: &Scope<'_>, id: TypeId, record: &Struct) -> TokenStream {
    let (ident, names) = (scope.ident(id), &scope.names[&id].members);
    let (mut fields, mut arms) = (Vec::new(), Vec::new());
    for (field, name) in record.fields.iter().zip(names) {
        let (ty, fill) = view(scope, &scope.shapes.partial(&field.ty));
        let docs = docs(field.description.as_deref().unwrap_or_default());
        let (option, key) = (scope.item(OPTION), &field.key);
        fields.push(quote!(#docs pub #name: #option<#ty>,));
        arms.push(quote!(#key => change.member::<#fill, _>(&mut self.#name),));
    }
    let mut others = quote!({});
    if let Some((extra, name)) = record.extra.as_ref().zip(names.last()) {
        let (values, fill) = view(scope, &scope.shapes.partial(extra));
        let (docs, map, key) = (docs(EXTRA), scope.item(Item::BTreeMap), scope.item(STRING));
        fields.push(quote!(#docs pub #name: #map<#key, #values>,));
        arms.push_all(record.constants.iter().map(|it| &it.key).map(|key| quote!(#key => {})));
        others = quote!(change.entry::<#fill, _>(&mut self.#name, key));
    }
    let (parameters, body) = if fields.is_empty() {
        (quote!(_: &str, _: &mut fill::Change<'_>), quote!())
    } else {
        let body = if arms.is_empty() {
            quote!(#others;)
        } else {
            quote!(match key { #(#arms)* _ => #others, })
        };
        (quote!(key: &str, change: &mut fill::Change<'_>), body)
    };
    let docs = docs(&format!("What has come of {}.", code(&ident.to_string())));
    quote! {
        #docs
        #[derive(Debug, Clone, PartialEq, Default)]
        pub struct #ident { #(#fields)* }

        impl fill::PartialType for #ident {
            #[inline]
            fn update(&mut self, #parameters) { #body }
        }
    }
}

/// The type of a value that grows like this, and the runtime's way to fill it.
fn view(scope: &Scope<'_>, shape: &PartialShape) -> (TokenStream, TokenStream) {
    let around = |outer: Item, way: TokenStream, inner: &PartialShape| {
        let (outer, key) =
            (scope.item(outer), (outer == Item::BTreeMap).then(|| scope.item(STRING)));
        let (key, (ty, fill)) = (key.iter(), view(scope, inner));
        (quote!(#outer<#(#key,)* #ty>), quote!(fill::#way<#fill>))
    };
    match shape {
        PartialShape::Whole(ty) if ty.has_mapped() => {
            let via = scope.decoded_as(ty);
            (scope.ty(ty), quote!(fill::Via<#via>))
        }
        PartialShape::Whole(ty) => (scope.ty(ty), quote!(fill::Whole)),
        PartialShape::Text => (scope.item(STRING), quote!(fill::Text)),
        PartialShape::Object(id) => (scope.ident(*id).to_token_stream(), quote!(fill::Object)),
        PartialShape::List(item) => around(VEC, quote!(List), item),
        PartialShape::Map(values) => around(Item::BTreeMap, quote!(Map), values),
        PartialShape::Nullable(inner) => around(OPTION, quote!(Nullable), inner),
        PartialShape::Boxed(inner) => around(BOX, quote!(Boxed), inner),
    }
}

/// The enum `Partial` if any tool has a view, and the items of `Toolset` that lead to it.
pub(super) fn partial_enum(tools: &[CompiledTool]) -> (Option<TokenStream>, TokenStream) {
    let chosen = tools.iter().filter(|tool| tool.has_partial).collect_vec();
    if chosen.is_empty() {
        return (
            None,
            quote!(
                type Partial = ::core::convert::Infallible;
            ),
        );
    }
    let (modules, variants): (Vec<_>, Vec<_>) =
        chosen.iter().map(|tool| (&tool.name.module, &tool.name.variant)).unzip();
    let about = chosen.iter().map(|tool| docs(&format!("A call to {}.", code(&tool.spec.name))));
    let updates = chosen.iter().map(|tool| match tool.shapes.partial_input() {
        root if root == PartialShape::Object(tool.shapes.input) => quote!(change.root(args)),
        _ => {
            let module = &tool.name.module;
            quote!(#module::partial::update(args, change))
        }
    });
    let others = (chosen.len() < tools.len()).then(|| quote!(_ => None,));
    let declaration = quote! {
        #[doc = " A call that is still being written, as `Live::partial` shows it. It has not been validated as a whole."]
        #[derive(Debug, Clone, PartialEq)]
        pub enum Partial { #(#about #variants(#modules::partial::Args),)* }

        impl rt::partial::View for Partial {
            #[inline]
            fn update(&mut self, change: &mut rt::partial::Change<'_>) {
                match self { #(Self::#variants(args) => #updates,)* }
            }
        }
    };
    let items = quote! {
        type Partial = Partial;
        #[inline]
        fn empty_view(self) -> Option<Partial> {
            match self { #(Self::#variants => Some(Partial::#variants(Default::default())),)* #others }
        }
    };
    (Some(declaration), items)
}
