//! A schema in draft 2020-12 whose every reference is `#/$defs/NAME` and has a target.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::schema::{
    DEFS, Members, kinds_of_type, kinds_of_values, list, reference, references, subschemas_mut,
    values,
};
use crate::json::{Json, Kinds};

/// How far references and applicators are followed on one value.
pub(super) const MAX_CHAIN: usize = 64;

#[derive(Debug)]
pub(super) struct Document {
    pub(super) root: Json,
    definitions: HashMap<String, Target>,
    recursive: RefCell<HashMap<String, bool>>,
    kinds: RefCell<HashMap<String, Kinds>>,
}

#[derive(Debug)]
struct Target {
    schema: Json,
    references: Vec<String>,
}

impl Document {
    pub(super) fn new(printed: Json) -> Self {
        let (mut root, mut definitions) = match printed {
            Json::Object(members) => {
                let mut root = Members(members);
                let definitions = root.take_map("$defs");
                (root.into(), definitions)
            }
            flag => (flag, Members::default()),
        };
        let mut name = "Root".to_owned();
        while definitions.has(&name) {
            name.push('_');
        }
        let mut pending: Vec<&mut Json> =
            definitions.0.iter_mut().map(|(_, it)| it).chain([&mut root]).collect();
        let mut is_recursive = false;
        while let Some(schema) = pending.pop() {
            if let Json::Object(members) = schema
                && let Some((_, target)) =
                    members.iter_mut().find(|(key, it)| key == "$ref" && it.as_str() == Some("#"))
            {
                (*target, is_recursive) = (Json::String(format!("{DEFS}{name}")), true);
            }
            pending.extend(subschemas_mut(schema));
        }
        definitions.0.extend(is_recursive.then(|| (name, root.clone())));
        let target = |(name, schema): (String, Json)| {
            let references = references(&schema).into_iter().map(str::to_owned).collect();
            (name, Target { schema, references })
        };
        let definitions = definitions.0.into_iter().map(target).collect();
        Self { root, definitions, recursive: RefCell::default(), kinds: RefCell::default() }
    }

    pub(super) fn definition(&self, name: &str) -> &Json {
        self.definitions.get(name).map_or(&Json::Bool(true), |target| &target.schema)
    }

    pub(super) fn size(&self) -> usize {
        self.root.size() + self.definitions.values().map(|it| it.schema.size()).sum::<usize>()
    }

    fn referred_to_by(&self, name: &str) -> Vec<&str> {
        let references = self.definitions.get(name).map_or(&[][..], |it| &it.references);
        references.iter().map(String::as_str).collect()
    }

    /// `names`, and all that they lead to, in the order found.
    pub(super) fn reachable<'a>(&'a self, names: Vec<&'a str>) -> Vec<&'a str> {
        let (mut found, mut seen) = (names, HashSet::new());
        found.retain(|name| seen.insert(*name));
        let mut visited = 0;
        while let Some(&name) = found.get(visited) {
            found.extend(self.referred_to_by(name).into_iter().filter(|name| seen.insert(*name)));
            visited += 1;
        }
        found
    }

    pub(super) fn is_recursive(&self, name: &str) -> bool {
        let leads_back = || self.reachable(self.referred_to_by(name)).contains(&name);
        *self.recursive.borrow_mut().entry(name.to_owned()).or_insert_with(leads_back)
    }

    /// At least the JSON types that `schema` accepts.
    pub(super) fn kinds(&self, schema: &Json) -> Kinds {
        self.kinds_within(schema, MAX_CHAIN)
    }

    fn kinds_within(&self, schema: &Json, reach: usize) -> Kinds {
        let Some(reach) = reach.checked_sub(1) else { return Kinds::ALL };
        if *schema == Json::Bool(false) {
            return Kinds::NONE;
        }
        let inner = |schema| self.kinds_within(schema, reach);
        let mut kinds =
            kinds_of_type(schema.get("type")) & values(schema).map_or(Kinds::ALL, kinds_of_values);
        kinds = list(schema.get("allOf")).iter().map(inner).fold(kinds, |a, b| a & b);
        for branches in ["anyOf", "oneOf"].into_iter().filter_map(|key| schema.get(key)) {
            kinds = kinds & list(Some(branches)).iter().map(inner).fold(Kinds::NONE, |a, b| a | b);
        }
        let Some(name) = reference(schema) else { return kinds };
        if !self.kinds.borrow().contains_key(name) {
            // What a loop finds when it comes back here.
            self.kinds.borrow_mut().insert(name.to_owned(), Kinds::ALL);
            let found = inner(self.definition(name));
            self.kinds.borrow_mut().insert(name.to_owned(), found);
        }
        kinds & self.kinds.borrow()[name]
    }

    /// At least the values that `schema` accepts, if it or a schema that it stands for lists them.
    pub(super) fn values<'a>(&'a self, schema: &'a Json) -> Option<&'a [Json]> {
        let next = |schema: &&'a Json| match reference(schema) {
            Some(name) => Some(self.definition(name)),
            None => list(schema.get("allOf")).first(),
        };
        std::iter::successors(Some(schema), next).take(MAX_CHAIN).find_map(values)
    }
}
