//! `Tool` and `Call`: the toolset as a whole.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use toolcast_runtime::__private::best_seed;

use super::dispatch::dispatch;
use super::text::{code, described};
use crate::compile::CompiledTool;
use crate::name::TOOLSET_MODULE;

/// The items live in a module of their own, so that no name of the including module can shadow theirs.
pub(super) fn toolset(tools: &[CompiledTool]) -> TokenStream {
    let module = format_ident!("{TOOLSET_MODULE}");
    // A plain import would also bring in the function of that name.
    let import = |name: &Ident| {
        if name == "dispatch" || name == "dispatch_async" {
            quote!(#name::{self})
        } else {
            quote!(#name)
        }
    };
    let modules = tools.iter().map(|tool| import(&tool.name.module));
    let imports = (!tools.is_empty()).then(|| quote!(use super::{#(#modules),*};));
    let version = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    ];
    let version = version.map(|part| Literal::u64_unsuffixed(part.parse().unwrap_or_default()));
    let (tool, call, dispatch, lints) =
        (tool(tools), call(tools), dispatch(tools), super::module::allowed_lints());
    // With no tools, `Tool` and `Call` have no values, and code that takes one is unreachable.
    let empty = tools.is_empty().then(|| quote!(#[allow(unreachable_code, unused_variables)]));
    quote! {
        #[allow(unused_imports)]
        pub use self::#module::{AsyncHandler, Call, Handler, Tool, dispatch, dispatch_async};
        #lints #empty
        mod #module {
            use ::toolcast_runtime::{
                __private as rt, CallError, Context, Dispatch, DispatchAsync, Options, Repair, Reply, ToolError, ToolInfo, Toolset, Value,
            };
            #imports
            const _: () = rt::require_runtime([#(#version),*]);
            #tool #call #dispatch
        }
    }
}

/// A tool's description, for its variants and methods.
pub(super) fn tool_docs(tool: &CompiledTool) -> TokenStream {
    let description = Some(tool.spec.description.as_str()).filter(|text| !text.trim().is_empty());
    described(description, None, &format!("The tool {}.", code(&tool.spec.name)))
}

fn identifiers(tools: &[CompiledTool]) -> (Vec<&Ident>, Vec<&Ident>) {
    tools.iter().map(|tool| (&tool.name.module, &tool.name.variant)).unzip()
}

fn tool(tools: &[CompiledTool]) -> TokenStream {
    let (modules, variants) = identifiers(tools);
    let names: Vec<&str> = tools.iter().map(|tool| tool.spec.name.as_str()).collect();
    let docs = names.iter().map(|name| super::text::docs(&code(name)));
    let slots = (4 * tools.len()).max(2).next_power_of_two();
    let (seed, slots) =
        (Literal::u64_unsuffixed(best_seed(&names, slots)), Literal::usize_unsuffixed(slots));
    quote! {
        #[doc = " One of the tools."]
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Tool { #(#docs #variants,)* }

        impl Tool {
            #[doc = " Every tool, sorted by name."]
            pub const ALL: &[Self] = &[#(Self::#variants),*];
            #[doc = " The tool that the model calls `name`."]
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                static INDEX: rt::NameIndex<Tool, #slots> = rt::NameIndex::new(#seed, &[#(#names),*], Tool::ALL);
                INDEX.find(name)
            }
            #[doc = " The name that the model calls."]
            pub fn name(self) -> &'static str { Toolset::name(self) }
            #[doc = " What the tool does; empty if its file does not say."]
            pub fn description(self) -> &'static str { Toolset::description(self) }
            #[doc = " The JSON Schema of the arguments, as it is enforced."]
            pub fn schema(self) -> &'static str { Toolset::schema(self) }
            #[doc = " The JSON Schema of the result, if the tool declares one."]
            pub fn output_schema(self) -> Option<&'static str> { Toolset::output_schema(self) }
            #[doc = " The tool in Eino's model."]
            pub fn info(self) -> ToolInfo { Toolset::info(self) }
        }

        impl ::core::fmt::Display for Tool {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { formatter.pad(self.name()) }
        }

        impl Toolset for Tool {
            type Call = Call;
            const ALL: &'static [Self] = Tool::ALL;
            #[inline]
            fn from_name(name: &str) -> Option<Self> { Tool::from_name(name) }
            fn of(call: &Call) -> Self { call.tool() }
            fn spec(self) -> &'static rt::ToolSpec { match self { #(Self::#variants => &#modules::SPEC,)* } }
            #[inline]
            fn decode(self, reader: &mut rt::Reader<'_>) -> Result<Call, CallError> {
                match self { #(Self::#variants => rt::call(reader, Call::#variants, &#modules::SPEC),)* }
            }
        }
    }
}

fn call(tools: &[CompiledTool]) -> TokenStream {
    let (modules, variants) = identifiers(tools);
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
        pub enum Call { #(#docs #variants(#modules::Args),)* }

        impl Call {
            #[doc = " Decodes and validates the JSON text `arguments`, in one pass."]
            #errors
            pub fn parse(name: &str, arguments: &str) -> Result<Self, CallError> { rt::parse::<Tool>(name, arguments) }
            #[doc = " As `parse`, for arguments that are already a `Value`."]
            #errors
            pub fn from_value(name: &str, arguments: &Value) -> Result<Self, CallError> { rt::from_value::<Tool>(name, arguments) }
            #[doc = " As `parse`, but mends slips that have one possible meaning, and reports each."]
            #errors
            pub fn parse_lenient(name: &str, arguments: &str) -> Result<(Self, Vec<Repair>), CallError> {
                Self::parse_with(name, arguments, &Options::lenient())
            }
            #[doc = " As `parse`, with the limits and repairs of `options`."]
            #errors
            pub fn parse_with(name: &str, arguments: &str, options: &Options) -> Result<(Self, Vec<Repair>), CallError> {
                rt::parse_with::<Tool>(name, arguments, options)
            }
            #[doc = " The tool that is called."]
            pub fn tool(&self) -> Tool { match #this { #(Self::#variants(_) => Tool::#variants,)* } }
            #[doc = " The arguments as compact JSON, with defaults filled in and absent members left out."]
            // Inline, so that a program that never calls it compiles no serialiser.
            #[inline]
            pub fn arguments_json(&self) -> String { rt::to_json(self) }
        }

        impl rt::Serialize for Call {
            fn serialize<S: rt::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match #this { #(Self::#variants(args) => args.serialize(serializer),)* }
            }
        }
    }
}
