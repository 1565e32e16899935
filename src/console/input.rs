//! Reads a file or standard input as text. Every error names what was being read.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::{fs, io};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The whole text.
pub(super) fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes)?;
    text(path, bytes)
}

/// Each line, as soon as it has come.
pub(super) fn lines(path: &Path) -> io::Result<impl Iterator<Item = io::Result<String>>> {
    let lines = BufReader::new(open(path)?).split(b'\n');
    Ok(lines.map(|line| {
        let mut line = line?;
        line.pop_if(|last| *last == b'\r');
        text(path, line)
    }))
}

/// `-` is standard input. UTF-8 and, as PowerShell writes it, UTF-16 with a byte-order mark are read.
pub(super) fn open(path: &Path) -> io::Result<impl Read> {
    let bytes: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(fs::File::open(path).map_err(|error| unreadable(path, &error))?)
    };
    let bytes = DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(bytes);
    Ok(Named { path, bytes })
}

struct Named<'p, R> {
    path: &'p Path,
    bytes: R,
}

impl<R: Read> Read for Named<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer).map_err(|error| unreadable(self.path, &error))
    }
}

/// No JSON holds a NUL, and UTF-16 without its mark is full of them.
pub(super) fn check_encoding(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if bytes.contains(&0) { Err(unknown_encoding(path)) } else { Ok(()) }
}

fn text(path: &Path, bytes: Vec<u8>) -> io::Result<String> {
    check_encoding(path, &bytes)?;
    String::from_utf8(bytes).map_err(|_| unknown_encoding(path))
}

fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { format!("{path:?}") }
}

fn unknown_encoding(path: &Path) -> io::Error {
    io::Error::other(format!("cannot tell the encoding of {}; save it as UTF-8", name(path)))
}

fn unreadable(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot read {}: {error}", name(path)))
}
