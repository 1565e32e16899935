//! What other systems write for a standard keyword, where it has one possible meaning.

use super::state::Lowerer;
use super::vocabulary::{KeywordInfo, PYDANTIC};
use crate::json::{Json, Kinds, Number};
use crate::schema::{Node, NodeId, Notes};
use crate::slim::Collect;

impl Lowerer<'_> {
    /// The constraint that a member of a schema stands for, if any.
    pub(super) fn keyword_named(&self, name: &str, value: &Json) -> Option<&'static KeywordInfo> {
        // Gemini writes references without the dollar, and its SDK writes snake case.
        let foreign = || match PYDANTIC.iter().find(|known| known.name == name) {
            Some(bound) => {
                let is_quoted = value.as_str().and_then(Number::parse).is_some();
                (is_quoted || value.as_number().is_some()).then_some(bound)
            }
            None if name == "ref" => value.as_str().and(KeywordInfo::named("$ref")),
            None => KeywordInfo::in_snake_case(name),
        };
        KeywordInfo::named(name).or_else(|| foreign().filter(|_| self.is_strict()))
    }

    /// Corrects an `enum` that no value of the type beside it could satisfy.
    pub(super) fn move_enum(&mut self, node: &mut Node, notes: &Notes) {
        let (kinds, is_tuple) = (node.kinds.without(Kinds::NULL), !node.prefix_items.is_empty());
        let Some(values) = &mut node.values else { return };
        if are_numbers(kinds) {
            unquote(values);
        } else if kinds == Kinds::ARRAY
            && !is_tuple
            && values.iter().all(|value| !matches!(value, Json::Array(_) | Json::Object(_)))
            && values.iter().any(|value| *value != Json::Null)
        {
            let (values, all_of) = (node.values.take(), node.items.into_iter().collect_vec());
            let items = Node { values, all_of, ..Node::default() };
            node.items = Some(self.graph.add(items, Notes::at(&notes.location)));
            self.moved_enums.extend(node.items);
        }
    }

    /// Runs once no chain loops, since the items' type may lie behind references.
    pub(super) fn unquote_moved_enums(&mut self) {
        for id in std::mem::take(&mut self.moved_enums) {
            if are_numbers(self.graph.kinds(&self.graph[id].all_of).without(Kinds::NULL)) {
                self.graph.change(id, |node| node.values.as_deref_mut().map(unquote));
            }
        }
    }

    /// OpenAPI's `nullable: true`: null passes, whatever else the schema says. Gives the node that
    /// holds the rest, if that has had to move.
    pub(super) fn allow_null(&mut self, node: &mut Node, notes: &mut Notes) -> Option<NodeId> {
        if !node.implies_object && !node.applies_in_place() {
            node.kinds = node.kinds | Kinds::NULL;
            if let Some(values) = node.values.as_mut().filter(|list| !list.contains(&Json::Null)) {
                values.push(Json::Null);
            }
            return None;
        }
        let (references, at) = (std::mem::take(&mut notes.references), Notes::at(&notes.location));
        let value = self.graph.add(std::mem::take(node), Notes { references, ..at.clone() });
        let null = self.graph.add(Node { kinds: Kinds::NULL, ..Node::default() }, at);
        node.any_of = vec![value, null];
        Some(value)
    }
}

fn are_numbers(kinds: Kinds) -> bool {
    kinds != Kinds::NONE && kinds.without(Kinds::NUMBER) == Kinds::NONE
}

/// Gemini takes only strings in an `enum`.
fn unquote(values: &mut [Json]) {
    for value in values {
        if let Some(number) = value.as_str().and_then(Number::parse) {
            *value = Json::Number(number);
        }
    }
}
