//! Conversations that wait, are saved, and go on.

use std::pin::pin;
use std::task::{self, Waker};

use serde_json::json;
use toolcast_end_to_end::harbour::{Tool, plan};
use toolcast_runtime::agent::{Agent, AgentErrorKind, AsyncAgent, Conversation, Script};
use toolcast_runtime::{AsyncTurn, Context, Decision, Message, Provider, RoundCall, Turn};

use super::*;

fn careful(provider: Provider, script: &Script) -> Agent<Tool, plan::Args> {
    let turn = Turn::<Tool>::new(&tools(provider));
    let turn = turn
        .decide(|call| if call.name() == "book_berth" { Decision::Defer } else { Decision::Allow });
    Agent::new(model(provider), turn, script.clone()).unwrap().answer().unwrap()
}

/// Through a `Value`, which keeps neither the order of keys nor long numbers.
fn reloaded(conversation: &Conversation) -> Conversation {
    serde_json::from_value(json!(conversation)).unwrap()
}

/// Starts a run, and drops it when a call first waits.
fn dropped_run(script: &Script, harbour: &Harbour) -> (AsyncAgent<Tool>, Conversation) {
    let agent =
        AsyncAgent::new(model(CHAT), AsyncTurn::<Tool>::new(&tools(CHAT)), script.clone()).unwrap();
    let (mut conversation, context) = (agent.conversation("Book."), Context::new());
    let task = &mut task::Context::from_waker(Waker::noop());
    assert!(pin!(agent.run(&mut conversation, harbour, &context)).poll(task).is_pending());
    (agent, conversation)
}

#[test]
fn an_approval_crosses_a_restart_and_a_new_question_waits_for_it() {
    for provider in providers() {
        let script = Script::new().calls([("tides.next", OBAN), ("book_berth", r#"{"berth":2}"#)]);
        let first = run(&careful(provider, &script));
        assert_eq!(
            (first.result.unwrap_err().kind(), first.calls),
            (AgentErrorKind::Deferred, vec!["Oban".into()])
        );

        let (script, mut conversation) =
            (Script::new().answer(PLAN), reloaded(&first.conversation));
        conversation.say("And be quick.");
        let early = resume(&careful(provider, &script), conversation);
        assert_eq!(early.result.unwrap_err().to_string(), "a call of `book_berth` is deferred");

        let mut conversation = reloaded(&early.conversation);
        conversation.deferred().for_each(RoundCall::approve);
        let last = resume(&careful(provider, &script), conversation);
        assert!(last.result.is_ok() && last.calls == ["berth 2"], "{provider}");
        let places =
            ["at noon", "booked", "And be quick."].map(|text| sent(&script, 0).find(text).unwrap());
        assert!(places.is_sorted());
        assert_eq!(reloaded(&last.conversation).messages(), last.conversation.messages());
    }
}

#[test]
fn a_conversation_of_format_1_goes_on() {
    let mut conversation: Conversation =
        serde_json::from_str(include_str!("conversation-1.json")).unwrap();
    assert_eq!(
        (conversation.usage().cached_tokens, conversation.response_id()),
        (60, Some("msg_1"))
    );
    conversation.deferred().for_each(RoundCall::approve);
    let script = Script::new().answer(PLAN);
    assert_eq!(resume(&careful(Provider::Anthropic, &script), conversation).calls, ["berth 2"]);
    let body = script.bodies().remove(0);
    assert_eq!(
        (&body["container"], &body["messages"][3]["content"]),
        (&json!("box"), &json!("And be quick."))
    );
}

#[test]
fn a_damaged_or_newer_conversation_does_not_load() {
    for (key, value, problem) in [
        ("version", json!(2), "this conversation is saved in format 2"),
        ("provider", json!("gemini"), "its round is another provider's"),
        ("queued", json!([r#"{"role":"user"}],"model":"other","x":[1"#]), "a message is not JSON"),
    ] {
        let mut saved: Value = include_str!("conversation-1.json").parse().unwrap();
        saved[key] = value;
        let error = serde_json::from_value::<Conversation>(saved).unwrap_err();
        assert!(error.to_string().contains(problem), "{error}");
    }
}

#[test]
fn a_run_that_is_dropped_runs_no_call_twice() {
    let script = Script::new()
        .calls([("tides.next", OBAN), ("book_berth", r#"{"berth":1}"#)])
        .text("Unsure.");
    let (harbour, context) = (Harbour::default(), Context::new());
    let (agent, conversation) = dropped_run(&script, &harbour);

    assert_eq!(
        pollster::block_on(agent.run(&mut reloaded(&conversation), &harbour, &context)).unwrap(),
        "Unsure."
    );
    assert!(harbour.log() == ["Oban", "berth 1"] && sent(&script, 1).contains("interrupted"));
}

#[test]
fn the_program_gives_what_the_model_waits_for() {
    let waits = json!({"output": [{"type": "custom_tool_call", "call_id": "c", "name": "sql", "input": "select"}]});
    let script = Script::new().response(whole(&waits)).text("Two rows.");
    let agent = agent(model(Provider::OpenAiResponses), &script);
    let Run { result, conversation, .. } = resume(&agent, reloaded(&run(&agent).conversation));
    assert_eq!((result.unwrap_err().kind(), script.requests().len()), (AgentErrorKind::Waiting, 1));
    let mut conversation = conversation;
    conversation.say("Hurry.");
    assert!(!conversation.messages().iter().any(|it| it.as_json().contains("Hurry.")));
    conversation.push(Message::from(
        json!({"type": "custom_tool_call_output", "call_id": "c", "output": "2"}),
    ));
    assert_eq!(resume(&agent, conversation).result.unwrap(), "Two rows.");
    assert_eq!(script.bodies()[1]["input"][3]["content"], "Hurry.");
}

#[test]
fn a_new_question_stops_the_calls_that_a_dropped_run_had_not_started() {
    let script = Script::new()
        .calls([("book_berth", r#"{"berth":1}"#), ("tides.next", OBAN)])
        .text("Stopped.");
    let (harbour, context) = (Harbour::default(), Context::new());
    let (agent, mut conversation) = dropped_run(&script, &harbour);
    conversation.say("Stop.");
    pollster::block_on(agent.run(&mut conversation, &harbour, &context)).unwrap();
    assert!(harbour.log() == ["berth 1"] && sent(&script, 1).contains("the user has interrupted"));
}

#[test]
fn a_run_that_is_already_cancelled_leaves_a_deferral_as_it_is() {
    let agent = careful(CHAT, &Script::new().call("book_berth", r#"{"berth":2}"#));
    let (mut conversation, stop) =
        (run(&agent).conversation, toolcast_runtime::Cancellation::new());
    stop.cancel();
    let error = agent
        .run(&mut conversation, &Harbour::default(), &Context::new().with_cancellation(stop))
        .unwrap_err();
    assert_eq!((error.kind(), conversation.deferred().count()), (AgentErrorKind::Cancelled, 1));
}

#[test]
fn neither_an_answer_nor_a_question_comes_before_the_servers_own_call_has_run() {
    let search = json!({"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}});
    let early = json!({"type": "tool_use", "id": "t", "name": "plan", "input": {"reason": "a guess", "hour": 1}});
    let body = json!({"content": [search, early], "stop_reason": "tool_use"});
    let script =
        Script::new().response(whole(&body)).answer(PLAN).answer(r#"{"reason":"later","hour":13}"#);
    let agent = careful(Provider::Anthropic, &script);
    let first = run(&agent.clone().max_steps(1));
    assert_eq!(first.result.unwrap_err().kind(), AgentErrorKind::StepLimit);
    let mut conversation = reloaded(&first.conversation);
    conversation.say("And tomorrow?");
    assert_eq!(resume(&agent, conversation).result.unwrap().hour, 13);
    assert_eq!([1, 2].map(|index| sent(&script, index).contains("And tomorrow?")), [false, true]);
}
