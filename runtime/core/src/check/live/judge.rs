//! Decides, at each key and value, whether a valid call can still follow. It keeps in step with
//! the cursor whatever it decides.

use super::frame::Frame;
use super::nodes::Nodes;
use super::scene::{Offence, Scene};
use super::tally::Tally;
use super::verdict::Verdicts;
use crate::check::RepairKind;
use crate::check::slips::scalars;
use crate::json::cursor::Event;
use crate::json::quote::QUOTED;
use crate::json::{Kinds, Limit};
use crate::schema::{Child, Graph};

#[derive(Debug, Default)]
pub(super) struct Judge {
    pub frames: Vec<Frame>,
    pub tally: Tally,
    /// The string being read stands where none is allowed.
    pub is_misplaced: bool,
    /// For the value that comes after a key, and then for the scalar being read.
    nodes: Nodes,
    verdicts: Verdicts,
}

type Judged = Result<Option<Offence>, Limit>;

impl Judge {
    #[inline]
    pub fn hear(&mut self, scene: &Scene<'_>, event: Event) -> Option<Offence> {
        let judged = match event {
            Event::Key => self.key(scene),
            Event::Begin(first) => self.begin(scene, Kinds::starting_with(first)),
            Event::Text { .. } => {
                Ok((!self.tally.fits(scene.text, scene.cursor.at)).then_some(Offence::Text))
            }
            Event::End => self.end(scene),
        };
        // The decoder has its own steps, and may well get through.
        judged.unwrap_or_else(|_| {
            self.give_up();
            None
        })
    }

    /// Leaves the rest of the call to the decoder.
    #[cold]
    pub fn give_up(&mut self) {
        (self.nodes, self.tally) = (Nodes::None, Tally::new(0, usize::MAX));
        for frame in &mut self.frames {
            (frame.nodes, frame.most) = (Nodes::None, usize::MAX);
        }
    }

    fn key(&mut self, scene: &Scene<'_>) -> Judged {
        let (graph, options, key) = (scene.schema.rules, scene.options, scene.key());
        let is_top = self.frames.len() == 1;
        let Some(frame) = self.frames.last_mut() else { return Ok(None) };
        let position = frame.position(graph, key);
        if !frame.admit(graph, key, position) {
            return Ok(Some(Offence::RepeatedKey));
        }
        let is_allowed;
        (self.nodes, is_allowed) = match (&frame.nodes, position) {
            (Nodes::None, _) => (Nodes::None, true),
            (&Nodes::One(id), Some(at)) => (Nodes::One(graph[id].properties[at].1), true),
            (&Nodes::One(id), None) => match graph[id].additional_properties {
                Some(rest) => (Nodes::One(rest), graph[rest].kinds != Kinds::NONE),
                None => (Nodes::None, !graph[id].closes),
            },
            (Nodes::Many(many), _) => self.verdicts.member(scene, &many.applied)?,
        };
        if !options.allows_any() {
            let extra = (frame.count > frame.most).then_some(Offence::ExtraKey);
            return Ok(if is_allowed { extra } else { Some(Offence::Key) });
        }
        // Under several nodes, another may declare the key, and its value may be null.
        let may_be_null =
            options.allows(RepairKind::NullAsAbsent) && matches!(frame.nodes, Nodes::Many(_));
        let may_be_respelt = options.mends_values() && !graph.declares(frame.nodes.sure(), key);
        if is_top && options.may_remove(key) || may_be_respelt || !is_allowed && may_be_null {
            (self.nodes, frame.may_change) = (Nodes::None, true);
            return Ok(None);
        }
        Ok((!is_allowed).then_some(Offence::Key))
    }

    fn begin(&mut self, scene: &Scene<'_>, kind: Kinds) -> Judged {
        let (graph, options) = (scene.schema.rules, scene.options);
        let mut judged = self.enter(scene, kind);
        if kind == Kinds::STRING {
            self.begin_string(scene);
        } else if kind.overlaps(Kinds::OBJECT | Kinds::ARRAY) {
            let mut nodes = std::mem::take(&mut self.nodes);
            if !nodes.take(graph, kind) {
                nodes = Nodes::None;
                if !options.mends_values() {
                    judged = judged.map(|offence| offence.or(Some(Offence::Container)));
                }
            } else if kind == Kinds::ARRAY
                && options.mends_values()
                && nodes.might_narrow_to(graph, scalars())
            {
                nodes = Nodes::None;
            }
            nodes.settle(graph, kind);
            self.frames.push(Frame::new(graph, nodes, kind));
        }
        judged
    }

    /// Finds the nodes for a value of `kind` that has begun.
    fn enter(&mut self, scene: &Scene<'_>, kind: Kinds) -> Judged {
        let (graph, options) = (scene.schema.rules, scene.options);
        let Some(frame) = self.frames.last_mut() else {
            let may_be_wrapped = kind != Kinds::OBJECT && options.allows_any();
            self.nodes = Nodes::exactly(if may_be_wrapped { &[] } else { scene.schema.nodes });
            return Ok(None);
        };
        if frame.is_object {
            if kind == Kinds::NULL && options.allows(RepairKind::NullAsAbsent) {
                frame.may_change = true;
                if !frame.nodes.sure().iter().any(|&id| graph.requires(id, scene.key())) {
                    self.nodes = Nodes::None;
                }
            }
            return Ok(None);
        }
        self.nodes = match &frame.nodes {
            Nodes::None => Nodes::None,
            &Nodes::One(id) => graph.item(id, frame.count).map_or(Nodes::None, Nodes::One),
            Nodes::Many(many) => {
                self.verdicts.step(scene, &many.applied, Child::Item(frame.count))?
            }
        };
        frame.count += 1;
        Ok((frame.count > frame.most).then_some(Offence::ExtraItem))
    }

    fn begin_string(&mut self, scene: &Scene<'_>) {
        let graph = scene.schema.rules;
        let kinds = graph.passing_kinds(self.nodes.roots());
        self.nodes.settle(graph, Kinds::STRING);
        if scene.options.mends_values() && !is_free_of_repair(graph, kinds, &self.nodes) {
            self.nodes = Nodes::None;
        }
        self.is_misplaced = !kinds.overlaps(Kinds::STRING) && !self.nodes.roots().is_empty();
        // A fault quotes the start of a misplaced string, so that much is waited for.
        let most =
            if self.is_misplaced { QUOTED } else { self.nodes.most(graph, |it| it.max_length) };
        self.tally = Tally::new(scene.cursor.at, most);
    }

    fn end(&mut self, scene: &Scene<'_>) -> Judged {
        let kind = Kinds::starting_with(scene.text.as_bytes()[scene.cursor.start]);
        let passes = if kind.overlaps(Kinds::OBJECT | Kinds::ARRAY) {
            self.close(scene)?
        } else {
            let nodes = std::mem::take(&mut self.nodes);
            self.verdicts.scalar(scene, nodes, kind)?
                && (kind != Kinds::STRING || self.is_tag_known(scene))
        };
        Ok((!passes).then_some(Offence::Value))
    }

    /// Narrows the unions of an object by the string that has ended in it.
    fn is_tag_known(&mut self, scene: &Scene<'_>) -> bool {
        match self.frames.last_mut() {
            Some(Frame { nodes: Nodes::Many(many), is_object: true, .. })
                if !scene.options.mends_values() =>
            {
                many.choose(scene.schema.rules, scene.key(), scene.content())
            }
            _ => true,
        }
    }

    fn close(&mut self, scene: &Scene<'_>) -> Result<bool, Limit> {
        let Some(frame) = self.frames.pop() else { return Ok(true) };
        if let Some(outer) = self.frames.last_mut() {
            outer.may_change |= frame.may_change;
        }
        let may_be_placeholder = self.frames.is_empty()
            && frame.count == 0
            && scene.options.allows(RepairKind::Placeholder);
        Ok(scene.options.mends_values()
            || may_be_placeholder
            || self.verdicts.container(scene, &frame)?)
    }
}

/// Whether no repair changes a string under the settled `nodes`, which take values of `kinds`.
fn is_free_of_repair(graph: &Graph, kinds: Kinds, nodes: &Nodes) -> bool {
    kinds.without(Kinds::NULL) == Kinds::STRING
        && matches!(*nodes, Nodes::One(id) if graph[id].values.is_none())
}
