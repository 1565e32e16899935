//! What the JSON and YAML parsers both build: a value, and beside it a tree of its positions.

use std::collections::BTreeMap;

use toolcast_core::json::Json;

use crate::diagnostic::{Span, SpanTree};
use toolcast_core::schema::MAX_SCHEMA_DEPTH;

pub(super) struct Document {
    pub root: Node,
    /// Repeated keys, of which `root` holds only the first.
    pub duplicates: Vec<Duplicate>,
}

impl Document {
    /// Several top-level values make an array.
    pub fn new(mut values: Vec<Node>, duplicates: Vec<Duplicate>) -> Result<Self, SyntaxError> {
        let span = match values.as_slice() {
            [] => {
                let help = "write a tool in it, or remove it";
                return Err(SyntaxError::new(0..0, "this file is empty", help));
            }
            [_] => return Ok(Self { root: values.remove(0), duplicates }),
            [first, .., last] => first.spans.value.start..last.spans.value.end,
        };
        Ok(Self { root: Node::array(values, span), duplicates })
    }
}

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
    pub fn scalar(json: Json, span: Span) -> Self {
        Self { json, spans: SpanTree { value: span, ..SpanTree::default() } }
    }

    pub fn array(items: Vec<Self>, span: Span) -> Self {
        let (values, items) = items.into_iter().map(|item| (item.json, item.spans)).unzip();
        Self {
            json: Json::Array(values),
            spans: SpanTree { value: span, items, ..SpanTree::default() },
        }
    }

    /// An array's items, or any other value alone.
    pub fn into_items(self) -> Vec<Self> {
        let Json::Array(values) = self.json else { return vec![self] };
        let items = values.into_iter().zip(self.spans.items);
        items.map(|(json, spans)| Self { json, spans }).collect()
    }
}

/// An object under construction.
#[derive(Default)]
pub(super) struct ObjectBuilder {
    values: Vec<(String, Json)>,
    member_spans: BTreeMap<String, SpanTree>,
}

impl ObjectBuilder {
    /// Adds a member unless its key is taken.
    pub fn insert(&mut self, key: String, key_span: Span, node: Node) -> Option<Duplicate> {
        if let Some(first) = self.member_spans.get(&key) {
            let first = first.key.clone().unwrap_or_default();
            return Some(Duplicate { key, first, second: key_span });
        }
        self.member_spans.insert(key.clone(), SpanTree { key: Some(key_span), ..node.spans });
        self.values.push((key, node.json));
        None
    }

    /// Adds those members of an object whose keys are not taken. `false` if it is not an object.
    pub fn merge(&mut self, object: Node) -> bool {
        let Node { json: Json::Object(values), mut spans } = object else { return false };
        for (key, json) in values {
            let spans = spans.members.remove(&key).unwrap_or_default();
            self.insert(key, spans.key.clone().unwrap_or_default(), Node { json, spans });
        }
        true
    }

    pub fn finish(self, span: Span) -> Node {
        Node {
            json: Json::Object(self.values),
            spans: SpanTree { value: span, members: self.member_spans, ..SpanTree::default() },
        }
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
