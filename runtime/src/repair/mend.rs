//! Writes a document out again, with the repairs that its schema calls for. A value that passes
//! any of its readings is copied as it is, and numbers keep their digits.

use super::document::Document;
use super::readings::{self, Reading};
use super::spelling::respell;
use super::{Repair, RepairKind};
use crate::Options;
use crate::check::{
    Evaluator, Instance, Limit, MAX_DEPTH, Memory, Mode, View, own_kinds, push_position,
};
use crate::pattern::Steps;
use crate::rules::{Kinds, NodeId, Rules};

/// How deep strings that hold JSON may nest. Each level is read again, so this keeps time linear.
const MAX_LAYERS: usize = 4;
/// The bytes that the list of repairs may take. Many repairs under a huge key would multiply out.
const MAX_REPORT: usize = 128 << 20;

pub(super) struct Mender<'m> {
    pub rules: &'m Rules,
    pub options: &'m Options,
    pub out: Vec<u8>,
    /// Of the value being written.
    pub pointer: String,
    /// How many containers are open.
    pub depth: usize,
    layers: usize,
    repairs: Vec<Repair>,
    report_size: usize,
    steps: Steps,
    /// About the tape of the innermost document.
    memory: Memory,
}

impl<'m> Mender<'m> {
    pub fn new(rules: &'m Rules, options: &'m Options) -> Self {
        Self {
            rules,
            options,
            out: Vec::new(),
            pointer: String::new(),
            depth: 0,
            layers: 0,
            repairs: Vec::new(),
            report_size: 0,
            steps: Steps::new(),
            memory: Memory::default(),
        }
    }

    /// The mended text and its repairs, unless there are none or a limit stops them.
    pub fn run(
        mut self,
        document: &Document<'_>,
        nodes: &[NodeId],
    ) -> Option<(String, Vec<Repair>)> {
        self.document(document, &[nodes.to_vec()]).ok()?;
        if self.repairs.is_empty() {
            return None;
        }
        Some((String::from_utf8(self.out).ok()?, self.repairs))
    }

    pub fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator::new(self.rules, &mut self.memory, &mut self.steps)
    }

    /// Reports a repair at the current pointer.
    pub fn note(&mut self, kind: RepairKind) -> Result<(), Limit> {
        self.report_size += size_of::<Repair>() + self.pointer.len();
        if self.report_size > MAX_REPORT {
            return Err(Limit::Bytes);
        }
        self.repairs.push(Repair { pointer: self.pointer.clone(), kind });
        Ok(())
    }

    pub fn write_string(&mut self, text: &str) {
        // Writing to a vector cannot fail.
        let _ = serde_json::to_writer(&mut self.out, text);
    }

    fn passes_any(&mut self, readings: &[Reading], value: Instance<'_>) -> Result<bool, Limit> {
        for reading in readings {
            if self.evaluator().accepts(reading, value)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn document(&mut self, document: &Document<'_>, readings: &[Reading]) -> Result<(), Limit> {
        document.wrappings.iter().try_for_each(|&kind| self.note(kind))?;
        let outer = std::mem::take(&mut self.memory);
        self.layers += 1;
        self.value(document, document.tape.root(), readings)?;
        self.layers -= 1;
        self.memory = outer;
        Ok(())
    }

    /// With no readings, `value` is copied.
    pub fn value(
        &mut self,
        document: &Document<'_>,
        value: Instance<'_>,
        readings: &[Reading],
    ) -> Result<(), Limit> {
        document.slip_in(value).map_or(Ok(()), |kind| self.note(kind))?;
        let readings = if self.passes_any(readings, value)? { &[] } else { readings };
        match value.view() {
            View::String(text) => return self.string(text, readings),
            View::Array | View::Object if self.depth == MAX_DEPTH => return Err(Limit::Depth),
            View::Array => self.array(document, value, readings)?,
            View::Object => self.object(document, value, readings)?,
            _ => self.out.extend(value.text().as_bytes()),
        }
        Ok(())
    }

    fn array(
        &mut self,
        document: &Document<'_>,
        array: Instance<'_>,
        given: &[Reading],
    ) -> Result<(), Limit> {
        let readings = readings::expand(&mut self.evaluator(), given, array)?;
        let outer = self.pointer.len();
        self.out.push(b'[');
        self.depth += 1;
        for (position, item) in array.items().enumerate() {
            if position > 0 {
                self.out.push(b',');
            }
            let inner =
                readings.iter().map(|reading| readings::of_item(self.rules, reading, position));
            let inner = distinct(inner.collect());
            push_position(&mut self.pointer, position);
            self.value(document, item, &inner)?;
            self.pointer.truncate(outer);
        }
        self.depth -= 1;
        self.out.push(b']');
        Ok(())
    }

    fn string(&mut self, text: &str, readings: &[Reading]) -> Result<(), Limit> {
        if readings.is_empty() {
            self.write_string(text);
            return Ok(());
        }
        let rules = self.rules;
        let reach = rules.beneath(&readings.concat());
        let respelt = respell(text, rules.listed_strings(&reach));
        let kind =
            if self.depth == 0 { RepairKind::DoubleEncoded } else { RepairKind::Stringified };
        match (respelt, self.held_json(text, readings, &reach)) {
            (Some(name), None) if self.options.allows(RepairKind::EnumSpelling) => {
                self.note(RepairKind::EnumSpelling)?;
                self.write_string(name);
            }
            (None, Some(held)) if self.options.allows(kind) => {
                self.note(kind)?;
                self.document(&held, readings)?;
            }
            _ => self.write_string(text),
        }
        Ok(())
    }

    /// The JSON in `text`, if it is of a type that the schema asks for by name.
    fn held_json<'t>(
        &self,
        text: &'t str,
        readings: &[Reading],
        reach: &[NodeId],
    ) -> Option<Document<'t>> {
        if self.layers > MAX_LAYERS {
            return None;
        }
        let mut held = Document::new(text, self.options);
        if self.depth == 0 { held.read_call(self.options) } else { held.read_value(self.options) }
            .ok()?;
        let kind = held.tape.root().kind();
        let is_named = self.rules.each(reach).any(|node| {
            let kinds = own_kinds(node, Mode::Strict);
            kinds != Kinds::ALL && kinds.overlaps(kind)
                || node.values.iter().flatten().any(|listed| Kinds::of(listed) == kind)
        });
        let fits = |reading: &Reading| reading.iter().all(|&id| self.rules.could_be(id, kind));
        (!kind.overlaps(Kinds::STRING | Kinds::NULL) && is_named && readings.iter().any(fits))
            .then_some(held)
    }
}

pub(super) fn distinct(mut readings: Vec<Reading>) -> Vec<Reading> {
    readings.sort_unstable();
    readings.dedup();
    readings
}
