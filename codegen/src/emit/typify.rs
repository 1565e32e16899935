//! Has typify declare the types of a whole toolset. Nothing else in the crate sees it.
//!
//! It is given each type's name, docs and members, and no constraint, since it reads those inexactly.
//! Whatever is not one of the module's own types is a leaf, which it is told how to spell.

use std::collections::{BTreeMap, HashMap, VecDeque};

use heck::{ToPascalCase, ToSnakeCase};
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use schemars::schema::{InstanceType, Schema, SchemaObject};
use syn::visit_mut::{self, VisitMut};
use typify::{TypeSpace, TypeSpacePatch, TypeSpaceSettings};

use super::scope::{FROM, Imports, Item, OPTION};

/// What typify is told about one type.
pub(super) struct Draft<'d> {
    pub name: &'d Ident,
    pub docs: String,
    pub body: Body<'d>,
    pub imports: &'d Imports,
}

pub(super) enum Body<'d> {
    Struct(Vec<Member<'d>>),
    Enum(Vec<Member<'d>>),
    Newtype(Slot),
}

/// A field or a variant.
pub(super) struct Member<'d> {
    pub name: &'d Ident,
    pub docs: String,
    /// `None` for a variant that holds nothing.
    pub slot: Option<Slot>,
    pub is_optional: bool,
}

pub(super) enum Slot {
    /// The draft at this index.
    Drafted(usize),
    /// One of the few types that take no parameter.
    Plain(TokenStream),
    Spelt(TokenStream),
}

/// What typify wrote for one draft.
pub(super) struct Declared {
    pub declaration: syn::Item,
    /// `Deref` and `From`. Its other impls would go around the decoder.
    pub conversions: Vec<syn::ItemImpl>,
}

pub(super) fn typify(drafts: &[Draft<'_>]) -> Result<Vec<Declared>, String> {
    let mut input = Input::default();
    let schemas: Vec<_> =
        drafts.iter().enumerate().map(|(at, draft)| input.draft(at, draft)).collect();
    let leaves = input.leaves.values().map(|key| (key.clone(), Schema::Bool(true)));
    let mut space = TypeSpace::new(&input.settings);
    space.add_ref_types(schemas.into_iter().chain(leaves)).map_err(|error| error.to_string())?;
    let file: syn::File = syn::parse2(space.to_stream()).map_err(|error| error.to_string())?;
    let mut by_name = by_name(file.items);
    let written = |draft: &Draft<'_>| {
        let found = by_name.get_mut(draft.name).and_then(VecDeque::pop_front);
        let mut written = found.ok_or(format!("typify did not declare `{}`", draft.name))?;
        let mut restore = Restore { input: &input, imports: draft.imports };
        restore.visit_item_mut(&mut written.declaration);
        written.conversions.iter_mut().for_each(|block| restore.visit_item_impl_mut(block));
        Ok(written)
    };
    drafts.iter().map(written).collect()
}

/// Starts the identifier that typify gets for a name or a type which it would change.
const STAND_IN: &str = "standin";

#[derive(Default)]
struct Input {
    settings: TypeSpaceSettings,
    plain: HashMap<String, SchemaObject>,
    /// The definition that stands for each spelling.
    leaves: BTreeMap<String, String>,
    stand_ins: HashMap<String, TokenStream>,
}

impl Input {
    /// Names repeat from module to module, so the definition has a number until it is patched.
    fn draft(&mut self, at: usize, draft: &Draft<'_>) -> (String, Schema) {
        let key = format!("T{at}");
        self.settings.with_patch(&key, TypeSpacePatch::default().with_rename(draft.name));
        let schema = match &draft.body {
            Body::Struct(fields) => self.record(fields),
            Body::Enum(variants) => {
                let mut schema = SchemaObject::default();
                schema.subschemas().one_of =
                    Some(variants.iter().map(|it| self.variant(it)).collect());
                schema
            }
            Body::Newtype(slot) => self.slot(slot),
        };
        (key, described(schema, &draft.docs))
    }

    fn record(&mut self, fields: &[Member<'_>]) -> SchemaObject {
        let mut schema = of_type(InstanceType::Object);
        schema.object().additional_properties = Some(Box::new(Schema::Bool(false)));
        for field in fields {
            let key = self.name(field.name, str::to_snake_case);
            let slot = field.slot.as_ref().map(|slot| self.slot(slot)).unwrap_or_default();
            schema.object().required.extend((!field.is_optional).then(|| key.clone()));
            schema.object().properties.insert(key, described(slot, &field.docs));
        }
        schema
    }

    fn variant(&mut self, variant: &Member<'_>) -> Schema {
        let key = self.name(variant.name, str::to_pascal_case);
        let Some(slot) = &variant.slot else {
            let unit = SchemaObject {
                enum_values: Some(vec![key.into()]),
                ..of_type(InstanceType::String)
            };
            return described(unit, &variant.docs);
        };
        let mut schema = of_type(InstanceType::Object);
        schema.object().required.insert(key.clone());
        schema.object().properties.insert(key, self.slot(slot).into());
        described(schema, &variant.docs)
    }

    fn slot(&mut self, slot: &Slot) -> SchemaObject {
        let key = match slot {
            Slot::Drafted(at) => format!("T{at}"),
            Slot::Plain(ty) => {
                let convert = |text: &String| {
                    let schema =
                        SchemaObject { format: Some(text.clone()), ..SchemaObject::default() };
                    self.settings.with_conversion(schema.clone(), text, std::iter::empty());
                    schema
                };
                return self.plain.entry(ty.to_string()).or_insert_with_key(convert).clone();
            }
            Slot::Spelt(ty) => self.leaf(ty),
        };
        SchemaObject::new_ref(format!("#/definitions/{key}"))
    }

    fn leaf(&mut self, ty: &TokenStream) -> String {
        let text = ty.to_string();
        if let Some(key) = self.leaves.get(&text) {
            return key.clone();
        }
        let key = format!("L{}", self.leaves.len());
        // It takes only paths, and a tuple is none.
        let path = if text.starts_with('(') {
            self.stand_in(ty, str::to_pascal_case)
        } else {
            text.clone()
        };
        self.settings.with_replacement(&key, path, std::iter::empty());
        self.leaves.insert(text, key.clone());
        key
    }

    /// `case` is what typify does to such a name.
    fn name(&mut self, name: &Ident, case: fn(&str) -> String) -> String {
        let text = name.to_string();
        let is_kept = case(&text) == text && !text.to_lowercase().starts_with(STAND_IN);
        if is_kept { text } else { self.stand_in(&name.to_token_stream(), case) }
    }

    fn stand_in(&mut self, real: &TokenStream, case: fn(&str) -> String) -> String {
        let name = case(&format!("{STAND_IN}{}", self.stand_ins.len()));
        self.stand_ins.insert(name.clone(), real.clone());
        name
    }
}

/// Puts back what had a stand-in, and shortens the prelude's paths.
struct Restore<'r> {
    input: &'r Input,
    imports: &'r Imports,
}

impl VisitMut for Restore<'_> {
    fn visit_ident_mut(&mut self, name: &mut Ident) {
        if let Some(real) = self.input.stand_ins.get(&name.to_string()) {
            *name = syn::parse_quote!(#real);
        }
    }

    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        let name = if let syn::Type::Path(it) = ty { it.path.get_ident() } else { None };
        match name.and_then(|name| self.input.stand_ins.get(&name.to_string())) {
            Some(real) => *ty = syn::Type::Verbatim(real.clone()),
            None => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        let [root, module, last] = Vec::from_iter(&path.segments)[..] else { return };
        let is_it = |item: &Item| matches!(*item, Item::Prelude(home, name) if module.ident == home && last.ident == name);
        if let Some(item) = [OPTION, FROM].into_iter().find(is_it).filter(|_| root.ident == "std") {
            let (short, arguments) = (self.imports.item(item), &last.arguments);
            *path = syn::parse_quote!(#short #arguments);
        }
    }
}

fn of_type(kind: InstanceType) -> SchemaObject {
    SchemaObject { instance_type: Some(kind.into()), ..SchemaObject::default() }
}

fn described(mut schema: SchemaObject, docs: &str) -> Schema {
    if !docs.is_empty() {
        schema.metadata().description = Some(docs.to_owned());
    }
    schema.into()
}

/// Each declaration with the conversions that follow it. Namesakes come in the order of their drafts.
fn by_name(items: Vec<syn::Item>) -> HashMap<Ident, VecDeque<Declared>> {
    let mut declared: Vec<(Ident, Declared)> = Vec::new();
    for item in items {
        match item {
            syn::Item::Struct(syn::ItemStruct { ref ident, .. })
            | syn::Item::Enum(syn::ItemEnum { ref ident, .. }) => {
                declared
                    .push((ident.clone(), Declared { declaration: item, conversions: Vec::new() }));
            }
            syn::Item::Impl(block) if implements(&block, "From") || implements(&block, "Deref") => {
                if let Some((_, written)) = declared.last_mut() {
                    written.conversions.push(block);
                }
            }
            _ => {}
        }
    }
    let mut by_name: HashMap<_, VecDeque<_>> = HashMap::new();
    for (name, written) in declared {
        by_name.entry(name).or_default().push_back(written);
    }
    by_name
}

pub(super) fn implements(block: &syn::ItemImpl, name: &str) -> bool {
    block.trait_.iter().any(|(path, _)| path.segments.last().is_some_and(|last| last.ident == name))
}
