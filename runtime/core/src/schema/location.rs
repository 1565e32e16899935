//! Names a value by its document and its JSON pointer. It is cheap to clone and to extend.

use std::iter;
use std::sync::Arc;

use crate::json::{Text, push_key};
use crate::slim::Collect;

/// A value in one of the documents that were lowered together. It need not exist.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub struct Location {
    document: usize,
    last: Option<Arc<Step>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Step {
    before: Option<Arc<Step>>,
    name: Text,
}

impl Location {
    pub fn root(document: usize) -> Self {
        Self { document, last: None }
    }

    /// A member, or an item by its index in decimal.
    pub fn child(&self, name: &str) -> Self {
        let step = Step { before: self.last.clone(), name: Text::new(name) };
        Self { document: self.document, last: Some(Arc::new(step)) }
    }

    /// The document's position among those that were lowered.
    pub fn document(&self) -> usize {
        self.document
    }

    pub fn depth(&self) -> usize {
        self.upwards().count()
    }

    /// Whether this is `outer`, or lies inside it.
    pub fn is_within(&self, outer: &Self) -> bool {
        let Some(below) = self.depth().checked_sub(outer.depth()) else { return false };
        self.document == outer.document && self.upwards().skip(below).eq(outer.upwards())
    }

    fn upwards(&self) -> impl Iterator<Item = &str> {
        iter::successors(self.last.as_deref(), |step| step.before.as_deref())
            .map(|step| &*step.name)
    }

    /// The steps from the document's root.
    pub fn steps(&self) -> impl Iterator<Item = &str> {
        self.upwards().collect_vec().into_iter().rev()
    }

    pub fn pointer(&self) -> String {
        let mut pointer = String::new();
        self.steps().for_each(|step| push_key(&mut pointer, step));
        pointer
    }
}
