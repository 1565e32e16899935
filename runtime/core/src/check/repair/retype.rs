//! Repairs that give a value the one type that its place takes. Each is kept only if the value
//! then passes, so that a fault is never about something that the model did not send.

use super::RepairKind;
use super::alternatives::Alternative;
use super::document::Document;
use super::repairer::Repairer;
use crate::check::mistakes::{is_digits, is_scalar, only_scalar, scalars, spells_null, takes_only};
use crate::check::{Evaluator, Workspace};
use crate::json::{Instance, Kinds, Limit, Limits, Tape, Tolerated, View};

impl Repairer<'_> {
    /// Writes `value` as a string, as null or without its brackets, and says whether it did.
    pub fn retype(
        &mut self,
        document: &Document<'_>,
        value: Instance<'_>,
        alternatives: &[Alternative],
    ) -> Result<bool, Limit> {
        let kinds = self.kinds(alternatives);
        match value.view() {
            View::Number(number) if takes_only(kinds, Kinds::STRING) && is_digits(number.0) => self
                .attempt(RepairKind::UnquotedDigits, alternatives, is_scalar, |repairer| {
                    repairer.write_string(number.0);
                    Ok(())
                }),
            View::String(text) if !kinds.overlaps(Kinds::STRING) && spells_null(text) => {
                let write = |repairer: &mut Self| {
                    repairer.out.push_str("null");
                    Ok(())
                };
                self.attempt(RepairKind::QuotedNull, alternatives, |it| it.is_null(), write)
            }
            View::Array if takes_only(kinds, scalars()) => match only_scalar(value) {
                Some(item) => {
                    self.attempt(RepairKind::ListForScalar, alternatives, is_scalar, |it| {
                        it.value(document, item, alternatives)
                    })
                }
                None => Ok(false),
            },
            _ => Ok(false),
        }
    }

    /// Writes a member's `value` in brackets, and says whether it did. An item is never put in
    /// brackets, since `[1, 2]` could be `[[1], [2]]` or `[[1, 2]]`.
    pub fn wrap_in_list(
        &mut self,
        value: Instance<'_>,
        alternatives: &[Alternative],
    ) -> Result<bool, Limit> {
        if !takes_only(self.kinds(alternatives), Kinds::ARRAY) {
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
        self.attempt(RepairKind::ScalarForList, alternatives, is_list, |it| {
            it.document(&list, alternatives)
        })
    }

    /// The types that any of `alternatives` could take.
    fn kinds(&self, alternatives: &[Alternative]) -> Kinds {
        let each = alternatives.iter().map(|alternative| self.graph.passing_kinds(alternative));
        each.fold(Kinds::NONE, |all, kinds| all | kinds)
    }

    /// Keeps what `write` writes if it `has_form` and passes one of `alternatives`.
    fn attempt(
        &mut self,
        kind: RepairKind,
        alternatives: &[Alternative],
        has_form: fn(Instance<'_>) -> bool,
        write: impl FnOnce(&mut Self) -> Result<(), Limit>,
    ) -> Result<bool, Limit> {
        if !self.options.allows(kind) {
            return Ok(false);
        }
        let checkpoint = self.checkpoint();
        self.note(kind)?;
        write(self)?;
        let mut tape = Tape::new(&self.out[checkpoint.out..]);
        if tape.scan_all(Limits::NONE, &mut Tolerated::default()).is_ok() && has_form(tape.root()) {
            let mut scratch = Workspace::default();
            let mut evaluator =
                Evaluator::new(self.graph, &mut scratch, &mut self.steps, self.bytes);
            for alternative in alternatives {
                if evaluator.accepts(alternative, tape.root())? {
                    return Ok(true);
                }
            }
        }
        self.undo(checkpoint);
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
