//! Has typify declare the types of a whole toolset. Nothing else in the crate sees it.
//!
//! It is given each type's name, docs and members, and no constraint, since it reads those inexactly.
//! Whatever is not one of the module's own types is a leaf, which it is told how to spell.

use std::collections::HashMap;

use heck::{ToPascalCase, ToSnakeCase};
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use schemars::schema::{InstanceType, Schema, SchemaObject};
use toolcast_core::slim::{Collect, PushAll};
use typify::{TypeSpace, TypeSpacePatch, TypeSpaceSettings};

use super::contents::{Contents, Entry};
use super::docs;
use super::scope::{DEFAULTED, FROM, Imports, Item, OPTION, Scope};
use super::text::inert;
use crate::shape::types::{Form, Presence, Struct, Type, Variant};

/// What typify wrote for one type.
pub(super) struct Declared {
    pub declaration: syn::Item,
    /// `Deref` and `From`. Its other impls would go around the decoder.
    pub conversions: Vec<syn::ItemImpl>,
}

/// Each type that `modules` declare, in their order.
pub(super) fn typify(modules: &[Contents<'_>]) -> Result<Vec<Declared>, String> {
    let (mut input, mut schemas) = (Input::default(), Vec::new());
    for contents in modules {
        let names = contents.declared.iter().map(|entry| entry.name().ident.clone());
        input.own =
            names.zip(schemas.len()..).map(|(name, at)| (name, format!("T{at}"))).collect_map();
        schemas
            .push_all(contents.declared.iter().map(|it| input.definition(&contents.scope(it), it)));
    }
    schemas.push_all((0..input.leaves.len()).map(|at| (leaf_key(at), Schema::Bool(true))));
    let mut space = TypeSpace::new(&input.settings);
    space.add_ref_types(schemas).map_err(|error| error.to_string())?;
    let file: syn::File =
        syn::parse2(input.restore(space.to_stream())).map_err(|error| error.to_string())?;
    let (mut by_name, mut all) = (by_name(file.items), Vec::new());
    for contents in modules {
        for name in contents.declared.iter().map(|entry| &entry.name().ident) {
            let found = by_name.get_mut(name).and_then(Vec::pop);
            let mut written = found.ok_or(format!("typify did not declare `{name}`"))?;
            shorten_paths(&mut written, &contents.imports);
            all.push(written);
        }
    }
    Ok(all)
}

/// Starts the identifier that typify gets for a name or a type which it would change.
const STAND_IN: &str = "standin";

#[derive(Default)]
struct Input {
    settings: TypeSpaceSettings,
    /// The definition of each of the current module's types. Names repeat from module to module,
    /// so a definition has a number until it is patched.
    own: HashMap<Ident, String>,
    /// The definition that stands for each spelling.
    leaves: HashMap<String, String>,
    stand_ins: HashMap<String, TokenStream>,
}

impl Input {
    fn definition(&mut self, scope: &Scope<'_>, entry: &Entry<'_>) -> (String, Schema) {
        let (named, name) = (entry.named(), entry.name());
        let key = self.own[&name.ident].clone();
        self.settings.with_patch(&key, TypeSpacePatch::default().with_rename(&name.ident));
        let schema = match &named.form {
            Form::Struct(record) => self.record(scope, record, &name.members),
            Form::Newtype(newtype) => self.ty(scope, &newtype.inner),
            Form::StringEnum(_) | Form::Union(_) => {
                let (variants, mut schema) = (named.variants().iter(), SchemaObject::default());
                let variant = |(it, name)| self.variant(scope, it, name);
                schema.subschemas().one_of =
                    Some(variants.zip(&name.members).map(variant).collect_vec());
                schema
            }
        };
        (key, described(schema, &docs::of_type(entry)))
    }

    fn record(&mut self, scope: &Scope<'_>, record: &Struct, names: &[Ident]) -> SchemaObject {
        let mut schema = of_type(InstanceType::Object);
        schema.object().additional_properties = Some(Box::new(Schema::Bool(false)));
        for (field, name) in record.fields.iter().zip(names) {
            let key = self.name(name, str::to_snake_case);
            let ty = if let Presence::Default(_) = field.presence {
                let (defaulted, ty) = (scope.item(DEFAULTED), scope.ty(&field.ty));
                self.leaf(&quote!(#defaulted<#ty>))
            } else {
                self.ty(scope, &field.ty)
            };
            let is_required = field.presence != Presence::Optional;
            add_member(&mut schema, key, described(ty, &docs::of_field(field)), is_required);
        }
        if let Some((values, name)) = record.extra.clone().zip(names.last()) {
            let map = described(self.ty(scope, &Type::Map(values.into())), docs::EXTRA);
            add_member(&mut schema, self.name(name, str::to_snake_case), map, true);
        }
        schema
    }

    fn variant(&mut self, scope: &Scope<'_>, variant: &Variant, name: &Ident) -> Schema {
        let key = self.name(name, str::to_pascal_case);
        let mut schema = of_type(InstanceType::Object);
        match variant.held() {
            Some(ty) => add_member(&mut schema, key, self.ty(scope, ty).into(), true),
            None => {
                schema = of_type(InstanceType::String);
                schema.enum_values = Some(vec![key.into()]);
            }
        }
        described(schema, &docs::of_variant(variant))
    }

    fn ty(&mut self, scope: &Scope<'_>, ty: &Type) -> SchemaObject {
        let own = if let Type::Named(id) = *ty { self.own.get(scope.ident(id)) } else { None };
        own.map(|key| reference(key)).unwrap_or_else(|| self.leaf(&scope.ty(ty)))
    }

    fn leaf(&mut self, ty: &TokenStream) -> SchemaObject {
        let text = ty.to_string();
        if !self.leaves.contains_key(&text) {
            let key = leaf_key(self.leaves.len());
            // It takes only paths, and a tuple is none.
            let stand_in = text.starts_with('(').then(|| self.stand_in(ty, str::to_pascal_case));
            self.settings.with_replacement(
                &key,
                stand_in.as_ref().unwrap_or(&text),
                std::iter::empty(),
            );
            self.leaves.insert(text.clone(), key);
        }
        reference(&self.leaves[&text])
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

    /// Puts back what had a stand-in.
    fn restore(&self, tokens: TokenStream) -> TokenStream {
        if self.stand_ins.is_empty() {
            return tokens;
        }
        let restored = |token: TokenTree| match &token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), self.restore(group.stream())).into_token_stream()
            }
            TokenTree::Ident(name) => {
                self.stand_ins.get(&name.to_string()).cloned().unwrap_or_else(|| token.into())
            }
            _ => token.into(),
        };
        let tokens = tokens.into_iter().map(restored);
        quote!(#(#tokens)*)
    }
}

/// typify gives whole paths to the `Option` of a field and to `From`.
fn shorten_paths(written: &mut Declared, imports: &Imports) {
    let shorten = |path: &mut syn::Path, item: Item| {
        if let [root, module, last] = path.segments.iter().collect_vec()[..]
            && matches!(item, Item::Prelude(home, name) if root.ident == "std" && module.ident == home && last.ident == name)
        {
            let (short, arguments) = (imports.item(item), &last.arguments);
            *path = syn::parse_quote!(#short #arguments);
        }
    };
    if let syn::Item::Struct(declaration) = &mut written.declaration {
        for field in &mut declaration.fields {
            if let syn::Type::Path(ty) = &mut field.ty {
                shorten(&mut ty.path, OPTION);
            }
        }
    }
    for block in &mut written.conversions {
        if let Some((path, ..)) = &mut block.trait_ {
            shorten(path, FROM);
        }
    }
}

fn leaf_key(number: usize) -> String {
    format!("L{number}")
}

fn reference(key: &str) -> SchemaObject {
    SchemaObject::new_ref(format!("#/definitions/{key}"))
}

fn of_type(kind: InstanceType) -> SchemaObject {
    SchemaObject { instance_type: Some(kind.into()), ..SchemaObject::default() }
}

fn add_member(object: &mut SchemaObject, key: String, member: Schema, is_required: bool) {
    if is_required {
        object.object().required.insert(key.clone());
    }
    object.object().properties.insert(key, member);
}

fn described(mut schema: SchemaObject, docs: &str) -> Schema {
    if !docs.trim().is_empty() {
        schema.metadata().description = Some(inert(docs));
    }
    schema.into()
}

/// Each declaration with the conversions that follow it. Namesakes come with the last definition first.
fn by_name(items: Vec<syn::Item>) -> HashMap<Ident, Vec<Declared>> {
    let (mut by_name, mut following) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for item in items.into_iter().rev() {
        match item {
            syn::Item::Struct(syn::ItemStruct { ref ident, .. })
            | syn::Item::Enum(syn::ItemEnum { ref ident, .. }) => {
                let (name, mut conversions) = (ident.clone(), std::mem::take(&mut following));
                conversions.reverse();
                by_name.entry(name).or_default().push(Declared { declaration: item, conversions });
            }
            syn::Item::Impl(block) if implements(&block, "From") || implements(&block, "Deref") => {
                following.push(block);
            }
            _ => {}
        }
    }
    by_name
}

pub(super) fn implements(block: &syn::ItemImpl, name: &str) -> bool {
    block.trait_.iter().any(|(path, _)| path.segments.last().is_some_and(|last| last.ident == name))
}
