//! The faults of text that is not JSON, or is past a limit.

use super::Fault;
use crate::check::FaultKind;
use crate::check::mistakes::skip_control_tokens;
use crate::json::quote::{Count, Escaped, Name};
use crate::json::{Instance, JsonError, Limit, Limits, MAX_DEPTH, Syntax, Tape, skip_space};

pub(super) fn fault(tape: &Tape<'_>, text: &str, json_error: JsonError, limits: Limits) -> Fault {
    match json_error {
        JsonError::Truncated if skip_space(text, 0) == text.len() => {
            Fault::at_root(FaultKind::Syntax)
                .expecting("a JSON object")
                .finding("no text")
                .advising("Send {} if there are no arguments.")
        }
        JsonError::Truncated => truncated(),
        JsonError::Limit(limit) => past_limit(limit, limits, None),
        JsonError::DuplicateKey(offset) => {
            let key = tape.find(offset).map_or("", Instance::text);
            let key = Escaped(key, 80).to_string();
            Fault::at_root(FaultKind::DuplicateKey)
                .expecting("each key once in an object")
                .finding(format_args!("{} again at {}", Name(&key), position(text, offset)))
        }
        JsonError::Syntax(syntax, offset) => syntax_fault(text, syntax, offset),
    }
}

pub(super) fn truncated() -> Fault {
    Fault::at_root(FaultKind::Truncated)
        .expecting("a whole JSON document")
        .finding("text that stops early")
        .advising("Send the whole call again, shorter if you can.")
}

/// The fault for `limit`, which `value` is past, or else the whole call.
pub(super) fn past_limit(limit: Limit, limits: Limits, value: Option<Instance<'_>>) -> Fault {
    let fault = value
        .map_or_else(|| Fault::at_root(FaultKind::Limit), |it| Fault::at(FaultKind::Limit, it));
    let number = value.map(Instance::text).filter(|text| !text.is_empty());
    let number = number.unwrap_or("a number outside that");
    let (values, heap) = (Count(limits.values as u64, "value"), size(limits.heap));
    let expected: &str = match limit {
        Limit::Bytes => &format!("at most {}, the size limit", size(limits.bytes)),
        Limit::Depth => &format!("at most {MAX_DEPTH} levels of nesting, the depth limit"),
        Limit::Values => &format!("at most {values}, the limit for one call"),
        Limit::Heap => &format!("a call that decodes to at most {heap}, the memory limit"),
        Limit::Stack => "objects this wide to nest less deeply, the stack limit",
        Limit::SignedInteger => &format!("an integer from {} to {}", i64::MIN, i64::MAX),
        Limit::UnsignedInteger => &format!("an integer from 0 to {}", u64::MAX),
        Limit::Float => "a number within the range of a 64-bit float",
        Limit::Digits => "a number that a 64-bit float keeps digit for digit",
        Limit::BrokenKey => "a value of the map's own type, the limit for a key with a line break",
        Limit::PatternSteps => "text that its pattern can check within the step limit",
        Limit::Work => "a value that the tool's schema can check within the step limit",
    };
    let (found, advice) = match limit {
        Limit::Bytes | Limit::Depth | Limit::Values => ("more", ""),
        Limit::Heap => ("more", "Send fewer items in one call."),
        Limit::Stack => ("more levels", "Send fewer levels in one call."),
        Limit::SignedInteger | Limit::UnsignedInteger | Limit::Float => (number, ""),
        Limit::Digits => (
            number,
            "If it may be rounded, send it with an exponent, as in 1.25e20. \
             If every digit counts, send it as a string where the schema takes one.",
        ),
        Limit::BrokenKey => ("another", "Take the line break out of the key."),
        Limit::PatternSteps => ("text that takes more", "Send shorter or simpler text."),
        Limit::Work => ("one that takes more", "Send less in one call."),
    };
    fault.expecting(expected).finding(Escaped(found, 80)).advising(advice)
}

/// A number of bytes, in MiB where that is exact.
fn size(bytes: usize) -> String {
    let is_exact = bytes > 0 && bytes.is_multiple_of(1 << 20);
    if is_exact { format!("{} MiB", bytes >> 20) } else { Count(bytes as u64, "byte").to_string() }
}

fn syntax_fault(text: &str, syntax: Syntax, offset: usize) -> Fault {
    let (before, rest) = text.split_at(offset);
    let (expected, advice) = match syntax {
        Syntax::Value if rest.starts_with("```") => {
            ("a value", "Send the JSON alone, without a code fence.")
        }
        Syntax::Value if rest.starts_with('\'') => ("a value", "Strings take double quotes."),
        Syntax::Value if ["True", "False", "None"].iter().any(|word| rest.starts_with(word)) => {
            ("a value", "JSON has true, false and null.")
        }
        Syntax::Value => ("a value", ""),
        Syntax::Key if rest.starts_with('\'') => (
            "a key in double quotes",
            "Send JSON, not Python: double quotes, and true, false and null.",
        ),
        Syntax::Key => ("a key in double quotes", ""),
        Syntax::Colon => ("`:`", ""),
        Syntax::AfterItem | Syntax::AfterMember => (
            if syntax == Syntax::AfterItem { "`,` or `]`" } else { "`,` or `}`" },
            if before.ends_with('"') { "Inside a string, write a quote as \\\"." } else { "" },
        ),
        Syntax::TrailingComma => ("no comma before a closing bracket", ""),
        Syntax::Number => ("a number such as 12, -0.5 or 1e6", ""),
        Syntax::Escape => {
            ("an escape such as \\n, \\\" or \\u00e9", "Write a backslash itself as \\\\.")
        }
        Syntax::LoneSurrogate => ("both halves of a surrogate pair", "Write the character itself."),
        Syntax::ControlCharacter => {
            ("no raw control character in a string", "Write a line break as \\n and a tab as \\t.")
        }
        Syntax::TrailingText if skip_control_tokens(text, offset) > offset => {
            ("the end of the text", "Send the JSON alone, without the control token after it.")
        }
        Syntax::TrailingText if before.trim() == "{}" && rest.starts_with('{') => {
            ("the end of the text", "Send one object, without the {} before it.")
        }
        Syntax::TrailingText if rest.starts_with(['}', ']', ',']) => {
            ("the end of the text", "The JSON has already ended here; count the closing brackets.")
        }
        Syntax::TrailingText => {
            ("the end of the text", "Send one JSON value and nothing after it.")
        }
    };
    let fault = Fault::at_root(FaultKind::Syntax).expecting(expected).advising(advice);
    let (rest, position) = (Escaped(rest, 30), position(text, offset));
    match before.char_indices().rev().take(30).last() {
        Some((start, _)) => {
            let before = Escaped(&before[start..], 50);
            fault.finding(format_args!("`{rest}` at {position}, after `{before}`"))
        }
        None => fault.finding(format_args!("`{rest}` at {position}")),
    }
}

fn position(text: &str, offset: usize) -> String {
    let before = &text[..offset];
    let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap_or("").chars().count() + 1;
    format!("line {line}, column {column}")
}
