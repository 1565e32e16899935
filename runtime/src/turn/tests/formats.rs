//! Each provider's responses and results.

use super::*;
use crate::decode::Part;
use crate::provider::Provider::{
    Anthropic, Bedrock, Gemini, GeminiInteractions, Mcp, Ollama, OpenAiChat, OpenAiResponses,
};
use crate::provider::WireFormat;
use crate::provider::wire::{Response, SizeLimit, ToolResult};

/// A response of `provider` with two calls of `add`, `x` and `y`, and the assistant's own message.
/// Its odd spacing, escapes and numbers would not survive a `Value`.
pub(super) fn two_calls(provider: Provider, reason: &str) -> (String, Vec<String>) {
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
        GeminiInteractions => {
            format!(r#"{{"type":"function_call","id":"{id}","name":"add","arguments":{{"a":1}}}}"#)
        }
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
        GeminiInteractions => {
            r#"{"type":"model_output", "content":[{"type":"text","text":"Hi"}]}"#.into()
        }
        _ => r#"{"type":"message", "content":[{"type":"output_text","text":"Hi"}]}"#.into(),
    };
    let response = match provider {
        OpenAiChat => format!(r#"{{"choices":[{{"message":{own},"finish_reason":"{reason}"}}]}}"#),
        Anthropic => format!(r#"{{"stop_reason":"{reason}",{}"#, &own[1..]),
        Gemini => format!(r#"{{"candidates":[{{"content":{own},"finishReason":"{reason}"}}]}}"#),
        Bedrock => format!(r#"{{"output":{{"message":{own}}},"stopReason":"{reason}"}}"#),
        Ollama => format!(r#"{{"message":{own},"done":true,"done_reason":"{reason}"}}"#),
        GeminiInteractions => {
            let status = if reason.is_empty() { "requires_action" } else { reason };
            let response = format!(
                r#"{{"status":"{status}","steps":[{{"type":"user_input"}},{thought},{own},{calls}]}}"#
            );
            return (response, vec![thought.into(), own, call("x"), call("y")]);
        }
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
        (GeminiInteractions, "requires_action"),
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
        (GeminiInteractions, "incomplete"),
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
        (OpenAiChat, "a_reason_not_known"),
        (GeminiInteractions, "cancelled"),
    ] {
        let (outcome, log) = run(provider, &two_calls(provider, reason).0);
        assert_eq!((outcome.ending(), outcome.calls().len(), log.len()), (Ending::Blocked, 2, 0));
    }
}

/// The messages that answer one call with the id `x`.
pub(super) fn written(provider: Provider, result: &Result<Reply, ToolError>) -> String {
    let first = |format, response: &mut Response, _: Part<'_>| (format, response.calls.remove(0));
    let (format, call) =
        WireFormat::read(provider, &two_calls(provider, "").0, usize::MAX, first).unwrap();
    let (answer, mut messages) =
        (ToolResult::new(result.as_ref(), true, SizeLimit::DEFAULT, true), Vec::new());
    format.write([(&call, answer)].into_iter(), &mut messages);
    messages[0].to_string()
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
        Err(ToolError::with_reply(Reply::text("no").and(Reply::image("image/png", *b"png")))),
        Reply::json(&json!([{"$ref": "a"}])),
        Ok(Reply::image("image/gif", *b"gif")),
    ];
    let mut lines = Vec::new();
    for provider in MODELS {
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
}

#[test]
fn an_answer_that_was_cut_off_or_blocked_is_an_error() {
    for (provider, response, ending, text) in [
        (
            Anthropic,
            r#"{"content":[{"type":"text","text":"Hal"}],"stop_reason":"max_tokens"}"#,
            Ending::CutOff,
            "Hal",
        ),
        (Anthropic, r#"{"content":[],"stop_reason":"tool_use"}"#, Ending::Blocked, ""),
        (
            Gemini,
            r#"{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}"#,
            Ending::Blocked,
            "",
        ),
    ] {
        let turn = Turn::<Tool>::new(&definitions(provider));
        let error = turn.run(response, &Recorder::default(), &Context::new()).unwrap_err();
        let outcome = error.outcome().unwrap();
        assert_eq!(
            (error.kind(), outcome.ending(), outcome.text()),
            (TurnErrorKind::Unfinished, ending, text)
        );
        assert!(!outcome.is_done() && outcome.messages().len() == usize::from(!text.is_empty()));
    }
}

pub(super) const MODELS: [Provider; 7] =
    [OpenAiChat, OpenAiResponses, Anthropic, Gemini, Bedrock, Ollama, GeminiInteractions];

/// The turn's own messages, and the handler's log, once `edit` has changed the response.
fn after(provider: Provider, edit: impl Fn(String) -> String) -> (String, Vec<String>) {
    let (outcome, log) = run(provider, &edit(two_calls(provider, "").0));
    let sent = serde_json::to_string(outcome.messages()).unwrap();
    (sent, log)
}

#[test]
fn each_call_goes_back_with_an_id_of_its_own() {
    for provider in MODELS {
        let (sent, log) = after(provider, |it| it.replace("\"y\"", "\"x\""));
        assert_eq!(
            (sent.matches("\"x\"").count() - usize::from(sent.contains("\"x\":")), log.len()),
            (2, 1),
            "{sent}"
        );

        let (sent, log) =
            after(provider, |it| it.replace("\"y\"", "\"x\"").replacen(":1}", ":2}", 1));
        let fresh = log[1].trim_start_matches("run ");
        assert!(fresh.len() == 9 && sent.matches(fresh).count() == 2, "{sent}");
    }
}

#[test]
fn a_name_and_arguments_go_back_as_the_provider_takes_them() {
    for provider in MODELS {
        let (sent, log) =
            after(provider, |it| it.replace(r#"{\"a\":1}"#, "[").replace(r#"{"a":1}"#, "[1]"));
        assert!(log.is_empty() && sent.matches("{}").count() == 2, "{sent}");
        let (sent, _) = after(provider, |it| it.replace("\"add\"", "\"a/d\""));
        assert_eq!(sent.contains(r#""name":"a/d""#), provider == Ollama, "{sent}");
    }
}

#[test]
fn repaired_arguments_that_were_no_json_go_back_repaired() {
    let turn = Turn::<Tool>::new(&definitions(OpenAiChat)).options(Options::lenient());
    let response = chat(&[("add", r#"{"a":1,}"#), ("add", r#"{"a": "2"}"#)]);
    let outcome = turn.run(&response, &Recorder::default(), &Context::new()).unwrap();
    let own = outcome.messages()[0].as_json();
    assert!(own.contains(r#""{\"a\":1}""#) && own.contains(r#""{\"a\": \"2\"}""#), "{own}");
}

#[test]
fn arguments_under_another_key_are_not_taken_for_none() {
    let misplace = |response: String| {
        let renamed = ["arguments", "input", "args"]
            .iter()
            .fold(response, |it, key| it.replace(&format!("\"{key}\""), "\"parameters\""));
        renamed.replace("\"add\"", "\"act_now\"")
    };
    for provider in MODELS.into_iter().filter(|&provider| provider != Ollama) {
        assert_eq!(after(provider, misplace).1, [""; 0], "{provider}");
    }
    let request =
        r#"{"id":1,"method":"tools/call","params":{"name":"act_now","input":{"how":"a"}}}"#;
    assert!(run(Mcp, request).1.is_empty());
    assert_eq!(run(Mcp, &request.replace("input", "_meta")).1, ["run 1"]);
}

#[test]
fn a_message_is_one_line_and_loads_from_inside_any_type() {
    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    #[serde(tag = "kind")]
    enum Entry {
        Said { message: Message },
    }
    let stored = "[{\"role\": \"user\",\r\n  \"z\": 18446744073709551617, \"a\": 1.10}]";
    let [message]: [Message; 1] = serde_json::from_str(stored).unwrap();
    assert_eq!(message.as_json(), r#"{"role": "user","z": 18446744073709551617, "a": 1.10}"#);

    let tagged = |number| {
        let text =
            format!(r#"{{"kind":"Said","message":{{"n":{number},"s":"1{}"}}}}"#, "7".repeat(30));
        serde_json::from_str::<Entry>(&text).map_err(|error| error.to_string())
    };
    for kept in
        ["18446744073709551615", "-9223372036854775808", "6.02214076e23", "1.7976931348623157e308"]
    {
        assert!(tagged(kept).is_ok(), "{kept}");
    }
    for long in [
        "18446744073709551617",
        "-9223372036854775809",
        "123456789012345678901234567890123456789012",
    ] {
        assert!(tagged(long).unwrap_err().contains("plain struct"), "{long}");
    }

    let entry = Entry::Said { message: Message::user(Gemini, "a\nb") };
    assert_eq!(
        serde_json::from_str::<Entry>(&serde_json::to_string(&entry).unwrap()).unwrap(),
        entry
    );
}

#[test]
fn an_mcp_result_follows_the_clients_version() {
    let mut registry = Registry::new();
    let listed = ToolInfo::new("listed", "").with_extra("outputSchema", json!({"type": "array"}));
    registry.register_with(listed, |_: Value, _| Reply::json(&[10, 20])).unwrap();
    registry
        .register_with(ToolInfo::new("free", ""), |_: Value, _| Ok(json!({"n": 100}).into()))
        .unwrap();
    let turn =
        Turn::<NoTools>::new(&registry.definitions(Mcp).unwrap()).registry(&registry).unwrap();
    let result = |name: &str, version: &str, cap| {
        let params =
            json!({"name": name, "_meta": {"io.modelcontextprotocol/protocolVersion": version}});
        let request = json!({"id": 1, "method": "tools/call", "params": params}).to_string();
        let outcome =
            turn.clone().max_result_bytes(cap).run(&request, &(), &Context::new()).unwrap();
        let result = outcome.messages()[0].as_json().parse::<Value>().unwrap()["result"].take();
        json!([result["structuredContent"], result["isError"]])
    };
    assert_eq!(result("listed", "2026-07-28", 99), json!([[10, 20], false]));
    assert_eq!(result("listed", "2025-11-25", 99), json!([null, false]));
    assert_eq!(result("listed", "2026-07-28", 3), json!([null, true]));
    assert_eq!(result("free", "2026-07-28", 3), json!([null, false]));
}

#[test]
fn every_kind_of_mcp_result_is_forwarded() {
    let result = json!({"resultType": "complete", "isError": false, "structuredContent": {"n": 1}, "content": [
        {"type": "text", "text": "a"},
        {"type": "image", "data": "AQ==", "mimeType": "image/png"},
        {"type": "audio", "data": "Ag==", "mimeType": "audio/wav"},
        {"type": "resource", "resource": {"uri": "file:///a", "text": "b"}},
        {"type": "resource", "resource": {"uri": "file:///b", "mimeType": "a/b", "blob": "Aw=="}},
        {"type": "resource_link", "uri": "file:///c", "name": "c"},
        {"type": "text", "text": "{\"n\":1}"},
    ]});
    let (mut registry, text) = (Registry::new(), result.to_string());
    let page =
        ToolPage::parse(r#"{"result":{"tools":[{"name":"far","inputSchema":{},"title":"Far"}]}}"#)
            .unwrap();
    registry
        .register_with(page.tools[0].clone(), move |_: Value, _| Reply::from_mcp(&text))
        .unwrap();
    let turn =
        Turn::<NoTools>::new(&registry.definitions(Mcp).unwrap()).registry(&registry).unwrap();
    assert!(turn.definitions().as_json().contains(r#""title":"Far""#));
    let outcome =
        turn.run(r#"{"id":1,"method":"tools/call","params":{"name":"far"}}"#, &(), &Context::new());
    assert_eq!(
        outcome.unwrap().messages()[0].as_json().parse::<Value>().unwrap()["result"],
        result
    );

    let told = |json| Reply::from_mcp(json).unwrap_err().for_model().to_string();
    assert_eq!(
        told(r#"{"content":[{"type":"text","text":"no berth"}],"isError":true}"#),
        "no berth"
    );
    for hidden in [r#"{"error":{"message":"key 4471"}}"#, r#"{"content":[{"type":"smell"}]}"#, "{}"]
    {
        assert_eq!(told(hidden), "the tool failed");
    }
}

#[test]
fn forwarded_structured_content_is_not_respelt_or_made_into_text() {
    let forwarded = |result: &str, bytes, takes_any| {
        let reply = Reply::from_mcp(result).unwrap();
        let answer =
            ToolResult::new(Ok(&reply), true, SizeLimit { bytes, counts_files: true }, false);
        crate::provider::mcp::write_result(&answer, takes_any, |_| true)
    };
    let null = r#"{"content":[],"structuredContent":null}"#;
    assert_eq!([false, true].map(|it| forwarded(null, 99, it).contains("null")), [false, true]);
    let float = r#"{"content":[{"type":"text","text":"{\"a\":1.0}"}],"structuredContent":{"a":1}}"#;
    assert!(forwarded(float, 99, true).contains(r#""structuredContent":{"a":1}"#));
    let first = json!({"type": "text", "text": "a", "_meta": {"k": "x".repeat(200)}});
    let large = json!({"content": [first, {"type": "text", "text": "answer"}]});
    assert!(forwarded(&large.to_string(), 99, true).contains("answer"));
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
