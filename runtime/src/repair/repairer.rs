//! Writes a document out again, with the repairs that its schema calls for. A value that passes
//! any of its alternatives is copied as it is, and numbers keep their digits.

use std::collections::HashMap;
use std::mem::{replace, take};

use super::alternatives::{self, Alternative, passes_any};
use super::document::Document;
use super::spelling::Spellings;
use super::{Repair, RepairKind};
use crate::check::mistakes::may_respell;
use crate::check::{Evaluator, Options, Schema, Workspace, children};
use crate::json::write::push_quoted;
use crate::json::{Instance, Kinds, Limit, MAX_DEPTH, Tolerated, View, push_position};
use crate::schema::{Budget, Child, Graph, Mode, NodeId, Steps};
use crate::slim::{self, Collect};

/// How deep strings that hold JSON may nest. Each level is read again, so this keeps time linear.
const MAX_LAYERS: usize = 4;
/// The bytes that the list of repairs may take. Many repairs under a huge key would multiply out.
const MAX_REPORT: usize = 128 << 20;

pub(super) struct Repairer<'m> {
    pub schema: Schema<'m>,
    pub graph: &'m Graph,
    pub options: &'m Options,
    pub out: String,
    /// Of the value being written.
    pub pointer: String,
    /// How many containers are open.
    pub depth: usize,
    /// The call has been taken out of a wrapper, which is done once.
    pub is_unwrapped: bool,
    /// The length of the call.
    pub bytes: usize,
    pub steps: Steps,
    /// The places on the tape, in order, of nulls that are valid and still mean absent.
    pub forced_nulls: Vec<u32>,
    /// The next document is known not to pass.
    is_refused: bool,
    layers: usize,
    /// The strings that some nodes list, for respelling many values.
    spellings: HashMap<Vec<NodeId>, Spellings<'m>>,
    repairs: Vec<Repair>,
    report_room: Budget,
    /// These three are about the innermost document. It is clean if it has no syntax to repair and
    /// no null to take out.
    pub is_clean: bool,
    scratch: Workspace,
    tolerated: Tolerated,
}

impl<'m> Repairer<'m> {
    pub fn new(schema: Schema<'m>, options: &'m Options, bytes: usize) -> Self {
        Self {
            schema,
            graph: schema.rules,
            options,
            out: String::new(),
            pointer: String::new(),
            depth: 0,
            is_unwrapped: false,
            bytes,
            forced_nulls: Vec::new(),
            is_refused: false,
            layers: 0,
            spellings: HashMap::new(),
            repairs: Vec::new(),
            report_room: Budget::new(MAX_REPORT),
            steps: Steps::new(),
            is_clean: false,
            scratch: Workspace::default(),
            tolerated: Tolerated::default(),
        }
    }

    /// The repaired text and its repairs, unless there are none. It `is_refused` if it is known to
    /// pass none of `alternatives`.
    pub fn run(
        mut self,
        document: Document<'_>,
        alternatives: &[Alternative],
        is_refused: bool,
    ) -> Result<Option<(String, Vec<Repair>)>, Limit> {
        (self.out, self.pointer) =
            (String::with_capacity(self.bytes + 64), String::with_capacity(64));
        self.is_refused = is_refused;
        self.document(document, alternatives)?;
        Ok((!self.repairs.is_empty()).then_some((self.out, self.repairs)))
    }

    #[inline]
    pub fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator::new(self.graph, &mut self.scratch, &mut self.steps, self.bytes)
    }

    /// Reports a repair at the current pointer.
    pub fn note(&mut self, kind: RepairKind) -> Result<(), Limit> {
        self.report_room.spend(size_of::<Repair>() + self.pointer.len()).ok_or(Limit::Bytes)?;
        self.repairs.push(Repair { pointer: self.pointer.clone(), kind });
        Ok(())
    }

    /// Takes back all that `write` writes and reports, unless it says to keep it.
    pub fn tentatively(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<bool, Limit>,
    ) -> Result<bool, Limit> {
        let (written, reported) = (self.out.len(), self.repairs.len());
        let is_kept = write(self)?;
        if !is_kept {
            self.out.truncate(written);
            self.repairs.truncate(reported);
        }
        Ok(is_kept)
    }

    /// Whether `key` is one to drop from the top level, to which the nodes `reach` could apply.
    pub fn drops(&self, reach: &[NodeId], key: &str) -> bool {
        self.options.drops(key) && !self.graph.declares(reach, key)
    }

    pub fn document(
        &mut self,
        mut document: Document<'_>,
        alternatives: &[Alternative],
    ) -> Result<(), Limit> {
        document.wrappings.iter().try_for_each(|&kind| self.note(kind))?;
        let is_clean = self.forced_nulls.is_empty() && document.is_clean();
        // Containers are noted as they close, so inner ones come first.
        if !is_clean && let Some(offsets) = &mut document.tolerated.trailing_commas {
            slim::sort(offsets);
        }
        let outer = (
            replace(&mut self.is_clean, is_clean),
            take(&mut self.scratch),
            replace(&mut self.tolerated, document.tolerated),
        );
        self.layers += 1;
        let write = if take(&mut self.is_refused) { Self::refused } else { Self::value };
        write(self, document.tape.root(), alternatives)?;
        self.layers -= 1;
        (self.is_clean, self.scratch, self.tolerated) = outer;
        Ok(())
    }

    /// Reports the syntax error that the scan let pass in this value or key itself.
    #[inline]
    pub fn note_syntax(&mut self, value: Instance<'_>) -> Result<(), Limit> {
        if self.is_clean {
            return Ok(());
        }
        let (offsets, kind) = if value.is_container() {
            (&self.tolerated.trailing_commas, RepairKind::TrailingComma)
        } else {
            (&self.tolerated.raw_whitespace, RepairKind::RawWhitespace)
        };
        let has_one = offsets.as_ref().is_some_and(|it| it.binary_search(&value.offset()).is_ok());
        if has_one { self.note(kind) } else { Ok(()) }
    }

    /// With no alternatives, `value` is copied.
    pub fn value(
        &mut self,
        value: Instance<'_>,
        alternatives: &[Alternative],
    ) -> Result<(), Limit> {
        let passes =
            !alternatives.is_empty() && passes_any(&mut self.evaluator(), alternatives, value)?;
        self.refused(value, if passes { &[] } else { alternatives })
    }

    /// Writes a `value` that passes none of `alternatives`.
    pub fn refused(
        &mut self,
        value: Instance<'_>,
        alternatives: &[Alternative],
    ) -> Result<(), Limit> {
        if alternatives.is_empty() && self.is_clean && self.depth > 0 {
            return self.copy(value);
        }
        self.note_syntax(value)?;
        if !alternatives.is_empty()
            && (self.unwrap_call(value, alternatives)? || self.retype(value, alternatives)?)
        {
            return Ok(());
        }
        match value.view() {
            View::String(text) if alternatives.is_empty() => push_quoted(&mut self.out, text),
            View::String(text) => self.string(text, alternatives)?,
            View::Array | View::Object if self.depth == MAX_DEPTH => return Err(Limit::Depth),
            View::Array => self.array(value, alternatives)?,
            View::Object => self.object(value, alternatives)?,
            _ => self.out.push_str(value.text()),
        }
        Ok(())
    }

    /// Writes a value in which there is nothing to repair or report.
    pub fn copy(&mut self, value: Instance<'_>) -> Result<(), Limit> {
        if !value.is_container() {
            match value.view() {
                View::String(text) => push_quoted(&mut self.out, text),
                _ => self.out.push_str(value.text()),
            }
            return Ok(());
        }
        if self.depth == MAX_DEPTH {
            return Err(Limit::Depth);
        }
        self.out.push(if value.is_array() { '[' } else { '{' });
        self.depth += 1;
        let empty = self.out.len();
        for (child, inner) in children(value) {
            match child {
                Child::Member(key) => self.key(key, empty),
                Child::Item(0) => {}
                Child::Item(_) => self.out.push(','),
            }
            self.copy(inner)?;
        }
        self.depth -= 1;
        self.out.push(if value.is_array() { ']' } else { '}' });
        Ok(())
    }

    /// Starts a member of the object whose content starts at byte `empty`.
    #[inline]
    pub fn key(&mut self, key: &str, empty: usize) {
        if self.out.len() > empty {
            self.out.push(',');
        }
        push_quoted(&mut self.out, key);
        self.out.push(':');
    }

    fn array(&mut self, array: Instance<'_>, given: &[Alternative]) -> Result<(), Limit> {
        let alternatives = alternatives::expand(&mut self.evaluator(), given, array)?;
        let outer = self.pointer.len();
        self.out.push('[');
        self.depth += 1;
        for (position, item) in array.items().enumerate() {
            if position > 0 {
                self.out.push(',');
            }
            let of_item = |nodes| alternatives::of_item(self.graph, nodes, position);
            let inner = distinct(alternatives.iter().map(of_item).collect_vec());
            self.evaluator().spend(alternatives.iter().map(Vec::len).sum())?;
            push_position(&mut self.pointer, position);
            self.value(item, &inner)?;
            self.pointer.truncate(outer);
        }
        self.depth -= 1;
        self.out.push(']');
        Ok(())
    }

    fn string(&mut self, text: &str, alternatives: &[Alternative]) -> Result<(), Limit> {
        let graph = self.graph;
        let reach = alternatives::reach(graph, alternatives);
        self.evaluator().spend(reach.len())?;
        let mut respelt = None;
        if may_respell(text, &mut graph.listed_strings(&reach)) {
            if !self.spellings.contains_key(&*reach) {
                self.evaluator().spend(4 * graph.listed_strings(&reach).count())?;
                self.spellings
                    .insert(reach.to_vec(), Spellings::of(&mut graph.listed_strings(&reach)));
            }
            respelt = self.spellings[&*reach].respell(text);
        }
        let kind =
            if self.depth == 0 { RepairKind::DoubleEncoded } else { RepairKind::Stringified };
        let (mut as_json, mut held) = (String::new(), Document::new(text, self.options));
        let holds_json = self.layers <= MAX_LAYERS
            && self.asks_for(Kinds::ALL.without(Kinds::STRING | Kinds::NULL), alternatives, &reach)
            && held.read((self.depth == 0).then_some(self.schema), &mut as_json).is_ok()
            && self.asks_for(held.tape.root().kind(), alternatives, &reach);
        match (respelt, holds_json) {
            (Some(name), false) if self.options.allows(RepairKind::EnumSpelling) => {
                self.note(RepairKind::EnumSpelling)?;
                push_quoted(&mut self.out, name);
            }
            (None, true) if self.options.allows(kind) => {
                self.note(kind)?;
                self.document(held, alternatives)?;
            }
            _ => push_quoted(&mut self.out, text),
        }
        Ok(())
    }

    /// Whether one of `alternatives` could be of type `kind`, and the schema asks for that by name.
    fn asks_for(&self, kind: Kinds, alternatives: &[Alternative], reach: &[NodeId]) -> bool {
        let graph = self.graph;
        let is_named = reach.iter().any(|&id| {
            let kinds = graph[id].own_kinds(Mode::Strict);
            kinds != Kinds::ALL && kinds.overlaps(kind)
                || graph[id].values.is_some() && graph.kinds(&[id]).overlaps(kind)
        });
        let fits = |nodes: &Alternative| nodes.iter().all(|&id| graph.could_be(id, kind));
        !kind.overlaps(Kinds::STRING | Kinds::NULL) && is_named && alternatives.iter().any(fits)
    }
}

pub(super) fn distinct(mut alternatives: Vec<Alternative>) -> Vec<Alternative> {
    if alternatives.len() > 1 {
        slim::sort(&mut alternatives);
        alternatives.dedup();
    }
    alternatives
}
