//! The table's text: a JSON array with one object a node, under JSON Schema's keyword names, with
//! ids for subschemas. Only the version that wrote a table reads it.

use super::{Format, Graph, Node, NodeId, Notes, Pattern, Regex};
use crate::json::{Json, Kinds, Number};

const DESCRIPTION: &str = "description";

pub(super) fn write(graph: &Graph) -> String {
    let descriptions = graph.pattern_descriptions(&Vec::from_iter(graph.ids()));
    let node = |id: NodeId| write_node(&graph[id], descriptions.get(&id).map(String::as_str));
    Json::Array(graph.ids().map(node).collect()).to_string()
}

impl Node {
    /// What the node says itself, as text. Equal schemas have equal texts and equal subschemas.
    pub fn without_links(&self) -> String {
        let mut node = self.clone();
        node.links_mut().for_each(|link| *link = 0);
        write_node(&node, None).to_string()
    }
}

pub(super) fn read(text: &str, patterns: Patterns) -> Option<Graph> {
    let mut graph = Graph::default();
    for json in Json::parse(text).ok()?.as_array()? {
        let (node, notes) = read_node(json, patterns)?;
        graph.add(node, notes);
    }
    let mut links = graph.ids().flat_map(|id| graph[id].subschemas());
    links.all(|link| graph.ids().contains(&link)).then_some(graph)
}

pub(super) fn read_names(text: &str) -> Option<Vec<(String, Vec<NodeId>)>> {
    Stored::read(&Json::parse(text).ok()?, &[])
}

/// Sorted by source.
type Patterns = &'static [Regex];

fn find(patterns: Patterns, source: &str) -> Option<Pattern> {
    let at = patterns.binary_search_by_key(&source, Regex::source).ok()?;
    Some(Pattern::Static(&patterns[at]))
}

macro_rules! keywords {
    ($($field:ident: $keyword:literal,)*) => {
        fn write_node(node: &Node, description: Option<&str>) -> Json {
            // Naming every field makes a new one a compile error until it has a keyword.
            let Node { $($field),* } = node;
            let unset = Node::default();
            let mut members = Vec::new();
            $(if *$field != unset.$field {
                members.push(($keyword, $field.write()));
            })*
            members.extend(description.map(|text| (DESCRIPTION, text.into())));
            Json::object(members)
        }

        fn read_node(json: &Json, patterns: Patterns) -> Option<(Node, Notes)> {
            let (mut node, mut notes) = (Node::default(), Notes::default());
            for (keyword, value) in json.as_object()? {
                match keyword.as_str() {
                    $($keyword => node.$field = Stored::read(value, patterns)?,)*
                    DESCRIPTION => notes.annotations.push((keyword.clone(), value.clone())),
                    _ => return None,
                }
            }
            Some((node, notes))
        }
    };
}

keywords! {
    kinds: "type",
    implies_object: "impliesObject",
    closes: "closes",
    values: "enum",
    minimum: "minimum",
    maximum: "maximum",
    exclusive_minimum: "exclusiveMinimum",
    exclusive_maximum: "exclusiveMaximum",
    multiple_of: "multipleOf",
    min_length: "minLength",
    max_length: "maxLength",
    pattern: "pattern",
    format: "format",
    prefix_items: "prefixItems",
    items: "items",
    min_items: "minItems",
    max_items: "maxItems",
    unique_items: "uniqueItems",
    contains: "contains",
    min_contains: "minContains",
    max_contains: "maxContains",
    unevaluated_items: "unevaluatedItems",
    properties: "properties",
    required: "required",
    pattern_properties: "patternProperties",
    additional_properties: "additionalProperties",
    property_names: "propertyNames",
    min_properties: "minProperties",
    max_properties: "maxProperties",
    dependent_required: "dependentRequired",
    dependent_schemas: "dependentSchemas",
    unevaluated_properties: "unevaluatedProperties",
    all_of: "allOf",
    any_of: "anyOf",
    one_of: "oneOf",
    not: "not",
    condition: "if",
    then: "then",
    otherwise: "else",
}

/// The value of a keyword.
trait Stored: Sized {
    fn write(&self) -> Json;
    fn read(json: &Json, patterns: Patterns) -> Option<Self>;
}

macro_rules! stored {
    ($($type:ty: |$value:ident| $write:expr, |$json:ident| $read:expr;)*) => {
        $(impl Stored for $type {
            fn write(&self) -> Json {
                let $value = self;
                $write
            }

            fn read($json: &Json, _: Patterns) -> Option<Self> {
                $read
            }
        })*
    };
}

stored! {
    bool: |flag| Json::Bool(*flag), |json| json.as_bool();
    u64: |count| Json::Number((*count).into()), |json| json.as_number()?.as_str().parse().ok();
    NodeId: |id| u64::from(*id).write(), |json| u64::read(json, &[])?.try_into().ok();
    Number: |number| Json::Number(number.clone()), |json| json.as_number().cloned();
    String: |text| text.as_str().into(), |json| json.as_str().map(str::to_owned);
    Format: |format| format.name().into(), |json| Format::from_name(json.as_str()?);
    Json: |value| value.clone(), |json| Some(json.clone());
}

impl Stored for Pattern {
    fn write(&self) -> Json {
        self.source().into()
    }

    fn read(json: &Json, patterns: Patterns) -> Option<Self> {
        find(patterns, json.as_str()?)
    }
}

/// JSON Schema has no name for the numbers that are not whole.
const FRACTION: (&str, Kinds) = ("fraction", Kinds::FRACTION);

impl Stored for Kinds {
    fn write(&self) -> Json {
        let fraction = (*self & Self::NUMBER == Self::FRACTION).then_some(FRACTION.0);
        let mut names: Vec<_> = self.names().chain(fraction).map(Json::from).collect();
        if names.len() == 1 { names.remove(0) } else { Json::Array(names) }
    }

    fn read(json: &Json, _: Patterns) -> Option<Self> {
        let names = json.as_array().unwrap_or(std::slice::from_ref(json));
        names.iter().try_fold(Self::NONE, |kinds, name| {
            let mut known = Self::NAMED.into_iter().chain([FRACTION]);
            Some(kinds | known.find(|(known, _)| Some(*known) == name.as_str())?.1)
        })
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::write)
    }

    fn read(json: &Json, patterns: Patterns) -> Option<Self> {
        T::read(json, patterns).map(Some)
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self) -> Json {
        Json::Array(self.iter().map(T::write).collect())
    }

    fn read(json: &Json, patterns: Patterns) -> Option<Self> {
        json.as_array()?.iter().map(|it| T::read(it, patterns)).collect()
    }
}

impl<T: Stored> Stored for Vec<(String, T)> {
    fn write(&self) -> Json {
        Json::object(self.iter().map(|(key, value)| (key, value.write())))
    }

    fn read(json: &Json, patterns: Patterns) -> Option<Self> {
        json.as_object()?
            .iter()
            .map(|(key, value)| Some((key.clone(), T::read(value, patterns)?)))
            .collect()
    }
}

impl Stored for Vec<(Pattern, NodeId)> {
    fn write(&self) -> Json {
        Json::object(self.iter().map(|(pattern, id)| (pattern.source(), id.write())))
    }

    fn read(json: &Json, patterns: Patterns) -> Option<Self> {
        let members = Vec::<(String, NodeId)>::read(json, patterns)?;
        members.into_iter().map(|(source, id)| Some((find(patterns, &source)?, id))).collect()
    }
}
