//! Parses JSON and JSON Lines, with comments and trailing commas.
//!
//! jsonc-parser gives the tokens. Its own parser takes one value a file, and recurses past our limit.

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseStringErrorKind, Scanner, ScannerOptions};
use toolcast_runtime::__private::{Json, Number};

use super::MAX_DEPTH;
use super::document::{Document, Duplicate, Flaw, Members, Node, Span, lower_first};

const NUMBER_HELP: &str = "write a number in decimal, such as `10`, `-0.5` or `1e6`";

pub(super) fn parse(text: &str) -> Result<Document, Flaw> {
    let options = ScannerOptions {
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let scanner = Scanner::new(text, &options);
    let mut parser = Parser { text, scanner, open: Vec::new(), duplicates: Vec::new() };
    let mut values = Vec::new();
    while let Some(token) = parser.scan()? {
        if !values.is_empty() && !matches!(token, Token::OpenBrace | Token::OpenBracket) {
            let help = "remove it, or put the tools in one array: `[{...}, {...}]`";
            return Err(parser.unexpected("the end of the file", help));
        }
        values.push(parser.value(token)?);
    }
    Document::new(values, parser.duplicates)
}

struct Parser<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    /// The offsets of the brackets that are not yet closed.
    open: Vec<usize>,
    duplicates: Vec<Duplicate>,
}

impl<'a> Parser<'a> {
    fn value(&mut self, token: Token<'a>) -> Result<Node, Flaw> {
        let json = match token {
            Token::OpenBrace => return self.object(),
            Token::OpenBracket => return self.array(),
            Token::String(text) => Json::String(text.into_owned()),
            Token::Boolean(value) => Json::Bool(value),
            Token::Null => Json::Null,
            // The scanner ends a number at its leading zero.
            Token::Number(_) if self.rest().starts_with(|next: char| next.is_ascii_digit()) => {
                return Err(Flaw::new(
                    self.span(),
                    "a number cannot have a leading zero",
                    NUMBER_HELP,
                ));
            }
            Token::Number(digits) => match Number::parse(digits) {
                Some(number) => Json::Number(number),
                None => return Err(self.unexpected("a number", NUMBER_HELP)),
            },
            Token::Word(word) => return Err(self.unexpected("a value", word_help(word))),
            _ => return Err(self.unexpected("a value", "add the missing value, or remove this")),
        };
        Ok(Node::scalar(json, self.span()))
    }

    fn array(&mut self) -> Result<Node, Flaw> {
        self.enter()?;
        let mut items = Vec::new();
        while let Some(token) = self.next_entry(&Token::CloseBracket, items.is_empty())? {
            items.push(self.value(token)?);
        }
        Ok(Node::array(items, self.leave()))
    }

    fn object(&mut self) -> Result<Node, Flaw> {
        self.enter()?;
        let (mut members, mut is_first) = (Members::default(), true);
        while let Some(token) = self.next_entry(&Token::CloseBrace, is_first)? {
            is_first = false;
            let Token::String(key) = token else {
                return Err(self.unexpected("a key", "a key is a string in double quotes"));
            };
            let key_span = self.span();
            if self.next()? != Token::Colon {
                return Err(self.unexpected("`:`", "put a colon between a key and its value"));
            }
            let token = self.next()?;
            let value = self.value(token)?;
            self.duplicates.extend(members.insert(key.into_owned(), key_span, value));
        }
        Ok(members.finish(self.leave()))
    }

    /// The first token of the next item or member, or `None` at the `close`.
    fn next_entry(&mut self, close: &Token<'a>, is_first: bool) -> Result<Option<Token<'a>>, Flaw> {
        let mut token = self.next()?;
        if !is_first && token != *close {
            if token != Token::Comma {
                let help = "a comma or a closing bracket is missing before this";
                return Err(self.unexpected(&format!("`,` or `{}`", close.as_str()), help));
            }
            token = self.next()?;
        }
        Ok((token != *close).then_some(token))
    }

    fn enter(&mut self) -> Result<(), Flaw> {
        if self.open.len() == MAX_DEPTH {
            return Err(Flaw::too_deep(self.span()));
        }
        self.open.push(self.scanner.token_start());
        Ok(())
    }

    fn leave(&mut self) -> Span {
        self.open.pop().unwrap_or_default()..self.scanner.token_end()
    }

    /// The next token inside a bracket, where the file must not end.
    fn next(&mut self) -> Result<Token<'a>, Flaw> {
        self.scan()?.ok_or_else(|| {
            let start = self.open.last().copied().unwrap_or_default();
            let help = "add the closing bracket, or check whether the file was cut short";
            Flaw::new(start..start + 1, "the file ends before this bracket is closed", help)
        })
    }

    fn scan(&mut self) -> Result<Option<Token<'a>>, Flaw> {
        loop {
            match self.scanner.scan().map_err(|error| scan_flaw(&error, self.text))? {
                Some(Token::CommentLine(_) | Token::CommentBlock(_)) => {}
                // Caught here, a lost quote is reported on its own line and not on a later one.
                Some(Token::String(_)) if self.text[self.span()].contains('\n') => {
                    let help = "add the closing quote, or write a line break as `\\n`";
                    return Err(Flaw::new(
                        self.span(),
                        "this string does not end on its line",
                        help,
                    ));
                }
                token => return Ok(token),
            }
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.scanner.token_end()..]
    }

    fn span(&self) -> Span {
        self.scanner.token_start()..self.scanner.token_end()
    }

    fn unexpected(&self, expected: &str, help: &str) -> Flaw {
        let found = match &self.text[self.span()] {
            text if text.starts_with('"') => "a string".to_owned(),
            text => format!("`{text}`"),
        };
        Flaw::new(self.span(), format!("expected {expected}, found {found}"), help)
    }
}

fn word_help(word: &str) -> &'static str {
    match word {
        "True" | "False" | "None" => "JSON spells these `true`, `false` and `null`",
        "NaN" | "Infinity" => "JSON has only finite numbers",
        _ => "text goes in straight double quotes, and a comment after `//`",
    }
}

fn scan_flaw(error: &ParseError, text: &str) -> Flaw {
    use ParseErrorKind as Kind;
    use ParseStringErrorKind as StringKind;
    let span = error.range().start..error.range().end;
    let help = match error.kind() {
        Kind::UnexpectedToken => {
            let word = text.get(span.clone()).unwrap_or_default();
            return Flaw::new(span, format!("unexpected `{word}`"), word_help(word));
        }
        Kind::String(StringKind::InvalidUnicodeEscapeSequence(_)) => {
            let help = "write the character itself, or both halves";
            return Flaw::new(span, "this escape is half of a surrogate pair", help);
        }
        Kind::SingleQuotedStringsNotAllowed => "use double quotes",
        Kind::UnterminatedCommentBlock => "close it with `*/`",
        Kind::String(StringKind::UnterminatedStringLiteral) => "add the closing quote",
        Kind::String(_) => "write a backslash as `\\\\`, in a pattern too",
        _ => NUMBER_HELP,
    };
    Flaw::new(span, lower_first(&error.kind().to_string()), help)
}
