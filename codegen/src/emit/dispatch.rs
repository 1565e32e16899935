//! The handler traits, and the `match` that calls them.

use proc_macro2::TokenStream;
use quote::quote;

use super::toolset::tool_docs;
use crate::compile::CompiledTool;

pub(super) fn dispatch(tools: &[CompiledTool]) -> TokenStream {
    let methods = tools.iter().map(|tool| method(tool, |result| result));
    let async_methods = tools.iter().map(|tool| {
        method(tool, |result| quote!(impl ::core::future::Future<Output = #result> + Send))
    });
    let arms = tools.iter().map(|tool| arm(tool, quote!()));
    let async_arms = tools.iter().map(|tool| arm(tool, quote!(.await)));
    let lints = quote!(#[allow(clippy::missing_errors_doc, clippy::new_ret_no_self, clippy::wrong_self_convention)]);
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
        #lints
        pub trait Handler { #(#methods)* }

        #[doc = " Runs the tools asynchronously: one method for each, which can be written as an `async fn`."]
        #lints
        pub trait AsyncHandler: Sync { #(#async_methods)* }

        impl Call {
            #[doc = " Runs the handler's method for this call."]
            #handler_errors
            pub fn dispatch<H: Handler + ?Sized>(self, handler: &H, context: &Context) -> Result<Reply, ToolError> {
                match self { #(#arms)* }
            }
            #[doc = " Runs the handler's method for this call."]
            #handler_errors
            pub async fn dispatch_async<H: AsyncHandler + ?Sized>(self, handler: &H, context: &Context) -> Result<Reply, ToolError> {
                match self { #(#async_arms)* }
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

fn method(tool: &CompiledTool, returns: impl Fn(TokenStream) -> TokenStream) -> TokenStream {
    let (module, docs) = (&tool.name.module, tool_docs(tool));
    let output = if tool.shapes.output.is_some() { quote!(#module::Output) } else { quote!(Reply) };
    let returns = returns(quote!(Result<#output, ToolError>));
    quote!(#docs fn #module(&self, args: #module::Args, context: &Context) -> #returns;)
}

fn arm(tool: &CompiledTool, wait: TokenStream) -> TokenStream {
    let (module, variant) = (&tool.name.module, &tool.name.variant);
    let run = quote!(H::#module(handler, args, context) #wait);
    let reply = match tool.shapes.output {
        None => run,
        Some(output) if tool.shapes.can_be_invalid(output) => {
            quote!(rt::checked_reply(&#run?, #module::Output::validate))
        }
        Some(_) => quote!(Reply::json(&#run?)),
    };
    quote!(Self::#variant(args) => #reply,)
}
