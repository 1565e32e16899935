//! What is the model's answer, and what only looks like one.

use super::streams::assemble;
use super::*;
use crate::provider::Provider::{
    Anthropic, Bedrock, Gemini, GeminiInteractions, Ollama, OpenAiChat, OpenAiResponses,
};

/// A finished response that thinks `thought` and then says `text`, either of which may be empty.
pub(super) fn saying(provider: Provider, thought: &str, text: &str) -> Value {
    let both = |first: Value, second: Value| -> Value {
        let items = [(thought, first), (text, second)].into_iter();
        items.filter(|(content, _)| !content.is_empty()).map(|(_, item)| item).collect()
    };
    match provider {
        OpenAiChat => {
            json!({"choices": [{"message": {"reasoning_content": thought, "content": text}, "finish_reason": "stop"}]})
        }
        Ollama => json!({"message": {"thinking": thought, "content": text}, "done_reason": "stop"}),
        OpenAiResponses => json!({"status": "completed", "output": both(
            json!({"type": "reasoning", "summary": [{"text": thought}]}),
            json!({"type": "message", "content": [{"text": text}]}),
        )}),
        Anthropic => json!({"stop_reason": "end_turn", "content": both(
            json!({"type": "thinking", "thinking": thought, "signature": "c2ln"}),
            json!({"type": "text", "text": text}),
        )}),
        Bedrock => json!({"stopReason": "end_turn", "output": {"message": {"content": both(
            json!({"reasoningContent": {"reasoningText": {"text": thought}}}),
            json!({"text": text}),
        )}}}),
        Gemini => json!({"candidates": [{"finishReason": "STOP", "content": {"parts": both(
            json!({"text": thought, "thought": true}),
            json!({"text": text}),
        )}}]}),
        _ => json!({"status": "completed", "steps": both(
            json!({"type": "thought", "summary": [{"text": thought}]}),
            json!({"type": "model_output", "content": [{"text": text}]}),
        )}),
    }
}

fn ending(provider: Provider, response: &Value) -> Ending {
    let (ending, is_done, ..) = outcome_of(provider, response);
    assert_eq!(is_done, ending == Ending::Complete, "{response}");
    ending
}

#[test]
fn a_response_that_only_thinks_is_no_answer() {
    for provider in formats::MODELS {
        let (ending_of, _, messages, _) = outcome_of(provider, &saying(provider, "Hm", ""));
        assert_eq!((ending_of, messages), (Ending::NoAnswer, vec![]), "{provider}");
        for (thought, text, expected) in [
            ("Hm", "\n\n", Ending::NoAnswer),
            ("", "<think>Hm</think>\n", Ending::NoAnswer),
            ("", "<thinking>Hm", Ending::NoAnswer),
            ("", "Hm\n</think>\n", Ending::NoAnswer),
            ("", "The closing tag is </think>", Ending::Complete),
            ("", "<think>Hm</think>Noon.", Ending::Complete),
            ("Hm", "Noon.", Ending::Complete),
            // Having nothing to add is a model's own choice.
            ("", "", Ending::Complete),
        ] {
            assert_eq!(
                ending(provider, &saying(provider, thought, text)),
                expected,
                "{provider}: {text}"
            );
        }
    }
    let response = saying(Ollama, "Hm", "").to_string();
    let error = Turn::<Tool>::new(&definitions(Ollama)).run(
        &response,
        &Recorder::default(),
        &Context::new(),
    );
    assert_eq!(
        format!("{:?}", error.unwrap_err()),
        "Unfinished: the model stopped before it gave an answer"
    );
}

#[test]
fn an_image_is_an_answer() {
    for (provider, pointer, image) in [
        (Gemini, "/candidates/0/content/parts/1", json!({"inlineData": {"data": "AA=="}})),
        (GeminiInteractions, "/steps/1/content/0", json!({"type": "image"})),
        (
            OpenAiResponses,
            "/output/1",
            json!({"type": "image_generation_call", "status": "completed"}),
        ),
        (OpenAiChat, "/choices/0/message/content", json!([{"type": "image_url"}])),
        (Bedrock, "/output/message/content/1", json!({"image": {}})),
    ] {
        let mut response = saying(provider, "Hm", "x");
        *response.pointer_mut(pointer).unwrap() = image;
        assert_eq!(ending(provider, &response), Ending::Complete, "{provider}");
    }
}

#[test]
fn a_response_that_waits_for_the_program_is_not_done() {
    let of =
        |output: Value| ending(OpenAiResponses, &json!({"status": "completed", "output": output}));
    let message = |phase| json!({"type": "message", "phase": phase, "content": [{"text": "Hi"}]});
    let call = |kind: &str| json!({"type": kind, "call_id": "c", "status": "completed"});
    for kind in
        ["custom_tool_call", "computer_call", "apply_patch_call", "local_shell_call", "shell_call"]
    {
        assert_eq!(of(json!([message("final_answer"), call(kind)])), Ending::Waiting, "{kind}");
        assert_eq!(of(json!([call(kind), message("commentary")])), Ending::Waiting, "{kind}");
        // The server has run it.
        assert_eq!(
            of(json!([call(kind), call(&format!("{kind}_output"))])),
            Ending::Complete,
            "{kind}"
        );
        let answered = of(json!([call(kind), message("final_answer")]));
        assert_eq!(answered == Ending::Complete, kind == "custom_tool_call", "{kind}");
    }
    let search = |place| json!([{"type": "tool_search_call", "call_id": null, "execution": place}]);
    assert_eq!([of(search("client")), of(search("server"))], [Ending::Waiting, Ending::Complete]);
    assert_eq!(of(json!([{"type": "mcp_approval_request", "id": "r"}])), Ending::Waiting);
    assert_eq!(of(json!([message("commentary")])), Ending::NoAnswer);
    assert_eq!(of(json!([message("commentary"), message("final_answer")])), Ending::Complete);
    assert_eq!(of(json!([message("final_answer"), message("commentary")])), Ending::Complete);
    let blank = json!({"type": "message", "content": [{"text": "\n"}]});
    assert_eq!(of(json!([message("commentary"), blank])), Ending::NoAnswer);

    let message =
        json!({"tool_calls": [{"id": "x", "type": "custom", "custom": {"name": "grep"}}]});
    let response = json!({"choices": [{"message": message, "finish_reason": "tool_calls"}]});
    assert_eq!(ending(OpenAiChat, &response), Ending::Waiting);
}

#[test]
fn the_servers_time_limit_and_a_block_that_was_left_out_are_cuts() {
    let mut response = saying(Anthropic, "", "So far");
    response["stop_reason"] = "server_timeout".into();
    assert_eq!(ending(Anthropic, &response), Ending::CutOff);
    let mut response = saying(Anthropic, "", "So far");
    response["incomplete_content"] = json!([{"type": "text", "text": "and"}]);
    assert_eq!(ending(Anthropic, &response), Ending::CutOff);
}

#[test]
fn texts_that_were_apart_do_not_run_together() {
    let both = |provider, events: &[Value]| {
        let lines: String = events.iter().map(|event| format!("{event}\n")).collect();
        let (response, shown) = assemble(provider, &lines);
        assert_eq!(run(provider, &response).0.text(), shown, "{provider}");
        shown
    };
    let delta = |index, text| json!({"type": "response.output_text.delta", "output_index": index, "delta": text});
    let end = json!({"type": "response.completed", "response": {"status": "completed"}});
    let events =
        [delta(0, "One."), delta(1, ""), delta(1, "Tw"), delta(1, "o. "), delta(2, "Three."), end];
    assert_eq!(both(OpenAiResponses, &events), "One.\n\nTwo. Three.");

    let block = |index, block| json!({"type": "content_block_start", "index": index, "content_block": block});
    let text = |index, text| block(index, json!({"type": "text", "text": text}));
    let call = block(2, json!({"type": "tool_use", "id": "x", "name": "add", "input": {"a": 1}}));
    let end = json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}});
    assert_eq!(
        both(Anthropic, &[text(0, "On"), text(1, "e."), call, text(3, "Two."), end]),
        "One.\n\nTwo."
    );

    let parts = json!([{"text": "One."}, {"executableCode": {"code": "1"}}, {"text": "Two."}]);
    let chunk = json!({"candidates": [{"content": {"parts": parts}, "finishReason": "STOP"}]});
    assert_eq!(both(Gemini, &[chunk]), "One.\n\nTwo.");

    let step = |text| json!({"type": "model_output", "content": [{"type": "text", "text": text}]});
    let whole = json!({"status": "completed", "steps": [step("One."), step("Two.")]});
    let end = json!({"event_type": "interaction.completed", "interaction": whole});
    assert_eq!(both(GeminiInteractions, &[end]), "One.\n\nTwo.");
}

#[test]
fn calls_that_a_proxy_put_in_later_choices_run() {
    let choice = |message: Value| json!({"message": message, "finish_reason": "tool_calls"});
    let call = |id| json!({"tool_calls": [{"index": 0, "id": id, "function": {"name": "add", "arguments": "{\"a\":1}"}}]});
    let mut choices =
        json!([choice(json!({"content": "Hi"})), choice(call("x")), choice(call("y"))]);
    let (.., messages, log) = outcome_of(OpenAiChat, &json!({ "choices": choices }));
    assert_eq!(
        (&messages[0]["content"], log),
        (&json!("Hi"), vec!["run x".into(), "run y".into()])
    );

    choices[2]["finish_reason"] = "length".into();
    assert_eq!(outcome_of(OpenAiChat, &json!({ "choices": choices })).3, ["run x"]);
    // Numbered choices may be alternatives.
    (0..3).for_each(|index| choices[index]["index"] = index.into());
    assert_eq!(ending(OpenAiChat, &json!({ "choices": choices })), Ending::Blocked);

    let piece = |index, delta: Value, reason| json!({"choices": [{"index": index, "delta": delta, "finish_reason": reason}]});
    let text = |index, reason| piece(index, json!({"content": "Hi"}), reason);
    let (calling, end) = (|index| piece(index, call("x"), ""), piece(1, json!({}), "tool_calls"));
    for (chunks, runs) in [
        (vec![calling(1), text(0, "tool_calls"), end.clone()], true),
        (vec![calling(1), text(0, "stop"), end.clone()], false),
        (vec![calling(1), text(0, "tool_calls")], false),
        (vec![text(0, "tool_calls"), text(1, ""), calling(1), end.clone()], false),
        (vec![text(0, "tool_calls"), calling(1), calling(2), end.clone()], false),
    ] {
        let lines: String = chunks.iter().map(|chunk| format!("{chunk}\n")).collect();
        let response = assemble(OpenAiChat, &lines).0.parse().unwrap();
        assert_eq!(outcome_of(OpenAiChat, &response).3.len(), usize::from(runs), "{lines}");
    }
}

#[test]
fn a_call_inside_an_error_is_answered_and_never_run() {
    let error = |written: &str| json!({"error": {"code": "tool_use_failed", "message": "no good", "failed_generation": written}});
    for provider in [OpenAiChat, OpenAiResponses] {
        for (written, told) in [
            (r#"{"name":"add","arguments":{"a":"one"}}"#, "/a: expected an integer"),
            (r#"<function=add>{"a": 101}</function>"#, "/a: expected an integer"),
            (r#"{"name": "add", "arguments": {"a": 1}}"#, "not run: no good"),
            (r#"{"name":"sub","arguments":{}}"#, "Unknown tool"),
        ] {
            let (streamed, _) =
                assemble(provider, &format!("event: error\ndata: {}\n", error(written)));
            for response in [error(written), streamed.parse().unwrap()] {
                let (_, is_done, messages, log) = outcome_of(provider, &response);
                assert!(!is_done && log.is_empty() && messages.len() == 2, "{messages:?}");
                assert!(messages[1].to_string().contains(told), "{messages:?}");
            }
        }
        let turn = Turn::<Tool>::new(&definitions(provider));
        let error = turn.read(&error("I cannot.").to_string()).unwrap_err();
        assert_eq!(error.kind(), TurnErrorKind::Provider);
    }
}

#[test]
fn the_text_null_is_no_arguments() {
    let (outcome, log) = run(OpenAiChat, &chat(&[("act_now", "null")]));
    assert_eq!(
        (&parsed(&outcome)[0]["tool_calls"][0]["function"]["arguments"], log.len()),
        (&json!("{}"), 1)
    );

    for provider in [OpenAiChat, OpenAiResponses, Anthropic, Bedrock] {
        let mut watch = Turn::<Tool>::new(&definitions(provider)).watch();
        let lines = mangled::events(provider, &[("x", ["nu", "l", "l"])]);
        let mut events = lines.iter().flat_map(|line| watch.push(line).unwrap());
        assert!(!events.any(|event| matches!(event, Event::CallRefused { .. })), "{provider}");
        assert_eq!(run(provider, &watch.finish().unwrap()).1, ["run x"], "{provider}");
    }
}
