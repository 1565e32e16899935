//! Naming: picks every identifier in the generated code.
//!
//! A type is named after its definition, or else after the path to it, and lives in its tool's
//! module. So adding a tool, a property or an enum value renames nothing unless two names clash.

mod clash;
mod type_hash;

use std::cell::OnceCell;
use std::collections::HashMap;

use proc_macro2::Ident;
use toolcast_core::json::Json;
use toolcast_core::schema::Graph;

use self::clash::{Candidates, assign_names, hash, hash_suffix, respellings, spellings};
use self::type_hash::{TypeHashes, canonical};
use crate::diagnostic::{Problem, misspelt};
use crate::ident::{Case, ident, joined};
use crate::lowering::Roots;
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
const RESERVED_TYPES: [&str; 9] =
    ["Args", "Output", "RULES", "SPEC", "KEYS", "WORDS", "TAG", "PATTERN", "PATTERNS"];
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

/// What hash suffixes are made from. Only a clash needs them.
struct Hashes<'m> {
    tool: &'m ToolSource,
    graph: &'m Graph,
    roots: Roots,
    shapes: &'m Shapes,
    type_hashes: OnceCell<TypeHashes>,
    schema_hash: OnceCell<u32>,
}

impl<'m> Hashes<'m> {
    fn of_type(&self, ty: &Type) -> u64 {
        self.type_hashes.get_or_init(|| TypeHashes::new(&self.shapes.types)).of(ty)
    }

    /// A hash of the tool's schemas and of all that they refer to, which depends on the order of
    /// their branches.
    fn schema_hash(&self) -> u32 {
        let Self { tool, graph, .. } = self;
        *self.schema_hash.get_or_init(|| {
            let schemas = std::iter::once(&tool.input).chain(&tool.output);
            let mut text = String::from_iter(schemas.map(|it| canonical(&it.json)));
            let roots = Vec::from_iter([self.roots.input].into_iter().chain(self.roots.output));
            let document = |graph: &Graph, id| graph.notes(id).location.document();
            let own = Vec::from_iter(roots.iter().map(|&id| document(graph, id)));
            // An extract's ids depend on no other tool.
            let (part, _) = graph.extract(&roots);
            for id in part.ids().filter(|&id| !own.contains(&document(&part, id))) {
                let notes = Json::Object(part.notes(id).annotations.clone());
                let links = format!("{:?}", part[id].subschemas());
                text.extend([part[id].without_links(), links, canonical(&notes)]);
            }
            hash(&text)
        })
    }

    /// The last candidate. Things that get this far are numbered by position, so their name must not
    /// outlive an edit that could move them.
    fn last_resort(&self, identity: &str) -> String {
        hash_suffix(&format!("{identity} {}", self.schema_hash()))
    }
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
    let texts: Vec<String> = tools
        .iter()
        .map(|tool| renamed(tool).unwrap_or(&tool.name))
        .map(|text| {
            if RESERVED_MODULES.contains(&case.apply(text, false).as_str()) {
                format!("{text}_tool")
            } else {
                text.to_owned()
            }
        })
        .collect();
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
        .collect()
}

fn unique(texts: &[String], case: Case, reserved: &[&str]) -> Vec<String> {
    assign_names(texts.iter().map(|text| spellings(text, case)).collect(), reserved)
}

/// `renames` pairs the name that a type would get with the one that the user wants.
pub(crate) fn name_types(
    tool: &ToolSource,
    graph: &Graph,
    roots: Roots,
    shapes: &Shapes,
    renames: &[(&str, &str)],
    problems: &mut Vec<Problem>,
) -> TypeNames {
    let hashes = Hashes {
        tool,
        graph,
        roots,
        shapes,
        type_hashes: OnceCell::new(),
        schema_hash: OnceCell::new(),
    };
    let mut names = default_names(shapes, &hashes);
    for &(from, to) in renames {
        let refuse = |why: String| {
            Problem::error(
                &tool.place,
                format!("the type `{from}` of {:?} cannot be renamed: {why}", tool.name),
            )
        };
        let found =
            shapes.order.iter().find(|id| names[id] == from && !RESERVED_TYPES.contains(&from));
        let Some(&id) = found else {
            let problem = refuse("no nested type has that name".to_owned());
            let known = misspelt(from, shapes.order.iter().map(|id| names[id].as_str()));
            problems.push(problem.help(
                known.map_or("`Args` and `Output` keep their names".to_owned(), |name| {
                    format!("did you mean `{name}`?")
                }),
            ));
            continue;
        };
        if !to.starts_with(|first: char| first.is_ascii_uppercase())
            || syn::parse_str::<Ident>(to).is_err()
            || !to.is_ascii()
            || to.trim() != to
        {
            problems.push(
                refuse(format!("{to:?} is not a type name")).help("use ASCII in UpperCamelCase"),
            );
        } else if RESERVED_TYPES.contains(&to) || names.values().any(|name| name == to) {
            problems
                .push(refuse(format!("`{to}` is taken")).help("give `rename_type` another name"));
        } else {
            names.insert(id, to.to_owned());
        }
    }
    let name = |&id: &TypeId| {
        (id, TypeName { ident: ident(&names[&id]), members: members(shapes, &hashes, id) })
    };
    shapes.order.iter().map(name).collect()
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
        Candidates::new(name.clone(), move || {
            vec![joined(name.trim_end_matches('_'), &format!("of {tool}"))]
        })
    };
    let assigned = assign_names(firsts.map(list).collect(), &[RESERVED_TYPES, PRELUDE].concat());
    assigned.iter().map(|name| ident(name)).collect()
}

/// The name that each type asks for: its parent's stem, and its own word.
fn paths(shapes: &Shapes, hashes: &Hashes<'_>) -> Vec<String> {
    let (mut paths, mut stems): (Vec<String>, Vec<String>) = (Vec::new(), Vec::new());
    let (short_names, variants) = (unqualified(shapes), respelt_variants(shapes, hashes));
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
fn respelt_variants(shapes: &Shapes, hashes: &Hashes<'_>) -> HashMap<TypeId, String> {
    let mut respelt = HashMap::new();
    for (union, named) in shapes.types.iter().enumerate() {
        let Form::Union(form) = &named.form else { continue };
        for (variant, name) in form.variants.iter().zip(members(shapes, hashes, union)) {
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
    by_ending.retain(|_, ids| ids.iter().all(|id| word(id) == word(&ids[0])));
    by_ending.iter().flat_map(|(name, ids)| ids.iter().map(|&id| (id, name.clone()))).collect()
}

fn default_names(shapes: &Shapes, hashes: &Hashes<'_>) -> HashMap<TypeId, String> {
    let paths = paths(shapes, hashes);
    let mut names = HashMap::from([(shapes.input, "Args".to_owned())]);
    names.extend(shapes.output.map(|id| (id, "Output".to_owned())));
    let nested: Vec<TypeId> =
        shapes.order.iter().copied().filter(|id| !names.contains_key(id)).collect();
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
            format!("{} {} {}", origin.word, origin.path, hashes.of_type(&Type::Named(id)));
        let hashed = joined(stem, &hash_suffix(&identity));
        vec![role, placed, hashed, joined(stem, &hashes.last_resort(&identity))]
    };
    let reserved = [RESERVED_TYPES, PRELUDE].concat();
    let list = |&id: &TypeId| Candidates::new(paths[id].clone(), move || others(id));
    let assigned = assign_names(nested.iter().map(list).collect(), &reserved);
    names.extend(nested.into_iter().zip(assigned));
    names
}

fn members(shapes: &Shapes, hashes: &Hashes<'_>, id: TypeId) -> Vec<Ident> {
    let lists = match &shapes.types[id].form {
        Form::Struct(record) => {
            let fields = record.fields.iter().map(|it| spellings(&it.key, Case::Snake("field")));
            let extra = |_| Candidates::new("extra".into(), || vec!["extra_members".into()]);
            fields.chain(record.extra.as_ref().map(extra)).collect()
        }
        Form::StringEnum(variants) | Form::Union(Union { variants, .. }) => {
            let others = |variant: &Variant| {
                let identity = match &variant.content {
                    Content::Constant(json) => canonical(json),
                    Content::Holds(ty) => format!("{} {}", variant.label, hashes.of_type(ty)),
                };
                let mut names = respellings(&variant.label, Case::Pascal, &identity);
                if variant.held().is_some() {
                    let last = format!("{} {}", variant.label, hashes.last_resort(&identity));
                    names.push(Case::Pascal.apply(&last, false));
                }
                names
            };
            let best = |variant: &Variant| Case::Pascal.apply(&variant.label, false);
            variants.iter().map(|it| Candidates::new(best(it), move || others(it))).collect()
        }
        Form::Newtype(_) => Vec::new(),
    };
    assign_names(lists, &["ALL"]).iter().map(|name| ident(name)).collect()
}
