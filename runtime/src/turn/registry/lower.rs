//! Turns a schema given at run time into the checker's table, under the strict reading.
//!
//! It reads the same normal form as the definitions do. Every keyword is enforced, an annotation,
//! or an error.

use std::collections::HashMap;

use serde_json::{Map, Value};

use crate::definitions::normalised;
use crate::format::Format;
use crate::json::{Json, Number, Numeral};
use crate::model::to_value;
use crate::pattern::Pattern;
use crate::rules::{Kinds, Node, NodeId, Rules};

/// The node that says that the arguments are a closed object.
pub(super) const ROOT: NodeId = 0;

/// The checker recurses along a chain of schemas that apply to one value.
const MAX_CHAIN: usize = 64;

type Lowered<T> = Result<T, String>;

pub(in crate::turn) fn lower(schema: &Value) -> Lowered<Rules> {
    let normal = normalised(&schema.to_string()).map_err(|it| format!("in its schema, {it}"))?;
    let document = &to_value(normal);
    let mut table = Table { document, ids: HashMap::new(), found: Vec::new() };
    let all_of = vec![table.id(String::new(), document)];
    let mut nodes = vec![Node { kinds: Kinds::OBJECT, closes: true, all_of, ..Node::default() }];
    while let Some((pointer, schema)) = table.found.get(nodes.len() - 1).cloned() {
        nodes.push(table.node(&pointer, schema)?);
    }
    refuse_loops(&nodes)?;
    Ok(Rules::from_nodes(nodes))
}

struct Table<'a> {
    document: &'a Value,
    ids: HashMap<String, NodeId>,
    /// Each subschema and its pointer; the first has id 1.
    found: Vec<(String, &'a Value)>,
}

impl<'a> Table<'a> {
    fn id(&mut self, pointer: String, schema: &'a Value) -> NodeId {
        let next = self.ids.len() as NodeId + 1;
        *self.ids.entry(pointer).or_insert_with_key(|pointer| {
            self.found.push((pointer.clone(), schema));
            next
        })
    }

    fn node(&mut self, pointer: &str, schema: &'a Value) -> Lowered<Node> {
        let mut node = Node::default();
        match schema {
            Value::Bool(true) => {}
            Value::Bool(false) => node.kinds = Kinds::NONE,
            Value::Object(members) => {
                for (keyword, value) in members {
                    let at = child(pointer, keyword);
                    assertion(&mut node, keyword, value)
                        .and_then(|()| self.applicator(&mut node, &at, keyword, value))
                        .map_err(|problem| format!("`{at}` in its schema {problem}"))?;
                }
                node.closes = !node.properties.is_empty();
                node.implies_object =
                    members.contains_key("properties") && !members.contains_key("type");
            }
            _ => return Err(format!("`{pointer}` in its schema must be an object or a boolean")),
        }
        Ok(node)
    }

    /// Reads a keyword that holds schemas, which stands at `at`.
    fn applicator(
        &mut self,
        node: &mut Node,
        at: &str,
        keyword: &str,
        value: &'a Value,
    ) -> Lowered<()> {
        let mut one = || Some(self.id(at.into(), value));
        match keyword {
            "items" => node.items = one(),
            "contains" => node.contains = one(),
            "unevaluatedItems" => node.unevaluated_items = one(),
            "additionalProperties" => node.additional_properties = one(),
            "propertyNames" => node.property_names = one(),
            "unevaluatedProperties" => node.unevaluated_properties = one(),
            "not" => node.not = one(),
            "if" => node.condition = one(),
            "then" => node.then = one(),
            "else" => node.otherwise = one(),
            "prefixItems" => node.prefix_items = self.list(at, value)?,
            "allOf" => node.all_of.append(&mut self.list(at, value)?),
            "anyOf" => node.any_of = self.list(at, value)?,
            "oneOf" => node.one_of = self.list(at, value)?,
            "properties" => node.properties = self.named(at, value)?,
            "dependentSchemas" => node.dependent_schemas = self.named(at, value)?,
            "patternProperties" => {
                for (source, id) in self.named(at, value)? {
                    node.pattern_properties.push((pattern(&source)?, id));
                }
            }
            "$ref" => {
                let pointer = text(value)?.strip_prefix('#');
                let found = pointer.and_then(|at| Some((at, self.document.pointer(at)?)));
                let (pointer, target) = found.ok_or("must be a JSON pointer into this schema")?;
                node.all_of.push(self.id(pointer.into(), target));
            }
            _ => {}
        }
        Ok(())
    }

    fn list(&mut self, at: &str, value: &'a Value) -> Lowered<Vec<NodeId>> {
        let schemas = value.as_array().filter(|schemas| !schemas.is_empty());
        let schemas = schemas.ok_or("must be an array of at least one schema")?.iter().enumerate();
        Ok(schemas.map(|(index, schema)| self.id(format!("{at}/{index}"), schema)).collect())
    }

    fn named(&mut self, at: &str, value: &'a Value) -> Lowered<Vec<(String, NodeId)>> {
        let schemas = members(value)?.iter();
        Ok(schemas.map(|(name, schema)| (name.clone(), self.id(child(at, name), schema))).collect())
    }
}

/// Reads a keyword that holds no schema.
fn assertion(node: &mut Node, keyword: &str, value: &Value) -> Lowered<()> {
    let count = || value.as_u64().map(Some).ok_or("must be a whole number, 0 or more");
    let number = || Number::parse(&value.to_string()).map(Some).ok_or("must be a number");
    match keyword {
        "type" => node.kinds = kinds(value)?,
        "enum" => allow_only(node, value.as_array().ok_or("must be an array")?)?,
        "const" => allow_only(node, std::slice::from_ref(value))?,
        "minimum" => node.minimum = number()?,
        "maximum" => node.maximum = number()?,
        "exclusiveMinimum" => node.exclusive_minimum = number()?,
        "exclusiveMaximum" => node.exclusive_maximum = number()?,
        "multipleOf" => {
            let usable = |step: &Number| {
                let step = step.numeral();
                step.to_f64() > 0.0 && step.significant_digits() <= Numeral::MAX_STEP_DIGITS
            };
            node.multiple_of = Some(number()?.filter(usable).ok_or("must be more than 0")?);
        }
        "minLength" => node.min_length = count()?,
        "maxLength" => node.max_length = count()?,
        "pattern" => node.pattern = Some(pattern(text(value)?)?),
        "format" => node.format = Format::from_name(text(value)?),
        "minItems" => node.min_items = count()?,
        "maxItems" => node.max_items = count()?,
        "uniqueItems" => node.unique_items = value.as_bool().ok_or("must be a boolean")?,
        "minContains" => node.min_contains = count()?,
        "maxContains" => node.max_contains = count()?,
        "minProperties" => node.min_properties = count()?,
        "maxProperties" => node.max_properties = count()?,
        "required" => node.required = names(value)?,
        "dependentRequired" => {
            for (name, needed) in members(value)? {
                node.dependent_required.push((name.clone(), names(needed)?));
            }
        }
        _ => {}
    }
    Ok(())
}

fn kinds(value: &Value) -> Lowered<Kinds> {
    let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    names.iter().try_fold(Kinds::NONE, |all, name| {
        let known = Kinds::NAMED.into_iter().find(|(known, _)| name == known);
        Ok(all | known.ok_or_else(|| format!("has the unknown type {name}"))?.1)
    })
}

/// `enum` and `const` may both be present, and then both apply.
fn allow_only(node: &mut Node, values: &[Value]) -> Lowered<()> {
    let values = values.iter().map(|value| Json::parse(&value.to_string()));
    let mut values = values.collect::<Result<Vec<_>, _>>().map_err(|_| "is nested too deeply")?;
    if let Some(earlier) = &node.values {
        values.retain(|value| earlier.iter().any(|other| value.same_value(other)));
    }
    node.values = Some(values);
    Ok(())
}

fn pattern(source: &str) -> Lowered<Pattern> {
    Pattern::compile(source).map_err(|problem| format!("has a bad pattern: {problem}"))
}

fn text(value: &Value) -> Lowered<&str> {
    Ok(value.as_str().ok_or("must be a string")?)
}

fn members(value: &Value) -> Lowered<&Map<String, Value>> {
    Ok(value.as_object().ok_or("must be an object")?)
}

fn names(value: &Value) -> Lowered<Vec<String>> {
    let mut names: Vec<String> =
        serde::Deserialize::deserialize(value).map_err(|_| "must be an array of strings")?;
    names.sort();
    names.dedup();
    Ok(names)
}

fn child(pointer: &str, step: &str) -> String {
    format!("{pointer}/{}", step.replace('~', "~0").replace('/', "~1"))
}

/// Walks all chains of in-place applicators a step at a time. A loop never runs out.
fn refuse_loops(nodes: &[Node]) -> Lowered<()> {
    let mut reached: Vec<_> = (ROOT..).take(nodes.len()).collect();
    for _ in 0..MAX_CHAIN {
        reached = reached.iter().flat_map(|&id| in_place(&nodes[id as usize])).collect();
        reached.sort_unstable();
        reached.dedup();
        if reached.is_empty() {
            return Ok(());
        }
    }
    Err(format!("its schema applies to one value in a loop, or over {MAX_CHAIN} levels deep"))
}

fn in_place(node: &Node) -> impl Iterator<Item = NodeId> {
    let lists = [&node.all_of, &node.any_of, &node.one_of].into_iter().flatten().copied();
    let single = [node.not, node.condition, node.then, node.otherwise].into_iter().flatten();
    lists.chain(single).chain(node.dependent_schemas.iter().map(|&(_, id)| id))
}
