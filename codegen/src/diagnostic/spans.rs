//! The positions of a file's values, as a tree of the same shape as the file.

use std::collections::BTreeMap;
use std::ops::Range;

/// Byte offsets into a file's decoded text.
pub(crate) type Span = Range<usize>;

/// Where a value stands, and everything in it.
#[derive(Debug, Default)]
pub(crate) struct SpanTree {
    pub value: Span,
    pub key: Option<Span>,
    pub items: Vec<Self>,
    pub members: BTreeMap<String, Self>,
}

impl SpanTree {
    pub fn child(&self, step: &str) -> Option<&Self> {
        self.members.get(step).or_else(|| self.items.get(step.parse::<usize>().ok()?))
    }
}
