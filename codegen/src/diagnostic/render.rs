//! Draws one problem as rustc would. `annotate-snippets` would do that in as many lines, and add 4%
//! to the first build of plain typify.

use unicode_width::UnicodeWidthStr;

use super::excerpt::{Excerpt, printable};
use super::{Place, Problem, Severity};

pub(super) fn render(problem: &Problem) -> String {
    let level = match problem.severity {
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    let digits = |place: &Place| place.file.line(place.span().start).0.to_string().len();
    let own = problem.place.as_ref().map_or(0, digits);
    let margin =
        " ".repeat(problem.related.iter().fold(own, |widest, it| widest.max(digits(&it.0))));

    let mut lines = vec![format!("{level}: {}", printable(&problem.message))];
    lines.extend(problem.place.as_ref().map(|place| cite(place, problem.is_at_key, &margin)));
    let pointer = problem.place.as_ref().map(Place::pointer).filter(|pointer| !pointer.is_empty());
    if pointer.is_some() || problem.help.is_some() {
        lines.push(format!("{margin} |"));
    }
    lines.extend(pointer.map(|pointer| format!("{margin} = at: {}", printable(&pointer))));
    lines.extend(problem.help.as_ref().map(|help| format!("{margin} = help: {}", printable(help))));
    for (place, label) in &problem.related {
        lines.push(format!("note: {}\n{}", printable(label), cite(place, false, &margin)));
    }
    lines.join("\n")
}

/// The place's path, and its line with the value underlined. `margin` is as wide as a line number.
fn cite(place: &Place, at_key: bool, margin: &str) -> String {
    let (file, value) = (&place.file, place.span());
    // Only one line is shown, so a value that takes several is better known by its key.
    let takes_lines = value.end > file.line(value.start).1.end;
    let key = place.spans.key.clone().filter(|_| at_key || takes_lines || value.is_empty());
    let span = key.unwrap_or(value);
    let (number, line) = file.line(span.start);
    let in_line = span.start - line.start..span.end.saturating_sub(line.start);
    let Excerpt { text, marked, column } = Excerpt::new(&file.text[line], in_line);
    let indent = " ".repeat(text[..marked.start].width());
    let carets = "^".repeat(text[marked].width().max(1));
    let source = format!("{number:>0$} | {text}", margin.len());
    format!(
        "{margin}--> {}:{number}:{column}\n{margin} |\n{}\n{margin} | {indent}{carets}",
        printable(&file.path),
        source.trim_end(),
    )
}
