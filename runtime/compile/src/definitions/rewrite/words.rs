//! Says in English what a provider cannot take as a keyword. Each phrase follows "must".

use std::collections::HashMap;

use super::keywords::Keywords;
use super::rewriter::Rewriter;
use crate::json::{Json, Kinds, Text};
use crate::schema::{Condition, Constraint, Mode, Node, NodeId, Phrase};
use crate::slim::{Collect, SmallSet};

/// Below this, nested clauses are harder to read than the JSON that they stand for.
const MAX_NESTING: usize = 3;

pub(super) const EXACTLY_ONE: &str = "match exactly one of the alternatives";
pub(super) const NO_OTHERS: &str = "have no other members";

/// The nodes that an object's definition shows for each of its members.
pub(super) type Shown<'g> = HashMap<&'g str, Vec<NodeId>>;

/// What is already known of the value that words are about.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    pub kinds: Kinds,
    /// For an object that shows the members of all its cases. References are then spelt out in place.
    pub shown: Option<&'s Shown<'s>>,
    mode: Mode,
    nesting: usize,
}

impl Scope<'_> {
    pub const TOP: Self = Self { kinds: Kinds::ALL, shown: None, mode: Mode::Strict, nesting: 0 };
    pub const PLAIN: Self = Self { mode: Mode::Plain, ..Self::TOP };

    /// For a member or an item.
    #[inline]
    fn child(self) -> Self {
        Self { mode: self.mode, nesting: self.nesting + 1, ..Self::TOP }
    }

    /// For `not`, `if` and `contains`.
    #[inline]
    fn test(self) -> Self {
        Self { mode: Mode::Plain, ..self.child() }
    }
}

impl Rewriter<'_> {
    /// One phrase for each constraint of node `id`.
    #[inline]
    pub fn phrases(&self, id: NodeId, scope: Scope<'_>) -> Vec<String> {
        let is_spelt_out = scope.shown.is_some();
        if self.is_nothing(&[id]) {
            return vec!["not be given".to_owned()];
        }
        // `describe` reports a spent budget.
        if self.is_anything(id) || self.spend(0).is_err() {
            return Vec::new();
        }
        if scope.nesting > MAX_NESTING || !is_spelt_out && self.quotes().shared.contains(&id) {
            return vec![self.quote(id, scope.mode)];
        }
        self.spend_on(&[id]).ok();
        let mut phrases = self.keyword_phrases(&self.graph[id], scope);
        let (node, closed) = (&self.graph[id], self.closing().of(id));
        let required = SmallSet::of(node.required.iter().map(Text::as_str));
        let free = node.properties.iter().filter(|(key, it)| self.goes_unsaid(key, *it, scope));
        let free = free.map(|(key, _)| key).chain(closed.iter().flat_map(|it| &it.undeclared));
        let free = free.filter(|key| !required.contains(&key.as_str())).cloned().collect_vec();
        let names = || Constraint::Required(&free).phrase(str::to_owned).rest;
        if !free.is_empty() && scope.mode == Mode::Strict {
            phrases.push(format!("optionally have {}", names()));
        }
        phrases.extend(closed.map(|_| NO_OTHERS.to_owned()));
        phrases
    }

    /// The same for `node`, which holds just some keywords of a node in the graph.
    #[inline]
    pub fn say(&self, node: &Node) -> Vec<String> {
        self.keyword_phrases(node, Scope::TOP)
    }

    #[inline]
    pub fn keyword_phrases(&self, node: &Node, scope: Scope<'_>) -> Vec<String> {
        let kinds = node.own_kinds(scope.mode);
        let mut phrases = match &node.values {
            Some(values) => Some(Phrase::listed(values).to_string()),
            None if scope.kinds.without(kinds) == Kinds::NONE => None,
            None => Some(format!("be of type {}", kinds.names().collect_vec().join(" or "))),
        }
        .collect_vec();
        // These are said with `properties` and `contains`.
        let is_own = |it: &Constraint<'_>| {
            !["required", "minContains", "maxContains"].contains(&it.keyword())
        };
        phrases.extend(constraint_phrases(node.constraints().filter(is_own)));
        self.array_phrases(node, scope, &mut phrases);
        self.object_phrases(node, scope, &mut phrases);
        self.in_place_phrases(node, scope, &mut phrases);
        phrases
    }

    /// Quotes node `id` as JSON, or by the name of its definition.
    #[inline]
    pub fn quote(&self, id: NodeId, mode: Mode) -> String {
        let schema = self.quotes().schema(id, mode);
        self.spend(schema.size()).ok();
        match schema.as_object() {
            Some([(key, Json::String(target))]) if key == "$ref" => {
                format!("match the schema {target}")
            }
            _ => format!("match the schema {schema}"),
        }
    }

    /// All of node `id` as one phrase, which can stand inside another.
    #[inline]
    fn clause(&self, id: NodeId, scope: Scope<'_>) -> String {
        match self.phrases(id, scope).as_slice() {
            [] => "be anything".to_owned(),
            [only] => only.clone(),
            several => format!("({})", several.join(" and ")),
        }
    }

    /// A branch or an outcome.
    #[inline]
    fn case(&self, id: NodeId, scope: Scope<'_>) -> String {
        let phrases = self.phrases(id, Scope { nesting: scope.nesting + 1, ..scope });
        if phrases.is_empty() { "be anything".to_owned() } else { phrases.join(", and ") }
    }

    /// Whether a property wants nothing beyond what the definition shows.
    #[inline]
    fn goes_unsaid(&self, key: &str, id: NodeId, scope: Scope<'_>) -> bool {
        let shown = scope.shown.and_then(|shown| shown.get(key)).map_or(&[][..], Vec::as_slice);
        let is_alike = |&other: &NodeId| self.spelling(&[other]) == self.spelling(&[id]);
        self.is_anything(id) || shown.contains(&id) || shown.iter().any(is_alike)
    }

    /// An `if`, to follow "when". Most test the values of members, and read best as just that.
    #[inline]
    fn condition(&self, id: NodeId, scope: Scope<'_>) -> String {
        let (graph, node) = (self.graph, &self.graph[id]);
        let test = |(key, id): &(Text, NodeId)| {
            let test = format!("`{key}` is {}", Phrase::listed(graph[*id].values.as_ref()?).rest);
            let absent = if node.required.contains(key) { "" } else { " or absent" };
            (graph[*id] == only(&graph[*id], &["enum"])).then(|| test + absent)
        };
        let untested = node.required.iter().filter(|key| graph.property(id, key).is_none());
        let given = untested.map(|key| Some(format!("`{key}` is given")));
        let tests: Option<Vec<_>> = node.properties.iter().map(test).chain(given).collect();
        let is_plain = *node == only(node, &["properties", "required", "impliesObject", "closes"]);
        match tests.filter(|tests| is_plain && !tests.is_empty()) {
            Some(tests) => tests.join(" and "),
            None => format!("the value would {}", self.clause(id, scope.test())),
        }
    }

    /// `have {what} ...` for a node that applies to some members or items, or `none` if it is false.
    #[inline]
    fn rest_phrase(
        &self,
        id: Option<NodeId>,
        what: &str,
        none: &str,
        scope: Scope<'_>,
    ) -> Option<String> {
        let id = id.filter(|&id| !self.is_anything(id))?;
        let each = || format!("have {what} {}", self.clause(id, scope.child()));
        Some(if self.is_nothing(&[id]) { none.to_owned() } else { each() })
    }

    #[inline]
    fn array_phrases(&self, node: &Node, scope: Scope<'_>, phrases: &mut Vec<String>) {
        for (number, &item) in (1..).zip(&node.prefix_items) {
            let (what, none) =
                (format!("item number {number}"), format!("have no item number {number}"));
            phrases.extend(self.rest_phrase(Some(item), &what, &none, scope));
        }
        let (each, none) = match node.prefix_items[..] {
            [] => ("each item", "have no items"),
            _ => ("each further item", "have no further items"),
        };
        phrases.extend(self.rest_phrase(node.items, each, none, scope));
        let (each, none) = ("any item that no rule covers", "have no item that no rule covers");
        phrases.extend(self.rest_phrase(node.unevaluated_items, each, none, scope));
        if let Some(wanted) = node.contains {
            let count = Phrase::count(node.min_contains.or(Some(1)), node.max_contains, "item");
            phrases.push(format!("{count} that would {}", self.clause(wanted, scope.test())));
        }
    }

    #[inline]
    fn object_phrases(&self, node: &Node, scope: Scope<'_>, phrases: &mut Vec<String>) {
        let mut unsaid = node.required.iter().map(Text::as_str).collect_set();
        for (key, id) in
            node.properties.iter().filter(|(key, id)| !self.goes_unsaid(key, *id, scope))
        {
            let aside = || match self.phrases(*id, scope.child()).as_slice() {
                [] => "(of any value)".to_owned(),
                phrases => format!("(which must {})", phrases.join(" and ")),
            };
            phrases.push(match (unsaid.remove(key.as_str()), self.graph[*id].values.as_deref()) {
                (false, _) if self.is_nothing(&[*id]) => format!("not have `{key}`"),
                (false, _) => format!("optionally have `{key}` {}", aside()),
                (true, Some([only])) => format!("have `{key}` set to {only}"),
                (true, _) => format!("have `{key}` {}", aside()),
            });
        }
        let present =
            node.required.iter().filter(|key| unsaid.contains(key.as_str())).cloned().collect_vec();
        phrases.extend(constraint_phrases(
            (!present.is_empty()).then_some(Constraint::Required(&present)),
        ));
        for (pattern, member) in &node.pattern_properties {
            let (pattern, clause) = (pattern.source(), self.clause(*member, scope.child()));
            phrases.push(format!("have any member whose name matches /{pattern}/ {clause}"));
        }
        for others in [node.additional_properties, node.unevaluated_properties] {
            phrases.extend(self.rest_phrase(others, "any other member", NO_OTHERS, scope));
        }
        let none = "have no members";
        phrases.extend(self.rest_phrase(node.property_names, "each member's name", none, scope));
    }

    #[inline]
    fn in_place_phrases(&self, node: &Node, scope: Scope<'_>, phrases: &mut Vec<String>) {
        let (mut any_of, mut one_of) = (Vec::new(), Vec::new());
        for edge in node.edges() {
            let id = edge.target;
            match edge.condition {
                Condition::Always => phrases.append(&mut self.phrases(id, scope)),
                Condition::AnyOf => any_of.push(id),
                Condition::OneOf => one_of.push(id),
                Condition::Not => phrases.push(format!("not {}", self.clause(id, scope.test()))),
                // It is said with its outcomes.
                Condition::If => {}
                Condition::Then(_) | Condition::Else(_) if self.is_anything(id) => {}
                Condition::Then(test) | Condition::Else(test) => {
                    let when =
                        if edge.condition == Condition::Then(test) { "when" } else { "unless" };
                    let case = self.case(id, scope);
                    phrases.push(format!("{case}, {when} {}", self.condition(test, scope)));
                }
                Condition::Has(key) => {
                    let clause = self.clause(id, Scope { nesting: scope.nesting + 1, ..scope });
                    phrases.push(format!("{clause} whenever `{key}` is given"));
                }
            }
        }
        for (amount, mut branches) in [("at least", any_of), ("exactly", one_of)] {
            branches.retain(|&id| self.graph.kinds(&[id]).overlaps(scope.kinds));
            let case = |(number, &id)| {
                format!("({number}) {}{}", self.label(id, scope), self.case(id, scope))
            };
            let cases = (1..).zip(&branches).map(case).collect_vec();
            let phrase = format!("fit {amount} one of these cases: {}", cases.join("; "));
            if !cases.is_empty() {
                phrases.push(if scope.nesting > 0 { format!("({phrase})") } else { phrase });
            }
        }
    }

    /// What a case of a flattened object is called, since the definition has no other place for that.
    #[inline]
    fn label(&self, id: NodeId, scope: Scope<'_>) -> String {
        let notes =
            scope.shown.map(|_| Keywords(self.annotations(&self.graph.conjuncts(&[id])).into()));
        let label =
            notes.as_ref().and_then(|it| it.get("description").or(it.get("title"))?.as_str());
        label.map(|label| format!("[{}] ", label.trim())).unwrap_or_default()
    }
}

/// A node with just these `keywords` of `node`.
#[inline]
pub(super) fn only(node: &Node, keywords: &[&str]) -> Node {
    let mut part = Node::default();
    keywords.iter().for_each(|keyword| part.copy_keyword(node, keyword));
    part
}

#[inline]
pub(super) fn constraint_phrases<'n>(
    constraints: impl IntoIterator<Item = Constraint<'n>>,
) -> Vec<String> {
    let phrases = Phrase::list(constraints, |source| format!("the regular expression /{source}/"));
    phrases.iter().map(Phrase::after_must).collect_vec()
}
