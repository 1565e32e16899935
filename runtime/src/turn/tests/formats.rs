//! Each provider's responses and results.

use super::*;
use crate::Provider::{Anthropic, Bedrock, Gemini, Mcp, Ollama, OpenAiChat, OpenAiResponses};

/// A response of `provider` with two calls of `add`, `x` and `y`, and the assistant's own message.
/// Its odd spacing, escapes and numbers would not survive a `Value`.
fn two_calls(provider: Provider, reason: &str) -> (String, Vec<String>) {
    let call = |id: &str| match provider {
        OpenAiChat => {
            format!(r#"{{"id":"{id}","function":{{"name":"add","arguments":"{{\"a\":1}}"}}}}"#)
        }
        OpenAiResponses => format!(
            r#"{{"type":"function_call", "id":"fc","call_id":"{id}","name":"add","arguments":"{{\"a\":1}}"}}"#
        ),
        Anthropic => format!(r#"{{"type":"tool_use","id":"{id}","name":"add","input":{{"a":1}}}}"#),
        Gemini => format!(
            r#"{{"functionCall":{{"id":"{id}","name":"add","args":{{"a":1}}}},"thoughtSignature":"c2\/"}}"#
        ),
        Bedrock => {
            format!(r#"{{"toolUse":{{"toolUseId":"{id}","name":"add","input":{{"a":1}}}}}}"#)
        }
        _ => format!(r#"{{"id":"{id}","function":{{"name":"add","arguments":{{"a":1}}}}}}"#),
    };
    let calls = format!("{} , {}", call("x"), call("y"));
    let thought = r#"{"type":"reasoning", "z":1.50,"a":"\u00e9"}"#;
    let own = match provider {
        OpenAiChat | Ollama => format!(
            r#"{{"role":"assistant", "x":{thought},"content":"Hi","tool_calls":[{calls}]}}"#
        ),
        Anthropic => format!(
            r#"{{"role":"assistant","content":[{thought}, {{"type":"text","text":"Hi"}},{calls}]}}"#
        ),
        Gemini => format!(
            r#"{{"role":"model", "parts":[{{"text":"Hm","thought":true}},{{"text":"Hi"}},{calls}]}}"#
        ),
        Bedrock => {
            format!(r#"{{"role":"assistant", "content":[{thought},{{"text":"Hi"}},{calls}]}}"#)
        }
        _ => r#"{"type":"message", "content":[{"type":"output_text","text":"Hi"}]}"#.into(),
    };
    let response = match provider {
        OpenAiChat => format!(r#"{{"choices":[{{"message":{own},"finish_reason":"{reason}"}}]}}"#),
        Anthropic => format!(r#"{{"stop_reason":"{reason}",{}"#, &own[1..]),
        Gemini => format!(r#"{{"candidates":[{{"content":{own},"finishReason":"{reason}"}}]}}"#),
        Bedrock => format!(r#"{{"output":{{"message":{own}}},"stopReason":"{reason}"}}"#),
        Ollama => format!(r#"{{"message":{own},"done":true,"done_reason":"{reason}"}}"#),
        _ => {
            let response = format!(
                r#"{{"error":null,"incomplete_details":{{"reason":"{reason}"}},"output":[{thought},{own},{calls}]}}"#
            );
            return (response, vec![thought.into(), own, call("x"), call("y")]);
        }
    };
    (response, vec![own])
}

#[test]
fn the_assistants_message_goes_back_byte_for_byte() {
    for (provider, reason) in [
        (OpenAiChat, "tool_calls"),
        (OpenAiResponses, ""),
        (Anthropic, "tool_use"),
        (Gemini, "STOP"),
        (Bedrock, "tool_use"),
        (Ollama, "stop"),
    ] {
        let (response, own) = two_calls(provider, reason);
        let (outcome, log) = run(provider, &response);
        assert_eq!(log, ["run x", "run y"], "{provider}");
        assert_eq!((outcome.text(), outcome.is_done()), ("Hi", false), "{provider}");
        let sent = serde_json::to_string(outcome.messages()).unwrap();
        assert!(sent.starts_with(&format!("[{},", own.join(","))), "{provider}: {sent}");
    }
}

#[test]
fn the_call_that_a_limit_may_have_cut_is_not_run() {
    for (provider, reason) in [
        (OpenAiChat, "length"),
        (OpenAiResponses, "max_output_tokens"),
        (Anthropic, "max_tokens"),
        (Anthropic, "stop_sequence"),
        (Gemini, "MAX_TOKENS"),
        (Bedrock, "stop_sequence"),
        (Bedrock, "model_context_window_exceeded"),
        (Ollama, "length"),
    ] {
        let (outcome, log) = run(provider, &two_calls(provider, reason).0);
        assert_eq!(log, ["run x"], "{provider}");
        assert_eq!((outcome.ending(), outcome.stop_reason()), (Ending::CutOff, Some(reason)));
        let error = outcome.calls()[1].result().unwrap_err();
        assert_eq!(error.to_string(), CallError::truncated("add").to_string());
    }
}

#[test]
fn a_piece_of_a_gemini_call_is_not_run() {
    for (call, flag) in [("functionCall", "willContinue"), ("function_call", "will_continue")] {
        let part = json!({call: {"name": "add", "args": {"a": 1}, flag: true}});
        let response = json!({"candidates": [{"content": {"parts": [part]}}]});
        let (outcome, log) = run(Gemini, &response.to_string());
        assert_eq!((outcome.calls().len(), log.len()), (1, 0), "{flag}");
    }
}

#[test]
fn a_blocked_response_runs_nothing() {
    for (provider, reason) in [
        (OpenAiChat, "content_filter"),
        (OpenAiResponses, "content_filter"),
        (Anthropic, "refusal"),
        (Gemini, "SAFETY"),
        (Bedrock, "guardrail_intervened"),
    ] {
        let (outcome, log) = run(provider, &two_calls(provider, reason).0);
        assert_eq!((outcome.ending(), outcome.calls().len(), log.len()), (Ending::Blocked, 2, 0));
    }
}

/// The messages that answer one call with the id `x`.
fn written(provider: Provider, result: &Result<Reply, ToolError>) -> String {
    let response = two_calls(provider, "").0;
    let (received, write) = crate::turn::wire::read(provider, &response).unwrap();
    let answer = crate::turn::wire::Answer::new(result.as_ref(), true, usize::MAX);
    write(&[(&received.calls[0], answer)]).concat()
}

#[test]
fn results_have_each_providers_shape() {
    let results = [
        Ok(Reply::text("say \"hi\"")),
        Reply::json(&json!({"n": 1})),
        Ok(Reply::empty()),
        Ok(Reply::text("chart").and(Reply::image("image/png", *b"png"))),
        Ok(Reply::image("image/tiff", *b"tif")),
        Err(ToolError::new("no")),
    ];
    let mut lines = Vec::new();
    for provider in [OpenAiChat, OpenAiResponses, Anthropic, Gemini, Bedrock, Ollama] {
        lines.push(format!("# {provider}"));
        lines.extend(results.iter().map(|result| written(provider, result)));
    }
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn a_response_with_no_calls_is_done_unless_paused() {
    let with = |reason| {
        let response = json!({"content": [{"type": "text", "text": "Hi"}], "stop_reason": reason});
        let (outcome, _) = run(Anthropic, &response.to_string());
        (outcome.is_done(), outcome.messages().len())
    };
    assert_eq!([with("end_turn"), with("pause_turn")], [(true, 1), (false, 1)]);
    let stopped = r#"{"content":[{"type":"text","text":"Hi"}],"stop_reason":"stop_sequence"}"#;
    assert_eq!(run(Anthropic, stopped).0.ending(), Ending::Complete);
    let (empty, _) = run(Gemini, r#"{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}"#);
    assert_eq!((empty.ending(), empty.messages().len()), (Ending::Blocked, 0));
}

#[test]
fn a_call_may_come_with_no_arguments() {
    for arguments in ["", r#","args":null"#, r#","args":"""#, r#","args":"{}""#] {
        let (_, log) = run(Mcp, &format!(r#"{{"tool":"add"{arguments}}}"#));
        assert!(log.is_empty(), "`a` is required");
        let alias = definitions(Mcp).get("act now").unwrap().wire_name().to_owned();
        assert_eq!(run(Mcp, &format!(r#"{{"tool":"{alias}"{arguments}}}"#)).1, ["run -"]);
    }
}

#[test]
fn the_plain_form_is_answered_in_kind() {
    let calls = r#"[{"id":7,"tool":"add","args":{"a":2}}, {"tool":"add","args":"{\"a\":3}"}]"#;
    let (outcome, _) = run(Gemini, calls);
    let messages: Vec<_> = outcome.messages().iter().map(Message::as_json).collect();
    let results =
        [r#"{"id":7,"tool":"add","result":{"sum":2}}"#, r#"{"tool":"add","result":{"sum":3}}"#];
    assert_eq!(messages, [calls, results[0], results[1]]);
}

#[test]
fn an_mcp_request_gets_its_json_rpc_response() {
    let respond = |name: &str, a: i64| -> Value {
        let params = json!({"name": name, "arguments": {"a": a}});
        let request = json!({"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": params});
        serde_json::from_str(run(Mcp, &request.to_string()).0.messages()[0].as_json()).unwrap()
    };
    let result = json!({"resultType": "complete", "isError": false, "structuredContent": {"sum": 1},
        "content": [{"type": "text", "text": "{\"sum\":1}"}]});
    assert_eq!(respond("add", 1), json!({"jsonrpc": "2.0", "id": 3, "result": result}));
    assert_eq!(respond("add", 101)["result"]["isError"], true);
    assert_eq!(respond("sub", 1)["error"]["code"], -32602);
}

#[test]
fn what_is_not_a_response_is_an_error() {
    for &provider in Provider::ALL {
        let turn = Turn::<Tool>::new(&definitions(provider));
        let kind = |text| turn.run(text, &Recorder::default(), &Context::new()).unwrap_err().kind();
        for text in [
            "",
            "{}",
            "<html>",
            "[1]",
            r#"{"choices":[]} x"#,
            r#"{"message":{"content":"Hi"},"done":false,"output":1}"#,
            r#"{"tool":"add","arguments":{"a":1}}"#,
            r#"{"tool":"sub","tool":"add","args":{"a":1}}"#,
        ] {
            assert_eq!(kind(text), TurnErrorKind::Malformed, "{provider}: {text}");
        }
        assert_eq!(kind(r#"{"error":{"message":"overloaded"}}"#), TurnErrorKind::Provider);
        assert_eq!(kind(r#"[{"error":{"code":429}}]"#), TurnErrorKind::Provider);
    }
}
