//! Reads the command's arguments and its two sides.

use std::ffi::OsString;
use std::path::PathBuf;

use lexopt::{Arg, Parser, ValueExt};
use toolcast_codegen::Reading;
use toolcast_codegen::revision::Revision;
use toolcast_core::json::quote::{Escaped, Name};
use toolcast_core::json::suggest::misspelt;

use super::change::Verdict;
use super::{report, tools};

const HELP: &str = include_str!("help.txt");
const FLAGS: [&str; 5] = ["json", "reading", "include", "exclude", "help"];
/// Enough for the deepest search that the budget allows, in a debug build.
const STACK_BYTES: usize = 256 << 20;

pub struct Report {
    pub text: String,
    pub is_breaking: bool,
}

#[derive(Default)]
struct Request {
    sides: Vec<PathBuf>,
    is_json: bool,
    reading: Reading,
    included: Vec<String>,
    excluded: Vec<String>,
}

/// `words` are those after `diff`. The error is ready to print.
pub fn run(words: impl Iterator<Item = OsString>) -> Result<Report, String> {
    let Some(request) = parse(Parser::from_args(words)).map_err(|it| usage(&it.to_string()))?
    else {
        return Ok(Report { text: HELP.into(), is_breaking: false });
    };
    let thread =
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || request.answer());
    let thread = thread.map_err(|error| format!("error: cannot start a thread: {error}"))?;
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn usage(why: &str) -> String {
    format!("error: {}\n  = help: see `toolcast-codegen diff --help`", Escaped(why, 400))
}

/// `None` asks for help.
fn parse(mut parser: Parser) -> Result<Option<Request>, lexopt::Error> {
    let mut request = Request::default();
    while let Some(word) = parser.next()? {
        match word {
            Arg::Short('h') | Arg::Long("help") => return Ok(None),
            Arg::Long("json") => request.is_json = true,
            Arg::Long("include") => request.included.push(parser.value()?.string()?),
            Arg::Long("exclude") => request.excluded.push(parser.value()?.string()?),
            Arg::Long("reading") => {
                request.reading = match &*parser.value()?.string()? {
                    "strict" => Reading::Strict,
                    "standard" => Reading::Standard,
                    other => {
                        Err(format!("unknown reading {other:?}; expected strict or standard"))?
                    }
                };
            }
            Arg::Long(name) => {
                let meant = misspelt(name, FLAGS).map(|it| format!("; did you mean `--{it}`?"));
                Err(format!("`--{name}` is not an option of `diff`{}", meant.unwrap_or_default()))?;
            }
            Arg::Short(letter) => Err(format!("`-{letter}` is not an option of `diff`"))?,
            Arg::Value(side) => request.sides.push(side.into()),
        }
    }
    Ok(Some(request))
}

impl Request {
    fn answer(&self) -> Result<Report, String> {
        let (old, new) = self.read_sides()?;
        let changes = tools::compare(&old, &new);
        Ok(Report {
            text: if self.is_json { report::json(&changes) } else { report::for_people(&changes) },
            is_breaking: changes.values().flatten().any(|it| it.verdict() == Verdict::Breaking),
        })
    }

    fn read_sides(&self) -> Result<(Revision, Revision), String> {
        let [old_path, new_path] = &self.sides[..] else {
            return Err(usage("`diff` takes two directories or files: OLD and NEW"));
        };
        let wanted = |name: &str| {
            let is_in = |names: &[String]| names.iter().any(|it| it == name);
            (self.included.is_empty() || is_in(&self.included)) && !is_in(&self.excluded)
        };
        let [old, new] =
            [old_path, new_path].map(|path| Revision::read(path, self.reading, &wanted));
        let (mut old, new) = match (old, new) {
            (Ok(old), Ok(new)) => (old, new),
            (Err(old), Err(new)) => return Err(format!("{old}\n\n{new}")),
            (Err(one), _) | (_, Err(one)) => return Err(one.to_string()),
        };
        // A misspelt `--include` would compare nothing, and pass.
        let is_found = |name: &&String| old.found.contains(name) || new.found.contains(name);
        if let Some(stray) = self.included.iter().find(|name| !is_found(name)) {
            return Err(usage(&format!("neither side has a tool {}", Name(stray))));
        }
        // Two files with a bare schema each are one tool, whatever the files are called.
        if let ([before], [after]) = (&mut old.tools[..], &new.tools[..])
            && (before.is_bare && after.is_bare)
            && !(old_path.is_dir() || new_path.is_dir())
        {
            before.name.clone_from(&after.name);
        }
        Ok((old, new))
    }
}
