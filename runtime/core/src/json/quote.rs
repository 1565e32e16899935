//! Other people's text in a message: short, on one line, and with nothing invisible in it.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use super::instance::{Instance, View};
use super::simd::is_plain_ascii;

/// The most characters quoted from one input.
pub const QUOTED: usize = 80;
/// The bytes after which a list of names or values stops.
const LISTED: usize = 900;

/// Text with JSON's escapes, cut after so many characters.
pub struct Escaped<'a>(pub &'a str, pub usize);

/// A string value, in double quotes.
pub struct Quoted<'a>(pub &'a str);

/// A key or a tool's name, in backticks.
pub struct Name<'a>(pub &'a str);

/// A JSON pointer, which loses its middle if it is long.
pub struct Place<'a>(pub &'a str);

/// What came in a call.
pub struct Found<'a>(pub Instance<'a>);

/// A count, with its noun in the singular.
pub struct Count(pub u64, pub &'static str);

/// Controls, and characters that hide or reorder text.
pub fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Writes about `room` characters of `text`, with a backslash before each of `special`.
#[inline]
fn escape(out: &mut impl Write, text: &str, room: usize, special: [u8; 2]) -> fmt::Result {
    if text.len() <= room && is_plain_ascii(text, special) {
        return out.write_str(text);
    }
    escape_each(out, text, room, special)
}

fn escape_each(out: &mut impl Write, text: &str, mut room: usize, special: [u8; 2]) -> fmt::Result {
    // What lies between `written` and `at` stands for itself.
    let mut written = 0;
    for (at, character) in text.char_indices() {
        if room == 0 {
            return out.write_str(&text[written..at]).and_then(|()| out.write_char('…'));
        }
        room -= 1;
        let is_special = character == char::from(special[0]) || character == char::from(special[1]);
        if !is_special && (matches!(character, ' '..='~') || !is_hidden(character)) {
            continue;
        }
        out.write_str(&text[written..at])?;
        written = at + character.len_utf8();
        match character {
            '\n' => out.write_str("\\n")?,
            '\r' => out.write_str("\\r")?,
            '\t' => out.write_str("\\t")?,
            _ if is_special => out.write_char('\\').and_then(|()| out.write_char(character))?,
            _ => {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    write!(out, "\\u{unit:04x}")?;
                    room = room.saturating_sub(5);
                }
            }
        }
    }
    out.write_str(&text[written..])
}

/// Cuts `text` to about `bytes`, marking the cut.
#[inline]
pub fn clip(text: &mut String, bytes: usize) {
    if text.len() > bytes {
        text.truncate((0..=bytes).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0));
        text.push('…');
    }
}

/// Appends `items`, or the first of them and how many more there are.
pub(crate) fn write_list(
    out: &mut String,
    mut items: impl Iterator<Item = impl Display>,
    separator: &str,
) -> fmt::Result {
    let start = out.len();
    while let Some(item) = items.next() {
        if out.len() - start > LISTED {
            return write!(out, " and {} more", items.count() + 1);
        }
        if out.len() > start {
            out.push_str(separator);
        }
        write!(out, "{item}")?;
    }
    Ok(())
}

impl Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        escape(formatter, self.0, self.1, [b'\n'; 2])
    }
}

impl Quoted<'_> {
    fn write(&self, out: &mut impl Write) -> fmt::Result {
        out.write_char('"')?;
        escape(out, self.0, QUOTED, [b'"', b'\\'])?;
        out.write_char('"')
    }
}

impl Name<'_> {
    pub fn write(&self, out: &mut impl Write) -> fmt::Result {
        out.write_char('`')?;
        escape(out, self.0, 128, [b'`'; 2])?;
        out.write_char('`')
    }
}

impl<'a> Place<'a> {
    pub fn write(&self, out: &mut impl Write) -> fmt::Result {
        let pointer = self.0;
        let special = [b'\\'; 2];
        if pointer.is_empty() {
            return out.write_str("the whole call");
        }
        if pointer.len() <= QUOTED || pointer.chars().nth(QUOTED).is_none() {
            return escape(out, pointer, QUOTED, special);
        }
        let tail = pointer.char_indices().nth_back(QUOTED / 2).map_or(0, |(start, _)| start);
        escape(out, pointer, QUOTED / 2 - 1, special)?;
        escape(out, &pointer[tail..], QUOTED / 2 + 1, special)
    }

    /// The pointer as it is, unless it is too long for a log.
    pub fn for_log(&self) -> Cow<'a, str> {
        match self.0.char_indices().nth(1024) {
            Some((end, _)) => format!("{}…", &self.0[..end]).into(),
            None => self.0.into(),
        }
    }
}

impl Found<'_> {
    pub fn write(&self, out: &mut impl Write) -> fmt::Result {
        match self.0.view() {
            View::String(text) => Quoted(text).write(out),
            View::Array => out.write_str("an array"),
            View::Object => out.write_str("an object"),
            _ => escape(out, self.0.text(), QUOTED, [b'\n'; 2]),
        }
    }
}

impl Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}{}", self.0, self.1, if self.0 == 1 { "" } else { "s" })
    }
}

// `write` skips the formatter, which is most of the cost of a short message.
macro_rules! display_by_writing {
    ($($name:ident),*) => {$(
        impl Display for $name<'_> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.write(formatter)
            }
        }
    )*};
}

display_by_writing!(Quoted, Name, Place, Found);
