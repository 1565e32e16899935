//! Events from every provider's stream, and stopping one early.

use super::mangled::{STREAMING, events};
use super::*;

fn turn(provider: Provider) -> Turn<Tool> {
    Turn::new(&definitions(provider))
}

fn told(watch: &Watch<Tool>, event: &Event) -> String {
    match event {
        Event::CallStarted { call, id, name } => {
            format!("{call} {} {name}", id.as_deref().unwrap())
        }
        Event::ArgumentsGrew { call } => format!("{call} {}", watch[*call].snapshot_json()),
        Event::CallRefused { call, error } => {
            format!("{call} refused {}", error.faults()[0].pointer())
        }
        Event::CallEnded { call } => format!("{call} ended"),
        Event::Text(text) => format!("said {text}"),
        Event::Thinking(text) => format!("thought {text}"),
    }
}

fn follow(watch: &mut Watch<Tool>, lines: &[String]) -> Vec<String> {
    let mut all = Vec::new();
    for line in lines {
        all.extend(watch.push(line).unwrap().iter().map(|event| told(watch, event)));
    }
    all
}

fn chat_piece(index: u8, id: &str, name: &str, arguments: &str) -> String {
    let call =
        json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}});
    json!({"choices": [{"delta": {"tool_calls": [call]}}]}).to_string()
}

#[test]
fn every_provider_gives_the_same_events() {
    for provider in STREAMING {
        let mut watch = turn(provider).watch();
        let mut seen =
            follow(&mut watch, &events(provider, &[("x", [r#"{"how":"a"#, "b", r#"c"}"#])]));
        if !matches!(provider, Provider::Gemini | Provider::Ollama) {
            assert!(seen.drain(1..3).eq([r#"0 {"how":"a"}"#, r#"0 {"how":"ab"}"#]), "{provider}");
        }
        assert_eq!(seen, ["0 x act now", r#"0 {"how":"abc"}"#, "0 ended"], "{provider}");
        assert_eq!(run(provider, &watch.finish().unwrap()).1, ["run x"]);
    }
}

#[test]
fn parallel_calls_stay_apart_from_each_other_and_from_thinking() {
    let lines = [
        r#"{"choices":[{"delta":{"reasoning_content":"Hm","content":"Hi"}}]}"#.into(),
        chat_piece(0, "x", "act_", ""),
        chat_piece(1, "y", "add", r#"{"a":1"#),
        chat_piece(0, "", "now", r#"{"how":"a"#),
        chat_piece(1, "", "", "01,"),
        chat_piece(2, "z", "nap", "{}"),
    ];
    let expected = [
        "thought Hm",
        "said Hi",
        "0 y add",
        "0 {}",
        "1 x act now",
        r#"1 {"how":"a"}"#,
        "0 {}",
        "0 refused /a",
        "2 z nap",
        "2 refused ",
    ];
    assert_eq!(follow(&mut turn(Provider::OpenAiChat).watch(), &lines), expected);
}

#[test]
fn arguments_that_start_again_are_not_refused() {
    let end = r#"{"choices":[{"delta":{},"finish_reason":"stop"}]}"#;
    for fragments in
        [["{}", "{\"a\"", ":1}"], ["{\"a", "{\"a\":", "{\"a\":1}"], ["{\"a\"", ":1}", "{\"a\":1}"]]
    {
        let mut lines = fragments.map(|it| chat_piece(0, "x", "add", it)).to_vec();
        lines.push(end.into());
        let seen = follow(&mut turn(Provider::OpenAiChat).watch(), &lines);
        assert_eq!(seen[seen.len() - 2..], [r#"0 {"a":1}"#, "0 ended"], "{seen:?}");
        assert!(!seen.concat().contains("refused"), "{seen:?}");
    }
}

#[test]
fn stopping_early_leaves_a_valid_conversation() {
    let calls = [
        ("x", ["{\"how\"", ":", "\"whole\"}"]),
        ("y", [r#"{"how":"legal","#, r#""why":1,"#, r#""z":2}"#]),
    ];
    for provider in STREAMING {
        let (turn, handler) = (turn(provider), Recorder::default());
        let mut watch = turn.watch();
        let is_refusal = |event: &Event| matches!(event, Event::CallRefused { call: 1, .. });
        assert!(
            events(provider, &calls).iter().any(|line| watch
                .push(line)
                .unwrap()
                .iter()
                .any(is_refusal))
        );
        let outcome = turn.resume(watch.stop().unwrap(), &handler, &Context::new()).unwrap();
        assert_eq!(handler.log(), ["run x"], "{provider}");
        let sent = serde_json::to_string(outcome.messages()).unwrap().replace('\\', "");
        assert!(sent.contains("/why: unknown key") && sent.matches("\"y\"").count() == 2, "{sent}");
        let came_whole = matches!(provider, Provider::Gemini | Provider::Ollama);
        assert!(came_whole || sent.contains(r#"{"how":"legal"}"#), "{sent}");
    }
}

#[test]
fn no_tool_runs_on_what_had_come_when_the_stream_was_stopped() {
    let (turn, handler) = (turn(Provider::OpenAiChat), Recorder::default());
    let mut watch = turn.watch();
    let pieces = [(0, "x", "{}"), (1, "y", ""), (2, "z", r#"{"how":"hal"#), (3, "w", "{")];
    follow(&mut watch, &pieces.map(|(index, id, text)| chat_piece(index, id, "act_now", text)));
    let outcome = turn.resume(watch.stop().unwrap(), &handler, &Context::new()).unwrap();
    assert!(handler.log().is_empty() && contents(&outcome).iter().all(|it| it.contains("cut off")));
}

#[test]
fn an_early_reason_to_stop_refuses_nothing() {
    let stop = r#"{"choices":[{"delta":{},"finish_reason":"stop"}]}"#.to_owned();
    let lines = [chat_piece(0, "x", "add", ""), stop, chat_piece(0, "", "", r#"{"a":1}"#)];
    let seen = follow(&mut turn(Provider::OpenAiChat).watch(), &lines);
    assert_eq!(seen, ["0 x add", "0 {}", "0 ended", r#"0 {"a":1}"#]);
}

#[test]
fn a_call_that_has_ended_runs_after_a_stop() {
    let (turn, handler) = (turn(Provider::Anthropic), Recorder::default());
    let (mut watch, lines) =
        (turn.watch(), events(Provider::Anthropic, &[("x", ["{\"how\"", ":", "\"a\"}"])]));
    follow(&mut watch, &lines[..lines.len() - 1]);
    turn.resume(watch.stop().unwrap(), &handler, &Context::new()).unwrap();
    assert_eq!(handler.log(), ["run x"]);
}

#[test]
fn a_generated_tool_in_a_registry_is_watched_and_repaired_as_in_its_toolset() {
    fn observe<T: Toolset>(turn: Turn<T>, arguments: &str) -> (Vec<Event>, String) {
        let turn = turn.options(Options::lenient());
        let events = turn.watch().push(&chat_piece(0, "x", "add", arguments)).unwrap();
        let round = turn.read(&chat(&[("add", arguments)])).unwrap();
        (events, round.calls()[0].arguments().into())
    }
    let mut registry = Registry::new();
    registry.register(|_: Add, _| Ok(Reply::empty())).unwrap();
    let tools = registry.definitions(Provider::OpenAiChat).unwrap();
    let registered = Turn::<NoTools>::new(&tools).registry(&registry).unwrap();
    for arguments in [r#"{"a":1}"#, r#"{"a":"1"}"#, r#"{"a":101}"#] {
        let generated = Turn::<Tool>::new(&tools);
        assert_eq!(observe(registered.clone(), arguments), observe(generated, arguments));
    }
}

#[test]
fn a_watch_does_not_keep_its_turns_hooks_alive() {
    let captured = std::sync::Arc::new(());
    let held = captured.clone();
    let turn = turn(Provider::OpenAiChat).before(move |_| {
        let _ = &held;
        Ok(())
    });
    let _watch = turn.watch();
    drop(turn);
    assert_eq!(std::sync::Arc::strong_count(&captured), 1);
}
