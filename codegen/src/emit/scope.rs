//! How types and values are spelt inside one module.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use toolcast_core::json::Json;
use toolcast_core::schema::Span;

use crate::name::TypeNames;
use crate::shape::Shapes;
use crate::shape::types::{Form, Type, TypeId};

/// An item that generated code names, by its short name unless a generated type has taken that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Item {
    /// In the prelude, from this module of `std`.
    Prelude(&'static str, &'static str),
    Runtime(&'static str),
    BTreeMap,
}

pub(super) const OPTION: Item = Item::Prelude("option", "Option");
pub(super) const SOME: Item = Item::Prelude("option::Option", "Some");
pub(super) const NONE: Item = Item::Prelude("option::Option", "None");
pub(super) const RESULT: Item = Item::Prelude("result", "Result");
pub(super) const OK: Item = Item::Prelude("result::Result", "Ok");
pub(super) const ERR: Item = Item::Prelude("result::Result", "Err");
pub(super) const STRING: Item = Item::Prelude("string", "String");
pub(super) const DEFAULT: Item = Item::Prelude("default", "Default");
pub(super) const INTO: Item = Item::Prelude("convert", "Into");
pub(super) const FROM: Item = Item::Prelude("convert", "From");
pub(super) const DEFAULTED: Item = Item::Runtime("Defaulted");
pub(super) const VEC: Item = Item::Prelude("vec", "Vec");
pub(super) const BOX: Item = Item::Prelude("boxed", "Box");

/// The items that one module has named so far.
pub(super) struct Imports {
    /// The names of the module's own types.
    declared: HashSet<String>,
    /// Sorted.
    used: RefCell<Vec<Item>>,
    is_inner: Cell<bool>,
}

/// One tool's types, as one module spells them.
#[derive(Clone, Copy)]
pub(super) struct Scope<'t> {
    pub shapes: &'t Shapes,
    pub names: &'t TypeNames,
    pub imports: &'t Imports,
}

impl Imports {
    pub fn new(declared: HashSet<String>) -> Self {
        Self { declared, used: RefCell::default(), is_inner: Cell::new(false) }
    }

    pub fn item(&self, item: Item) -> TokenStream {
        let (root, module, name) = match item {
            Item::Prelude(module, name) => ("::std::", module, name),
            Item::Runtime(name) => ("::", "toolcast_runtime", name),
            Item::BTreeMap => ("::std::", "collections", "BTreeMap"),
        };
        if self.declared.contains(name) {
            return tokens(&format!("{root}{module}::{name}"));
        }
        let mut used = self.used.borrow_mut();
        if let Err(at) = used.binary_search(&item) {
            used.insert(at, item);
        }
        let is_outside = self.is_inner.get() && !matches!(item, Item::Prelude(..));
        let name = Ident::new(name, proc_macro2::Span::call_site());
        if is_outside { quote!(super::#name) } else { quote!(#name) }
    }

    /// Runs `spell` for a module inside this one.
    pub fn inside<T>(&self, spell: impl FnOnce() -> T) -> T {
        self.is_inner.set(true);
        let tokens = spell();
        self.is_inner.set(false);
        tokens
    }

    /// The `use` declarations.
    pub fn declarations(&self) -> TokenStream {
        let used = self.used.borrow();
        let map = used.contains(&Item::BTreeMap).then(|| {
            quote!(
                use ::std::collections::BTreeMap;
            )
        });
        let runtime = used.iter().filter_map(|item| {
            if let Item::Runtime(name) = item { Some(format_ident!("{name}")) } else { None }
        });
        quote!(#map use ::toolcast_runtime::{__private as rt, #(#runtime),*};)
    }
}

impl Scope<'_> {
    pub fn item(&self, item: Item) -> TokenStream {
        self.imports.item(item)
    }

    pub fn ident(&self, id: TypeId) -> &Ident {
        &self.names[&id].ident
    }

    /// What the decoder reads for `ty`: the runtime's `DecodeVia` for it, if it has a user's own type.
    pub fn decoded_as(&self, ty: &Type) -> TokenStream {
        let rt = if self.imports.is_inner.get() { quote!(super::rt) } else { quote!(rt) };
        match ty {
            Type::Mapped { guard, .. } => {
                // An `f64` would refuse the long integers that the user's type is there to hold.
                let guard = match **guard {
                    Type::Number { min, max } => {
                        let bounds = signed_bounds(min, max);
                        quote!(#rt::NumberWithin<#bounds>)
                    }
                    _ if guard.has_mapped() => self.decoded_as(guard),
                    _ => self.ty(guard),
                };
                let own = self.ty(ty);
                quote!(#rt::UserType<#own, #guard>)
            }
            _ if ty.has_mapped() => self.composed(ty, &|inner| self.decoded_as(inner)),
            _ => {
                let ty = self.ty(ty);
                quote!(#rt::Direct<#ty>)
            }
        }
    }

    pub fn ty(&self, ty: &Type) -> TokenStream {
        self.composed(ty, &|inner| self.ty(inner))
    }

    /// `ty`, with the types inside it as `spell` gives them.
    fn composed(&self, ty: &Type, spell: &dyn Fn(&Type) -> TokenStream) -> TokenStream {
        let runtime = |name| self.item(Item::Runtime(name));
        let generic = |item: Item, inner: &Type| {
            let (outer, inner) = (self.item(item), spell(inner));
            quote!(#outer<#inner>)
        };
        let bounded = |name, bounds: TokenStream| {
            let name = runtime(name);
            quote!(#name<#bounds>)
        };
        match ty {
            Type::Any => runtime("Value"),
            Type::Null => quote!(()),
            Type::Bool => quote!(bool),
            &Type::I64 => quote!(i64),
            &Type::U64 => quote!(u64),
            Type::Number { min: None, max: None } => quote!(f64),
            Type::IntOrFloat => runtime("Number"),
            &Type::STRING => self.item(STRING),
            Type::Int { min, max, .. } => {
                bounded("BoundedInt", signed_bounds(Some(*min), Some(*max)))
            }
            Type::Uint { min, max } => {
                bounded("BoundedUint", unsigned_bounds(Span { min: *min, max: Some(*max) }))
            }
            Type::Number { min, max } => bounded("BoundedNumber", signed_bounds(*min, *max)),
            Type::String(span) => bounded("BoundedString", unsigned_bounds(*span)),
            Type::Formatted(format) => {
                let (module, name) = (runtime("formats"), format_ident!("{format:?}"));
                quote!(#module::#name)
            }
            Type::List(item, span) if *span == Span::default() => generic(VEC, item),
            Type::List(item, span) => {
                let (item, bounds) = (spell(item), unsigned_bounds(*span));
                bounded("BoundedVec", quote!(#item, #bounds))
            }
            Type::Tuple(items) => {
                let items = items.iter().map(spell);
                quote!((#(#items,)*))
            }
            Type::Map(values) => {
                let (map, key, values) = (self.map(values), self.item(STRING), spell(values));
                quote!(#map<#key, #values>)
            }
            Type::Nullable(inner) => generic(OPTION, inner),
            Type::Boxed(inner) => generic(BOX, inner),
            Type::Named(id) => {
                let (outside, ident) =
                    (self.imports.is_inner.get().then(|| quote!(super::)), self.ident(*id));
                quote!(#outside #ident)
            }
            Type::Mapped { path, .. } => tokens(path),
        }
    }

    pub fn map(&self, values: &Type) -> TokenStream {
        self.item(if *values == Type::Any { Item::Runtime("Map") } else { Item::BTreeMap })
    }

    /// A constant expression of type `ty` for a default that is known to be valid, if it has one.
    pub fn constant(&self, ty: &Type, json: &Json) -> Option<TokenStream> {
        let numeral = json.as_number().map(|number| number.numeral());
        let bounded = |name, whole: i128| {
            let (name, whole) = (self.item(Item::Runtime(name)), integer(whole));
            quote!(#name::constant::<#whole>())
        };
        Some(match (ty, json, numeral.and_then(|numeral| numeral.to_integer())) {
            (Type::Nullable(_), Json::Null, _) => self.item(NONE),
            (Type::Nullable(inner), ..) => {
                let (value, some) = (self.constant(inner, json)?, self.item(SOME));
                quote!(#some(#value))
            }
            (Type::Bool, Json::Bool(flag), _) => quote!(#flag),
            (&Type::I64 | &Type::U64 | Type::Mapped { .. }, _, Some(whole)) => integer(whole),
            (Type::Number { min: None, max: None }, ..) => float(numeral?.to_f64()),
            (Type::Int { .. }, _, Some(whole)) => bounded("BoundedInt", whole),
            (Type::Uint { .. }, _, Some(whole)) => bounded("BoundedUint", whole),
            (Type::Number { .. }, _, Some(whole)) if i32::try_from(whole).is_ok() => {
                bounded("BoundedNumber", whole)
            }
            (Type::Named(id), ..) => {
                let Form::StringEnum(words) = &self.shapes.types[*id].form else { return None };
                let at = words.iter().position(|word| word.constant() == Some(json))?;
                let (ident, variant) = (self.ident(*id), &self.names[id].members[at]);
                quote!(#ident::#variant)
            }
            _ => return None,
        })
    }
}

pub(super) fn integer(value: i128) -> TokenStream {
    let mut text = value.unsigned_abs().to_string();
    let mut at = text.len();
    while text.len() > 5 && at > 3 {
        at -= 3;
        text.insert(at, '_');
    }
    tokens(&if value < 0 { format!("-{text}") } else { text })
}

/// `value` is finite.
pub(super) fn float(value: f64) -> TokenStream {
    // Adding zero takes the sign off `-0.0`.
    tokens(&format!("{:?}", value + 0.0))
}

/// `text` is known to be Rust.
pub(super) fn tokens(text: &str) -> TokenStream {
    text.parse().unwrap_or_default()
}

fn signed_bounds(min: Option<i64>, max: Option<i64>) -> TokenStream {
    let min = min.filter(|&min| min != i64::MIN).map(|min| integer(min.into()));
    let max = max.filter(|&max| max != i64::MAX).map(|max| integer(max.into()));
    let min = min.unwrap_or(quote!({ i64::MIN }));
    if let Some(max) = max { quote!(#min, #max) } else { min }
}

fn unsigned_bounds(span: Span) -> TokenStream {
    let (min, max) = (integer(span.min.into()), span.max.filter(|&max| max != u64::MAX));
    if let Some(max) = max.map(|max| integer(max.into())) { quote!(#min, #max) } else { min }
}
