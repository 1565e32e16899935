//! Draws one problem as rustc would.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::excerpt::{Excerpt, printable};
use super::{Place, Problem, Severity};

/// Wide enough that the renderer never trims what `Excerpt` has kept.
const WIDTH: usize = 2000;

pub(super) fn render(problem: &Problem) -> String {
    let level = match problem.severity {
        Severity::Warning => Level::WARNING,
        Severity::Error => Level::ERROR,
    };
    let mut main = Group::with_title(level.primary_title(printable(&problem.message)));
    if let Some(place) = &problem.place {
        main = cite(main, place, problem.is_at_key);
        let pointer = printable(&place.pointer());
        if !pointer.is_empty() {
            main = main.element(Level::NOTE.with_name("at").message(pointer));
        }
    }
    if let Some(help) = &problem.help {
        main = main.element(Level::HELP.message(printable(help)));
    }
    let mut groups = vec![main];
    for (place, label) in &problem.related {
        let note = Group::with_title(Level::NOTE.secondary_title(printable(label)));
        groups.push(cite(note, place, false));
    }
    let text = Renderer::plain().term_width(WIDTH).render(&groups);
    // A snippet with no path of its own gets an empty origin line.
    text.lines().filter(|line| line.trim() != ":::").collect::<Vec<_>>().join("\n")
}

/// The origin is given apart from the snippet, whose columns are off once a line is trimmed.
fn cite<'a>(group: Group<'a>, place: &Place, at_key: bool) -> Group<'a> {
    let (file, value) = (&place.file, place.span());
    // Only one line is shown, so a value that takes several is better known by its key.
    let takes_lines = value.end > file.line(value.start).1.end;
    let key = place.spans.key.clone().filter(|_| at_key || takes_lines || value.is_empty());
    let span = key.unwrap_or(value);
    let (number, line) = file.line(span.start);
    let in_line = span.start - line.start..span.end.saturating_sub(line.start);
    let Excerpt { text, marked, column } = Excerpt::new(&file.text[line], in_line);
    let snippet = Snippet::source(text).line_start(number);
    group
        .element(Origin::path(printable(&file.path)).line(number).char_column(column))
        .element(snippet.annotation(AnnotationKind::Primary.span(marked)))
}
