//! The text of [`Rules`](super::Rules): a JSON array with one object for each node, under JSON
//! Schema's keywords, with ids for subschemas. Only the version that wrote a text reads it.

use super::fields::Field;
use super::print::keywords::type_names;
use super::{Constraint, Format, Graph, Node, NodeId, Notes, Pattern, Regex};
use crate::json::{Json, Kinds};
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
        Field::SchemaByKey(map) => {
            (!map.is_empty()).then(|| Json::object(map.iter().map(|(key, id)| (key, link(id)))))
        }
        Field::SchemaByPattern(map) => (!map.is_empty())
            .then(|| Json::object(map.iter().map(|(it, id)| (it.source(), link(id))))),
        Field::Number(_) | Field::Count(_) | Field::Pattern(_) | Field::Format(_) => None,
        Field::Keys(_) | Field::KeysByKey(_) => None,
    }
}

/// `patterns` are sorted by source.
pub(super) fn read(text: &str, patterns: &'static [Regex]) -> Option<Graph> {
    let mut graph = Graph::default();
    for json in Json::parse(text).ok()?.as_array()? {
        let (mut node, mut notes) = (Node::default(), Notes::default());
        for (keyword, value) in json.as_object()? {
            match keyword.as_str() {
                DESCRIPTION => notes.annotations.push((keyword.clone(), value.clone())),
                _ => read_field(node.field_mut(keyword)?, value, patterns)?,
            }
        }
        graph.add(node, notes);
    }
    let is_whole =
        graph.ids().all(|id| graph[id].subschemas().iter().all(|link| graph.ids().contains(link)));
    is_whole.then_some(graph)
}

fn read_field(field: Field<'_>, json: &Json, patterns: &'static [Regex]) -> Option<()> {
    let keys = |json: &Json| list(json, |key| key.as_str().map(str::to_owned));
    let pattern = |source: &str| {
        let at = patterns.binary_search_by_key(&source, Regex::source).ok()?;
        Some(Pattern::Static(&patterns[at]))
    };
    match field {
        Field::Kinds(kinds) => {
            let names = json.as_array().unwrap_or(std::slice::from_ref(json));
            *kinds = names.iter().try_fold(Kinds::NONE, |kinds, name| {
                let (_, kind) = match name.as_str()? {
                    name if name == FRACTION.0 => &FRACTION,
                    name => Kinds::NAMED.iter().find(|(known, _)| *known == name)?,
                };
                Some(kinds | *kind)
            })?;
        }
        Field::Flag(flag) => *flag = json.as_bool()?,
        Field::Values(values) => *values = Some(json.as_array()?.to_vec()),
        Field::Number(number) => *number = Some(json.as_number()?.clone()),
        Field::Count(count) => *count = Some(json.as_number()?.as_str().parse().ok()?),
        Field::Pattern(slot) => *slot = Some(pattern(json.as_str()?)?),
        Field::Format(format) => *format = Some(Format::from_name(json.as_str()?)?),
        Field::Keys(slot) => *slot = keys(json)?,
        Field::KeysByKey(slot) => *slot = map(json, keys)?,
        Field::Schema(slot) => *slot = Some(id(json)?),
        Field::Schemas(slot) => *slot = list(json, id)?,
        Field::SchemaByKey(slot) => *slot = map(json, id)?,
        Field::SchemaByPattern(slot) => {
            for (source, value) in json.as_object()? {
                slot.push((pattern(source)?, id(value)?));
            }
        }
    }
    Some(())
}

fn id(json: &Json) -> Option<NodeId> {
    json.as_number()?.as_str().parse().ok()
}

fn list<T>(json: &Json, item: fn(&Json) -> Option<T>) -> Option<Vec<T>> {
    json.as_array()?.iter().map(item).try_collect_vec()
}

fn map<T>(json: &Json, value: fn(&Json) -> Option<T>) -> Option<Vec<(String, T)>> {
    json.as_object()?.iter().map(|(key, json)| Some((key.clone(), value(json)?))).try_collect_vec()
}
