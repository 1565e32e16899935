//! `Tool` and `Call`: the toolset as a whole.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use toolcast_core::slim::Collect;

use super::contents::Toolset;
use super::dispatch::dispatch;
use super::module::modules;
use super::partial::partial_enum;
use super::text::code;
use crate::compile::CompiledTool;
use crate::name::TOOLSET_MODULE;

/// The items live in a module of their own, so that no name of the including module can shadow theirs.
pub(super) fn toolset(toolset: &Toolset<'_>, version: &str) -> Result<TokenStream, String> {
    let tools = toolset.tools;
    let outer = format_ident!("{TOOLSET_MODULE}");
    // The import of a function brings in the module of that name too.
    let names = tools.iter().map(|tool| &tool.name.module);
    let names = names.filter(|name| *name != "dispatch" && *name != "dispatch_async");
    let modules = modules(toolset)?;
    let (partial, view_items) = partial_enum(tools);
    let partial_name = partial.is_some().then(|| quote!(Partial,));
    let (tool, call, lints) = (tool(tools, &view_items), call(tools), allowed_lints());
    let dispatch = dispatch(tools, toolset.settings.handler_fallback);
    // With no tools to run, nothing takes the handler, and `Tool` and `Call` may have no values.
    let empty = tools
        .iter()
        .all(|tool| tool.is_answer)
        .then(|| quote!(#[allow(unreachable_code, unused_variables)]));
    Ok(quote! {
        ::toolcast_runtime::__private::generated_by!(#version);
        #[allow(unused_imports)]
        pub use self::#outer::{AsyncHandler, Call, Handler, #partial_name Tool, dispatch, dispatch_async, #(#names),*};
        #lints #empty
        mod #outer {
            use ::toolcast_runtime::{
                __private as rt, CallError, Context, Dispatch, DispatchAsync, Reply, ToolError, Toolset, Value,
            };
            #modules #tool #call #partial #dispatch
        }
    })
}

/// Lints that follow from what a schema says, and matters of taste that users could not act on.
fn allowed_lints() -> TokenStream {
    quote! {
        #[allow(
            dead_code, missing_docs, unreachable_pub, unused_imports, clippy::pedantic,
            clippy::approx_constant,
            clippy::disallowed_names,
            clippy::doc_lazy_continuation,
            clippy::enum_variant_names,
            clippy::large_enum_variant,
            clippy::match_single_binding,
            clippy::module_inception,
            clippy::new_ret_no_self,
            clippy::single_match,
            clippy::type_complexity,
            clippy::upper_case_acronyms,
            clippy::wrong_self_convention
        )]
    }
}

fn identifiers(tools: &[CompiledTool]) -> (Vec<&Ident>, Vec<&Ident>) {
    tools.iter().map(|tool| (&tool.name.module, &tool.name.variant)).unzip()
}

fn tool(tools: &[CompiledTool], view_items: &TokenStream) -> TokenStream {
    let (modules, variants) = identifiers(tools);
    let names = tools.iter().map(|tool| tool.spec.name.as_str()).collect_vec();
    let docs = names.iter().map(|name| super::text::docs(&code(name)));
    let offered =
        tools.iter().filter(|tool| !tool.is_answer).map(|tool| &tool.name.variant).collect_vec();
    let has_answers = offered.len() < tools.len();
    let from_name = from_name(&names, &variants, has_answers);
    let all_docs = match has_answers {
        true => " Every tool that is not an agent's answer, sorted by name.",
        false => " Every tool, sorted by name.",
    };
    quote! {
        #[doc = " One of the tools. It is parsed from, and serialises as, its name."]
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Tool { #(#docs #variants,)* }

        impl Tool {
            #[doc = #all_docs]
            pub const ALL: &[Self] = &[#(Self::#offered),*];
            #[doc = " The tool that the model calls `name`."]
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> { #from_name }
            #[doc = " The name that the model calls."]
            pub fn name(self) -> &'static str { Toolset::name(self) }
            #[doc = " What the tool does; empty if its file does not say."]
            pub fn description(self) -> &'static str { Toolset::description(self) }
            #[doc = " The JSON Schema of the arguments, as it is enforced."]
            pub fn schema(self) -> &'static str { Toolset::schema(self) }
            #[doc = " The JSON Schema of the result, if the tool declares one."]
            pub fn output_schema(self) -> Option<&'static str> { Toolset::output_schema(self) }
        }

        impl ::core::fmt::Display for Tool {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { formatter.pad(self.name()) }
        }

        rt::tool_traits!(Tool);
        rt::optional_methods!(Tool, Call);

        impl Toolset for Tool {
            type Call = Call;
            #view_items
            const ALL: &'static [Self] = Tool::ALL;
            #[inline]
            fn from_name(name: &str) -> Option<Self> { Tool::from_name(name) }
            fn of(call: &Call) -> Self { call.tool() }
            fn spec(self) -> &'static rt::ToolSpec { match self { #(Self::#variants => &#modules::SPEC,)* } }
            #[inline]
            fn decode(self, reader: &mut rt::Reader<'_>) -> Result<Call, CallError> {
                let decoder: rt::Decoder<Call> =
                    match self { #(Self::#variants => |reader| rt::call(reader, Call::#variants, &#modules::SPEC),)* };
                decoder(reader)
            }
        }
    }
}

/// Up to so many names a plain `match` is quickest, since their lengths tell most of them apart.
const FEW_NAMES: usize = 32;

fn from_name(names: &[&str], variants: &[&Ident], has_answers: bool) -> TokenStream {
    if names.len() <= FEW_NAMES {
        return quote!(match name { #(#names => Some(Self::#variants),)* _ => None });
    }
    let [count, slots] =
        [names.len(), (4 * names.len()).next_power_of_two()].map(Literal::usize_unsuffixed);
    let all =
        if has_answers { quote!(const { &[#(Self::#variants),*] }) } else { quote!(Self::ALL) };
    quote! {
        static NAMES: rt::NameTable<#count, #slots> = rt::NameTable::new([#(#names),*]);
        NAMES.index_of(name).map(|index| #all[index])
    }
}

fn call(tools: &[CompiledTool]) -> TokenStream {
    let (_, variants) = identifiers(tools);
    let arguments = tools.iter().map(|tool| {
        let module = &tool.name.module;
        if tool.boxes_arguments() { quote!(Box<#module::Args>) } else { quote!(#module::Args) }
    });
    let docs = tools
        .iter()
        .map(|tool| super::text::docs(&format!("A call to {}.", code(&tool.spec.name))));
    // A reference to an enum with no variants is not itself empty.
    let this = if tools.is_empty() { quote!(*self) } else { quote!(self) };
    let errors = quote! {
        #[doc = ""]
        #[doc = " # Errors"]
        #[doc = " The tool is unknown, or the arguments break its schema or a limit. The error's text is written for the model."]
    };
    quote! {
        #[doc = " A call whose arguments have passed their tool's schema. It serialises as those arguments."]
        #[derive(Debug, Clone, PartialEq)]
        pub enum Call { #(#docs #variants(#arguments),)* }

        impl Call {
            #[doc = " Decodes and validates the JSON text `arguments`, in one pass."]
            #errors
            pub fn parse(name: &str, arguments: &str) -> Result<Self, CallError> { rt::parse::<Tool>(name, arguments) }
            #[doc = " As `parse`, for arguments that are already a `Value`."]
            #errors
            pub fn from_value(name: &str, arguments: &Value) -> Result<Self, CallError> { rt::from_value::<Tool>(name, arguments) }
            #[doc = " The tool that is called."]
            pub fn tool(&self) -> Tool { match #this { #(Self::#variants(_) => Tool::#variants,)* } }
            #[doc = " The arguments as compact JSON, as they were sent: no default is added."]
            // Inline, so that a program that never calls it compiles no serialiser.
            #[inline]
            pub fn arguments_json(&self) -> String { rt::to_json(self) }
        }

        impl rt::Serialize for Call {
            fn serialize<S: rt::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match #this { #(Self::#variants(args) => args.serialize(serializer),)* }
            }
        }
    }
}
