//! Names what a chat or a web page leaves in pasted text, where a parser sees only a syntax error.

use super::document::SyntaxError;

pub(super) const NO_BREAK_SPACE: char = '\u{a0}';

/// Replaces `error` if it stands at a fence.
pub(super) fn explain_fence(error: SyntaxError, text: &str) -> SyntaxError {
    let start = error.span.start;
    if text.get(start..).is_some_and(|rest| rest.starts_with("```")) {
        let help = "remove the lines that open and close it";
        return SyntaxError::new(
            start..start + 3,
            "a Markdown code fence is not part of a schema",
            help,
        );
    }
    error
}

/// Replaces `error` if it follows a misplaced no-break space: YAML fails on that line or the next.
pub(super) fn explain_space(error: SyntaxError, text: &str) -> SyntaxError {
    let before = text.get(..error.span.start).unwrap_or_default();
    let start = before.rmatch_indices('\n').nth(1).map_or(0, |(end, _)| end + 1);
    let spaces = before[start..].match_indices(NO_BREAK_SPACE).map(|(offset, _)| start + offset);
    let mut misplaced = spaces.filter(|&offset| {
        let lead = before[..offset].trim_end_matches(' ');
        lead.is_empty() || lead.ends_with([':', '-', '\n'])
    });
    misplaced.next().map_or(error, no_break_space)
}

pub(super) fn no_break_space(offset: usize) -> SyntaxError {
    SyntaxError::new(
        offset..offset + NO_BREAK_SPACE.len_utf8(),
        "this is a no-break space (U+00A0), which YAML does not take for a space",
        "replace each with a plain space; if it is meant as text, put the text in quotes",
    )
}
