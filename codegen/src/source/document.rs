//! What the JSON and YAML parsers both build: a value, and beside it a tree of its positions.

use std::sync::Arc;

use toolcast_core::json::Json;
use toolcast_core::schema::MAX_SCHEMA_DEPTH;
use toolcast_core::slim::Collect;

use crate::diagnostic::{Span, SpanTree};

/// Several top-level values make an array.
pub(super) fn root(mut values: Vec<Node>) -> Result<Node, SyntaxError> {
    let span = match values.as_slice() {
        [] => {
            return Err(SyntaxError::new(
                0..0,
                "this file is empty",
                "write a tool in it, or remove it",
            ));
        }
        [_] => return Ok(values.remove(0)),
        [first, .., last] => first.spans.value.start..last.spans.value.end,
    };
    Ok(Node::array(values, span))
}

/// A repeated key, of which an object holds only the first.
pub(super) struct Duplicate {
    pub key: String,
    pub first: Span,
    pub second: Span,
}

/// Why a file could not be parsed.
#[derive(Debug)]
pub(super) struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub help: String,
}

impl SyntaxError {
    pub fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: help.into() }
    }

    pub fn too_deep(span: Span) -> Self {
        let message =
            format!("this file is nested deeper than the limit of {MAX_SCHEMA_DEPTH} levels");
        Self::new(span, message, "move the inner schemas to `$defs`, and refer to them")
    }
}

pub(super) struct Node {
    pub json: Json,
    pub spans: SpanTree,
}

impl Node {
    pub fn new(json: Json, span: Span) -> Self {
        Self { json, spans: span.into() }
    }

    pub fn array(items: Vec<Self>, value: Span) -> Self {
        let (mut values, mut spans) = (Vec::new(), SpanTree::from(value));
        for item in items {
            spans.children.insert(values.len().to_string(), Arc::new(item.spans));
            values.push(item.json);
        }
        Self { json: Json::Array(values), spans }
    }

    /// An array's items, or any other value alone.
    pub fn into_items(self) -> Vec<Self> {
        let Json::Array(values) = self.json else { return vec![self] };
        let spans = |at: usize| SpanTree::clone(&self.spans.children[&at.to_string()]);
        values
            .into_iter()
            .enumerate()
            .map(|(at, json)| Self { json, spans: spans(at) })
            .collect_vec()
    }

    /// Adds a member to an object, unless its key is taken.
    pub fn insert(&mut self, key: String, key_span: Span, node: Self) -> Option<Duplicate> {
        let Json::Object(values) = &mut self.json else { return None };
        if let Some(first) = self.spans.children.get(&key) {
            return Some(Duplicate { key, first: first.key.clone()?, second: key_span });
        }
        let spans = SpanTree { key: Some(key_span), ..node.spans };
        self.spans.children.insert(key.clone(), Arc::new(spans));
        values.push((key.into(), node.json));
        None
    }

    /// Adds those members of `object` whose keys are not taken. `false` if it is not an object.
    pub fn merge(&mut self, object: Self) -> bool {
        let Json::Object(values) = object.json else { return false };
        for (key, json) in values {
            let spans = SpanTree::clone(&object.spans.children[key.as_str()]);
            self.insert(
                key.to_string(),
                spans.key.clone().unwrap_or_default(),
                Self { json, spans },
            );
        }
        true
    }
}

/// Starts a parser's sentence in lower case, as diagnostics do.
pub(super) fn lower_first(sentence: &str) -> String {
    let mut sentence = sentence.to_owned();
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    sentence
}
