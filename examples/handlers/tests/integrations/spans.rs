//! The `tracing` feature.

use std::fs;

use handlers::Blocking;
use handlers::tools::Tool;
use toolcast_runtime::{Context, Definitions, Provider, Turn};
use tracing_subscriber::fmt::format::FmtSpan;

#[test]
fn a_span_names_the_call_and_its_outcome_but_not_its_arguments() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/spans.log");
    let file = fs::File::create(path).unwrap();
    let subscriber = tracing_subscriber::fmt().with_span_events(FmtSpan::CLOSE).with_writer(file);
    let turn = Turn::<Tool>::new(&Definitions::of::<Tool>(Provider::Ollama).unwrap());
    let call = r#"{"id": "c1", "tool": "wait", "args": {"tenths": "a secret"}}"#;
    tracing::subscriber::with_default(subscriber.finish(), || {
        turn.run(call, &Blocking, &Context::new()).unwrap();
    });
    let log = fs::read_to_string(path).unwrap();
    assert!(log.contains(r#"tool_call{tool="wait" id="c1" outcome="invalid"}"#), "{log}");
    assert!(!log.contains("secret"));
}
