//! Where every schema resource, anchor and definition in the documents is.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ptr;

use super::draft::Draft;
use super::uri;
use super::vocabulary::{self, DEFINITIONS, Takes};
use crate::json::{Json, Text, pointer_steps};
use crate::schema::{IdMap, Location};
use crate::slim::{Collect, PushAll};

/// A file, or a tool's schema within one.
#[derive(Debug, Clone, Copy)]
pub struct Document<'a> {
    pub json: &'a Json,
    /// The file's path, which references are relative to.
    pub file: &'a str,
    /// Where in the file it stands. A reference to that place finds the first document given for it.
    pub pointer: &'a str,
}

pub(super) type ResourceId = usize;

/// A value in a document, with its location and the resource that its references are relative to.
#[derive(Debug, Clone)]
pub(super) struct Located<'a> {
    pub json: &'a Json,
    pub location: Location,
    pub resource: ResourceId,
}

impl<'a> Located<'a> {
    fn child(&self, step: &str, json: &'a Json) -> Self {
        Self { json, location: self.location.child(step), resource: self.resource }
    }
}

/// A document, or a subschema with an `$id`.
#[derive(Debug)]
pub(super) struct Resource<'a> {
    pub root: Located<'a>,
    pub uri: String,
    pub draft: Draft,
    pub anchors: HashMap<&'a str, Located<'a>>,
    /// `$dynamicAnchor`s. `$recursiveAnchor` is the empty name.
    pub dynamic_anchors: HashMap<&'a str, Located<'a>>,
}

/// An entry of `$defs`, and the schema that has it.
#[derive(Debug)]
pub(super) struct Definition<'a> {
    pub site: Located<'a>,
    pub owner: Location,
}

/// The first resources are the documents, in their order.
#[derive(Debug, Default)]
pub(super) struct Index<'a> {
    pub resources: Vec<Resource<'a>>,
    /// The address of each document's file.
    pub files: Vec<String>,
    pub by_id: HashMap<String, Vec<ResourceId>>,
    pub by_file: HashMap<String, ResourceId>,
    /// By document and name.
    pub definitions: Vec<HashMap<&'a str, Vec<Definition<'a>>>>,
    /// About how many bytes the documents have.
    pub size: usize,
    /// The values that are the root of a resource, or that a document stands in for.
    by_address: IdMap<usize, ResourceId>,
    members: RefCell<HashMap<*const Json, HashMap<&'a str, usize>>>,
}

fn address(json: &Json) -> usize {
    ptr::from_ref(json).addr()
}

impl<'a> Index<'a> {
    pub fn new(documents: &[Document<'a>]) -> Self {
        let mut index = Self::default();
        for (resource, document) in documents.iter().enumerate() {
            let (json, uri) = (document.json, uri::of_file(document.file));
            let root = Located { json, location: Location::root(resource), resource };
            index.add_resource(root, uri.clone(), Draft::Unnamed);
            if document.pointer.is_empty() {
                index.by_file.entry(uri.clone()).or_insert(resource);
            }
            index.files.push(uri);
            index.definitions.push(HashMap::new());
            index.size += json.size();
        }
        for (resource, document) in documents.iter().enumerate() {
            index.scan(index.root(resource));
            let file = index.by_file.get(&index.files[resource]).map(|&file| documents[file].json);
            let original = file.zip(pointer_steps(document.pointer)).and_then(|(file, steps)| {
                steps.iter().try_fold(file, |json, step| index.child(json, step))
            });
            if let Some(original) = original {
                index.by_address.entry(address(original)).or_insert(resource);
            }
        }
        index
    }

    pub fn root(&self, resource: ResourceId) -> Located<'a> {
        self.resources[resource].root.clone()
    }

    /// The value `json`, found at `step` under `parent`.
    pub fn step(&self, parent: &Located<'a>, step: &str, json: &'a Json) -> Located<'a> {
        self.relocated(parent.child(step, json))
    }

    /// A member or an item, in constant time once a large object has been seen.
    pub fn child(&self, json: &'a Json, step: &str) -> Option<&'a Json> {
        match json {
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            Json::Object(members) if members.len() > 16 => {
                let by_key = || {
                    members
                        .iter()
                        .enumerate()
                        .map(|(at, (key, _))| (key.as_str(), at))
                        .collect_map()
                };
                let at = *self.members.borrow_mut().entry(json).or_insert_with(by_key).get(step)?;
                Some(&members[at].1)
            }
            other => other.get(step),
        }
    }

    fn add_resource(&mut self, root: Located<'a>, uri: String, outer: Draft) {
        self.by_address.insert(address(root.json), root.resource);
        let draft = Draft::named_by(root.json).unwrap_or(outer);
        let (anchors, dynamic_anchors) = Default::default();
        self.resources.push(Resource { root, uri, draft, anchors, dynamic_anchors });
    }

    fn scan(&mut self, root: Located<'a>) {
        let mut pending = vec![root];
        while let Some(mut site) = pending.pop() {
            let Some(members) = site.json.as_object() else { continue };
            self.add_names(&mut site);
            let first = pending.len();
            for (keyword, value) in members {
                let holder = || site.child(keyword, value);
                let is_nested = matches!(value, Json::Object(_) | Json::Array(_));
                match (value, is_nested.then(|| vocabulary::takes(keyword)).flatten()) {
                    (Json::Object(map), Some(Takes::SchemaMap)) => {
                        let holder = holder();
                        for (name, child) in map {
                            let child = holder.child(name, child);
                            if DEFINITIONS.contains(&keyword.as_str()) {
                                let entry = Definition {
                                    site: child.clone(),
                                    owner: site.location.clone(),
                                };
                                let named = &mut self.definitions[site.location.document()];
                                named.entry(name).or_default().push(entry);
                            }
                            pending.push(child);
                        }
                    }
                    (Json::Array(list), Some(Takes::Schema | Takes::Schemas)) => {
                        let holder = holder();
                        let objects =
                            list.iter().enumerate().filter(|(_, it)| it.as_object().is_some());
                        pending.push_all(objects.map(|(at, it)| holder.child(&at.to_string(), it)));
                    }
                    (_, Some(Takes::Schema | Takes::Schemas)) => pending.push(holder()),
                    _ => {}
                }
            }
            pending[first..].reverse();
        }
    }

    /// `site`, unless its value has turned out to be a resource of its own.
    pub fn relocated(&self, site: Located<'a>) -> Located<'a> {
        self.by_address.get(&address(site.json)).map_or(site, |&it| self.root(it))
    }

    fn add_names(&mut self, site: &mut Located<'a>) {
        let json = site.json;
        let is_name = |(key, _): &(Text, Json)| key.starts_with('$') || key == "id";
        if !json.as_object().unwrap_or_default().iter().any(is_name) {
            return;
        }
        let draft = self.resources[site.resource].draft;
        let text = |keyword: &str| json.get(keyword).and_then(Json::as_str);
        let mut anchors = [text("$anchor"), text("$dynamicAnchor"), None];
        let id = text(draft.id_keyword()).or_else(|| text(Draft::named_by(json)?.id_keyword()));
        // Jackson writes draft 4's keyword, and names no draft.
        let id = id.or(text("id").filter(|id| id.starts_with("urn:jsonschema:")));
        if let Some(id) = id.filter(|_| !draft.ignores_siblings_in(json)) {
            let (address, fragment) = id.split_once('#').unwrap_or((id, ""));
            if !address.is_empty() {
                self.add_id(site, address);
            }
            anchors[2] = Some(fragment).filter(|name| !name.is_empty());
        }
        let resource = &mut self.resources[site.resource];
        for name in anchors.into_iter().flatten() {
            resource.anchors.insert(name, site.clone());
        }
        let recursive = json.get("$recursiveAnchor") == Some(&Json::Bool(true))
            && ptr::eq(resource.root.json, json);
        if let Some(name) = text("$dynamicAnchor").or(recursive.then_some("")) {
            resource.dynamic_anchors.entry(name).or_insert_with(|| site.clone());
        }
    }

    /// An `$id` that is no address still starts a resource, which nothing can name.
    fn add_id(&mut self, site: &mut Located<'a>, address: &str) {
        let outer = &self.resources[site.resource];
        let uri = uri::join(&outer.uri, address);
        if !ptr::eq(outer.root.json, site.json) {
            site.resource = self.resources.len();
            self.add_resource(site.clone(), String::new(), outer.draft);
        }
        if let Some(uri) = uri {
            self.resources[site.resource].uri.clone_from(&uri);
            self.by_id.entry(uri).or_default().push(site.resource);
        }
    }
}
