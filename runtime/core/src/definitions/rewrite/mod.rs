//! Rewrites one tool's printed schema to what a provider accepts.
//!
//! The result accepts no more than the schema does, apart from constraints that its descriptions
//! state. Work and output are bounded by a multiple of the schema's size.

mod caps;
mod document;
mod flatten;
mod merge;
mod narrow;
mod obstacle;
mod rewriter;
mod schema;
mod subset;
mod tidy;
mod typed;
mod whole;
mod words;

pub(super) use caps::{ClaudeAllowance, check_openai};
use document::Document;
use narrow::Narrower;
pub(super) use obstacle::Obstacle;
use rewriter::Rewriter;
use schema::Members;
pub(super) use schema::{subschemas, subschemas_mut};
pub(super) use subset::Subset;
pub(super) use whole::Quirks;

use crate::json::{Json, Kinds};

/// What no provider takes at the root.
const NOT_AT_ROOT: [&str; 7] = ["$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const"];

/// A tool's schema and description, as a provider gets them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rewritten {
    pub(super) schema: Json,
    pub(super) description: String,
}

/// A schema as it is printed from the graph.
#[derive(Debug)]
pub struct Schema(Document);

impl Schema {
    pub(super) fn new(printed: Json) -> Self {
        Self(Document::new(tidy::tidy(printed)))
    }

    pub(super) fn is_recursive(&self) -> bool {
        let names = self.0.reachable(schema::references(&self.0.root));
        names.iter().any(|name| self.0.is_recursive(name))
    }

    pub(super) fn is_an_object(&self) -> bool {
        self.0.kinds(&self.0.root) == Kinds::OBJECT
    }

    /// The schema of a tool's results, which only MCP is sent.
    pub(super) fn as_output(&self) -> Json {
        let mut rewriter = Rewriter::new(&self.0);
        let root = match self.0.root.clone() {
            root if self.is_an_object() => whole::object_root(root.into()),
            Json::Bool(false) => schema::keyword("not", Members::default().into()),
            root => Members::from(root).into(),
        };
        rewriter.mend(whole::with_definitions(root, &self.0), Quirks::mcp())
    }

    /// For a provider that takes any JSON Schema, so long as the root is a plain object.
    pub(super) fn whole(&self, description: &str, quirks: Quirks) -> Result<Rewritten, Obstacle> {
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
        let schema = whole::with_definitions(whole::object_root(root), &self.0);
        let schema = rewriter.mend(schema, quirks);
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
