//! The side table of text and positions, in which a `Place` is looked up when it has to be shown.

use std::iter;
use std::path::Path;
use std::sync::OnceLock;

use toolcast_core::json::push_key;

use super::place::{FileId, Place};
use super::spans::{Span, SpanTree};

/// The files' text and positions.
#[derive(Debug, Default)]
pub(crate) struct Sources {
    files: Vec<Source>,
}

#[derive(Debug)]
struct Source {
    path: String,
    text: String,
    spans: SpanTree,
    line_starts: OnceLock<Vec<usize>>,
}

/// A `Place`, in bytes of its file's text.
#[derive(Debug)]
pub(crate) struct Location {
    pub file: FileId,
    pub value: Span,
    /// The key, if the value is a member.
    pub key: Option<Span>,
    /// From the file's root, by RFC 6901.
    pub pointer: String,
}

#[derive(Debug)]
pub(crate) struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// The offset of the line in its file.
    pub start: usize,
    pub text: &'a str,
}

impl Sources {
    pub fn add(&mut self, path: &Path, text: String, spans: SpanTree) -> FileId {
        let path = path.display().to_string();
        self.files.push(Source { path, text, spans, line_starts: OnceLock::new() });
        FileId(self.files.len() - 1)
    }

    /// The file's path, starting with the directory as the user gave it.
    pub fn path(&self, file: FileId) -> &str {
        &self.files[file.0].path
    }

    pub fn locate(&self, place: &Place) -> Location {
        let mut spans = &self.files[place.file.0].spans;
        let mut pointer = String::new();
        for step in place.steps() {
            let Some(child) = spans.child(step) else { break };
            spans = child;
            push_key(&mut pointer, step);
        }
        let value = place.text_span().unwrap_or_else(|| spans.value.clone());
        Location { file: place.file, value, key: spans.key.clone(), pointer }
    }

    /// The line that holds `offset`, without its line end.
    pub fn line(&self, file: FileId, offset: usize) -> Line<'_> {
        let Source { text, line_starts, .. } = &self.files[file.0];
        let starts = line_starts.get_or_init(|| {
            iter::once(0).chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect()
        });
        let number = starts.partition_point(|&start| start <= offset);
        let (start, end) =
            (starts[number - 1], starts.get(number).map_or(text.len(), |next| next - 1));
        Line { number, start, text: &text[start..end] }
    }
}
