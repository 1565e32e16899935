//! Streams in which the provider gives up on what it has begun.

use super::mangled::events;
use super::*;
use crate::provider::Provider::{
    Anthropic, Bedrock, Gemini, GeminiInteractions, OpenAiChat, OpenAiResponses,
};

fn finished(provider: Provider, lines: &[String]) -> Result<String, TurnError> {
    let mut assembler = Assembler::new(provider);
    lines.iter().try_for_each(|line| assembler.push(line).map(drop))?;
    assembler.finish()
}

#[test]
fn no_call_of_an_abandoned_attempt_runs() {
    let start = |provider, id: &str| match provider {
        Anthropic => json!({"type": "message_start", "message": {}}),
        Bedrock => json!({"messageStart": {"role": "assistant"}}),
        OpenAiResponses => json!({"type": "response.created"}),
        GeminiInteractions => json!({"event_type": "interaction.created"}),
        _ => json!({"responseId": id}),
    };
    for provider in [Anthropic, Bedrock, OpenAiResponses, GeminiInteractions, Gemini] {
        let call = events(provider, &[("x", ["{", "", "}"])]);
        let with = |ids: [&[&str]; 2]| {
            let [before, after] =
                ids.map(|ids| ids.iter().map(|id| start(provider, id).to_string()));
            let lines = before.chain([call[0].clone()]).chain(after).chain(call.last().cloned());
            finished(provider, &lines.collect::<Vec<_>>())
        };
        assert!(with([&["a", "a"], &[]]).is_ok(), "{provider}");
        let error = with([&["a"], &["b"]]).unwrap_err();
        assert!(error.to_string().contains("a second response"), "{provider}: {error}");
    }
    let once = events(Provider::Ollama, &[("", ["{", "", "}"])]);
    assert!(finished(Provider::Ollama, &[once.clone(), once].concat()).is_err());
}

#[test]
fn a_new_id_is_a_second_chat_response_only_where_ids_are_steady() {
    let call = json!([{"index": 0, "id": "x", "function": {"name": "act_now", "arguments": ""}}]);
    // Each chunk is its id, and then whether it has the role, text, the call or the end.
    let is_taken = |chunks: &str| {
        let chunk = |parts: &str| {
            let with = |letter, value: Value| {
                if parts[1..].contains(letter) { value } else { Value::Null }
            };
            let delta = json!({"role": with('r', "assistant".into()), "content": with('t', "Hi".into()), "tool_calls": with('c', call.clone())});
            json!({"id": &parts[..1], "choices": [{"delta": delta, "finish_reason": with('e', "stop".into())}]}).to_string()
        };
        finished(OpenAiChat, &chunks.split(' ').map(chunk).collect::<Vec<_>>()).is_ok()
    };
    for second in ["1r 1c 2r 2e", "1r 1t 2r 2t 2e", "1rc 2te", "1rt 2r 2c 2e", "1r 1c 1e 2r 2c 2e"]
    {
        assert!(!is_taken(second), "{second}");
    }
    for single in ["1r 2t 3c 4e", "1rt 1rt 2rt 2rc 2e", "1r 1c 1e 2r", "1r 2r 2c 2e"] {
        assert!(is_taken(single), "{single}");
    }
}

#[test]
fn a_stop_does_not_run_what_a_finished_stream_would_not() {
    let start = |index, block| json!({"type": "content_block_start", "index": index, "content_block": block});
    let call = |index, id| {
        start(index, json!({"type": "tool_use", "id": id, "name": "act_now", "input": {}}))
    };
    let stop =
        |index, is_cut| json!({"type": "content_block_stop", "index": index, "incomplete": is_cut});
    let leak =
        start(0, json!({"type": "text", "text": "<parameter name=\"how\">gently</parameter>"}));
    for events in [
        vec![leak, call(1, "x"), stop(1, false)],
        vec![call(0, "x"), stop(0, true), start(0, json!({"type": "fallback"})), call(1, "y")],
    ] {
        let (turn, handler) = (Turn::<Tool>::new(&definitions(Anthropic)), Recorder::default());
        let mut watch = turn.watch();
        events.iter().for_each(|event| drop(watch.push(&event.to_string()).unwrap()));
        let outcome = turn.resume(watch.stop().unwrap(), &handler, &Context::new()).unwrap();
        assert_eq!((outcome.calls().len(), handler.log().len()), (1, 0));
    }
}

#[test]
fn a_block_that_is_marked_incomplete_neither_runs_nor_goes_back() {
    let calls = [("x", ["{\"how\"", ":", "\"a\"}"]), ("y", ["{", "", "}"])];
    for reason in ["tool_use", "pause_turn", "max_tokens"] {
        let mut lines = events(Anthropic, &calls);
        lines.truncate(lines.len() - 2);
        lines.push(
            json!({"type": "content_block_stop", "index": 1, "incomplete": true}).to_string(),
        );
        lines.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}}).to_string());
        let (outcome, log) = run(Anthropic, &finished(Anthropic, &lines).unwrap());
        assert_eq!((outcome.calls().len(), log), (1, vec!["run x".into()]), "{reason}");
        assert!(
            outcome.ending() != Ending::Complete
                && !outcome.messages()[0].as_json().contains("\"y\"")
        );
    }
}
