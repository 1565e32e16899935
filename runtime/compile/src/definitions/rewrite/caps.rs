//! The sizes at which a provider refuses a strict schema.

use crate::json::{Json, Text};
use crate::slim::PushAll;

/// What OpenAI and Claude count in a strict schema.
#[derive(Debug, Default)]
struct Size {
    properties: usize,
    optional: usize,
    unions: usize,
    depth: usize,
    enum_values: usize,
    characters: usize,
    /// The most characters in one enum of over 250 values.
    long_enum: usize,
}

impl Size {
    #[inline]
    fn of(root: &Json) -> Self {
        let mut size = Self::default();
        let mut pending = vec![(root, 0)];
        while let Some((schema, above)) = pending.pop() {
            let (properties, values) = (map(schema.get("properties")), list(schema.get("enum")));
            let nests = schema.get("properties").or(schema.get("items")).is_some();
            let depth = above + usize::from(nests);
            let named = properties.iter().chain(map(schema.get("$defs")));
            let listed = values.iter().map(characters).sum();
            size.properties += properties.len();
            size.optional += properties.len().saturating_sub(list(schema.get("required")).len());
            size.unions += usize::from(schema.get("anyOf").is_some())
                + usize::from(list(schema.get("type")).len() > 1);
            size.depth = size.depth.max(depth);
            size.enum_values += values.len();
            size.characters += listed + named.clone().map(|it| it.0.chars().count()).sum::<usize>();
            size.long_enum = size.long_enum.max(if values.len() > 250 { listed } else { 0 });
            let others = list(schema.get("anyOf")).iter().chain(schema.get("items"));
            pending.push_all(named.map(|it| &it.1).chain(others).map(|inner| (inner, depth)));
        }
        size
    }
}

#[inline]
fn list(json: Option<&Json>) -> &[Json] {
    json.and_then(Json::as_array).unwrap_or_default()
}

#[inline]
fn map(json: Option<&Json>) -> &[(Text, Json)] {
    json.and_then(Json::as_object).unwrap_or_default()
}

#[inline]
fn characters(value: &Json) -> usize {
    value.as_str().map_or_else(|| value.to_string().len(), |text| text.chars().count())
}

/// OpenAI's limits, which hold for each tool.
#[inline]
pub(in crate::definitions) fn check_openai(schema: &Json) -> Result<(), String> {
    let size = Size::of(schema);
    let limits = [
        (size.properties, 5_000, "properties"),
        (size.depth, 10, "levels of nesting"),
        (size.enum_values, 1_000, "enum values"),
        (size.characters, 120_000, "characters in names and enum values"),
        (size.long_enum, 15_000, "characters in one long enum"),
    ];
    match limits.iter().find(|(count, limit, _)| count > limit) {
        Some((count, limit, what)) => {
            Err(format!("it has {count} {what}, and the limit is {limit}"))
        }
        None => Ok(()),
    }
}

/// Claude's limits, which all the strict tools of a request share.
#[derive(Debug, Default)]
pub struct ClaudeAllowance {
    used: [usize; 3],
}

impl ClaudeAllowance {
    const LIMITS: [(usize, &str); 3] =
        [(20, "strict tools"), (24, "optional parameters"), (16, "parameters with a union type")];

    /// Either of the last two limits is too complex in one tool. Where that starts is not published.
    const CHOICES_IN_ONE_TOOL: usize = 10;

    /// Counts `schema` in, unless that would pass a limit.
    #[inline]
    pub(in crate::definitions) fn admit(&mut self, schema: &Json) -> Result<(), String> {
        let size = Size::of(schema);
        let (choices, limit) = (size.optional + size.unions, Self::CHOICES_IN_ONE_TOOL);
        if choices > limit {
            return Err(format!(
                "it has {choices} optional parameters and unions, and more than {limit} in one tool may be too complex"
            ));
        }
        let mut used = self.used;
        for ((used, more), (limit, what)) in
            used.iter_mut().zip([1, size.optional, size.unions]).zip(Self::LIMITS)
        {
            *used += more;
            if *used > limit {
                return Err(format!(
                    "it would bring the request to {used} {what}, and the limit is {limit}"
                ));
            }
        }
        self.used = used;
        Ok(())
    }
}
