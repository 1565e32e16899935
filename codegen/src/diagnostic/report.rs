//! The problems of one run, in order, as text and as Cargo directives.

use std::error::Error;
use std::fmt;

use super::render::render;
use super::sources::Sources;
use super::{Problem, Severity};

/// Past this many, the rest are only counted.
const MAX_SHOWN: usize = 500;

/// Every problem of one run, in the order of the files.
///
/// `Display` gives them as rustc would: each with `file:line:column`, the source line and a hint.
/// `Debug` gives the same, so that `unwrap` and `?` in `main` are readable.
#[derive(Clone, Default)]
pub struct Diagnostics {
    entries: Vec<(Severity, String)>,
}

impl Diagnostics {
    /// Sorts by position, drops repeats and renders.
    pub(crate) fn new(problems: Vec<Problem>, sources: &Sources) -> Self {
        let position = |problem: &Problem| {
            let location = sources.locate(problem.place.as_ref()?);
            Some((location.file, location.value.start))
        };
        let mut placed: Vec<_> =
            problems.into_iter().map(|problem| (position(&problem), problem)).collect();
        // Of two that say the same, the error comes first and stays.
        placed.sort_by(|(here, a), (there, b)| {
            let is_warning = |problem: &Problem| problem.severity == Severity::Warning;
            (here, &a.message, is_warning(a)).cmp(&(there, &b.message, is_warning(b)))
        });
        placed.dedup_by(|(here, a), (there, b)| here == there && a.message == b.message);

        let mut problems: Vec<_> = placed.into_iter().map(|(_, problem)| problem).collect();
        if problems.len() > MAX_SHOWN {
            problems = abridge(problems);
        }
        let entries = problems.iter().map(|problem| (problem.severity, render(problem, sources)));
        Self { entries: entries.collect() }
    }

    /// `cargo::error=` and `cargo::warning=` lines, in which no text can become a directive.
    pub(crate) fn cargo_directives(&self) -> String {
        let mut directives = String::new();
        for (severity, text) in &self.entries {
            let prefix = match severity {
                Severity::Warning => "cargo::warning=",
                Severity::Error => "cargo::error=",
            };
            directives.extend(text.lines().flat_map(|line| [prefix, line, "\n"]));
        }
        directives
    }

    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

/// Keeps errors before warnings, so that what fails the build is always shown.
fn abridge(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by_key(|problem| problem.severity == Severity::Warning);
    let rest = problems.split_off(MAX_SHOWN);
    let mut count = Problem::general(format!("{} more not shown", rest.len()));
    count.severity = rest[0].severity;
    problems.push(count);
    problems
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (_, text)) in self.entries.iter().enumerate() {
            formatter.write_str(if index == 0 { "" } else { "\n\n" })?;
            formatter.write_str(text)?;
        }
        Ok(())
    }
}

/// Starts on a new line, clear of what a panic or `main` prints before it.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            formatter.write_str("no problems")
        } else {
            write!(formatter, "\n{self}")
        }
    }
}

impl Error for Diagnostics {}
