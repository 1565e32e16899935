//! The module of one tool, and that of the types which tools share.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use toolcast_core::slim::Collect;

use super::construct::{has_required_struct, required_struct};
use super::contents::{Contents, Entry, Toolset};
use super::declare::declare;
use super::decode::decoder;
use super::methods::methods;
use super::partial::{partial_struct, root_alias};
use super::rules::{all_rules, at_root, describing, rules};
use super::scope::{Item, NONE, SOME, Scope};
use super::text::{code, docs, string};
use super::typify::{Declared, typify};
use crate::compile::CompiledTool;
use crate::name::SHARED_MODULE;
use crate::shape::types::Form;

pub(super) fn modules(toolset: &Toolset<'_>) -> Result<TokenStream, String> {
    let contents = toolset.contents();
    let mut written = typify(&contents)?.into_iter();
    let module = |(at, contents)| {
        let types = types(contents, &mut written);
        match toolset.tools.get(at) {
            Some(tool) => Some(tool_module(tool, contents, &types)),
            None => (!types.is_empty()).then(|| shared_module(contents, &types)),
        }
    };
    let modules = contents.iter().enumerate().map(module);
    Ok(quote!(#(#modules)*))
}

/// Each type that the module declares, with its impls beside it.
fn types(contents: &Contents<'_>, written: &mut impl Iterator<Item = Declared>) -> TokenStream {
    let one = |(entry, written): (&Entry<'_>, Declared)| {
        let (scope, ident) = (contents.scope(entry), &entry.name().ident);
        let (declaration, conversions) = declare(entry, written);
        let (methods, decoder) = (methods(&scope, entry), decoder(contents, entry));
        let arguments = (entry.id == entry.tool.shapes.input).then(|| {
            let arguments = scope.item(Item::Runtime("Arguments"));
            quote!(impl #arguments for #ident { #[inline] fn spec() -> &'static rt::ToolSpec { &SPEC } })
        });
        let rules = describing(contents.table, entry.named());
        quote!(#declaration #methods rt::described_by!(#ident, #rules); #decoder #conversions #arguments)
    };
    let types = contents.declared.iter().zip(written).map(one);
    quote!(#(#types)*)
}

fn tool_module(tool: &CompiledTool, contents: &Contents<'_>, types: &TokenStream) -> TokenStream {
    let (spec, imports) = (&tool.spec, &contents.imports);
    let (name, description) = (&spec.name, &spec.description);
    let (extra, notes, rules) =
        (string(&spec.extra), string(&spec.schema.notes()), rules(contents, &quote!()));
    let (at, all_rules) = (at_root(contents.table, tool.roots.input), all_rules(contents.table));
    let schema = match tool.exact.as_ref().map(|exact| string(&exact.to_string())) {
        Some(exact) => quote!(rt::StoredSchema::with_exact(#notes, #exact)#at),
        None => quote!(rt::StoredSchema::new(#notes)#at),
    };
    let output_schema = match spec.output_schema.as_ref().zip(tool.roots.output) {
        Some((schema, root)) => {
            let at = at_root(contents.table, root);
            let (some, notes) = (imports.item(SOME), string(&schema.notes()));
            quote!(#some(rt::StoredSchema::new(#notes)#at))
        }
        None => imports.item(NONE),
    };
    let docs = docs(&format!("{description}\n\nGenerated from {}.", code(&tool.file)));
    let scope = Scope { shapes: &tool.shapes, names: &tool.type_names, imports };
    let companions =
        companion_modules(contents, tool.has_partial.then(|| root_alias(&scope)).flatten());
    let borrowed = re_exports(contents, &quote!(super), None, &|_| true);
    let (module, imports) = (&tool.name.module, imports.declarations());
    quote! {
        #docs
        pub mod #module {
            #imports #borrowed #types #companions
            pub(super) static SPEC: rt::ToolSpec = rt::ToolSpec {
                name: #name, description: #description, schema: #schema,
                output_schema: #output_schema, extra: #extra, rules: &#all_rules,
            };
            #rules
        }
    }
}

fn shared_module(contents: &Contents<'_>, types: &TokenStream) -> TokenStream {
    let (module, companions) =
        (format_ident!("{SHARED_MODULE}"), companion_modules(contents, None));
    let (imports, rules) = (contents.imports.declarations(), rules(contents, &quote!(pub(super))));
    quote! {
        #[doc = " The types that several tools share. Each of those tools re-exports them."]
        mod #module { #imports #types #companions #rules }
    }
}

/// The modules `required` and `partial`, where they have anything in them.
fn companion_modules(contents: &Contents<'_>, root_alias: Option<TokenStream>) -> TokenStream {
    let structs = |of: fn(&Scope<'_>, &Entry<'_>) -> Option<TokenStream>| -> TokenStream {
        let structs = contents.declared.iter().map(|entry| of(&contents.scope(entry), entry));
        quote!(#(#structs)*)
    };
    let outside = quote!(super::super);
    let is_made_in_two_steps = |entry: &Entry<'_>| matches!(&entry.named().form, Form::Struct(record) if has_required_struct(record));
    let mut required = re_exports(contents, &outside, Some("required"), &is_made_in_two_steps);
    structs(required_struct).to_tokens(&mut required);
    let required = (!required.is_empty()).then(|| {
        quote! {
            #[doc = " Each struct here converts `into` its namesake, whose other members are then absent."]
            pub mod required { #required }
        }
    });
    let mut views = root_alias.unwrap_or_default();
    structs(partial_struct).to_tokens(&mut views);
    let partial = (!views.is_empty()).then(|| {
        let borrowed = re_exports(contents, &outside, Some("partial"), &|entry| entry.has_partial);
        quote! {
            #[doc = " The arguments while they are being written. Each struct has its namesake's members, as far as they have come."]
            pub mod partial { use super::rt::partial as fill; #borrowed #views }
        }
    });
    quote!(#required #partial)
}

/// Re-exports the `wanted` ones among the shared types, or their namesakes in `module`, under the tool's names.
fn re_exports(
    contents: &Contents<'_>,
    toolset: &TokenStream,
    module: Option<&str>,
    wanted: &dyn Fn(&Entry<'_>) -> bool,
) -> TokenStream {
    let shared = format_ident!("{SHARED_MODULE}");
    let module = module.map(|name| format_ident!("{name}")).map(|name| quote!(::#name));
    let renamed = |entry: &Entry<'_>| {
        let (shared, own) = (&entry.shared_names[&entry.id].ident, &entry.name().ident);
        if shared == own { own.to_token_stream() } else { quote!(#shared as #own) }
    };
    let names = contents.borrowed.iter().filter(|entry| wanted(entry)).map(renamed).collect_vec();
    if names.is_empty() {
        quote!()
    } else {
        quote!(pub use #toolset::#shared #module::{#(#names),*};)
    }
}
