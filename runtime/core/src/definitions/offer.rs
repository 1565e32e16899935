//! A tool on its way into a request.

use super::rewrite::{self, ClaudeAllowance, Output, Rewritten, Subset, check_openai};
use crate::check::check;
use crate::json::Json;
use crate::schema::Annotated;

pub type Members = Vec<(String, Json)>;

pub struct Offer<'a> {
    /// The name on the wire.
    pub name: &'a str,
    pub own_name: &'a str,
    pub rewritten: &'a Rewritten,
    pub is_strict: bool,
    /// The schema before it was rewritten.
    pub input: &'a Annotated,
    pub output: Option<&'a Output>,
    /// The tool's other members that are for this provider.
    pub members: Members,
}

/// The two kinds of strict mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strict {
    /// Every member is required, so the model writes `null` to leave one out.
    OpenAi,
    Claude,
}

impl Strict {
    /// The strict form of a schema, or why it has none. `allowance` is the request's.
    pub fn rewrite(
        self,
        schema: &Annotated,
        description: &str,
        allowance: &mut ClaudeAllowance,
    ) -> Result<Rewritten, String> {
        let subset =
            if self == Self::OpenAi { &Subset::OPENAI_STRICT } else { &Subset::CLAUDE_STRICT };
        let rewritten =
            rewrite::in_subset(schema, description, subset).map_err(|it| it.to_string())?;
        match self {
            Self::OpenAi => check_openai(&rewritten.schema)?,
            Self::Claude => allowance.admit(&rewritten.schema)?,
        }
        Ok(rewritten)
    }
}

impl Offer<'_> {
    /// The name, the description unless it is blank, and `schema` under `key`.
    pub fn head_with(&self, key: &str, schema: Json) -> Members {
        let description = self.rewritten.description.as_str();
        let mut members = vec![("name".into(), self.name.into())];
        if !description.trim().is_empty() {
            members.push(("description".into(), description.into()));
        }
        members.push((key.into(), schema));
        members.extend(self.is_strict.then(|| ("strict".into(), true.into())));
        members
    }

    pub fn head(&self, key: &str) -> Members {
        self.head_with(key, self.rewritten.schema.clone())
    }

    /// `head` and then the other members. One of the wrong type would fail the whole request.
    pub fn finish(self, mut head: Members) -> Result<Json, String> {
        for (key, value) in &self.members {
            if head.iter().any(|(taken, _)| taken == key) {
                return Err(format!("its {key:?} is not for a program to set"));
            }
            if let Some((_, wanted, _)) =
                MEMBERS.iter().find(|(it, _, fits)| it == key && !fits(value))
            {
                return Err(format!("its `{key}` must be {wanted}"));
            }
            if let ("input_examples", Json::Array(examples)) = (key.as_str(), value) {
                self.check_examples(examples)?;
            }
        }
        head.extend(self.members);
        Ok(Json::Object(head))
    }

    fn check_examples(&self, examples: &[Json]) -> Result<(), String> {
        for (position, example) in examples.iter().enumerate() {
            if let Err(error) = check(&self.input.graph, self.input.root, &example.to_string()) {
                let fault = &error.faults()[0];
                return Err(format!("its `input_examples/{position}` is no valid call: {fault}"));
            }
        }
        Ok(())
    }
}

type Test = fn(&Json) -> bool;

/// Each member that only some providers take, with what it must be.
const MEMBERS: [(&str, &str, Test); 10] = [
    ("allowed_callers", "an array of strings", |it| is_list_of(it, is_string)),
    ("annotations", "an object with a string title and boolean hints", are_annotations),
    ("cache_control", "an object with a `type`", |it| it.get("type").is_some_and(is_string)),
    ("defer_loading", "a boolean", is_boolean),
    ("eager_input_streaming", "a boolean", is_boolean),
    ("icons", "an array of objects, each with a `src`", |it| {
        is_list_of(it, |icon| icon.get("src").is_some_and(is_string))
    }),
    ("input_examples", "an array of objects", |it| is_list_of(it, is_object)),
    ("short_description", "a string", is_string),
    ("title", "a string", is_string),
    ("_meta", "an object", is_object),
];

/// Whether some provider is known to take a tool's member of this name.
pub(crate) fn is_optional_member(key: &str) -> bool {
    MEMBERS.iter().any(|(known, ..)| *known == key)
}

fn is_string(json: &Json) -> bool {
    json.as_str().is_some()
}

fn is_boolean(json: &Json) -> bool {
    json.as_bool().is_some()
}

fn is_object(json: &Json) -> bool {
    json.as_object().is_some()
}

fn is_list_of(json: &Json, fits: Test) -> bool {
    json.as_array().is_some_and(|items| items.iter().all(fits))
}

fn are_annotations(annotations: &Json) -> bool {
    let fits = |(key, value): &(String, Json)| match key.as_str() {
        "title" => is_string(value),
        "readOnlyHint" | "destructiveHint" | "idempotentHint" | "openWorldHint" => {
            is_boolean(value)
        }
        _ => true,
    };
    annotations.as_object().is_some_and(|members| members.iter().all(fits))
}
