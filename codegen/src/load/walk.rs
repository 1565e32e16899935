//! Lists the schema files under a directory, in an order that is the same on every machine.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::MAX_BYTES;
use crate::diagnostic::Problem;

#[derive(Debug, Clone, Copy)]
pub(super) enum Syntax {
    Json,
    Yaml,
}

impl Syntax {
    fn of(file_name: &str) -> Option<Self> {
        match file_name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "json" | "jsonc" | "jsonl" => Some(Self::Json),
            "yaml" | "yml" => Some(Self::Yaml),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(super) struct Found {
    /// Starts with the directory as the user gave it.
    pub path: PathBuf,
    /// From the directory, with `/` between its parts.
    pub relative: String,
    pub syntax: Syntax,
}

impl Found {
    /// The file's name without its extension.
    pub fn stem(&self) -> &str {
        let name = self.relative.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub fn read(&self) -> Result<Vec<u8>, Box<Problem>> {
        let mut bytes = Vec::new();
        File::open(&self.path)
            .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(&self.path, &error))?;
        if bytes.len() > MAX_BYTES {
            let (path, limit) = (self.path.display(), MAX_BYTES >> 20);
            let message = format!("`{path}` is larger than the limit of {limit} MiB");
            return Err(Problem::general(message).help("split it into several files").into());
        }
        Ok(bytes)
    }
}

pub(super) fn find_files(directory: &Path, problems: &mut Vec<Problem>) -> Vec<Found> {
    if let Some(problem) = check_directory(directory) {
        problems.push(problem);
        return Vec::new();
    }
    let mut walk = Walk::default();
    walk.pending.push_back((directory.to_owned(), String::new()));
    while let Some((folder, prefix)) = walk.pending.pop_front() {
        if let Err(error) = walk.visit(&folder, &prefix) {
            problems.push(unreadable(&folder, &error));
        }
    }
    walk.files.sort_by(|a, b| a.relative.cmp(&b.relative));
    walk.files
}

#[derive(Default)]
struct Walk {
    /// Linked folders wait at the back, so that a folder with two names is read under its own.
    pending: VecDeque<(PathBuf, String)>,
    visited: HashSet<PathBuf>,
    files: Vec<Found>,
}

impl Walk {
    fn visit(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        if !self.visited.insert(fs::canonicalize(folder)?) {
            return Ok(());
        }
        let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            // `~$` marks an editor's lock file. Backups have an extension of their own.
            if name.starts_with('.') || name.starts_with("~$") {
                continue;
            }
            let (path, relative) = (entry.path(), format!("{prefix}{name}"));
            if entry.file_type()?.is_dir() {
                self.pending.push_front((path, relative + "/"));
            } else if path.is_dir() {
                self.pending.push_back((path, relative + "/"));
            } else if let Some(syntax) = Syntax::of(&name) {
                // A broken link is kept, to be reported. A pipe is not: opening it would block.
                if path.is_file() || !path.exists() {
                    self.files.push(Found { path, relative, syntax });
                }
            }
        }
        Ok(())
    }
}

fn check_directory(directory: &Path) -> Option<Problem> {
    let shown = directory.display();
    Some(match fs::metadata(directory) {
        Ok(metadata) if metadata.is_dir() => return None,
        Ok(_) => Problem::general(format!("`{shown}` is not a directory"))
            .help("name the directory that holds the tool files"),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Problem::general(format!("the schema directory `{shown}` does not exist"))
                .help("create it; in a build script, a relative path starts at the package's root")
        }
        Err(error) => unreadable(directory, &error),
    })
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    let problem = Problem::general(format!("cannot read `{}`: {error}", path.display()));
    if path.is_symlink() && !path.exists() {
        problem.help("it is a symbolic link that leads nowhere; mend it or remove it")
    } else {
        problem
    }
}
