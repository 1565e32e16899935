//! The source of the table with which the core checks international host names.

/// What RFC 5891 and RFC 5892 forbid in a decoded label. With no lookaround, it has a DFA.
fn forbidden_label() -> String {
    // A non-joiner may stand between letters that join, which their script approximates.
    let joining = r"\p{sc=Arab}\p{sc=Syrc}\p{sc=Nkoo}\p{sc=Mong}\p{sc=Mand}\p{sc=Adlm}";
    let (mark, other) = (format!(r"[^\P{{Mn}}{joining}]"), format!(r"[^\p{{Mn}}{joining}]"));
    let (virama, not_japanese) =
        (r"\p{Grapheme_Link}", r"[^\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}]*");
    [
        r"^-|-$|^..--|^\p{M}",
        // All but letters, digits and marks, the exceptions, and those allowed in a context below.
        concat!(
            r"[^\p{Ll}\p{Lo}\p{Lm}\p{Mn}\p{Mc}\p{Nd}\u13A0-\u13F5\-\u06FD\u06FE\u0F0B\u3007",
            r"\xB7\u0375\u05F3\u05F4\u30FB\u200C\u200D]",
        ),
        r"[^\P{Changes_When_Casefolded}\xDF\u03C2]",
        r"[^\P{Default_Ignorable_Code_Point}\u200C\u200D]",
        // The disallowed exceptions, the ignorable blocks, and old Hangul jamo.
        r"[\u0640\u07FA\u302E\u302F\u3031-\u3035\u303B\u20D0-\u20FF\u{1D100}-\u{1D24F}]",
        r"[\u1100-\u11FF\uA960-\uA97F\uD7B0-\uD7FF]",
        // The contexts of RFC 5892's appendix A.
        r"(?:^|[^l])\xB7|\xB7(?:[^l]|$)",
        r"\u0375(?:\P{sc=Greek}|$)",
        r"(?:^|\P{sc=Hebrew})[\u05F3\u05F4]",
        &format!(r"^{not_japanese}\u30FB{not_japanese}$"),
        r"[\u0660-\u0669].*[\u06F0-\u06F9]|[\u06F0-\u06F9].*[\u0660-\u0669]",
        &format!(r"(?:^|[^{virama}])\u200D"),
        // A non-joiner that follows no virama, and has no joining letter before it or none after.
        &format!(r"(?:^|[^\p{{Mn}}{joining}{virama}])\u200C"),
        &format!(r"{other}{mark}*[^\P{{Mn}}{joining}{virama}]\u200C"),
        &format!(r"[^{virama}]\u200C{mark}*(?:{other}|$)"),
    ]
    .join("|")
}

#[test]
fn the_stored_dfa_for_labels_is_up_to_date() {
    let (engine, text) = crate::pattern::owned(forbidden_label()).to_stored().unwrap();
    assert_eq!(engine, "dfa");
    let path =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../core/src/schema/format/forbidden_label.dfa");
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        std::fs::write(path, format!("{text}\n")).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap().trim() == text, "run with INSTA_UPDATE=always");
}
