//! The module of one tool.

use proc_macro2::TokenStream;
use quote::quote;

use super::scope::{Item, Scope};
use super::text::{code, described, string};
use super::{Extras, declare, decode, methods, skeleton};
use crate::compile::CompiledTool;

/// Lints that follow from what a schema says, and matters of taste that users could not act on.
pub(super) fn allowed_lints() -> TokenStream {
    quote! {
        #[allow(
            dead_code, missing_docs, unreachable_pub, clippy::pedantic,
            clippy::approx_constant,
            clippy::disallowed_names,
            clippy::doc_lazy_continuation,
            clippy::enum_variant_names,
            clippy::large_enum_variant,
            clippy::module_inception,
            clippy::too_many_arguments,
            clippy::type_complexity,
            clippy::upper_case_acronyms
        )]
    }
}

pub(super) fn module(tool: &CompiledTool, extras: &Extras) -> Result<TokenStream, String> {
    let (shapes, spec) = (&tool.shapes, &tool.spec);
    let scope = Scope::new(shapes, &tool.type_names, &tool.rule_ids);
    let mut skeletons = skeleton::skeletons(shapes, &tool.type_names)?;
    let (mut declarations, mut impls) = (TokenStream::new(), TokenStream::new());
    for &id in &shapes.order {
        let role = if id == shapes.input {
            Some("arguments")
        } else {
            (Some(id) == shapes.output).then_some("result")
        };
        let about = role.map(|role| format!("The {role} of {}.", code(&spec.name)));
        declarations.extend(declare::declare(
            &scope,
            id,
            skeletons.remove(&id),
            about.as_deref(),
            extras,
        )?);
        impls.extend([methods::methods(&scope, id), decode::decoder(&scope, id)]);
    }
    let (name, description) = (&spec.name, &spec.description);
    let (schema, extra, rules) = (string(&spec.schema), string(&spec.extra), string(&spec.rules));
    let output_schema = match spec.output_schema.as_deref().map(string) {
        Some(schema) => {
            let some = scope.item(super::scope::SOME);
            quote!(#some(#schema))
        }
        None => scope.item(super::scope::NONE),
    };
    let root = scope.rules(&shapes.types[shapes.input].nodes);
    let arguments = scope.item(Item::Runtime("Arguments"));
    let source = format!("Generated from {}.", code(&tool.file));
    let docs = described(
        Some(description.as_str()).filter(|text| !text.trim().is_empty()),
        Some(&source),
        "",
    );
    let (module, imports, lints) = (&tool.name.module, scope.imports(), allowed_lints());
    Ok(quote! {
        #docs #lints
        pub mod #module {
            #imports #declarations #impls
            impl #arguments for Args { fn spec() -> &'static rt::ToolSpec { &SPEC } }
            pub(super) static SPEC: rt::ToolSpec = rt::ToolSpec {
                name: #name, description: #description, schema: #schema, output_schema: #output_schema,
                extra: #extra, rules: &RULES, root: #root,
            };
            static RULES: rt::Rules = rt::Rules::new(#rules);
        }
    })
}
