//! Each back end against the portable one, at every length and offset near a block's edge. Inputs
//! fill their allocation exactly, so that a memory checker sees any read past them.

use super::unescape::unescape_with;
use super::*;

/// Checks that the back end in use, the one without shuffles and serde_json agree on `content`.
#[track_caller]
fn agree(content: &str, after: usize) {
    let text: Box<str> = format!("{content}\"{}", " ".repeat(after)).into();
    let expected = serde_json::from_str::<String>(&format!("\"{content}\""));
    let expected = expected.ok().map(|string| (string, content.len() + 1));
    let owned = |(string, length): (std::borrow::Cow<'_, str>, _)| (string.into_owned(), length);
    assert_eq!(unescape(&text, &mut Scratch::default()).map(owned), expected, "{text:?}");
    let plain = unescape_with(portable::unescape_blocks, &text, &mut Scratch::default()).map(owned);
    assert_eq!(plain, expected, "{text:?}");
    if let Some((short, end)) = Padded::new(&format!("\"{text}")).short_unescaped(0) {
        assert_eq!(Some((short, end - 1)), expected, "{text:?}");
    }
}

#[test]
fn every_byte_is_classified_in_every_lane() {
    for (byte, lane) in (0..=255).flat_map(|byte| (0..16).map(move |lane| (byte, lane))) {
        for filler in [b'7', b'"', 0, 0xff] {
            let mut block = [filler; 16];
            block[lane] = byte;
            let expected = (0..16).map(|at| u32::from(is_special(block[at])) << at).sum::<u32>();
            assert_eq!(portable::specials(&block), expected, "{block:?}");
            assert_eq!(native::specials(&block), expected, "{block:?}");
            let expected =
                (0..16).map(|at| u32::from(!block[at].is_ascii_digit()) << at).sum::<u32>();
            let alike = 0xffff ^ u32::from(byte != filler) << lane;
            assert_eq!(portable::equal_bytes(&block, &[filler; 16]), alike, "{block:?}");
            assert_eq!(native::equal_bytes(&block, &[filler; 16]), alike, "{block:?}");
            assert_eq!(portable::non_digits(&block), expected, "{block:?}");
            assert_eq!(native::non_digits(&block), expected, "{block:?}");
        }
    }
}

#[test]
fn the_first_special_byte_is_found_from_every_offset() {
    for length in 0..70 {
        for special in 0..=length {
            let bytes: Box<[u8]> =
                (0..length).map(|at| if at == special { b'"' } else { 0xc3 }).collect();
            for from in 0..length + 2 {
                let expected = if from <= special { special } else { length };
                assert_eq!(find_special(&bytes, from), expected, "{from} in {bytes:?}");
                assert_eq!(find_special_soon(&bytes, from), expected, "{from} in {bytes:?}");
            }
        }
    }
}

#[test]
fn plain_ascii_is_told_from_any_other_text() {
    for (before, after) in (0..35 * 35).map(|n| (n / 35, n % 35)) {
        for piece in ["", "}", "`", "~", "\u{7f}", "\"", "\\", "\0", "\n", "é"] {
            let text = format!("{}{piece}{}", "a".repeat(before), " ".repeat(after));
            assert_eq!(is_plain_ascii(&text, *b"`~"), ["", "}"].contains(&piece), "{text:?}");
        }
    }
}

#[test]
fn special_bytes_are_found_one_after_another() {
    for (length, gap, skip) in (0..200 * 70 * 2).map(|n| (n / 140, 1 + n / 2 % 70, 1 + n % 2 * 67))
    {
        let bytes: Box<[u8]> =
            (1..=length).map(|n| if n % gap == 0 { b'"' } else { 0xc3 }).collect();
        let (mut specials, mut at) = (Specials::new(&bytes), 0);
        while at <= length {
            let found = specials.find(at);
            assert_eq!(found, find_special(&bytes, at), "{at} in {bytes:?}");
            at = found + skip;
        }
    }
}

#[test]
fn short_texts_are_widened_with_zeros() {
    for length in 0..=16 {
        let expected = std::array::from_fn(|at| if at < length { 0xe0 + at as u8 } else { 0 });
        assert_eq!(widened(&expected[..length]), u128::from_le_bytes(expected));
    }
}

#[test]
fn escapes_are_read_at_every_offset() {
    let good = [r"\n", r#"\""#, r"\\", r"\f", r"\u00e9", r"\uD83C\udf81", r"\t\u0000\r\/\b", "é🎁"];
    let bad =
        [r"\p", "\n", "\\\n", r"\u12", r"\u00g0", r"\ud83c", r"\udf81", r"\ud83c\u0041", r"\é"];
    for piece in good.into_iter().chain(bad) {
        for before in 0..70 {
            for (between, after) in [(0, 0), (0, 40), (1, 30), (29, 0), (31, 1), (40, 40)] {
                agree(&format!("{}{piece}{}", "x".repeat(before), "z".repeat(between)), after);
            }
        }
    }
}

#[test]
fn only_the_nine_escapes_are_known() {
    for byte in 0..128 {
        for before in [1, 30, 31, 32] {
            agree(&format!("{}\\{}zzzz", "x".repeat(before), char::from(byte)), 64);
        }
    }
}

#[test]
fn runs_of_backslashes_pair_up_across_blocks() {
    for before in 0..35 {
        for run in 1..70 {
            agree(&format!("{}{}n", "x".repeat(before), "\\".repeat(run)), 33);
        }
    }
}

#[test]
fn every_placing_of_escapes_in_a_group_is_squeezed() {
    for places in 0..1 << 10 {
        let pieces = (0..10).map(|bit| if places >> bit & 1 == 1 { r"\n" } else { "é" });
        agree(
            &format!("x{}", pieces.collect::<Vec<_>>().join(["", "y"][places % 2]).repeat(3)),
            32,
        );
    }
}

#[test]
fn long_strings_spill_without_splitting_characters() {
    for before in 8150..8200 {
        agree(&format!("{}🎁\\u6771\\n🎁{}", "x".repeat(before), "é".repeat(20)), before % 2 * 40);
    }
    agree(&r"東京\n\u4eac".repeat(9000), 0);
}

#[test]
fn a_string_without_an_end_is_refused() {
    for length in 0..70 {
        for ending in ["", "\\", "\\\"", "\\u", "\\u123", "\\ud83c\\"] {
            let text: Box<str> = format!("{}{ending}", "x".repeat(length)).into();
            assert_eq!(unescape(&text, &mut Scratch::default()), None, "{text:?}");
        }
    }
}

#[test]
fn a_padded_text_has_a_block_at_every_offset() {
    for length in 0..100 {
        let text: Box<str> = (0..length).map(|at| char::from(b'#' + at % 50)).collect();
        let (padded, length) = (Padded::new(&text), usize::from(length));
        for at in (0..length + 40).chain([usize::MAX]) {
            let byte = |offset| text.as_bytes().get(at.saturating_add(offset)).map_or(0, |&it| it);
            assert_eq!(*padded.block(at), std::array::from_fn(byte), "{at} in {text}");
        }
        assert!((0..=length).all(|at| padded.find_special(at) == length), "{text}");
        assert_eq!(SmallString::from(&*text).into_string(), *text);
    }
}

#[test]
fn medium_strings_are_copied_up_to_the_end_of_the_text() {
    for (length, after) in (0..68 * 68).map(|n| (n / 68, n % 68)) {
        let content: String = (0..length).map(|at| char::from(b'#' + at as u8 % 50)).collect();
        for end in ["\"", "\\\"", "\n"] {
            let text: Box<str> = format!("é\"{content}{end}{}", "z".repeat(after)).into();
            let fits = end == "\"" && length <= 64;
            let expected = if fits { Ok(content.clone()) } else { Err(3 + length.min(64)) };
            assert_eq!(Padded::new(&text).medium_string(2), expected, "{text:?}");
        }
    }
}

#[test]
fn short_strings_are_copied_from_every_offset() {
    for (before, length, after) in (0..36 * 36 * 36).map(|n| (n / 1296, n / 36 % 36, n % 36)) {
        let content = "é".repeat(length / 2) + &"x".repeat(length % 2);
        for end in ["\"", "\\\"", "\n\""] {
            let (start, rest) = ("\"".repeat(before), "z".repeat(after));
            let text: Box<str> = format!("{start}\"{content}{end}{rest}").into();
            let fits = end == "\"" && length <= 32;
            let expected =
                if fits { Ok(content.clone()) } else { Err(before + 1 + length.min(32)) };
            let padded = Padded::new(&text);
            assert_eq!(padded.short_string(before), expected, "{text:?}");
            let inline = SmallString::inline_at(&padded, before);
            assert_eq!(inline.map(|(it, _)| it.into_string()), expected, "{text:?}");
        }
    }
    for text in ["é\"and no end\\", "é\"and no end to this\\", "é, with nothing but a last \""] {
        for open in (0..text.len() + 2).chain([usize::MAX]) {
            assert!(Padded::new(text).short_string(open).is_err(), "{open} in {text:?}");
            assert_eq!(Padded::new(text).short_unescaped(open), None, "{open} in {text:?}");
        }
    }
}
