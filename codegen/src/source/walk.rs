//! Lists the schema files under a directory, in an order that is the same on every machine.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use toolcast_core::schema::MAX_SCHEMA_BYTES;
use toolcast_core::slim::{self, Collect, PushAll};

use crate::diagnostic::Problem;

#[derive(Debug, Clone, Copy)]
pub(super) enum Syntax {
    Json,
    Yaml,
}

impl Syntax {
    fn of(file_name: &str) -> Option<Self> {
        match without_txt(file_name).rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "json" | "jsonc" | "json5" | "jsonl" | "ndjson" => Some(Self::Json),
            "yaml" | "yml" => Some(Self::Yaml),
            _ => None,
        }
    }
}

/// Some editors add this to whatever they save.
fn without_txt(file_name: &str) -> &str {
    file_name.strip_suffix(".txt").unwrap_or(file_name)
}

#[derive(Debug)]
pub(super) struct FoundFile {
    /// Starts with the directory as the user gave it.
    pub path: PathBuf,
    /// From the directory, with `/` between its parts.
    pub relative: String,
    pub syntax: Syntax,
}

impl FoundFile {
    /// A file that the user named. It may be a pipe, and is JSON unless its name says otherwise.
    #[cfg(feature = "cli")]
    pub fn alone(path: &Path) -> Self {
        let relative = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let syntax = Syntax::of(&relative).unwrap_or(Syntax::Json);
        Self { path: path.to_owned(), relative, syntax }
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> &str {
        let name = without_txt(self.relative.rsplit('/').next().unwrap_or_default());
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub fn read(&self) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        File::open(&self.path)
            .and_then(|file| file.take(MAX_SCHEMA_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(&self.path, &error))?;
        if bytes.len() > MAX_SCHEMA_BYTES {
            let (path, limit) = (self.path.display(), MAX_SCHEMA_BYTES >> 20);
            let message = format!("`{path}` is larger than the limit of {limit} MiB");
            return Err(Problem::general(message).help("split it into several files"));
        }
        Ok(bytes)
    }
}

/// `links` gets every symbolic link that is met.
pub(super) fn find_files(
    directory: &Path,
    links: &mut Vec<PathBuf>,
    problems: &mut Vec<Problem>,
) -> Vec<FoundFile> {
    if let Some(problem) = check_directory(directory) {
        problems.push(problem);
        return Vec::new();
    }
    // Linked folders wait their turn, so that a folder with two names is read once, under its own.
    let (mut stack, mut linked) = (Vec::<PathBuf>::new(), VecDeque::from([directory.to_owned()]));
    let (mut files, mut visited) = (Vec::new(), HashSet::new());
    while let Some((path, is_new)) =
        stack.pop().map(|it| (it, true)).or_else(|| Some((linked.pop_front()?, false)))
    {
        let is_link = is_new && path.is_symlink();
        links.extend(is_link.then(|| path.clone()));
        if !path.is_dir() {
            match found(directory, path) {
                Ok(file) => files.extend(file),
                Err(problem) => problems.push(problem),
            }
        } else if is_link {
            linked.push_back(path);
        } else if fs::canonicalize(&path).map_or(true, |it| visited.insert(it)) {
            match list(&path) {
                Ok(paths) => stack.push_all(paths.into_iter().rev()),
                Err(error) => problems.push(unreadable(&path, &error)),
            }
        }
    }
    slim::sort_by(&mut files, |a, b| a.relative.cmp(&b.relative));
    files
}

/// What a folder holds that is not hidden, sorted.
fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        // `~$` marks an editor's lock file. Backups have an extension of their own.
        if !matches!(name.as_encoded_bytes(), [b'.', ..] | [b'~', b'$', ..]) {
            paths.push(folder.join(name));
        }
    }
    slim::sort(&mut paths);
    Ok(paths)
}

/// `None` for what is no tool file. A link that leads nowhere may have led to a folder of them.
fn found(directory: &Path, path: PathBuf) -> Result<Option<FoundFile>, Problem> {
    let metadata = fs::metadata(&path).map_err(|error| unreadable(&path, &error))?;
    let parts = path.strip_prefix(directory).unwrap_or(&path).iter();
    let relative = parts.map(|part| part.to_string_lossy()).collect_vec().join("/");
    let name = relative.rsplit('/').next().unwrap_or_default();
    if name.ends_with(".prompty") && !name.starts_with('_') {
        let message = format!(
            "`{}` is a Prompty file, which holds a prompt and is not read as a tool",
            path.display()
        );
        let help = "write its inputs as a tool's `inputSchema`; to keep the file here, start its name with `_`";
        return Err(Problem::general(message).help(help));
    }
    // Opening a pipe would block.
    let syntax = Syntax::of(name).filter(|_| metadata.is_file());
    Ok(syntax.map(|syntax| FoundFile { path, relative, syntax }))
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
        problem.help("it is a symbolic link that leads nowhere; fix it or remove it")
    } else {
        problem
    }
}
