//! What happens to each call, whatever its provider.

use super::*;

const CHAT: Provider = Provider::OpenAiChat;

fn turn() -> Turn<Tool> {
    Turn::new(&definitions(CHAT))
}

#[test]
fn a_bad_call_gets_the_decoders_error_and_the_others_go_on() {
    let (outcome, log) = run(CHAT, &chat(&[("add", r#"{"a":101}"#), ("add", r#"{"a":1}"#)]));
    let refusal = Tool::parse_with("add", r#"{"a":101}"#, &Options::new()).unwrap_err();
    assert_eq!(contents(&outcome), [format!("Error: {refusal}"), r#"{"sum":1}"#.into()]);
    assert!(outcome.calls()[0].result().unwrap_err().call_error().is_some());
    assert_eq!(log, ["run 1"]);
}

#[test]
fn errors_and_panics_are_results() {
    let (outcome, _) = run(CHAT, &acts(&["fail", "panic", "say \"hi\""]));
    let expected = ["Error: no such file", "Error: the tool failed unexpectedly", "say \"hi\""];
    assert_eq!(contents(&outcome), expected);
    assert!(format!("{:?}", outcome.calls()[1].result()).contains("a secret assertion"));
    assert_eq!(outcome.calls()[0].name(), "act now");
}

#[test]
fn what_a_closure_or_a_hook_passes_on_is_for_the_program_alone() {
    let faults = || CallError::other(None, "key 4471");
    let mut registry = Registry::new();
    registry
        .register_with(ToolInfo::new("io", ""), |_: Value, _| {
            Err(std::io::Error::other("key 4471"))?
        })
        .unwrap();
    registry.register_with(ToolInfo::new("inner", ""), move |_: Value, _| Err(faults())?).unwrap();
    let offered = Definitions::builder(CHAT).tools(Tool::ALL).registry(&registry).build().unwrap();
    let turn = Turn::<Tool>::new(&offered).registry(&registry).unwrap();
    let turn = turn.before(move |call| if call.name() == "add" { Err(faults())? } else { Ok(()) });
    let response = chat(&[("io", "{}"), ("inner", "{}"), ("add", r#"{"a":1}"#)]);
    let outcome = turn.run(&response, &Recorder::default(), &Context::new()).unwrap();
    assert_eq!(contents(&outcome), ["Error: the tool failed"; 3]);
    assert!(
        outcome.calls().iter().all(|call| call.result().unwrap_err().to_string().contains("4471"))
    );
}

#[test]
fn a_tool_that_was_not_offered_is_neither_run_nor_named() {
    let offered = Definitions::builder(CHAT).tools(&[Tool::Act]).build().unwrap();
    let handler = Recorder::default();
    let response = chat(&[("add", r#"{"a":1}"#), ("ad", "{}")]);
    let outcome = Turn::<Tool>::new(&offered).run(&response, &handler, &Context::new()).unwrap();
    assert!(handler.log().is_empty() && outcome.calls().iter().all(|call| call.result().is_err()));
    assert!(!contents(&outcome)[1].contains("add"));
}

#[test]
fn a_fatal_error_ends_the_turn_with_every_call_answered() {
    let handler = Recorder::default();
    let error = turn().run(&acts(&["a", "fatal", "b"]), &handler, &Context::new()).unwrap_err();
    assert_eq!(error.to_string(), "the tool `act now` ended the turn: the secret database is gone");
    assert_eq!(
        contents(error.outcome().unwrap()),
        ["a", "Error: the tool failed", "Error: not run: another call ended the turn"]
    );
    assert_eq!(handler.log(), ["run 0", "run 1"]);
}

#[test]
fn cancelling_starts_no_more_calls() {
    let stop = Cancellation::new();
    let context = Context::new().with_cancellation(stop.clone());
    let turn = turn().before(move |call| {
        if call.context().call_id() == Some("1") {
            stop.cancel();
        }
        Ok(())
    });
    let handler = Recorder::default();
    let error = turn.run(&acts(&["a", "b", "c"]), &handler, &context).unwrap_err();
    assert_eq!((error.kind(), handler.log()), (TurnErrorKind::Cancelled, vec!["run 0".into()]));
}

#[test]
fn every_hook_may_refuse_a_typed_call() {
    let refuse = |term: i64| {
        move |pending: PendingCall<Tool>| match pending.call() {
            Some(Call::Add(Add(terms))) if terms["a"] == term => Err(ToolError::new("declined")),
            _ => Ok(()),
        }
    };
    let handler = Recorder::default();
    let response = chat(&[("add", r#"{"a":1}"#), ("add", r#"{"a":2}"#), ("add", r#"{"a":3}"#)]);
    let outcome =
        turn().before(refuse(1)).before(refuse(2)).run(&response, &handler, &Context::new());
    assert_eq!(contents(&outcome.unwrap()), ["Error: declined", "Error: declined", r#"{"sum":3}"#]);
    assert_eq!(handler.log(), ["run 2"]);
}

#[test]
fn the_cap_cuts_the_message_and_not_the_reply() {
    let turn = turn().max_result_bytes(3);
    let outcome = turn.run(&acts(&["abcdef"]), &Recorder::default(), &Context::new()).unwrap();
    assert_eq!(contents(&outcome), ["abc\n[cut: 3 of 6 bytes shown]"]);
    assert_eq!(outcome.calls()[0].result().unwrap().to_text(), "abcdef");
}

#[test]
fn null_is_absent_only_where_strict_mode_forced_it() {
    let accepts = |provider, strict| {
        let offered = Definitions::builder(provider).strict(strict).tools(&[Tool::Add]);
        let turn = Turn::<Tool>::new(&offered.build().unwrap());
        let call = r#"{"tool":"add","args":{"a":1,"b":null}}"#;
        turn.run(call, &Recorder::default(), &Context::new()).unwrap().calls()[0].result().is_ok()
    };
    assert!(accepts(CHAT, true) && accepts(Provider::OpenAiResponses, true));
    assert!(!accepts(CHAT, false) && !accepts(Provider::Anthropic, true));
}

#[test]
fn repairs_are_off_until_asked_for_and_then_reported() {
    let response = chat(&[("add", r#"{"a":"7"}"#)]);
    assert!(run(CHAT, &response).1.is_empty());
    let turn = turn().options(Options::lenient());
    let outcome = turn.run(&response, &Recorder::default(), &Context::new()).unwrap();
    assert_eq!(contents(&outcome), [r#"{"sum":7}"#]);
    assert_eq!(outcome.calls()[0].repairs().len(), 1);
}

#[test]
fn arguments_that_a_value_would_hide_fail_only_their_own_call() {
    let deep = format!("{{\"a\":{}{}}}", "[".repeat(5000), "]".repeat(5000));
    for bad in [r#"{"a":500,"a":1}"#, r#"{"a":1.00000000000000000001}"#, r#""\ud800""#, &deep] {
        let response = format!(
            r#"{{"content":[{{"type":"tool_use","id":"x","name":"add","input":{bad}}},
                {{"type":"tool_use","id":"y","name":"add","input":{{"a":1}}}}]}}"#
        );
        assert_eq!(run(Provider::Anthropic, &response).1, ["run y"], "{bad:.40}");
    }
}

#[test]
fn a_registry_sits_behind_the_toolset_and_its_calls_pass_the_hook() {
    let mut registry = Registry::new();
    let echo = ToolInfo::new("echo", "").with_params([("n", ParameterInfo::integer())]);
    registry.register_with(echo, |arguments: Value, _| Ok(arguments.into())).unwrap();
    let offered = Definitions::builder(CHAT).tools(Tool::ALL).registry(&registry).build().unwrap();
    let turn = Turn::<Tool>::new(&offered).registry(&registry).unwrap().before(|call| {
        if call.arguments_json() == r#"{"n":0}"# { Err(ToolError::new("zero")) } else { Ok(()) }
    });
    let response = chat(&[("echo", r#"{"n":1}"#), ("add", r#"{"a":2}"#), ("echo", r#"{"n":0}"#)]);
    let outcome = turn.run(&response, &Recorder::default(), &Context::new()).unwrap();
    assert_eq!(contents(&outcome), [r#"{"n":1}"#, r#"{"sum":2}"#, "Error: zero"]);

    let forgotten =
        Turn::<Tool>::new(&offered).run(&response, &Recorder::default(), &Context::new());
    assert_eq!(forgotten.unwrap_err().kind(), TurnErrorKind::Fatal);
}

#[test]
fn a_registry_may_not_shadow_the_toolset() {
    let mut registry = Registry::new();
    registry.register(|_: Add, _| Ok(Reply::empty())).unwrap();
    assert!(turn().registry(&registry).unwrap_err().is_duplicate());
}
