//! The sizes at which a provider refuses a strict schema.

use crate::json::{Json, Text};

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
        size.add(root, 0);
        size
    }

    /// Counts a schema that has `above` levels of nesting around it.
    #[inline]
    fn add(&mut self, schema: &Json, above: usize) {
        let nests = map(schema).iter().any(|(key, _)| key == "properties" || key == "items");
        let (depth, mut properties, mut required) = (above + usize::from(nests), 0, 0);
        for (key, value) in map(schema) {
            match key.as_str() {
                "properties" | "$defs" => {
                    properties += if key == "properties" { map(value).len() } else { 0 };
                    for (name, inner) in map(value) {
                        self.characters += name.chars().count();
                        self.add(inner, depth);
                    }
                }
                "enum" => {
                    let (count, listed) =
                        (list(value).len(), list(value).iter().map(characters).sum());
                    self.enum_values += count;
                    self.characters += listed;
                    self.long_enum = self.long_enum.max(if count > 250 { listed } else { 0 });
                }
                "anyOf" => {
                    self.unions += 1;
                    list(value).iter().for_each(|branch| self.add(branch, depth));
                }
                "items" => self.add(value, depth),
                "required" => required = list(value).len(),
                "type" => self.unions += usize::from(list(value).len() > 1),
                _ => {}
            }
        }
        self.properties += properties;
        self.optional += properties.saturating_sub(required);
        self.depth = self.depth.max(depth);
    }
}

#[inline]
fn list(json: &Json) -> &[Json] {
    json.as_array().unwrap_or_default()
}

#[inline]
fn map(json: &Json) -> &[(Text, Json)] {
    json.as_object().unwrap_or_default()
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
