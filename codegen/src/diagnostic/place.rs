//! Where a value stands in a source file. A place is cheap to clone and to extend.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use toolcast_core::schema::Location;
use toolcast_core::slim::PushAll;

/// Byte offsets into a file's decoded text.
pub(crate) type Span = Range<usize>;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct File {
    /// Starts with the directory as the user gave it.
    pub path: String,
    /// From the directory, with `/` between its parts.
    pub relative: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl File {
    pub fn new(path: &Path, relative: &str, text: String) -> Arc<Self> {
        let ends = text.match_indices('\n').map(|(end, _)| end + 1);
        let mut line_starts = vec![0];
        line_starts.push_all(ends);
        let (path, relative) = (path.display().to_string(), relative.to_owned());
        Arc::new(Self { path, relative, text, line_starts })
    }

    /// The line that holds `offset`: its number, from 1, and its span without the line end.
    pub(super) fn line(&self, offset: usize) -> (usize, Span) {
        let number = self.line_starts.partition_point(|&start| start <= offset);
        let end = self.line_starts.get(number).map_or(self.text.len(), |next| next - 1);
        (number, self.line_starts[number - 1]..end)
    }
}

/// Where a value stands, and everything in it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct SpanTree {
    pub value: Span,
    /// The key, if the value is a member.
    pub key: Option<Span>,
    /// Members by key, or items by their index in decimal.
    pub children: HashMap<String, Arc<Self>>,
}

impl From<Span> for SpanTree {
    fn from(value: Span) -> Self {
        Self { value, ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub file: Arc<File>,
    pub spans: Arc<SpanTree>,
    location: Location,
    /// In a converted schema, where the children came from.
    origins: Option<Arc<HashMap<String, Place>>>,
}

impl Place {
    /// A file's root, or the span of text that is no value, such as a syntax error.
    pub fn new(file: &Arc<File>, spans: impl Into<SpanTree>) -> Self {
        let (file, spans) = (Arc::clone(file), Arc::new(spans.into()));
        Self { file, spans, location: Location::default(), origins: None }
    }

    /// A member, or an item by its index in decimal. Within a schema that was converted from
    /// another form (ParameterInfo), the steps are the JSON Schema's and the position is the original's.
    ///
    /// It need not exist: it is then shown at its nearest ancestor that does.
    pub fn child(&self, step: &str) -> Self {
        if let Some(origin) = self.origins.as_ref().and_then(|origins| origins.get(step)) {
            return origin.clone();
        }
        let (spans, location) = match self.spans.children.get(step) {
            Some(spans) => (Arc::clone(spans), self.location.child(step)),
            None => {
                let leaf = SpanTree { key: self.spans.key.clone(), ..self.span().into() };
                (Arc::new(leaf), self.location.clone())
            }
        };
        Self { file: Arc::clone(&self.file), spans, location, origins: None }
    }

    /// The same position, for a converted value whose children stand at `origins`.
    pub fn with_origins(&self, origins: HashMap<String, Self>) -> Self {
        Self { origins: Some(Arc::new(origins)), ..self.clone() }
    }

    pub fn span(&self) -> Span {
        self.spans.value.clone()
    }

    /// The JSON pointer from the file's root.
    pub fn pointer(&self) -> String {
        self.location.pointer()
    }
}
