//! Repairs that give a value the one type that its place takes. Each is kept only if the value
//! then passes, so that a fault is never about something that the model did not send.

use super::RepairKind;
use super::alternatives::{Alternative, passes_any};
use super::document::Document;
use super::repairer::Repairer;
use crate::check::mistakes::{is_digits, is_scalar, only_scalar, scalars, spells_null, takes_only};
use crate::check::{Evaluator, Workspace};
use crate::json::{Instance, Kinds, Limit, Limits, Tape, Tolerated, View};

impl Repairer<'_> {
    /// Writes `value` as a string, as null or without its brackets, and says whether it did.
    pub fn retype(
        &mut self,
        value: Instance<'_>,
        alternatives: &[Alternative],
    ) -> Result<bool, Limit> {
        if value.is_object() || value.is_null() {
            return Ok(false);
        }
        let kinds = self.kinds(alternatives);
        let (kind, text) = match value.view() {
            View::Number(number) if takes_only(kinds, Kinds::STRING) && is_digits(number.0) => {
                (RepairKind::UnquotedDigits, format!("\"{}\"", number.0))
            }
            View::String(text) if !kinds.overlaps(Kinds::STRING) && spells_null(text) => {
                (RepairKind::QuotedNull, "null".to_owned())
            }
            View::Array if takes_only(kinds, scalars()) => {
                let Some(item) = only_scalar(value) else { return Ok(false) };
                let write = |it: &mut Self| it.value(item, alternatives);
                return self.attempt(RepairKind::ListForScalar, alternatives, is_scalar, write);
            }
            _ => return Ok(false),
        };
        let write = |it: &mut Self| {
            it.out.push_str(&text);
            Ok(())
        };
        self.attempt(kind, alternatives, |_| true, write)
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
        if list.read_value().is_err() {
            return Ok(false);
        }
        let is_list = |list: Instance<'_>| only_scalar(list).is_some();
        self.attempt(RepairKind::ScalarForList, alternatives, is_list, |it| {
            it.document(list, alternatives)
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
        let start = self.out.len();
        self.tentatively(|this| {
            this.note(kind)?;
            write(this)?;
            let (mut tape, mut scratch) = (Tape::new(&this.out[start..]), Workspace::default());
            let mut evaluator =
                Evaluator::new(this.graph, &mut scratch, &mut this.steps, this.bytes);
            Ok(tape.scan_all(Limits::NONE, &mut Tolerated::default()).is_ok()
                && has_form(tape.root())
                && passes_any(&mut evaluator, alternatives, tape.root())?)
        })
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
