//! Streams in which the provider gives up on what it has begun.

use super::mangled::events;
use super::*;
use crate::provider::Provider::{
    Anthropic, Bedrock, Gemini, GeminiInteractions, OpenAiChat, OpenAiResponses,
};

fn finished(provider: Provider, lines: &[String]) -> Result<String, TurnError> {
    let mut assembler = Assembler::new(provider);
    lines.iter().try_for_each(|line| assembler.push(line).map(drop))?;
    assembler.finish()
}

#[test]
fn no_call_of_an_abandoned_attempt_runs() {
    let start = |provider, id: &str| match provider {
        Anthropic => json!({"type": "message_start", "message": {}}),
        Bedrock => json!({"messageStart": {"role": "assistant"}}),
        OpenAiResponses => json!({"type": "response.created"}),
        GeminiInteractions => json!({"event_type": "interaction.created"}),
        Gemini => json!({"responseId": id}),
        _ => json!({"id": id, "choices": [{"delta": {"role": "assistant"}}]}),
    };
    for provider in [Anthropic, Bedrock, OpenAiResponses, GeminiInteractions, Gemini, OpenAiChat] {
        let call = events(provider, &[("x", ["{", "", "}"])]);
        let with = |ids: [&[&str]; 2]| {
            let [before, after] =
                ids.map(|ids| ids.iter().map(|id| start(provider, id).to_string()));
            let lines = before.chain([call[0].clone()]).chain(after).chain(call.last().cloned());
            finished(provider, &lines.collect::<Vec<_>>())
        };
        assert!(with([&["a", "a"], &[]]).is_ok(), "{provider}");
        let error = with([&["a"], &["b", "b"]]).unwrap_err();
        assert!(error.to_string().contains("a second response"), "{provider}: {error}");
        // Some servers give every chunk an id of its own.
        assert!(provider != OpenAiChat || with([&["a"], &["b", "c"]]).is_ok());
    }
}

#[test]
fn a_block_that_is_marked_incomplete_neither_runs_nor_goes_back() {
    let calls = [("x", ["{\"how\"", ":", "\"a\"}"]), ("y", ["{", "", "}"])];
    for reason in ["tool_use", "pause_turn", "max_tokens"] {
        let mut lines = events(Anthropic, &calls);
        lines.truncate(lines.len() - 2);
        lines.push(
            json!({"type": "content_block_stop", "index": 1, "incomplete": true}).to_string(),
        );
        lines.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}}).to_string());
        let (outcome, log) = run(Anthropic, &finished(Anthropic, &lines).unwrap());
        assert_eq!((outcome.calls().len(), log), (1, vec!["run x".into()]), "{reason}");
        assert!(
            outcome.ending() != Ending::Complete
                && !outcome.messages()[0].as_json().contains("\"y\"")
        );
    }
}
