//! The one-pass decoder of each type, over the runtime's reader.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use toolcast_runtime::__private::{Json, Kinds, Number};

use super::scope::{ERR, Expression, NONE, OK, SOME, Scope, float, integer};
use super::text;
use crate::shape::types::{
    Arm, Choice, Condition, Content, Form, Newtype, Presence, Struct, Type, TypeId, Union, Variant,
};

pub(super) fn decoder(scope: &Scope<'_>, id: TypeId) -> TokenStream {
    let (named, name) = (&scope.shapes.types[id], &scope.names[&id]);
    let body = match &named.form {
        Form::Struct(record) => decode_struct(scope, record, &name.members),
        Form::Words(words) => {
            let (table, ok) = (word_table(words.iter().filter_map(word)), scope.item(OK));
            quote!(#table #ok(Self::ALL[reader.word(&WORDS)?]))
        }
        Form::Union(union) => UnionDecoder { scope, union, names: &name.members }.decode(),
        Form::Newtype(newtype) => decode_newtype(scope, newtype),
    };
    let check = named
        .checked
        .map(|_| scope.rules(&named.nodes))
        .map(|nodes| quote!(reader.check(&RULES, #nodes)?;));
    let ident = &name.ident;
    quote! {
        impl rt::Decode for #ident {
            fn decode(reader: &mut rt::Reader<'_>) -> rt::Decoded<Self> { #check #body }
        }
    }
}

pub(super) fn word(variant: &Variant) -> Option<&str> {
    if let Content::Constant(Json::String(word)) = &variant.content { Some(word) } else { None }
}

fn word_table<'w>(words: impl Iterator<Item = &'w str>) -> TokenStream {
    let words: Vec<&str> = words.collect();
    let count = Literal::usize_unsuffixed(words.len());
    quote!(static WORDS: [rt::Word; #count] = rt::words([#(#words),*]);)
}

fn key_table<'k>(name: &str, keys: impl Iterator<Item = &'k str>) -> TokenStream {
    let keys: Vec<&str> = keys.collect();
    let (name, count) = (format_ident!("{name}"), Literal::usize_unsuffixed(keys.len()));
    quote!(static #name: [rt::Word; #count] = rt::keys([#(#keys),*]);)
}

/// A `match` on an index, whose last arm takes the rest.
fn by_index(index: TokenStream, arms: Vec<TokenStream>) -> TokenStream {
    let last = arms.len().saturating_sub(1);
    let patterns =
        (0..last).map(Literal::usize_unsuffixed).map(|at| quote!(#at)).chain([quote!(_)]);
    quote!(match #index { #(#patterns => #arms,)* })
}

fn decode_struct(scope: &Scope<'_>, record: &Struct, names: &[Ident]) -> TokenStream {
    // No field's name ends in `_` unless it is a keyword, so these cannot clash.
    let local = |name: &Ident| {
        if ["reader", "members", "key"].iter().any(|own| name == own) {
            format_ident!("{name}_")
        } else {
            name.clone()
        }
    };
    let mut slots: Vec<(&str, Ident)> = record
        .fields
        .iter()
        .zip(names)
        .map(|(field, name)| (field.key.as_str(), local(name)))
        .collect();
    let (none, some, ok) = (scope.item(NONE), scope.item(SOME), scope.item(OK));
    let declarations: Vec<TokenStream> =
        slots.iter().map(|(_, slot)| quote!(let mut #slot = #none;)).collect();
    let mut fills: Vec<TokenStream> =
        slots.iter().map(|(_, slot)| quote!(reader.fill(&mut #slot)?)).collect();
    let mut values: Vec<TokenStream> = record
        .fields
        .iter()
        .zip(names)
        .zip(&slots)
        .map(|((field, name), (_, slot))| match &field.presence {
            Presence::Required => quote!(#name: #slot.ok_or(rt::Stop)?),
            Presence::Optional if name == slot => quote!(#name),
            Presence::Optional => quote!(#name: #slot),
            Presence::Default(json) => match scope.value(&field.ty, json) {
                Expression::Zero(_) => quote!(#name: #slot.unwrap_or_default()),
                Expression::Cheap(value) => quote!(#name: #slot.unwrap_or(#value)),
                Expression::Costly(value) => quote!(#name: #slot.unwrap_or_else(|| #value)),
            },
        })
        .collect();
    let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
    if let Some(tag) = &record.tag {
        let table = word_table([tag.value.as_str()].into_iter());
        before.extend(quote!(#table let mut tagged_ = false;));
        after.extend(quote!(rt::require(tagged_)?;));
        slots.insert(tag.after, (&tag.key, format_ident!("tagged_")));
        fills.insert(tag.after, quote!(reader.fill_tag(&WORDS, &mut tagged_)?));
    }
    let next = match (&record.extra, names.last()) {
        (Some(extra), Some(name)) => {
            let map = scope.map(extra);
            before.extend(quote!(let mut #name = #map::new();));
            values.push(quote!(#name));
            quote!(members.next_open(reader, &KEYS, &mut #name)?)
        }
        _ => quote!(members.next(reader, &KEYS)?),
    };
    let read_members = match fills.as_slice() {
        [] => quote!(rt::require(#next.is_none())?;),
        [fill] => quote!(while #next.is_some() { #fill; }),
        _ => {
            let fill = by_index(quote!(key), fills);
            quote!(while let #some(key) = #next { #fill })
        }
    };
    let keys = key_table("KEYS", slots.iter().map(|(key, _)| *key));
    quote! {
        #keys #before #(#declarations)*
        let mut members = reader.object()?;
        #read_members #after
        #ok(Self { #(#values),* })
    }
}

fn decode_newtype(scope: &Scope<'_>, newtype: &Newtype) -> TokenStream {
    if newtype.conditions.is_empty() {
        return quote!(reader.variant(Self));
    }
    let literal = |number: &Number| match number.numeral().to_integer() {
        Some(whole) if newtype.inner != Type::F64 => integer(whole),
        _ => float(number.numeral().to_f64()),
    };
    let mut patterns = Vec::new();
    let mut needs_text = false;
    let mut test = |condition: &Condition| match condition {
        Condition::Pattern(source) => {
            let at = Literal::usize_unsuffixed(patterns.len());
            patterns.push(text::string(source));
            quote!(reader.matches(&PATTERNS[#at], &value)?)
        }
        Condition::Format(format) => {
            let format = format_ident!("{format:?}");
            quote!(rt::Format::#format.matches(&value))
        }
        Condition::AtLeast(bound) => compare(quote!(>=), literal(bound)),
        Condition::Above(bound) => compare(quote!(>), literal(bound)),
        Condition::AtMost(bound) => compare(quote!(<=), literal(bound)),
        Condition::Below(bound) => compare(quote!(<), literal(bound)),
        Condition::MultipleOf(step) => {
            needs_text = true;
            let step = step.as_str();
            quote!(numeral.is_multiple_of(rt::Numeral(#step)))
        }
        Condition::OneOf(values) => {
            let values = values.iter().map(|value| {
                value.as_number().map_or_else(
                    || {
                        let flag = value.as_bool();
                        quote!(#flag)
                    },
                    literal,
                )
            });
            quote!([#(#values),*].contains(&value))
        }
    };
    let tests: Vec<TokenStream> = newtype.conditions.iter().map(&mut test).collect();
    let count = Literal::usize_unsuffixed(patterns.len());
    let patterns = (!patterns.is_empty()).then(
        || quote!(static PATTERNS: [rt::Pattern; #count] = [#(rt::Pattern::new(#patterns)),*];),
    );
    let numeral = needs_text.then(|| quote!(let numeral = reader.numeral()?;));
    let (inner, ok) = (scope.ty(&newtype.inner), scope.item(OK));
    quote! {
        #patterns #numeral
        let value: #inner = reader.read()?;
        #(rt::require(#tests)?;)*
        #ok(Self(value))
    }
}

fn compare(operator: TokenStream, bound: TokenStream) -> TokenStream {
    quote!(value #operator #bound)
}

struct UnionDecoder<'u> {
    scope: &'u Scope<'u>,
    union: &'u Union,
    names: &'u [Ident],
}

impl UnionDecoder<'_> {
    fn decode(&self) -> TokenStream {
        let arms = &self.union.arms;
        if let [only] = arms.as_slice() {
            return self.arm(only);
        }
        let cases = arms.iter().map(|arm| {
            let kind = match arm.kind {
                Kinds::STRING => quote!(String),
                Kinds::NUMBER => quote!(Number),
                Kinds::BOOLEAN => quote!(Boolean),
                Kinds::ARRAY => quote!(Array),
                Kinds::OBJECT => quote!(Object),
                _ => quote!(Null),
            };
            let body = self.arm(arm);
            quote!(rt::Kind::#kind => { #body })
        });
        let others = (arms.len() < crate::analysis::JSON_TYPES.len())
            .then(|| self.stop())
            .map(|stop| quote!(_ => #stop,));
        quote!(match reader.kind()? { #(#cases)* #others })
    }

    fn stop(&self) -> TokenStream {
        let err = self.scope.item(ERR);
        quote!(#err(rt::Stop))
    }

    fn arm(&self, arm: &Arm) -> TokenStream {
        let otherwise =
            arm.otherwise.as_ref().map_or_else(|| self.stop(), |choice| self.choice(choice));
        if arm.constants.is_empty() {
            return otherwise;
        }
        let constants = || arm.constants.iter().map(|&at| &self.union.variants[at]);
        let (table, found) = if arm.kind == Kinds::STRING {
            (word_table(constants().filter_map(word)), quote!(reader.try_word(&WORDS)?))
        } else {
            let text = |variant: &Variant| {
                if let Content::Constant(json) = &variant.content {
                    Some(text::string(&json.to_string()))
                } else {
                    None
                }
            };
            let texts = constants().filter_map(text);
            (quote!(), quote!(reader.constant(&[#(#texts),*])?))
        };
        let (some, ok) = (self.scope.item(SOME), self.scope.item(OK));
        let indices = (0..arm.constants.len()).map(Literal::usize_unsuffixed);
        let names = arm.constants.iter().map(|&at| &self.names[at]);
        quote!(#table match #found { #(#some(#indices) => #ok(Self::#names),)* _ => { #otherwise } })
    }

    fn variant(&self, at: usize) -> TokenStream {
        let name = &self.names[at];
        match self.union.variants[at].content {
            Content::Holds(_) => quote!(reader.variant(Self::#name)),
            Content::Constant(_) => quote!(reader.only_member().map(|()| Self::#name)),
        }
    }

    fn choice(&self, choice: &Choice) -> TokenStream {
        match choice {
            Choice::Variant(at) => self.variant(*at),
            Choice::Tag { key, cases } => {
                let tag = key_table("TAG", [key.as_str()].into_iter());
                let table =
                    word_table(cases.iter().flat_map(|(words, _)| words).map(String::as_str));
                let mut start = 0;
                let arms = cases.iter().enumerate().map(|(at, (words, case))| {
                    let (first, last) = (
                        Literal::usize_unsuffixed(start),
                        Literal::usize_unsuffixed(start + words.len() - 1),
                    );
                    start += words.len();
                    let pattern = if at + 1 == cases.len() {
                        quote!(_)
                    } else if words.len() == 1 {
                        quote!(#first)
                    } else {
                        quote!(#first..=#last)
                    };
                    let body = self.choice(case);
                    quote!(#pattern => { #body })
                });
                quote!(#tag #table match reader.tag(&TAG[0], &WORDS)? { #(#arms)* })
            }
            Choice::Keys(keys) => {
                let table = key_table("KEYS", keys.iter().map(|(key, _)| key.as_str()));
                let choose = by_index(
                    quote!(reader.first_key(&KEYS)?),
                    keys.iter().map(|(_, at)| self.variant(*at)).collect(),
                );
                quote!(#table #choose)
            }
            Choice::Trial { tries, last } => {
                let (some, ok) = (self.scope.item(SOME), self.scope.item(OK));
                let tries = tries.iter().map(|one| {
                    let (name, decode) = (&self.names[one.variant], self.variant(one.variant));
                    if one.asks_checker {
                        let nodes = self.scope.rules(&one.nodes);
                        quote!(if reader.fits(&RULES, #nodes)? { return #decode; })
                    } else {
                        quote!(if let #some(value) = reader.attempt()? { return #ok(Self::#name(value)); })
                    }
                });
                let last = self.variant(*last);
                quote!(#(#tries)* #last)
            }
        }
    }
}
