//! What a scalar means under YAML 1.2's core schema, where `no` and `2024-01-01` are strings.

use saphyr_parser::{ScalarStyle, Tag};
use toolcast_core::json::{Json, Number};

use crate::diagnostic::Span;
use crate::source::document::SyntaxError;

pub(super) fn resolve(
    text: &str,
    style: ScalarStyle,
    tag: Option<&Tag>,
    span: &Span,
) -> Result<Json, SyntaxError> {
    let Some(tag) = tag else {
        return if style == ScalarStyle::Plain { plain(text, span) } else { Ok(text.into()) };
    };
    let name = tag_name(tag);
    if name == "!!str" || name == "!" {
        return Ok(text.into());
    }
    match (name.as_str(), plain(text, span)?) {
        ("!!null", json @ Json::Null)
        | ("!!bool", json @ Json::Bool(_))
        | ("!!int" | "!!float", json @ Json::Number(_)) => Ok(json),
        _ => Err(unfit_tag(tag, span)),
    }
}

pub(super) fn unfit_tag(tag: &Tag, span: &Span) -> SyntaxError {
    let message = format!("the tag `{}` gives this value no meaning in JSON", tag_name(tag));
    SyntaxError::new(span.clone(), message, "remove the tag, or quote it if it is part of the text")
}

fn tag_name(tag: &Tag) -> String {
    let handle = if tag.is_yaml_core_schema() { "!!" } else { &tag.handle };
    format!("{handle}{}", tag.suffix)
}

fn plain(text: &str, span: &Span) -> Result<Json, SyntaxError> {
    let unfit =
        |help| SyntaxError::new(span.clone(), format!("`{text}` is not a JSON number"), help);
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if matches!(unsigned, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Err(unfit("leave out a bound that is infinite; quote this if it is text"));
    }
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        let digits = text.strip_prefix(prefix).unwrap_or_default();
        if !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix)) {
            let value = u64::from_str_radix(digits, radix);
            let value = value.map_err(|_| unfit("write it in decimal; quote it if it is text"))?;
            return Ok(Json::Number(value.into()));
        }
    }
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Json::Null,
        "true" | "True" | "TRUE" => Json::Bool(true),
        "false" | "False" | "FALSE" => Json::Bool(false),
        _ => decimal(text.starts_with('-'), unsigned).map_or_else(|| text.into(), Json::Number),
    })
}

/// Respells `+1`, `007`, `.5` and `5.` as JSON does, with the same digits.
fn decimal(is_negative: bool, unsigned: &str) -> Option<Number> {
    let (mantissa, exponent) =
        unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut digits = whole.bytes().chain(fraction.bytes()).peekable();
    if digits.peek().is_none() || !digits.all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let sign = if is_negative { "-" } else { "" };
    let whole =
        Some(whole.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0");
    let point = if fraction.is_empty() { "" } else { "." };
    Number::parse(&format!("{sign}{whole}{point}{fraction}{exponent}"))
}
