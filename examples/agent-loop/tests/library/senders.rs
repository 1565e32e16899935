//! Each ready sender, through its agent.

use std::process::Command;
use std::time::Duration;

use toolcast_runtime::agent::{
    Agent, AgentError, AgentErrorKind, AsyncAgent, Model, Reqwest, Ureq,
};
use toolcast_runtime::{AsyncTurn, Context, Definitions, NoTools, Provider, Turn};

use crate::server::{Act, ok, serve};

const ANSWER: &str = r#"{"choices":[{"message":{"content":"At noon."},"finish_reason":"stop"}]}"#;
const BRIEF: Duration = Duration::from_millis(200);
const LONG: Duration = Duration::from_secs(60);

/// Asks the server at a URL, with so many retries and an idle and a total timeout.
type Ask = fn(&str, u32, [Duration; 2]) -> Result<String, AgentError>;

const SENDERS: [Ask; 2] = [
    |url, retries, [idle, total]| {
        let agent = Agent::new(model(url), Turn::<NoTools>::new(&no_tools()), Ureq::new())?;
        let agent = agent.retries(retries).idle_timeout(idle).total_timeout(total);
        agent.run(&mut agent.conversation("When?"), &(), &Context::new())
    },
    |url, retries, [idle, total]| {
        let agent = AsyncAgent::new(
            model(url),
            AsyncTurn::<NoTools>::new(&no_tools()),
            Reqwest::new().unwrap(),
        )?;
        let agent = agent.retries(retries).idle_timeout(idle).total_timeout(total);
        let task =
            async move { agent.run(&mut agent.conversation("When?"), &(), &Context::new()).await };
        let runtime = tokio::runtime::Runtime::new().unwrap();
        runtime.block_on(runtime.spawn(task)).unwrap()
    },
];

fn model(url: &str) -> Model {
    Model::new(Provider::OpenAiChat, url, "a-model").key("a-harbour-key")
}

fn no_tools() -> Definitions {
    Definitions::none(Provider::OpenAiChat)
}

#[test]
fn a_body_that_is_cut_is_asked_for_again() {
    for ask in SENDERS {
        let cut = format!("HTTP/1.1 200 OK\r\ncontent-length: 9999\r\n\r\n{ANSWER}");
        let server = serve(vec![Act::Close(cut), Act::Close(ok("application/json", ANSWER))]);
        assert_eq!(ask(&server.url, 1, [Duration::MAX; 2]).unwrap(), "At noon.");
        let requests: Vec<_> = server.requests.iter().collect();
        assert_eq!(requests[0], requests[1]);
        assert!(
            requests[0].starts_with("POST /chat/completions ")
                && requests[0].contains("Bearer a-harbour-key")
        );
    }
}

#[test]
fn a_redirect_is_not_followed() {
    for ask in SENDERS {
        let other = serve(vec![Act::Close(ok("application/json", ANSWER))]);
        let redirect = format!(
            "HTTP/1.1 307 Elsewhere\r\nlocation: {}\r\ncontent-length: 0\r\n\r\n",
            other.url
        );
        let error = ask(&serve(vec![Act::Close(redirect)]).url, 3, [LONG; 2]).unwrap_err();
        assert_eq!((error.status(), other.requests.try_iter().count()), (Some(307), 0));
    }
}

#[test]
fn a_server_that_stalls_is_given_up() {
    for (ask, start) in SENDERS
        .into_iter()
        .flat_map(|ask| [(ask, String::new()), (ask, ok("text/event-stream", ": ping\n"))])
    {
        for (limits, message) in [
            ([BRIEF, LONG], "the server sent nothing for 200ms"),
            ([LONG, BRIEF], "the response did not end within 200ms"),
        ] {
            let error = ask(&serve(vec![Act::Stall(start.clone())]).url, 0, limits).unwrap_err();
            assert_eq!((error.kind(), &*error.to_string()), (AgentErrorKind::Timeout, message));
        }
    }
}

#[test]
fn a_server_that_hangs_up_may_be_tried_again() {
    for ask in SENDERS {
        let error = ask(&serve(vec![Act::Close(String::new())]).url, 0, [LONG; 2]).unwrap_err();
        assert!(error.kind() == AgentErrorKind::Connection && error.is_retryable(), "{error}");
    }
}

#[test]
fn plain_http_goes_through_no_proxy() {
    let proxy = serve(vec![Act::Close(String::new())]);
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.env_clear().envs(["HTTP_PROXY", "ALL_PROXY"].map(|name| (name, &proxy.url)));
    let output = again.arg("a_redirect_is_not_followed").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
    assert_eq!(proxy.requests.try_iter().count(), 0);
}
