//! What is sent, and what is refused before anything is.

use serde_json::json;
use toolcast_end_to_end::harbour::Tool;
use toolcast_runtime::agent::{Agent, AgentErrorKind, Model, Request, Script};
use toolcast_runtime::{Context, Definitions, NoTools, Provider, Turn};

use super::*;

fn first_request(model: Model) -> (Request, Value) {
    let script = Script::new().text("At noon.");
    run(&agent(model, &script).system("Be brief.")).result.unwrap();
    (script.requests().remove(0), script.bodies().remove(0))
}

#[test]
fn each_provider_gets_its_whole_request() {
    let mut shown = String::new();
    for provider in providers() {
        let (request, _) = first_request(model(provider).max_tokens(500).stream(true));
        let body =
            str::from_utf8(request.body()).unwrap().replace(tools(provider).as_json(), "TOOLS");
        shown += &format!("{} {}\n", request.method(), request.uri());
        for (name, value) in request.headers() {
            shown += &format!("{name}: {}\n", value.to_str().unwrap());
        }
        shown += &format!("{body}\n\n");
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn a_models_name_and_the_base_urls_query_stay_in_their_places() {
    let uri = |provider, base, name| {
        first_request(Model::new(provider, base, name).stream(true)).0.uri().to_string()
    };
    assert_eq!(
        uri(CHAT, " http://a.test/v1/?api-version=1\n", "m"),
        "http://a.test/v1/chat/completions?api-version=1"
    );
    assert_eq!(
        uri(Provider::Bedrock, "http://a.test", "arn:x/y?z"),
        "http://a.test/model/arn%3Ax%2Fy%3Fz/converse-stream"
    );
    assert_eq!(
        uri(Provider::Gemini, "http://a.test?b=c", "models/g-3.1"),
        "http://a.test/models/g-3.1:streamGenerateContent?alt=sse&b=c"
    );
}

#[test]
fn the_programs_members_and_headers_are_merged_in() {
    let model = model(CHAT)
        .stream(true)
        .max_tokens(9)
        .member("max_completion_tokens", Value::Null)
        .member("temperature", 0.5)
        .member("stream_options", json!({"include_obfuscation": false}))
        .member("tools", json!([{"type": "custom"}]))
        .member("messages", json!([{"role": "user", "content": "An example."}]))
        .header("Authorization", "Basic other")
        .header("x-title", "Harbour");
    let (request, body) = first_request(model);
    assert_eq!((body.get("max_completion_tokens"), &body["temperature"]), (None, &json!(0.5)));
    assert_eq!(
        body["stream_options"],
        json!({"include_usage": true, "include_obfuscation": false})
    );
    assert_eq!(body["tools"][2], json!({"type": "custom"}));
    let said: Vec<_> =
        body["messages"].as_array().unwrap().iter().map(|it| &it["content"]).collect();
    assert_eq!(said, ["Be brief.", "An example.", "When do we sail?"]);
    assert_eq!(
        ["authorization", "x-title"].map(|name| &request.headers()[name]),
        ["Basic other", "Harbour"]
    );
}

#[test]
fn with_no_tools_or_key_neither_is_sent() {
    for provider in providers() {
        let (script, turn) =
            (Script::new().text("Hello."), Turn::<NoTools>::new(&Definitions::none(provider)));
        let agent =
            Agent::new(Model::new(provider, "http://a.test", "m").key("\n"), turn, script.clone())
                .unwrap();
        assert_eq!(
            agent.run(&mut agent.conversation("Hi."), &(), &Context::new()).unwrap(),
            "Hello."
        );
        let headers = format!("{:?}", script.requests()[0].headers());
        assert!(!sent(&script, 0).contains("tool") && !headers.contains("Sensitive"), "{provider}");
    }
}

#[test]
fn a_question_after_results_keeps_to_the_providers_order_of_roles() {
    let image = json!({"role": "user", "content": [{"image": {}}]});
    for (provider, expected) in [
        (Provider::Bedrock, &["user", "assistant", "user", "assistant", "user"][..]),
        (CHAT, &["user", "assistant", "tool", "assistant", "user", "user"]),
        (Provider::Anthropic, &["user", "assistant", "user", "user", "user"]),
    ] {
        let script = Script::new().call("tides.next", OBAN).text("At noon.");
        let agent = agent(model(provider), &script).max_steps(1);
        let mut conversation = run(&agent).conversation;
        ["Hurry.", " "].into_iter().for_each(|text| conversation.say(text));
        conversation.push(image.clone().into());
        resume(&agent, conversation).result.unwrap();
        let messages = script.bodies()[1]["messages"].take();
        let roles: Vec<_> = messages.as_array().unwrap().iter().map(|it| &it["role"]).collect();
        assert_eq!(roles, expected);
        assert!(
            provider != Provider::Bedrock
                || messages[4]["content"] == json!([{"text": "Hurry."}, {"image": {}}])
        );
    }
}

#[test]
fn settings_that_make_no_request_are_refused_without_the_key() {
    let at = |base: &str| Model::new(CHAT, base, "m");
    for (model, problem) in [
        (at(&format!("model.test?key={KEY}")), "the base URL must be"),
        (at(""), "the base URL must be"),
        (at("https://"), "the base URL must be"),
        (at("http://a.test/#top"), "the base URL must be"),
        (model(CHAT).key(format!("{KEY}\r\nx-other: 1")), "`authorization` is not all printable"),
        (model(CHAT).key(format!("\u{feff}{KEY}")), "`authorization` is not all printable"),
        (model(CHAT).header(&format!("api-key: {KEY}"), ""), "a header's name"),
        (model(CHAT).member("messages", Value::Null), "`messages` holds the conversation"),
        (model(Provider::Gemini), "definitions are for openai-chat, and the model speaks gemini"),
    ] {
        let error = Agent::new(model, Turn::<Tool>::new(&tools(CHAT)), Script::new()).unwrap_err();
        assert_eq!(error.kind(), AgentErrorKind::Setup);
        assert!(
            error.to_string().contains(problem) && !error.to_string().contains("harbour"),
            "{error}"
        );
    }
    let turn = Turn::<Tool>::new(&tools(Provider::Mcp));
    assert!(Agent::new(model(Provider::Mcp), turn, Script::new()).is_err());
}

#[test]
fn nothing_that_is_printed_or_saved_holds_the_key() {
    let script = Script::new().text("At noon.");
    let agent = agent(Model::new(CHAT, &format!("http://a.test?key={KEY}"), "m").key(KEY), &script);
    let conversation = run(&agent).conversation;
    let shown = format!("{agent:?} {script:?} {conversation:?} {}", json!(conversation));
    assert!(!shown.contains("harbour"), "{shown}");
}
