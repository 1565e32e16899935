//! The parts of JSON Schema that the narrower providers take. All else goes into words.

use super::keywords::Pending;
use crate::json::{Json, Kinds};
use crate::pattern;
use crate::schema::{Constraint, Phrase};

/// Every subset has `type`, `description`, `enum`, `anyOf`, `properties`, `required` and `items`.
#[derive(Debug)]
pub(crate) struct Subset {
    /// The other keywords that it has, `format` aside.
    pub(super) keywords: &'static [&'static str],
    pub(super) formats: &'static [&'static str],
    largest_min_items: u64,
    /// The types of the values that an `enum` can list.
    listable: &'static [Kinds],
    /// Whether a string can be listed, and whether it can be a key of `properties`.
    takes_text: fn(&str) -> bool,
    pub(super) takes_key: fn(&str) -> bool,
    /// Whether `enum` can stand beside a list of types.
    pub(super) lists_mixed_types: bool,
    /// Every value needs a type, and every object a full list of members.
    pub(super) is_strict: bool,
    /// Every member is required, so the model writes `null` to leave one out.
    pub(super) requires_all: bool,
    /// The program has said that a member which is `null` means the same as one that is left out.
    pub(super) null_is_absent: bool,
    pub(super) recursion: Recursion,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Recursion {
    Refused,
    /// A recursive schema goes in `$defs`.
    Referenced,
    /// One level is written out, and the rest is said in words.
    Unrolled,
}

const SCALARS: &[Kinds] = &[Kinds::STRING, Kinds::NUMBER, Kinds::BOOLEAN, Kinds::NULL];

impl Subset {
    pub const OPENAI_STRICT: Self = Self {
        keywords: &[
            "title",
            "additionalProperties",
            "pattern",
            "minimum",
            "maximum",
            "exclusiveMinimum",
            "exclusiveMaximum",
            "multipleOf",
            "minItems",
            "maxItems",
        ],
        formats: &[
            "date-time",
            "time",
            "date",
            "duration",
            "email",
            "hostname",
            "ipv4",
            "ipv6",
            "uuid",
        ],
        listable: SCALARS,
        takes_text: is_openai_literal,
        takes_key: is_openai_literal,
        is_strict: true,
        requires_all: true,
        recursion: Recursion::Referenced,
        ..Self::GEMINI
    };

    pub const OPENAI_STRICT_WITH_NULL_AS_ABSENT: Self =
        Self { null_is_absent: true, ..Self::OPENAI_STRICT };

    pub const CLAUDE_STRICT: Self = Self {
        keywords: &["title", "additionalProperties", "minItems"],
        formats: &[
            "date-time",
            "time",
            "date",
            "duration",
            "email",
            "hostname",
            "ipv4",
            "ipv6",
            "uuid",
            "uri",
        ],
        largest_min_items: 1,
        listable: SCALARS,
        takes_key: is_claude_key,
        is_strict: true,
        recursion: Recursion::Refused,
        ..Self::GEMINI
    };

    pub const GEMINI: Self = Self {
        keywords: &["title", "additionalProperties", "minimum", "maximum", "minItems", "maxItems"],
        formats: &["date-time", "date", "time"],
        listable: &[Kinds::STRING, Kinds::NUMBER],
        lists_mixed_types: false,
        ..Self::OLLAMA
    };

    pub const OLLAMA: Self = Self {
        keywords: &[],
        formats: &[],
        largest_min_items: u64::MAX,
        listable: &[Kinds::ALL],
        takes_text: |_| true,
        takes_key: |_| true,
        lists_mixed_types: true,
        is_strict: false,
        requires_all: false,
        null_is_absent: false,
        recursion: Recursion::Unrolled,
    };

    #[inline]
    pub(super) fn has(&self, keyword: &str) -> bool {
        self.keywords.contains(&keyword)
    }

    /// The value to send for `constraint`, if the provider takes it.
    #[inline]
    pub(super) fn keeps(&self, constraint: Constraint<'_>) -> Option<Json> {
        match constraint {
            Constraint::Format(format) => {
                self.formats.contains(&format.name()).then(|| constraint.value())
            }
            _ if !self.has(constraint.keyword()) => None,
            Constraint::Pattern(pattern) => pattern::portable(pattern.source()).map(Json::from),
            Constraint::MinItems(count) if count > self.largest_min_items => None,
            _ => Some(constraint.value()),
        }
    }

    /// Adds `values` to `pending`, as its `enum` if the provider takes them all.
    #[inline]
    pub(super) fn list(&self, values: Vec<Json>, pending: &mut Pending) {
        let can_list = |value: &Json| {
            self.listable.iter().any(|kinds| kinds.overlaps(Kinds::of(value)))
                && value.as_str().is_none_or(self.takes_text)
        };
        if values.iter().all(can_list) {
            pending.keywords.set("enum", Json::Array(values));
        } else {
            pending.phrases.push(Phrase::listed(&values).to_string());
        }
    }
}

#[inline]
fn is_openai_literal(text: &str) -> bool {
    !text.contains(|character: char| character.is_control() || "\"\\".contains(character))
}

/// Whether Claude takes this as a key of `properties`.
#[inline]
pub(super) fn is_claude_key(name: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    (1..=64).contains(&name.len()) && name.bytes().all(allowed)
}
