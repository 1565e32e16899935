//! Turns a file's bytes into text with `\n` line ends and no byte-order mark.

use super::document::Flaw;

/// With a flaw, the text is only good for showing where it is.
pub(super) fn decode(bytes: &[u8]) -> (String, Option<Flaw>) {
    // Without a mark, the first character tells, since in any schema file it is ASCII.
    let (text, failure) = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] | [_, 0, 0, 0, ..] | [0, 0, 0, _, ..] => {
            (String::new(), Some((0, "this file is in UTF-32, or is not text")))
        }
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    };
    let failure = failure.or_else(|| {
        Some((text.find('\0')?, "cannot tell this file's encoding: it holds a NUL character"))
    });
    let flaw = failure.map(|(offset, message)| {
        let offset = normalise(&text[..offset]).len();
        Flaw::new(offset..offset, message, "save the file as UTF-8")
    });
    (normalise(&text), flaw)
}

/// The text, and the offset and cause of its first undecodable part.
type Decoded = (String, Option<(usize, &'static str)>);

fn utf8(bytes: &[u8]) -> Decoded {
    let message = "cannot tell this file's encoding: it is neither UTF-8 nor UTF-16";
    let failure = str::from_utf8(bytes).err().map(|error| (error.valid_up_to(), message));
    (String::from_utf8_lossy(bytes).into_owned(), failure)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let (pairs, odd_byte) = bytes.as_chunks();
    let (mut text, mut failure) = (String::new(), None);
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        if character.is_err() {
            failure.get_or_insert((text.len(), "this UTF-16 file holds half of a surrogate pair"));
        }
        text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    if !odd_byte.is_empty() {
        failure.get_or_insert((text.len(), "this UTF-16 file ends in the middle of a character"));
    }
    (text, failure)
}

fn normalise(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n")
}
