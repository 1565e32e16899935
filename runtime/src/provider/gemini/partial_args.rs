//! Vertex's `partialArgs`: values at JSON paths, which are written out as JSON text that only grows.
//! A path that comes back to a finished member repeats its key, which the decoder refuses.

use crate::decode::Part;
use crate::json::MAX_DEPTH;
use crate::json::quote::Quoted;
use crate::json::token;
use crate::json::write::{push_escaped, push_quoted};
use crate::provider::wire::{Text, WireError, WireResult};

#[derive(Debug, Clone, PartialEq, Eq)]
enum Step {
    Key(String),
    Index(usize),
}

#[derive(Debug, Default)]
pub(super) struct PartialArgs {
    /// Of the last value.
    path: Vec<Step>,
    /// The last value is a string that will go on.
    string: Option<Text>,
}

impl PartialArgs {
    /// Appends what `piece` adds to the arguments.
    pub fn push(&mut self, piece: Part<'_>, out: &mut String) -> WireResult {
        let written = piece.either("jsonPath", "json_path").word();
        let refuse =
            |problem| WireError::malformed(format_args!("the path {} {problem}", Quoted(written)));
        let path = parse(written).ok_or_else(|| refuse("names no single argument"))?;
        let text = piece.either("stringValue", "string_value");
        let others =
            [piece.either("numberValue", "number_value"), piece.either("boolValue", "bool_value")];
        let other = others.into_iter().find(|it| it.is_present()).map(Part::json);
        let is_null = ["nullValue", "null_value"].iter().any(|key| piece.get(key).is_written());
        let scalar = other.or(is_null.then_some("null")).filter(|_| !text.is_present());
        if self.string.is_none() || path != self.path || scalar.is_some() {
            self.end_string(out)?;
            self.move_to(path, out).ok_or_else(|| refuse("comes out of order"))?;
            if let Some(json) = scalar {
                out.push_str(json);
                return Ok(());
            }
            if !text.is_string() {
                return Err(refuse("has no value"));
            }
            out.push('"');
        }
        let string = self.string.get_or_insert_default();
        string.push(text);
        push_escaped(out, &std::mem::take(&mut string.content));
        let goes_on = piece.either("willContinue", "will_continue").is_true();
        if goes_on { Ok(()) } else { self.end_string(out) }
    }

    /// Appends what closes the arguments.
    pub fn end(&mut self, out: &mut String) -> WireResult {
        if self.string.is_some() {
            return Err(WireError::malformed("a call ends inside a string that was to go on"));
        }
        self.close(0, out);
        Ok(())
    }

    fn end_string(&mut self, out: &mut String) -> WireResult {
        match self.string.take() {
            Some(text) if text.is_ill_formed() => {
                return Err(WireError::malformed("a string has a lone surrogate"));
            }
            Some(_) => out.push('"'),
            None => {}
        }
        Ok(())
    }

    /// Closes the containers of all but the first `kept` steps.
    fn close(&mut self, kept: usize, out: &mut String) {
        let closed = self.path.drain(kept..).rev();
        out.extend(closed.map(|step| if matches!(step, Step::Key(_)) { '}' } else { ']' }));
    }

    fn move_to(&mut self, path: Vec<Step>, out: &mut String) -> Option<()> {
        let shared = self.path.iter().zip(&path).take_while(|(old, new)| old == new).count();
        let is_first = self.path.is_empty();
        if !is_first {
            match (self.path.get(shared)?, path.get(shared)?) {
                (Step::Key(_), Step::Key(_)) => {}
                (Step::Index(old), Step::Index(new)) if *new == old + 1 => {}
                _ => return None,
            }
            self.close(shared + 1, out);
        }
        for (depth, step) in path.iter().enumerate().skip(shared) {
            let opens = is_first || depth > shared;
            match step {
                Step::Index(index) if opens && (*index > 0 || depth == 0) => return None,
                Step::Index(_) => out.push(if opens { '[' } else { ',' }),
                Step::Key(key) => {
                    out.push(if opens { '{' } else { ',' });
                    push_quoted(out, key);
                    out.push(':');
                }
            }
        }
        self.path = path;
        Some(())
    }
}

/// The steps of a path such as `$.a[0]['b c']`.
fn parse(path: &str) -> Option<Vec<Step>> {
    let (mut rest, mut steps) = (path.strip_prefix('$')?, Vec::new());
    while !rest.is_empty() && steps.len() < MAX_DEPTH {
        let (step, length) = match rest.as_bytes() {
            [b'.', ..] => {
                let key = rest[1..].split(['.', '[']).next().filter(|key| !key.is_empty())?;
                (Step::Key(key.into()), 1 + key.len())
            }
            [b'[', b'"', ..] => {
                let end = token::skip_string(rest.as_bytes(), 1)
                    .filter(|&end| rest[end..].starts_with(']'))?;
                (Step::Key(serde_json::from_str(&rest[1..end]).ok()?), end + 1)
            }
            [b'[', b'\'', ..] => {
                let key = rest[2..].split_once("']")?.0;
                let json = format!("\"{}\"", key.replace("\\'", "'").replace('"', "\\\""));
                (Step::Key(serde_json::from_str(&json).ok()?), key.len() + 4)
            }
            _ => {
                let digits = rest.strip_prefix('[')?.split_once(']')?.0;
                (Step::Index(digits.parse::<u32>().ok()? as usize), digits.len() + 2)
            }
        };
        steps.push(step);
        rest = &rest[length..];
    }
    (rest.is_empty() && !steps.is_empty()).then_some(steps)
}
