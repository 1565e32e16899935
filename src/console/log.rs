//! Reads a log of calls, as JSON Lines or as one JSON array, and holds one entry at a time.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::input;

/// The most bytes in one entry: room for the longest arguments, escaped as a string.
const MAX_ENTRY: usize = 64 << 20;
const TOO_LONG: &str = "it is longer than 64 MiB";
const CUT_OFF: &str = "it is cut off";
/// How far the start of a log is searched for what shows its form.
const MAX_HEAD: u64 = 4096;

pub(super) struct Call<'a> {
    pub name: String,
    pub arguments: Cow<'a, str>,
}

/// Where in a log something stands, counted from 1.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Line(u64),
    Entry(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(out, "line {number}"),
            Self::Entry(number) => write!(out, "entry {number}"),
        }
    }
}

/// Takes each call, or why what stands in its place is none.
type Take<'t> = &'t mut dyn FnMut(Place, Result<Call<'_>, String>) -> io::Result<()>;

pub(super) fn read(path: &Path, take: Take<'_>) -> io::Result<()> {
    let mut log = BufReader::new(input::open(path)?);
    let mut head = Vec::new();
    let marks = |head: &[u8]| -> Vec<u8> {
        head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
    };
    for byte in log.by_ref().take(MAX_HEAD).bytes() {
        head.push(byte?);
        if marks(&head).len() == 2 {
            break;
        }
    }
    input::check_encoding(path, &head)?;
    let log = head.chain(log);
    // A line of some other kind may start with a bracket too, as in `[info] ready`.
    match marks(&head)[..] {
        [b'[', b'{' | b']'] => read_array(log, take),
        _ => read_lines(log, take),
    }
}

fn read_lines(mut log: impl BufRead, take: Take<'_>) -> io::Result<()> {
    let (mut line, mut number, mut last_end) = (Vec::new(), 0, None);
    loop {
        let end = read_line(&mut log, &mut line)?;
        let ends_a_pair = line.is_empty() && (last_end, end) == (Some(b'\r'), Some(b'\n'));
        number += u64::from(!ends_a_pair);
        match str::from_utf8(&line) {
            _ if line.len() > MAX_ENTRY => take(Place::Line(number), Err(TOO_LONG.into()))?,
            Ok(text) if text.trim().is_empty() => {}
            Ok(text) => take(Place::Line(number), call(text))?,
            Err(error) => {
                let why = if error.error_len().is_some() { "it is not UTF-8" } else { CUT_OFF };
                take(Place::Line(number), Err(why.into()))?;
            }
        }
        if end.is_none() {
            return Ok(());
        }
        last_end = end;
    }
}

/// Reads to the next `\n` or `\r`, which it gives, and keeps one byte more than an entry may have.
fn read_line(log: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Option<u8>> {
    line.clear();
    loop {
        let bytes = log.fill_buf()?;
        let length = bytes.iter().position(|byte| b"\n\r".contains(byte)).unwrap_or(bytes.len());
        let end = bytes.get(length).copied();
        line.extend_from_slice(&bytes[..length.min(MAX_ENTRY + 1 - line.len())]);
        log.consume(length + usize::from(end.is_some()));
        if end.is_some() || length == 0 {
            return Ok(end);
        }
    }
}

/// Past an error in an array nothing shows where the next entry starts, so reading stops there.
fn read_array(log: impl BufRead, take: Take<'_>) -> io::Result<()> {
    let room = Cell::new(MAX_ENTRY);
    let mut json = serde_json::Deserializer::from_reader(Limited { bytes: log, room: &room });
    let mut entries = Entries { take, room: &room, count: 0, failure: None };
    let read = json.deserialize_seq(&mut entries).and_then(|()| json.end());
    let why = match (entries.failure, read) {
        (Some(failure), _) => return Err(failure),
        (None, Ok(())) => return Ok(()),
        (None, Err(error)) if error.is_io() => return Err(error.into()),
        (None, Err(_)) if room.get() == 0 => format!("{TOO_LONG}; the rest was not read"),
        (None, Err(error)) if error.is_eof() => CUT_OFF.to_owned(),
        (None, Err(error)) => format!("{error}; the rest was not read"),
    };
    (entries.take)(Place::Entry(entries.count + 1), Err(why))
}

/// Ends when `room` is used up. Unlike [`io::Take`], it can be given more while serde holds it.
struct Limited<'r, R> {
    bytes: R,
    room: &'r Cell<usize>,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.room.get());
        let count = self.bytes.read(&mut buffer[..most])?;
        self.room.set(self.room.get() - count);
        Ok(count)
    }
}

struct Entries<'t, 'r> {
    take: Take<'t>,
    room: &'r Cell<usize>,
    count: u64,
    /// Why `take` failed, which serde's error could not carry.
    failure: Option<io::Error>,
}

impl<'de> Visitor<'de> for &mut Entries<'_, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an array of calls")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(entry) = entries.next_element::<Box<RawValue>>()? {
            self.count += 1;
            self.room.set(MAX_ENTRY);
            self.failure = (self.take)(Place::Entry(self.count), call(entry.get())).err();
            if let Some(failure) = &self.failure {
                return Err(de::Error::custom(failure));
            }
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct Entry<'a> {
    name: String,
    /// JSON text in a string, as most providers send it, or the value itself.
    #[serde(borrow)]
    arguments: &'a RawValue,
}

fn call(entry: &str) -> Result<Call<'_>, String> {
    const NO_CALL: &str = "not an object with `name` and `arguments`";
    // Logs that were joined keep a byte-order mark for each part.
    let entry = entry.trim_start_matches('\u{feff}');
    let describe = |error: serde_json::Error| match error.is_eof() {
        true => CUT_OFF.to_owned(),
        false => format!("{NO_CALL}: {error}").replace(" at line 1 column", " at column"),
    };
    if !entry.trim_start().starts_with('{') {
        return Err(format!("{NO_CALL}: it does not start with `{{`"));
    }
    let Entry { name, arguments } = serde_json::from_str(entry).map_err(describe)?;
    let arguments = match arguments.get() {
        text if text.starts_with('"') => Cow::Owned(serde_json::from_str(text).map_err(describe)?),
        text => Cow::Borrowed(text),
    };
    Ok(Call { name, arguments })
}
