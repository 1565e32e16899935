//! Valid streams with their events cut, repeated and reordered: a tool runs on its own whole
//! arguments, at most once, or not at all.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::provider::Provider::{
    Anthropic, Bedrock, Gemini, GeminiInteractions, Ollama, OpenAiChat, OpenAiResponses,
};

/// Each call's id and fragments. No stream says where a fragment belongs, so these are cut where
/// no other order or number of them is JSON. `act now` also runs on `{}`, which would show a loss.
const CALLS: [(&str, [&str; 3]); 2] =
    [("x", ["{\"how", "\":", "\"first\"}"]), ("y", ["{\"how", "\":", "\"second\"}"])];
const NAME: &str = "act_now";

pub(super) fn call_events(
    provider: Provider,
    index: usize,
    id: &str,
    fragments: [&str; 3],
) -> Vec<Value> {
    let whole: Value = fragments.concat().parse().unwrap();
    let delta = |text: &str| match provider {
        OpenAiChat => {
            json!({"choices": [{"delta": {"tool_calls": [{"index": index, "function": {"arguments": text}}]}}]})
        }
        OpenAiResponses => {
            json!({"type": "response.function_call_arguments.delta", "output_index": index, "delta": text})
        }
        Anthropic => {
            json!({"type": "content_block_delta", "index": index, "delta": {"type": "input_json_delta", "partial_json": text}})
        }
        Bedrock => {
            json!({"contentBlockDelta": {"contentBlockIndex": index, "delta": {"toolUse": {"input": text}}}})
        }
        _ => {
            json!({"event_type": "step.delta", "index": index, "delta": {"type": "arguments_delta", "arguments": text}})
        }
    };
    let item = |arguments: &str, status| json!({"type": "function_call", "call_id": id, "name": NAME, "arguments": arguments, "status": status});
    let (start, stop) = match provider {
        OpenAiChat => {
            let call =
                json!({"index": index, "id": id, "function": {"name": NAME, "arguments": ""}});
            (json!({"choices": [{"delta": {"tool_calls": [call]}}]}), json!({"choices": []}))
        }
        OpenAiResponses => (
            json!({"type": "response.output_item.added", "output_index": index, "item": item("", "in_progress")}),
            json!({"type": "response.output_item.done", "output_index": index, "item": item(&fragments.concat(), "completed")}),
        ),
        Anthropic => (
            json!({"type": "content_block_start", "index": index, "content_block": {"type": "tool_use", "id": id, "name": NAME, "input": {}}}),
            json!({"type": "content_block_stop", "index": index}),
        ),
        Bedrock => (
            json!({"contentBlockStart": {"contentBlockIndex": index, "start": {"toolUse": {"toolUseId": id, "name": NAME}}}}),
            json!({"contentBlockStop": {"contentBlockIndex": index}}),
        ),
        GeminiInteractions => (
            json!({"event_type": "step.start", "index": index, "step": {"type": "function_call", "id": id, "name": NAME, "arguments": {}}}),
            json!({"event_type": "step.stop", "index": index}),
        ),
        Gemini => {
            return vec![
                json!({"candidates": [{"content": {"parts": [{"functionCall": {"id": id, "name": NAME, "args": whole}}]}}]}),
            ];
        }
        _ => {
            return vec![
                json!({"message": {"tool_calls": [{"id": id, "function": {"name": "act now", "arguments": whole}}]}}),
            ];
        }
    };
    [start].into_iter().chain(fragments.map(delta)).chain([stop]).collect()
}

pub(super) fn events(provider: Provider, calls: &[(&str, [&str; 3])]) -> Vec<String> {
    let last = match provider {
        OpenAiChat => json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}),
        OpenAiResponses => {
            json!({"type": "response.completed", "response": {"status": "completed", "output": []}})
        }
        Anthropic => json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}),
        Bedrock => json!({"messageStop": {"stopReason": "tool_use"}}),
        GeminiInteractions => {
            json!({"event_type": "interaction.completed", "interaction": {"status": "requires_action"}})
        }
        Gemini => json!({"candidates": [{"finishReason": "STOP"}]}),
        _ => json!({"done": true}),
    };
    let all = calls
        .iter()
        .enumerate()
        .flat_map(|(index, (id, parts))| call_events(provider, index, id, *parts));
    all.chain([last]).map(|event| format!("data: {event}")).collect()
}

/// The id and the reply of each call that ran.
fn ran(provider: Provider, events: &[String]) -> Vec<(String, String)> {
    let mut assembler = Assembler::new(provider);
    let response = events
        .iter()
        .try_for_each(|it| assembler.push(it).map(drop))
        .and_then(|()| assembler.finish());
    let turn = Turn::<Tool>::new(&definitions(provider));
    let outcome = response.and_then(|it| turn.run(&it, &Recorder::default(), &Context::new()));
    let calls = outcome.iter().flat_map(Outcome::calls);
    calls.filter_map(|call| Some((call.id()?.into(), call.result().ok()?.to_string()))).collect()
}

pub(super) const STREAMING: [Provider; 7] =
    [OpenAiChat, OpenAiResponses, Anthropic, Bedrock, GeminiInteractions, Gemini, Ollama];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// A stream is either cut or reordered. One whose last event comes early, and is then cut, is a
    /// valid stream of less.
    #[test]
    fn a_tool_runs_on_its_own_whole_arguments_or_not_at_all(
        provider in prop::sample::select(&STREAMING[..]),
        repeats in prop::collection::vec(any::<(Index, Index)>(), 0..3),
        moves in prop::collection::vec(any::<(Index, Index)>(), 0..3),
        cut in any::<Index>(),
    ) {
        let mut events = events(provider, &CALLS);
        let expected = [("x".to_owned(), "first".to_owned()), ("y".into(), "second".into())];
        prop_assert_eq!(&ran(provider, &events), &expected);
        for (which, place) in &repeats {
            let which = which.index(events.len());
            events.insert(which + 1 + place.index(events.len() - which), events[which].clone());
        }
        for (which, place) in &moves {
            let event = events.remove(which.index(events.len()));
            events.insert(place.index(events.len() + 1), event);
        }
        if moves.is_empty() {
            events.truncate(cut.index(events.len() + 1));
        }
        let ran = ran(provider, &events);
        prop_assert!(ran.iter().all(|call| expected.contains(call)), "{:?} from {:#?}", ran, events);
        prop_assert!(ran.len() < 2 || ran.len() == 2 && ran[0] != ran[1], "{:?} from {:#?}", ran, events);
    }
}
