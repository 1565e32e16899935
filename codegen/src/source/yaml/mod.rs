//! Parses YAML 1.2 into JSON. An alias is read by going over its anchor's events again, on a budget.

mod scalar;

use std::collections::HashMap;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, Tag};
use toolcast_core::json::Json;
use toolcast_core::schema::{Budget, MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH};
use toolcast_core::slim::Collect;

use super::document::{Duplicate, Node, SyntaxError, lower_first, root};
use super::pasted::{NO_BREAK_SPACE, explain_space, no_break_space};
use crate::diagnostic::Span;

/// What a repeated value costs besides its text: about the memory that it takes.
const BYTES_PER_VALUE: usize = 64;

pub(super) fn parse(text: &str, duplicates: &mut Vec<Duplicate>) -> Result<Node, SyntaxError> {
    let events = read_events(text).map_err(|error| explain_space(error, text))?;
    let mut composer = Composer {
        events: &events,
        position: 0,
        anchors: HashMap::new(),
        alias: None,
        budget: Budget::new(MAX_SCHEMA_BYTES),
        duplicates,
    };
    let mut values = Vec::new();
    while composer.position < events.len() {
        // An empty document, as after a last `---`, is null.
        values.extend(Some(composer.value(0)?).filter(|value| value.json != Json::Null));
    }
    root(values)
}

/// The events that make values, with their spans in bytes.
fn read_events(text: &str) -> Result<Vec<(Event<'_>, Span)>, SyntaxError> {
    // The parser counts characters.
    let offsets = text.char_indices().map(|(offset, _)| offset).collect_vec();
    let offset = |marker: &Marker| offsets.get(marker.index()).copied().unwrap_or(text.len());
    let mut events = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| scan_flaw(&error, offset(error.marker())))?;
        match event {
            Event::StreamEnd => break,
            Event::Nothing | Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
            event => events.push((event, offset(&span.start)..offset(&span.end))),
        }
    }
    Ok(events)
}

fn scan_flaw(error: &ScanError, offset: usize) -> SyntaxError {
    // The parser's own limit on brackets is all but the same as ours.
    if error.info() == "recursion limit exceeded" {
        return SyntaxError::too_deep(offset..offset);
    }
    let help = "indent with spaces, and quote text that holds `: ` or starts with punctuation";
    SyntaxError::new(offset..offset, format!("invalid YAML: {}", lower_first(error.info())), help)
}

struct Composer<'a> {
    events: &'a [(Event<'a>, Span)],
    position: usize,
    /// The first event of each anchored value that is complete.
    anchors: HashMap<usize, usize>,
    /// The outermost alias that is being expanded.
    alias: Option<&'a Span>,
    /// The bytes that aliases may add.
    budget: Budget,
    duplicates: &'a mut Vec<Duplicate>,
}

impl<'a> Composer<'a> {
    fn value(&mut self, depth: usize) -> Result<Node, SyntaxError> {
        let first = self.position;
        let (event, span) = self.next()?;
        let (anchor, node) = match event {
            Event::Alias(anchor) => return self.expand(*anchor, span, |this| this.value(depth)),
            Event::Scalar(text, style, anchor, tag) => {
                let json = scalar::resolve(text, *style, tag.as_deref(), span)?;
                (anchor, Node::new(json, span.clone()))
            }
            _ if depth == MAX_SCHEMA_DEPTH => return Err(SyntaxError::too_deep(span.clone())),
            Event::SequenceStart(anchor, tag) => {
                check_tag(tag.as_deref(), "seq", span)?;
                (anchor, self.sequence(span.start, depth + 1)?)
            }
            Event::MappingStart(anchor, tag) => {
                check_tag(tag.as_deref(), "map", span)?;
                (anchor, self.mapping(span.start, depth + 1)?)
            }
            _ => return Err(missing_value(span.clone())),
        };
        self.anchors.insert(*anchor, first);
        Ok(node)
    }

    fn sequence(&mut self, start: usize, depth: usize) -> Result<Node, SyntaxError> {
        let mut items = Vec::new();
        loop {
            if let Some(end) = self.close() {
                return Ok(Node::array(items, start..end));
            }
            items.push(self.value(depth)?);
        }
    }

    fn mapping(&mut self, start: usize, depth: usize) -> Result<Node, SyntaxError> {
        let mut members = Node::new(Json::Object(Vec::new()), start..start);
        let mut merged = Vec::new();
        members.spans.value.end = loop {
            if let Some(end) = self.close() {
                break end;
            }
            let (key, style, span) = self.key()?;
            // Read as part of the key, such an indent would move the member out of its schema.
            if key.starts_with(NO_BREAK_SPACE) && style == ScalarStyle::Plain {
                return Err(no_break_space(span.start));
            }
            if key == "<<" && style == ScalarStyle::Plain {
                merged.extend(self.value(depth)?.into_items());
            } else {
                let value = self.value(depth)?;
                self.duplicates.extend(members.insert(key.to_owned(), span.clone(), value));
            }
        };
        // `<<` is from YAML 1.1, but read as a plain key it would hide the constraints beneath it.
        for source in merged {
            let span = source.spans.value.clone();
            if !members.merge(source) {
                let help = "give it a mapping or a list of mappings; quote `<<` if it is a name";
                return Err(SyntaxError::new(span, "`<<` cannot merge this", help));
            }
        }
        Ok(members)
    }

    /// A key is its text, so `200` and `null` are names like any other.
    fn key(&mut self) -> Result<(&'a str, ScalarStyle, &'a Span), SyntaxError> {
        let first = self.position;
        match self.next()? {
            (Event::Scalar(text, style, anchor, _), span) => {
                self.anchors.insert(*anchor, first);
                Ok((text, *style, span))
            }
            (Event::Alias(anchor), span) => self.expand(*anchor, span, Self::key),
            (_, span) => {
                let help = "quote it, if it is meant as text";
                Err(SyntaxError::new(span.clone(), "a key cannot be a list or a mapping", help))
            }
        }
    }

    fn expand<T>(
        &mut self,
        anchor: usize,
        span: &'a Span,
        read: impl FnOnce(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<T, SyntaxError> {
        let Some(&target) = self.anchors.get(&anchor) else {
            let help = "use `$ref` for a recursive schema";
            return Err(SyntaxError::new(
                span.clone(),
                "this alias is inside its own anchor",
                help,
            ));
        };
        let resume = (self.position, self.alias);
        (self.position, self.alias) = (target, self.alias.or(Some(span)));
        let value = read(self);
        (self.position, self.alias) = resume;
        value
    }

    fn next(&mut self) -> Result<&'a (Event<'a>, Span), SyntaxError> {
        let next = self.events.get(self.position).ok_or_else(|| missing_value(0..0))?;
        self.position += 1;
        if let Some(alias) = self.alias {
            let text = if let Event::Scalar(text, ..) = &next.0 { text.len() } else { 0 };
            self.budget.spend(BYTES_PER_VALUE + text).ok_or_else(|| {
                let message =
                    format!("aliases expand past the limit of {} MiB", MAX_SCHEMA_BYTES >> 20);
                SyntaxError::new(
                    alias.clone(),
                    message,
                    "share schemas through `$ref`, which copies nothing",
                )
            })?;
        }
        Ok(next)
    }

    /// Takes the end of a sequence or mapping if it comes next, and gives its offset.
    fn close(&mut self) -> Option<usize> {
        let (event, span) = self.events.get(self.position)?;
        matches!(event, Event::SequenceEnd | Event::MappingEnd).then(|| {
            self.position += 1;
            span.end
        })
    }
}

fn check_tag(tag: Option<&Tag>, expected: &str, span: &Span) -> Result<(), SyntaxError> {
    match tag {
        Some(tag) if !tag.is_yaml_core_schema() || tag.suffix != expected => {
            Err(scalar::unfit_tag(tag, span))
        }
        _ => Ok(()),
    }
}

fn missing_value(span: Span) -> SyntaxError {
    SyntaxError::new(
        span,
        "invalid YAML: a value is missing",
        "check the brackets and the indentation",
    )
}
