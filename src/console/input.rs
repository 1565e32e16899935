//! Reads a file or standard input as text.

use std::io::Read;
use std::path::Path;
use std::{fs, io};

/// `-` is standard input. UTF-8 and, as PowerShell writes it, UTF-16 with a byte-order mark are read.
pub(super) fn read(path: &Path) -> Result<String, String> {
    let (name, bytes) = if path == Path::new("-") {
        let mut bytes = Vec::new();
        ("standard input".to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (format!("{path:?}"), fs::read(path))
    };
    let bytes = bytes.map_err(|error| format!("cannot read {name}: {error}"))?;
    decode(&bytes).ok_or_else(|| format!("cannot tell the encoding of {name}; save it as UTF-8"))
}

fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>())
            .ok()
            .filter(|_| odd.is_empty())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => str::from_utf8(rest).ok().map(str::to_owned),
    };
    // No JSON holds a raw NUL, but wider encodings are full of them.
    text.filter(|text| !text.chars().take(4).any(|letter| letter == '\0'))
}
