//! Prints nodes keyword by keyword, and gives a definition to each that is referred to.

use std::collections::{HashMap, HashSet};

use super::closing::Closing;
use super::keywords::{Entries, array, definition, evaluating_nothing, object, put, type_names};
use crate::json::{Json, Kinds};
use crate::schema::{Constraint, Graph, Mode, Node, NodeId};
use crate::slim::{Collect, PushAll};

pub struct Printer<'g> {
    pub graph: &'g Graph,
    pub root: NodeId,
    /// Without it, every object is printed open.
    closing: Option<&'g Closing<'g>>,
    /// The nodes that are printed once, as definitions.
    pub shared: HashSet<NodeId>,
    /// The nodes that mean less where `properties` implies no type.
    modal: HashSet<NodeId>,
    /// The nodes that leave less to an `unevaluated*` where `properties` implies no type.
    overcounting: HashSet<NodeId>,
    names: HashMap<(NodeId, Mode), String>,
    taken: HashMap<String, usize>,
    queue: Vec<(NodeId, Mode)>,
    /// Whether `#` is the root. If not, the root is a definition like any other.
    is_at_root: bool,
    /// Makes each node's schema from its keywords.
    adjust: &'g dyn Fn(NodeId, Vec<(String, Json)>) -> Json,
}

impl<'g> Printer<'g> {
    pub fn new(graph: &'g Graph, root: NodeId, closing: Option<&'g Closing<'g>>) -> Self {
        let nodes = graph.reach(&[root], Node::subschemas);
        let (mut shared, mut used) = (HashSet::new(), HashSet::new());
        for &id in &nodes {
            shared.extend(graph[id].all_of.iter().take(graph.notes(id).references));
            for inner in graph[id].subschemas() {
                if !used.insert(inner) {
                    shared.insert(inner);
                }
            }
        }
        let modal = graph.leading_to(&nodes, Node::subschemas, &|id| graph[id].implies_object);
        // Only a schema that is printed open has a `oneOf` that counts plainly.
        let asked = if closing.is_none() { &nodes[..] } else { &[] };
        let holders = asked.iter().copied().filter(|&id| graph[id].has_unevaluated()).collect_vec();
        let has_modal_branch = |id: NodeId| graph[id].any_of.iter().any(|it| modal.contains(it));
        let evaluating = graph.reach(&holders, Node::evaluators);
        let overcounting = graph.leading_to(&evaluating, Node::evaluators, &has_modal_branch);
        let (names, taken, queue) = Default::default();
        let (is_at_root, adjust) = (closing.is_some(), &|_, keywords| Json::Object(keywords));
        Self {
            graph,
            root,
            closing,
            shared,
            modal,
            overcounting,
            names,
            taken,
            queue,
            is_at_root,
            adjust,
        }
    }

    /// For schemas that go into a document with another root.
    pub fn for_parts(graph: &'g Graph, root: NodeId, closing: &'g Closing<'g>) -> Self {
        Self { is_at_root: false, ..Self::new(graph, root, Some(closing)) }
    }

    pub fn adjusted_by(self, adjust: &'g dyn Fn(NodeId, Vec<(String, Json)>) -> Json) -> Self {
        Self { adjust, ..self }
    }

    /// `schema`, with the definitions that have been referred to and then `more`.
    pub fn finish(mut self, mut schema: Json, more: Entries) -> Json {
        let mut definitions = self.definitions();
        definitions.extend(more);
        if let Json::Object(members) = &mut schema {
            put(members, "$defs", object(definitions));
        }
        schema
    }

    /// The definitions that have been referred to.
    pub fn definitions(&mut self) -> Vec<(String, Json)> {
        let mut definitions = Vec::new();
        while let Some(&(id, mode)) = self.queue.get(definitions.len()) {
            definitions.push((self.names[&(id, mode)].clone(), self.body(id, mode)));
        }
        definitions
    }

    /// A name for a definition that needs no escaping in a reference.
    pub fn new_name(&mut self, wanted: Option<&str>) -> String {
        let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
        let wanted = wanted.filter(|name| !name.is_empty()).unwrap_or("Shared");
        let base: String = wanted.chars().take(128).map(safe).collect();
        let mut name = base.clone();
        while self.taken.contains_key(&name) {
            let number = self.taken.entry(base.clone()).or_default();
            *number += 1;
            name = format!("{base}{number}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }

    fn reference(&mut self, id: NodeId, mode: Mode) -> Json {
        let mode = if self.modal.contains(&id) { mode } else { Mode::Strict };
        if id == self.root && mode == Mode::Strict && self.is_at_root {
            return "#".into();
        }
        definition(&self.name(id, mode))
    }

    /// The name of the definition of node `id`, which is then printed.
    pub fn name(&mut self, id: NodeId, mode: Mode) -> String {
        if !self.names.contains_key(&(id, mode)) {
            let is_root = id == self.root && self.closing.is_some() && !self.is_at_root;
            let wanted = if is_root { Some("Root") } else { self.graph.notes(id).name.as_deref() };
            let name = self.new_name(wanted);
            self.names.insert((id, mode), name);
            self.queue.push((id, mode));
        }
        self.names[&(id, mode)].clone()
    }

    /// `mode` is plain beneath `if`, `not` and `contains`.
    pub fn schema(&mut self, id: NodeId, mode: Mode) -> Json {
        if self.shared.contains(&id) {
            return Json::object([("$ref", self.reference(id, mode))]);
        }
        self.body(id, mode)
    }

    pub fn body(&mut self, id: NodeId, mode: Mode) -> Json {
        let (node, notes) = (&self.graph[id], self.graph.notes(id));
        let kinds = node.own_kinds(mode);
        if kinds == Kinds::NONE {
            return Json::Bool(false);
        }
        let mut members = Entries::new();
        let referred = node.all_of.first().filter(|_| notes.references > 0);
        put(&mut members, "$ref", referred.map(|&target| self.reference(target, mode)));
        let names = type_names(&kinds.names().collect_vec());
        put(&mut members, "type", (kinds != Kinds::ALL).then_some(names));
        members.push_all(notes.printable());
        match node.values.as_deref() {
            Some([only]) => put(&mut members, "const", Some(only.clone())),
            values => put(&mut members, "enum", values.map(|values| Json::Array(values.to_vec()))),
        }
        // Those that name keys are printed beside the other keywords that do.
        members.push_all(constraints(node, |it| {
            !matches!(it, Constraint::Required(_) | Constraint::DependentRequired(_))
        }));
        self.items(node, mode, &mut members);
        self.members(id, mode, &mut members);
        let mut all_of = self.list(&node.all_of[usize::from(referred.is_some())..], mode);
        // `oneOf` counts its matches plainly, and its one match must then pass strictly too.
        let counts_apart = self.closing.is_none()
            && mode == Mode::Strict
            && node.one_of.iter().any(|branch| self.modal.contains(branch));
        if counts_apart {
            all_of.push(Json::object([("anyOf", Json::Array(self.list(&node.one_of, mode)))]));
        }
        let is_hidden = counts_apart && node.one_of.iter().any(|it| self.overcounting.contains(it));
        if is_hidden {
            let counted = Json::Array(self.list(&node.one_of, Mode::Plain));
            all_of.push(evaluating_nothing(Json::object([("oneOf", counted)])));
        }
        put(&mut members, "allOf", array(all_of));
        put(&mut members, "anyOf", array(self.list(&node.any_of, mode)));
        if !is_hidden {
            let counting = if counts_apart { Mode::Plain } else { mode };
            put(&mut members, "oneOf", array(self.list(&node.one_of, counting)));
        }
        put(&mut members, "not", self.one(node.not, Mode::Plain));
        put(&mut members, "if", self.one(node.condition, Mode::Plain));
        put(&mut members, "then", self.one(node.then, mode));
        put(&mut members, "else", self.one(node.otherwise, mode));
        (self.adjust)(id, members)
    }

    fn items(&mut self, node: &Node, mode: Mode, members: &mut Entries) {
        put(members, "prefixItems", array(self.list(&node.prefix_items, mode)));
        put(members, "items", self.one(node.items, mode));
        put(members, "contains", self.one(node.contains, Mode::Plain));
        put(members, "unevaluatedItems", self.rest(node.unevaluated_items, mode));
    }

    fn members(&mut self, id: NodeId, mode: Mode, members: &mut Entries) {
        let node = &self.graph[id];
        let closed = self.closing.and_then(|closing| closing.of(id));
        let mut properties = self.named(&node.properties, mode);
        let undeclared = closed.map_or(&[][..], |closed| &closed.undeclared).iter();
        properties.push_all(undeclared.map(|key| (key.clone(), Json::Object(Vec::new()))));
        let is_alone = closed.is_some_and(|closed| closed.keyword == "additionalProperties");
        let is_shown = is_alone || !properties.is_empty();
        put(members, "properties", is_shown.then_some(Json::Object(properties)));
        members.push_all(constraints(node, |it| matches!(it, Constraint::Required(_))));
        let patterns = node.pattern_properties.iter();
        let patterns = patterns
            .map(|(pattern, inner)| (pattern.source().to_owned(), self.schema(*inner, mode)));
        put(members, "patternProperties", object(patterns.collect_vec()));
        put(members, "additionalProperties", self.rest(node.additional_properties, mode));
        put(members, "unevaluatedProperties", self.rest(node.unevaluated_properties, mode));
        members.extend(closed.map(|closed| (closed.keyword.to_owned(), Json::Bool(false))));
        put(members, "propertyNames", self.one(node.property_names, mode));
        members.push_all(constraints(node, |it| matches!(it, Constraint::DependentRequired(_))));
        put(members, "dependentSchemas", object(self.named(&node.dependent_schemas, mode)));
    }

    fn one(&mut self, id: Option<NodeId>, mode: Mode) -> Option<Json> {
        id.map(|id| self.schema(id, mode))
    }

    fn rest(&mut self, id: Option<NodeId>, mode: Mode) -> Option<Json> {
        self.one(id, mode)
            .map(|it| if it == Json::Object(Vec::new()) { Json::Bool(true) } else { it })
    }

    fn list(&mut self, nodes: &[NodeId], mode: Mode) -> Vec<Json> {
        nodes.iter().map(|&id| self.schema(id, mode)).collect_vec()
    }

    fn named(&mut self, entries: &[(String, NodeId)], mode: Mode) -> Entries {
        entries.iter().map(|(key, id)| (key.clone(), self.schema(*id, mode))).collect_vec()
    }
}

fn constraints(
    node: &Node,
    is_wanted: fn(&Constraint<'_>) -> bool,
) -> impl Iterator<Item = (String, Json)> {
    node.constraints().filter(is_wanted).map(|it| (it.keyword().to_owned(), it.value()))
}
