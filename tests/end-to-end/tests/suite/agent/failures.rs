//! Errors from the provider and the network. Each leaves the conversation as it was.

use std::io::{self, Cursor, Read};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use serde_json::json;
use toolcast_end_to_end::harbour::Tool;
use toolcast_runtime::agent::{
    AgentError, AgentErrorKind, AgentEvent, AsyncAgent, Model, Request, Script, http,
};
use toolcast_runtime::{AsyncTurn, Cancellation, Context, Provider};

use super::*;

/// The error of a run that is not tried again, and has changed nothing.
fn failure(model: Model, sender: &(impl Sender + Clone)) -> AgentError {
    let Run { result, conversation, calls, .. } = run(&agent(model, sender).retries(0));
    assert_eq!((conversation.messages().len(), calls.len()), (1, 0));
    result.unwrap_err()
}

fn with_header(status: u16, name: &str, value: &str) -> Script {
    Script::new()
        .response(http::Response::builder().status(status).header(name, value).body("").unwrap())
}

#[test]
fn an_overload_is_waited_out_and_no_call_runs_twice() {
    let script =
        Script::new().call("tides.next", OBAN).error(529, "").error(503, "").text("At noon.");
    let Run { result, calls, events, .. } = run(&agent(model(CHAT), &script));
    assert_eq!(
        (result.unwrap(), calls.len(), sent(&script, 1)),
        ("At noon.".into(), 1, sent(&script, 3))
    );
    assert_eq!(events[6..8], ["retrying Provider"; 2]);

    let script = (0..9).fold(Script::new(), |script, _| script.error(500, ""));
    assert!(run(&agent(model(CHAT), &script)).result.unwrap_err().is_retryable());
    assert_eq!(script.requests().len(), 4);
}

#[test]
fn a_providers_error_has_its_status_its_code_and_its_words() {
    let google = json!([{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": "Quota.", "details": [{"retryDelay": "37s"}]}}]);
    for (status, body, code, is_retryable, words) in [
        (
            400,
            json!({"error": {"type": "invalid_request_error", "code": "context_length_exceeded", "message": "Too long."}}),
            Some("context_length_exceeded"),
            false,
            "Too long.",
        ),
        (
            429,
            json!({"error": {"code": "insufficient_quota", "message": "Pay."}}),
            Some("insufficient_quota"),
            false,
            "Pay.",
        ),
        (
            529,
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "Busy\u{1b}[2J"}}),
            Some("overloaded_error"),
            true,
            r"Busy\u001b[2J",
        ),
        (429, google.clone(), Some("RESOURCE_EXHAUSTED"), true, "Quota."),
        (404, json!({"error": "no such model"}), None, false, "no such model"),
        (400, json!([{"tool": "tides_next", "args": {"port": "Oban"}}]), None, false, "}]"),
    ] {
        let error = failure(model(CHAT), &Script::new().error(status, body));
        assert_eq!(
            (error.kind(), error.status(), error.code(), error.is_retryable()),
            (AgentErrorKind::Provider, Some(status), code, is_retryable)
        );
        assert!(error.to_string().ends_with(words), "{error}");
    }
    let error = failure(model(Provider::Gemini), &Script::new().response(whole(&google)));
    assert_eq!((error.status(), error.retry_after()), (Some(429), Some(Duration::from_secs(37))));
    let error = failure(
        model(Provider::Bedrock),
        &with_header(429, "x-amzn-errortype", "ThrottlingException:more"),
    );
    assert_eq!(error.to_string(), "the provider sent an error (status 429, ThrottlingException)");
    assert!(!failure(model(CHAT), &with_header(500, "x-should-retry", "false")).is_retryable());
    let error = failure(model(CHAT), &with_header(307, "location", "http://other.test"));
    assert!(error.to_string().ends_with("a redirect to http://other.test, which is not followed"));
}

#[test]
fn the_wait_is_the_providers_unless_that_is_too_long() {
    for (name, value, millis) in [
        ("retry-after", "1.5", Some(1500)),
        ("retry-after-ms", "20", Some(20)),
        ("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT", Some(0)),
        ("retry-after", "-1", None),
        ("retry-after", "NaN", None),
    ] {
        assert_eq!(
            failure(model(CHAT), &with_header(429, name, value)).retry_after(),
            millis.map(Duration::from_millis)
        );
    }
    for long in ["61", "1e400", "Fri, 31 Dec 9999 23:59:59 GMT"] {
        let script = with_header(429, "retry-after", long).text("At noon.");
        assert!(run(&agent(model(CHAT), &script)).result.unwrap_err().is_retryable());
    }
}

#[test]
fn cancelling_ends_a_wait() {
    let (script, stop) =
        (with_header(429, "retry-after", "60").text("At noon."), Cancellation::new());
    let (agent, context) =
        (agent(model(CHAT), &script), Context::new().with_cancellation(stop.clone()));
    let listener = |event: AgentEvent<'_, Tool>| {
        assert!(matches!(event, AgentEvent::Retrying { wait, .. } if wait.as_secs() == 60));
        let stop = stop.clone();
        std::thread::spawn(move || stop.cancel());
    };
    let error = agent
        .run_with(&mut agent.conversation("When?"), &Harbour::default(), &context, listener)
        .unwrap_err();
    assert_eq!((error.kind(), script.requests().len()), (AgentErrorKind::Cancelled, 1));
}

#[test]
fn an_error_that_quotes_the_key_does_not_show_it() {
    let escaped = KEY.replace('/', r"\/");
    let cut = format!("{}{KEY}", "x".repeat(985));
    let streamed = format!("data: {{\"choices\": {KEY}}}\n\n");
    for script in [
        Script::new().error(
            401,
            format!(r#"{{"error":{{"message":"Wrong key {escaped}","code":"{KEY}"}}}}"#),
        ),
        Script::new().error(401, cut),
        Script::new().error(200, json!({"echo": KEY})),
        Script::new().response(response("text/event-stream", streamed)),
    ] {
        let error = failure(model(CHAT), &script);
        let shown = format!("{error} {error:?} {:?}", error.code());
        assert!(
            shown.contains("[hidden]") && !shown.contains("harbour") && !shown.contains("0123"),
            "{shown}"
        );
    }
    let leaky = |request: Request| {
        Err::<http::Response<io::Empty>, _>(io::Error::other(format!(
            "{} {:?}",
            request.uri(),
            request.headers()["api-key"].to_str()
        )))
    };
    let model = Model::new(CHAT, "http://me:a-password@a.test?version=1&key=a-query-key", "m")
        .header("api-key", KEY);
    let shown = failure(model, &leaky).to_string();
    assert_eq!(
        shown,
        r#"the request failed: http://me:[hidden]@a.test/chat/completions?version=1&key=[hidden] Ok("[hidden]")"#
    );
}

#[test]
fn a_web_page_is_named_as_one() {
    let page =
        "<!DOCTYPE html><html><head><title>502 Bad Gateway</title></head><body>nginx</body></html>";
    for (provider, is_streamed) in providers().flat_map(|it| [(it, false), (it, true)]) {
        let model = model(provider).stream(is_streamed);
        let error = failure(model.clone(), &Script::new().error(502, page));
        assert_eq!(
            error.to_string(),
            "the provider sent an error (status 502): a web page titled “502 Bad Gateway”"
        );
        let error =
            failure(model, &Script::new().response(response("Text/HTML; charset=utf-8", page)));
        assert!(
            error.kind() == AgentErrorKind::Malformed
                && error.to_string().contains("check the base URL"),
            "{error}"
        );
    }
}

#[test]
fn a_body_that_is_cut_anywhere_is_a_lost_connection() {
    let call =
        json!({"id": "c1", "function": {"name": "tides_next", "arguments": r#"{"port":"Åbo"}"#}});
    let complete =
        json!({"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]})
            .to_string();
    let stream = call_chunks("tides_next", &[r#"{"port":"Åbo"}"#])
        + chunk(json!({}), Some("tool_calls")).trim_end();
    for (kind, body) in [("application/json", complete), ("text/event-stream", stream)] {
        for length in 0..body.len() {
            let error = failure(
                model(CHAT),
                &Script::new().response(response(kind, &body.as_bytes()[..length])),
            );
            assert!(
                error.kind() == AgentErrorKind::Connection && error.is_retryable(),
                "{length}: {error}"
            );
        }
    }
}

#[test]
fn a_body_that_never_ends_is_refused() {
    for (kind, status, problem) in [
        ("application/json", 200, "it is past the limit of 64 MiB"),
        ("text/event-stream", 200, "an event is past the limit of 64 MiB"),
        ("text/plain", 401, "(status 401): aaaa"),
    ] {
        let endless = move |_: Request| {
            let mut response = response(kind, io::repeat(b'a'));
            *response.status_mut() = status.try_into().unwrap();
            Ok(response)
        };
        let error = failure(model(CHAT), &endless);
        assert!(error.to_string().contains(problem) && !error.is_retryable(), "{error}");
    }
}

/// Gives a comment every millisecond, for ever.
struct Pings;

impl Read for Pings {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        std::thread::sleep(Duration::from_millis(1));
        Cursor::new(": ping\n").read(buffer)
    }
}

#[test]
fn a_stream_that_only_pings_runs_out_of_time() {
    let sender = |_: Request| Ok(response("text/event-stream", Pings));
    let error = run(&agent(model(CHAT), &sender).total_timeout(Duration::from_millis(20)))
        .result
        .unwrap_err();
    assert_eq!(
        (error.kind(), &*error.to_string()),
        (AgentErrorKind::Timeout, "the response did not end within 20ms")
    );
}

#[test]
fn a_stream_that_stalls_is_given_up_unless_it_is_done() {
    let said = chunk(json!({"content": "At noon."}), Some("stop"));
    for (start, expected) in [
        (said.clone(), Err("the server sent nothing for 20ms")),
        (said + "data: [DONE]\n", Ok("At noon.")),
    ] {
        let sender = move |_: Request| {
            let body = stream::iter([Ok(start.clone())]).chain(stream::pending());
            async { Ok(response("text/event-stream", body)) }
        };
        let agent =
            AsyncAgent::new(model(CHAT), AsyncTurn::<Tool>::new(&tools(CHAT)), sender).unwrap();
        let agent =
            agent.retries(0).idle_timeout(Duration::from_millis(20)).total_timeout(Duration::MAX);
        let mut conversation = agent.conversation("When?");
        let result =
            pollster::block_on(agent.run(&mut conversation, &Harbour::default(), &Context::new()));
        assert_eq!(conversation.messages().len(), 1 + usize::from(result.is_ok()));
        assert_eq!(
            result.map_err(|error| error.to_string()),
            expected.map(Into::into).map_err(Into::into)
        );
    }
}

#[test]
fn a_response_with_no_answer_stays_out_of_the_conversation() {
    let said = |message, reason| json!({"choices": [{"message": message, "finish_reason": reason}], "usage": {"completion_tokens": 7}});
    let cut = said(json!({"content": "At no"}), "length");
    let Run { result, conversation, .. } =
        run(&agent(model(CHAT), &Script::new().response(whole(&cut))));
    let error = result.unwrap_err();
    assert_eq!(
        (error.kind(), conversation.messages().len(), conversation.usage().output_tokens),
        (AgentErrorKind::Unfinished, 1, 7)
    );
    assert_eq!(error.turn_error().unwrap().outcome().unwrap().text(), "At no");

    let thought = said(json!({"reasoning_content": "Hm."}), "stop");
    assert!(failure(model(CHAT), &Script::new().response(whole(&thought))).is_retryable());
    let garbled = json!({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]});
    assert!(
        failure(model(Provider::Gemini), &Script::new().response(whole(&garbled))).is_retryable()
    );
    let plain = json!({"tool": "tides_next", "args": {"port": "Oban"}});
    assert_eq!(
        failure(model(CHAT), &Script::new().response(whole(&plain))).kind(),
        AgentErrorKind::Malformed
    );
}

#[test]
fn a_call_that_the_server_refused_goes_back_with_its_faults() {
    let written = r#"{"name":"tides_next","arguments":{"port":7}}"#;
    let refusal = json!({"error": {"code": "tool_use_failed", "message": "Bad call.", "failed_generation": written}});
    let script = Script::new().error(400, refusal).text("Sorry.");
    assert!(
        run(&agent(model(CHAT), &script)).result.is_ok()
            && sent(&script, 1).contains("/port: expected")
    );
}
