//! Which module declares each type, and which others re-export it.

use std::collections::HashSet;

use toolcast_core::slim::Collect;

use super::scope::{Imports, Scope};
use super::text::code;
use crate::compile::CompiledTool;
use crate::name::{TypeName, TypeNames};
use crate::rules::Table;
use crate::settings::{Extra, Settings};
use crate::shape::types::{Named, TypeId};
use crate::share::{Shared, Use};

/// With up to so many members in all, a toolset's decoders stay in the instruction cache together.
const FEW_MEMBERS: usize = 128;

/// All that the code is made from.
pub(crate) struct Toolset<'t> {
    pub tools: &'t [CompiledTool],
    pub shared: &'t Shared,
    /// The rules of each tool, and last those of the shared types.
    pub tables: &'t [Table],
    pub settings: &'t Settings,
}

/// The types of one module.
pub(super) struct Contents<'t> {
    pub imports: Imports,
    pub declared: Vec<Entry<'t>>,
    pub borrowed: Vec<Entry<'t>>,
    pub table: &'t Table,
}

/// A type as one module has it.
pub(super) struct Entry<'t> {
    pub tool: &'t CompiledTool,
    /// The tool's types, as this module names them.
    pub names: &'t TypeNames,
    /// Those that are shared, as the shared module names them.
    pub shared_names: &'t TypeNames,
    pub id: TypeId,
    /// What it is to its tool, if it is a root and that tool's alone.
    pub role: Option<String>,
    /// What the user adds to it, with any repeats.
    pub extras: Vec<Extra>,
    pub is_root: bool,
    /// Whether a value can hold it. If not, it only guards a user's own type.
    pub is_held: bool,
    /// Whether a typed view has a partial struct for it.
    pub has_partial: bool,
    /// Whether its decoder is likely to be in the caches, and so is worth code of its own.
    pub is_hot: bool,
    /// Whether one call can have many values of it.
    pub is_repeated: bool,
}

impl<'t> Entry<'t> {
    pub fn named(&self) -> &'t Named {
        &self.tool.shapes.types[self.id]
    }

    pub fn name(&self) -> &'t TypeName {
        &self.names[&self.id]
    }

    pub fn is_shared(&self) -> bool {
        self.shared_names.contains_key(&self.id)
    }
}

impl<'t> Contents<'t> {
    fn new(declared: Vec<Entry<'t>>, borrowed: Vec<Entry<'t>>, table: &'t Table) -> Self {
        let names = declared.iter().chain(&borrowed).map(|entry| entry.name().ident.to_string());
        Self { imports: Imports::new(names.collect_set()), declared, borrowed, table }
    }

    pub fn scope<'c>(&'c self, entry: &Entry<'c>) -> Scope<'c> {
        Scope { shapes: &entry.tool.shapes, names: entry.names, imports: &self.imports }
    }
}

impl<'t> Toolset<'t> {
    /// The contents of each tool's module, and last those of the shared one.
    pub(super) fn contents(&self) -> Vec<Contents<'t>> {
        let (mut partials, mut repeated, mut contents) =
            (HashSet::new(), HashSet::new(), Vec::new());
        for (at, tool) in self.tools.iter().enumerate() {
            if tool.has_partial {
                for id in tool.shapes.partial_structs() {
                    partials.insert((at, id));
                }
            }
            for id in tool.shapes.repeated() {
                repeated.insert((at, id));
            }
            let (mut declared, mut borrowed) = (Vec::new(), Vec::new());
            for &id in &tool.shapes.order {
                let entry = self.entry((at, id), &partials, &repeated);
                if entry.is_shared() { borrowed.push(entry) } else { declared.push(entry) }
            }
            contents.push(Contents::new(declared, borrowed, &self.tables[at]));
        }
        let shared =
            self.shared.types.iter().map(|uses| self.shared_entry(uses, &partials, &repeated));
        contents.push(Contents::new(
            shared.collect_vec(),
            Vec::new(),
            &self.tables[self.tools.len()],
        ));
        let mut members = 0;
        for entry in contents.iter().flat_map(|module| &module.declared) {
            members += entry.named().members().len();
        }
        for module in &mut contents {
            for entry in &mut module.declared {
                entry.is_hot = entry.is_repeated || members <= FEW_MEMBERS;
            }
        }
        contents
    }

    fn entry(&self, (at, id): Use, partials: &HashSet<Use>, repeated: &HashSet<Use>) -> Entry<'t> {
        let tool = &self.tools[at];
        let roles = [(Some(tool.shapes.input), "arguments"), (tool.shapes.output, "result")];
        let role = roles.into_iter().find(|(root, _)| *root == Some(id));
        let (is_held, ident) = (tool.shapes.held.contains(&id), &tool.type_names[&id].ident);
        Entry {
            tool,
            names: &tool.type_names,
            shared_names: &self.shared.names[at],
            id,
            role: role.map(|(_, role)| format!("The {role} of {}.", code(&tool.spec.name))),
            extras: if is_held { self.settings.extras(&tool.spec.name, ident) } else { Vec::new() },
            is_root: role.is_some(),
            is_held,
            has_partial: partials.contains(&(at, id)),
            is_hot: false,
            is_repeated: repeated.contains(&(at, id)),
        }
    }

    /// It has whatever any of its uses asks for.
    fn shared_entry(
        &self,
        uses: &[Use],
        partials: &HashSet<Use>,
        repeated: &HashSet<Use>,
    ) -> Entry<'t> {
        let entries = uses.iter().map(|&it| self.entry(it, partials, repeated)).collect_vec();
        Entry {
            names: entries[0].shared_names,
            role: None,
            extras: entries.iter().flat_map(|entry| &entry.extras).cloned().collect_vec(),
            is_root: entries.iter().any(|entry| entry.is_root),
            is_held: entries.iter().any(|entry| entry.is_held),
            has_partial: entries.iter().any(|entry| entry.has_partial),
            is_repeated: entries.iter().any(|entry| entry.is_repeated),
            ..entries[0]
        }
    }
}
