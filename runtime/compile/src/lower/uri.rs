//! The addresses of files and of schemas with an `$id`. `fluent-uri` would also normalise them, but takes
//! 0.9 s of a debug build where `oxiri` takes 0.1.

use std::borrow::Cow;

use oxiri::{Iri, IriRef};

/// The directory has a name of its own, so that `..` cannot be mistaken for staying inside it.
pub(super) const DIRECTORY: &str = "file:///%20/";
/// Each resource keeps its whole address, so long ones would multiply.
pub(super) const MAX_ADDRESS: usize = 2048;

pub(super) fn of_file(path: &str) -> String {
    // A schema that came at run time has no file.
    if path.is_empty() {
        return DIRECTORY.to_owned();
    }
    let path = path.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
    join(DIRECTORY, &format!("./{path}")).unwrap_or(path)
}

/// `reference`, which has no fragment, as an absolute and normalised address.
pub(super) fn join(base: &str, reference: &str) -> Option<String> {
    // People write file names as they are.
    let escape = |letter: char| match letter {
        ' ' | '"' | '<' | '>' | '^' | '`' | '{' | '|' | '}' => {
            format!("%{:02X}", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    let reference: String = reference.chars().take(MAX_ADDRESS + 1).map(escape).collect();
    if reference.len() > MAX_ADDRESS {
        return None;
    }
    // An escape of a character that needs none is another spelling of it.
    let is_plain: fn(u8) -> bool =
        |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) || byte > 127;
    let parse =
        |is_chosen| IriRef::parse(String::from_utf8(decode(&reference, is_chosen)).ok()?).ok();
    let reference = parse(is_plain).or_else(|| parse(|_| false))?;
    let base = Iri::parse(base).ok()?;
    // Beside a base such as `urn:a:b`, a path would replace all that tells it from another.
    let is_opaque = base.authority().is_none() && !base.path().starts_with('/');
    if is_opaque && !reference.is_absolute() && !reference.is_empty() {
        return None;
    }
    let joined = base.resolve(&reference).ok()?;
    let scheme = joined.scheme().to_ascii_lowercase();
    let default_port = if scheme == "https" { ":443" } else { ":80" };
    let host = joined.authority().map(|authority| {
        let (user, host) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
        let host =
            host.strip_suffix(default_port).filter(|_| scheme.starts_with("http")).unwrap_or(host);
        format!("//{user}{}", host.trim_end_matches(':').to_ascii_lowercase())
    });
    let query = joined.query().map(|query| format!("?{query}"));
    let uri = format!(
        "{scheme}:{}{}{}",
        host.unwrap_or_default(),
        joined.path(),
        query.unwrap_or_default()
    );
    (uri.len() <= MAX_ADDRESS).then_some(uri)
}

/// What a fragment stands for. One that is not validly escaped is taken as written.
pub(super) fn decode_fragment(fragment: &str) -> Cow<'_, str> {
    if !fragment.contains('%') || IriRef::parse(format!("#{fragment}")).is_err() {
        return fragment.into();
    }
    String::from_utf8_lossy(&decode(fragment, |_| true)).into_owned().into()
}

/// Replaces the escapes of the bytes that `is_chosen`, and writes the others in upper case.
fn decode(text: &str, is_chosen: fn(u8) -> bool) -> Vec<u8> {
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::new());
    while let [first, after @ ..] = rest {
        let digit = |at: usize| char::from(*after.get(at)?).to_digit(16);
        let (b'%', Some(high), Some(low)) = (first, digit(0), digit(1)) else {
            bytes.push(*first);
            rest = after;
            continue;
        };
        match (high * 16 + low) as u8 {
            byte if is_chosen(byte) => bytes.push(byte),
            _ => bytes.append(&mut rest[..3].to_ascii_uppercase()),
        }
        rest = &after[2..];
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_address_are_equal() {
        for (reference, expected) in [
            ("HTTP://Example.COM:80/a/./b/../%7e%c3%bc%2f?%41", "http://example.com/a/~ü%2F?A"),
            ("https://example.com:80/a", "https://example.com:80/a"),
            ("https://example.com:/a", "https://example.com/a"),
            ("%2e%2E/c d.json", "file:///%20/c%20d.json"),
            ("%ff%c2%80.json", "file:///%20/a/%FF%C2%80.json"),
            ("https://Ann@Host/s", "https://Ann@host/s"),
            ("URN:uuid:Ab", "urn:uuid:Ab"),
        ] {
            assert_eq!(join("file:///%20/a/b.json", reference).as_deref(), Some(expected));
        }
        assert_eq!(["item", ""].map(|it| join("urn:a:x", it)), [None, Some("urn:a:x".into())]);
        assert_eq!(["100%", "http://[a"].map(|it| join(DIRECTORY, it)), [None, None]);
        assert_eq!(
            ["/a%25%20b", "/100%", "/a b%20"].map(decode_fragment),
            ["/a% b", "/100%", "/a b%20"]
        );
    }
}
