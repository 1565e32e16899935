//! Makes users' text fit to print: short, on one line, and with nothing hidden in it.

use std::ops::Range;

use toolcast_core::json::quote::is_hidden;

/// How many characters of a long line are kept before the span, of the span, and after it.
const BEFORE: usize = 50;
const MARKED: usize = 50;
const AFTER: usize = 30;

/// How many characters are kept at each end of a long message.
const MESSAGE_END: usize = 300;

/// The part of a source line around a span.
pub(super) struct Excerpt {
    pub text: String,
    /// In bytes of `text`.
    pub marked: Range<usize>,
    /// Of the span's start in the whole line, in characters from 1.
    pub column: usize,
}

impl Excerpt {
    /// `span` is in bytes of `line`, and may run past its end.
    pub fn new(line: &str, span: Range<usize>) -> Self {
        let boundary = |offset: usize| {
            (0..=offset.min(line.len())).rfind(|&at| line.is_char_boundary(at)).unwrap_or_default()
        };
        let (before, rest) = line.split_at(boundary(span.start));
        let marked = head(&rest[..boundary(span.end).saturating_sub(before.len())], MARKED);
        let after = &rest[marked.len()..];
        let is_short = head(line, BEFORE + MARKED + AFTER) == line;
        let (kept_before, kept_after) =
            if is_short { (before, after) } else { (tail(before, BEFORE), head(after, AFTER)) };
        let ellipsis = |kept: &str, all: &str| if kept.len() < all.len() { "..." } else { "" };
        let show = |source: &str| escape(&source.replace('\t', "    "));

        let mut text = format!("{}{}", ellipsis(kept_before, before), show(kept_before));
        let start = text.len();
        text += &show(marked);
        let marked = start..text.len();
        text += &show(kept_after);
        text += ellipsis(kept_after, after);
        Self { text, marked, column: before.chars().count() + 1 }
    }
}

/// A message, path or pointer, any of which may quote a file.
pub(super) fn printable(text: &str) -> String {
    if head(text, 2 * MESSAGE_END) == text {
        return escape(text);
    }
    format!("{}...{}", escape(head(text, MESSAGE_END)), escape(tail(text, MESSAGE_END)))
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn head(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

fn tail(text: &str, characters: usize) -> &str {
    text.char_indices().nth_back(characters - 1).map_or(text, |(start, _)| &text[start..])
}
