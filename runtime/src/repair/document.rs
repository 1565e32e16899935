//! Reads text that is JSON but for the slips and wrappings that the options allow.

use super::RepairKind;
use crate::Options;
use crate::check::{Flaw, Instance, Slips, Syntax, Tape, skip_space};

pub(super) struct Document<'a> {
    pub tape: Tape<'a>,
    /// What was taken off from around the value.
    pub wrappings: Vec<RepairKind>,
    text: &'a str,
    slips: Slips,
}

fn allowed_slips(options: &Options) -> Slips {
    Slips {
        trailing_commas: options.allows(RepairKind::TrailingComma).then(Vec::new),
        raw_whitespace: options.allows(RepairKind::RawWhitespace).then(Vec::new),
    }
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, options: &Options) -> Self {
        Self { tape: Tape::new(text), wrappings: Vec::new(), text, slips: allowed_slips(options) }
    }

    /// Reads the text as one value.
    pub fn read_value(&mut self, options: &Options) -> Result<(), Flaw> {
        self.tape.scan_all(options.limits, &mut self.slips)?;
        self.sort_slips();
        Ok(())
    }

    /// Reads the text as a whole call, which may also be fenced or repeated.
    pub fn read_call(&mut self, options: &Options) -> Result<(), Flaw> {
        let text = self.text;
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
        at = skip_space(text, self.tape.scan(at, options.limits, &mut self.slips)?);
        self.sort_slips();
        if options.allows(RepairKind::RepeatedCall) {
            at = self.skip_copies(at, options)?;
        }
        match text[at..].strip_prefix(fence) {
            Some(rest) if skip_space(rest, 0) == rest.len() => Ok(()),
            Some(_) => Err(Flaw::Syntax(Syntax::TrailingText, skip_space(text, at + fence.len()))),
            None if fence.starts_with(&text[at..]) => Err(Flaw::Truncated),
            None => Err(Flaw::Syntax(Syntax::TrailingText, at)),
        }
    }

    /// The offset after the copies of the call that start at `first`.
    fn skip_copies(&mut self, first: usize, options: &Options) -> Result<usize, Flaw> {
        let (mut at, mut copy) = (first, Tape::new(self.text));
        while self.text[at..].starts_with('{') {
            match copy.scan(at, options.limits, &mut allowed_slips(options)) {
                Ok(end) if copy.root().equals(self.tape.root()) => at = skip_space(self.text, end),
                Err(Flaw::Truncated) => return Err(Flaw::Truncated),
                _ => return Err(Flaw::Syntax(Syntax::TrailingText, at)),
            }
        }
        if at > first {
            self.wrappings.push(RepairKind::RepeatedCall);
        }
        Ok(at)
    }

    // Containers are noted as they close, so inner ones come first.
    fn sort_slips(&mut self) {
        self.slips.trailing_commas.iter_mut().for_each(|offsets| offsets.sort_unstable());
    }

    /// The slip that the scan let pass in this value or key itself.
    pub fn slip_in(&self, value: Instance<'_>) -> Option<RepairKind> {
        let (offsets, kind) = if value.is_container() {
            (&self.slips.trailing_commas, RepairKind::TrailingComma)
        } else {
            (&self.slips.raw_whitespace, RepairKind::RawWhitespace)
        };
        offsets.as_ref()?.binary_search(&value.offset()).ok().map(|_| kind)
    }
}
