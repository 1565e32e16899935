//! The manual's snippets, which need the feature `ureq`. A test holds the manual to these copies.

use std::error::Error;
use std::fs;

use serde_json::json;
use toolcast_runtime::Decision;
use toolcast_runtime::agent::{Conversation, Script};

use crate::server::{Act, ok, serve};
use crate::{Desk, Tool, report};

use toolcast_runtime::agent::{Agent, AgentError, AgentEvent, Model, Ureq};
use toolcast_runtime::{Context, Definitions, Provider, Turn};

fn ask(url: &str, key: &str, question: &str) -> Result<report::Args, AgentError> {
    let model = Model::new(Provider::Anthropic, url, "your-model").key(key);
    let turn = Turn::<Tool>::new(&Definitions::of::<Tool>(model.provider())?);
    let agent = Agent::new(model.stream(true), turn, Ureq::new())?
        .system("Work out every sum with a tool, and never in your head.")
        .answer::<report::Args>()?;
    let show = |event: AgentEvent<Tool>| match event {
        AgentEvent::Text(text) => print!("{text}"),
        AgentEvent::AnswerGrew(answer) => println!("{}", answer.snapshot_json()),
        _ => {}
    };
    let mut conversation = agent.conversation(question);
    agent.run_with(&mut conversation, &Desk, &Context::new(), show)
}

/// Anthropic's stream of one call.
fn calling(name: &str, arguments: &str) -> Act {
    let events = [
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "tool_use", "id": name, "name": name, "input": {}}}),
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": arguments}}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}),
    ];
    Act::Close(ok("text/event-stream", &events.map(|event| format!("data: {event}\n\n")).concat()))
}

#[test]
fn the_agent_streams_to_a_typed_answer() {
    let server = serve(vec![
        calling("compound_interest", r#"{"principal":100,"rate":0.05}"#),
        calling("report", r#"{"total":105}"#),
    ]);
    assert_eq!(ask(&server.url, "a key", "100 at 5%?").unwrap().total, 105.0);
    assert!(server.requests.iter().last().unwrap().contains("105.00"));
}

#[test]
fn an_approval_crosses_a_restart() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = &folder.path().join("paused.json");
    let script = Script::new()
        .call("write_file", r#"{"name":"a.txt","content":""}"#)
        .answer(r#"{"total":1}"#);
    let model = Model::new(Provider::Anthropic, "http://model.test", "your-model");
    let turn = Turn::<Tool>::new(&Definitions::of::<Tool>(model.provider())?);

    let turn = turn.decide(|call| match call.name() {
        "write_file" => Decision::Defer,
        _ => Decision::Allow,
    });
    let agent = Agent::new(model, turn, script.clone())?.answer::<report::Args>()?;
    let mut conversation = agent.conversation("Save it.");

    let result = agent.run(&mut conversation, &Desk, &Context::new());
    fs::write(path, serde_json::to_string(&conversation)?)?;
    assert!(result.is_err() && script.requests().len() == 1);

    // In another process, once the user agrees:
    let mut conversation: Conversation = serde_json::from_str(&fs::read_to_string(path)?)?;
    fs::remove_file(path)?;
    conversation.deferred().for_each(|call| call.approve());
    let result = agent.run(&mut conversation, &Desk, &Context::new());
    fs::write(path, serde_json::to_string(&conversation)?)?;

    assert_eq!(result?.total, 1.0);
    assert_eq!(script.bodies()[1]["messages"][2]["content"][0]["content"], "wrote a.txt");
    Ok(())
}

#[test]
fn each_snippet_is_in_this_file_and_is_short() {
    let lines = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let snippets =
        |page: &'static str| page.split("```").filter_map(|it| it.strip_prefix("rust,ignore"));
    let shown: Vec<_> =
        snippets(include_str!("../../../../docs/agent.md")).map(|it| lines(it.trim())).collect();
    assert_eq!(shown.len(), 2);
    for (snippet, most) in shown.iter().zip([20, 15]) {
        assert!(snippet.lines().count() <= most, "{snippet}");
        for part in snippet.split("\n\n") {
            assert!(lines(include_str!("manual.rs")).contains(part), "{part}");
        }
    }
}
