//! Lowers one schema object: every keyword is enforced, kept as an annotation, or reported.

use super::assertions;
use super::draft::Draft;
use super::index::Located;
use super::keyword::SchemaObject;
use super::state::{Lowerer, Scope};
use super::vocabulary::{self, KeywordInfo};
use crate::json::{Json, Kinds};
use crate::schema::{Node, NodeId, Notes, Problem, RareKeywords};

impl<'a> Lowerer<'a> {
    pub(super) fn lower_schema(&mut self, id: NodeId, site: &Located<'a>, scope: Scope) {
        let members = match site.json {
            Json::Object(members) => members,
            Json::Bool(true) => return,
            Json::Bool(false) => return self.graph.change(id, |node| node.kinds = Kinds::NONE),
            other => return self.report(id, not_a_schema(site, other)),
        };
        let draft = self.index.resources[site.resource].draft;
        let mut schema = SchemaObject { id, draft, scope, written: Vec::new() };
        let (mut node, mut notes) = (Node::default(), Notes::at(&site.location));
        let mut unknown = Vec::new();
        let is_only_a_reference = !self.is_strict() && draft.ignores_siblings_in(site.json);
        for (name, value) in members.iter().filter(|(name, value)| !is_absent(name, value)) {
            let site = self.index.step(site, name, value);
            self.spend(name.len() + 64);
            match self.keyword_named(name, value) {
                Some(keyword) => {
                    let outcome = self.admit(&mut schema, keyword, site, is_only_a_reference);
                    outcome.unwrap_or_else(|problem| self.report(id, problem));
                }
                None if vocabulary::is_structural(name, self.reading) => {}
                None => unknown.push((name, site)),
            }
        }
        for keyword in schema.each() {
            let outcome = self.lower_keyword(keyword, &mut node, &mut notes);
            outcome.unwrap_or_else(|problem| self.report(id, problem));
        }
        let has_union = !(node.any_of.is_empty() && node.one_of.is_empty());
        let mut discriminator = None;
        notes.annotations.reserve_exact(unknown.len());
        for (name, site) in unknown {
            if name == "discriminator" && has_union && self.is_strict() {
                discriminator = Some(site);
                continue;
            }
            self.spend(site.json.size());
            self.report_near_miss(&schema, node.kinds, name, &site);
            notes.annotations.push((name.clone(), site.json.clone()));
        }
        if self.is_strict() {
            node.implies_object =
                schema.get("properties").is_some() && schema.get("type").is_none();
            node.closes = !node.properties.is_empty();
            self.move_enum(&mut node, &notes);
        }
        self.report_other_types(&schema, &node);
        self.drop_unpaired_keywords(&mut node, &schema, &notes);
        let mut holder = id;
        if schema.is_set("nullable") {
            holder = self.allow_null(&mut node, &mut notes).unwrap_or(id);
        }
        self.discriminators.extend(discriminator.map(|site| (holder, site)));
        notes.name = self.graph.notes_mut(id).name.take();
        *self.graph.notes_mut(id) = notes;
        self.graph.change(id, |slot| *slot = node);
    }

    /// Adds a constraint to `schema`, if it counts there.
    fn admit(
        &self,
        schema: &mut SchemaObject<'a>,
        keyword: &'static KeywordInfo,
        site: Located<'a>,
        is_only_a_reference: bool,
    ) -> Result<(), Problem> {
        let (name, draft) = (keyword.name, schema.draft.name());
        let ignored = |why: String| {
            Problem::warning(&site.location, format!("`{name}` is not enforced: {why}")).at_key()
        };
        if !self.is_strict() && !keyword.is_in(schema.draft) {
            return Err(ignored(format!("{draft} does not have it"))
                .help("name a draft that has it in `$schema`, or use this draft's form"));
        }
        if is_only_a_reference && !["$ref", "nullable"].contains(&name) {
            return Err(ignored(format!("{draft} ignores everything beside `$ref`"))
                .help("move the `$ref` into an `allOf`"));
        }
        match schema.get(name) {
            None => schema.written.push((keyword, site)),
            Some(first) if first == site.json => {}
            Some(_) => {
                let message = format!("`{name}` is given in two spellings, which differ");
                return Err(Problem::error(&site.location, message).at_key().help("keep one"));
            }
        }
        Ok(())
    }

    /// Removes what has no effect without its partner keyword.
    fn drop_unpaired_keywords(
        &mut self,
        node: &mut Node,
        schema: &SchemaObject<'a>,
        notes: &Notes,
    ) {
        if node.rare.get().is_none() {
            return;
        }
        if schema.get("if").is_none()
            && (node.then.take().is_some() | node.otherwise.take().is_some())
        {
            let message = "`then` and `else` are not enforced without an `if`";
            let problem = self.unenforced(true, &notes.location, message);
            self.report(schema.id, problem.help("add the `if` that chooses between them"));
        }
        if node.contains.is_none() {
            let least = node.min_contains.take().filter(|&least| least > 0);
            if least.or(node.max_contains.take()).is_some() {
                let message = "`minContains` and `maxContains` are not enforced without `contains`";
                let problem = self.unenforced(true, &notes.location, message);
                self.report(
                    schema.id,
                    problem.help("add `contains`, or write `minItems` or `maxItems`"),
                );
            }
        } else if schema.draft == Draft::V2019 {
            // In this draft, `contains` does not count towards `unevaluatedItems`. Under `not`, nothing does.
            let (contains, min_contains, max_contains) =
                (node.contains.take(), node.min_contains.take(), node.max_contains.take());
            let mut add =
                |rare: RareKeywords| self.graph.add(rare.into(), Notes::at(&notes.location));
            let mut hidden =
                add(RareKeywords { contains, min_contains, max_contains, ..RareKeywords::NONE });
            for _ in 0..2 {
                hidden = add(RareKeywords { not: Some(hidden), ..RareKeywords::NONE });
            }
            node.all_of.push(hidden);
        }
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

fn not_a_schema(site: &Located<'_>, found: &Json) -> Problem {
    let help = match found {
        Json::String(name) if assertions::kinds_named(name).is_some() => {
            format!("write {{\"type\": {found}}}")
        }
        _ => "write an object such as {\"type\": \"string\"}, or {} to allow anything".to_owned(),
    };
    let kind = Kinds::of(found).names().next().unwrap_or("number");
    Problem::error(&site.location, format!("expected a schema, found a value of type {kind}"))
        .help(help)
}
