//! Streams that think, use the provider's own tools, speak and call, stopped after every event:
//! what goes back is what the provider takes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::mangled::{STREAMING, call_events};
use super::*;
use crate::provider::Provider::{
    Anthropic, Bedrock, Gemini, GeminiInteractions, Ollama, OpenAiChat, OpenAiResponses,
};

/// One item of a response, in the terms that the rules are in.
#[derive(Debug, Clone, PartialEq)]
enum Item {
    Thought,
    Text,
    ServerCall(String),
    ServerResult(String),
    Call(String),
    Result(String),
}

fn item_events(provider: Provider, index: usize, item: &Item) -> Vec<Value> {
    let block = |start: Value, deltas: &[Value]| {
        let delta = |delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
        let start = json!({"type": "content_block_start", "index": index, "content_block": start});
        let stop = json!({"type": "content_block_stop", "index": index});
        [start].into_iter().chain(deltas.iter().map(delta)).chain([stop]).collect()
    };
    let converse = |start: Option<Value>, deltas: &[Value]| {
        let delta =
            |delta| json!({"contentBlockDelta": {"contentBlockIndex": index, "delta": delta}});
        let start =
            start.map(|it| json!({"contentBlockStart": {"contentBlockIndex": index, "start": it}}));
        let stop = json!({"contentBlockStop": {"contentBlockIndex": index}});
        start.into_iter().chain(deltas.iter().map(delta)).chain([stop]).collect()
    };
    let step = |start: Value, deltas: &[Value]| {
        let delta = |delta| json!({"event_type": "step.delta", "index": index, "delta": delta});
        let start = json!({"event_type": "step.start", "index": index, "step": start});
        let stop = json!({"event_type": "step.stop", "index": index});
        [start].into_iter().chain(deltas.iter().map(delta)).chain([stop]).collect()
    };
    let output = |mut item: Value, delta: Option<&str>, rest: Value| {
        let event = |kind, item: &Value| json!({"type": kind, "output_index": index, "item": item});
        item["status"] = "in_progress".into();
        let mut events = vec![event("response.output_item.added", &item)];
        events
            .extend(delta.map(|kind| json!({"type": kind, "output_index": index, "delta": "Hi"})));
        item["status"] = "completed".into();
        item.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
        events.push(event("response.output_item.done", &item));
        events
    };
    let part = |part: Value| vec![json!({"candidates": [{"content": {"parts": [part]}}]})];
    match (provider, item) {
        (_, Item::Call(id)) => call_events(provider, index, id, ["{\"how", "\":", "\"whole\"}"]),
        (Anthropic, Item::Thought) => block(
            json!({"type": "thinking", "thinking": "", "signature": ""}),
            &[
                json!({"type": "thinking_delta", "thinking": "Hm"}),
                json!({"type": "signature_delta", "signature": "c2ln"}),
            ],
        ),
        (Anthropic, Item::Text) => block(
            json!({"type": "text", "text": ""}),
            &[json!({"type": "text_delta", "text": "Hi"})],
        ),
        (Anthropic, Item::ServerCall(id)) => block(
            json!({"type": "server_tool_use", "id": id, "name": "web_search", "input": {}}),
            &[json!({"type": "input_json_delta", "partial_json": "{\"q\":1}"})],
        ),
        (Anthropic, Item::ServerResult(id)) => {
            block(json!({"type": "web_search_tool_result", "tool_use_id": id, "content": []}), &[])
        }
        (Bedrock, Item::Thought) => converse(
            None,
            &[
                json!({"reasoningContent": {"text": "Hm"}}),
                json!({"reasoningContent": {"signature": "c2ln"}}),
            ],
        ),
        (Bedrock, Item::Text) => converse(None, &[json!({"text": "Hi"})]),
        (Bedrock, Item::ServerCall(id)) => converse(
            Some(
                json!({"toolUse": {"toolUseId": id, "name": "ground", "type": "server_tool_use"}}),
            ),
            &[json!({"toolUse": {"input": "{\"q\":1}"}})],
        ),
        (Bedrock, Item::ServerResult(id)) => converse(
            Some(json!({"toolResult": {"toolUseId": id}})),
            &[json!({"toolResult": [{"text": "found"}]})],
        ),
        (GeminiInteractions, Item::Thought) => step(
            json!({"type": "thought"}),
            &[json!({"type": "thought_signature", "signature": "c2ln"})],
        ),
        (GeminiInteractions, Item::Text) => {
            step(json!({"type": "model_output"}), &[json!({"type": "text", "text": "Hi"})])
        }
        (GeminiInteractions, Item::ServerCall(id)) => {
            step(json!({"type": "google_search_call", "id": id}), &[])
        }
        (GeminiInteractions, Item::ServerResult(id)) => {
            step(json!({"type": "google_search_result", "call_id": id}), &[])
        }
        (OpenAiResponses, Item::Thought) => output(
            json!({"type": "reasoning", "summary": []}),
            Some("response.reasoning_summary_text.delta"),
            json!({"encrypted_content": "c2ln"}),
        ),
        (OpenAiResponses, Item::Text) => output(
            json!({"type": "message", "content": []}),
            Some("response.output_text.delta"),
            json!({"content": [{"type": "output_text", "text": "Hi"}]}),
        ),
        (OpenAiResponses, Item::ServerCall(id)) => {
            output(json!({"type": "shell_call", "call_id": id}), None, json!({}))
        }
        (OpenAiResponses, Item::ServerResult(id)) => {
            output(json!({"type": "shell_call_output", "call_id": id}), None, json!({}))
        }
        (Gemini, Item::Thought) => part(json!({"text": "Hm", "thought": true})),
        (Gemini, Item::Text) => part(json!({"text": "Hi"})),
        (Gemini, Item::ServerCall(id)) => part(json!({"toolCall": {"id": id}})),
        (Gemini, Item::ServerResult(id)) => part(json!({"toolResponse": {"id": id}})),
        (OpenAiChat, Item::Thought) => {
            vec![json!({"choices": [{"delta": {"reasoning": "Hm", "content": "\n"}}]})]
        }
        (OpenAiChat, Item::Text) => vec![json!({"choices": [{"delta": {"content": "Hi"}}]})],
        (Ollama, Item::Thought) => vec![json!({"message": {"thinking": "Hm", "content": ""}})],
        (Ollama, Item::Text) => vec![json!({"message": {"content": "Hi"}})],
        _ => Vec::new(),
    }
}

/// The event with which the provider itself cuts a stream off, and the one with which it blocks it.
fn last_events(provider: Provider) -> [Value; 2] {
    let reason = |is_cut, cut, blocked| if is_cut { cut } else { blocked };
    [true, false].map(|is_cut| match provider {
        OpenAiChat => json!({"choices": [{"finish_reason": reason(is_cut, "length", "content_filter")}]}),
        OpenAiResponses => {
            let details = json!({"reason": reason(is_cut, "max_output_tokens", "content_filter")});
            json!({"type": "response.incomplete", "response": {"status": "incomplete", "incomplete_details": details}})
        }
        Anthropic => json!({"type": "message_delta", "delta": {"stop_reason": reason(is_cut, "max_tokens", "refusal")}}),
        Bedrock => json!({"messageStop": {"stopReason": reason(is_cut, "max_tokens", "content_filtered")}}),
        GeminiInteractions => {
            json!({"event_type": "interaction.status_update", "status": reason(is_cut, "incomplete", "cancelled")})
        }
        Gemini => json!({"candidates": [{"finishReason": reason(is_cut, "MAX_TOKENS", "SAFETY")}]}),
        _ => json!({"done": true, "done_reason": reason(is_cut, "length", "unload")}),
    })
}

/// The items in `message`, none of which may be empty or unsigned.
fn items(message: &Value) -> Vec<Item> {
    let id = |pointer| message.pointer(pointer).unwrap().as_str().unwrap().to_owned();
    let has = |key| message.get(key).is_some();
    let within = |list: &Value| {
        assert!(!list.as_array().unwrap().is_empty(), "{message}");
        list.as_array().unwrap().iter().flat_map(items).collect()
    };
    let item = match message["type"].as_str().or(message["role"].as_str()).unwrap_or("") {
        "tool" => Item::Result(id("/tool_call_id")),
        "assistant" | "user" | "model" if has("parts") => return within(&message["parts"]),
        "assistant" | "user" | "message" | "model_output" if message["content"].is_array() => {
            return within(&message["content"]);
        }
        "assistant" if has("tool_calls") => return within(&message["tool_calls"]),
        "assistant" => return items(&json!({"text": message["content"]})),
        "thinking" | "thought" => {
            assert!(!id("/signature").is_empty(), "{message}");
            Item::Thought
        }
        "reasoning" => {
            assert!(has("encrypted_content") && !has("status"), "{message}");
            Item::Thought
        }
        "server_tool_use" | "google_search_call" => Item::ServerCall(id("/id")),
        "shell_call" => Item::ServerCall(id("/call_id")),
        "web_search_tool_result" => Item::ServerResult(id("/tool_use_id")),
        "google_search_result" | "shell_call_output" => Item::ServerResult(id("/call_id")),
        "function_call" if has("call_id") => Item::Call(id("/call_id")),
        "tool_use" | "function_call" => Item::Call(id("/id")),
        "tool_result" => Item::Result(id("/tool_use_id")),
        "function_call_output" | "function_result" => Item::Result(id("/call_id")),
        _ if has("function") => Item::Call(id("/id")),
        _ if has("thought") => Item::Thought,
        _ if has("reasoningContent") => {
            assert!(!id("/reasoningContent/reasoningText/signature").is_empty());
            Item::Thought
        }
        _ if message["toolUse"]["type"].is_string() => Item::ServerCall(id("/toolUse/toolUseId")),
        _ if has("toolUse") => Item::Call(id("/toolUse/toolUseId")),
        _ if has("toolResult") => match id("/toolResult/toolUseId") {
            _ if !message["toolResult"]["content"].is_array() => panic!("{message}"),
            id if id.starts_with('s') => Item::ServerResult(id),
            id => Item::Result(id),
        },
        _ if has("toolCall") => Item::ServerCall(id("/toolCall/id")),
        _ if has("toolResponse") => Item::ServerResult(id("/toolResponse/id")),
        _ if has("functionCall") => Item::Call(id("/functionCall/id")),
        _ if has("functionResponse") => Item::Result(id("/functionResponse/id")),
        _ => {
            assert!(!id("/text").trim().is_empty(), "{message}");
            Item::Text
        }
    };
    vec![item]
}

/// Runs `round`, holds its messages to the rules, and gives the assistant's own items.
fn checked(turn: &Turn<Tool>, round: &Round) -> Vec<Item> {
    let result = turn.resume(reloaded(round), &Recorder::default(), &Context::new());
    let outcome = result.as_ref().unwrap_or_else(|error| error.outcome().unwrap());
    assert!(!outcome.is_done());
    assert!(outcome.calls().iter().flat_map(CallOutcome::result).all(|it| it.to_text() == "whole"));

    let mut own: Vec<_> = parsed(outcome).iter().flat_map(items).collect();
    let results: Vec<_> = own.extract_if(.., |item| matches!(item, Item::Result(_))).collect();
    let mut wanted = Vec::new();
    for (place, item) in own.iter().enumerate() {
        let is_sound = match item {
            Item::Thought => place + 1 < own.len(),
            Item::ServerCall(id) => own[place..].contains(&Item::ServerResult(id.clone())),
            Item::ServerResult(id) => own[..place].contains(&Item::ServerCall(id.clone())),
            Item::Call(id) => {
                wanted.push(Item::Result(id.clone()));
                true
            }
            _ => true,
        };
        assert!(is_sound, "{item:?} in {:#?}", outcome.messages());
    }
    assert_eq!(results, wanted);
    own
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_stream_that_stops_at_any_event_leaves_a_history_that_is_taken(
        provider in prop::sample::select(&STREAMING[..]),
        kinds in prop::collection::vec(0..4, 1..5),
    ) {
        let sent: Vec<_> = kinds.iter().enumerate().flat_map(|(place, kind)| match kind {
            0 => vec![Item::Thought],
            1 => vec![Item::Text],
            2 => vec![Item::Call(format!("c{place}"))],
            _ => vec![Item::ServerCall(format!("s{place}")), Item::ServerResult(format!("s{place}"))],
        }).collect();
        let events = sent.iter().enumerate().flat_map(|(index, item)| item_events(provider, index, item));
        let (events, turn) = (events.collect::<Vec<_>>(), Turn::<Tool>::new(&definitions(provider)));
        for stop in 0..=events.len() {
            let watch = || {
                let mut watch = turn.watch();
                events[..stop].iter().for_each(|event| drop(watch.push(&event.to_string()).unwrap()));
                watch
            };
            let own = checked(&turn, &watch().stop().unwrap());
            for last in last_events(provider) {
                let mut watch = watch();
                watch.push(&last.to_string()).unwrap();
                checked(&turn, &turn.read(&watch.finish().unwrap()).unwrap());
            }
            // Nothing else is left out. Two providers join their items, and have no tools of their own.
            if stop == events.len() && !matches!(provider, OpenAiChat | Ollama) {
                let (mut own, mut expected) = (own, sent.clone());
                while expected.pop_if(|item| *item == Item::Thought).is_some() {}
                [&mut own, &mut expected].into_iter().for_each(Vec::dedup);
                prop_assert_eq!(own, expected);
            }
        }
    }
}

fn claude(content: &[&Value], reason: &str) -> Value {
    let response = json!({"content": content, "stop_reason": reason});
    outcome_of(Anthropic, &response).2.first().map_or(Value::Null, |own| own["content"].clone())
}

#[test]
fn a_server_call_with_no_result_stays_only_while_its_turn_goes_on() {
    let server = json!({"type": "server_tool_use", "id": "s", "name": "code_execution", "input": {"code": "f()"}});
    let call = json!({"type": "tool_use", "id": "x", "name": "add", "input": {"a": 1}});
    let mut inner = call.clone();
    inner["caller"] = json!({"type": "code_execution_20260120", "tool_id": "s"});
    assert_eq!(claude(&[&server], "pause_turn"), json!([server]));
    assert_eq!(claude(&[&server, &call], "tool_use"), json!([server, call]));
    assert_eq!(claude(&[&server, &inner], "max_tokens"), json!([server, inner]));
    assert_eq!(claude(&[&server, &call], "max_tokens"), json!([call]));
    assert_eq!(claude(&[&server], "end_turn"), Value::Null);
}

#[test]
fn of_a_model_that_declined_only_text_and_finished_searches_go_back() {
    let search =
        |id| json!({"type": "server_tool_use", "id": id, "name": "web_search", "input": {}});
    let (finished, open) = (search("s1"), search("s2"));
    let found = json!({"type": "web_search_tool_result", "tool_use_id": "s1", "content": []});
    let thought = json!({"type": "thinking", "thinking": "Hm", "signature": "c2ln"});
    let (joint, fallback) = (json!({"type": "connector_text"}), json!({"type": "fallback"}));
    let text = json!({"type": "text", "text": "Hi"});
    let sent = [&thought, &finished, &found, &joint, &text, &open, &fallback, &thought, &text];
    assert_eq!(
        claude(&sent, "pause_turn"),
        json!([finished, found, text, fallback, thought, text])
    );
    assert_eq!(claude(&[&thought, &fallback], "max_tokens"), Value::Null);
}

#[test]
fn a_signature_goes_back_whichever_copy_of_a_call_has_it() {
    let mut call = json!({"functionCall": {"id": "x", "name": "add", "args": {"a": 1}}});
    let first = call.clone();
    call["thoughtSignature"] = "c2ln".into();
    let parts = json!([first, call, call, {"text": "Hm", "thought": true}]);
    let (.., messages, log) =
        outcome_of(Gemini, &json!({"candidates": [{"content": {"parts": parts}}]}));
    assert_eq!((&messages[0]["parts"], log.len()), (&json!([call]), 1));

    let mut call = json!({"id": "x", "function": {"name": "add", "arguments": "{\"a\":1}"}});
    let first = call.clone();
    call["extra_content"] = json!({"google": {"thought_signature": "c2ln"}});
    let (.., messages, log) =
        outcome_of(OpenAiChat, &json!({"choices": [{"message": {"tool_calls": [first, call]}}]}));
    assert_eq!((&messages[0]["tool_calls"], log.len()), (&json!([call]), 1));
}

#[test]
fn a_custom_call_that_nobody_will_answer_does_not_go_back() {
    let custom = json!({"id": "x", "type": "custom", "custom": {"name": "grep", "input": "ti"}});
    let message = json!({"role": "assistant", "content": "Hi", "tool_calls": [custom]});
    let response = json!({"choices": [{"message": message, "finish_reason": "length"}]});
    assert_eq!(
        outcome_of(OpenAiChat, &response).2,
        [json!({"role": "assistant", "content": "Hi"})]
    );
}

#[test]
fn reasoning_goes_with_the_item_that_it_led_to() {
    let thought = |id| json!({"type": "reasoning", "id": id});
    let call = json!({"type": "function_call", "call_id": "x", "name": "add", "arguments": "{}"});
    let output =
        json!([thought("a"), {"type": "custom_tool_call", "call_id": "c"}, thought("b"), call]);
    let messages =
        outcome_of(OpenAiResponses, &json!({"status": "incomplete", "output": output})).2;
    assert_eq!(messages[..2], [thought("b"), call]);
}
