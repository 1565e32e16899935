//! Prints nodes keyword by keyword, and gives a definition to each that is referred to.

use std::collections::HashMap;

use super::closing::Closing;
use super::keywords::{Entries, array, definition, evaluating_nothing, object, put, type_of};
use crate::json::{Json, Kinds, Text};
use crate::schema::{Constraint, Graph, Mode, Node, NodeId, NodeSet};
use crate::slim::{Collect, PushAll};

pub struct Printer<'g> {
    pub graph: &'g Graph,
    pub root: NodeId,
    /// Without it, every object is printed open.
    closing: Option<&'g Closing<'g>>,
    /// The nodes that are printed once, as definitions.
    pub shared: NodeSet,
    /// The nodes that mean less where `properties` implies no type.
    modal: NodeSet,
    /// The nodes that leave less to an `unevaluated*` where `properties` implies no type.
    overcounting: NodeSet,
    names: HashMap<(NodeId, Mode), String>,
    taken: HashMap<String, usize>,
    queue: Vec<(NodeId, Mode)>,
    /// Whether `#` is the root. If not, the root is a definition like any other.
    is_at_root: bool,
    /// Makes each node's schema from its keywords.
    adjust: &'g dyn Fn(NodeId, Vec<(Text, Json)>) -> Json,
}

impl<'g> Printer<'g> {
    /// A `closing` must be that of `root`.
    pub fn new(graph: &'g Graph, root: NodeId, closing: Option<&'g Closing<'g>>) -> Self {
        let reached;
        let nodes = if let Some(closing) = closing {
            &closing.nodes
        } else {
            reached = graph.reach(&[root], Node::subschemas);
            &reached
        };
        let (mut shared, mut used) = (NodeSet::default(), NodeSet::default());
        for &id in nodes {
            for &target in graph[id].all_of.iter().take(graph.notes(id).references) {
                shared.insert(target);
            }
            for inner in graph[id].subschemas() {
                if !used.insert(inner) {
                    shared.insert(inner);
                }
            }
        }
        let modal = graph.leading_to(nodes, Node::subschemas, &|id| graph[id].implies_object);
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

    pub fn adjusted_by(self, adjust: &'g dyn Fn(NodeId, Vec<(Text, Json)>) -> Json) -> Self {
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
    pub fn definitions(&mut self) -> Vec<(Text, Json)> {
        let mut definitions = Vec::new();
        while let Some(&(id, mode)) = self.queue.get(definitions.len()) {
            definitions.push((Text::new(&self.names[&(id, mode)]), self.body(id, mode)));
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
        // Room for `type` and one more, and in an object for the three that go together.
        let room = if node.properties.is_empty() { 2 } else { 4 };
        let mut members = Entries::with_capacity(room + notes.annotations.len());
        let referred = node.all_of.first().filter(|_| notes.references > 0);
        put(&mut members, "$ref", referred.map(|&target| self.reference(target, mode)));
        put(&mut members, "type", (kinds != Kinds::ALL).then(|| type_of(kinds)));
        members.extend_from_slice(&notes.printable());
        match node.values.as_deref() {
            Some([only]) => put(&mut members, "const", Some(only.clone())),
            values => put(&mut members, "enum", values.map(|values| Json::Array(values.to_vec()))),
        }
        if node.is_bare() {
            return (self.adjust)(id, members);
        }
        // Those that name keys are printed beside the other keywords that do.
        for constraint in node.constraints() {
            if !matches!(constraint, Constraint::Required(_) | Constraint::DependentRequired(_)) {
                put(&mut members, constraint.keyword(), Some(constraint.value()));
            }
        }
        self.items(node, mode, &mut members);
        self.members(id, mode, &mut members);
        if node.applies_in_place() {
            self.in_place(node, usize::from(referred.is_some()), mode, &mut members);
        }
        (self.adjust)(id, members)
    }

    /// The first `skipped` of `all_of` have been printed.
    fn in_place(&mut self, node: &Node, skipped: usize, mode: Mode, members: &mut Entries) {
        let mut all_of = self.list(&node.all_of[skipped..], mode);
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
        put(members, "allOf", array(all_of));
        put(members, "anyOf", array(self.list(&node.any_of, mode)));
        if !is_hidden {
            let counting = if counts_apart { Mode::Plain } else { mode };
            put(members, "oneOf", array(self.list(&node.one_of, counting)));
        }
        put(members, "not", self.one(node.not, Mode::Plain));
        put(members, "if", self.one(node.condition, Mode::Plain));
        put(members, "then", self.one(node.then, mode));
        put(members, "else", self.one(node.otherwise, mode));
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
        let required = Constraint::Required(&node.required);
        put(members, "required", (!node.required.is_empty()).then(|| required.value()));
        let patterns = node.pattern_properties.iter();
        let patterns = patterns
            .map(|(pattern, inner)| (Text::new(pattern.source()), self.schema(*inner, mode)));
        put(members, "patternProperties", object(patterns.collect_vec()));
        put(members, "additionalProperties", self.rest(node.additional_properties, mode));
        put(members, "unevaluatedProperties", self.rest(node.unevaluated_properties, mode));
        members.push_all(closed.map(|closed| (closed.keyword.into(), Json::Bool(false))));
        put(members, "propertyNames", self.one(node.property_names, mode));
        let rules = &node.dependent_required;
        put(
            members,
            "dependentRequired",
            (!rules.is_empty()).then(|| Constraint::DependentRequired(rules).value()),
        );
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

    fn named(&mut self, entries: &[(Text, NodeId)], mode: Mode) -> Entries {
        let mut printed = Entries::with_capacity(entries.len());
        for (key, id) in entries {
            printed.push((key.clone(), self.schema(*id, mode)));
        }
        printed
    }
}
