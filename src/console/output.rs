//! What every command gives.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};

use toolcast_core::json::quote::Escaped;

/// Whether every call was accepted, or why the command could not run.
pub(super) type Outcome = Result<bool, Box<dyn Error>>;

/// `text` with anything that a terminal would act on made visible.
pub(super) fn printable(text: &str) -> String {
    excerpt(text, usize::MAX)
}

/// [`printable`], cut after about so many `characters`.
pub(super) fn excerpt(text: &str, characters: usize) -> String {
    Escaped(text, characters).to_string()
}

/// Writes each line of `text` as [`printable`]. The escapes are JSON's, so JSON stays equal.
pub(super) fn write_lines(out: &mut impl Write, text: impl Display) -> io::Result<()> {
    text.to_string().split('\n').try_for_each(|line| writeln!(out, "{}", printable(line)))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    #[test]
    fn json_is_escaped_and_stays_equal() {
        let value = json!({"a\u{202e}": ["\u{9b}2J\u{7f}", "\\\u{2066}\n\u{e0041}", "é"]});
        let mut out = Vec::new();
        super::write_lines(&mut out, format_args!("{value:#}")).unwrap();
        let text = String::from_utf8(out).unwrap();
        assert!(text.chars().all(|letter| matches!(letter, ' '..='~' | '\n' | 'é')), "{text:?}");
        assert_eq!(text.parse::<Value>().unwrap(), value);
    }
}
