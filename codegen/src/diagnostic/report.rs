//! The problems of one run, in order, as text and as Cargo directives.

use std::error::Error;
use std::fmt;

use toolcast_core::slim::{self, Collect};

use super::render::render;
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
    pub(crate) fn new(mut problems: Vec<Problem>) -> Self {
        fn key(problem: &Problem) -> (Option<(&str, usize)>, &str) {
            let place = problem.place.as_ref();
            (place.map(|it| (it.file.relative.as_str(), it.span().start)), &problem.message)
        }
        // Of two that say the same, the error comes first and stays.
        slim::sort_by(&mut problems, |a, b| (key(a), b.is_error()).cmp(&(key(b), a.is_error())));
        problems.dedup_by(|a, b| key(a) == key(b));
        if problems.len() > MAX_SHOWN {
            // Errors go first, so that what fails the build is always shown.
            slim::sort_by_key(&mut problems, |problem| !problem.is_error());
            let rest = problems.split_off(MAX_SHOWN);
            let count = Problem::general(format!("{} more not shown", rest.len()));
            problems.push(Problem { severity: rest[0].severity, ..count });
        }
        Self { entries: problems.iter().map(|it| (it.severity, render(it))).collect_vec() }
    }

    /// `cargo::error=` and `cargo::warning=` lines, in which no text can become a directive.
    pub(crate) fn cargo_directives(&self) -> String {
        let mut directives = String::new();
        for (severity, text) in &self.entries {
            let prefix = match severity {
                Severity::Warning => "cargo::warning=",
                Severity::Error => "cargo::error=",
            };
            for line in text.lines() {
                directives += &format!("{prefix}{line}\n");
            }
        }
        directives
    }

    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts = self.entries.iter().map(|(_, text)| text.as_str()).collect_vec();
        formatter.write_str(&texts.join("\n\n"))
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
