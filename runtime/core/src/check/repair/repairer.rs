//! Writes a document out again, with the repairs that its schema calls for. A value that passes
//! any of its alternatives is copied as it is, and numbers keep their digits.

use std::collections::HashMap;

use super::alternatives::{self, Alternative};
use super::document::Document;
use super::spelling::Spellings;
use super::{Repair, RepairKind};
use crate::check::{Evaluator, Options, Schema, Workspace};
use crate::json::write::push_quoted;
use crate::json::{Instance, Kinds, Limit, MAX_DEPTH, View, push_position};
use crate::schema::{Budget, Graph, Mode, NodeId, Steps};

/// How deep strings that hold JSON may nest. Each level is read again, so this keeps time linear.
const MAX_LAYERS: usize = 4;
/// The bytes that the list of repairs may take. Many repairs under a huge key would multiply out.
const MAX_REPORT: usize = 128 << 20;

/// How much had been written and reported, for taking back what came after.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub out: usize,
    repairs: usize,
}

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
    layers: usize,
    /// The strings that some nodes list, for respelling many values.
    spellings: HashMap<Vec<NodeId>, Spellings<'m>>,
    repairs: Vec<Repair>,
    report_room: Budget,
    /// About the tape of the innermost document.
    scratch: Workspace,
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
            layers: 0,
            spellings: HashMap::new(),
            repairs: Vec::new(),
            report_room: Budget(MAX_REPORT),
            steps: Steps::new(),
            scratch: Workspace::default(),
        }
    }

    /// The repaired text and its repairs, unless there are none.
    pub fn run(
        mut self,
        document: &Document<'_>,
        alternatives: &[Alternative],
    ) -> Result<Option<(String, Vec<Repair>)>, Limit> {
        self.document(document, alternatives)?;
        Ok((!self.repairs.is_empty()).then_some((self.out, self.repairs)))
    }

    pub fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator::new(self.graph, &mut self.scratch, &mut self.steps, self.bytes)
    }

    /// Reports a repair at the current pointer.
    pub fn note(&mut self, kind: RepairKind) -> Result<(), Limit> {
        self.report_room.spend(size_of::<Repair>() + self.pointer.len()).ok_or(Limit::Bytes)?;
        self.repairs.push(Repair { pointer: self.pointer.clone(), kind });
        Ok(())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { out: self.out.len(), repairs: self.repairs.len() }
    }

    pub fn undo(&mut self, checkpoint: Checkpoint) {
        self.out.truncate(checkpoint.out);
        self.repairs.truncate(checkpoint.repairs);
    }

    /// Whether `key` is one to drop from the top level, to which the nodes `reach` could apply.
    pub fn drops(&self, reach: &[NodeId], key: &str) -> bool {
        self.options.drops(key) && !self.graph.declares(reach, key)
    }

    pub fn write_string(&mut self, text: &str) {
        push_quoted(&mut self.out, text);
    }

    fn passes_any(
        &mut self,
        alternatives: &[Alternative],
        value: Instance<'_>,
    ) -> Result<bool, Limit> {
        for alternative in alternatives {
            if self.evaluator().accepts(alternative, value)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn document(
        &mut self,
        document: &Document<'_>,
        alternatives: &[Alternative],
    ) -> Result<(), Limit> {
        document.wrappings.iter().try_for_each(|&kind| self.note(kind))?;
        let outer = std::mem::take(&mut self.scratch);
        self.layers += 1;
        self.value(document, document.tape.root(), alternatives)?;
        self.layers -= 1;
        self.scratch = outer;
        Ok(())
    }

    /// With no alternatives, `value` is copied.
    pub fn value(
        &mut self,
        document: &Document<'_>,
        value: Instance<'_>,
        alternatives: &[Alternative],
    ) -> Result<(), Limit> {
        document.syntax_repair(value).map_or(Ok(()), |kind| self.note(kind))?;
        let alternatives = if self.passes_any(alternatives, value)? { &[] } else { alternatives };
        if !alternatives.is_empty()
            && (self.unwrap_call(document, value, alternatives)?
                || self.retype(document, value, alternatives)?)
        {
            return Ok(());
        }
        match value.view() {
            View::String(text) => return self.string(text, alternatives),
            View::Array | View::Object if self.depth == MAX_DEPTH => return Err(Limit::Depth),
            View::Array => self.array(document, value, alternatives)?,
            View::Object => self.object(document, value, alternatives)?,
            _ => self.out.push_str(value.text()),
        }
        Ok(())
    }

    fn array(
        &mut self,
        document: &Document<'_>,
        array: Instance<'_>,
        given: &[Alternative],
    ) -> Result<(), Limit> {
        let alternatives = alternatives::expand(&mut self.evaluator(), given, array)?;
        let outer = self.pointer.len();
        self.out.push('[');
        self.depth += 1;
        for (position, item) in array.items().enumerate() {
            if position > 0 {
                self.out.push(',');
            }
            let inner = alternatives
                .iter()
                .map(|alternative| alternatives::of_item(self.graph, alternative, position));
            let inner = distinct(inner.collect());
            self.evaluator().spend(alternatives.iter().map(Vec::len).sum())?;
            push_position(&mut self.pointer, position);
            self.value(document, item, &inner)?;
            self.pointer.truncate(outer);
        }
        self.depth -= 1;
        self.out.push(']');
        Ok(())
    }

    fn string(&mut self, text: &str, alternatives: &[Alternative]) -> Result<(), Limit> {
        if alternatives.is_empty() {
            self.write_string(text);
            return Ok(());
        }
        let graph = self.graph;
        let reach = graph.beneath(&alternatives.concat());
        self.evaluator().spend(reach.len())?;
        if !self.spellings.contains_key(&reach) {
            self.evaluator().spend(4 * graph.listed_strings(&reach).count())?;
            self.spellings.insert(reach.clone(), Spellings::of(&mut graph.listed_strings(&reach)));
        }
        let respelt = self.spellings[&reach].respell(text);
        let kind =
            if self.depth == 0 { RepairKind::DoubleEncoded } else { RepairKind::Stringified };
        let mut as_json = String::new();
        match (respelt, self.held_json(text, alternatives, &reach, &mut as_json)) {
            (Some(name), None) if self.options.allows(RepairKind::EnumSpelling) => {
                self.note(RepairKind::EnumSpelling)?;
                self.write_string(name);
            }
            (None, Some(held)) if self.options.allows(kind) => {
                self.note(kind)?;
                self.document(&held, alternatives)?;
            }
            _ => self.write_string(text),
        }
        Ok(())
    }

    /// The JSON in `text`, if it is of a type that the schema asks for by name.
    fn held_json<'t>(
        &self,
        text: &'t str,
        alternatives: &[Alternative],
        reach: &[NodeId],
        as_json: &'t mut String,
    ) -> Option<Document<'t>> {
        if self.layers > MAX_LAYERS {
            return None;
        }
        let mut held = Document::new(text, self.options);
        held.read((self.depth == 0).then_some(self.schema), self.options, as_json).ok()?;
        let kind = held.tape.root().kind();
        let is_named = reach.iter().any(|&id| {
            let kinds = self.graph[id].own_kinds(Mode::Strict);
            kinds != Kinds::ALL && kinds.overlaps(kind)
                || self.graph[id].values.is_some() && self.graph.kinds(&[id]).overlaps(kind)
        });
        let fits =
            |alternative: &Alternative| alternative.iter().all(|&id| self.graph.could_be(id, kind));
        (!kind.overlaps(Kinds::STRING | Kinds::NULL) && is_named && alternatives.iter().any(fits))
            .then_some(held)
    }
}

pub(super) fn distinct(mut alternatives: Vec<Alternative>) -> Vec<Alternative> {
    alternatives.sort_unstable();
    alternatives.dedup();
    alternatives
}
