//! An event that is only compared with the one before it has the effect that reading it would.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::streams::assemble;
use super::*;
use crate::provider::Provider::{
    Anthropic, Bedrock, Gemini, GeminiInteractions, Ollama, OpenAiChat, OpenAiResponses,
};

/// A provider, its first events, two kinds of event that repeat, and its last one. `S` stands for a
/// string, `N` for a number and `~` for space.
const STREAMS: [(Provider, &[&str], [&str; 2], &str); 8] = [
    (
        Anthropic,
        &[
            r#"{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}"#,
            r#"{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"x","name":"add"}}"#,
        ],
        [
            r#"{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":S~}~}~"#,
            r#"{"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":S}~}"#,
        ],
        r#"{"type":"message_delta","delta":{"stop_reason":"tool_use"}}"#,
    ),
    (
        Anthropic,
        &[r#"{"type":"content_block_start","index":10,"content_block":{"type":"thinking"}}"#],
        [
            r#"{"type":"content_block_delta","index":10,"delta":{"type":"text_delta","text":S}~}"#,
            r#"{"delta":{"type":"thinking_delta","thinking":S},"type":"content_block_delta","index":10~}"#,
        ],
        r#"{"type":"message_delta","delta":{"stop_reason":"end_turn"}}"#,
    ),
    (
        Gemini,
        &[],
        [
            r#"{"candidates": [{"content": {"parts": [{"text": S}]}}], "usageMetadata": {"a": N, "b": [{"c": N}]~}, "id": "r"}"#,
            r#"{"usageMetadata":N,"candidates":[{"content":{"parts":[{"text":S}]}}]~}"#,
        ],
        r#"{"candidates":[{"finishReason":"STOP"}]}"#,
    ),
    (
        Ollama,
        &[],
        [
            r#"{"created_at":S,"message":{"role":"assistant","content":S},"done":false~}"#,
            r#"{"message":{"content":"","thinking":S},"created_at":{"at":N~}~}"#,
        ],
        r#"{"done":true}"#,
    ),
    (
        Bedrock,
        &[],
        [
            r#"{"contentBlockDelta":{"contentBlockIndex":0,"delta":{"reasoningContent":{"text":S}},"p":S}~}"#,
            r#"{"contentBlockDelta":{"p":S,"contentBlockIndex":1,"delta":{"text":S}}}"#,
        ],
        r#"{"messageStop":{"stopReason":"end_turn"}}"#,
    ),
    (
        OpenAiChat,
        &[
            r#"{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"x","function":{"name":"add"}}]}}]}"#,
        ],
        [
            r#"{"choices":[{"delta":{"content":S}}],"obfuscation":S~}"#,
            r#"{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":S}}~]}}~]}"#,
        ],
        r#"{"choices":[{"finish_reason":"tool_calls"}]}"#,
    ),
    (
        OpenAiResponses,
        &[
            r#"{"type":"response.output_item.added","output_index":1,"item":{"type":"function_call","call_id":"x","name":"add"}}"#,
        ],
        [
            r#"{"type":"response.output_text.delta","sequence_number":N,"output_index":0,"delta":S}"#,
            r#"{"type":"response.function_call_arguments.delta","output_index":1,"delta":S,"sequence_number":N~}"#,
        ],
        r#"{"type":"response.completed","response":{"status":"completed"}}"#,
    ),
    (
        GeminiInteractions,
        &[
            r#"{"event_type":"step.start","index":0,"step":{"type":"model_output"}}"#,
            r#"{"event_type":"step.start","index":1,"step":{"type":"function_call","id":"x","name":"add"}}"#,
        ],
        [
            r#"{"event_type":"step.delta","index":0,"delta":{"type":"text","text":S},"event_id":S}"#,
            r#"{"event_type":"step.delta","index":1,"delta":{"type":"arguments_delta","arguments":S}~}"#,
        ],
        r#"{"event_type":"interaction.completed","interaction":{"status":"completed"}}"#,
    ),
];

const STRINGS: [&str; 8] = [
    r#""""#,
    r#""a""#,
    r#""{""#,
    r#"" } ]""#,
    r#""\"a\":1}""#,
    r#""é\n""#,
    r#""\ud83c""#,
    r#""\udf0a""#,
];
const NUMBERS: [&str; 4] = ["1", "1", "12", "-0.5e1"];
const SPACES: [&str; 4] = ["", " ", "        ", "                   "];
const ODD: [&str; 14] =
    ["", "null", "01", "1", "\"", "\"\\x\"", "\"\t\"", "}", "]", "\t", "é", "{}", " 2", ",\"k\":1"];
const NAMES: [&str; 6] =
    ["", "", "event: content_block_delta", "event: error", "event: error            ", ": comment"];

/// Everything that a watch says of `pushes`, up to its first error.
fn watched(
    provider: Provider,
    pushes: impl IntoIterator<Item = String>,
) -> (Vec<Event>, Result<String, String>) {
    let (mut watch, mut events) = (Turn::<Tool>::new(&definitions(provider)).watch(), Vec::new());
    let pushed =
        pushes.into_iter().try_for_each(|it| watch.push(&it).map(|new| events.extend(new)));
    (events, pushed.and_then(|()| watch.finish()).map_err(|error| error.to_string()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_repeat_has_the_effect_of_its_event(
        (provider, first, kinds, last) in select(&STREAMS[..]),
        runs in prop::collection::vec((0..2_usize, 1..5_usize), 1..4),
        choices in prop::collection::vec(any::<Index>(), 97),
        odd in prop::option::of((0..30_usize, select(&ODD[..]))),
        name in (0..60_usize, select(&NAMES[..])),
        line_break in select(&["\n", "\r\n", "\r"][..]),
    ) {
        let mut choices = choices.iter().cycle().enumerate();
        let mut fill = |character| {
            let options: &[&str] = match character {
                'S' => &STRINGS,
                'N' => &NUMBERS,
                '~' => &SPACES,
                _ => return String::from(character),
            };
            let (count, choice) = choices.next().unwrap();
            odd.filter(|it| it.0 == count).map_or(*choice.get(options), |it| it.1).into()
        };
        let repeats = runs.iter().flat_map(|&(kind, count)| vec![kinds[kind]; count]);
        let repeats: Vec<String> = repeats.map(|it| it.chars().map(&mut fill).collect()).collect();
        let events = first.iter().copied().chain(repeats.iter().map(String::as_str)).chain([last]);
        let mut lines: Vec<_> = events.flat_map(|it| [format!("data: {it}"), String::new()]).collect();
        lines.insert(name.0.min(lines.len()), name.1.into());

        // No line is like an earlier one once each has its own indentation.
        let indented = lines.iter().enumerate().map(|(count, line)| " ".repeat(count + 1) + line);
        let expected = watched(provider, indented);
        prop_assert_eq!(&watched(provider, lines.clone()), &expected, "{:#?}", lines);
        prop_assert_eq!(watched(provider, [lines.join(line_break) + line_break]).1, expected.1);
    }
}

#[test]
fn the_tools_that_a_stream_repeats_are_kept_and_checked() {
    const TOOLS: &str = r#""tools":[{"name":"a\n"},[]]"#;
    let stream = |first: &str, last: &str| {
        let created = format!(r#"{{"type":"response.created","response":{{{first}}}}}"#);
        let completed = format!(r#"{{"type":"response.completed","response":{{{last}}}}}"#);
        watched(OpenAiResponses, [created, completed]).1
    };
    for last in [
        format!(r#"{TOOLS},"status":"completed""#),
        format!(r#""output":[{{"type":"mcp_list_tools",{TOOLS}}}],{TOOLS},{TOOLS}"#),
        format!(r#""error":{{{TOOLS}}}"#),
        format!("{TOOLS}]"),
        format!("{TOOLS}1"),
        TOOLS.replace("[]", "[1]"),
        TOOLS.replace("[]", "[,]"),
    ] {
        assert_eq!(stream(TOOLS, &last), stream("", &last), "{last}");
    }
    assert!(stream(TOOLS, TOOLS).unwrap().contains(TOOLS));
}

#[test]
fn the_last_usage_counts() {
    let chunk = |count| {
        format!(
            r#"{{"candidates":[{{"content":{{"parts":[{{"text":"a"}}]}}}}],"usageMetadata":{{"n":{count}}}}}"#
        )
    };
    let end = r#"{"candidates":[{"finishReason":"STOP"}]}"#;
    let (response, said) =
        assemble(Gemini, &[chunk(9), chunk(10), chunk(9), end.into()].join("\n"));
    assert!(said == "aaa" && response.starts_with(r#"{"usageMetadata":{"n":9},"#), "{response}");
}
