//! The file tools. Every path is opened through one `cap_std` directory handle, which refuses to
//! leave it by `..`, an absolute path or a symbolic link, even one that changes meanwhile.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use cap_std::fs::{Dir, File, OpenOptions};
use toolcast_runtime::{Context, Progress, Reply, ToolError};

use crate::tools::list_directory::{Entry, Kind};
use crate::tools::search_files::Hit;
use crate::tools::{Handler, list_directory, read_file, search_files, write_file};

const MAX_FILE_BYTES: u64 = 1 << 20;

pub struct Files {
    root: Dir,
    /// Numbers the temporary files of concurrent writes.
    writes: AtomicU64,
}

impl Handler for Files {
    fn list_directory(
        &self,
        args: list_directory::Args,
        _: &Context,
    ) -> Result<list_directory::Output, ToolError> {
        let path = Path::new(&*args.path);
        Ok(list_directory::Output { entries: self.list(path).map_err(at(path))? })
    }

    fn read_file(&self, args: read_file::Args, _: &Context) -> Result<Reply, ToolError> {
        let path = Path::new(&*args.path);
        match image_type(path) {
            Some(media_type) => self.read(path).map(|bytes| Reply::image(media_type, bytes)),
            None => self.read_text(path).map(Reply::text),
        }
        .map_err(at(path))
    }

    fn write_file(&self, args: write_file::Args, _: &Context) -> Result<Reply, ToolError> {
        let path = Path::new(&*args.path);
        self.write(path, &args.content, *args.overwrite).map_err(at(path))?;
        Ok(format!("wrote {} bytes", args.content.len()).into())
    }

    fn search_files(
        &self,
        args: search_files::Args,
        context: &Context,
    ) -> Result<search_files::Output, ToolError> {
        let (start, limit) = (Path::new(&*args.path), usize::try_from(args.limit.get())?);
        let mut found = search_files::Output { hits: Vec::new(), more: false, skipped: 0 };
        let mut waiting = self.children(start).map_err(at(start))?;
        let mut visited = 0_u32;
        while let Some((path, kind)) = waiting.pop() {
            if context.is_cancelled() {
                return Err(ToolError::new("the search was cancelled"));
            }
            let searched = match kind {
                Kind::Directory => self.children(&path).map(|children| waiting.extend(children)),
                Kind::File => self.read_text(&path).map(|text| {
                    let room = limit + 1 - found.hits.len();
                    found.hits.extend(hits(&path, &text, &args.text).take(room));
                }),
                Kind::Link | Kind::Other => Ok(()),
            };
            found.skipped += i64::from(searched.is_err());
            visited = visited.saturating_add(1);
            context.report(Progress::new(visited));
            if found.hits.len() > limit {
                found.hits.truncate(limit);
                found.more = true;
                break;
            }
        }
        Ok(found)
    }
}

impl Files {
    pub fn open(directory: &Path) -> io::Result<Self> {
        let root = Dir::open_ambient_dir(directory, cap_std::ambient_authority())?;
        Ok(Self { root, writes: AtomicU64::new(0) })
    }

    fn list(&self, path: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in self.root.read_dir(path)? {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_file() => Kind::File,
                kind if kind.is_dir() => Kind::Directory,
                kind if kind.is_symlink() => Kind::Link,
                _ => Kind::Other,
            };
            entries.push(Entry { name: entry.file_name().to_string_lossy().into(), kind });
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    /// In reverse order, for a stack.
    fn children(&self, path: &Path) -> io::Result<Vec<(PathBuf, Kind)>> {
        let parent = path.strip_prefix(".").unwrap_or(path);
        let entries = self.list(path)?.into_iter().rev();
        Ok(entries.map(|entry| (parent.join(entry.name), entry.kind)).collect())
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a named pipe would block.
        if !self.root.metadata(path)?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut bytes = Vec::new();
        let length = self.root.open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        if length as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other("larger than 1 MiB"));
        }
        Ok(bytes)
    }

    fn read_text(&self, path: &Path) -> io::Result<String> {
        String::from_utf8(self.read(path)?).map_err(|_| io::Error::other("not UTF-8 text"))
    }

    fn write(&self, path: &Path, content: &str, overwrite: bool) -> io::Result<()> {
        if let Some(parent) = path.parent() {
            self.root.create_dir_all(parent)?;
        }
        let old = match self.root.symlink_metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return self.create(path)?.write_all(content.as_bytes());
            }
            old => old?,
        };
        if !old.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        if !overwrite {
            return Err(io::Error::other("already exists; set `overwrite` to replace it"));
        }
        // Written beside the old file and then renamed, so that a failure leaves that whole.
        let number = self.writes.fetch_add(1, Ordering::Relaxed);
        let temporary = path.with_file_name(format!(".{}-{number}.tmp", std::process::id()));
        let mut file = self.create(&temporary)?;
        (file.set_permissions(old.permissions()))
            .and_then(|()| file.write_all(content.as_bytes()))
            .and_then(|()| file.sync_all())
            .and_then(|()| self.root.rename(&temporary, &self.root, path))
            .inspect_err(|_| drop(self.root.remove_file(&temporary)))
    }

    fn create(&self, path: &Path) -> io::Result<File> {
        self.root.open_with(path, OpenOptions::new().write(true).create_new(true))
    }
}

fn hits(path: &Path, text: &str, wanted: &str) -> impl Iterator<Item = Hit> {
    (1..).zip(text.lines()).filter(move |(_, text)| text.contains(wanted)).map(|(line, text)| Hit {
        path: path.to_string_lossy().into(),
        line,
        text: text.chars().take(200).collect(),
    })
}

fn image_type(path: &Path) -> Option<&'static str> {
    match &*path.extension()?.to_str()?.to_ascii_lowercase() {
        "png" => Some("image/png"),
        "jpg" | "jpeg" => Some("image/jpeg"),
        "gif" => Some("image/gif"),
        "webp" => Some("image/webp"),
        _ => None,
    }
}

/// Shows the model an error, which `?` would hide. The path is its own, and the system's text
/// names no other.
fn at(path: &Path) -> impl Fn(io::Error) -> ToolError {
    move |error| ToolError::new(format!("{}: {error}", path.display()))
}
