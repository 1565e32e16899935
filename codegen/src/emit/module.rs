//! The module of one tool, and that of the types which tools share.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use toolcast_core::schema::Annotated;

use super::construct::{has_required_struct, required_struct};
use super::contents::{Contents, Entry, Toolset};
use super::declare::declare;
use super::decode::decoder;
use super::drafts::drafts;
use super::methods::methods;
use super::partial::{partial_struct, root_alias};
use super::patterns::Patterns;
use super::scope::{Item, NONE, SOME, Scope};
use super::text::{code, described, string};
use super::typify::{Declared, typify};
use crate::compile::CompiledTool;
use crate::name::SHARED_MODULE;
use crate::rules::Table;
use crate::shape::types::Form;

pub(super) fn modules(toolset: &Toolset<'_>) -> Result<TokenStream, String> {
    let contents = toolset.contents();
    let mut written = typify(&drafts(&contents))?.into_iter();
    let mut modules = TokenStream::new();
    for (at, contents) in contents.iter().enumerate() {
        let table = toolset.tables.tools.get(at).unwrap_or(&toolset.tables.shared);
        let patterns =
            Patterns { all: &table.patterns, is_borrowed: !contents.borrowed.is_empty() };
        let types = types(contents, &patterns, &mut written);
        modules.extend(match toolset.tools.get(at) {
            Some(tool) => tool_module(tool, contents, &types, table, &patterns),
            None if types.is_empty() => continue,
            None => shared_module(contents, &types, table, &patterns),
        });
    }
    Ok(modules)
}

/// Each type that the module declares, with its impls beside it.
fn types(
    contents: &Contents<'_>,
    patterns: &Patterns<'_>,
    written: &mut impl Iterator<Item = Declared>,
) -> TokenStream {
    let one = |(entry, written): (&Entry<'_>, Declared)| {
        let (scope, ident) = (contents.scope(entry), &entry.name().ident);
        let (declaration, conversions) = declare(entry, written);
        let (methods, decoder) = (methods(&scope, entry), decoder(&scope, entry, patterns));
        let arguments = (entry.id == entry.tool.shapes.input).then(|| {
            let arguments = scope.item(Item::Runtime("Arguments"));
            quote!(impl #arguments for #ident { #[inline] fn spec() -> &'static rt::ToolSpec { &SPEC } })
        });
        quote!(#declaration #methods rt::described_by!(#ident, RULES); #decoder #conversions #arguments)
    };
    contents.declared.iter().zip(written).map(one).collect()
}

fn tool_module(
    tool: &CompiledTool,
    contents: &Contents<'_>,
    types: &TokenStream,
    table: &Table,
    patterns: &Patterns<'_>,
) -> TokenStream {
    let (spec, imports) = (&tool.spec, &contents.imports);
    let (name, description) = (&spec.name, &spec.description);
    let (extra, names) = (string(&spec.extra), string(&table.names));
    let stored = |schema: &Annotated| {
        let notes = string(&schema.notes());
        quote!(rt::StoredSchema::new(#notes))
    };
    let schema = match spec.schema.exact_if_longer() {
        Some(exact) => {
            let (notes, exact) = (string(&spec.schema.notes()), string(&exact.to_string()));
            quote!(rt::StoredSchema::with_exact(#notes, #exact))
        }
        None => stored(&spec.schema),
    };
    let output_schema = match spec.output_schema.as_ref().map(stored) {
        Some(schema) => {
            let some = imports.item(SOME);
            quote!(#some(#schema))
        }
        None => imports.item(NONE),
    };
    let (patterns, with_patterns) = patterns.declare();
    let rules = if contents.borrowed.is_empty() {
        let nodes = string(&table.nodes);
        quote!(rt::Rules::named(#names, #nodes) #with_patterns)
    } else {
        let shared = format_ident!("{SHARED_MODULE}");
        quote!(rt::Rules::within(&super::#shared::RULES, #names))
    };
    let source = format!("Generated from {}.", code(&tool.file));
    let docs = described(
        Some(description.as_str()).filter(|text| !text.trim().is_empty()),
        Some(&source),
        "",
    );
    let scope = Scope { shapes: &tool.shapes, names: &tool.type_names, imports };
    let companions =
        companion_modules(contents, tool.has_partial.then(|| root_alias(&scope)).flatten());
    let borrowed = re_exports(contents, &quote!(super), None, |_| true);
    let (module, imports) = (&tool.name.module, imports.declarations());
    quote! {
        #docs
        pub mod #module {
            #imports #borrowed #types #companions
            pub(super) static SPEC: rt::ToolSpec = rt::ToolSpec {
                name: #name, description: #description, schema: #schema,
                output_schema: #output_schema, extra: #extra, rules: &RULES,
            };
            static RULES: rt::Rules = #rules;
            #patterns
        }
    }
}

fn shared_module(
    contents: &Contents<'_>,
    types: &TokenStream,
    table: &Table,
    patterns: &Patterns<'_>,
) -> TokenStream {
    let (module, companions) =
        (format_ident!("{SHARED_MODULE}"), companion_modules(contents, None));
    let (imports, names, nodes) =
        (contents.imports.declarations(), string(&table.names), string(&table.nodes));
    let (patterns, with_patterns) = patterns.declare();
    quote! {
        #[doc = " The types that several tools share. Each of those tools re-exports them."]
        mod #module {
            #imports #types #companions
            pub(super) static RULES: rt::Rules = rt::Rules::named(#names, #nodes) #with_patterns;
            #patterns
        }
    }
}

/// The modules `required` and `partial`, where they have anything in them.
fn companion_modules(contents: &Contents<'_>, root_alias: Option<TokenStream>) -> TokenStream {
    let structs = |of: fn(&Scope<'_>, &Entry<'_>) -> Option<TokenStream>| -> TokenStream {
        contents.declared.iter().filter_map(|entry| of(&contents.scope(entry), entry)).collect()
    };
    let outside = quote!(super::super);
    let is_made_in_two_steps = |entry: &Entry<'_>| matches!(&entry.named().form, Form::Struct(record) if has_required_struct(record));
    let mut required = re_exports(contents, &outside, Some("required"), is_made_in_two_steps);
    required.extend(structs(required_struct));
    let required = (!required.is_empty()).then(|| {
        quote! {
            #[doc = " Each struct here converts `into` its namesake, whose other members are then absent."]
            pub mod required { #required }
        }
    });
    let views: TokenStream = root_alias.into_iter().chain([structs(partial_struct)]).collect();
    let partial = (!views.is_empty()).then(|| {
        let borrowed = re_exports(contents, &outside, Some("partial"), |entry| entry.has_partial);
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
    wanted: impl Fn(&Entry<'_>) -> bool,
) -> TokenStream {
    let path = [SHARED_MODULE].into_iter().chain(module).map(|name| format_ident!("{name}"));
    let renamed = |entry: &Entry<'_>| {
        let (shared, own) = (&entry.shared_names[&entry.id].ident, &entry.name().ident);
        if shared == own { own.to_token_stream() } else { quote!(#shared as #own) }
    };
    let names: Vec<TokenStream> =
        contents.borrowed.iter().filter(|entry| wanted(entry)).map(renamed).collect();
    if names.is_empty() { quote!() } else { quote!(pub use #toolset #(::#path)*::{#(#names),*};) }
}
