//! A call's result in rmcp's types.

use std::borrow::Cow;

use rmcp::model::{CallToolResult, ContentBlock};

use crate::decode::rounding::first_long;
use crate::provider::mcp::{Layout, write_result};
use crate::provider::wire::ToolResult;
use crate::tool::ReplyPart;

pub(super) fn result_of(
    result: &ToolResult<'_>,
    takes_any: bool,
) -> serde_json::Result<CallToolResult> {
    of_text(result, takes_any).map_or_else(|| through_json(result, takes_any), Ok)
}

/// rmcp would round a long number, so structured content with one goes only as text.
fn is_exact(json: &str) -> bool {
    first_long(json).is_none()
}

/// Most replies have only text and JSON, which need not be written out for rmcp to read.
fn of_text(result: &ToolResult<'_>, takes_any: bool) -> Option<CallToolResult> {
    let is_text = |part: &ReplyPart| {
        matches!(part, ReplyPart::Text { extra: None, .. } | ReplyPart::Json { extra: None, .. })
    };
    (result.reply.extra().is_none() && result.reply.parts().iter().all(is_text)).then_some(())?;
    let layout = Some(Layout::of(result, takes_any, is_exact)).filter(|layout| !layout.is_unmet)?;
    let mut made = CallToolResult::success(
        layout.parts().map(|it| ContentBlock::text(it.to_text())).collect(),
    );
    made.structured_content =
        layout.structured.as_deref().map(serde_json::from_str).transpose().ok()?;
    made.is_error = Some(result.is_error());
    Some(made)
}

fn through_json(result: &ToolResult<'_>, takes_any: bool) -> serde_json::Result<CallToolResult> {
    let write = |result: &ToolResult<'_>| write_result(result, takes_any, is_exact);
    let json = write(result);
    if !is_exact(&json) {
        let why = "the tool ran, but its result has a number that is too long to be passed on";
        return Ok(CallToolResult::error(vec![ContentBlock::text(why)]));
    }
    // rmcp may not take another server's annotations, and the tool has run by now.
    serde_json::from_str(&json).or_else(|_| {
        let reply = result.reply.parts().iter().map(ReplyPart::with_audience_only).collect();
        serde_json::from_str(&write(&ToolResult { reply: Cow::Owned(reply), ..*result }))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::provider::wire::SizeLimit;
    use crate::tool::{Reply, ToolError};

    #[test]
    fn text_gives_the_result_that_its_json_would() {
        let json = |text: &str| Reply::from_json_text(text.into());
        let replies = [
            Reply::empty(),
            Reply::text("a \"b\"\n\0"),
            Reply::text(r#" {"a":1}"#),
            Reply::text("null").and(json("null")),
            json(r#"{"a":[1.50,"\u00e9"],"a":2}"#),
            json("[1]").and(json("{}")),
            json(r#"{"n":18446744073709551616}"#),
            json(r#"{"half":"\ud800"}"#),
            Reply::from_mcp(r#"{"content":[],"structuredContent":{"a":1}}"#).unwrap(),
        ];
        let mut compared = 0;
        for (reply, case) in replies.iter().flat_map(|reply| (0..24).map(move |case| (reply, case)))
        {
            let (error, takes_any) = (ToolError::with_reply(reply.clone()), case & 1 == 0);
            let limit =
                SizeLimit { bytes: if case & 2 == 0 { 5 } else { 500 }, counts_files: true };
            let mut result = ToolResult::new(
                if case & 4 == 0 { Ok(reply) } else { Err(&error) },
                true,
                limit,
                false,
            );
            result.output_is_object = [None, Some(true), Some(false)][case / 8];
            if let Some(made) = of_text(&result, takes_any) {
                assert_eq!(made, through_json(&result, takes_any).unwrap(), "{reply} {case}");
                compared += 1;
            }
        }
        assert!(compared > 150);
    }
}
