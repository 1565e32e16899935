//! Recognises the common mistakes of models, so that messages and repairs agree on them.

use crate::json::{Instance, Kinds, View, skip_space};
use crate::schema::{Graph, NodeId};

/// The keys that a model copies from an envelope or a schema, and puts the whole call under.
pub const WRAPPERS: [&str; 5] = ["arguments", "parameters", "properties", "input", "args"];

/// The key under which an envelope has its tool's name.
pub const TOOL_NAME: &str = "name";

/// The control tokens that are not of the form `<|name|>`. Other tags may be part of the call.
const CLOSING_TOKENS: [&str; 10] = [
    "</tool_call>",
    "</tool_calls>",
    "</toolcall>",
    "</function_call>",
    "</function>",
    "<tool_call|>",
    "<end_of_turn>",
    "<eos>",
    "</s>",
    "[/TOOL_CALLS]",
];

/// The offset after the control tokens, and the space between them, from `at` on.
pub fn skip_control_tokens(text: &str, mut at: usize) -> usize {
    while let Some(rest) = after_control_token(&text[at..]) {
        at = skip_space(text, text.len() - rest.len());
    }
    at
}

fn after_control_token(text: &str) -> Option<&str> {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "_▁/".contains(letter);
    let between_bars = |bar: char| {
        let name = text.strip_prefix('<')?.strip_prefix(bar)?.strip_prefix(is_in_name)?;
        name.trim_start_matches(is_in_name).strip_prefix(bar)?.strip_prefix('>')
    };
    let listed = CLOSING_TOKENS.iter().find_map(|token| text.strip_prefix(token));
    listed.or_else(|| ['|', '｜'].into_iter().find_map(between_bars))
}

/// JSON's spelling of one of Python's constants.
pub fn python_constant(word: &str) -> Option<&'static str> {
    match word {
        "True" => Some("true"),
        "False" => Some("false"),
        "None" => Some("null"),
        _ => None,
    }
}

pub fn spells_null(text: &str) -> bool {
    python_constant(text).unwrap_or(text) == "null"
}

/// Whether a number has no fraction and no exponent, and so only one spelling as a string.
pub fn is_digits(number: &str) -> bool {
    !number.contains(['.', 'e', 'E'])
}

/// Whether a place that takes `kinds` takes some of `wanted`, and nothing else but null.
pub fn takes_only(kinds: Kinds, wanted: Kinds) -> bool {
    kinds.overlaps(wanted) && kinds.without(wanted | Kinds::NULL) == Kinds::NONE
}

/// The types of the values that hold no others, null aside.
pub fn scalars() -> Kinds {
    Kinds::STRING | Kinds::NUMBER | Kinds::BOOLEAN
}

pub fn is_scalar(value: Instance<'_>) -> bool {
    !value.is_container() && !value.is_null()
}

pub fn only_scalar(list: Instance<'_>) -> Option<Instance<'_>> {
    list.items().next().filter(|&item| list.len() == 1 && is_scalar(item))
}

/// Whether `sent` may be another spelling of one of `known`. It looks at a few names, for the same
/// letters and digits. `true` decides nothing.
pub fn may_respell(sent: &str, known: &mut dyn Iterator<Item = &str>) -> bool {
    const FEW: usize = 32;
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        name.bytes().filter(is_letter).map(|byte| byte.to_ascii_lowercase())
    }
    let may_match = |name: &str| {
        let (mut ours, mut theirs) = (letters(sent), letters(name));
        loop {
            match (ours.next(), theirs.next()) {
                // Other letters have their own cases, and may be space.
                (Some(0x80..), _) | (_, Some(0x80..)) | (None, None) => return true,
                (one, other) if one != other => return false,
                _ => {}
            }
        }
    };
    known.enumerate().any(|(index, name)| index == FEW || may_match(name))
}

/// Whether any repair could change `value`, which node `id` refuses. `true` decides nothing.
pub(super) fn may_repair(
    graph: &Graph,
    id: NodeId,
    value: Instance<'_>,
    is_optional_null: bool,
) -> bool {
    let kinds = graph.passing_kinds(&[id]);
    match value.view() {
        _ if value.index == 0 => true,
        View::Null => is_optional_null,
        View::Object => graph.could_be(id, Kinds::OBJECT),
        View::Array => graph.could_be(id, Kinds::ARRAY) || only_scalar(value).is_some(),
        _ if takes_only(kinds, Kinds::ARRAY) => true,
        View::Bool(_) => false,
        View::Number(number) => takes_only(kinds, Kinds::STRING) && is_digits(number.0),
        View::String(text) => {
            let bare = text.trim();
            let may_hold_json = matches!(bare.as_bytes(), [b'[' | b'{' | b'-' | b'0'..=b'9', ..])
                || matches!(python_constant(bare).unwrap_or(bare), "true" | "false");
            may_hold_json && graph.could_be(id, Kinds::ALL.without(Kinds::STRING | Kinds::NULL))
                || spells_null(text)
                || may_respell(text, &mut graph.listed_strings(&graph.beneath(&[id])))
        }
    }
}
