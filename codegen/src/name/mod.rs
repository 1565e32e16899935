//! Naming: picks every identifier in the generated code.
//!
//! A type is named after its definition, or else after the path to it, and lives in its tool's
//! module. So adding a tool, a property or an enum value renames nothing unless two names clash.

mod clash;
mod type_hash;

use std::cell::LazyCell;
use std::collections::HashMap;

use proc_macro2::Ident;
use toolcast_core::json::Json;
use toolcast_core::schema::{Graph, NodeId};
use toolcast_core::slim::{Collect, PushAll};

use self::clash::{assign_names, candidates, hash, hash_suffix, respellings, spellings};
use self::type_hash::{TypeHashes, canonical};
use crate::diagnostic::{Problem, misspelt};
use crate::ident::{Case, ident, joined};
use crate::lowering::Roots;
use crate::settings::ForType;
use crate::shape::Shapes;
use crate::shape::types::{Content, Form, Type, TypeId, Union, Variant};
use crate::source::ToolSource;

/// The private module that holds `Tool`, `Call` and the handler traits.
pub(crate) const TOOLSET_MODULE: &str = "generated_toolset";
/// The private module that holds the types which tools share.
pub(crate) const SHARED_MODULE: &str = "generated_types";
/// Module names that would hide something that generated code or its users need.
const RESERVED_MODULES: [&str; 9] = [
    "alloc",
    "core",
    "rt",
    "serde",
    "serde_json",
    "std",
    "toolcast_runtime",
    TOOLSET_MODULE,
    SHARED_MODULE,
];
/// The roots, and the statics that a tuple struct's constructor would clash with.
const RESERVED_TYPES: [&str; 10] =
    ["Args", "Output", "RULES", "ALL_RULES", "SPEC", "KEYS", "WORDS", "TAG", "PATTERN", "PATTERNS"];
/// A type of such a name would hide the prelude's from whoever imports the module's items.
const PRELUDE: [&str; 9] =
    ["Box", "Err", "None", "Ok", "Option", "Result", "Some", "String", "Vec"];

#[derive(Debug)]
pub(crate) struct ToolName {
    /// Also the name of the handler's method.
    pub module: Ident,
    pub variant: Ident,
}

#[derive(Debug)]
pub(crate) struct TypeName {
    pub ident: Ident,
    /// Its fields, then the map of extra members if it has one; or its variants.
    pub members: Vec<Ident>,
}

pub(crate) type TypeNames = HashMap<TypeId, TypeName>;

/// One tool's types, and what hash suffixes are made from. Only a clash needs the hashes.
struct Namer<'n> {
    shapes: &'n Shapes,
    type_hash: &'n dyn Fn(&Type) -> u64,
    /// The last candidate. Things that get this far are numbered by position, so their name must not
    /// outlive an edit that could move them.
    last_resort: &'n dyn Fn(&str) -> String,
}

/// A hash of the tool's schemas and of all that they refer to, which depends on the order of
/// their branches.
fn schema_hash(tool: &ToolSource, graph: &Graph, roots: &[NodeId]) -> u32 {
    let mut text = canonical(&tool.input.json);
    text.extend(tool.output.as_ref().map(|it| canonical(&it.json)));
    let own = roots.iter().map(|&id| graph.notes(id).location.document()).collect_vec();
    // An extract's ids depend on no other tool.
    let (part, _) = graph.extract(roots);
    for id in part.ids().filter(|&id| !own.contains(&part.notes(id).location.document())) {
        let notes = Json::Object(part.notes(id).annotations.clone());
        let links = format!("{:?}", part[id].subschemas());
        text.extend([part[id].without_links(), links, canonical(&notes)]);
    }
    hash(&text)
}

/// `renames` pairs a tool's name with the text to make its identifiers from.
pub(crate) fn name_tools(
    tools: &[ToolSource],
    renames: &[(String, String)],
    problems: &mut Vec<Problem>,
) -> Vec<ToolName> {
    let renamed = |tool: &ToolSource| {
        renames.iter().rev().find(|(name, _)| *name == tool.name).map(|(_, to)| to.as_str())
    };
    let case = Case::Snake("tool");
    let text = |tool| {
        let text = renamed(tool).unwrap_or(&tool.name);
        let is_reserved = RESERVED_MODULES.contains(&case.apply(text, false).as_str());
        if is_reserved { format!("{text}_tool") } else { text.to_owned() }
    };
    let texts = tools.iter().map(text).collect_vec();
    let modules = unique(&texts, case, &RESERVED_MODULES);
    for (tool, module) in tools.iter().zip(&modules) {
        if let Some(wanted) = renamed(tool).filter(|wanted| case.apply(wanted, false) != *module) {
            let message = format!(
                "the tool {:?} cannot be renamed to {wanted:?}: that identifier is taken",
                tool.name
            );
            problems.push(
                Problem::error(&tool.place, message).help("give `rename_tool` another identifier"),
            );
        }
    }
    let variants = unique(&modules, Case::Pascal, &[]);
    modules
        .iter()
        .zip(&variants)
        .map(|(module, variant)| ToolName { module: ident(module), variant: ident(variant) })
        .collect_vec()
}

fn unique(texts: &[String], case: Case, reserved: &[&str]) -> Vec<String> {
    assign_names(texts.iter().map(|text| spellings(text, case)).collect_vec(), reserved)
}

/// `renames` pairs the name that a type would get with the one that the user wants.
pub(crate) fn name_types(
    tool: &ToolSource,
    graph: &Graph,
    roots: Roots,
    shapes: &Shapes,
    renames: &[ForType],
    problems: &mut Vec<Problem>,
) -> TypeNames {
    let type_hashes = LazyCell::new(|| TypeHashes::new(&shapes.types));
    let schema_hash = LazyCell::new(|| schema_hash(tool, graph, &roots.all()));
    let namer = Namer {
        shapes,
        type_hash: &|ty| type_hashes.of(ty),
        last_resort: &|identity| hash_suffix(&format!("{identity} {}", *schema_hash)),
    };
    let mut names = default_names(&namer);
    for ForType { name: from, value: to, .. } in renames.iter().filter(|it| it.tool == tool.name) {
        let is_reserved = |name: &str| RESERVED_TYPES.contains(&name);
        let is_type_name = to.starts_with(|first: char| first.is_ascii_uppercase())
            && syn::parse_str::<Ident>(to).is_ok()
            && to.is_ascii()
            && to.trim() == to;
        let (why, help) =
            match shapes.order.iter().find(|id| names[id] == *from && !is_reserved(from)) {
                None => {
                    let help =
                        match misspelt(from, shapes.order.iter().map(|id| names[id].as_str())) {
                            Some(meant) => format!("did you mean `{meant}`?"),
                            None => "`Args` and `Output` keep their names".to_owned(),
                        };
                    ("no nested type has that name".to_owned(), help)
                }
                Some(_) if !is_type_name => {
                    (format!("{to:?} is not a type name"), "use ASCII in UpperCamelCase".to_owned())
                }
                Some(_) if is_reserved(to) || names.values().any(|name| name == to) => {
                    (format!("`{to}` is taken"), "give `rename_type` another name".to_owned())
                }
                Some(&id) => {
                    names.insert(id, to.clone());
                    continue;
                }
            };
        let message = format!("the type `{from}` of {:?} cannot be renamed: {why}", tool.name);
        problems.push(Problem::error(&tool.place, message).help(help));
    }
    let name = |&id| (id, TypeName { ident: ident(&names[&id]), members: members(&namer, id) });
    shapes.order.iter().map(name).collect_map()
}

/// Names the shared types, each given by its first use. No program sees these names but in the
/// compiler's messages and in `Debug`, since each tool re-exports a type under its own.
pub(crate) fn name_shared<'t>(
    firsts: impl Iterator<Item = (&'t str, &'t Shapes, &'t TypeNames, TypeId)>,
) -> Vec<Ident> {
    fn wanted(shapes: &Shapes, names: &TypeNames, id: TypeId) -> String {
        let origin = &shapes.types[id].origin;
        let own = names.get(&id).filter(|_| origin.is_definition && Some(id) != shapes.output);
        match (own, origin.identity(), origin.parent.filter(|&it| it != shapes.input)) {
            (Some(own), ..) => own.ident.to_string(),
            (_, Some(identity), _) => Case::Pascal.apply(identity, false),
            (.., Some(parent)) => joined(&wanted(shapes, names, parent), &origin.word),
            _ => Case::Pascal.apply(&origin.word, false),
        }
    }
    let list = |(tool, shapes, names, id)| {
        let name = wanted(shapes, names, id);
        candidates(name.clone(), move || {
            vec![joined(name.trim_end_matches('_'), &format!("of {tool}"))]
        })
    };
    let assigned =
        assign_names(firsts.map(list).collect_vec(), &[&RESERVED_TYPES[..], &PRELUDE].concat());
    assigned.iter().map(|name| ident(name)).collect_vec()
}

/// The name that each type asks for: its parent's stem, and its own word.
fn paths(namer @ Namer { shapes, .. }: &Namer<'_>) -> Vec<String> {
    let (mut paths, mut stems): (Vec<String>, Vec<String>) = (Vec::new(), Vec::new());
    let (short_names, variants) = (unqualified(shapes), respelt_variants(namer));
    let text = |id: TypeId| variants.get(&id).unwrap_or(&shapes.types[id].origin.word);
    let word = |id: TypeId| Case::Pascal.apply(text(id), false);
    for (id, named) in shapes.types.iter().enumerate() {
        // A parent is always declared before its members.
        let parent = named.origin.parent.filter(|&parent| parent != shapes.input);
        let repeats = parent.is_some_and(|parent| word(parent) == word(id));
        let stem = match parent {
            _ if Some(id) == shapes.output => "Output".to_owned(),
            None => short_names.get(&id).cloned().unwrap_or_else(|| word(id)),
            Some(parent) if repeats => stems[parent].clone(),
            Some(parent) => joined(&stems[parent], text(id)),
        };
        // `{"text": {"text": {"link": ..}}}` gives `Text`, `TextValue` and `TextLink`.
        paths.push(if repeats { joined(&stem, "value") } else { stem.clone() });
        stems.push(stem);
    }
    paths
}

/// The types of variants that a clash has renamed, each with the new name, which it follows.
fn respelt_variants(namer @ Namer { shapes, .. }: &Namer<'_>) -> HashMap<TypeId, String> {
    let mut respelt = HashMap::new();
    for (union, named) in shapes.types.iter().enumerate() {
        let Form::Union(form) = &named.form else { continue };
        for (variant, name) in form.variants.iter().zip(members(namer, union)) {
            let held = variant.held().map(Type::parts).unwrap_or_default();
            let Some(&&Type::Named(id)) = held.last() else { continue };
            let origin = &shapes.types[id].origin;
            let is_own = origin.parent == Some(union) && origin.word == variant.label;
            if is_own && name != Case::Pascal.apply(&variant.label, false) {
                respelt.insert(id, name.to_string());
            }
        }
    }
    respelt
}

/// `PodSpec` for the definition `io.k8s.v1.PodSpec`, unless another definition ends the same.
fn unqualified(shapes: &Shapes) -> HashMap<TypeId, String> {
    let mut by_ending: HashMap<String, Vec<TypeId>> = HashMap::new();
    for (id, named) in
        shapes.types.iter().enumerate().filter(|(_, named)| named.origin.parent.is_none())
    {
        let last = named.origin.word.rsplit('.').next().unwrap_or_default();
        if last.starts_with(|first: char| first.is_ascii_uppercase()) {
            by_ending.entry(Case::Pascal.apply(last, false)).or_default().push(id);
        }
    }
    let word = |id: &TypeId| &shapes.types[*id].origin.word;
    let mut names = HashMap::new();
    for (name, ids) in &by_ending {
        if ids.iter().all(|id| word(id) == word(&ids[0])) {
            for &id in ids {
                names.insert(id, name.clone());
            }
        }
    }
    names
}

fn default_names(namer @ Namer { shapes, .. }: &Namer<'_>) -> HashMap<TypeId, String> {
    let paths = paths(namer);
    let mut names = shapes.output.map(|id| (id, "Output".to_owned())).collect_map();
    names.entry(shapes.input).or_insert_with(|| "Args".to_owned());
    let nested = shapes.order.iter().copied().filter(|id| !names.contains_key(id)).collect_vec();
    let others = &|id: TypeId| {
        let (origin, stem) = (&shapes.types[id].origin, paths[id].trim_end_matches('_'));
        let role = match origin.parent {
            None if origin.path.starts_with("output:") => format!("Output{stem}"),
            None => format!("Args{stem}"),
            Some(_) if origin.path.ends_with('*') => format!("{stem}Item"),
            Some(_) => format!("{stem}Value"),
        };
        let place = if origin.path.is_empty() { "args" } else { &origin.path };
        let placed = format!("{stem}At{}", Case::Pascal.apply(&place.replace('*', "item"), false));
        let identity =
            format!("{} {} {}", origin.word, origin.path, (namer.type_hash)(&Type::Named(id)));
        let hashed = joined(stem, &hash_suffix(&identity));
        vec![role, placed, hashed, joined(stem, &(namer.last_resort)(&identity))]
    };
    let reserved = [&RESERVED_TYPES[..], &PRELUDE].concat();
    let list = |&id: &TypeId| candidates(paths[id].clone(), move || others(id));
    let assigned = assign_names(nested.iter().map(list).collect_vec(), &reserved);
    for (at, name) in assigned.into_iter().enumerate() {
        names.insert(nested[at], name);
    }
    names
}

fn members(namer @ Namer { shapes, .. }: &Namer<'_>, id: TypeId) -> Vec<Ident> {
    let lists = match &shapes.types[id].form {
        Form::Struct(record) => {
            let fields = record.fields.iter().map(|it| spellings(&it.key, Case::Snake("field")));
            let extra = |_| candidates("extra".into(), || vec!["extra_members".into()]);
            let mut lists = fields.collect_vec();
            lists.push_all(record.extra.as_ref().map(extra));
            lists
        }
        Form::StringEnum(variants) | Form::Union(Union { variants, .. }) => {
            let others = |variant: &Variant| {
                let identity = match &variant.content {
                    Content::Constant(json) => canonical(json),
                    Content::Holds(ty) => format!("{} {}", variant.label, (namer.type_hash)(ty)),
                };
                let mut names = respellings(&variant.label, Case::Pascal, &identity);
                if variant.held().is_some() {
                    let last = format!("{} {}", variant.label, (namer.last_resort)(&identity));
                    names.push(Case::Pascal.apply(&last, false));
                }
                names
            };
            let best = |variant: &Variant| Case::Pascal.apply(&variant.label, false);
            variants.iter().map(|it| candidates(best(it), move || others(it))).collect_vec()
        }
        Form::Newtype(_) => Vec::new(),
    };
    assign_names(lists, &["ALL", "JSON_WORDS"]).iter().map(|name| ident(name)).collect_vec()
}
