//! Lowers one schema object: every keyword is enforced, kept as an annotation, or reported.

use toolcast_runtime::__private::{Json, Kinds, Node, NodeId};

use super::draft::{Draft, STRUCTURAL, near_miss};
use super::graph::Notes;
use super::index::Site;
use super::{Lowerer, Scope, assertions};
use crate::Reading;
use crate::diagnostic::Problem;

/// One keyword that a schema uses.
pub(super) struct Keyword<'a, 's> {
    pub name: &'a str,
    /// Its value.
    pub site: Site<'a>,
    pub schema: &'a Json,
    pub draft: Draft,
    pub scope: &'s Scope<'a>,
}

impl Keyword<'_, '_> {
    pub fn must_be(&self, what: &str) -> Problem {
        Problem::error(&self.site.place, format!("`{}` must be {what}", self.name))
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn lower_schema(&mut self, id: NodeId, site: &Site<'a>, scope: &Scope<'a>) {
        let members = match site.json {
            Json::Object(members) => members,
            Json::Bool(true) => return,
            Json::Bool(false) => return self.graph.nodes[id as usize].kinds = Kinds::NONE,
            other => return self.problems.push(not_a_schema(site, other)),
        };
        let draft = self.index.resources[site.resource].draft;
        let (mut node, mut notes) = (Node::default(), Notes::at(site.place.clone()));
        for (name, value) in members {
            let keyword = Keyword {
                name,
                site: self.index.step(site, name, value),
                schema: site.json,
                draft,
                scope,
            };
            if let Err(problem) = self.lower_keyword(&keyword, &mut node, &mut notes) {
                self.problems.push(problem);
            }
        }
        let alone = !draft.ignores_siblings_in(site.json);
        let has =
            |keyword: &str| site.json.get(keyword).is_some_and(|value| !is_absent(keyword, value));
        if self.reading == Reading::Strict && alone {
            node.implies_object = has("properties") && !has("type");
            node.closes = !node.properties.is_empty();
        }
        self.drop_idle_keywords(&mut node, draft, site);
        if site.json.get("nullable") == Some(&Json::Bool(true)) {
            node = self.or_null(node, &mut notes);
        }
        notes.name = self.graph.notes[id as usize].name.take();
        (self.graph.nodes[id as usize], self.graph.notes[id as usize]) = (node, notes);
    }

    fn lower_keyword(
        &mut self,
        keyword: &Keyword<'a, '_>,
        node: &mut Node,
        notes: &mut Notes,
    ) -> Result<(), Problem> {
        let Keyword { name, site, draft, .. } = keyword;
        let ignored = |why: String| {
            Problem::warning(&site.place, format!("`{name}` is not enforced: {why}")).at_key()
        };
        if STRUCTURAL.contains(name) || is_absent(name, site.json) {
            return Ok(());
        }
        match draft.has(name) {
            None => {
                notes.annotations.push(((*name).to_owned(), site.json.clone()));
                let Some(meant) = near_miss(name) else { return Ok(()) };
                Err(Problem::warning(
                    &site.place,
                    format!("{name:?} is not a keyword, so it is not enforced"),
                )
                .at_key()
                .help(format!("did you mean `{meant}`?")))
            }
            Some(false) => Err(ignored(format!("{} does not have it", draft.name()))
                .help("name a draft that has it in `$schema`, or use this draft's form")),
            Some(true)
                if draft.ignores_siblings_in(keyword.schema)
                    && !["$ref", "nullable"].contains(name) =>
            {
                Err(ignored(format!("{} ignores everything beside `$ref`", draft.name()))
                    .help("move the `$ref` into an `allOf`"))
            }
            Some(true) if *name == "format" => {
                assertions::format(keyword, self.reading, node, notes)
            }
            Some(true) => {
                if !assertions::lower(keyword, node)? {
                    self.lower_applicator(keyword, node, notes)?;
                }
                Ok(())
            }
        }
    }

    /// Removes what has no effect without its partner keyword.
    fn drop_idle_keywords(&mut self, node: &mut Node, draft: Draft, site: &Site<'a>) {
        if node.condition.is_none()
            && (node.then.take().is_some() | node.otherwise.take().is_some())
        {
            let problem =
                Problem::warning(&site.place, "`then` and `else` are not enforced without an `if`");
            self.problems.push(problem.help("add the `if` that chooses between them"));
        }
        if node.contains.is_none() {
            (node.min_contains, node.max_contains) = (None, None);
        } else if draft == Draft::V2019 {
            // In this draft, `contains` does not count towards `unevaluatedItems`. Under `not`, nothing does.
            let (contains, min_contains, max_contains) =
                (node.contains.take(), node.min_contains.take(), node.max_contains.take());
            let mut hidden = Node { contains, min_contains, max_contains, ..Node::default() };
            for _ in 0..2 {
                hidden = Node {
                    not: Some(self.graph.add(hidden, Notes::at(site.place.clone()))),
                    ..Node::default()
                };
            }
            node.all_of.push(self.graph.add(hidden, Notes::at(site.place.clone())));
        }
    }

    /// OpenAPI's `nullable: true`: null passes, whatever else the schema says.
    fn or_null(&mut self, mut node: Node, notes: &mut Notes) -> Node {
        if !node.implies_object && super::graph::in_place(&node).is_empty() {
            node.kinds = node.kinds | Kinds::NULL;
            if let Some(values) =
                node.values.as_mut().filter(|values| !values.contains(&Json::Null))
            {
                values.push(Json::Null);
            }
            return node;
        }
        let references = std::mem::take(&mut notes.references);
        let value = self.graph.add(node, Notes { references, ..Notes::at(notes.place.clone()) });
        let null = self
            .graph
            .add(Node { kinds: Kinds::NULL, ..Node::default() }, Notes::at(notes.place.clone()));
        Node { any_of: vec![value, null], ..Node::default() }
    }
}

/// Go and Python write an absent keyword as null, and Go an absent type as the empty string.
fn is_absent(keyword: &str, value: &Json) -> bool {
    match keyword {
        "const" | "default" => false,
        "type" if value.as_str() == Some("") => true,
        _ => *value == Json::Null,
    }
}

fn not_a_schema(site: &Site<'_>, found: &Json) -> Problem {
    let help = match found {
        Json::String(name) if assertions::kinds_named(name).is_some() => {
            format!("write {{\"type\": {found}}}")
        }
        _ => "write an object such as {\"type\": \"string\"}, or {} to allow anything".to_owned(),
    };
    let kind = Kinds::of(found).names().next().unwrap_or("number");
    Problem::error(&site.place, format!("expected a schema, found a value of type {kind}"))
        .help(help)
}
