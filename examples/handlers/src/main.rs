//! Three ways to reach a handler: one call, one async call, and a whole response.

use std::error::Error;
use std::time::Duration;

use handlers::tools::{Tool, dispatch, dispatch_async};
use handlers::{Async, Blocking};
use toolcast_runtime::{AsyncTurn, Context, Definitions, Provider};

const RESPONSE: &str = r#"{"stop_reason": "tool_use", "content": [
  {"type": "tool_use", "id": "a", "name": "wait", "input": {"tenths": 600}},
  {"type": "tool_use", "id": "b", "name": "convert_length", "input": {"value": 3, "from": "miles", "to": "foot"}},
  {"type": "tool_use", "id": "c", "name": "convert_length", "input": {"value": 3, "from": "mile", "to": "foot"}}
]}"#;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let context = Context::new();
    let marathon = r#"{"value": 42.195, "from": "kilometre", "to": "mile"}"#;
    println!("{}", dispatch(&Blocking, "convert_length", marathon, &context)?);

    let watched = context.clone().with_progress(|progress| println!("waited {}", progress.done));
    println!("{}", dispatch_async(&Async, "wait", r#"{"tenths": 2}"#, &watched).await?);

    let definitions = Definitions::of::<Tool>(Provider::Anthropic)?;
    let turn = AsyncTurn::<Tool>::new(&definitions).concurrency(4).timeout(Duration::from_secs(1));
    for call in turn.run(RESPONSE, &Async, &context).await?.calls() {
        match call.result() {
            Ok(reply) => println!("{}: {reply}", call.name()),
            Err(error) => println!("{} failed: {error}", call.name()),
        }
    }
    Ok(())
}
