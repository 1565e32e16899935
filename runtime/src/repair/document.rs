//! Reads text that is JSON but for the syntax errors and wrappings that the options allow.

use super::{RepairKind, python};
use crate::check::mistakes::skip_control_tokens;
use crate::check::{Checker, Options, Schema};
use crate::json::{JsonError, Kinds, Limits, Syntax, Tape, Tolerated, skip_space};
use crate::schema::Steps;

pub(super) struct Document<'a> {
    pub tape: Tape<'a>,
    /// The repairs to the text as a whole.
    pub wrappings: Vec<RepairKind>,
    options: &'a Options,
    /// The syntax errors that the scan let pass.
    pub tolerated: Tolerated,
}

fn tolerated_by(options: &Options) -> Tolerated {
    Tolerated {
        trailing_commas: options.allows(RepairKind::TrailingComma).then(Vec::new),
        raw_whitespace: options.allows(RepairKind::RawWhitespace).then(Vec::new),
    }
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, options: &'a Options) -> Self {
        let tolerated = tolerated_by(options);
        Self { tape: Tape::new(text), wrappings: Vec::new(), options, tolerated }
    }

    /// Reads the text as JSON, or else as Python, which is spelt as JSON in `respelt`. An error's
    /// offset is always in the text that was sent. `call` is the schema if the text is a whole call.
    pub fn read(
        &mut self,
        call: Option<Schema<'_>>,
        respelt: &'a mut String,
    ) -> Result<(), JsonError> {
        let read = |document: &mut Self| match call {
            None => document.read_value(),
            Some(schema) => document.read_call(schema),
        };
        let may_be_python = self.options.allows(RepairKind::PythonLiteral);
        let error = match read(self) {
            Err(error @ JsonError::Syntax(..)) if may_be_python => error,
            outcome => return outcome,
        };
        *respelt = python::as_json(self.tape.text).ok_or(error)?;
        let mut literal = Self::new(respelt, self.options);
        read(&mut literal).map_err(|later| match later {
            JsonError::Truncated | JsonError::Limit(_) => later,
            JsonError::Syntax(..) | JsonError::DuplicateKey(_) => error,
        })?;
        literal.wrappings.push(RepairKind::PythonLiteral);
        *self = literal;
        Ok(())
    }

    /// Whether the scan had no syntax error to let pass.
    pub fn is_clean(&self) -> bool {
        let Tolerated { trailing_commas, raw_whitespace } = &self.tolerated;
        [trailing_commas, raw_whitespace].iter().all(|it| it.as_ref().is_none_or(Vec::is_empty))
    }

    /// Reads the text as one value.
    pub fn read_value(&mut self) -> Result<(), JsonError> {
        self.tape.scan_all(self.options.limits, &mut self.tolerated)
    }

    /// Reads the text as a whole call, which may be fenced or repeated, or have leftovers around it.
    fn read_call(&mut self, schema: Schema<'_>) -> Result<(), JsonError> {
        let (text, options) = (self.tape.text, self.options);
        let mut at = skip_space(text, 0);
        let ticks = text[at..].bytes().take_while(|&byte| byte == b'`').count();
        let is_fenced = ticks >= 3 && options.allows(RepairKind::CodeFence);
        let fence = if is_fenced { &text[at..at + ticks] } else { "" };
        if is_fenced {
            self.wrappings.push(RepairKind::CodeFence);
            at += ticks;
            at += text[at..].bytes().take_while(|&byte| byte == b' ').count();
            at += text[at..].bytes().take_while(u8::is_ascii_alphanumeric).count();
        }
        at = self.scan(at)?;
        if options.allows(RepairKind::Placeholder) && self.is_empty_before(at) && needs_keys(schema)
        {
            self.wrappings.push(RepairKind::Placeholder);
            while self.is_empty_before(at) {
                at = self.scan(at)?;
            }
        }
        if options.allows(RepairKind::RepeatedCall) && text[at..].starts_with('{') {
            at = self.skip_copies(at)?;
        }
        if options.allows(RepairKind::ExtraBracket)
            && self.tape.root().is_object()
            && text[at..].starts_with(['}', ']'])
        {
            self.wrappings.push(RepairKind::ExtraBracket);
            while text[at..].starts_with(['}', ']']) {
                at = skip_space(text, at + 1);
            }
        }
        at = self.skip_tokens(at);
        if is_fenced && !text[at..].starts_with(fence) {
            let stray = JsonError::Syntax(Syntax::TrailingText, at);
            return Err(if fence.starts_with(&text[at..]) { JsonError::Truncated } else { stray });
        }
        at = self.skip_tokens(skip_space(text, at + fence.len()));
        if at == text.len() { Ok(()) } else { Err(JsonError::Syntax(Syntax::TrailingText, at)) }
    }

    /// Scans the value at `at`, and gives the offset of what follows it.
    fn scan(&mut self, at: usize) -> Result<usize, JsonError> {
        Ok(skip_space(
            self.tape.text,
            self.tape.scan(at, self.options.limits, &mut self.tolerated)?,
        ))
    }

    /// Whether what was scanned is `{}`, and another object starts at `next`.
    fn is_empty_before(&self, next: usize) -> bool {
        let value = self.tape.root();
        value.is_object() && value.len() == 0 && self.tape.text[next..].starts_with('{')
    }

    /// The offset after the control tokens at `first`, if what was scanned shows its own end.
    fn skip_tokens(&mut self, first: usize) -> usize {
        let has_ended = self.tape.root().kind().overlaps(Kinds::OBJECT | Kinds::STRING);
        if !has_ended
            || first == self.tape.text.len()
            || !self.options.allows(RepairKind::ControlToken)
        {
            return first;
        }
        let end = skip_control_tokens(self.tape.text, first);
        if end > first {
            self.wrappings.push(RepairKind::ControlToken);
        }
        end
    }

    /// The offset after the copies of the call that start at `first`.
    fn skip_copies(&mut self, first: usize) -> Result<usize, JsonError> {
        let (mut at, mut copy) = (first, Tape::new(self.tape.text));
        while self.tape.text[at..].starts_with('{') {
            match copy.scan(at, self.options.limits, &mut tolerated_by(self.options)) {
                Ok(end) if copy.root().equals(self.tape.root()) => {
                    at = skip_space(self.tape.text, end)
                }
                Err(JsonError::Truncated) => return Err(JsonError::Truncated),
                _ => return Err(JsonError::Syntax(Syntax::TrailingText, at)),
            }
        }
        if at > first {
            self.wrappings.push(RepairKind::RepeatedCall);
        }
        Ok(at)
    }
}

/// Whether `{}` is no valid call.
fn needs_keys(schema: Schema<'_>) -> bool {
    let mut checker = Checker::new("{}", Limits::DEFAULT);
    checker.accepts(schema.rules, schema.nodes, 0, &mut Steps::new()) == Ok(false)
}
