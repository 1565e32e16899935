//! A handler that has only some methods, and a fallback for the rest.

use std::pin::pin;
use std::sync::Arc;
use std::task::{self, Poll, Waker};

use toolcast_end_to_end::forge::{AsyncHandler, Call, Handler, bill, dispatch, dispatch_async};
use toolcast_runtime::{Context, Reply, ToolError};

/// Its fallback replies with this text, or else echoes the call.
struct Partly(Option<&'static str>);

impl Handler for Partly {
    fn fallback(&self, call: Call, _: &Context) -> Result<Reply, ToolError> {
        let echo = || format!("{} {}", call.tool(), call.arguments_json());
        Ok(self.0.map_or_else(echo, str::to_owned).into())
    }

    fn bill(&self, _: bill::Args, _: &Context) -> Result<Reply, ToolError> {
        Ok(Reply::text("billed"))
    }
}

impl AsyncHandler for Partly {
    async fn fallback(&self, call: Call, context: &Context) -> Result<Reply, ToolError> {
        Handler::fallback(self, call, context)
    }

    async fn bill(&self, args: bill::Args, context: &Context) -> Result<Reply, ToolError> {
        Handler::bill(self, args, context)
    }
}

/// What the model is told, which is the same by every way to the handler.
fn told(handler: Partly, name: &str, arguments: &str) -> Result<String, String> {
    let (handler, context) = (Arc::new(handler), Context::new());
    let text = |result: Result<Reply, ToolError>| {
        result.map(|reply| reply.to_string()).map_err(|error| error.for_model().to_string())
    };
    let blocking = text(dispatch(&*handler, name, arguments, &context));
    assert_eq!(text(dispatch(&handler, name, arguments, &context)), blocking);
    let future = pin!(dispatch_async(&handler, name, arguments, &context));
    let polled = future.poll(&mut task::Context::from_waker(Waker::noop()));
    assert_eq!(polled.map(text), Poll::Ready(blocking.clone()));
    blocking
}

#[test]
fn only_the_methods_that_are_left_out_go_to_the_fallback() {
    assert_eq!(told(Partly(None), "bill", "{}").unwrap(), "billed");
    assert_eq!(told(Partly(None), "ship", "{}").unwrap(), "ship {}");
    assert_eq!(told(Partly(None), "survey", r#"{"f0":"x"}"#).unwrap(), r#"survey {"f0":"x"}"#);
    assert!(told(Partly(None), "ship", r#"{"to":1}"#).unwrap_err().contains("/to"));
}

#[test]
fn its_reply_is_held_to_the_output_schema() {
    let (arguments, issue) =
        (r#"{"repo":{"owner":"a","name":"b"}}"#, r#"{"number":7,"state":"open"}"#);
    assert_eq!(told(Partly(Some(issue)), "close_issue", arguments).unwrap(), issue);
    let refusal =
        told(Partly(Some(r#"{"number":"secret"}"#)), "close_issue", arguments).unwrap_err();
    assert!(!refusal.contains("secret"), "{refusal}");
}
