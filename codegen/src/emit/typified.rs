//! Has typify declare the types of a whole toolset. Nothing else in the crate sees it.
//!
//! It is given each type's name, docs and members, and no constraint, since it reads those inexactly.
//! Whatever is not one of the module's own types is a leaf, which it is told how to spell.

use std::collections::{BTreeMap, HashMap, VecDeque};

use heck::{ToPascalCase, ToSnakeCase};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use schemars::schema::{InstanceType, Schema, SchemaObject};
use typify::{TypeSpace, TypeSpacePatch, TypeSpaceSettings};

use super::scope::{FROM, Imports, OPTION};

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
pub(super) struct Written {
    pub declaration: syn::Item,
    /// `Deref` and `From`. Its other impls would go around the decoder.
    pub conversions: Vec<Conversion>,
}

pub(super) struct Conversion {
    /// Whether it makes the type, and does not read it.
    pub constructs: bool,
    pub tokens: TokenStream,
}

pub(super) fn typify(drafts: &[Draft<'_>]) -> Result<Vec<Written>, String> {
    let mut input = Input::default();
    let schemas: Vec<_> =
        drafts.iter().enumerate().map(|(at, draft)| input.draft(at, draft)).collect();
    let leaves = input.leaves.values().map(|key| (key.clone(), Schema::Bool(true)));
    let mut space = TypeSpace::new(&input.settings);
    space.add_ref_types(schemas.into_iter().chain(leaves)).map_err(|error| error.to_string())?;
    let mut by_name = by_name(space.to_stream());
    let written = |draft: &Draft<'_>| {
        let found = by_name.get_mut(&draft.name.to_string()).and_then(VecDeque::pop_front);
        let (declaration, impls) =
            found.ok_or(format!("typify did not declare `{}`", draft.name))?;
        let respell = |tokens| input.respell(tokens, draft.imports);
        let conversion = |tokens: Vec<TokenTree>| Conversion {
            constructs: is_for(&tokens, draft.name) && !names_trait(&tokens, "Deref"),
            tokens: respell(tokens),
        };
        let impls =
            impls.into_iter().filter(|it| names_trait(it, "From") || names_trait(it, "Deref"));
        let declaration = syn::parse2(respell(declaration)).map_err(|error| error.to_string())?;
        Ok(Written { declaration, conversions: impls.map(conversion).collect() })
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

    /// Puts back what had a stand-in, and shortens the prelude's paths.
    fn respell(&self, tokens: Vec<TokenTree>, imports: &Imports) -> TokenStream {
        let mut spelt: Vec<TokenTree> = Vec::new();
        for token in tokens {
            match token {
                TokenTree::Group(group) if group.delimiter() != Delimiter::Bracket => {
                    let inside = self.respell(group.stream().into_iter().collect(), imports);
                    spelt.push(Group::new(group.delimiter(), inside).into());
                }
                TokenTree::Ident(name) => {
                    let prelude = [("option", "Option", OPTION), ("convert", "From", FROM)];
                    let short =
                        prelude.into_iter().find(|it| name == it.1 && ends_in_module(&spelt, it.0));
                    if let Some((.., item)) = short {
                        spelt.truncate(spelt.len() - STD_PATH);
                        spelt.extend(imports.item(item));
                    } else if let Some(real) = self.stand_ins.get(&name.to_string()) {
                        spelt.extend(real.clone());
                    } else {
                        spelt.push(name.into());
                    }
                }
                other => spelt.push(other),
            }
        }
        spelt.into_iter().collect()
    }
}

/// The tokens in `::std::module::`.
const STD_PATH: usize = 8;

fn ends_in_module(tokens: &[TokenTree], module: &str) -> bool {
    let Some([TokenTree::Punct(colon), _, std, _, _, last, _, _]) = tokens.last_chunk::<STD_PATH>()
    else {
        return false;
    };
    colon.as_char() == ':' && is_word(std, "std") && is_word(last, module)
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

type Item = Vec<TokenTree>;

/// Each declaration with the impls that follow it. Namesakes come in the order of their drafts.
/// Parsing what is about to be dropped would be much of the generator's time, so these are tokens.
fn by_name(stream: TokenStream) -> HashMap<String, VecDeque<(Item, Vec<Item>)>> {
    let (mut declared, mut item) = (Vec::<(String, Item, Vec<Item>)>::new(), Item::new());
    for token in stream {
        let is_last = match &token {
            TokenTree::Group(group) => group.delimiter() == Delimiter::Brace && !is_argument(&item),
            TokenTree::Punct(mark) => mark.as_char() == ';',
            _ => false,
        };
        item.push(token);
        if !is_last {
            continue;
        }
        let item = std::mem::take(&mut item);
        let declares =
            |pair: &&[TokenTree]| is_word(&pair[0], "struct") || is_word(&pair[0], "enum");
        match (item.windows(2).find(declares), declared.last_mut()) {
            (Some(pair), _) => declared.push((pair[1].to_string(), item, Vec::new())),
            (None, Some((.., impls))) => impls.push(item),
            (None, None) => {}
        }
    }
    let mut by_name: HashMap<_, VecDeque<_>> = HashMap::new();
    for (name, declaration, impls) in declared {
        by_name.entry(name).or_default().push_back((declaration, impls));
    }
    by_name
}

/// Whether braces after these tokens hold a constant argument, as in `BoundedInt<{ i64::MIN }, 7>`.
fn is_argument(before: &[TokenTree]) -> bool {
    matches!(before.last(), Some(TokenTree::Punct(mark)) if ['<', ','].contains(&mark.as_char()))
}

/// Whether the item is an impl of the standard trait `name`.
fn names_trait(item: &[TokenTree], name: &str) -> bool {
    item.get(1 + STD_PATH).is_some_and(|word| is_word(word, name))
}

fn is_for(item: &[TokenTree], name: &Ident) -> bool {
    matches!(item, [.., word, TokenTree::Ident(own), _] if is_word(word, "for") && own == name)
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}
