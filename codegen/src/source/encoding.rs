//! Turns a file's bytes into text with `\n` line ends.

use super::document::SyntaxError;

/// With an error, the text is only good for showing where it is.
pub(super) fn decode(bytes: &[u8]) -> (String, Option<SyntaxError>) {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let error = match (text.find('\0'), text.find(char::REPLACEMENT_CHARACTER)) {
        (Some(at), _) => Some((
            at,
            "this file holds NUL characters, as UTF-32 does, or UTF-16 without a byte-order mark"
                .to_owned(),
        )),
        (None, Some(at)) if is_malformed => {
            Some((at, format!("this file's encoding is not valid {}", encoding.name())))
        }
        _ => None,
    };
    (text, error.map(|(at, message)| SyntaxError::new(at..at, message, "save the file as UTF-8")))
}
