//! Frozen: what a program does with the runtime alone.

use std::future::Future;
use std::task::{self, Poll, Waker};

use toolcast_runtime::serde_json::{self, json};
use toolcast_runtime::{
    Assembler, Cancellation, Context, DataType, Message, NoTools, ParameterInfo, ParamsOneOf,
    Progress, Provider, Registry, Reply, ReplyPart, ToolError, ToolInfo, Turn, TurnErrorKind,
    Value,
};

pub fn block_on<F: Future + Send>(future: F) -> F::Output {
    let mut future = std::pin::pin!(future);
    loop {
        if let Poll::Ready(output) =
            future.as_mut().poll(&mut task::Context::from_waker(Waker::noop()))
        {
            return output;
        }
    }
}

fn echo() -> ToolInfo {
    let text = ParameterInfo::new(DataType::String).with_description("What to say.").required();
    ToolInfo::new("echo", "Repeats.")
        .with_params([("text", text), ("times", ParameterInfo::integer())])
        .with_extra("title", "Echo")
}

#[test]
fn the_tool_model() -> Result<(), ToolError> {
    assert_eq!(serde_json::from_str::<ToolInfo>(&serde_json::to_string(&echo())?)?, echo());
    assert!(
        matches!(echo().params(), Some(ParamsOneOf::Params(params)) if params["text"].is_required())
    );
    assert_eq!(
        echo().params().map(ParamsOneOf::to_json_schema).unwrap_or_default()["required"],
        json!(["text"])
    );
    Ok(())
}

#[test]
fn what_a_handler_takes_and_gives() {
    let cancellation = Cancellation::new();
    let context =
        Context::new().with(7_u8).with_call_id("c").with_cancellation(cancellation.clone());
    let context = context.with_progress(move |_| cancellation.cancel());
    context.report(Progress::new(1).of(2).with_message("half"));
    assert_eq!(
        (context.get::<u8>(), context.call_id(), context.is_cancelled()),
        (Some(&7), Some("c"), true)
    );
    let reply = Reply::text("a").and(Reply::image("image/png", [0])).and(Reply::resource(
        "a:b",
        "text/plain",
        "c",
    ));
    assert!(matches!(
        reply.parts(),
        [ReplyPart::Text { .. }, ReplyPart::Image { .. }, ReplyPart::Resource { .. }]
    ));
    assert!(
        ToolError::fatal("stop").is_fatal()
            && ToolError::from(std::fmt::Error).downcast_ref::<std::fmt::Error>().is_some()
    );
}

#[test]
fn a_streamed_turn_on_run_time_tools() -> Result<(), ToolError> {
    let mut registry = Registry::new();
    registry.register_with(echo(), |args: Value, _| Ok(args["text"].clone().into()))?;
    assert!(registry
        .register_with(echo(), |args: Value, _| Ok(args.into()))
        .is_err_and(|error| error.is_duplicate()));
    let provider: Provider = "openai-chat".parse()?;
    let turn = Turn::<NoTools>::new(&registry.definitions(provider)?).registry(&registry)?;
    let call = json!({ "index": 0, "id": "c", "type": "function", "function": { "name": "echo", "arguments": r#"{"text":"hi"}"# } });
    let mut assembler = Assembler::new(provider);
    assembler.push(&json!({ "choices": [{ "index": 0, "delta": { "tool_calls": [call] }, "finish_reason": "tool_calls" }] }).to_string())?;
    let mut messages = vec![Message::user(provider, "Say hi.")];
    messages.extend(turn.run(&assembler.finish()?, &(), &Context::new())?.into_messages());
    assert_eq!(serde_json::to_value(&messages)?[2]["tool_call_id"], "c");
    assert_eq!(
        turn.run("nonsense", &(), &Context::new()).unwrap_err().kind(),
        TurnErrorKind::Malformed
    );
    Ok(())
}
