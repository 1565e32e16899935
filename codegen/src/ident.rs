//! Turns any text into ASCII identifiers that raise no lint.

use heck::ToSnakeCase;
use proc_macro2::{Ident, Span};
use toolcast_core::slim::Collect;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Case {
    /// With the word that goes before a leading digit.
    Snake(&'static str),
    Pascal,
}

/// The keywords of every edition.
const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

const SYMBOLS: [(char, &str); 32] = [
    ('!', "not"),
    ('"', "quote"),
    ('#', "hash"),
    ('$', "dollar"),
    ('%', "percent"),
    ('&', "and"),
    ('\'', "apostrophe"),
    ('(', "open"),
    (')', "close"),
    ('*', "star"),
    ('+', "plus"),
    (',', "comma"),
    ('-', "minus"),
    ('.', "dot"),
    ('/', "slash"),
    (':', "colon"),
    (';', "semicolon"),
    ('<', "less"),
    ('=', "equal"),
    ('>', "greater"),
    ('?', "question"),
    ('@', "at"),
    ('[', "open bracket"),
    ('\\', "backslash"),
    (']', "close bracket"),
    ('^', "caret"),
    ('_', "underscore"),
    ('`', "backtick"),
    ('{', "open brace"),
    ('|', "bar"),
    ('}', "close brace"),
    ('~', "tilde"),
];

const MIXED_CASE: [(&str, &str); 4] =
    [("IPv4", "Ipv4"), ("IPv6", "Ipv6"), ("OAuth", "Oauth"), ("GraphQL", "Graphql")];

/// `name` is what [`Case::apply`] gave.
pub(crate) fn ident(name: &str) -> Ident {
    let make = if KEYWORDS.contains(&name) { Ident::new_raw } else { Ident::new };
    make(name, Span::call_site())
}

impl Case {
    pub(crate) fn apply(self, text: &str, spell_symbols: bool) -> String {
        let words = words(text, spell_symbols);
        let leading_digit = words.starts_with(|first: char| first.is_ascii_digit());
        let name = match self {
            Self::Snake(prefix) if leading_digit => format!("{prefix}_{words}"),
            Self::Snake(_) => words,
            Self::Pascal => words
                .split('_')
                .fold(String::from(if leading_digit { "V" } else { "" }), capitalised),
        };
        // These cannot be raw identifiers.
        if ["self", "Self", "super", "crate"].contains(&name.as_str()) { name + "_" } else { name }
    }
}

fn capitalised(mut name: String, word: &str) -> String {
    let is_digit = |letter: char| letter.is_ascii_digit();
    if name.ends_with(is_digit) && word.starts_with(is_digit) {
        name.push('_');
    }
    let (first, rest) = word.split_at(word.len().min(1));
    name + &first.to_ascii_uppercase() + rest
}

/// Lower-case ASCII words joined by `_`; never empty.
pub(crate) fn words(text: &str, spell_symbols: bool) -> String {
    let ascii = whole_acronyms(&deunicode::deunicode_with_tofu(text, " "));
    let letters = ascii.chars().collect_vec();
    let only_symbols = !letters.iter().any(char::is_ascii_alphanumeric);
    let mut spelt = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        if letter.is_ascii_alphanumeric() {
            spelt.push(letter);
            continue;
        }
        let (before, after) = (&letters[..at], &letters[at + 1..]);
        let separates = "_-".contains(letter) && is_word(before.last()) && is_word(after.first());
        let meaningful = carries_meaning(before, letter, after);
        match SYMBOLS.iter().find(|(symbol, _)| *symbol == letter) {
            Some((_, word)) if only_symbols || meaningful || (spell_symbols && !separates) => {
                spelt.extend([" ", word, " "])
            }
            _ => spelt.push(letter),
        }
    }
    let words = spelt.to_snake_case();
    if !words.is_empty() {
        words
    } else if text.is_empty() {
        "empty".to_owned()
    } else {
        "blank".to_owned()
    }
}

/// Respells acronyms that have a small letter, which would be split before it: `IDs` as `IDS_`.
fn whole_acronyms(ascii: &str) -> String {
    if !ascii.bytes().any(|letter| letter.is_ascii_uppercase()) {
        return ascii.to_owned();
    }
    let text = MIXED_CASE.iter().fold(ascii.to_owned(), |text, (from, to)| text.replace(from, to));
    let letters = text.as_bytes();
    let mut whole = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let ends_word = !letters.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        // In `XMLAsText` and `IPIsSet` the last capital starts a word.
        let follows_acronym = matches!(
            letters[..at],
            [.., first, last] if first.is_ascii_uppercase() && last.is_ascii_uppercase()
        ) && (!text[..at].ends_with(['A', 'I'])
            || ["API", "URI"].iter().any(|known| text[..at].ends_with(known)));
        if letter == 's' && ends_word && follows_acronym {
            whole.push('S');
            whole.extend(letters.get(at + 1).is_some_and(u8::is_ascii_uppercase).then_some('_'));
        } else {
            whole.push(letter);
        }
    }
    whole
}

fn is_word(letter: Option<&char>) -> bool {
    letter.is_some_and(char::is_ascii_alphanumeric)
}

/// A sign, a comparison before a number, or the end of `C++` or `date<`, as against mere punctuation.
fn carries_meaning(before: &[char], symbol: char, after: &[char]) -> bool {
    let before_digit = after.first().is_some_and(char::is_ascii_digit);
    let ends_word = !before.is_empty() && !is_word(after.first());
    // Two dashes start an option, and are no sign.
    let is_sign = before.last().is_none_or(|last| " ,(".contains(*last)) && is_word(after.first());
    let leads = before.is_empty() && after.first().is_some_and(|next| *next != '-');
    match symbol {
        '+' | '-' if leads => true,
        '+' => is_sign || before_digit || ends_word,
        '-' if after.is_empty() => is_word(before.last()),
        '-' => is_sign || before_digit && !is_word(before.last()),
        '!' | '~' => is_sign,
        '#' => ends_word,
        '=' => {
            after.is_empty()
                && matches!(before, [.., letter, '<' | '>'] if letter.is_ascii_alphanumeric())
        }
        '<' | '>' if matches!(after, [] | ['=']) => {
            is_word(before.last()) && !before.contains(&'<')
        }
        '<' | '>' => {
            after.iter().find(|next| !" =".contains(**next)).is_some_and(char::is_ascii_digit)
        }
        _ => false,
    }
}

/// A type's name from its parent's and a word. `locker_id` under `Locker` gives `LockerId`.
pub(crate) fn joined(parent: &str, word: &str) -> String {
    let words = words(word, false);
    let repeats =
        |(at, _): &(usize, &str)| parent.ends_with(&Case::Pascal.apply(&words[..*at], false));
    let rest =
        words.rmatch_indices('_').find(repeats).map_or(words.as_str(), |(at, _)| &words[at + 1..]);
    rest.split('_').fold(parent.trim_end_matches('_').to_owned(), capitalised)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(texts: &[&str], case: Case) -> Vec<String> {
        texts.iter().map(|text| case.apply(text, false)).collect()
    }

    #[test]
    fn any_text_gives_a_readable_identifier() {
        let fields = ["Content-Type", "2fa", "self", "城市", "$ref", "", "pageID"];
        let expected =
            ["content_type", "field_2fa", "self_", "cheng_shi", "ref", "empty", "page_id"];
        assert_eq!(plain(&fields, Case::Snake("field")), expected);
        let values = ["+1", "-1", "1.5", "15", "<=", "C++", "C#", "C", "gpt-4.1", " ", "<5"];
        let expected = [
            "Plus1",
            "Minus1",
            "V1_5",
            "V15",
            "LessEqual",
            "CPlusPlus",
            "CHash",
            "C",
            "Gpt4_1",
            "Blank",
            "Less5",
        ];
        assert_eq!(plain(&values, Case::Pascal), expected);
    }

    #[test]
    fn a_sign_is_spelt_out_even_alone() {
        let values = ["-created", "+created", "!draft", "A-", "--force", "a - b", "up--1", "go!"];
        let expected =
            ["MinusCreated", "PlusCreated", "NotDraft", "AMinus", "Force", "AB", "UpMinus1", "Go"];
        assert_eq!(plain(&values, Case::Pascal), expected);
    }

    #[test]
    fn a_sign_is_spelt_out_before_a_symbol() {
        let values = ["-_id", "+_id", "_id", "-.5", ".5", "-$x", "--_id"];
        let expected = ["MinusId", "PlusId", "Id", "Minus5", "V5", "MinusX", "Id"];
        assert_eq!(plain(&values, Case::Pascal), expected);
    }

    #[test]
    fn a_path_does_not_stutter() {
        assert_eq!(joined("DeliveryLocker", "locker_id"), "DeliveryLockerId");

        assert_eq!(joined("V1", "2fa"), "V1_2fa");
    }

    #[test]
    fn an_acronym_stays_one_word() {
        let fields = [
            "userIDs",
            "imageURLsByID",
            "IPv4Address",
            "useOAuth2",
            "HTTPServer",
            "isAString",
            "XMLAsText",
        ];
        let expected = [
            "user_ids",
            "image_urls_by_id",
            "ipv4_address",
            "use_oauth2",
            "http_server",
            "is_a_string",
            "xml_as_text",
        ];
        assert_eq!(plain(&fields, Case::Snake("field")), expected);
    }

    #[test]
    fn comparisons_tell_names_apart() {
        assert_eq!(
            plain(&["sent<", "sent>", "sent>=", "<b>"], Case::Snake("field")),
            ["sent_less", "sent_greater", "sent_greater_equal", "b"]
        );
    }
}
