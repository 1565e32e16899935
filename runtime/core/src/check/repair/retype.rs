//! Repairs that give a value the one type that its place takes. Each is kept only if the value
//! then passes, so that a fault is never about something that the model did not send.

use super::RepairKind;
use super::document::Document;
use super::mend::Mender;
use super::readings::Reading;
use crate::check::slips::{is_digits, is_scalar, only_scalar, scalars, spells_null, takes_only};
use crate::check::{Evaluator, Memory};
use crate::json::{Instance, Kinds, Limit, Limits, Slips, Tape, View};

impl Mender<'_> {
    /// Writes `value` as a string, as null or without its brackets, and says whether it did.
    pub fn retype(
        &mut self,
        document: &Document<'_>,
        value: Instance<'_>,
        readings: &[Reading],
    ) -> Result<bool, Limit> {
        let kinds = self.kinds(readings);
        match value.view() {
            View::Number(number) if takes_only(kinds, Kinds::STRING) && is_digits(number.0) => self
                .attempt(RepairKind::UnquotedDigits, readings, is_scalar, |mender| {
                    mender.write_string(number.0);
                    Ok(())
                }),
            View::String(text) if !kinds.overlaps(Kinds::STRING) && spells_null(text) => {
                let write = |mender: &mut Self| {
                    mender.out.extend(b"null");
                    Ok(())
                };
                self.attempt(RepairKind::QuotedNull, readings, |it| it.is_null(), write)
            }
            View::Array if takes_only(kinds, scalars()) => match only_scalar(value) {
                Some(item) => self.attempt(RepairKind::ListForScalar, readings, is_scalar, |it| {
                    it.value(document, item, readings)
                }),
                None => Ok(false),
            },
            _ => Ok(false),
        }
    }

    /// Writes a member's `value` in brackets, and says whether it did. An item is never put in
    /// brackets, since `[1, 2]` could be `[[1], [2]]` or `[[1, 2]]`.
    pub fn enlist(&mut self, value: Instance<'_>, readings: &[Reading]) -> Result<bool, Limit> {
        if !takes_only(self.kinds(readings), Kinds::ARRAY) {
            return Ok(false);
        }
        let text = match value.view() {
            View::String(text) if is_one_item(text) => serde_json::json!([text]).to_string(),
            View::Number(_) | View::Bool(_) => format!("[{}]", value.text()),
            _ => return Ok(false),
        };
        let mut list = Document::new(&text, self.options);
        if list.read_value(self.options).is_err() {
            return Ok(false);
        }
        let is_list = |list: Instance<'_>| only_scalar(list).is_some();
        self.attempt(RepairKind::ScalarForList, readings, is_list, |it| {
            it.document(&list, readings)
        })
    }

    /// The types that any of `readings` could take.
    fn kinds(&self, readings: &[Reading]) -> Kinds {
        let each = readings.iter().map(|reading| self.graph.passing_kinds(reading));
        each.fold(Kinds::NONE, |all, kinds| all | kinds)
    }

    /// Keeps what `write` writes if it `has_form` and passes one of `readings`.
    fn attempt(
        &mut self,
        kind: RepairKind,
        readings: &[Reading],
        has_form: fn(Instance<'_>) -> bool,
        write: impl FnOnce(&mut Self) -> Result<(), Limit>,
    ) -> Result<bool, Limit> {
        if !self.options.allows(kind) {
            return Ok(false);
        }
        let mark = self.mark();
        self.note(kind)?;
        write(self)?;
        let mut tape = Tape::new(str::from_utf8(&self.out[mark.out..]).unwrap_or_default());
        if tape.scan_all(Limits::NONE, &mut Slips::default()).is_ok() && has_form(tape.root()) {
            let mut memory = Memory::default();
            let mut evaluator =
                Evaluator::new(self.graph, &mut memory, &mut self.steps, self.bytes);
            for reading in readings {
                if evaluator.accepts(reading, tape.root())? {
                    return Ok(true);
                }
            }
        }
        self.undo(mark);
        Ok(false)
    }
}

/// Whether `text` cannot stand for no items, for several, for the list itself, or for what it quotes.
fn is_one_item(text: &str) -> bool {
    let is_separator = |letter: char| letter.is_whitespace() || ",;|，；、".contains(letter);
    let is_nothing = |word: &&str| text.eq_ignore_ascii_case(word);
    !(text.starts_with(['[', '{', '(', '"', '\''])
        || text.contains(is_separator)
        || ["", "null", "none", "undefined"].iter().any(is_nothing))
}
