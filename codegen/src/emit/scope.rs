//! How types, values and rules are spelt inside one tool's module.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use toolcast_runtime::__private::{Json, NodeId};

use super::text;
use crate::analysis::Span;
use crate::name::TypeNames;
use crate::shape::Shapes;
use crate::shape::types::{Content, Form, Type, TypeId};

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
const VEC: Item = Item::Prelude("vec", "Vec");
const BOX: Item = Item::Prelude("boxed", "Box");

pub(super) struct Scope<'t> {
    pub shapes: &'t Shapes,
    pub names: &'t TypeNames,
    rule_ids: &'t HashMap<NodeId, NodeId>,
    declared: BTreeSet<String>,
    used: RefCell<BTreeSet<Item>>,
}

impl<'t> Scope<'t> {
    pub fn new(
        shapes: &'t Shapes,
        names: &'t TypeNames,
        rule_ids: &'t HashMap<NodeId, NodeId>,
    ) -> Self {
        let declared = names.values().map(|name| name.ident.to_string()).collect();
        Self { shapes, names, rule_ids, declared, used: RefCell::default() }
    }

    pub fn item(&self, item: Item) -> TokenStream {
        let (module, name) = match item {
            Item::Prelude(module, name) => (format!("std::{module}"), name),
            Item::Runtime(name) => ("toolcast_runtime".to_owned(), name),
            Item::BTreeMap => ("std::collections".to_owned(), "BTreeMap"),
        };
        let ident = format_ident!("{name}");
        if self.declared.contains(name) {
            let module = module.split("::").map(|segment| format_ident!("{segment}"));
            return quote!(#(::#module)*::#ident);
        }
        self.used.borrow_mut().insert(item);
        quote!(#ident)
    }

    /// The imports for the items named so far.
    pub fn imports(&self) -> TokenStream {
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

    pub fn ident(&self, id: TypeId) -> &Ident {
        &self.names[&id].ident
    }

    /// The nodes, as a slice of indices into the module's `RULES`.
    pub fn rules(&self, nodes: &[NodeId]) -> TokenStream {
        let ids = nodes.iter().map(|id| Literal::u32_unsuffixed(self.rule_ids[id]));
        quote!(&[#(#ids),*])
    }

    pub fn ty(&self, ty: &Type) -> TokenStream {
        let runtime = |name| self.item(Item::Runtime(name));
        let generic = |item: Item, inner: &Type| {
            let (outer, inner) = (self.item(item), self.ty(inner));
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
            &Type::STRING => self.item(STRING),
            Type::Int { min, max } => bounded("BoundedInt", signed_bounds(*min, *max)),
            Type::Uint { min, max } => {
                bounded("BoundedUint", unsigned_bounds(Span { min: *min, max: Some(*max) }))
            }
            Type::Number { min, max } => bounded(
                "BoundedNumber",
                signed_bounds(min.unwrap_or(i64::MIN), max.unwrap_or(i64::MAX)),
            ),
            Type::String(span) => bounded("BoundedString", unsigned_bounds(*span)),
            Type::Formatted(format) => {
                let (module, name) = (runtime("formats"), format_ident!("{format:?}"));
                quote!(#module::#name)
            }
            Type::List(item, span) if *span == Span::default() => generic(VEC, item),
            Type::List(item, span) => {
                let (item, bounds) = (self.ty(item), unsigned_bounds(*span));
                bounded("BoundedVec", quote!(#item, #bounds))
            }
            Type::Tuple(items) => {
                let items = items.iter().map(|item| self.ty(item));
                quote!((#(#items,)*))
            }
            Type::Map(values) => {
                let (map, key, values) = (self.map(values), self.item(STRING), self.ty(values));
                quote!(#map<#key, #values>)
            }
            Type::Nullable(inner) => generic(OPTION, inner),
            Type::Boxed(inner) => generic(BOX, inner),
            Type::Named(id) => {
                let ident = self.ident(*id);
                quote!(#ident)
            }
        }
    }

    pub fn map(&self, values: &Type) -> TokenStream {
        self.item(if *values == Type::Any { Item::Runtime("Map") } else { Item::BTreeMap })
    }

    /// An expression of type `ty` for a default that is known to be valid.
    pub fn value(&self, ty: &Type, json: &Json) -> Expression {
        let numeral = json.as_number().map(|number| number.numeral());
        let bounded = |name, whole: i128| {
            let (name, whole) = (self.item(Item::Runtime(name)), integer(whole));
            Expression::Cheap(quote!(#name::constant::<#whole>()))
        };
        match (ty, json, numeral.and_then(|numeral| numeral.to_integer())) {
            (Type::Nullable(_) | Type::Any | Type::Null, Json::Null, _) => {
                Expression::Zero(self.empty(ty))
            }
            (Type::Bool, Json::Bool(false), _) => Expression::Zero(quote!(false)),
            (&Type::I64 | &Type::U64, _, Some(0)) => Expression::Zero(integer(0)),
            (Type::Number { min: None, max: None }, _, Some(0)) => Expression::Zero(float(0.0)),
            (&Type::STRING, Json::String(text), _) if text.is_empty() => {
                Expression::Zero(self.empty(ty))
            }
            (Type::List(_, span), Json::Array(items), _)
                if items.is_empty() && *span == Span::default() =>
            {
                Expression::Zero(self.empty(ty))
            }
            (Type::Map(_), Json::Object(members), _) if members.is_empty() => {
                Expression::Zero(self.empty(ty))
            }
            (Type::Nullable(inner), ..) => {
                let (some, value) = (self.item(SOME), self.value(inner, json));
                let tokens = value.tokens();
                if !matches!(value, Expression::Costly(_))
                    && !matches!(**inner, Type::String(_) | Type::List(..) | Type::Map(_))
                {
                    Expression::Cheap(quote!(#some(#tokens)))
                } else {
                    Expression::Costly(quote!(#some(#tokens)))
                }
            }
            (Type::Bool, ..) => Expression::Cheap(quote!(true)),
            (&Type::I64 | &Type::U64, _, Some(whole)) => Expression::Cheap(integer(whole)),
            (Type::Number { min: None, max: None }, Json::Number(number), _) => {
                Expression::Cheap(float(number.numeral().to_f64()))
            }
            (Type::Int { .. }, _, Some(whole)) => bounded("BoundedInt", whole),
            (Type::Uint { .. }, _, Some(whole)) => bounded("BoundedUint", whole),
            (Type::Number { .. }, _, Some(whole)) if i32::try_from(whole).is_ok() => {
                bounded("BoundedNumber", whole)
            }
            (&Type::STRING, Json::String(text), _) => Expression::Costly(quote!(#text.to_owned())),
            _ => self.word(ty, json).map(Expression::Cheap).unwrap_or_else(|| {
                let json = text::string(&json.to_string());
                Expression::Costly(quote!(rt::default_value(#json)))
            }),
        }
    }

    /// Null, or the empty string, list or map.
    fn empty(&self, ty: &Type) -> TokenStream {
        let (path, rest) = match ty {
            Type::Null => return quote!(()),
            Type::Nullable(_) => return self.item(NONE),
            Type::Any => (self.item(Item::Runtime("Value")), quote!(Null)),
            Type::List(..) => (self.item(VEC), quote!(new())),
            Type::Map(values) => (self.map(values), quote!(new())),
            _ => (self.item(STRING), quote!(new())),
        };
        quote!(#path::#rest)
    }

    fn word(&self, ty: &Type, json: &Json) -> Option<TokenStream> {
        let Type::Named(id) = ty else { return None };
        let Form::Words(words) = &self.shapes.types[*id].form else { return None };
        let at = words
            .iter()
            .position(|word| matches!(&word.content, Content::Constant(value) if value == json))?;
        let (ident, variant) = (self.ident(*id), &self.names[id].members[at]);
        Some(quote!(#ident::#variant))
    }
}

/// An expression, by what it costs to evaluate.
pub(super) enum Expression {
    /// The type's own `Default`.
    Zero(TokenStream),
    Cheap(TokenStream),
    Costly(TokenStream),
}

impl Expression {
    pub fn tokens(&self) -> &TokenStream {
        let (Self::Zero(tokens) | Self::Cheap(tokens) | Self::Costly(tokens)) = self;
        tokens
    }
}

pub(super) fn integer(value: i128) -> TokenStream {
    let digits = value.unsigned_abs().to_string();
    let grouped = |(at, digit): (usize, char)| {
        let starts_group = digits.len() > 5 && at > 0 && (digits.len() - at).is_multiple_of(3);
        starts_group.then_some('_').into_iter().chain([digit])
    };
    let text: String = digits.chars().enumerate().flat_map(grouped).collect();
    signed(
        value < 0,
        text.parse().unwrap_or_else(|_| Literal::u128_unsuffixed(value.unsigned_abs())),
    )
}

/// `value` is finite.
pub(super) fn float(value: f64) -> TokenStream {
    signed(
        value < 0.0,
        format!("{:?}", value.abs())
            .parse()
            .unwrap_or_else(|_| Literal::f64_unsuffixed(value.abs())),
    )
}

fn signed(negative: bool, size: Literal) -> TokenStream {
    if negative { quote!(-#size) } else { quote!(#size) }
}

fn signed_bounds(min: i64, max: i64) -> TokenStream {
    let min = if min == i64::MIN { quote!({ i64::MIN }) } else { integer(min.into()) };
    let bounds = std::iter::once(min).chain((max != i64::MAX).then(|| integer(max.into())));
    quote!(#(#bounds),*)
}

fn unsigned_bounds(span: Span) -> TokenStream {
    let bounds = std::iter::once(span.min)
        .chain(span.max.filter(|&max| max != u64::MAX))
        .map(|bound| integer(bound.into()));
    quote!(#(#bounds),*)
}
