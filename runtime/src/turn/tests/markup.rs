//! Calls, and parts of calls, that a server has left in the text.

use super::endings::saying;
use super::*;

const LEFT: [&str; 15] = [
    "One ` too many: <tool_call>{\"name\": \"add\"}",
    "<tools>\n{\"name\": \"add\"}",
    "{\"name\": \"add\", \"arguments\": {\"description\": \"x\"}}",
    "Let me see.<tool_call>\n{\"name\": \"add\", \"arguments\": {\"a\": 1}}\n</tool_call>",
    "<tool_call>{\"arguments\": {\"a\": 1}, \"name\": \"add\"}",
    "<tool_call>\n```json\n{\"name\": \"add\"}\n```",
    "```\nlet a = 1;\n```\n<function=add>\n<parameter=a>1</parameter>",
    "Use `x`: <tool_call>add\n<arg_key>a</arg_key>",
    "<invoke name=\"add\">",
    "<｜DSML｜invoke name=\"add\">",
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>add\n```json\n{}",
    "<|tool_call_begin|>functions.add:0<|tool_call_argument_begin|>{}",
    "[TOOL_CALLS]add[ARGS]{}",
    "<|python_tag|>add(a=1)",
    " {\"name\": \"add\", \"parameters\": {\"a\": 1}}",
];

const QUOTED: [&str; 11] = [
    "Usage: calc <tool> add",
    "Give it <parameters>, as in\n```\nlist.add(x)\n```",
    "Like this:\n```xml\n<tool_call>{\"name\": \"add\"}</tool_call>\n```",
    "````\n```\n<function=add>\n```\n````",
    "~~~\n[TOOL_CALLS]add\n~~~",
    "It writes `<tool_call>` and then \"add\", or ``<function=add>``.",
    "Some models write <tool_call> tags when they add numbers.",
    "<tool_call>{\"name\": \"subtract\"}</tool_call>",
    "<tool_call>{\"name\": \"address\"}</tool_call>",
    "Keep a Vec<ToolCall>, see [tool_call](a.html), and call list.add(x).",
    "{\"name\": \"add\", \"description\": \"Adds.\", \"parameters\": {}}",
];

#[test]
fn a_call_in_the_text_or_the_reasoning_neither_runs_nor_is_the_answer() {
    for provider in formats::MODELS {
        for left in LEFT {
            for (thought, text) in [("", left), (left, ""), (left, "One moment.")] {
                let (ending, is_done, _, log) =
                    outcome_of(provider, &saying(provider, thought, text));
                assert_eq!(
                    (ending, is_done, log.len()),
                    (Ending::CallInText, false, 0),
                    "{provider}: {left}"
                );
            }
        }
    }
}

#[test]
fn some_markers_count_only_in_the_text() {
    for left in [
        "commentary to=functions.add json{}",
        "call:default_api:add{a:1}",
        "<think>Hm</think>\n{\"name\":\"add\",\"arguments\":{}}",
    ] {
        let ending = |thought, text| {
            outcome_of(Provider::Gemini, &saying(Provider::Gemini, thought, text)).0
        };
        assert_eq!(
            [ending("", left), ending(left, "Two.")],
            [Ending::CallInText, Ending::Complete]
        );
    }
}

#[test]
fn a_leak_is_held_against_each_call_by_itself() {
    let ran = |text: &str, calls: &[(&str, &str)]| {
        let mut response: Value = chat(calls).parse().unwrap();
        response["choices"][0]["message"]["content"] = text.into();
        outcome_of(Provider::OpenAiChat, &response).3
    };
    let (leak, empty) = ("<parameter name='how'>gently</parameter>", ("act_now", "{}"));
    assert_eq!(ran(leak, &[("act_now", r#"{"how":"fast"}"#), empty]), ["run 0"]);
    assert_eq!(
        ran(
            &format!("<function=add><parameter=a>1</parameter>{leak}"),
            &[("add", r#"{"a":1}"#), empty]
        ),
        ["run 0"]
    );
    assert!(ran("<|python_tag|>add(a=1, b=2)", &[("add", r#"{"a":1}"#)]).is_empty());
}

#[test]
fn long_markup_is_read_once() {
    for piece in ["parameter=a ", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.", "`<", "\" "] {
        let text = format!("<tool_call>{}", piece.repeat(20_000));
        assert!(outcome_of(Provider::Ollama, &saying(Provider::Ollama, "", &text)).1);
    }
}

#[test]
fn an_answer_may_quote_markup() {
    for text in QUOTED {
        assert!(outcome_of(Provider::Ollama, &saying(Provider::Ollama, "", text)).1, "{text}");
    }
}

#[test]
fn a_call_does_not_run_without_an_argument_that_leaked() {
    let runs = |key: &str, text: &str, arguments: &str| {
        let mut response: Value = chat(&[("act_now", arguments)]).parse().unwrap();
        response["choices"][0]["message"][key] = text.into();
        let (.., messages, log) = outcome_of(Provider::OpenAiChat, &response);
        assert_eq!(
            log.is_empty(),
            messages[1].to_string().contains("came as text"),
            "{messages:?}"
        );
        !log.is_empty()
    };
    for leak in [
        "<｜DSML｜parameter name=\"how\" string=\"true\">gently</｜DSML｜parameter>",
        "<parameter=how>gently</parameter></function>",
        "<arg_key>how</arg_key><arg_value>gently</arg_value>",
        "<tool_call>{\"name\": \"act_now\", \"arguments\": {\"how\": \"gently\"}}",
        "<|python_tag|>act_now(how='gently')",
        "<|tool_call>call:act_now{how:<|\"|>gently<|\"|>}",
        "<tool_call>{'name': 'act_now', 'arguments': {'how' : 'gently'}}",
        r#"<tool_call>{"name":"act_now","arguments":"{\"how\":\"gently\"}"}"#,
        "<invoke name=\"act_now\"><how>gently</how></invoke>",
    ] {
        assert!(!runs("content", leak, "{}") && !runs("reasoning", leak, ""), "{leak}");
        // The server has only left a copy.
        assert!(runs("content", leak, r#"{"how":"gently"}"#), "{leak}");
    }
    assert!(
        !runs("content", r#"{"how":"gently"}"#, "{}")
            && runs("content", r#"{"status":"busy"}"#, "{}")
    );
    assert!(runs("content", "<tool_call>{\"name\":\"act_now\",\"arguments\":{}}", "{}"));
    assert!(runs("content", "<tool_call>{\"name\":\"add\",\"arguments\":{\"a\":1}}", "{}"));
    assert!(runs("content", "I will act now.", "{}"));
}
