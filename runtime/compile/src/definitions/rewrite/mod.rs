//! Writes one tool's schema, from its graph, as a provider accepts it.
//!
//! The result accepts no call that the schema refuses, apart from constraints that its descriptions
//! state. It accepts every valid call too, except in a strict mode: there an object has only the
//! members that are named for it, in one branch of a union at a time. Work and output are bounded
//! by a multiple of the schema's size.
//!
//! Generated code gets its graph back from its rules and its notes: [`Annotated`] says how and why.

mod caps;
mod error;
mod keywords;
mod object;
mod references;
mod rewriter;
mod subset;
mod typed;
mod value;
mod whole;
mod words;
mod writer;

use std::cell::OnceCell;

pub(super) use caps::{ClaudeAllowance, check_openai};
use error::{Result, RewriteError};
pub(super) use keywords::Keywords;
use keywords::{Pending, extend};
pub(super) use references::References;
use rewriter::Rewriter;
pub(super) use subset::Subset;
use value::{Merged, Schemas};
use whole::Adjuster;
pub(super) use whole::{HEADER, Quirks};
use writer::Writer;

use crate::json::{Json, Kinds, Text};
use crate::schema::Annotated;

/// A tool's schema and description, as a provider gets them.
pub(super) struct Rewritten {
    pub schema: Json,
    pub description: Text,
}

/// A tool's output.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    /// Null for any provider but MCP, which alone is sent it.
    pub schema: Json,
    pub is_object: bool,
}

#[inline]
pub(super) fn output(schema: &Annotated, is_sent: bool) -> Output {
    let is_object = schema.graph.passing_kinds(&[schema.root]) == Kinds::OBJECT;
    if !is_sent {
        return Output { schema: Json::Null, is_object };
    }
    let closing = OnceCell::new();
    let rewriter = Rewriter::new(&schema.graph, schema.root, &closing);
    let adjuster = Adjuster::new(&rewriter, Quirks { is_mcp: true, ..Quirks::default() });
    let mut root = adjuster.write(false).unwrap_or_default().keywords;
    root.describe(&rewriter.quoted_definitions());
    Output { schema: if is_object { whole::object_root(root) } else { root.into() }, is_object }
}

/// For a provider that takes any JSON Schema, so long as the root is a plain object.
#[inline]
pub(super) fn whole(schema: &Annotated, description: &Text, quirks: Quirks) -> Result<Rewritten> {
    if !schema.graph.passing_kinds(&[schema.root]).overlaps(Kinds::OBJECT) {
        return Err(RewriteError::NoObject);
    }
    let closing = OnceCell::new();
    let rewriter = Rewriter::new(&schema.graph, schema.root, &closing);
    let adjuster = Adjuster::new(&rewriter, quirks);
    let Pending { keywords, phrases } = adjuster.write(adjuster.needs_flat_root())?;
    let description = rewriter.describe(description, &phrases)?;
    Ok(Rewritten { schema: whole::object_root(keywords), description })
}

/// For a provider that takes only `subset`.
#[inline]
pub(super) fn in_subset(
    schema: &Annotated,
    description: &Text,
    subset: &'static Subset,
) -> Result<Rewritten> {
    let closing = OnceCell::new();
    let attempt = |expands| {
        let rewriter = Rewriter::new(&schema.graph, schema.root, &closing);
        let (schemas, summary) =
            (Schemas::of(vec![schema.root]), rewriter.summary(&[schema.root])?);
        let root = Merged { schemas: &schemas, summary: &summary };
        let Pending { keywords, phrases } = Writer::new(&rewriter, subset, expands).root(&root)?;
        // Not every subset has a description at the root.
        let annotations = rewriter.annotations(&root.summary.nodes);
        let own = annotations.iter().find(|(key, _)| key == "description");
        let own = own.and_then(|(_, own)| own.as_str()).filter(|own| !description.contains(own));
        let extended = own.map(|own| extend(description, &[own.to_owned()]).into());
        let description = rewriter.describe(extended.as_ref().unwrap_or(description), &phrases)?;
        Ok(Rewritten { schema: keywords.into(), description })
    };
    match attempt(true) {
        Err(RewriteError::TooLarge) => attempt(false),
        outcome => outcome,
    }
}
