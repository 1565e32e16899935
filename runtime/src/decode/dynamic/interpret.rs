//! Reads a value under the plan of the one node that applies to it.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::plan::{Lists, Plan};
use crate::check::{size_bounds, within};
use crate::decode::string::{has_length, settles};
use crate::decode::{Decode, Decoded, Kind, Reader, Stop, require};
use crate::json::simd::unlikely;
use crate::json::{Kinds, Limit};
use crate::schema::{Graph, Node, NodeId, Notes, Route};

#[derive(Debug)]
pub(super) struct Interpreter {
    pub graph: Arc<Graph>,
    plans: Box<[Plan]>,
    lists: Lists,
    /// A node that takes any value.
    anything: NodeId,
}

/// The keys that an object has had, past the 64 properties that a word of bits covers.
#[derive(Default)]
struct OtherKeys {
    positions: HashSet<usize>,
    undeclared: HashSet<String>,
}

enum Key {
    /// With its property's position.
    Declared(usize),
    /// With the node for its value.
    Other(NodeId),
}

/// What becomes of an object's members.
trait Members {
    /// Reads a value under node `id`. Its key starts at the offset `key`.
    fn read(
        &mut self,
        with: &Interpreter,
        reader: &mut Reader<'_>,
        key: usize,
        id: NodeId,
    ) -> Decoded<()>;
}

impl Members for () {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(
        &mut self,
        with: &Interpreter,
        reader: &mut Reader<'_>,
        _: usize,
        id: NodeId,
    ) -> Decoded<()> {
        with.value(reader, id)
    }
}

impl Members for Map<String, Value> {
    fn read(
        &mut self,
        with: &Interpreter,
        reader: &mut Reader<'_>,
        key: usize,
        id: NodeId,
    ) -> Decoded<()> {
        reader.spend_on_entry::<Value>(self.len())?;
        let value = std::mem::replace(&mut reader.at, key);
        let key = reader.string()?;
        reader.at = value;
        self.insert(key, with.build(reader, id)?);
        Ok(())
    }
}

impl Interpreter {
    pub fn new(mut graph: Graph) -> Self {
        let anything = graph.add(Node::default(), Notes::default());
        graph.shrink();
        let mut lists = Lists::default();
        let plans = graph.ids().map(|id| Plan::of(&graph, id, &mut lists)).collect();
        lists.shrink();
        Self { plans, lists, graph: Arc::new(graph), anything }
    }

    /// Checks a value and builds it. Objects and unconstrained strings are read once, and the rest twice.
    pub fn build(&self, reader: &mut Reader<'_>, id: NodeId) -> Decoded<Value> {
        let (plan, start) = (&self.plans[id as usize], reader.at);
        match reader.peek() {
            b'{' if plan.direct.overlaps(Kinds::OBJECT) => {
                let mut map = Map::new();
                return self.object(reader, id, plan, &mut map).map(|()| Value::Object(map));
            }
            b'"' if plan.takes_any_string() => return reader.read().map(Value::String),
            _ => self.value(reader, id)?,
        }
        reader.at = start;
        Value::decode(reader)
    }

    /// Checks a value, and builds nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value(&self, reader: &mut Reader<'_>, id: NodeId) -> Decoded<()> {
        let plan = &self.plans[id as usize];
        let takes = |kinds| plan.direct.overlaps(kinds);
        match reader.peek() {
            b'"' if takes(Kinds::STRING) => self.string(reader, id, plan),
            b'-' | b'0'..=b'9' if takes(Kinds::INTEGER) => self.number(reader, id, plan),
            b'{' if takes(Kinds::OBJECT) => self.object(reader, id, plan, &mut ()),
            b't' | b'f' if takes(Kinds::BOOLEAN) => reader.boolean().map(drop),
            b'[' if takes(Kinds::ARRAY) => self.array(reader, id, plan),
            b'n' if takes(Kinds::NULL) => require(reader.null()),
            _ => self.indirect(reader, id),
        }
    }

    /// Follows references and unions to the one node that decides, if there is one.
    #[inline(never)]
    fn indirect(&self, reader: &mut Reader<'_>, mut id: NodeId) -> Decoded<()> {
        let kind = match reader.kind()? {
            Kind::Number if reader.numeral()?.is_integer() => Kinds::INTEGER,
            Kind::Number => Kinds::FRACTION,
            _ => Kinds::starting_with(reader.peek()),
        };
        while self.graph.info(id).free.overlaps(kind) {
            id = match self.graph.info(id).route {
                Route::Forward(next) => next,
                Route::Union => match *self.branches(reader, id, kind)? {
                    [] => return Err(Stop),
                    [only] => only,
                    _ => break,
                },
                Route::Plain | Route::Mixed => break,
            };
            let direct = self.plans[id as usize].direct;
            if direct.overlaps(kind) && (kind != Kinds::FRACTION || direct.overlaps(Kinds::INTEGER))
            {
                return self.value(reader, id);
            }
        }
        // Most refusals are of a wrong type, which needs no checker.
        require(self.graph.info(id).kinds.overlaps(kind))?;
        self.checked(reader, id)
    }

    fn branches(&self, reader: &mut Reader<'_>, id: NodeId, kind: Kinds) -> Decoded<&[NodeId]> {
        let union = self.graph.union(id);
        let tagged = match union.by_tag.as_ref().filter(|_| kind == Kinds::OBJECT) {
            Some((key, groups)) => {
                reader.peek_member(key, |tag| groups.get(tag).map_or(&[][..], Vec::as_slice))?
            }
            None => None,
        };
        Ok(tagged.unwrap_or_else(|| union.of_kind(kind)))
    }

    /// Asks the checker, and then reads the value for what no schema can allow: a number that cannot be held.
    #[inline(never)]
    fn checked(&self, reader: &mut Reader<'_>, id: NodeId) -> Decoded<()> {
        require(reader.fits(&self.graph, &[id])?)?;
        let is_whole = !self.graph.kinds(&[id]).overlaps(Kinds::FRACTION);
        if let Some(numeral) = reader.numeral().ok().filter(|_| is_whole) {
            let is_held = |whole| {
                numeral
                    .held_as_value()
                    .is_ok_and(|it| !it.is_f64() || numeral.to_f64() as i128 == whole)
            };
            let limit = match numeral.to_integer() {
                Some(whole) => (!is_held(whole)).then_some(Limit::Digits),
                None if reader.peek() == b'-' => Some(Limit::SignedInteger),
                None => Some(Limit::UnsignedInteger),
            };
            limit.map_or(Ok(()), |limit| Err(reader.hit(limit, reader.at)))?;
        }
        self.value(reader, self.anything)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&self, reader: &mut Reader<'_>, id: NodeId, plan: &Plan) -> Decoded<()> {
        if plan.inspects_text {
            if reader.any_literal(self.lists.words(plan)).is_some() {
                return Ok(());
            }
        } else if let Some(end) = reader.plain_end(reader.at + 1)
            && settles(end - reader.at - 1, plan.length.0, plan.length.1)
        {
            reader.at = end + 1;
            return Ok(());
        }
        self.any_string(reader, id, plan)
    }

    #[inline(never)]
    fn any_string(&self, reader: &mut Reader<'_>, id: NodeId, plan: &Plan) -> Decoded<()> {
        let (node, start, mut steps) =
            (&self.graph[id], reader.at, std::mem::take(&mut reader.steps));
        let passes = reader.with_str(|text| {
            let fits = has_length(&text, plan.length.0, plan.length.1)
                && (node.values.is_none() || self.graph.lists(id, &text))
                && node.format.is_none_or(|format| format.matches(&text));
            match node.pattern.as_ref().filter(|_| fits) {
                Some(pattern) => pattern.is_match(&text, &mut steps),
                None => Ok(fits),
            }
        });
        reader.steps = steps;
        require(passes?.map_err(|_| reader.hit(Limit::PatternSteps, start))?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&self, reader: &mut Reader<'_>, id: NodeId, plan: &Plan) -> Decoded<()> {
        let (input, at) = (reader.input, reader.at);
        let found = if plan.direct.overlaps(Kinds::FRACTION) {
            reader.short_float(true).or_else(|| input.any_float(at))
        } else {
            let long = || input.plain_integer(at).map(|(whole, end)| (whole as f64, end));
            input.short_integer(at, true).map(|(whole, end)| (whole as f64, end)).or_else(long)
        };
        match found {
            Some((value, end)) if plan.safe.0 <= value && value <= plan.safe.1 => {
                reader.at = end;
                Ok(())
            }
            _ if id == self.anything => reader.any_number().map(drop),
            _ => self.checked(reader, id),
        }
    }

    fn array(&self, reader: &mut Reader<'_>, id: NodeId, plan: &Plan) -> Decoded<()> {
        reader.open(b'[')?;
        let mut count = 0;
        let mut has_more = !reader.close(b']');
        while has_more {
            self.value(reader, self.graph.item(id, count).unwrap_or(self.anything))?;
            count += 1;
            has_more = reader.more(b']')?;
        }
        require(!plan.is_counted || self.allows(id, Kinds::ARRAY, count))
    }

    /// Whether node `id` allows `count` items or members.
    fn allows(&self, id: NodeId, kind: Kinds, count: usize) -> bool {
        let (min, max) = size_bounds(&self.graph[id], kind);
        within(count, min, max)
    }

    fn object(
        &self,
        reader: &mut Reader<'_>,
        id: NodeId,
        plan: &Plan,
        kept: &mut impl Members,
    ) -> Decoded<()> {
        let (mut members, (keys, properties)) = (reader.object()?, self.lists.properties(plan));
        let (mut count, mut required, mut expected) = (0, 0, 0);
        let (mut seen, mut others) = (0_u64, None::<Box<OtherKeys>>);
        while members.advance(reader)? {
            count += 1;
            let key = reader.at;
            let position = match keys.get(expected) {
                Some(word) if reader.literal(word) => {
                    reader.advance_to(reader.at);
                    expected
                }
                _ => {
                    unlikely();
                    match self.any_key(reader, id, &mut others)? {
                        Key::Declared(position) => position,
                        Key::Other(rest) => {
                            kept.read(self, reader, key, rest)?;
                            continue;
                        }
                    }
                }
            };
            if position < 64 {
                require(seen >> position & 1 == 0)?;
                seen |= 1 << position;
            } else {
                require(others.get_or_insert_default().positions.insert(position))?;
            }
            let (property, is_required) = properties[position];
            (required, expected) = (required + u32::from(is_required), position + 1);
            kept.read(self, reader, key, property)?;
        }
        require(required == plan.required)?;
        require(!plan.is_counted || self.allows(id, Kinds::OBJECT, count))
    }

    /// Reads a key that is out of order, has escapes or is undeclared.
    #[inline(never)]
    fn any_key(
        &self,
        reader: &mut Reader<'_>,
        id: NodeId,
        others: &mut Option<Box<OtherKeys>>,
    ) -> Decoded<Key> {
        let (keys, _) = self.lists.properties(&self.plans[id as usize]);
        if let Some(position) = reader.any_literal(keys) {
            reader.advance_to(reader.at);
            return Ok(Key::Declared(position));
        }
        let key =
            reader.with_str(|key| self.graph.position(id, &key).ok_or_else(|| key.into_owned()))?;
        reader.colon()?;
        let undeclared = match key {
            Ok(position) => return Ok(Key::Declared(position)),
            Err(undeclared) => undeclared,
        };
        let node = &self.graph[id];
        let rest = node.additional_properties.or((!node.closes).then_some(self.anything));
        let rest = rest.ok_or(Stop)?;
        require(others.get_or_insert_default().undeclared.insert(undeclared))
            .map(|()| Key::Other(rest))
    }
}
