//! Parses JSON and JSON Lines, with comments and trailing commas.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{
    CollectOptions, ParseOptions, ParseStringErrorKind, Scanner, ScannerOptions, parse_to_ast,
};
use toolcast_core::json::{Json, Number};
use toolcast_core::schema::MAX_SCHEMA_DEPTH;

use super::document::{Duplicate, Node, SyntaxError, lower_first, root};
use crate::diagnostic::Span;

const NUMBER_HELP: &str = "write a number in decimal, such as `10`, `-0.5` or `1e6`";

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str, duplicates: &mut Vec<Duplicate>) -> Result<Node, SyntaxError> {
    let mut values = Vec::new();
    for Span { start, end } in top_level_values(text)? {
        let parsed = parse_to_ast(&text[start..end], &CollectOptions::default(), &OPTIONS);
        let value = parsed.map_err(|error| syntax_error(&error, text, start))?.value;
        values.extend(value.map(|value| node(value, start, duplicates)).transpose()?);
    }
    root(values)
}

/// The parser takes one value, and a file may have several.
fn top_level_values(text: &str) -> Result<Vec<Span>, SyntaxError> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut values, mut open): (Vec<Span>, Vec<usize>) = Default::default();
    while let Some(token) = scanner.scan().map_err(|error| syntax_error(&error, text, 0))? {
        let span = scanner.token_start()..scanner.token_end();
        let opens = matches!(token, Token::OpenBrace | Token::OpenBracket);
        if open.is_empty() && !matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            if !values.is_empty() && !opens {
                let help = "remove it, or put the tools in one array: `[{...}, {...}]`";
                return Err(SyntaxError::new(span, "expected the end of the file", help));
            }
            values.push(span.clone());
        }
        match token {
            _ if opens && open.len() == MAX_SCHEMA_DEPTH => {
                return Err(SyntaxError::too_deep(span));
            }
            _ if opens => open.push(span.start),
            Token::CloseBrace | Token::CloseBracket => {
                open.pop();
                values.last_mut().into_iter().for_each(|value| value.end = span.end);
            }
            // Caught here, a lost quote is reported on its own line and not on a later one.
            Token::String(_) if text[span.clone()].contains('\n') => {
                let help = "add the closing quote, or write a line break as `\\n`";
                return Err(SyntaxError::new(span, "this string does not end on its line", help));
            }
            // The scanner ends a number at its leading zero.
            Token::Number(_)
                if text[span.end..].starts_with(|next: char| next.is_ascii_digit()) =>
            {
                return Err(SyntaxError::new(
                    span,
                    "a number cannot have a leading zero",
                    NUMBER_HELP,
                ));
            }
            _ => {}
        }
    }
    let help = "add the closing bracket, or check whether the file was cut short";
    let unclosed = |&at: &usize| {
        Err(SyntaxError::new(at..at + 1, "the file ends before this bracket is closed", help))
    };
    open.last().map_or(Ok(values), unclosed)
}

/// `value` starts at `base` in the file.
fn node(
    value: ast::Value<'_>,
    base: usize,
    duplicates: &mut Vec<Duplicate>,
) -> Result<Node, SyntaxError> {
    let span = base + value.start()..base + value.end();
    let json = match value {
        ast::Value::NullKeyword(_) => Json::Null,
        ast::Value::BooleanLit(flag) => Json::Bool(flag.value),
        ast::Value::StringLit(text) => Json::from(&*text.value),
        ast::Value::NumberLit(digits) => match Number::parse(digits.value) {
            Some(number) => Json::Number(number),
            None => return Err(SyntaxError::new(span, "this is not a JSON number", NUMBER_HELP)),
        },
        ast::Value::Array(array) => {
            let mut items = Vec::new();
            for item in array.elements {
                items.push(node(item, base, duplicates)?);
            }
            return Ok(Node::array(items, span));
        }
        ast::Value::Object(object) => {
            let mut members = Node::new(Json::Object(Vec::new()), span);
            for ast::ObjectProp { name, value, .. } in object.properties {
                let key_span = base + name.start()..base + name.end();
                let value = node(value, base, duplicates)?;
                duplicates.extend(members.insert(name.into_string(), key_span, value));
            }
            return Ok(members);
        }
    };
    Ok(Node::new(json, span))
}

fn word_help(word: &str) -> &'static str {
    match word {
        "True" | "False" | "None" => "JSON spells these `true`, `false` and `null`",
        "NaN" | "Infinity" => "JSON has only finite numbers",
        _ => "text goes in straight double quotes, and a comment after `//`",
    }
}

fn syntax_error(error: &ParseError, text: &str, base: usize) -> SyntaxError {
    use ParseErrorKind as Kind;
    use ParseStringErrorKind as StringKind;
    let span = base + error.range().start..base + error.range().end;
    let help = match error.kind() {
        Kind::UnexpectedToken | Kind::UnexpectedWord => {
            let word = text.get(span.clone()).unwrap_or_default();
            return SyntaxError::new(span, format!("unexpected `{word}`"), word_help(word));
        }
        Kind::String(StringKind::InvalidUnicodeEscapeSequence(_)) => {
            let help = "write the character itself, or both halves";
            return SyntaxError::new(span, "this escape is half of a surrogate pair", help);
        }
        Kind::SingleQuotedStringsNotAllowed => "use double quotes",
        Kind::UnterminatedCommentBlock => "close it with `*/`",
        Kind::String(StringKind::UnterminatedStringLiteral) => "add the closing quote",
        Kind::String(_) => "write a backslash as `\\\\`, in a pattern too",
        Kind::ExpectedComma => "a comma or a closing bracket is missing here",
        Kind::ExpectedColonAfterObjectKey => "put a colon between a key and its value",
        Kind::ExpectedStringObjectProperty | Kind::UnexpectedTokenInObject => {
            "a key is a string in double quotes"
        }
        Kind::ExpectedObjectValue | Kind::UnexpectedColon | Kind::UnexpectedComma => {
            "add the missing value, or remove this"
        }
        Kind::UnexpectedCloseBrace | Kind::UnexpectedCloseBracket => {
            "a value is missing, or this bracket closes another kind"
        }
        _ => NUMBER_HELP,
    };
    SyntaxError::new(span, lower_first(&error.kind().to_string()), help)
}
