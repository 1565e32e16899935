//! Where every schema resource and anchor under the directory is.

use std::collections::HashMap;

use fluent_uri::{Iri, IriRef};
use toolcast_runtime::__private::Json;

use super::draft::Draft;
use crate::load::{Loaded, Place, SchemaSource};

pub(super) type ResourceId = usize;

/// A subschema, and the resource that its references are relative to.
#[derive(Debug, Clone)]
pub(super) struct Site<'a> {
    pub json: &'a Json,
    pub place: Place,
    pub resource: ResourceId,
}

/// A tool's schema, a file, or a subschema with an `$id`.
#[derive(Debug)]
pub(super) struct Resource<'a> {
    pub root: Site<'a>,
    pub uri: String,
    pub file_uri: String,
    pub draft: Draft,
    /// The outermost resource around this one.
    pub document: ResourceId,
    pub anchors: HashMap<&'a str, Site<'a>>,
    /// `$dynamicAnchor`s. `$recursiveAnchor` is the empty name.
    pub dynamic_anchors: Vec<(&'a str, Site<'a>)>,
}

#[derive(Debug, Default)]
pub(crate) struct Index<'a> {
    pub(super) resources: Vec<Resource<'a>>,
    pub(super) by_id: HashMap<String, Vec<ResourceId>>,
    pub(super) by_file: HashMap<String, ResourceId>,
    /// The schemas of tools, so that a pointer into a tool file finds their resource.
    pub(super) by_place: HashMap<Place, ResourceId>,
    by_address: HashMap<*const Json, ResourceId>,
}

/// Keywords that hold a schema or a list of them, and those that hold a map of them.
const HOLD_SCHEMAS: [&str; 16] = [
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "contentSchema",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];
const HOLD_MAPS: [&str; 6] =
    ["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"];

impl<'a> Index<'a> {
    pub fn new(loaded: &'a Loaded) -> Self {
        let mut index = Self::default();
        let file_uris: Vec<String> = loaded.files.iter().map(|file| file_uri(&file.path)).collect();
        for tool in &loaded.tools {
            for schema in std::iter::once(&tool.input).chain(&tool.output) {
                let document = index.add_document(schema, &file_uris[tool.file]);
                index.by_place.insert(schema.place.clone(), document);
            }
        }
        for (file, uri) in loaded.files.iter().zip(file_uris) {
            // A bare schema is both a file and a tool.
            let known = index.by_place.get(&file.root.place).copied();
            let document = known.unwrap_or_else(|| index.add_document(&file.root, &uri));
            index.by_file.insert(uri, document);
        }
        index
    }

    /// The root of a tool's input or output schema.
    pub(super) fn root(&self, schema: &SchemaSource) -> Site<'a> {
        self.resources[self.by_address[&std::ptr::from_ref(&schema.json)]].root.clone()
    }

    /// The value `json`, found at `step` under `parent`.
    pub(super) fn step(&self, parent: &Site<'a>, step: &str, json: &'a Json) -> Site<'a> {
        let resource = self.by_address.get(&std::ptr::from_ref(json)).copied();
        Site {
            json,
            place: parent.place.child(step),
            resource: resource.unwrap_or(parent.resource),
        }
    }

    fn add_document(&mut self, schema: &'a SchemaSource, file_uri: &str) -> ResourceId {
        let document = self.resources.len();
        let root = Site { json: &schema.json, place: schema.place.clone(), resource: document };
        self.by_address.insert(root.json, document);
        self.resources.push(Resource {
            root: root.clone(),
            uri: file_uri.to_owned(),
            file_uri: file_uri.to_owned(),
            draft: Draft::named_by(root.json).unwrap_or(Draft::Unnamed),
            document,
            anchors: HashMap::new(),
            dynamic_anchors: Vec::new(),
        });
        self.scan(root);
        document
    }

    fn scan(&mut self, mut site: Site<'a>) {
        let Some(members) = site.json.as_object() else { return };
        self.add_names(&mut site);
        for (keyword, value) in members {
            let holder = || self.step(&site, keyword, value);
            let children: Vec<Site<'a>> = match value {
                Json::Object(map) if HOLD_MAPS.contains(&keyword.as_str()) => {
                    let holder = holder();
                    map.iter().map(|(name, child)| self.step(&holder, name, child)).collect()
                }
                Json::Array(list) if HOLD_SCHEMAS.contains(&keyword.as_str()) => {
                    let holder = holder();
                    list.iter()
                        .enumerate()
                        .map(|(at, child)| self.step(&holder, &at.to_string(), child))
                        .collect()
                }
                Json::Object(_) if HOLD_SCHEMAS.contains(&keyword.as_str()) => vec![holder()],
                _ => continue,
            };
            children.into_iter().for_each(|child| self.scan(child));
        }
    }

    fn add_names(&mut self, site: &mut Site<'a>) {
        let json = site.json;
        let draft = self.resources[site.resource].draft;
        let text = |keyword: &str| json.get(keyword).and_then(Json::as_str);
        let mut anchors = vec![text("$anchor"), text("$dynamicAnchor")];
        let id = text(draft.id_keyword()).or_else(|| text(Draft::named_by(json)?.id_keyword()));
        // Jackson writes draft 4's keyword, and names no draft.
        let id = id.or(text("id").filter(|id| id.starts_with("urn:jsonschema:")));
        if let Some(id) = id.filter(|_| !draft.ignores_siblings_in(json)) {
            let (address, fragment) = id.split_once('#').unwrap_or((id, ""));
            if !address.is_empty() {
                self.add_id(site, address);
            }
            anchors.push(Some(fragment).filter(|name| !name.is_empty()));
        }
        let resource = &mut self.resources[site.resource];
        resource.anchors.extend(anchors.into_iter().flatten().map(|name| (name, site.clone())));
        let recursive = json.get("$recursiveAnchor") == Some(&Json::Bool(true))
            && std::ptr::eq(resource.root.json, json);
        if let Some(name) = text("$dynamicAnchor").or(recursive.then_some("")) {
            resource.dynamic_anchors.push((name, site.clone()));
        }
    }

    fn add_id(&mut self, site: &mut Site<'a>, address: &str) {
        let outer = &self.resources[site.resource];
        let Some(uri) = join(&outer.uri, address) else { return };
        if !std::ptr::eq(outer.root.json, site.json) {
            site.resource = self.resources.len();
            self.by_address.insert(site.json, site.resource);
            self.resources.push(Resource {
                root: site.clone(),
                uri: String::new(),
                file_uri: outer.file_uri.clone(),
                draft: Draft::named_by(site.json).unwrap_or(outer.draft),
                document: outer.document,
                anchors: HashMap::new(),
                dynamic_anchors: Vec::new(),
            });
        }
        self.resources[site.resource].uri.clone_from(&uri);
        self.by_id.entry(uri).or_default().push(site.resource);
    }
}

/// The directory has a name of its own, so that `..` cannot be mistaken for staying inside it.
pub(super) const DIRECTORY: &str = "file:///%20/";

fn file_uri(path: &str) -> String {
    let path = path.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
    join(DIRECTORY, &format!("./{path}")).unwrap_or(path)
}

/// `reference`, which has no fragment, as an absolute and normalised address.
pub(super) fn join(base: &str, reference: &str) -> Option<String> {
    // People write file names as they are.
    let escape = |letter: char| match letter {
        ' ' | '"' | '<' | '>' | '^' | '`' | '{' | '|' | '}' => {
            format!("%{:02X}", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    let reference: String = reference.chars().map(escape).collect();
    let joined =
        IriRef::parse(reference.as_str()).ok()?.resolve_against(&Iri::parse(base).ok()?).ok()?;
    Some(joined.normalize().into_string())
}
