//! A stream assembles into the response that would have come whole.

use serde_json::{Value, json};

use super::Assembler;
use crate::Provider::{self, Anthropic, Bedrock, Gemini, Ollama, OpenAiChat, OpenAiResponses};
use crate::turn::tests::{Recorder, Tool, run};
use crate::{Context, Definitions, Ending, Options, Toolset, Turn, TurnErrorKind};

/// The response, and the text that was shown on the way.
fn assemble(provider: Provider, lines: &str) -> (String, String) {
    let mut assembler = Assembler::new(provider);
    let said = lines.lines().map(|line| assembler.push(line).unwrap()).collect();
    (assembler.finish().unwrap(), said)
}

/// Checks that the stream says `Hi!`, calls `add` as `x`, and is refused without its last line.
fn check(provider: Provider, lines: &str, own_message: &Value) {
    let (response, said) = assemble(provider, lines);
    let (outcome, log) = run(provider, &response);
    assert_eq!((&*said, outcome.text(), &*log[0]), ("Hi!", "Hi!", "run x"));
    assert_eq!(outcome.calls()[0].result().unwrap().to_text(), r#"{"sum":12}"#);
    assert_eq!(&outcome.messages()[0].as_json().parse::<Value>().unwrap(), own_message);

    let mut broken_off = Assembler::new(provider);
    for line in lines.rsplit_once('\n').unwrap().0.lines() {
        broken_off.push(line).unwrap();
    }
    assert_eq!(broken_off.finish().unwrap_err().kind(), TurnErrorKind::Malformed);
    check_with_odd_values(provider, lines);
}

/// With any one value of any event replaced, the stream is refused or still assembles into JSON.
fn check_with_odd_values(provider: Provider, lines: &str) {
    let turn = Turn::<Tool>::new(&Definitions::of::<Tool>(provider).unwrap());
    let parse = |line: &str| line.trim().trim_start_matches("data:").parse().ok();
    let stream = Value::Array(lines.lines().filter_map(parse).collect());
    for pointer in pointers(&stream) {
        for odd in [json!(null), json!(-1), json!(""), json!([]), json!([0]), json!({})] {
            let mut stream = stream.clone();
            *stream.pointer_mut(&pointer).unwrap() = odd;
            let mut assembler = Assembler::new(provider);
            let mut events = stream.as_array().unwrap().iter();
            let refused = events.any(|event| assembler.push(&event.to_string()).is_err());
            let Ok(response) = assembler.finish() else { continue };
            assert!(!refused && response.parse::<Value>().is_ok(), "{pointer}: {response}");
            let handler = Recorder::default();
            if turn.run(&response, &handler, &Context::new()).is_err() {
                assert!(handler.log().is_empty(), "{pointer}: {response}");
            }
        }
    }
}

/// The pointer to every value inside `value`.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..).map(|index| format!("{index}")).zip(items).collect(),
        Value::Object(members) => members.keys().cloned().zip(members.values()).collect(),
        _ => Vec::new(),
    };
    let below = |(step, child): (String, &Value)| {
        let rests = pointers(child).into_iter().chain([String::new()]);
        rests.map(move |rest| format!("/{step}{rest}"))
    };
    children.into_iter().flat_map(below).collect()
}

#[test]
fn chat_calls_are_joined_by_index() {
    let lines = r#": keep-alive
        data: {"choices":[],"prompt_filter_results":[]}
        data: {"choices":[{"index":0,"delta":{"role":"assistant","content":"Hi","reasoning_content":"H"}}]}

        data: {"choices":[{"index":1,"delta":{"content":"other"}},{"index":0,"delta":{"content":"!","reasoning_content":"m"}}]}
        data: {"choices":[{"delta":{"content":null,"tool_calls":[{"index":0,"id":"x","type":"function","function":{"name":"ad"}},{"index":4000000000,"id":"y","function":{"name":"add","arguments":"{"}}]}}]}
        data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"d","arguments":"{\"a\":1"}},{"index":4000000000,"function":{"arguments":"}"}},{"index":0,"id":"","function":{"arguments":"2}"}}]},"finish_reason":null}]}
        data: {"choices":[{"delta":{},"finish_reason":"tool_calls"}]}"#;
    let call = |id, arguments| json!({"id": id, "type": "function", "function": {"name": "add", "arguments": arguments}});
    let own = json!({"role": "assistant", "content": "Hi!", "reasoning_content": "Hm",
        "tool_calls": [call("x", "{\"a\":12}"), call("y", "{}")]});
    check(OpenAiChat, lines, &own);
}

#[test]
fn chat_calls_that_share_an_index_are_told_apart_by_id() {
    let lines = r#"{"choices":[{"delta":{"tool_calls":[{"id":"x","function":{"name":"add","arguments":"{\"a\""}}]}}]}
        {"choices":[{"delta":{"tool_calls":[{"id":"x","function":{"name":"add","arguments":":1}"}}]}}]}
        {"choices":[{"delta":{"tool_calls":[{"id":"y","function":{"name":"add","arguments":"{\"a\":2}"}}]},"finish_reason":"stop"}]}"#;
    assert_eq!(run(OpenAiChat, &assemble(OpenAiChat, lines).0).1, ["run x", "run y"]);
}

#[test]
fn a_surrogate_pair_may_be_split_between_events() {
    let lines = r#"{"choices":[{"delta":{"content":"\ud83d"}}]}
        {"choices":[{"delta":{"content":"\ude00"},"finish_reason":"stop"}]}"#;
    assert_eq!(run(OpenAiChat, &assemble(OpenAiChat, lines).0).0.text(), "😀");
}

#[test]
fn responses_items_stand_in_for_an_empty_output() {
    let lines = r#"event: response.output_text.delta
        data: {"type":"response.output_text.delta","output_index":0,"delta":"Hi!"}
        data: {"type":"response.output_item.done","output_index":0,"item":{"type":"message","content":[{"text":"Hi!"}]}}
        data: {"type":"response.output_item.added","output_index":1,"item":{"type":"function_call","call_id":"x","name":"add","arguments":"","status":"in_progress"}}
        data: {"type":"response.function_call_arguments.delta","output_index":1,"delta":"{\"a\":12}"}
        data: {"type":"response.function_call_arguments.done","output_index":1,"arguments":"{\"a\":12}"}
        data: {"type":"response.completed","response":{"status":"completed","output":[]}}"#;
    check(OpenAiResponses, lines, &json!({"type": "message", "content": [{"text": "Hi!"}]}));
}

const ANTHROPIC: &str = r#"{"type":"message_start","message":{"role":"assistant","content":[],"stop_reason":null}}
    {"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}
    {"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Hm"}}
    {"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"c2ln"}}
    {"type":"ping"}
    {"type":"content_block_start","index":1,"content_block":{"type":"text","text":"H"}}
    {"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"i!"}}
    {"type":"content_block_delta","index":1,"delta":{"type":"citations_delta","citation":{"n":1}}}
    {"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"x","name":"add","input":{}}}
    {"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"{\"a\":1"}}
    {"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"2}"}}
    {"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"y","name":"add","input":{"a":5}}}
    {"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":""}}
    {"type":"message_delta","delta":{"stop_reason":"tool_use"}}"#;

#[test]
fn anthropic_blocks_keep_their_thinking_and_signature() {
    let own = json!({"role": "assistant", "content": [
        {"type": "thinking", "thinking": "Hm", "signature": "c2ln"},
        {"type": "text", "text": "Hi!", "citations": [{"n": 1}]},
        {"type": "tool_use", "id": "x", "name": "add", "input": {"a": 12}},
        {"type": "tool_use", "id": "y", "name": "add", "input": {"a": 5}},
    ]});
    check(Anthropic, ANTHROPIC, &own);
}

#[test]
fn broken_input_is_judged_as_sent_and_replayed_as_an_empty_object() {
    let (outcome, log) = run(Anthropic, &assemble(Anthropic, &ANTHROPIC.replace("2}\"", "\"")).0);
    let refusal = Tool::parse_with("add", r#"{"a":1"#, &Options::new()).unwrap_err();
    assert_eq!(outcome.calls()[0].result().unwrap_err().to_string(), refusal.to_string());
    assert!(outcome.messages()[0].as_json().contains(r#""id":"x","input":{},"#));
    assert_eq!(log, ["run y"]);
}

#[test]
fn a_stream_cut_by_the_limit_does_not_run_its_last_call() {
    let lines = ANTHROPIC.replace(r#""stop_reason":"tool_use""#, r#""stop_reason":"max_tokens""#);
    let (outcome, log) = run(Anthropic, &assemble(Anthropic, &lines).0);
    assert_eq!((outcome.ending(), log), (Ending::CutOff, vec!["run x".into()]));
}

#[test]
fn gemini_parts_with_signatures_stay_apart() {
    let lines = r#"{"candidates":[{"content":{"role":"model","parts":[{"text":"Hm","thought":true},{"text":"H"}]}}]}
        {"candidates":[{"content":{"parts":[{"text":"i"},{"text":"!","thoughtSignature":"YQ=="}]}}]}
        {"candidates":[{"content":{"parts":[{"functionCall":{"id":"x","name":"add","args":{"a":12}},"thoughtSignature":"Yg=="}]}}]}
        {"candidates":[{"content":{"parts":[{"text":""}]},"finishReason":"STOP"}]}"#;
    let own = json!({"role": "model", "parts": [
        {"text": "Hm", "thought": true},
        {"text": "Hi"},
        {"text": "!", "thoughtSignature": "YQ=="},
        {"functionCall": {"id": "x", "name": "add", "args": {"a": 12}}, "thoughtSignature": "Yg=="},
    ]});
    check(Gemini, lines, &own);
}

#[test]
fn bedrock_blocks_are_joined_by_index() {
    let lines = r#"{"messageStart":{"role":"assistant"}}
        {"contentBlockDelta":{"contentBlockIndex":0,"delta":{"reasoningContent":{"text":"Hm"}}}}
        {"contentBlockDelta":{"contentBlockIndex":0,"delta":{"reasoningContent":{"signature":"c2ln"}}}}
        {"contentBlockDelta":{"contentBlockIndex":1,"delta":{"text":"Hi!"}}}
        {"contentBlockStart":{"contentBlockIndex":2,"start":{"toolUse":{"toolUseId":"x","name":"add"}}}}
        {"contentBlockDelta":{"contentBlockIndex":2,"delta":{"toolUse":{"input":"{\"a\":1"}}}}
        {"contentBlockDelta":{"contentBlockIndex":2,"delta":{"toolUse":{"input":"2}"}}}}
        {"contentBlockStop":{"contentBlockIndex":2}}
        {"messageStop":{"stopReason":"tool_use"}}"#;
    let own = json!({"role": "assistant", "content": [
        {"reasoningContent": {"reasoningText": {"text": "Hm", "signature": "c2ln"}}},
        {"text": "Hi!"},
        {"toolUse": {"toolUseId": "x", "name": "add", "input": {"a": 12}}},
    ]});
    check(Bedrock, lines, &own);
}

#[test]
fn ollama_lines_are_joined() {
    let lines = r#"{"message":{"role":"assistant","content":"Hi","tool_calls":[ ]},"done":false}
        {"message":{"role":"assistant","content":"!","tool_calls":[{"id":"x","function":{"name":"add","arguments":{"a":12}}}]},"done":false}
        {"message":{"role":"assistant","content":"","tool_calls":[{"function":{"name":"add","arguments":{}}}]},"done":false}
        {"message":{"role":"assistant","content":"","tool_calls":[]},"done":true,"done_reason":"stop"}"#;
    let own = json!({"role": "assistant", "content": "Hi!", "tool_calls": [
        {"id": "x", "function": {"name": "add", "arguments": {"a": 12}}},
        {"function": {"name": "add", "arguments": {}}},
    ]});
    check(Ollama, lines, &own);
}

#[test]
fn a_refused_event_spoils_the_stream() {
    let pieces =
        r#"{"candidates":[{"content":{"parts":[{"functionCall":{"willContinue":true}}]}}]}"#;
    for (provider, event, kind) in [
        (OpenAiChat, r#"{"error":{"message":"overloaded"}}"#, TurnErrorKind::Provider),
        (OpenAiResponses, r#"{"type":"error","message":"overloaded"}"#, TurnErrorKind::Provider),
        (Bedrock, r#"{"throttlingException":{}}"#, TurnErrorKind::Provider),
        (Anthropic, r#"{"type":"content_block_delta","index":0}"#, TurnErrorKind::Malformed),
        (Gemini, pieces, TurnErrorKind::Malformed),
        (Provider::Mcp, "{}", TurnErrorKind::Malformed),
    ] {
        assert_eq!(Assembler::new(provider).push(event).unwrap_err().kind(), kind, "{provider}");
    }
    let mut assembler = Assembler::new(Ollama);
    assert!(assembler.push(r#"{"message":{"tool_"#).is_err());
    assembler.push(r#"{"message":{},"done":true}"#).unwrap();
    assert!(assembler.finish().is_err());
}
