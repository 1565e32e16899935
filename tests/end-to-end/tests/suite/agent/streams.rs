//! Streams, in whatever pieces their bytes come.

use std::io::{self, Read};
use std::sync::{Arc, mpsc};

use serde_json::json;
use toolcast_runtime::Provider;
use toolcast_runtime::agent::{AgentErrorKind, Request, Script};

use super::*;

/// Gives a body at most so many bytes at a time.
struct Pieces(Box<dyn Read + Send>, usize);

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = buffer.len().min(self.1);
        self.0.read(&mut buffer[..size])
    }
}

fn in_pieces(script: Script, size: usize) -> impl Sender + Clone {
    move |request: Request| Ok(Sender::send(&script, request)?.map(|body| Pieces(body, size)))
}

/// A frame of Bedrock's, with a number among its headers and no checksums.
fn frame(header: &str, kind: &str, payload: &Value) -> Vec<u8> {
    let text =
        [&[header.len() as u8], header.as_bytes(), &[7, 0, kind.len() as u8], kind.as_bytes()]
            .concat();
    let (headers, payload) = ([&[1, b'n', 4, 0, 0, 0, 9], &text[..]].concat(), payload.to_string());
    let lengths =
        [16 + headers.len() + payload.len(), headers.len(), 0].map(|it| (it as u32).to_be_bytes());
    [lengths.as_flattened(), &headers, payload.as_bytes(), &[0; 4]].concat()
}

fn frames() -> Vec<u8> {
    [
        ("messageStart", json!({"role": "assistant"})),
        ("contentBlockDelta", json!({"contentBlockIndex": 0, "delta": {"text": "Højvande "}})),
        ("contentBlockDelta", json!({"contentBlockIndex": 0, "delta": {"text": "🌊"}})),
        ("messageStop", json!({"stopReason": "end_turn"})),
        ("metadata", json!({"usage": {"inputTokens": 5, "outputTokens": 2}})),
    ]
    .iter()
    .flat_map(|(kind, payload)| frame(":event-type", kind, payload))
    .collect()
}

#[test]
fn the_events_do_not_depend_on_where_the_bytes_are_parted() {
    let chat = [
        chunk(json!({"content": "Højvande "}), None),
        chunk(json!({"content": "🌊"}), Some("stop")),
    ]
    .concat()
        + r#"data: {"choices":[],"usage":{"prompt_tokens":5}}"#;
    let ollama = format!(
        "{}\n{}",
        json!({"message": {"content": "Højvande "}}),
        json!({"message": {"content": "🌊"}, "done": true, "prompt_eval_count": 5})
    );
    for (provider, kind, body) in [
        (CHAT, "text/event-stream; charset=utf-8", chat.replace('\n', "\r\n").into_bytes()),
        (CHAT, "text/plain", chat.into()),
        (Provider::Ollama, "application/json", ollama.into()),
        (Provider::Bedrock, "application/vnd.amazon.eventstream", frames()),
    ] {
        for size in [1, 2, 7, 100, 4096] {
            let sender = in_pieces(Script::new().response(response(kind, body.clone())), size);
            let Run { result, events, conversation, .. } =
                run(&agent(model(provider).stream(true), &sender));
            assert_eq!(
                (result.unwrap(), conversation.usage().input_tokens),
                ("Højvande 🌊".into(), 5)
            );
            assert_eq!(
                events,
                ["text Højvande ", "text 🌊", "responded", "step 2"],
                "{provider} {size}"
            );
        }
    }
}

#[test]
fn a_bad_call_is_stopped_at_its_first_fault() {
    let stream = call_chunks("tides_next", &[r#"{"port":"Oban"#, " and beyond", "UNREAD"])
        + "not an event\n";
    let script = Script::new().response(response("text/event-stream", stream)).text("Sorry.");
    let Run { result, events, calls, .. } = run(&agent(model(CHAT).stream(true), &script));
    assert!(result.is_ok() && calls.is_empty() && events[3] == "refused 0", "{events:?}");
    assert!(sent(&script, 1).contains("/port: expected") && !sent(&script, 1).contains("UNREAD"));
}

#[test]
fn a_bad_call_that_came_whole_does_not_cost_the_calls_after_it() {
    let part = |port: Value, reason| {
        let content =
            json!({"parts": [{"functionCall": {"name": "tides.next", "args": {"port": port}}}]});
        format!(
            "data: {}\n\n",
            json!({"candidates": [{"content": content, "finishReason": reason}]})
        )
    };
    let stream = part(7.into(), None) + &part("Oban".into(), Some("STOP"));
    let script = Script::new().response(response("text/event-stream", stream)).text("At noon.");
    assert_eq!(run(&agent(model(Provider::Gemini).stream(true), &script)).calls, ["Oban"]);
}

#[test]
fn an_error_in_a_stream_says_whether_it_may_pass() {
    let event = |kind| {
        format!(
            "event: error\ndata: {}\n\n",
            json!({"type": "error", "error": {"type": kind, "message": "No."}})
        )
        .into_bytes()
    };
    let failed = json!({"type": "response.failed", "response": {"status": "failed", "error": {"code": "server_error", "message": "No."}}});
    for (provider, body, code, is_retryable) in [
        (Provider::Anthropic, event("overloaded_error"), "overloaded_error", true),
        (Provider::Anthropic, event("invalid_request_error"), "invalid_request_error", false),
        (Provider::OpenAiResponses, format!("data: {failed}\n\n").into(), "server_error", true),
        (
            Provider::Bedrock,
            frame(":exception-type", "throttlingException", &json!({"message": "No."})),
            "throttlingException",
            true,
        ),
    ] {
        let script = Script::new().response(response("", body));
        let error =
            run(&agent(model(provider).stream(true), &script).retries(0)).result.unwrap_err();
        assert_eq!((error.code(), error.is_retryable()), (Some(code), is_retryable), "{error}");
        assert!(error.to_string().ends_with("): No."), "{error}");
    }
}

#[test]
fn a_frame_that_is_cut_or_damaged_is_an_error() {
    let result = |body: Vec<u8>| {
        let script = Script::new().response(response("", body));
        run(&agent(model(Provider::Bedrock).stream(true), &script).retries(0))
            .result
            .map_err(|error| error.kind())
    };
    assert_eq!(result(frames()[..frames().len() - 1].into()), Err(AgentErrorKind::Connection));
    for place in [0, 4, 7, 12, 14, 33] {
        let mut damaged = frames();
        damaged[place] = 0xff;
        assert_eq!(result(damaged), Err(AgentErrorKind::Malformed), "{place}");
    }
}

#[test]
fn nothing_is_read_after_a_streams_last_event() {
    struct Unread;

    impl Read for Unread {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("this would block on a connection that is held open")
        }
    }

    let lines = |events: &[Value]| {
        events.iter().map(|it| format!("data: {it}\n")).collect::<String>().into_bytes()
    };
    for (provider, body) in [
        (CHAT, (chunk(json!({"content": "Hi"}), Some("stop")) + "data: [DONE]\n").into_bytes()),
        (
            Provider::OpenAiResponses,
            lines(&[json!({"type": "response.completed", "response": {"output": []}})]),
        ),
        (
            Provider::Anthropic,
            lines(&[
                json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}}),
                json!({"type": "message_stop"}),
            ]),
        ),
        (
            Provider::GeminiInteractions,
            lines(&[
                json!({"event_type": "interaction.completed", "interaction": {"status": "completed"}}),
            ]),
        ),
        (Provider::Ollama, format!("{}\n", json!({"message": {}, "done": true})).into_bytes()),
        (Provider::Bedrock, frames()),
    ] {
        let kind = if provider == Provider::Bedrock { "" } else { "application/json" };
        let sender =
            move |_: Request| Ok(response(kind, io::Cursor::new(body.clone()).chain(Unread)));
        run(&agent(model(provider).stream(true), &sender)).result.unwrap();
    }
}

#[test]
fn the_end_of_a_chunked_stream_is_read_but_not_waited_for() {
    /// An end that comes only when the test takes it.
    struct End(mpsc::SyncSender<()>);

    impl Read for End {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            self.0.send(()).map(|()| 0).map_err(io::Error::other)
        }
    }

    let (end, ended) = mpsc::sync_channel(0);
    let end = Arc::new(Mutex::new(Some(End(end))));
    let sender = move |_: Request| {
        let events = chunk(json!({"content": "Hi"}), Some("stop")) + "data: [DONE]\n";
        let body = io::Cursor::new(events).chain(&b"\n"[..]);
        let body = body.chain(end.lock().unwrap().take().unwrap());
        Ok(http::Response::builder().header("transfer-encoding", "chunked").body(body).unwrap())
    };
    assert_eq!(run(&agent(model(CHAT).stream(true), &sender)).result.unwrap(), "Hi");
    assert!(ended.recv().is_ok(), "the body was dropped before its end");
}
