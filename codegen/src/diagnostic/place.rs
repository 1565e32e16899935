//! Names a value in a source file by the steps that lead to it. It is cheap to clone and to extend.

use std::collections::BTreeMap;
use std::iter;
use std::sync::Arc;

use toolcast_core::json::push_key;

use super::spans::Span;

/// An index into `Sources`. Files are added in the order of their paths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(pub(super) usize);

/// A value in a source file. It need not exist: it is shown at its nearest ancestor that does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub(super) file: FileId,
    route: Arc<Route>,
    /// In a converted schema, where the children came from.
    origins: Option<Arc<BTreeMap<String, Place>>>,
}

#[derive(Debug, PartialEq, Eq)]
enum Route {
    Root,
    /// Text that is no value, such as a syntax error.
    Text(Span),
    Child(Arc<Route>, Box<str>),
}

impl Place {
    pub fn root(file: FileId) -> Self {
        Self { file, route: Arc::new(Route::Root), origins: None }
    }

    pub fn text(file: FileId, span: Span) -> Self {
        Self { file, route: Arc::new(Route::Text(span)), origins: None }
    }

    /// A member, or an item by its index in decimal. Within a schema that was converted from
    /// another form (ParameterInfo), the steps are the JSON Schema's and the position is the original's.
    pub fn child(&self, step: &str) -> Self {
        if let Some(origin) = self.origins.as_ref().and_then(|origins| origins.get(step)) {
            return origin.clone();
        }
        let route = Arc::new(Route::Child(Arc::clone(&self.route), step.into()));
        Self { file: self.file, route, origins: None }
    }

    /// The same position, for a converted value whose children stand at `origins`.
    pub fn with_origins(&self, origins: BTreeMap<String, Self>) -> Self {
        Self { origins: Some(Arc::new(origins)), ..self.clone() }
    }

    /// The JSON pointer from the file's root.
    pub fn pointer(&self) -> String {
        let mut pointer = String::new();
        self.steps().for_each(|step| push_key(&mut pointer, step));
        pointer
    }

    pub(super) fn text_span(&self) -> Option<Span> {
        if let Route::Text(span) = &*self.route { Some(span.clone()) } else { None }
    }

    /// The steps from the file's root.
    pub(super) fn steps(&self) -> impl Iterator<Item = &str> {
        let mut route = &*self.route;
        let upwards = iter::from_fn(|| {
            let Route::Child(parent, step) = route else { return None };
            route = parent;
            Some(&**step)
        });
        upwards.collect::<Vec<_>>().into_iter().rev()
    }
}
