//! Writes users' text into code so that it stays text: as docs, and as string literals.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use toolcast_core::json::quote::is_hidden;
use toolcast_core::slim::Collect;

/// Doc attributes in which nothing is a doctest, a link, HTML or a hidden character.
pub(super) fn docs(text: &str) -> TokenStream {
    let text = inert(text);
    let lines = doc_lines(&text);
    quote!(#(#[doc = #lines])*)
}

/// `text` as [`docs`] shows it.
pub(super) fn inert(text: &str) -> String {
    text.trim().lines().map(markdown).collect_vec().join("\n")
}

/// The value of each attribute, for text that is already [`inert`].
pub(super) fn doc_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| if line.is_empty() { String::new() } else { format!(" {line}") })
}

/// `text` as a code span for [`docs`], where it can be one.
pub(super) fn code(text: &str) -> String {
    let plain = !text.trim().is_empty()
        && !text.contains(|letter: char| letter == '`' || is_hidden(letter));
    if plain { format!("`{text}`") } else { format!("{text:?}") }
}

/// A literal for JSON or a pattern: raw where that reads better.
pub(super) fn string(text: &str) -> Literal {
    let hashes = (usize::from(text.contains('"'))..8)
        .map(|count| "#".repeat(count))
        .find(|hashes| !text.contains(&format!("\"{hashes}")));
    let raw = hashes.filter(|_| text.contains(['"', '\\']) && !text.contains(is_hidden));
    raw.and_then(|hashes| format!("r{hashes}\"{text}\"{hashes}").parse().ok())
        .unwrap_or_else(|| Literal::string(text))
}

/// Whether [`escaped`] would leave `line` as it is. Most lines are so, and a build script is not optimised.
fn is_plain(line: &str) -> bool {
    let mut rest = line.as_bytes();
    loop {
        rest = match rest {
            [] => return !line.starts_with(' '),
            [b' '] | [b' ', b' ', ..] | [b':', b'/', ..] => return false,
            [b'\\' | b'`' | b'[' | b']' | b'<' | b'>', ..] => return false,
            [b' '..b'~', later @ ..] => later,
            _ => return false,
        };
    }
}

fn markdown(line: &str) -> String {
    if is_plain(line) { line.to_owned() } else { escaped(line) }
}

fn escaped(line: &str) -> String {
    // Indentation would start a code block, even after a list marker.
    let line = line.split_whitespace().collect_vec().join(" ");
    let visible = |letter: char| {
        if is_hidden(letter) { letter.escape_unicode().to_string() } else { letter.to_string() }
    };
    let line: String = line.chars().map(visible).collect();
    let pieces = line.split('`').collect_vec();
    let inner = pieces.get(1..pieces.len() - 1).unwrap_or_default();
    if pieces.len().is_multiple_of(2) || inner.iter().any(|piece| piece.is_empty()) {
        return prose(&line);
    }
    let each = pieces
        .iter()
        .enumerate()
        .map(|(at, piece)| if at % 2 == 0 { prose(piece) } else { (*piece).to_owned() });
    each.collect_vec().join("`")
}

fn prose(mut text: &str) -> String {
    let is_url = |text: &str| text.starts_with("http://") || text.starts_with("https://");
    let mut prose = String::with_capacity(text.len());
    while let Some(letter) = text.chars().next() {
        if is_url(text) {
            let end = text.find(|letter: char| " <>\"'`\\])".contains(letter));
            let url = text[..end.unwrap_or(text.len())].trim_end_matches(['.', ',', ';', '!', '?']);
            prose.extend(["<", url, ">"]);
            text = &text[url.len()..];
        } else {
            prose.extend("\\`[]<>~".contains(letter).then_some('\\'));
            prose.push(letter);
            text = &text[letter.len_utf8()..];
        }
    }
    prose
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_keeps_code_spans_and_nothing_active() {
        assert_eq!(markdown("Use `Vec<T>` or [x]"), r"Use `Vec<T>` or \[x\]");
        assert_eq!(markdown("```rust"), r"\`\`\`rust");
        assert_eq!(markdown("-      ~~~"), r"- \~\~\~");
        assert_eq!(markdown("\tsee https://example.com/a_b."), "see <https://example.com/a_b>.");
        assert_eq!(markdown("a\u{202e}b"), r"a\\u{202e}b");
    }

    #[test]
    fn a_plain_line_needs_no_escape() {
        let letters = || (0..=0xa0_u8).map(char::from);
        let pairs = letters().flat_map(|a| letters().map(move |b| format!("{a}{b}")));
        for line in pairs.flat_map(|pair| [format!("http{pair}/a"), format!("a{pair}b"), pair]) {
            assert_eq!(markdown(&line), escaped(&line), "{line:?}");
        }
        assert!(is_plain("The owner (a user, or an org): it's \"free\" text."));
    }

    #[test]
    fn a_line_may_hold_any_number_of_links() {
        let links = markdown(&"https://a.example ".repeat(50_000));
        assert_eq!(links, "<https://a.example> ".repeat(50_000).trim_end());
    }

    #[test]
    fn a_literal_holds_its_text() {
        for text in ["plain", r"\d+", r##"{"a":"#"}"##, "\"########", "a\u{202e}\"", "line\r\n\""] {
            let literal: syn::LitStr = syn::parse_str(&string(text).to_string()).unwrap();
            assert_eq!(literal.value(), text);
            assert!(!string(text).to_string().contains(is_hidden));
        }
    }
}
