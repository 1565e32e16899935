//! The text of [`Rules`](super::Rules): a JSON array with one object for each node, under JSON
//! Schema's keywords, with ids for subschemas. Only the version that wrote a text reads it.

use super::fields::Field;
use super::print::keywords::type_names;
use super::{Constraint, Format, Graph, Node, NodeId, Notes, Pattern, Regex};
use crate::json::{Instance, Json, Kinds, Number, Tape, Text};
use crate::slim::{Collect, PushAll};

const DESCRIPTION: &str = "description";
/// JSON Schema has no name for the numbers that are not whole.
const FRACTION: (&str, Kinds) = ("fraction", Kinds::FRACTION);

pub(super) fn write(graph: &Graph) -> String {
    let descriptions = graph.pattern_descriptions(&graph.ids().collect_vec());
    let node = |id: NodeId| {
        let mut members = members(graph[id].clone());
        members.push_all(descriptions.get(&id).map(|text| (DESCRIPTION, text.as_str().into())));
        Json::object(members)
    };
    Json::Array(graph.ids().map(node).collect_vec()).to_string()
}

impl Node {
    /// What the node says itself, as text. Equal schemas have equal texts and equal subschemas.
    pub fn without_links(&self) -> String {
        let mut node = self.clone();
        node.links_mut().for_each(|link| *link = 0);
        Json::object(members(node)).to_string()
    }
}

fn members(mut node: Node) -> Vec<(&'static str, Json)> {
    let entry = |constraint: Constraint<'_>| (constraint.keyword(), constraint.value());
    let constraints = node.constraints().map(entry).collect_vec();
    let member = |(keyword, field)| {
        let constraint = constraints.iter().find(|(known, _)| *known == keyword).cloned();
        constraint.or_else(|| Some((keyword, write_field(field)?)))
    };
    node.fields_mut().filter_map(member).collect_vec()
}

/// `None` if it is not set, or is left to [`Constraint`].
fn write_field(field: Field<'_>) -> Option<Json> {
    let link = |id: &NodeId| Json::Number(u64::from(*id).into());
    match field {
        Field::Kinds(&mut kinds) if kinds != Kinds::ALL => {
            let fraction = (kinds & Kinds::NUMBER == Kinds::FRACTION).then_some(FRACTION.0);
            Some(type_names(&[&kinds.names().collect_vec(), fraction.as_slice()].concat()))
        }
        Field::Kinds(_) => None,
        Field::Flag(flag) => flag.then_some(Json::Bool(true)),
        Field::Values(values) => values.take().map(Json::Array),
        Field::Schema(id) => id.as_ref().map(link),
        Field::Schemas(ids) => {
            (!ids.is_empty()).then(|| Json::Array(ids.iter().map(link).collect_vec()))
        }
        Field::SchemaByKey(map) => (!map.is_empty())
            .then(|| Json::object(map.iter().map(|(key, id)| (key.clone(), link(id))))),
        Field::SchemaByPattern(map) => (!map.is_empty())
            .then(|| Json::object(map.iter().map(|(it, id)| (Text::new(it.source()), link(id))))),
        Field::Number(_) | Field::Count(_) | Field::Pattern(_) | Field::Format(_) => None,
        Field::Keys(_) | Field::KeysByKey(_) => None,
    }
}

/// `patterns` are sorted by source.
pub(super) fn read(text: &'static str, patterns: &'static [Regex]) -> Option<Graph> {
    let tape = Tape::trusted(text).ok().filter(|tape| tape.root().is_array())?;
    let count = tape.root().len();
    let (mut graph, reader) = (Graph::with_capacity(count), Reader { text, patterns, count });
    for json in tape.root().items() {
        let (mut node, mut notes) = (Node::default(), Notes::default());
        for (keyword, value) in json.is_object().then(|| json.members())? {
            match keyword.text() {
                DESCRIPTION => {
                    notes.annotations = vec![(DESCRIPTION.into(), value.to_json_within(text))]
                }
                keyword => reader.field(node.field_mut(keyword)?, value)?,
            }
        }
        graph.add(node, notes);
    }
    Some(graph)
}

struct Reader {
    text: &'static str,
    patterns: &'static [Regex],
    /// How many nodes there are.
    count: usize,
}

impl Reader {
    fn field(&self, field: Field<'_>, json: Instance<'_>) -> Option<()> {
        let id = &|json: Instance<'_>| {
            json.text().parse().ok().filter(|&id: &NodeId| (id as usize) < self.count)
        };
        let keys =
            &|json: Instance<'_>| list(json, &|key| Some(Text::within(self.text, key.text())));
        match field {
            Field::Kinds(kinds) if json.is_array() => {
                *kinds = Kinds::NONE;
                for name in json.items() {
                    *kinds = *kinds | kind(name.text())?;
                }
            }
            Field::Kinds(kinds) => *kinds = kind(json.text())?,
            Field::Flag(flag) => *flag = json.text().parse().ok()?,
            Field::Values(values) => {
                let Json::Array(listed) = json.to_json_within(self.text) else { return None };
                *values = Some(listed);
            }
            Field::Number(number) => *number = Some(Number::parse(json.text())?),
            Field::Count(count) => *count = Some(json.text().parse().ok()?),
            Field::Pattern(slot) => *slot = Some(self.pattern(json.text())?),
            Field::Format(format) => *format = Some(Format::from_name(json.text())?),
            Field::Keys(slot) => *slot = keys(json)?,
            Field::KeysByKey(slot) => *slot = self.map(json, keys)?,
            Field::Schema(slot) => *slot = Some(id(json)?),
            Field::Schemas(slot) => *slot = list(json, id)?,
            Field::SchemaByKey(slot) => *slot = self.map(json, id)?,
            Field::SchemaByPattern(slot) => {
                for (source, id) in self.map(json, id)? {
                    slot.push((self.pattern(&source)?, id));
                }
            }
        }
        Some(())
    }

    fn map<T>(&self, json: Instance<'_>, read: Read<'_, T>) -> Option<Vec<(Text, T)>> {
        let mut members = Vec::with_capacity(json.is_object().then(|| json.len())?);
        for (key, value) in json.members() {
            members.push((Text::within(self.text, key.text()), read(value)?));
        }
        Some(members)
    }

    fn pattern(&self, source: &str) -> Option<Pattern> {
        let at = self.patterns.binary_search_by_key(&source, Regex::source).ok()?;
        Some(Pattern::Static(&self.patterns[at]))
    }
}

fn kind(name: &str) -> Option<Kinds> {
    let named = Kinds::NAMED.iter().find(|(known, _)| *known == name);
    named.or((name == FRACTION.0).then_some(&FRACTION)).map(|(_, kind)| *kind)
}

type Read<'r, T> = &'r dyn Fn(Instance<'_>) -> Option<T>;

fn list<T>(json: Instance<'_>, read: Read<'_, T>) -> Option<Vec<T>> {
    let mut items = Vec::with_capacity(json.is_array().then(|| json.len())?);
    for item in json.items() {
        items.push(read(item)?);
    }
    Some(items)
}
