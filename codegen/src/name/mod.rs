//! Naming: picks every identifier in the generated code.
//!
//! A type is named after its definition, or else after the path to it, and lives in its tool's
//! module. So adding a tool, a property or an enum value renames nothing unless two names clash.

mod ident;
mod singular;

use std::collections::{HashMap, HashSet};

use proc_macro2::Ident;

use self::ident::{Case, ident, joined, unique};
pub(crate) use self::singular::singular;
use crate::diagnostic::{Problem, nearest};
use crate::load::ToolSource;
use crate::shape::Shapes;
use crate::shape::types::{Form, Type, TypeId};

/// The private module that holds `Tool`, `Call` and the handler traits.
pub(crate) const TOOLSET_MODULE: &str = "generated_toolset";
/// Module names that would hide something that generated code or its users need.
const RESERVED_MODULES: [&str; 8] =
    ["alloc", "core", "rt", "serde", "serde_json", "std", "toolcast_runtime", TOOLSET_MODULE];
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
    let modules =
        unique(&texts.iter().map(String::as_str).collect::<Vec<_>>(), case, &RESERVED_MODULES);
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
    let variants =
        unique(&modules.iter().map(String::as_str).collect::<Vec<_>>(), Case::Pascal, &["ALL"]);
    modules
        .iter()
        .zip(&variants)
        .map(|(module, variant)| ToolName { module: ident(module), variant: ident(variant) })
        .collect()
}

/// `renames` pairs the name that a type would get with the one that the user wants.
pub(crate) fn name_types(
    tool: &ToolSource,
    shapes: &Shapes,
    renames: &[(&str, &str)],
    problems: &mut Vec<Problem>,
) -> TypeNames {
    let mut names = default_names(shapes);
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
            let known = nearest(from, shapes.order.iter().map(|id| names[id].as_str()));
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
        (id, TypeName { ident: ident(&names[&id]), members: members(&shapes.types[id].form) })
    };
    shapes.order.iter().map(name).collect()
}

/// The name that each type asks for: its parent's stem, and its own word.
fn paths(shapes: &Shapes) -> Vec<String> {
    let (mut paths, mut stems): (Vec<String>, Vec<String>) = (Vec::new(), Vec::new());
    let (short_names, variants) = (unqualified(shapes), respelt_variants(shapes));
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
fn respelt_variants(shapes: &Shapes) -> HashMap<TypeId, String> {
    let mut respelt = HashMap::new();
    for (union, named) in shapes.types.iter().enumerate() {
        let Form::Union(form) = &named.form else { continue };
        for (variant, name) in form.variants.iter().zip(members(&named.form)) {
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

fn default_names(shapes: &Shapes) -> HashMap<TypeId, String> {
    let paths = paths(shapes);
    let mut names = HashMap::from([(shapes.input, "Args".to_owned())]);
    names.extend(shapes.output.map(|id| (id, "Output".to_owned())));
    let mut nested: Vec<TypeId> =
        shapes.order.iter().copied().filter(|id| !names.contains_key(id)).collect();
    // Arguments come before outputs, a definition before a path, and a short path before a long one.
    let in_output = |id: TypeId| shapes.types[id].origin.path.starts_with("output:");
    nested.sort_by_key(|&id| {
        (
            in_output(id),
            shapes.types[id].origin.parent.is_some(),
            shapes.types[id].origin.path.matches('/').count(),
        )
    });
    let wanted: HashSet<&str> = nested.iter().map(|&id| paths[id].as_str()).collect();
    let mut taken: HashSet<String> =
        RESERVED_TYPES.into_iter().chain(PRELUDE).map(str::to_owned).collect();
    for id in nested {
        let path = &paths[id];
        let is_item = shapes.types[id].origin.path.ends_with('*');
        let varied = if in_output(id) && path != "Output" {
            format!("Output{path}")
        } else if is_item {
            format!("{path}Item")
        } else {
            format!("{path}Value")
        };
        let others = std::iter::once(varied).chain((2..).map(|number| format!("{path}{number}")));
        let mut candidates = std::iter::once(path.clone()).chain(
            others
                .map(|name| name.replace("Self_", "Self"))
                .filter(|name| !wanted.contains(name.as_str())),
        );
        names.extend(candidates.find(|name| taken.insert(name.clone())).map(|name| (id, name)));
    }
    names
}

fn members(form: &Form) -> Vec<Ident> {
    let names = match form {
        Form::Struct(record) => {
            let keys = record.fields.iter().map(|field| field.key.as_str());
            // Spelt so that a property of that name wins.
            let extra = record.extra.as_ref().map(|_| "extra ");
            unique(&keys.chain(extra).collect::<Vec<_>>(), Case::Snake("field"), &[])
        }
        Form::Words(variants) | Form::Union(crate::shape::types::Union { variants, .. }) => unique(
            &variants.iter().map(|variant| variant.label.as_str()).collect::<Vec<_>>(),
            Case::Pascal,
            &["ALL"],
        ),
        Form::Newtype(_) => Vec::new(),
    };
    names.iter().map(|name| ident(name)).collect()
}
