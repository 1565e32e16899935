//! The drafts of JSON Schema.

use crate::json::Json;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Draft {
    V4,
    V6,
    V7,
    V2019,
    V2020,
    /// No `$schema`: 2020-12, which also reads `dependencies` and a list under `items` as earlier drafts do.
    Unnamed,
}

impl Draft {
    /// The draft that `schema` names, if it names one that exists.
    pub fn named_by(schema: &Json) -> Option<Self> {
        let uri = schema.get("$schema")?.as_str()?;
        let marks = [
            ("draft-04", Self::V4),
            ("draft-06", Self::V6),
            ("draft-07", Self::V7),
            ("2019-09", Self::V2019),
            ("2020-12", Self::V2020),
        ];
        marks.into_iter().find(|(mark, _)| uri.contains(mark)).map(|(_, draft)| draft)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::V4 => "draft 4",
            Self::V6 => "draft 6",
            Self::V7 => "draft 7",
            Self::V2019 => "draft 2019-09",
            Self::V2020 | Self::Unnamed => "draft 2020-12",
        }
    }

    /// Up to draft 7, a schema with `$ref` is nothing but the reference.
    pub fn ignores_siblings_in(self, schema: &Json) -> bool {
        self <= Self::V7 && schema.get("$ref").is_some()
    }

    pub fn id_keyword(self) -> &'static str {
        if self == Self::V4 { "id" } else { "$id" }
    }
}
