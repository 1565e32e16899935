//! Rewrites one tool's schema to what a provider accepts.
//!
//! The result accepts no more than the schema does, apart from constraints that its descriptions
//! state. Work and output are bounded by a multiple of the schema's size.

mod caps;
mod dialect;
mod document;
mod flatten;
mod merge;
mod narrow;
mod read;
mod schema;
mod subset;
mod typed;
mod whole;
mod words;

use std::fmt;

pub(super) use caps::{ClaudeAllowance, check_openai};
pub(super) use read::parse;
pub(super) use subset::Subset;

use super::Provider;
use crate::json::Json;
use crate::rules::Kinds;
use document::Document;
use merge::Merged;
use narrow::Narrower;
use schema::{DEFS, Members, list};
use words::Words;

/// Copying may add this many bytes to any schema, and [`GROWTH`] times its own size.
const ALLOWANCE: usize = 64 << 10;
const GROWTH: usize = 8;

/// What no provider takes at the root.
const NOT_AT_ROOT: [&str; 7] = ["$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const"];

/// Why a schema has no form that a provider takes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Obstacle {
    NoObject,
    Endless,
    TooLarge,
    Shape(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NoObject => "no object satisfies its schema, and arguments are always an object",
            Self::Endless => "its references and applicators loop, or nest too deeply",
            Self::TooLarge => "its schema grows too large when references are inlined",
            Self::Shape(reason) => reason,
        })
    }
}

/// A tool's schema and description, as a provider gets them.
#[derive(Debug)]
pub(super) struct Rewritten {
    pub(super) schema: Json,
    pub(super) description: String,
}

/// The schema in `text` as draft 2020-12 whose every reference is `#/$defs/NAME`. A registry
/// enforces this form, so that it cannot disagree with the definitions about a dialect.
pub(crate) fn normalised(text: &str) -> Result<Json, String> {
    let document = read::document(text)?;
    Ok(whole::with_definitions(document.root.clone(), &document))
}

/// A schema that has been read, with dialects normalised.
#[derive(Debug)]
pub(super) struct Schema(Document);

impl Schema {
    pub(super) fn read(text: &str) -> Result<Self, String> {
        read::document(text).map(Self)
    }

    /// Refuses the arguments that the root does not declare, unless it says what to do with them.
    pub(super) fn close(&mut self) {
        let Json::Object(members) = &mut self.0.root else { return };
        let mut root = Members(std::mem::take(members));
        if !root.has_any(&["additionalProperties", "patternProperties", "unevaluatedProperties"]) {
            if root.has_any(&NOT_AT_ROOT) || root.has_any(&["if", "dependentSchemas"]) {
                root.set("unevaluatedProperties", false.into());
            } else {
                let mut properties = Members(schema::map(root.get("properties")).to_vec());
                for name in list(root.get("required")).iter().filter_map(Json::as_str) {
                    properties.set(name, properties.get(name).cloned().unwrap_or(true.into()));
                }
                root.set("properties", properties.into());
                root.set("additionalProperties", false.into());
            }
        }
        *members = root.0;
    }

    /// The schema as MCP's `outputSchema`, which before 2026 could only describe an object.
    pub(super) fn as_output(&self) -> Option<Json> {
        let Self(document) = self;
        (document.kinds(&document.root) == Kinds::OBJECT).then(|| {
            whole::with_definitions(whole::object_root(document.root.clone().into()), document)
        })
    }

    /// For a provider that takes any JSON Schema, so long as the root is a plain object.
    pub(super) fn whole(
        &self,
        description: &str,
        provider: Provider,
    ) -> Result<Rewritten, Obstacle> {
        let mut rewriter = Rewriter::new(&self.0);
        let mut root = Members::from(self.0.root.clone());
        let mut phrases = Vec::new();
        if root.has_any(&NOT_AT_ROOT) {
            let mut merged = rewriter.root()?;
            phrases = std::mem::take(&mut merged.phrases);
            phrases
                .append(&mut rewriter.words.phrases(&merged.keywords.take_all(&["enum"]).into()));
            root = merged.keywords;
        } else if !self.0.kinds(&self.0.root).overlaps(Kinds::OBJECT) {
            return Err(Obstacle::NoObject);
        }
        let mut schema = whole::with_definitions(whole::object_root(root), &self.0);
        whole::mend(&mut schema, provider);
        Ok(Rewritten { schema, description: rewriter.describe(description, &phrases) })
    }

    /// For a provider that takes only `subset`.
    pub(super) fn narrowed(
        &self,
        description: &str,
        subset: Subset,
    ) -> Result<Rewritten, Obstacle> {
        let attempt = |expands| {
            let mut rewriter = Rewriter::new(&self.0);
            let root = rewriter.root()?;
            // Not every subset has a description at the root.
            let own = root.keywords.get("description").and_then(Json::as_str);
            let own = own.filter(|own| !description.contains(own)).map(str::to_owned);
            let description = words::extend(description, own.as_slice());
            let mut narrower = Narrower::new(rewriter, subset, expands);
            let (schema, phrases) = narrower.root(root)?;
            let description = narrower.rewriter.describe(&description, &phrases);
            Ok(Rewritten { schema: schema.into(), description })
        };
        match attempt(true) {
            Err(Obstacle::TooLarge) => attempt(false),
            outcome => outcome,
        }
    }
}

/// The state of one pass over a document.
struct Rewriter<'a> {
    document: &'a Document,
    words: Words,
    /// How many more bytes may be copied.
    fuel: usize,
}

impl<'a> Rewriter<'a> {
    fn new(document: &'a Document) -> Self {
        Self { document, words: Words::default(), fuel: ALLOWANCE + GROWTH * document.weight() }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Obstacle> {
        self.fuel = self.fuel.checked_sub(bytes).ok_or(Obstacle::TooLarge)?;
        Ok(())
    }

    /// The root as one object.
    fn root(&mut self) -> Result<Merged, Obstacle> {
        let mut root = self.merge(self.document.root.clone(), 0)?;
        root.kinds = root.kinds & Kinds::OBJECT;
        self.flatten(&mut root, 0)?;
        if root.kinds == Kinds::OBJECT { Ok(root) } else { Err(Obstacle::NoObject) }
    }

    /// The tool's description, with the root's constraints and every schema that words have named.
    fn describe(&self, description: &str, phrases: &[String]) -> String {
        let rules: Vec<_> = phrases.iter().map(|it| format!("The arguments must {it}.")).collect();
        let named = self.document.reachable(self.words.named.iter().map(String::as_str));
        named.into_iter().fold(words::extend(description, &rules), |mut text, name| {
            let separator = if text.is_empty() { "" } else { "\n" };
            let schema = self.document.definition(name);
            text.push_str(&format!("{separator}The schema {DEFS}{name} is {schema}"));
            text
        })
    }
}
