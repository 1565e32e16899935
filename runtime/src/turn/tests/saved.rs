//! Saved rounds: those of earlier releases load, and damaged ones do not.

use super::*;

#[test]
fn a_round_saved_in_format_1_loads() {
    let mut round: Round = serde_json::from_str(include_str!("round-1.json")).unwrap();
    round.deferred().for_each(RoundCall::approve);
    let handler = Recorder::default();
    let outcome = asking().resume(round, &handler, &Context::new()).unwrap();
    assert_eq!(
        (contents(&outcome), handler.log()),
        (vec!["a".into(), "ask".into()], vec!["run 1".into()])
    );
}

/// Version 0.2.0 saved these, one in each provider's format. Each has a repaired call that is
/// deferred, and most have something that is now read or mended in another way.
#[test]
fn a_repaired_call_that_an_earlier_release_deferred_runs_as_it_is_shown() {
    for saved in include_str!("rounds-1.jsonl").lines() {
        let mut round: Round = serde_json::from_str(saved).unwrap();
        let call = round.deferred().next().unwrap();
        assert_eq!(call.arguments(), r#"{"a":7}"#);
        call.approve();
        let turn = Turn::<Tool>::new(&definitions(round.provider()));
        let outcome = turn.resume(round, &Recorder::default(), &Context::new()).unwrap();
        assert_eq!(outcome.calls()[0].result().unwrap().to_text(), r#"{"sum":7}"#);
    }
}

#[test]
fn a_round_of_another_format_or_a_damaged_one_does_not_load() {
    let saved = serde_json::to_value(turn().read(&acts(&["a"])).unwrap()).unwrap();
    for (pointer, value, problem) in [
        ("/version", json!(2), "format 2"),
        ("/messages/0", json!("{"), "damaged"),
        ("/calls/0/site/start", json!(1), "damaged"),
        ("/calls/0/carried", json!("},{"), "damaged"),
        ("/calls/0/own_name", json!("add"), "damaged"),
    ] {
        let mut saved = saved.clone();
        *saved.pointer_mut(pointer).unwrap() = value;
        assert!(serde_json::from_value::<Round>(saved).unwrap_err().to_string().contains(problem));
    }
}

#[test]
fn a_round_whose_calls_are_not_those_of_its_message_does_not_load() {
    let plain =
        r#"[{"id":"x","tool":"add","args":{"a":1}},{"id":"y","tool":"add","args":{"a":1}}]"#;
    let responses = formats::MODELS.map(|provider| (provider, formats::two_calls(provider, "").0));
    for (provider, response) in responses.into_iter().chain([(Provider::Gemini, plain.into())]) {
        let round = Turn::<Tool>::new(&definitions(provider)).read(&response).unwrap();
        let saved = serde_json::to_value(round).unwrap();
        assert!(serde_json::from_value::<Round>(saved.clone()).is_ok());
        let calls = &saved["calls"];
        for (pointer, value) in [
            ("/calls/0/arguments", json!(r#"{"a":2}"#)),
            ("/calls/0/arguments", json!("{}")),
            ("/calls/0/name", json!("act_now")),
            ("/calls/0/id", json!("z")),
            ("/calls", json!([calls[0]])),
            ("/calls", json!([calls[1], calls[0]])),
            ("/calls", json!([calls[0], calls[1], calls[1]])),
            ("/messages", json!([])),
        ] {
            let mut saved = saved.clone();
            *saved.pointer_mut(pointer).unwrap() = value;
            let error = serde_json::from_value::<Round>(saved).expect_err(pointer);
            assert!(error.to_string().contains("do not match"), "{provider}: {error}");
        }
    }
}

#[test]
fn a_round_loads_whose_mended_name_no_longer_is_its_namespace() {
    let call = json!({"type": "function_call", "call_id": "x", "name": "a.b", "namespace": "a.b"});
    assert_eq!(outcome_of(Provider::OpenAiResponses, &json!({"output": [call]})).2.len(), 2);
}
