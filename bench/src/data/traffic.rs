//! A call as Chat Completions sends it: whole, and as chunks with their random padding.

use fastrand::Rng;
use harness::Call;
use serde_json::{Value, json};

/// Each text is held as a [`Call`], which is what the peers read.
pub struct Traffic {
    pub response: Call,
    pub chunks: Vec<Call>,
    /// The arguments, one to eight characters at a time.
    pub fragments: Vec<String>,
}

impl Traffic {
    pub fn of(call: &Call, random: &mut Rng) -> Self {
        let (mut letters, mut fragments) = (call.text.chars().peekable(), Vec::<String>::new());
        while letters.peek().is_some() {
            fragments.push(letters.by_ref().take(random.usize(1..=8)).collect());
        }
        let mut word = |least, most| -> String {
            (0..random.usize(least..=most)).map(|_| random.alphanumeric()).collect()
        };
        let (id, call_id) =
            (format!("chatcmpl-{}", word(29, 29)), format!("call_{}", word(24, 24)));
        let body = |key: &str, said: Value, reason: Option<&str>, more: (&str, Value)| {
            let choice = json!({"index": 0, key: said, "logprobs": null, "finish_reason": reason});
            let body = json!({"id": id, "object": "chat.completion", "created": 1_798_000_000, "model": "a-model",
                "service_tier": "default", "system_fingerprint": "fp_0123456789", "choices": [choice], more.0: more.1});
            Call { id: call.id, name: String::new(), text: body.to_string() }
        };
        let opening = |arguments: &str| {
            let function = json!({"name": call.name, "arguments": arguments});
            let calls =
                json!([{"index": 0, "id": call_id, "type": "function", "function": function}]);
            json!({"role": "assistant", "content": null, "tool_calls": calls, "refusal": null})
        };
        let usage = json!({"prompt_tokens": 812, "completion_tokens": 41, "total_tokens": 853});
        let response = body("message", opening(&call.text), Some("tool_calls"), ("usage", usage));
        let pieces = fragments
            .iter()
            .map(|it| (json!({"tool_calls": [{"index": 0, "function": {"arguments": it}}]}), None));
        let deltas = [(opening(""), None)]
            .into_iter()
            .chain(pieces)
            .chain([(json!({}), Some("tool_calls"))]);
        let chunks = deltas
            .map(|(delta, reason)| {
                body("delta", delta, reason, ("obfuscation", word(0, 15).into()))
            })
            .collect();
        Self { response, chunks, fragments }
    }
}
