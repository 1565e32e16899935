//! Line breaks, which end the events of a stream and must not be in a message.

/// The length of the first line of `text`.
#[inline]
pub(crate) fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

/// Whether `text` has a line break, a tab or another control. On short text it is quicker than a search.
/// It works on whole blocks, the last of which overlaps the one before.
#[inline]
pub(crate) fn has_controls(text: &str) -> bool {
    let Some(last) = text.as_bytes().last_chunk::<16>() else {
        return text.bytes().any(|byte| byte < b' ');
    };
    let lower =
        |least: [u8; 16], block: &[u8; 16]| std::array::from_fn(|at| least[at].min(block[at]));
    let least = text.as_bytes().as_chunks().0.iter().fold(*last, lower);
    least.iter().fold(false, |any, &byte| any | (byte < b' '))
}

/// `json` on one line. A line break can only be space between tokens.
#[inline]
pub(crate) fn one_line(json: String) -> String {
    if has_controls(&json) { joined_lines(&json) } else { json }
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
    fn a_break_is_seen_anywhere_in_a_line() {
        for (length, at) in (0..60).flat_map(|length| (0..length).map(move |at| (length, at))) {
            let mut line = "a".repeat(length);
            assert!(!has_controls(&line));
            line.replace_range(at..=at, "\n");
            assert!(has_controls(&line), "{line:?}");
        }
    }

    #[test]
    fn only_space_between_tokens_is_lost_on_one_line() {
        assert_eq!(one_line("{\r\n\t\"a\": \" b\\n \" \n \n}\n".into()), r#"{"a": " b\n "}"#);
    }
}
