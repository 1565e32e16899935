//! Line breaks, which end the events of a stream and must not be in a message.

/// The length of the first line of `text`.
#[inline]
pub(crate) fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

/// Whether `text` surely has no line break. On a few dozen bytes it is quicker than a search.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn is_short_line(text: &str) -> bool {
    let bytes = text.as_bytes();
    let (Some(first), Some(last), ..=48) =
        (bytes.first_chunk::<16>(), bytes.last_chunk::<16>(), bytes.len())
    else {
        return false;
    };
    let middle = &bytes[bytes.len() / 2 - 8..][..16];
    (0..16).fold(true, |all, at| all & (first[at].min(middle[at]).min(last[at]) >= b' '))
}

/// `json` on one line. A line break can only be space between tokens.
#[inline]
pub(crate) fn one_line(json: String) -> String {
    if line_length(&json) == json.len() { json } else { joined_lines(&json) }
}

fn joined_lines(json: &str) -> String {
    let (mut joined, mut at) = (String::with_capacity(json.len()), 0);
    while at < json.len() {
        let rest = &json[crate::json::skip_space(json, at)..];
        let length = line_length(rest);
        joined.push_str(rest[..length].trim_ascii_end());
        at = json.len() - rest.len() + length;
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_break_is_seen_anywhere_in_a_short_line() {
        for (length, at) in (0..60).flat_map(|length| (0..length).map(move |at| (length, at))) {
            let mut line = "a".repeat(length);
            assert_eq!(is_short_line(&line), (16..=48).contains(&length));
            line.replace_range(at..=at, "\n");
            assert!(!is_short_line(&line), "{line:?}");
        }
    }

    #[test]
    fn only_space_between_tokens_is_lost_on_one_line() {
        assert_eq!(one_line("{\r\n\t\"a\": \" b\\n \" \n \n}\n".into()), r#"{"a": " b\n "}"#);
    }
}
