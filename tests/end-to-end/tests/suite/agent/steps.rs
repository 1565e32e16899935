//! The loop, from a question to its answer.

use serde_json::json;
use toolcast_end_to_end::harbour::Tool;
use toolcast_runtime::agent::{Agent, AgentErrorKind, AsyncAgent, Conversation, Script};
use toolcast_runtime::{AsyncTurn, Context, Provider, ToolChoice, Turn};

use super::*;

fn mends_a_call() -> Script {
    Script::new().call("tides.next", r#"{"port":7}"#).call("tides.next", OBAN).text("At noon.")
}

#[test]
fn a_bad_call_is_mended_on_every_provider() {
    for provider in providers() {
        let script = mends_a_call();
        let Run { result, events, calls, .. } = run(&agent(model(provider), &script));
        assert_eq!(
            (result.unwrap(), calls),
            ("At noon.".into(), vec!["Oban".into()]),
            "{provider}"
        );
        let expected = [
            "started 0 tides.next",
            "grew {}",
            "refused 0",
            "ended 0",
            "responded",
            "finished tides.next false",
            "step 3",
            "started 0 tides.next",
            r#"grew {"port":"Oban"}"#,
            "ended 0",
            "responded",
            "finished tides.next true",
            "step 5",
            "text At noon.",
            "responded",
            "step 6",
        ];
        assert_eq!(events, expected, "{provider}");
        assert!(
            sent(&script, 1).contains("/port: expected") && sent(&script, 2).contains("at noon")
        );
        // A cache hits only where a request starts as the last one did.
        assert!(
            sent(&script, 2).starts_with(sent(&script, 1).trim_end_matches([']', '}'])),
            "{provider}"
        );
    }
}

#[test]
fn the_async_agent_sends_the_same_bytes_from_any_thread() {
    for provider in providers() {
        let (blocking, script) = (mends_a_call(), mends_a_call());
        run(&agent(model(provider), &blocking)).result.unwrap();
        let agent = AsyncAgent::new(
            model(provider),
            AsyncTurn::<Tool>::new(&tools(provider)),
            script.clone(),
        )
        .unwrap();
        let task = async move {
            let mut conversation = agent.conversation("When do we sail?");
            agent.run_with(&mut conversation, &Harbour::default(), &Context::new(), |_| ()).await
        };
        assert_eq!(
            std::thread::spawn(|| pollster::block_on(task)).join().unwrap().unwrap(),
            "At noon."
        );
        assert_eq!(sent(&script, 2), sent(&blocking, 2));
    }
}

#[test]
fn the_limit_on_steps_ends_a_run_and_the_next_goes_on() {
    let script = Script::new().call("tides.next", OBAN).call("tides.next", OBAN).text("At noon.");
    let agent = agent(model(CHAT), &script).max_steps(2);
    let first = run(&agent);
    assert_eq!(
        (first.result.unwrap_err().kind(), first.calls.len()),
        (AgentErrorKind::StepLimit, 2)
    );
    let second = resume(&agent, first.conversation);
    assert_eq!((second.result.unwrap(), second.calls.len()), ("At noon.".into(), 0));
}

#[test]
fn an_answered_conversation_needs_a_new_question() {
    let script = Script::new().text("At noon.").text("At one.");
    let agent = agent(model(CHAT), &script);
    let Run { result, mut conversation, .. } = resume(&agent, run(&agent).conversation);
    assert_eq!((result.unwrap_err().kind(), script.requests().len()), (AgentErrorKind::Setup, 1));
    conversation.say("And tomorrow?");
    assert_eq!(resume(&agent, conversation).result.unwrap(), "At one.");
    assert_eq!(
        script.bodies()[1]["messages"][2],
        json!({"role": "user", "content": "And tomorrow?"})
    );

    let error = resume(&agent, Conversation::new(Provider::Gemini, "Hello")).result.unwrap_err();
    assert_eq!(
        error.to_string(),
        "the conversation is for gemini, and the model speaks openai-chat"
    );
}

#[test]
fn a_fatal_error_leaves_every_call_answered() {
    let script = Script::new()
        .calls([("book_berth", r#"{"berth":0}"#), ("tides.next", OBAN)])
        .text("Sorry.");
    let agent = agent(model(CHAT), &script);
    let Run { result, conversation, calls, .. } = run(&agent);
    let error = result.unwrap_err();
    assert_eq!(
        (error.kind(), calls.len(), conversation.messages().len()),
        (AgentErrorKind::Fatal, 1, 4)
    );
    assert!(error.turn_error().unwrap().tool_error().unwrap().is_fatal());
    assert_eq!(resume(&agent, conversation).result.unwrap(), "Sorry.");
}

#[test]
fn a_call_is_forced_once_for_each_question_and_no_other_ever_runs() {
    let script = Script::new()
        .call("tides.next", OBAN)
        .call("book_berth", r#"{"berth":2}"#)
        .text("Noon.")
        .text("One.");
    let turn = Turn::<Tool>::new(&tools(CHAT)).choose_named("tides.next").unwrap();
    let agent = Agent::new(model(CHAT), turn, script.clone()).unwrap();
    let Run { mut conversation, calls, .. } = run(&agent);
    conversation.say("And tomorrow?");
    resume(&agent, conversation).result.unwrap();
    let forced: Vec<_> = script.bodies().iter().map(|it| it["tool_choice"].is_object()).collect();
    assert_eq!((forced, calls), (vec![true, false, false, true], vec!["Oban".into()]));

    let script = Script::new().call("tides.next", OBAN).text("No idea.");
    let turn = Turn::<Tool>::new(&tools(CHAT)).choose(ToolChoice::Forbidden).unwrap();
    assert!(run(&Agent::new(model(CHAT), turn, script.clone()).unwrap()).calls.is_empty());
    assert_eq!(script.bodies()[1]["tool_choice"], "none");
}

#[test]
fn a_paused_turn_goes_on_in_its_container() {
    let paused = json!({"content": [{"type": "text", "text": "Working."}], "stop_reason": "pause_turn", "container": {"id": "box"}});
    let script = Script::new().response(whole(&paused)).text("Done.").text("Again.");
    let agent = agent(model(Provider::Anthropic), &script);
    let mut conversation = run(&agent).conversation;
    conversation.say("Once more.");
    resume(&agent, conversation).result.unwrap();
    let containers: Vec<_> = script.bodies().iter().map(|it| it["container"].clone()).collect();
    assert_eq!(containers, [Value::Null, "box".into(), Value::Null]);
}

#[test]
fn tokens_are_counted_alike_and_added_up() {
    let usages = [
        (
            CHAT,
            json!({"id": "r1", "usage": {"prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 30}, "completion_tokens": 20, "completion_tokens_details": {"reasoning_tokens": 5}}, "choices": [{"message": {"content": "Hi"}}]}),
            [100, 60, 30, 20, 5],
        ),
        (
            Provider::OpenAiResponses,
            json!({"id": "r1", "usage": {"input_tokens": 100, "input_tokens_details": {"cached_tokens": 60}, "output_tokens": 20, "output_tokens_details": null}, "output": []}),
            [100, 60, 0, 20, 0],
        ),
        (
            Provider::Anthropic,
            json!({"id": "r1", "usage": {"input_tokens": 10, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 30, "output_tokens": 20}, "content": []}),
            [100, 60, 30, 20, 0],
        ),
        (
            Provider::Gemini,
            json!({"responseId": "r1", "usageMetadata": {"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 15, "thoughtsTokenCount": 5}, "candidates": [{}]}),
            [100, 60, 0, 20, 5],
        ),
        (
            Provider::Ollama,
            json!({"prompt_eval_count": 100, "eval_count": "many", "message": {}}),
            [100, 0, 0, 0, 0],
        ),
    ];
    for (provider, body, counts) in usages {
        let agent =
            agent(model(provider), &Script::new().response(whole(&body)).response(whole(&body)));
        let mut conversation = run(&agent).conversation;
        conversation.say("Again.");
        let Run { result, conversation, .. } = resume(&agent, conversation);
        let usage = result.map(|_| conversation.usage()).unwrap();
        let counted = [
            usage.input_tokens,
            usage.cached_tokens,
            usage.cache_write_tokens,
            usage.output_tokens,
            usage.reasoning_tokens,
        ];
        assert_eq!(counted, counts.map(|count| 2 * count), "{provider}");
        assert_eq!(conversation.response_id(), (provider != Provider::Ollama).then_some("r1"));
    }
}

#[test]
fn tokens_that_a_providers_totals_leave_out_are_counted() {
    let reasoned = json!({"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 115});
    let compaction = json!({"type": "compaction", "input_tokens": 7, "output_tokens": 100});
    let compacted = json!({"input_tokens": 3, "output_tokens": 5, "iterations": [compaction, {"type": "message", "input_tokens": 3}]});
    for (provider, body) in [
        (CHAT, json!({"usage": reasoned, "choices": [{"message": {"content": "Hi"}}]})),
        (Provider::Anthropic, json!({"usage": compacted, "content": []})),
    ] {
        let usage = run(&agent(model(provider), &Script::new().response(whole(&body))))
            .conversation
            .usage();
        assert_eq!((usage.input_tokens, usage.output_tokens), (10, 105));
    }
}
