//! Parses the parts of a pattern that stand for one character: classes and escapes.

use super::parse::{Parsed, Parser};
use super::set::{self, Set};
use super::unicode;

pub enum Item {
    /// May be a surrogate, which matches nothing but can bound a range.
    CodePoint(u32),
    Set(Set),
}

impl Item {
    pub fn into_set(self) -> Set {
        match self {
            Self::CodePoint(code) => set::range(code, code),
            Self::Set(set) => set,
        }
    }
}

impl Parser<'_> {
    /// Reads what follows a `[`.
    pub fn class(&mut self) -> Parsed<Set> {
        let negated = self.eat("^");
        self.saw_empty_class |= self.rest.starts_with(']');
        let mut ranges = Vec::new();
        let mut add = |set: Set| ranges.extend_from_slice(set.ranges());
        while !self.eat("]") {
            let first = self.class_item()?;
            if self.rest.starts_with("-]") || !self.eat("-") {
                add(first.into_set());
                continue;
            }
            match (first, self.class_item()?) {
                (Item::CodePoint(first), Item::CodePoint(last)) if first > last => {
                    return Err(r"this range is out of order; write `\-` for a hyphen".into());
                }
                (Item::CodePoint(first), Item::CodePoint(last)) => add(set::range(first, last)),
                // Annex B: beside a class such as `\w`, a hyphen is itself.
                (first, last) => {
                    for item in [first, Item::CodePoint('-'.into()), last] {
                        add(item.into_set());
                    }
                }
            }
        }
        let set = self.cased(Set::new(ranges))?;
        Ok(if negated { set::complement(&set) } else { set })
    }

    fn class_item(&mut self) -> Parsed<Item> {
        match self.take() {
            None => Err(r"a `[` is never closed; write `\[` for the character".into()),
            Some('\\') => self.escape(),
            Some('[') if is_posix_class(self.rest) => {
                Err(r"ECMA-262 has no POSIX classes such as `[:alpha:]`; write `A-Za-z` or `\p{L}`"
                    .into())
            }
            Some('&') if self.rest.starts_with("&[") => {
                Err("classes cannot be intersected with `&&`; list the ranges that remain".into())
            }
            Some(literal) => Ok(Item::CodePoint(literal.into())),
        }
    }

    /// Reads what follows a `\`, where that is neither an assertion nor a backreference.
    pub fn escape(&mut self) -> Parsed<Item> {
        let letter = self.take().ok_or(r"the pattern ends in `\`; write `\\` for a backslash")?;
        let set = match letter {
            'd' | 'D' => set::digits(),
            's' | 'S' => set::spaces(),
            'w' | 'W' => self.cased(set::word())?,
            'p' | 'P' => self.property()?,
            _ => return self.code_point(letter).map(Item::CodePoint),
        };
        let set = self.charge(set)?;
        Ok(Item::Set(if letter.is_ascii_uppercase() { set::complement(&set) } else { set }))
    }

    fn property(&mut self) -> Parsed<Set> {
        let opened = self.eat("{");
        let name = self.take_while(|next| next != '}');
        if !(opened && self.eat("}")) {
            return Err(r"a Unicode property goes in braces, as in `\p{L}`".into());
        }
        unicode::property(name).ok_or_else(|| {
            let name = name.escape_debug();
            format!("`{name}` is not a known Unicode property, such as `L` or `Script=Greek`")
        })
    }

    fn code_point(&mut self, letter: char) -> Parsed<u32> {
        Ok(match letter {
            'b' => 0x08,
            't' => 0x09,
            'n' => 0x0A,
            'v' => 0x0B,
            'f' => 0x0C,
            'r' => 0x0D,
            'c' => match self.take() {
                Some(control) if control.is_ascii_alphabetic() => u32::from(control) % 32,
                _ => return Err(r"`\c` takes a letter, as in `\cJ`".into()),
            },
            'x' => {
                self.digits(2, 16).ok_or(r"`\x` takes two hex digits; for more, write `\u{...}`")?
            }
            'u' => self
                .unicode()
                .ok_or(r"`\u` takes four hex digits, or up to `{10FFFF}` in braces")?,
            '0'..='7' => {
                let first = u32::from(letter) - u32::from('0');
                let more = if first < 4 { 2 } else { 1 };
                (0..more)
                    .fold(first, |code, _| self.digits(1, 8).map_or(code, |low| code * 8 + low))
            }
            _ if letter.is_ascii_alphanumeric() => {
                return Err(format!(r"ECMA-262 has no `\{letter}` here; {}", advice(letter)));
            }
            _ => letter.into(),
        })
    }

    fn unicode(&mut self) -> Option<u32> {
        if self.eat("{") {
            let digits = self.take_while(|next| next.is_ascii_hexdigit());
            let code = u32::from_str_radix(digits, 16).ok()?;
            return (code <= char::MAX.into() && self.eat("}")).then_some(code);
        }
        let code = self.digits(4, 16)?;
        let after = self.rest;
        if (0xD800..0xDC00).contains(&code)
            && self.eat(r"\u")
            && let Some(low @ 0xDC00..0xE000) = self.digits(4, 16)
        {
            return Some(0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00));
        }
        self.rest = after;
        Some(code)
    }

    /// Reads exactly `count` digits, or nothing.
    fn digits(&mut self, count: usize, radix: u32) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(count)?;
        let value = digits
            .chars()
            .try_fold(0, |value, digit| Some(value * radix + digit.to_digit(radix)?))?;
        self.rest = rest;
        Some(value)
    }
}

/// Whether `text` starts like `:alpha:]`.
fn is_posix_class(text: &str) -> bool {
    text.strip_prefix(':').is_some_and(|name| {
        let rest = name.trim_start_matches(|next: char| next.is_ascii_lowercase() || next == '^');
        rest.len() < name.len() && rest.starts_with(":]")
    })
}

/// What to write for another engine's escape.
fn advice(letter: char) -> &'static str {
    match letter {
        'A' | 'Z' | 'z' => "an anchor cannot stand in a class",
        'Q' | 'E' => r"put `\` before each special character",
        'a' => r"write `\x07` for the bell",
        'e' => r"write `\x1B` for the escape character",
        'h' => r"write `[ \t]` for a blank, or `[0-9A-Fa-f]` for a hex digit",
        'R' => r"write `(?:\r\n|\r|\n)` for a line break",
        'U' => r"write `\u{...}` for a code point",
        _ => r"remove the `\` to match the character itself",
    }
}
