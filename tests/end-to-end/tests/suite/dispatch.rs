//! Calls reach their handler's method, sync and async, with or without JSON.

use std::pin::pin;
use std::sync::Arc;
use std::task::{self, Poll, Waker};

use toolcast_end_to_end::shop::{
    AsyncHandler, Call, Handler, Tool, count, dispatch, dispatch_async, edit_order, find_items,
    ping, place_order, track,
};
use toolcast_runtime::{Context, Reply, ToolError};

pub struct Shop;

impl Handler for Shop {
    fn count(&self, args: count::Args, _: &Context) -> Result<Reply, ToolError> {
        Ok(serde_json::json!({ "flags": args.extra.len() }).into())
    }

    fn edit_order(&self, _: edit_order::Args, _: &Context) -> Result<Reply, ToolError> {
        Ok(Reply::empty())
    }

    fn find_items(&self, args: find_items::Args, _: &Context) -> Result<Reply, ToolError> {
        Ok(format!("no \"{}\" here", args.query).into())
    }

    fn ping(&self, _: ping::Args, _: &Context) -> Result<Reply, ToolError> {
        Ok(Reply::text("pong"))
    }

    /// A refund without a reason breaks the output schema.
    fn place_order(
        &self,
        args: place_order::Args,
        _: &Context,
    ) -> Result<place_order::Output, ToolError> {
        let total = place_order::Money::new((100 * args.lines[0].quantity.get()).try_into()?);
        let refund = args.tip.map(|_| total.clone());
        Ok(place_order::Output { refund, ..place_order::required::Output { id: 7, total }.into() })
    }

    fn track(&self, args: track::Args, _: &Context) -> Result<Reply, ToolError> {
        if args.parcel.as_deref() == Some("relayed") {
            Call::parse("ping", r#"{"key-4471":0}"#)?;
        }
        Ok(args.parcel.unwrap_or_default().parse::<u8>()?.to_string().into())
    }
}

/// Each method waits once, and then does what the blocking one does.
macro_rules! waiting {
    ($($tool:ident -> $output:ty),*) => {$(
        async fn $tool(&self, args: $tool::Args, context: &Context) -> Result<$output, ToolError> {
            let mut waited = false;
            std::future::poll_fn(|_| if std::mem::replace(&mut waited, true) { Poll::Ready(()) } else { Poll::Pending }).await;
            Handler::$tool(self, args, context)
        }
    )*};
}

impl AsyncHandler for Shop {
    waiting!(count -> Reply, edit_order -> Reply, find_items -> Reply, ping -> Reply, track -> Reply, place_order -> place_order::Output);
}

pub fn block_on<F: Future + Send>(future: F) -> F::Output {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) =
            future.as_mut().poll(&mut task::Context::from_waker(Waker::noop()))
        {
            return output;
        }
    }
}

/// The text of the reply or of the error, which must not depend on the kind of handler.
fn run(name: &str, arguments: &str) -> Result<String, String> {
    let context = Context::new();
    let text = |result: Result<Reply, ToolError>| {
        result.map(|reply| reply.to_text().into_owned()).map_err(|error| error.to_string())
    };
    let blocking = text(dispatch(&Shop, name, arguments, &context));
    assert_eq!(text(block_on(dispatch_async(&Shop, name, arguments, &context))), blocking);
    blocking
}

#[test]
fn each_kind_of_reply_is_serialised_once() {
    assert_eq!(run("find_items", r#"{"query":"lamp"}"#).unwrap(), r#"no "lamp" here"#);
    assert_eq!(run("count", r#"{"a":true}"#).unwrap(), r#"{"flags":1}"#);
    let order = run("place_order", r#"{"lines":[{"sku":"AB-1","quantity":3}]}"#).unwrap();
    assert_eq!(order, r#"{"id":7,"total":{"cents":300}}"#);
}

#[test]
fn a_typed_call_needs_no_json() {
    let call = Call::FindItems(find_items::Args::new("rope"));
    assert_eq!(call.tool(), Tool::FindItems);
    assert_eq!(call.dispatch(&Shop, &Context::new()).unwrap().to_text(), r#"no "rope" here"#);
}

#[test]
fn a_shared_handler_is_a_handler() {
    let (context, any): (_, Arc<dyn Handler>) = (Context::new(), Arc::new(Shop));
    assert_eq!(dispatch(&any, "ping", "{}", &context).unwrap().to_text(), "pong");
    let reply = block_on(dispatch_async(&Arc::new(Shop), "ping", "{}", &context));
    assert_eq!(reply.unwrap().to_text(), "pong");
}

#[test]
fn a_refused_call_never_reaches_the_handler() {
    let error = dispatch(&Shop, "ping", r#"{"loud":true}"#, &Context::new()).unwrap_err();
    assert_eq!(error.call_error().unwrap().faults()[0].pointer(), "/loud");
    assert!(run("pnig", "{}").unwrap_err().contains("`ping`"));
}

#[test]
fn a_handler_fails_with_any_error() {
    assert_eq!(run("track", r#"{"parcel":"x"}"#).unwrap_err(), "invalid digit found in string");
}

#[test]
fn the_model_is_told_the_faults_of_its_own_call_and_no_others() {
    let told = |name, arguments| {
        dispatch(&Shop, name, arguments, &Context::new()).unwrap_err().for_model().to_string()
    };
    assert!(told("ping", r#"{"loud":true}"#).contains("loud"));
    assert_eq!(told("track", r#"{"parcel":"relayed"}"#), "the tool failed");
    assert!(!told("place_order", r#"{"lines":[{"sku":"AB-1"}],"tip":1}"#).contains("reason"));
}

#[test]
fn an_output_that_breaks_its_schema_is_an_error() {
    let error = run("place_order", r#"{"lines":[{"sku":"AB-1"}],"tip":1}"#).unwrap_err();
    assert!(error.contains("output schema") && error.contains("/reason"), "{error}");
}
