//! The one-pass decoder of each type, over the runtime's reader.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use toolcast_core::json::{Json, Kinds, Number};
use toolcast_core::lookup::MAX_OFFERED;
use toolcast_core::slim::Collect;

use super::construct::default_path;
use super::contents::{Contents, Entry};
use super::rules::{nodes, pattern};
use super::scope::{ERR, NONE, OK, SOME, Scope, float, integer, tokens};
use super::text;
use crate::rules::Table;
use crate::shape::types::{
    Arm, Choice, Content, Field, Form, Newtype, Presence, Requirement, Struct, Type, TypeId, Union,
    Variant,
};

pub(super) fn decoder(contents: &Contents<'_>, entry: &Entry<'_>) -> TokenStream {
    let (scope, named, name) = (&contents.scope(entry), entry.named(), entry.name());
    let body = match &named.form {
        Form::Struct(record) => decode_struct(scope, record, &name.members, entry.is_hot),
        Form::StringEnum(_) => quote!(reader.word_of(Self::JSON_WORDS, Self::ALL)),
        Form::Union(union) => {
            UnionDecoder { scope, table: contents.table, union, names: &name.members }.decode()
        }
        Form::Newtype(newtype) => decode_newtype(scope, newtype, contents),
    };
    let check = named.checked.map(|_| quote!(reader.check::<Self>()?;));
    let body = match named.frame {
        Some(frame) => {
            let frame = integer(frame as i128);
            quote!(reader.with_frame(#frame, |reader| { #body }))
        }
        None => body,
    };
    // An item that is built in its list's own frame is not copied on its way there.
    let inline = match entry.is_repeated && is_flat(entry) {
        true => quote!(#[cfg_attr(not(debug_assertions), inline(always))]),
        false => quote!(#[inline]),
    };
    let ident = &name.ident;
    quote! {
        impl rt::Decode for #ident {
            #inline
            fn decode(reader: &mut rt::Reader<'_>) -> rt::Decoded<Self> { #check #body }
        }
    }
}

/// Whether its words are all that `ty` has to pass.
fn is_plain_enum(scope: &Scope<'_>, ty: &Type) -> bool {
    let &Type::Named(id) = ty else { return false };
    let named = &scope.shapes.types[id];
    matches!(named.form, Form::StringEnum(_)) && named.checked.is_none()
}

/// Whether it is a small struct that holds no struct or union, so that inlining it cannot multiply out.
fn is_flat(entry: &Entry<'_>) -> bool {
    let (named, types) = (entry.named(), &entry.tool.shapes.types);
    let is_simple = |&id: &TypeId| matches!(types[id].form, Form::StringEnum(_) | Form::Newtype(_));
    matches!(&named.form, Form::Struct(record) if record.fields.len() <= 4)
        && named.members().iter().all(|member| member.named().iter().all(is_simple))
}

pub(super) fn word(variant: &Variant) -> Option<&str> {
    variant.constant()?.as_str()
}

fn word_table<'w>(words: impl Iterator<Item = &'w str>) -> TokenStream {
    let words = words.collect_vec();
    let count = Literal::usize_unsuffixed(words.len());
    quote!(static WORDS: [rt::Word; #count] = rt::words([#(#words),*]);)
}

fn key_table<'k>(name: &str, keys: impl Iterator<Item = &'k str>) -> TokenStream {
    let keys = keys.collect_vec();
    let (name, count) = (format_ident!("{name}"), Literal::usize_unsuffixed(keys.len()));
    quote!(static #name: rt::Keys<#count> = rt::keys([#(#keys),*]);)
}

/// A `match` on an index, whose last arm takes the rest.
fn by_index(index: TokenStream, arms: Vec<TokenStream>) -> TokenStream {
    let pattern = |at| if at + 1 == arms.len() { quote!(_) } else { integer(at as i128) };
    let patterns = (0..arms.len()).map(pattern);
    quote!(match #index { #(#patterns => #arms,)* })
}

fn decode_struct(scope: &Scope<'_>, record: &Struct, names: &[Ident], is_hot: bool) -> TokenStream {
    // No field's name ends in `_` unless it is a keyword, so these cannot clash.
    let local = |name: &Ident| {
        let is_taken = ["reader", "members"].iter().any(|own| name == own);
        if is_taken { format_ident!("{name}_") } else { name.clone() }
    };
    let count = record.fields.len() + record.constants.len();
    let is_unrolled = is_hot && record.extra.is_none() && (1..=MAX_OFFERED).contains(&count);
    let slots = names.iter().map(local).collect_vec();
    let fields = || record.fields.iter().zip(names).zip(&slots);
    let (none, some, ok) = (scope.item(NONE), scope.item(SOME), scope.item(OK));
    let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
    for ((field, _), slot) in fields() {
        if field.ty.has_mapped() {
            let via = scope.decoded_as(&field.ty);
            before.extend(quote!(let mut #slot = #none::<#via>;));
            after.extend(quote!(let #slot = rt::DecodeVia::into_output(#slot);));
        } else if !is_unrolled && is_plain_enum(scope, &field.ty) {
            let ty = scope.ty(&field.ty);
            before.extend(quote!(let mut #slot = rt::EnumSlot::new(#ty::JSON_WORDS);));
            after.extend(quote!(let #slot = #slot.value(#ty::ALL);));
        } else {
            before.extend(quote!(let mut #slot = #none;));
        }
    }
    let mut values =
        fields().map(|((field, name), slot)| field_value(field, name, slot)).collect_vec();
    let constant_slot = |at: usize| format_ident!("constant_{at}_");
    for (at, constant) in record.constants.iter().enumerate() {
        let (slot, json) = (constant_slot(at), text::string(&constant.value.to_string()));
        before.extend(quote!(let mut #slot = rt::Constant::new(#json);));
        after.extend(quote!(rt::require(#slot.is_filled)?;));
    }
    let extra = match (&record.extra, names.last()) {
        (Some(extra), Some(name)) => {
            let map = scope.map(extra);
            if extra.has_mapped() {
                let via = scope.decoded_as(extra);
                before.extend(quote!(let mut #name = #map::<_, #via>::new();));
                values.push(quote!(#name: rt::DecodeVia::into_output(#name)));
            } else {
                before.extend(quote!(let mut #name = #map::new();));
                values.push(quote!(#name));
            }
            quote!(#some(&mut #name))
        }
        _ => none,
    };
    let read_members = if is_unrolled {
        let fills = fields().map(|(_, slot)| quote!(members.fill(reader, &mut #slot)));
        let fills = record.interleave(fills.collect_vec(), |at, _| {
            let slot = constant_slot(at);
            quote!(members.fill_constant(reader, &mut #slot))
        });
        // With `next` last, the optimiser leads each slot straight to what follows it.
        quote! {
            let mut members = reader.slots(&KEYS)?;
            loop { #(#fills;)* if !members.next(reader)? { break; } }
        }
    } else {
        let slot = |((field, _), slot): ((&Field, _), _)| match field.ty {
            Type::STRING => quote!(rt::Slot::String(&mut #slot)),
            _ => quote!(rt::Slot::Other(&mut #slot)),
        };
        let slots = record.interleave(fields().map(slot).collect_vec(), |at, _| {
            let slot = constant_slot(at);
            quote!(rt::Slot::Other(&mut #slot))
        });
        quote!(reader.members(&KEYS, &mut [#(#slots),*], #extra)?;)
    };
    // One pattern for all that is required compiles in linear time.
    let required = fields().filter(|((field, _), _)| field.presence == Presence::Required);
    let (required, err) = (required.map(|(_, slot)| slot).collect_vec(), scope.item(ERR));
    after.extend(match required.as_slice() {
        [] => quote!(),
        [slot] => quote!(let #some(#slot) = #slot else { return #err(rt::Stop) };),
        slots => quote!(let (#(#some(#slots)),*) = (#(#slots),*) else { return #err(rt::Stop) };),
    });
    let keys = record.fields.iter().map(|field| field.key.clone()).collect_vec();
    let keys = record.interleave(keys, |_, constant| constant.key.clone());
    let keys = key_table("KEYS", keys.iter().map(String::as_str));
    quote! {
        #keys #before
        #read_members #after
        #ok(Self { #(#values),* })
    }
}

fn field_value(field: &Field, name: &Ident, slot: &Ident) -> TokenStream {
    match &field.presence {
        Presence::Required | Presence::Optional if name == slot => quote!(#name),
        Presence::Required | Presence::Optional => quote!(#name: #slot),
        Presence::Default(_) => {
            let default = default_path(field, name);
            quote!(#name: rt::defaulted(#slot, #default))
        }
    }
}

/// Decodes a `ty`, and hands it to the constructor `wrap`.
fn decode_into(scope: &Scope<'_>, ty: &Type, wrap: &TokenStream) -> TokenStream {
    if !ty.has_mapped() {
        return quote!(reader.variant(#wrap));
    }
    let via = scope.decoded_as(ty);
    quote!(reader.variant(|value: #via| #wrap(rt::DecodeVia::into_output(value))))
}

fn decode_newtype(scope: &Scope<'_>, newtype: &Newtype, contents: &Contents<'_>) -> TokenStream {
    if newtype.requirements.is_empty() {
        return decode_into(scope, &newtype.inner, &quote!(Self));
    }
    let tests = newtype.requirements.iter().map(|it| test(it, newtype, contents)).collect_vec();
    let needs_text = newtype.requirements.iter().any(|it| matches!(it, Requirement::MultipleOf(_)));
    let numeral = needs_text.then(|| quote!(let numeral = reader.numeral()?;));
    let (inner, ok) = (scope.ty(&newtype.inner), scope.item(OK));
    quote! {
        #numeral
        let value: #inner = reader.read()?;
        #(rt::require(#tests)?;)*
        #ok(Self(value))
    }
}

/// Whether the `value` of a `newtype` meets `requirement`.
fn test(requirement: &Requirement, newtype: &Newtype, contents: &Contents<'_>) -> TokenStream {
    let literal = |number: &Number| match number.numeral().to_integer() {
        Some(whole) if newtype.inner != Type::F64 => integer(whole),
        _ => float(number.numeral().to_f64()),
    };
    match requirement {
        Requirement::Pattern(source) => {
            let pattern = pattern(contents, source);
            quote!(reader.matches(&#pattern, &value)?)
        }
        Requirement::Format(format) => {
            let format = format_ident!("{format:?}");
            quote!(rt::Format::#format.matches(&value))
        }
        Requirement::Bound(operator, bound) => {
            let (operator, bound) = (tokens(operator), literal(bound));
            quote!(value #operator #bound)
        }
        Requirement::MultipleOf(step) => {
            let step = step.as_str();
            quote!(numeral.is_multiple_of(rt::Numeral(#step)))
        }
        Requirement::OneOf(values) => {
            let spelt = |it: &Json| it.as_number().map_or_else(|| tokens(&it.to_string()), literal);
            let values = values.iter().map(spelt);
            quote!([#(#values),*].contains(&value))
        }
        Requirement::AnyOf(tests) => {
            let each = tests.iter().map(|it| test(it, newtype, contents));
            quote!(#(#each)||*)
        }
    }
}

struct UnionDecoder<'u> {
    scope: &'u Scope<'u>,
    table: &'u Table,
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
        let others = (arms.len() < Kinds::JSON_TYPES.len())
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
            (word_table(constants().filter_map(word)), quote!(reader.try_word(&WORDS)))
        } else {
            let texts =
                constants().filter_map(|it| Some(text::string(&it.constant()?.to_string())));
            (quote!(), quote!(reader.constant(&[#(#texts),*])?))
        };
        let (some, ok) = (self.scope.item(SOME), self.scope.item(OK));
        let indices = (0..arm.constants.len()).map(Literal::usize_unsuffixed);
        let names = arm.constants.iter().map(|&at| &self.names[at]);
        quote!(#table match #found { #(#some(#indices) => #ok(Self::#names),)* _ => { #otherwise } })
    }

    fn variant(&self, at: usize) -> TokenStream {
        let name = &self.names[at];
        match &self.union.variants[at].content {
            Content::Holds(ty) => decode_into(self.scope, ty, &quote!(Self::#name)),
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
                    let [first, last] =
                        [start, start + words.len() - 1].map(Literal::usize_unsuffixed);
                    start += words.len();
                    let pattern = match words.len() {
                        _ if at + 1 == cases.len() => quote!(_),
                        1 => quote!(#first),
                        _ => quote!(#first..=#last),
                    };
                    let body = self.choice(case);
                    quote!(#pattern => { #body })
                });
                quote!(#tag #table match reader.tag(&TAG.words[0], &WORDS)? { #(#arms)* })
            }
            Choice::Keys(keys) => {
                let table = key_table("KEYS", keys.iter().map(|(key, _)| key.as_str()));
                let choose = by_index(
                    quote!(reader.first_key(&KEYS.words)?),
                    keys.iter().map(|(_, at)| self.variant(*at)).collect_vec(),
                );
                quote!(#table #choose)
            }
            Choice::Trial { tries, last } => {
                let (some, ok) = (self.scope.item(SOME), self.scope.item(OK));
                let tries = self.union.tries[tries.clone()].iter().map(|one| {
                    let (name, decode) = (&self.names[one.variant], self.variant(one.variant));
                    match self.union.variants[one.variant].held() {
                        _ if one.asks_checker => {
                            let nodes = nodes(self.table, &one.nodes);
                            quote!(if reader.fits(&RULES, &#nodes)? { return #decode; })
                        }
                        Some(ty) if ty.has_mapped() => {
                            let (via, value) = (self.scope.decoded_as(ty), quote!(rt::DecodeVia::into_output(value)));
                            quote!(if let #some(value) = reader.attempt::<#via>()? { return #ok(Self::#name(#value)); })
                        }
                        _ => quote!(if let #some(value) = reader.attempt()? { return #ok(Self::#name(value)); }),
                    }
                });
                let last = self.variant(*last);
                quote!(#(#tries)* #last)
            }
        }
    }
}
