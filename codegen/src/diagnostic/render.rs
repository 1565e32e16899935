//! Draws one problem as rustc would.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::excerpt::{Excerpt, printable};
use super::sources::{Location, Sources};
use super::{Problem, Severity};

/// Wide enough that the renderer never trims what `Excerpt` has kept.
const WIDTH: usize = 2000;

pub(super) fn render(problem: &Problem, sources: &Sources) -> String {
    let level = match problem.severity {
        Severity::Warning => Level::WARNING,
        Severity::Error => Level::ERROR,
    };
    let mut main = Group::with_title(level.primary_title(printable(&problem.message)));
    if let Some(place) = &problem.place {
        let location = sources.locate(place);
        main = cite(main, &location, problem.is_at_key, sources);
        if !location.pointer.is_empty() {
            let pointer = printable(&location.pointer);
            main = main.element(Level::NOTE.with_name("at").message(pointer));
        }
    }
    if let Some(help) = &problem.help {
        main = main.element(Level::HELP.message(printable(help)));
    }
    let mut groups = vec![main];
    for (place, label) in &problem.related {
        let note = Group::with_title(Level::NOTE.secondary_title(printable(label)));
        groups.push(cite(note, &sources.locate(place), false, sources));
    }
    let text = Renderer::plain().term_width(WIDTH).render(&groups);
    // A snippet with no path of its own gets an empty origin line.
    text.lines().filter(|line| line.trim() != ":::").collect::<Vec<_>>().join("\n")
}

/// The origin is given apart from the snippet, whose columns are off once a line is trimmed.
fn cite<'a>(group: Group<'a>, location: &Location, at_key: bool, sources: &Sources) -> Group<'a> {
    let span = marked_span(location, at_key, sources);
    let line = sources.line(location.file, span.start);
    let in_line = span.start - line.start..span.end.saturating_sub(line.start);
    let Excerpt { text, marked, column } = Excerpt::new(line.text, in_line);
    let origin = Origin::path(printable(sources.path(location.file)));
    let snippet = Snippet::source(text).line_start(line.number);
    group
        .element(origin.line(line.number).char_column(column))
        .element(snippet.annotation(AnnotationKind::Primary.span(marked)))
}

/// Only one line is shown, so a value that takes several is better known by its key.
fn marked_span(location: &Location, at_key: bool, sources: &Sources) -> Range<usize> {
    let Location { file, value, key, .. } = location;
    let line = sources.line(*file, value.start);
    let takes_lines = value.end > line.start + line.text.len();
    key.as_ref().filter(|_| at_key || takes_lines || value.is_empty()).unwrap_or(value).clone()
}
