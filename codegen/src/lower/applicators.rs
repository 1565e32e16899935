//! Lowers the keywords that hold or refer to subschemas.

use toolcast_runtime::__private::{Json, Node, NodeId};

use super::draft::Draft;
use super::graph::Notes;
use super::index::Site;
use super::schema::Keyword;
use super::{Lowerer, assertions};
use crate::diagnostic::Problem;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn lower_applicator(
        &mut self,
        keyword: &Keyword<'a, '_>,
        node: &mut Node,
        notes: &mut Notes,
    ) -> Result<(), Problem> {
        let is_list = |name: &str| matches!(keyword.schema.get(name), Some(Json::Array(_)));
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
                if keyword.draft == Draft::V2020
                    || (keyword.draft == Draft::Unnamed && is_list("prefixItems"))
                {
                    return Err(keyword
                        .must_be("one schema in draft 2020-12")
                        .help("a list belongs under `prefixItems`"));
                }
                node.prefix_items = self.list(keyword)?;
            }
            "additionalItems" if !is_list("items") => {
                let problem = "`additionalItems` is not enforced unless `items` is a list";
                let help = "after `prefixItems`, the rest is described by `items`";
                return Err(Problem::warning(&keyword.site.place, problem).at_key().help(help));
            }
            "properties" => self.properties(keyword, node)?,
            "patternProperties" => {
                for (source, site) in self.map(keyword)? {
                    match assertions::pattern(source, &site.place) {
                        Ok(pattern) => {
                            node.pattern_properties.push((pattern, self.id(site, keyword.scope)))
                        }
                        Err(problem) => self.problems.push(problem.at_key()),
                    }
                }
            }
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                self.dependencies(keyword, node)?
            }
            name => {
                let slot = match name {
                    "items" | "additionalItems" => &mut node.items,
                    "contains" => &mut node.contains,
                    "unevaluatedItems" => &mut node.unevaluated_items,
                    "additionalProperties" => &mut node.additional_properties,
                    "propertyNames" => &mut node.property_names,
                    "unevaluatedProperties" => &mut node.unevaluated_properties,
                    "not" => &mut node.not,
                    "if" => &mut node.condition,
                    "then" => &mut node.then,
                    "else" => &mut node.otherwise,
                    _ => {
                        return Err(Problem::error(
                            &keyword.site.place,
                            format!("`{name}` cannot be enforced"),
                        ));
                    }
                };
                *slot = Some(self.id(keyword.site.clone(), keyword.scope));
            }
        }
        Ok(())
    }

    fn reference(&mut self, keyword: &Keyword<'a, '_>) -> Result<NodeId, Problem> {
        let reference = keyword.site.json.as_str().ok_or_else(|| keyword.must_be("a string"))?;
        let mut target = self.index.resolve(&keyword.site, reference)?;
        if keyword.name != "$ref" {
            let name = reference.split_once('#').map_or("", |(_, fragment)| fragment);
            let anchor = |resource: usize| {
                self.index.resources[resource]
                    .dynamic_anchors
                    .iter()
                    .find(|(anchor, _)| *anchor == name)
            };
            // Only a target that is itself that dynamic anchor gives way to an outer one.
            let is_dynamic = anchor(target.site.resource)
                .is_some_and(|(_, site)| std::ptr::eq(site.json, target.site.json));
            if let Some((_, outermost)) =
                keyword.scope.get(name).filter(|_| is_dynamic).and_then(|&outer| anchor(outer))
            {
                target.site = outermost.clone();
            }
        }
        let id = self.id(target.site, keyword.scope);
        let name = &mut self.graph.notes[id as usize].name;
        *name = name.take().or(target.name);
        Ok(id)
    }

    fn properties(&mut self, keyword: &Keyword<'a, '_>, node: &mut Node) -> Result<(), Problem> {
        let properties = self.map(keyword)?;
        if let Some(problem) =
            properties.iter().find_map(|(name, site)| misplaced_keyword(name, site))
        {
            return Err(problem);
        }
        let flagged = properties
            .iter()
            .filter(|(_, site)| site.json.get("required") == Some(&Json::Bool(true)));
        assertions::require(node, flagged.map(|(name, _)| (*name).to_owned()).collect());
        node.properties = properties
            .into_iter()
            .map(|(name, site)| (name.to_owned(), self.id(site, keyword.scope)))
            .collect();
        Ok(())
    }

    fn dependencies(&mut self, keyword: &Keyword<'a, '_>, node: &mut Node) -> Result<(), Problem> {
        for (name, site) in self.map(keyword)? {
            let lists_names = match keyword.name {
                "dependencies" => site.json.as_array().is_some(),
                other => other == "dependentRequired",
            };
            if !lists_names {
                node.dependent_schemas.push((name.to_owned(), self.id(site, keyword.scope)));
            } else if let Some(names) = assertions::names(site.json) {
                node.dependent_required.push((name.to_owned(), names));
            } else {
                self.problems
                    .push(Problem::error(&site.place, "expected a list of property names"));
            }
        }
        Ok(())
    }

    fn branches(&mut self, keyword: &Keyword<'a, '_>) -> Result<Vec<NodeId>, Problem> {
        let branches = self.list(keyword)?;
        if branches.is_empty() {
            return Err(keyword
                .must_be("a list of at least one schema")
                .help("add a branch, or remove the keyword"));
        }
        Ok(branches)
    }

    fn list(&mut self, keyword: &Keyword<'a, '_>) -> Result<Vec<NodeId>, Problem> {
        let items =
            keyword.site.json.as_array().ok_or_else(|| keyword.must_be("a list of schemas"))?;
        let index = self.index;
        let sites = items
            .iter()
            .enumerate()
            .map(|(at, item)| index.step(&keyword.site, &at.to_string(), item));
        Ok(sites.map(|site| self.id(site, keyword.scope)).collect())
    }

    fn map(&self, keyword: &Keyword<'a, '_>) -> Result<Vec<(&'a str, Site<'a>)>, Problem> {
        let members = match keyword.site.json {
            Json::Object(members) => members.as_slice(),
            // PHP and Lua write an empty map as an empty list.
            Json::Array(items) if items.is_empty() => &[],
            _ => return Err(keyword.must_be("an object that maps names to schemas")),
        };
        Ok(members
            .iter()
            .map(|(name, json)| (name.as_str(), self.index.step(&keyword.site, name, json)))
            .collect())
    }
}

/// A whole schema pasted inside `properties` turns its keywords into parameters.
fn misplaced_keyword(name: &str, site: &Site<'_>) -> Option<Problem> {
    let is_misplaced = match site.json {
        Json::String(value) => name == "$schema" || (name == "type" && value == "object"),
        Json::Array(_) => name == "required",
        _ => false,
    };
    let message = format!("`{name}` is a keyword, but inside `properties` it declares a parameter");
    is_misplaced.then(|| {
        Problem::error(&site.place, message)
            .at_key()
            .help("move it up one level, beside `properties`")
    })
}
