//! The handler traits, and the `match` that calls them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::text::{code, docs};
use crate::compile::CompiledTool;

/// The method that takes the calls for which a handler has none.
pub(crate) const FALLBACK_METHOD: &str = "fallback";

#[derive(Clone, Copy, PartialEq)]
enum Flavor {
    Blocking,
    Async,
}

impl Flavor {
    fn returning(self, output: &TokenStream) -> TokenStream {
        let result = quote!(Result<#output, ToolError>);
        match self {
            Self::Blocking => result,
            Self::Async => quote!(impl ::core::future::Future<Output = #result> + Send),
        }
    }
}

pub(super) fn dispatch(tools: &[CompiledTool], has_fallback: bool) -> TokenStream {
    let fallback = has_fallback.then(|| format_ident!("{FALLBACK_METHOD}"));
    let handled = || tools.iter().filter(|tool| !tool.is_answer);
    let [methods, async_methods] = [Flavor::Blocking, Flavor::Async].map(|flavor| {
        let methods = handled().map(|tool| method(tool, flavor, fallback.as_ref()));
        let returns = flavor.returning(&quote!(Reply));
        let fallback = fallback.iter().map(|name| {
            quote! {
                #[doc = " Takes each call whose own method is left out. For a tool with an output schema, reply with that JSON."]
                fn #name(&self, call: Call, context: &Context) -> #returns;
            }
        });
        quote!(#(#fallback)* #(#methods)*)
    });
    let [run, run_async] = [Flavor::Blocking, Flavor::Async].map(|flavor| run(tools, flavor));
    let (modules, outputs) = (handled().map(|tool| &tool.name.module), handled().map(output));
    let fallback = fallback.iter();
    let handler_errors = quote! {
        #[doc = ""]
        #[doc = " # Errors"]
        #[doc = " The handler's own error, or an output that breaks its schema."]
    };
    let all_errors = quote! {
        #[doc = ""]
        #[doc = " # Errors"]
        #[doc = " A refused call, whose text is written for the model; or the handler's own error."]
    };
    quote! {
        #[doc = " Runs the tools: one method for each."]
        pub trait Handler { #methods }

        #[doc = " Runs the tools asynchronously: one method for each, which can be written as an `async fn`."]
        pub trait AsyncHandler: Sync { #async_methods }

        rt::shared_handlers!(#(#modules: #outputs),* #(; #fallback)*);

        impl Call {
            #[doc = " Runs the handler's method for this call."]
            #handler_errors
            pub fn dispatch<H: Handler + ?Sized>(self, handler: &H, context: &Context) -> Result<Reply, ToolError> {
                #run
            }
            #[doc = " Runs the handler's method for this call."]
            #handler_errors
            pub async fn dispatch_async<H: AsyncHandler + ?Sized>(self, handler: &H, context: &Context) -> Result<Reply, ToolError> {
                #run_async
            }
        }

        #[doc = " Validates a call and runs it."]
        #all_errors
        pub fn dispatch<H: Handler + ?Sized>(handler: &H, name: &str, arguments: &str, context: &Context) -> Result<Reply, ToolError> {
            Call::parse(name, arguments)?.dispatch(handler, context)
        }

        #[doc = " Validates a call and runs it."]
        #all_errors
        pub async fn dispatch_async<H: AsyncHandler + ?Sized>(handler: &H, name: &str, arguments: &str, context: &Context) -> Result<Reply, ToolError> {
            let call = Call::parse(name, arguments)?;
            call.dispatch_async(handler, context).await
        }

        impl<H: Handler + ?Sized> Dispatch<H> for Tool {
            fn dispatch(handler: &H, call: Call, context: &Context) -> Result<Reply, ToolError> { call.dispatch(handler, context) }
        }

        impl<H: AsyncHandler + ?Sized> DispatchAsync<H> for Tool {
            fn dispatch_async(handler: &H, call: Call, context: &Context) -> impl ::core::future::Future<Output = Result<Reply, ToolError>> + Send {
                call.dispatch_async(handler, context)
            }
        }
    }
}

/// A tool's description, for its methods.
fn tool_docs(tool: &CompiledTool) -> TokenStream {
    match tool.spec.description.trim() {
        "" => docs(&format!("The tool {}.", code(&tool.spec.name))),
        description => docs(description),
    }
}

fn output(tool: &CompiledTool) -> TokenStream {
    let module = &tool.name.module;
    if tool.shapes.output.is_some() { quote!(#module::Output) } else { quote!(Reply) }
}

fn method(tool: &CompiledTool, flavor: Flavor, fallback: Option<&Ident>) -> TokenStream {
    let (module, variant, docs) = (&tool.name.module, &tool.name.variant, tool_docs(tool));
    let returns = flavor.returning(&output(tool));
    let signature =
        quote!(#docs fn #module(&self, args: #module::Args, context: &Context) -> #returns);
    let Some(fallback) = fallback else { return quote!(#signature;) };
    let args = if tool.boxes_arguments() { quote!(Box::new(args)) } else { quote!(args) };
    let handler = if flavor == Flavor::Async { quote!(AsyncHandler) } else { quote!(Handler) };
    let reply = quote!(#handler::#fallback(self, Call::#variant(#args), context));
    match (tool.shapes.output, flavor) {
        (None, _) => quote!(#signature { #reply }),
        (Some(_), Flavor::Blocking) => quote!(#signature { rt::output_of(#reply) }),
        (Some(_), Flavor::Async) => {
            quote!(#signature { async move { rt::output_of(#reply.await) } })
        }
    }
}

/// The body of `dispatch`.
fn run(tools: &[CompiledTool], flavor: Flavor) -> TokenStream {
    if tools.is_empty() {
        return quote!(match self {});
    }
    let arms = tools.iter().map(|tool| arm(tool, flavor));
    quote! {
        let reply = match self { #(#arms)* };
        reply.map_err(rt::handler_error)
    }
}

fn arm(tool: &CompiledTool, flavor: Flavor) -> TokenStream {
    let (module, variant) = (&tool.name.module, &tool.name.variant);
    if tool.is_answer {
        return quote!(Self::#variant(_) => Err(rt::not_a_tool(&#module::SPEC)),);
    }
    let args = if tool.boxes_arguments() { quote!(*args) } else { quote!(args) };
    let wait = (flavor == Flavor::Async).then(|| quote!(.await));
    let run = quote!(H::#module(handler, #args, context) #wait);
    let reply = match tool.shapes.output {
        None => run,
        Some(output) if tool.shapes.can_be_invalid(output) => {
            quote!(rt::checked_reply(#run, #module::Output::validate))
        }
        Some(_) => quote!(rt::json_reply(#run)),
    };
    let reply = match flavor {
        _ if !tool.has_large_values() => reply,
        Flavor::Blocking => quote!(rt::apart(|| #reply)),
        Flavor::Async => quote!(rt::apart(|| Box::pin(async move { #reply })).await),
    };
    quote!(Self::#variant(args) => #reply,)
}
