//! Holds a call's `Mcp-Param-*` headers to its arguments. rmcp does that before it is known who
//! asks, so a server that hides tools must do it itself.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::HeaderMap;
use rmcp::model::{JsonObject, ProtocolVersion};
use rmcp::transport::common::http_header::{
    BASE64_HEADER_PREFIX, BASE64_HEADER_SUFFIX, HEADER_MCP_PARAM_PREFIX,
    HEADER_MCP_PROTOCOL_VERSION,
};
use serde_json::Value;

use crate::json::quote::Name;

/// Says which header does not match, if the request's protocol version has them.
pub(super) fn check(
    headers: &HeaderMap,
    schema: &JsonObject,
    arguments: Option<&JsonObject>,
) -> Result<(), String> {
    let version = headers.get(HEADER_MCP_PROTOCOL_VERSION);
    if version
        .is_none_or(|it| it.as_bytes() < ProtocolVersion::STANDARD_HEADERS.as_str().as_bytes())
    {
        return Ok(());
    }
    let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    for (key, property) in properties.filter_map(|(key, it)| Some((key, it.as_object()?))) {
        let argument = arguments.and_then(|arguments| arguments.get(key));
        if let Some(name) = property.get("x-mcp-header").and_then(Value::as_str) {
            let name = format!("{HEADER_MCP_PARAM_PREFIX}{name}");
            let sent = headers.get_all(&name).iter().map(|it| decoded(it.to_str().ok()?));
            let matches = match (&sent.collect::<Vec<_>>()[..], argument) {
                ([], None | Some(Value::Null | Value::Array(_) | Value::Object(_))) => true,
                ([Some(sent)], Some(Value::String(text))) => sent == text,
                ([Some(sent)], Some(Value::Bool(flag))) => *sent == flag.to_string(),
                ([Some(sent)], Some(Value::Number(number))) => {
                    without_zero_fraction(sent) == without_zero_fraction(&number.to_string())
                }
                _ => false,
            };
            if !matches {
                return Err(format!("the {name} header does not match the argument {}", Name(key)));
            }
        }
        check(headers, property, argument.and_then(Value::as_object))?;
    }
    Ok(())
}

fn decoded(header: &str) -> Option<String> {
    match header
        .strip_prefix(BASE64_HEADER_PREFIX)
        .and_then(|it| it.strip_suffix(BASE64_HEADER_SUFFIX))
    {
        Some(encoded) => String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok(),
        None => Some(header.into()),
    }
}

/// `42.0` matches `42`.
fn without_zero_fraction(number: &str) -> &str {
    let is_zero =
        |fraction: &str| !fraction.is_empty() && fraction.bytes().all(|digit| digit == b'0');
    number
        .split_once('.')
        .filter(|(_, fraction)| is_zero(fraction))
        .map_or(number, |(whole, _)| whole)
}
