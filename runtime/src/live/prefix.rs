//! Decides, at each key and value, whether a valid call can still follow. It keeps in step with
//! the cursor whatever it decides.

use super::container::Container;
use super::context::{Context, PrefixError};
use super::length::LengthCounter;
use super::nodes::Nodes;
use super::repairable;
use super::values::ValueChecker;
use crate::check::RepairKind;
use crate::check::mistakes::scalars;
use crate::json::cursor::Event;
use crate::json::quote::QUOTED;
use crate::json::{Kinds, Limit};
use crate::schema::{Child, Graph};

#[derive(Debug, Default)]
pub(super) struct PrefixValidator {
    pub containers: Vec<Container>,
    pub length: LengthCounter,
    /// The string being read stands where none is allowed.
    pub is_misplaced: bool,
    /// For the value that comes after a key, and then for the scalar being read.
    nodes: Nodes,
    values: ValueChecker,
}

type Checked = Result<Option<PrefixError>, Limit>;

impl PrefixValidator {
    #[inline]
    pub fn check(&mut self, context: &Context<'_>, event: Event) -> Option<PrefixError> {
        let checked = match event {
            Event::Key => self.key(context),
            Event::Begin(first) => self.begin(context, Kinds::starting_with(first)),
            Event::Text { .. } if self.length.fits(context.text, context.cursor.at) => Ok(None),
            Event::Text { .. } => Ok(Some(PrefixError::Text)),
            Event::End => self.end(context),
        };
        // The decoder has its own budget, and may well get through.
        checked.unwrap_or_else(|_| {
            self.give_up();
            None
        })
    }

    /// Leaves the rest of the call to the decoder.
    #[cold]
    pub fn give_up(&mut self) {
        (self.nodes, self.length) = (Nodes::None, LengthCounter::new(0, usize::MAX));
        for container in &mut self.containers {
            (container.nodes, container.most) = (Nodes::None, usize::MAX);
        }
    }

    fn key(&mut self, context: &Context<'_>) -> Checked {
        let (graph, options, key) = (context.schema.rules, context.options, context.key());
        let is_top = self.containers.len() == 1;
        let Some(container) = self.containers.last_mut() else { return Ok(None) };
        let position = container.position(graph, key);
        if !container.add_key(graph, key, position) {
            return Ok(Some(PrefixError::RepeatedKey));
        }
        let is_allowed;
        (self.nodes, is_allowed) = match (&container.nodes, position) {
            (Nodes::None, _) => (Nodes::None, true),
            (&Nodes::One(id), Some(at)) => (Nodes::One(graph[id].properties[at].1), true),
            (&Nodes::One(id), None) => match graph[id].additional_properties {
                Some(rest) => (Nodes::One(rest), graph[rest].kinds != Kinds::NONE),
                None => (Nodes::None, !graph[id].closes),
            },
            (Nodes::Many(many), _) => self.values.member(context, &many.applied)?,
        };
        if !options.allows_any() {
            let extra = (container.count > container.most).then_some(PrefixError::ExtraKey);
            return Ok(if is_allowed { extra } else { Some(PrefixError::Key) });
        }
        // Under several nodes, another may declare the key, and its value may be null.
        let may_be_null =
            options.allows(RepairKind::NullAsAbsent) && matches!(container.nodes, Nodes::Many(_));
        let may_be_respelt =
            repairable::repairs_values(options) && !graph.declares(container.nodes.sure(), key);
        if is_top && repairable::may_remove(options, key)
            || may_be_respelt
            || !is_allowed && may_be_null
        {
            (self.nodes, container.may_change) = (Nodes::None, true);
            return Ok(None);
        }
        Ok((!is_allowed).then_some(PrefixError::Key))
    }

    fn begin(&mut self, context: &Context<'_>, kind: Kinds) -> Checked {
        let (graph, options) = (context.schema.rules, context.options);
        let mut checked = self.enter(context, kind);
        if kind == Kinds::STRING {
            self.begin_string(context);
        } else if kind.overlaps(Kinds::OBJECT | Kinds::ARRAY) {
            let mut nodes = std::mem::take(&mut self.nodes);
            if !nodes.take(graph, kind) {
                nodes = Nodes::None;
                if !repairable::repairs_values(options) {
                    checked = checked.map(|cause| cause.or(Some(PrefixError::Container)));
                }
            } else if kind == Kinds::ARRAY
                && repairable::repairs_values(options)
                && nodes.might_narrow_to(graph, scalars())
            {
                nodes = Nodes::None;
            }
            nodes.resolve(graph, kind);
            self.containers.push(Container::new(graph, nodes, kind));
        }
        checked
    }

    /// Finds the nodes for a value of `kind` that has begun.
    fn enter(&mut self, context: &Context<'_>, kind: Kinds) -> Checked {
        let (graph, options) = (context.schema.rules, context.options);
        let Some(container) = self.containers.last_mut() else {
            let may_be_wrapped = kind != Kinds::OBJECT && options.allows_any();
            self.nodes = Nodes::exactly(if may_be_wrapped { &[] } else { context.schema.nodes });
            return Ok(None);
        };
        if container.is_object {
            if kind == Kinds::NULL && options.allows(RepairKind::NullAsAbsent) {
                container.may_change = true;
                if !container.nodes.sure().iter().any(|&id| graph.requires(id, context.key())) {
                    self.nodes = Nodes::None;
                }
            }
            return Ok(None);
        }
        self.nodes = match &container.nodes {
            Nodes::None => Nodes::None,
            &Nodes::One(id) => graph.item(id, container.count).map_or(Nodes::None, Nodes::One),
            Nodes::Many(many) => {
                let item = Child::Item(container.count);
                self.values.evaluate(context, |evaluator| many.applied.step(evaluator, item))?
            }
        };
        container.count += 1;
        Ok((container.count > container.most).then_some(PrefixError::ExtraItem))
    }

    fn begin_string(&mut self, context: &Context<'_>) {
        let graph = context.schema.rules;
        let kinds = graph.passing_kinds(self.nodes.roots());
        self.nodes.resolve(graph, Kinds::STRING);
        if repairable::repairs_values(context.options)
            && !is_free_of_repair(graph, kinds, &self.nodes)
        {
            self.nodes = Nodes::None;
        }
        self.is_misplaced = !kinds.overlaps(Kinds::STRING) && !self.nodes.roots().is_empty();
        // A fault quotes the start of a misplaced string, so that much is waited for.
        let most = if self.is_misplaced { QUOTED } else { self.nodes.most(graph, Kinds::STRING) };
        self.length = LengthCounter::new(context.cursor.at, most);
    }

    fn end(&mut self, context: &Context<'_>) -> Checked {
        let kind = Kinds::starting_with(context.text.as_bytes()[context.cursor.start]);
        let passes = if kind.overlaps(Kinds::OBJECT | Kinds::ARRAY) {
            self.close(context)?
        } else {
            let nodes = std::mem::take(&mut self.nodes);
            self.values.scalar(context, nodes, kind)?
                && (kind != Kinds::STRING || self.is_tag_known(context))
        };
        Ok((!passes).then_some(PrefixError::Value))
    }

    /// Narrows the unions of an object by the string that has ended in it.
    fn is_tag_known(&mut self, context: &Context<'_>) -> bool {
        match self.containers.last_mut() {
            Some(Container { nodes: Nodes::Many(many), is_object: true, .. })
                if !repairable::repairs_values(context.options) =>
            {
                many.choose(context.schema.rules, context.key(), context.content())
            }
            _ => true,
        }
    }

    fn close(&mut self, context: &Context<'_>) -> Result<bool, Limit> {
        let Some(container) = self.containers.pop() else { return Ok(true) };
        if let Some(outer) = self.containers.last_mut() {
            outer.may_change |= container.may_change;
        }
        let may_be_placeholder = self.containers.is_empty()
            && container.count == 0
            && context.options.allows(RepairKind::Placeholder);
        Ok(repairable::repairs_values(context.options)
            || may_be_placeholder
            || self.values.container(context, &container)?)
    }
}

/// Whether no repair changes a string under the resolved `nodes`, which take values of `kinds`.
fn is_free_of_repair(graph: &Graph, kinds: Kinds, nodes: &Nodes) -> bool {
    kinds.without(Kinds::NULL) == Kinds::STRING
        && matches!(*nodes, Nodes::One(id) if graph[id].values.is_none())
}
