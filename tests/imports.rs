//! Imports point one way: each module uses only those before it, and no files form a cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};

const CORE: &[&str] = &["slim", "spare", "json", "lookup", "schema", "check"];

const COMPILE: &[&str] = &[
    "interner",
    "classes",
    "pattern",
    "texts",
    "lower",
    "compiled",
    "exact",
    "emptiness",
    "definitions",
];

const RUNTIME: &[&str] =
    &["repair", "live", "decode", "types", "tool", "provider", "turn", "agent", "mcp", "rig"];

const CODEGEN: &[&str] = &[
    "diagnostic",
    "source",
    "mapping",
    "settings",
    "fallback",
    "ident",
    "lowering",
    "revision",
    "analysis",
    "shape",
    "name",
    "compile",
    "share",
    "rules",
    "emit",
    "generate",
    "builder",
    "cli",
];

/// A module's path from the crate's root, or a path as it is written.
type Names = Vec<String>;

#[derive(Default)]
struct File {
    /// What each `use` brings in, by the name that it gives.
    aliases: BTreeMap<String, Names>,
    /// Every path that the file relies on. A re-export alone is none.
    paths: Vec<Names>,
}

impl File {
    fn add_use(&mut self, tree: &syn::UseTree, mut path: Names, is_private: bool) {
        let (name, alias) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(&step.tree, path, is_private);
            }
            syn::UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|it| self.add_use(it, path.clone(), is_private));
            }
            syn::UseTree::Glob(_) => return,
            syn::UseTree::Name(leaf) => (&leaf.ident, None),
            syn::UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        path.extend((name != "self").then(|| name.to_string()));
        self.paths.extend(is_private.then(|| path.clone()));
        self.aliases.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path);
    }
}

impl Visit<'_> for File {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&item.tree, Vec::new(), matches!(item.vis, syn::Visibility::Inherited));
    }

    // Inline modules are tests, or lists of exports.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|step| step.ident.to_string()).collect());
        visit::visit_path(self, path);
    }
}

struct Crate(BTreeMap<Names, File>);

impl Crate {
    fn read(name: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(name).join("src");
        let mut files = BTreeMap::new();
        for entry in walkdir::WalkDir::new(&root) {
            let path = entry.unwrap().into_path();
            let relative = path.strip_prefix(&root).unwrap().with_extension("");
            let mut module: Names = relative.iter().map(|it| it.to_string_lossy().into()).collect();
            let is_test = module.iter().any(|name| name == "tests");
            if path.extension().is_some_and(|extension| extension == "rs") && !is_test {
                module.pop_if(|name| name == "mod" || name == "lib");
                let mut file = File::default();
                file.visit_file(&syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap());
                files.insert(module, file);
            }
        }
        Self(files)
    }

    /// The module that defines the item at `path`, as `from` writes it.
    fn home(&self, from: &[String], path: &[String]) -> Option<Names> {
        let (first, rest) = path.split_first()?;
        let child = [from, std::slice::from_ref(first)].concat();
        match (first.as_str(), self.0.get(from)?.aliases.get(first)) {
            ("crate", _) => self.home(&[], rest),
            ("self", _) => self.home(from, rest),
            ("super", _) => self.home(from.split_last()?.1, rest),
            _ if !rest.is_empty() && self.0.contains_key(&child) => self.home(&child, rest),
            (_, Some(alias)) if alias[0] != *first || self.0.contains_key(&child) => {
                self.home(from, &[alias, rest].concat()).filter(|home| home != from)
            }
            _ => (!self.0.contains_key(&child)).then(|| from.to_vec()),
        }
    }

    fn imports(&self) -> BTreeMap<Names, BTreeSet<Names>> {
        let of = |(module, file): (&Names, &File)| {
            let homes = file.paths.iter().filter_map(|path| self.home(module, path));
            (module.clone(), homes.filter(|home| home != module).collect())
        };
        self.0.iter().map(of).collect()
    }
}

/// The shortest way from `start` back to itself.
fn cycle<'m>(imports: &'m BTreeMap<Names, BTreeSet<Names>>, start: &'m Names) -> Option<String> {
    let (mut ways, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(way) = ways.pop_front() {
        for next in imports[way[way.len() - 1]].iter().filter(|next| seen.insert(*next)) {
            let longer = [&way[..], &[next]].concat();
            if next == start {
                return Some(longer.iter().map(|it| it.join("/")).collect::<Vec<_>>().join(" -> "));
            }
            ways.push_back(longer);
        }
    }
    None
}

fn faults(name: &str, order: &[&str]) -> Vec<String> {
    let imports = Crate::read(name).imports();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > imports.len(), "too few imports");
    let rank =
        |module: &Names| order.iter().position(|it| Some(*it) == module.first().map(|it| &**it));
    let mut faults = Vec::new();
    for (module, used) in imports.iter().filter(|(module, _)| !module.is_empty()) {
        let name = module.join("/");
        faults.extend(rank(module).is_none().then(|| format!("{name} has no place in the order")));
        let later = used.iter().filter(|used| rank(module).is_some() && rank(used) > rank(module));
        faults.extend(later.map(|used| format!("{name} imports {}, a later one", used.join("/"))));
        faults.extend(cycle(&imports, module));
    }
    faults
}

#[test]
fn the_core_imports_one_way() {
    let faults = faults("runtime/core", CORE);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_compiler_imports_one_way() {
    let faults = faults("runtime/compile", COMPILE);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_runtime_imports_one_way() {
    let faults = faults("runtime", RUNTIME);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_generator_imports_one_way() {
    let faults = faults("codegen", CODEGEN);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
