//! Lowers the keywords that hold or refer to subschemas.

use std::collections::HashSet;

use super::assertions;
use super::draft::Draft;
use super::index::Located;
use super::keyword::Keyword;
use super::mistakes::is_vacuous;
use super::state::Lowerer;
use crate::json::{Json, Text};
use crate::schema::Field;
use crate::schema::{Node, NodeId, Notes, Problem, RareKeywords};
use crate::slim::Collect;

impl<'a> Lowerer<'a> {
    pub(super) fn lower_applicator(
        &mut self,
        keyword: Keyword<'a, '_>,
        node: &mut Node,
        notes: &mut Notes,
    ) -> Result<(), Problem> {
        let is_list = |name: &str| matches!(keyword.schema.get(name), Some(Json::Array(_)));
        let follows_a_prefix = is_list("prefixItems") && keyword.schema.get("items").is_none();
        match keyword.name {
            "$ref" | "$dynamicRef" | "$recursiveRef" => {
                node.all_of.insert(0, self.reference(keyword)?);
                notes.references += 1;
            }
            "allOf" => node.all_of.extend(self.list(keyword)?),
            "anyOf" => node.any_of = self.branches(keyword)?,
            "oneOf" => node.one_of = self.branches(keyword)?,
            "prefixItems" => node.prefix_items = self.list(keyword)?,
            "items" if is_list("items") => {
                if keyword.schema.draft == Draft::V2020 || is_list("prefixItems") {
                    return Err(keyword
                        .must_be("one schema in draft 2020-12")
                        .help("a list belongs under `prefixItems`"));
                }
                node.prefix_items = self.list(keyword)?;
            }
            "additionalItems" if !(is_list("items") || self.is_strict() && follows_a_prefix) => {
                let problem = "`additionalItems` is not enforced unless `items` is a list";
                let help = "after `prefixItems`, the rest is described by `items`";
                // After one schema for every item, there is no further item to refuse.
                let has_no_effect = is_vacuous(keyword)
                    || *keyword.site.json == Json::Bool(false)
                        && keyword.schema.get("items").is_some()
                        && !is_list("prefixItems");
                let problem = self.unenforced(!has_no_effect, &keyword.site.location, problem);
                return Err(problem.at_key().help(help));
            }
            "properties" => self.properties(keyword, node)?,
            "patternProperties" => {
                let mut sources = HashSet::new();
                for (source, site) in self.map(keyword)? {
                    match self.pattern(source, &site.location) {
                        Ok(pattern) if !sources.insert(pattern.source().to_owned()) => {
                            let message = "this pattern is given in two spellings";
                            return Err(Problem::error(&site.location, message)
                                .at_key()
                                .help("keep one"));
                        }
                        Ok(pattern) => node
                            .pattern_properties
                            .push((pattern, self.id(site, keyword.schema.scope))),
                        Err(problem) => self.report(keyword.schema.id, problem.at_key()),
                    }
                }
            }
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                self.dependencies(keyword, node)?;
                if keyword.schema.get("dependencies").is_some() {
                    self.separate_repeats(node, notes);
                }
            }
            name => {
                let schema = keyword.schema;
                let closes_reference = schema.draft <= Draft::V7
                    && schema.get("$ref").is_some()
                    && schema.get("unevaluatedProperties").is_none();
                let stands_for = match name {
                    "additionalItems" => "items",
                    // These drafts have no other way to close what a reference declares.
                    "additionalProperties" if closes_reference => "unevaluatedProperties",
                    _ => name,
                };
                let Some(Field::Schema(slot)) = node.field_mut(stands_for) else {
                    let message = format!("`{name}` cannot be enforced");
                    return Err(Problem::error(&keyword.site.location, message));
                };
                *slot = Some(self.id(keyword.site.clone(), keyword.schema.scope));
            }
        }
        Ok(())
    }

    fn reference(&mut self, keyword: Keyword<'a, '_>) -> Result<NodeId, Problem> {
        let reference = keyword.site.json.as_str().ok_or_else(|| keyword.must_be("a string"))?;
        let mut target = self.resolve(keyword.site, reference)?;
        if keyword.name != "$ref" {
            let name = reference.split_once('#').map_or("", |(_, fragment)| fragment);
            let anchor = |resource: usize| self.index.resources[resource].dynamic_anchors.get(name);
            // Only a target that is itself that dynamic anchor gives way to an outer one.
            let is_dynamic = anchor(target.site.resource)
                .is_some_and(|site| std::ptr::eq(site.json, target.site.json));
            let outermost = self.scopes[keyword.schema.scope].get(name).filter(|_| is_dynamic);
            if let Some(site) = outermost.and_then(|&resource| anchor(resource)) {
                target.site = site.clone();
            }
        }
        let id = self.id(target.site, keyword.schema.scope);
        let name = &mut self.graph.notes_mut(id).name;
        *name = name.take().or(target.name);
        Ok(id)
    }

    fn properties(&mut self, keyword: Keyword<'a, '_>, node: &mut Node) -> Result<(), Problem> {
        let properties = self.map(keyword)?;
        properties.iter().try_for_each(|(name, site)| refuse_misplaced_keyword(name, site))?;
        let flagged = properties
            .iter()
            .filter(|(_, site)| self.index.child(site.json, "required") == Some(&Json::Bool(true)));
        assertions::require(node, flagged.map(|(name, _)| (*name).clone()).collect_vec());
        node.properties = Vec::with_capacity(properties.len());
        for (name, site) in properties {
            node.properties.push((name.clone(), self.id(site, keyword.schema.scope)));
        }
        Ok(())
    }

    fn dependencies(&mut self, keyword: Keyword<'a, '_>, node: &mut Node) -> Result<(), Problem> {
        for (name, site) in self.map(keyword)? {
            let lists_names = match keyword.name {
                "dependencies" => site.json.as_array().is_some(),
                other => other == "dependentRequired",
            };
            if !lists_names {
                node.dependent_schemas.push((name.clone(), self.id(site, keyword.schema.scope)));
            } else if let Some(names) = assertions::names(site.json) {
                self.spend(site.json.size());
                node.dependent_required.push((name.clone(), names));
            } else {
                return Err(Problem::error(&site.location, "expected a list of property names"));
            }
        }
        Ok(())
    }

    /// `dependencies` and its successors may name one key each. A map cannot, so the second moves.
    fn separate_repeats(&mut self, node: &mut Node, notes: &Notes) {
        fn repeats<T>(entries: &mut Vec<(Text, T)>) -> Vec<(Text, T)> {
            let mut seen = HashSet::new();
            entries.extract_if(.., |(key, _)| !seen.insert(key.clone())).collect_vec()
        }
        let dependent_required = repeats(&mut node.dependent_required);
        let dependent_schemas = repeats(&mut node.dependent_schemas);
        let second = Node::from(RareKeywords {
            dependent_required,
            dependent_schemas,
            ..RareKeywords::NONE
        });
        if second != Node::default() {
            node.all_of.push(self.graph.add(second, Notes::at(&notes.location)));
        }
    }

    fn branches(&mut self, keyword: Keyword<'a, '_>) -> Result<Vec<NodeId>, Problem> {
        let branches = self.list(keyword)?;
        if branches.is_empty() {
            return Err(keyword
                .must_be("a list of at least one schema")
                .help("add a branch, or remove the keyword"));
        }
        Ok(branches)
    }

    fn list(&mut self, keyword: Keyword<'a, '_>) -> Result<Vec<NodeId>, Problem> {
        let items =
            keyword.site.json.as_array().ok_or_else(|| keyword.must_be("a list of schemas"))?;
        self.spend(16 * items.len());
        let id = |(at, item): (usize, _)| {
            self.id(self.index.step(keyword.site, &at.to_string(), item), keyword.schema.scope)
        };
        Ok(items.iter().enumerate().map(id).collect_vec())
    }

    fn map(&self, keyword: Keyword<'a, '_>) -> Result<Vec<(&'a Text, Located<'a>)>, Problem> {
        let members = match keyword.site.json {
            Json::Object(members) => members.as_slice(),
            // PHP and Lua write an empty map as an empty list.
            Json::Array(items) if items.is_empty() => &[],
            _ => return Err(keyword.must_be("an object that maps names to schemas")),
        };
        self.spend(members.iter().map(|(name, _)| name.len() + 16).sum());
        Ok(members
            .iter()
            .map(|(name, json)| (name, self.index.step(keyword.site, name, json)))
            .collect_vec())
    }
}

/// A whole schema pasted inside `properties` turns its keywords into parameters.
fn refuse_misplaced_keyword(name: &str, site: &Located<'_>) -> Result<(), Problem> {
    let is_misplaced = match site.json {
        Json::String(value) => name == "$schema" || (name == "type" && value == "object"),
        Json::Array(_) => name == "required",
        _ => false,
    };
    let message = format!("`{name}` is a keyword, but inside `properties` it declares a parameter");
    let help = "move it up one level, beside `properties`";
    if is_misplaced {
        Err(Problem::error(&site.location, message).at_key().help(help))
    } else {
        Ok(())
    }
}
