//! A stream assembles into the response that would have come whole.

use super::*;
use crate::provider::Provider::{
    Anthropic, Bedrock, Gemini, GeminiInteractions, Ollama, OpenAiChat, OpenAiResponses,
};

/// The response, and the text that was shown on the way.
pub(super) fn assemble(provider: Provider, lines: &str) -> (String, String) {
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

#[test]
fn responses_items_without_an_index_are_known_by_their_ids() {
    let lines = r#"{"type":"response.output_item.added","item":{"type":"message","id":"m","content":[]}}
        {"type":"response.output_text.delta","item_id":"m","delta":"Hi!"}
        {"type":"response.output_item.added","item":{"type":"function_call","call_id":"x","name":"add","arguments":"","status":"in_progress"}}
        {"type":"response.output_item.added","item":{"type":"function_call","call_id":"y","name":"add","arguments":"","status":"in_progress"}}
        {"type":"response.function_call_arguments.delta","item_id":"y","delta":"{\"a\":2}"}
        {"type":"response.function_call_arguments.delta","item_id":"x","delta":"{\"a\":1}"}
        {"type":"response.output_item.done","item":{"type":"message","id":"m","content":[{"text":"Hi!"}]}}
        {"type":"response.output_item.done","item":{"type":"function_call","call_id":"x","name":"add","arguments":"{\"a\":1}","status":"completed"}}
        {"type":"response.completed","response":{"status":"completed","output":[]}}"#;
    let turn = Turn::<Tool>::new(&definitions(OpenAiResponses));
    let round = turn.read(&assemble(OpenAiResponses, lines).0).unwrap();
    let calls: Vec<_> = round.calls().iter().map(|it| (it.id().unwrap(), it.arguments())).collect();
    assert_eq!((round.text(), calls), ("Hi!", vec![("x", r#"{"a":1}"#), ("y", r#"{"a":2}"#)]));

    let nameless =
        r#"{"type":"response.output_item.added","item":{"type":"function_call","name":"add"}}"#;
    assert!(Assembler::new(OpenAiResponses).push(nameless).is_err());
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
    assert!(outcome.messages()[0].as_json().contains(r#""id":"x","name":"add","input":{}}"#));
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
    let pieces = r#"{"candidates":[{"content":{"parts":[{"functionCall":{"partialArgs":[{"jsonPath":"$.a[1]"}]}}]}}]}"#;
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
    assert!(assembler.push(r#"{"message":{},"done":true}"#).is_err());
    assert!(assembler.finish().is_err());
}

#[test]
fn interaction_steps_are_joined() {
    let lines = r#"{"event_type":"interaction.created","interaction":{"id":"i","status":"in_progress"}}
        {"event_type":"step.start","index":0,"step":{"type":"model_output"}}
        {"event_type":"step.delta","index":0,"delta":{"type":"text","text":"H"},"event_id":"1"}
        {"event_type":"step.delta","index":0,"delta":{"type":"text","text":"i!"},"event_id":"22"}
        {"event_type":"step.start","index":1,"step":{"type":"function_call","id":"x","name":"add","arguments":{}}}
        {"event_type":"step.delta","index":1,"delta":{"type":"arguments_delta","arguments":"{\"a\":1"}}
        {"event_type":"step.delta","index":1,"delta":{"type":"arguments_delta","arguments":"2}"}}
        {"event_type":"interaction.completed","interaction":{"id":"i","status":"requires_action"}}"#;
    let own = json!({"type": "model_output", "content": [{"type": "text", "text": "Hi!"}]});
    check(GeminiInteractions, lines, &own);
}

#[test]
fn vertex_pieces_become_arguments() {
    let chunk =
        |call: Value| json!({"candidates": [{"content": {"parts": [{"functionCall": call}]}}]});
    let piece = |piece: Value| chunk(json!({"partialArgs": [piece], "willContinue": true}));
    let events = [
        chunk(json!({"name": "act_now", "willContinue": true})),
        piece(json!({"jsonPath": "$.how", "stringValue": "a\"", "willContinue": true})),
        piece(json!({"jsonPath": "$.how", "stringValue": "b"})),
        piece(json!({"jsonPath": "$.rows[0]['x y']", "numberValue": 1.5})),
        piece(json!({"jsonPath": "$.rows[0].z", "nullValue": null})),
        piece(json!({"jsonPath": "$.rows[1][0]", "boolValue": false})),
        chunk(json!({})),
        json!({"candidates": [{"finishReason": "STOP"}]}),
    ];
    let lines = |events: &[Value]| events.iter().map(|it| format!("{it}\n")).collect::<String>();
    let (outcome, _) = run(Gemini, &assemble(Gemini, &lines(&events)).0);
    assert_eq!(
        outcome.calls()[0].arguments(),
        r#"{"how":"a\"b","rows":[{"x y":1.5,"z":null},[false]]}"#
    );

    let never_closed = lines(&[&events[..6], &events[7..]].concat());
    let (outcome, log) = run(Gemini, &assemble(Gemini, &never_closed).0);
    assert!(log.is_empty() && outcome.messages()[0].as_json().contains(r#""args":{}"#));
}

/// The arguments that each call of a chat stream comes to. A piece is an index, an id, a name and a fragment.
fn chat_calls(pieces: &[(u8, &str, &str, &str)]) -> Result<Vec<String>, TurnError> {
    let mut assembler = Assembler::new(OpenAiChat);
    for (index, id, name, arguments) in pieces {
        let call =
            json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}});
        assembler.push(&json!({"choices": [{"delta": {"tool_calls": [call]}}]}).to_string())?;
    }
    assembler.push(r#"{"choices":[{"delta":{},"finish_reason":"tool_calls"}]}"#)?;
    let round = Turn::<Tool>::new(&definitions(OpenAiChat)).read(&assembler.finish()?)?;
    Ok(round.calls().iter().map(|call| format!("{}{}", call.name(), call.arguments())).collect())
}

#[test]
fn a_chat_piece_goes_to_its_own_call() {
    let calls = |pieces: &[_]| chat_calls(pieces).unwrap().join(" ");
    let (one, two) = (r#"{"a":1}"#, r#"{"a":2}"#);
    let (first, both) = (r#"f{"a":1}"#, r#"f{"a":1} f{"a":2}"#);
    assert_eq!(calls(&[(0, "x", "f", one), (1, "x", "f", one)]), first);
    assert_eq!(calls(&[(0, "x", "f", one), (1, "x", "f", two)]), both);
    assert_eq!(
        calls(&[(0, "x", "f", ""), (1, "y", "f", ""), (1, "x", "", one), (0, "y", "", two)]),
        both
    );
    assert_eq!(calls(&[(0, "", "f", one), (0, "", "f", ""), (0, "", "", two)]), both);
    assert_eq!(calls(&[(0, "", "f", one), (0, "", "f", "")]), first);
    assert_eq!(calls(&[(0, "", "f", one), (0, "", "f", one)]), first);
    assert_eq!(calls(&[(0, "x", "f", "{\"a\""), (0, "y", "f", ":1}")]), first);
    assert_eq!(
        calls(&[(0, "x", "f", one), (0, "y", "", ""), (0, "", "g", two)]),
        r#"f{"a":1} g{"a":2}"#
    );
    assert_eq!(calls(&[(0, "x", "f", "{}"), (0, "", "", "{\"a\""), (0, "", "", ":1}")]), first);
    assert_eq!(calls(&[(0, "x", "f", "{\"a"), (0, "", "", "{\"a\":"), (0, "", "", one)]), first);
    assert_eq!(calls(&[(0, "x", "f", one), (0, "", "", two)]), r#"f{"a":1}{"a":2}"#);
}

#[test]
fn a_call_whose_arguments_may_have_gone_elsewhere_does_not_run() {
    let one = r#"{"a":1}"#;
    for pieces in [
        &[(0, "x", "f", ""), (1, "", "", one)][..],
        &[(0, "x", "f", ""), (1, "", "f", one)],
        &[(0, "x", "f", ""), (0, "y", "f", "{\"a\""), (0, "z", "f", ":1}")],
        &[(0, "x", "f", "{}"), (0, "y", "f", "{}"), (0, "", "", one)],
        &[(0, "x", "f", ""), (0, "y", "g", ""), (0, "", "", one)],
        &[(0, "x", "f", ""), (1, "y", "g", ""), (1, "x", "", "{"), (1, "", "", "}")],
    ] {
        assert_eq!(chat_calls(pieces).unwrap_err().kind(), TurnErrorKind::Malformed, "{pieces:?}");
    }
}

#[test]
fn an_event_may_be_framed_in_any_way_that_the_standard_allows() {
    let (start, end) =
        (r#"{"choices":[{"delta":{"content":"Hi"},"#, r#""finish_reason":"stop"}]}"#);
    for pushes in [
        vec![format!("\u{feff}data:{start}{end}\r\n"), "\r\n".into()],
        vec![format!("event: chunk\nid: 7\ntrace: x\ndata: {start}\ndata: {end}\n\n")],
        vec![format!("data: {start}"), ": comment".into(), format!("data: {end}")],
        vec![format!("{start}\n\n  {end}")],
    ] {
        let mut assembler = Assembler::new(OpenAiChat);
        let said: String = pushes.iter().map(|it| assembler.push(it).unwrap()).collect();
        assert_eq!((&*said, run(OpenAiChat, &assembler.finish().unwrap()).0.text()), ("Hi", "Hi"));
    }
    for (text, kind) in [
        (format!("data: {start}\n\n"), TurnErrorKind::Malformed),
        ("<html>".into(), TurnErrorKind::Malformed),
        ("event: error\ndata: overloaded".into(), TurnErrorKind::Provider),
        ("{\n \"detail\": \"expired\"\n}".into(), TurnErrorKind::Provider),
    ] {
        assert_eq!(Assembler::new(OpenAiChat).push(&text).unwrap_err().kind(), kind, "{text}");
    }
}

#[test]
fn a_stream_has_limits() {
    let limit_of = |event: &dyn Fn(usize) -> String| {
        let mut assembler = Assembler::new(OpenAiChat);
        (0..2000).find_map(|count| assembler.push(&event(count)).err()).unwrap().to_string()
    };
    let call =
        |index| json!({"index": index, "id": format!("c{index}"), "function": {"name": "add"}});
    assert!(
        limit_of(
            &|index| json!({"choices": [{"delta": {"tool_calls": [call(index)]}}]}).to_string()
        )
        .contains("1024 calls")
    );
    assert!(limit_of(&|key| format!(r#"{{"choices":[],"k{key}":1}}"#)).contains("256 members"));
    assert!(limit_of(&|_| " ".repeat(65 << 20)).contains("64 MiB"));
}

/// The replies of the calls of `act_now` that ran.
fn replies(provider: Provider, events: &[Value]) -> Result<Vec<String>, TurnError> {
    let mut assembler = Assembler::new(provider);
    events.iter().try_for_each(|event| assembler.push(&event.to_string()).map(drop))?;
    let (outcome, _) = run(provider, &assembler.finish()?);
    Ok(outcome.calls().iter().filter_map(|call| Some(call.result().ok()?.to_string())).collect())
}

const HOW: &str = r#"{"how":"own"}"#;

#[test]
fn a_block_runs_only_on_fragments_that_reached_it() {
    let start = |index, kind| json!({"type": "content_block_start", "index": index, "content_block": {"type": kind, "id": "x", "name": "act_now", "input": {}}});
    let delta = |index, key: &str| json!({"type": "content_block_delta", "index": index, "delta": {"type": "input_json_delta", key: HOW}});
    let end = |reason| json!({"type": "message_delta", "delta": {"stop_reason": reason}});
    let ran = |events: &[Value]| replies(Anthropic, events).map_err(|error| error.kind());
    assert_eq!(
        ran(&[
            start(0, "tool_use"),
            start(1, "tool_use"),
            delta(1, "partial_json"),
            end("tool_use")
        ]),
        Ok(vec!["own".into()])
    );
    assert_eq!(
        ran(&[start(0, "tool_use"), delta(0, "input"), end("tool_use")]),
        Err(TurnErrorKind::Malformed)
    );
    assert_eq!(ran(&[start(0, "tool_use"), end("pause_turn")]), Ok(vec![]));

    let lines = format!("{}\n{}", start(0, "server_tool_use"), end("max_tokens"));
    assert!(!assemble(Anthropic, &lines).0.contains("server_tool_use"));
}

#[test]
fn an_item_of_a_response_is_known_however_its_ids_are_given() {
    let item = |id, call, arguments| json!({"type": "function_call", "id": id, "call_id": call, "name": "act_now", "arguments": arguments});
    let added = |index, item| json!({"type": "response.output_item.added", "output_index": index, "item": item});
    let delta = |index, text| json!({"type": "response.function_call_arguments.delta", "item_id": "i", "output_index": index, "delta": text});
    let end = |kind, output| json!({"type": kind, "response": {"output": output}});
    let ran = |events: &[Value]| replies(OpenAiResponses, events).unwrap();
    let shared = [
        added(0, item("i", "x", "")),
        added(1, item("i", "y", "")),
        delta(0, HOW),
        delta(1, r#"{"how":"other"}"#),
        end("response.completed", json!([])),
    ];
    assert_eq!(ran(&shared), ["own", "other"]);
    let moved = end("response.completed", json!([item("j", "x", r#"{ "how": "own" }"#)]));
    assert_eq!(ran(&[added(1, item("i", "x", "")), delta(1, HOW), moved]), ["own"]);
    assert_eq!(ran(&[added(0, item("i", "x", "")), end("response.failed", json!([]))]), [""; 0]);
}

#[test]
fn a_closing_event_adds_what_is_missing_and_no_earlier_turn() {
    let call =
        |arguments| json!({"id": "x", "function": {"name": "act_now", "arguments": arguments}});
    let opening = json!({"choices": [{"delta": {"tool_calls": [call("")]}}]});
    let closing =
        json!({"choices": [{"message": {"tool_calls": [call(HOW)]}, "finish_reason": "stop"}]});
    assert_eq!(replies(OpenAiChat, &[opening, closing]).unwrap(), ["own"]);

    let step = |id, how| json!({"type": "function_call", "id": id, "name": "act_now", "arguments": {"how": how}});
    let steps = json!([step("x", "old"), {"type": "function_result"}, step("y", "new")]);
    let events = [
        json!({"event_type": "step.start", "index": 0, "step": step("y", "new")}),
        json!({"event_type": "interaction.completed", "interaction": {"status": "requires_action", "steps": steps}}),
    ];
    assert_eq!(replies(GeminiInteractions, &events).unwrap(), ["new"]);
}

#[test]
fn vertex_pieces_go_to_their_own_call() {
    let chunk =
        |call: Value| json!({"candidates": [{"content": {"parts": [{"functionCall": call}]}}]});
    let open = |id| chunk(json!({"id": id, "name": "act_now", "willContinue": true}));
    let (pieces, end) = (
        json!([{"jsonPath": "$.how", "stringValue": "own"}]),
        json!({"candidates": [{"finishReason": "STOP"}]}),
    );
    let by_id =
        [open("x"), open("y"), chunk(json!({"id": "x", "partialArgs": pieces})), end.clone()];
    assert_eq!(replies(Gemini, &by_id).unwrap(), ["own"]);
    let by_name = [
        open(""),
        chunk(json!({"partialArgs": pieces, "willContinue": true})),
        chunk(json!({"name": "act_now"})),
        end,
    ];
    assert_eq!(replies(Gemini, &by_name).unwrap(), ["own"]);
    assert!(
        replies(Gemini, &[open("x"), open("y"), chunk(json!({"partialArgs": pieces}))]).is_err()
    );
}
