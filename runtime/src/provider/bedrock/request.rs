//! A request of Converse, and what the response says about itself.

use crate::decode::Part;
use crate::provider::wire::{
    self, Body, RequestFormat, RequestSettings, Summary, Usage, path_segment, tokens,
};

pub(super) const FORMAT: RequestFormat = RequestFormat {
    path: |request| {
        let operation = if request.is_streamed { "converse-stream" } else { "converse" };
        format!("/model/{}/{operation}", path_segment(request.model))
    },
    key_header: "authorization",
    headers: &[],
    body,
    history: "messages",
    push_message,
    // Only some models take one.
    takes_answer_schema: |_| false,
    answer_is_strict: true,
    summary,
    answer_text: |_| Ok(None),
};

fn body(request: &RequestSettings<'_>) -> Body {
    let format = request.answer.zip(request.described_answer()).map(|(answer, schema)| {
        Body::new()
            .set("type", Some("json_schema"))
            .set("structure.jsonSchema.name", Some(answer.wire_name()))
            .set("structure.jsonSchema.schema", Some(schema.to_string()))
    });
    Body::new()
        .set("system", request.system_blocks())
        .set("inferenceConfig.maxTokens", request.token_limit())
        .set("toolConfig.tools", request.tools.clone())
        .set("toolConfig.toolChoice", request.choice.clone())
        .set("outputConfig.textFormat", format)
}

/// The roles must take turns, so a question that follows results joins their message.
fn push_message(body: &mut String, message: &str, before: &str) {
    fn blocks(message: &str) -> Option<&str> {
        let blocks = message.strip_prefix(r#"{"role":"user","content":["#)?;
        Some(blocks).filter(|blocks| blocks.ends_with("}]}"))
    }
    match blocks(before).and(blocks(message)) {
        Some(blocks) => {
            body.truncate(body.len() - "]}".len());
            body.extend([",", blocks]);
        }
        None => wire::push_message(body, message, before),
    }
}

/// Its id is in a header.
fn summary(response: Part<'_>) -> Summary {
    let (read, written) = ("cacheReadInputTokens", "cacheWriteInputTokens");
    let usage = response.get("usage");
    let usage = Usage {
        input_tokens: tokens(usage, &["inputTokens", read, written]),
        cached_tokens: tokens(usage, &[read]),
        cache_write_tokens: tokens(usage, &[written]),
        output_tokens: tokens(usage, &["outputTokens"]),
        reasoning_tokens: 0,
    };
    Summary { usage, ..Summary::default() }
}
