//! The binary framing of ConverseStream. Its checksums are not checked, since TLS has done that.

use crate::json::write::quote;
use crate::provider::wire::{WireError, WireResult};

/// The length of a frame, that of its headers, and a checksum.
const PRELUDE: usize = 12;
const CHECKSUM: usize = 4;
/// The format's own limit, with room for headers.
const MAX_FRAME: usize = 25 << 20;

/// The first frame of `bytes` as an event, and its length. `None` until all of it has come.
pub(crate) fn first_frame(bytes: &[u8]) -> WireResult<Option<(String, usize)>> {
    let [length, headers, ..] = bytes.as_chunks().0 else { return Ok(None) };
    let [length, headers] = [length, headers].map(|it| u32::from_be_bytes(*it) as usize);
    let damaged = || WireError::malformed("a frame of the event stream is damaged");
    if length > MAX_FRAME || headers.saturating_add(PRELUDE + CHECKSUM) > length {
        return Err(damaged());
    }
    let Some(frame) = bytes.get(PRELUDE..length - CHECKSUM).filter(|_| bytes.len() >= length)
    else {
        return Ok(None);
    };
    let (headers, payload) = frame.split_at(headers);
    Ok(Some((event(headers, payload).ok_or_else(damaged)?, length)))
}

fn event(mut headers: &[u8], payload: &[u8]) -> Option<String> {
    let (mut kind, mut code, mut message) = ("", None, "");
    while !headers.is_empty() {
        let name_length = *headers.split_off_first()?;
        let name = headers.split_off(..usize::from(name_length))?;
        let length = match *headers.split_off_first()? {
            6 | 7 => u16::from_be_bytes(headers.split_off(..2)?.try_into().ok()?).into(),
            // Two booleans, four integers, a time and a UUID.
            other => *[0, 0, 1, 2, 4, 8, 0, 0, 8, 16].get(usize::from(other))?,
        };
        let value = str::from_utf8(headers.split_off(..length)?);
        match name {
            b":event-type" | b":exception-type" => kind = value.ok()?,
            b":error-code" => code = Some(value.ok()?),
            b":error-message" => message = value.ok()?,
            _ => {}
        }
    }
    Some(match code {
        Some(code) => {
            format!(r#"{{"error":{{"code":{},"message":{}}}}}"#, quote(code), quote(message))
        }
        None => format!("{{{}:{}}}", quote(kind), str::from_utf8(payload).ok()?),
    })
}
