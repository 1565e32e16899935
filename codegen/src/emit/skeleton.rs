//! Gets the declarations of structs and enums from typify, which nothing else in the crate sees.
//!
//! typify is given shapes only, under keys of our own: left to itself it drops constraints, merges
//! types of one name and panics on some enum values. Its impls are dropped too, since a serde
//! derive accepts values that the schema refuses.

use std::collections::HashMap;

use schemars::schema::{Schema, SchemaObject};
use serde_json::{Map, Value, json};
use typify::{TypeSpace, TypeSpacePatch, TypeSpaceSettings};

use crate::name::TypeNames;
use crate::shape::Shapes;
use crate::shape::types::{Content, Form, Presence, Struct, TypeId, Variant};

/// The declarations by type. Their fields and variants are in the schema's order, with
/// placeholders for names and field types.
pub(super) fn skeletons(
    shapes: &Shapes,
    names: &TypeNames,
) -> Result<HashMap<TypeId, syn::Item>, String> {
    let mut settings = TypeSpaceSettings::default();
    let leaf: SchemaObject = serde_json::from_value(leaf()).map_err(|error| error.to_string())?;
    settings.with_conversion(leaf, "Leaf", std::iter::empty());
    let mut definitions: Vec<(String, Schema)> = Vec::new();
    let mut by_name = HashMap::new();
    for &id in &shapes.order {
        let shape = match &shapes.types[id].form {
            Form::Struct(record) => record_shape(record),
            Form::Words(variants) => {
                json!({ "type": "string", "enum": (0..variants.len()).map(variant_key).collect::<Vec<_>>() })
            }
            Form::Union(union) => union_shape(&union.variants),
            Form::Newtype(_) => continue,
        };
        let (key, name) = (format!("T{id}"), names[&id].ident.to_string());
        settings.with_patch(&key, TypeSpacePatch::default().with_rename(&name));
        definitions.push((key, serde_json::from_value(shape).map_err(|error| error.to_string())?));
        by_name.insert(name, id);
    }
    let mut space = TypeSpace::new(&settings);
    space.add_ref_types(definitions).map_err(|error| error.to_string())?;
    let file: syn::File =
        syn::parse2(without_impls(space.to_stream())).map_err(|error| error.to_string())?;
    let declaration = |item: syn::Item| {
        let (syn::Item::Struct(syn::ItemStruct { ident, .. })
        | syn::Item::Enum(syn::ItemEnum { ident, .. })) = &item
        else {
            return None;
        };
        Some((*by_name.get(&ident.to_string())?, item))
    };
    Ok(file.items.into_iter().filter_map(declaration).collect())
}

/// Parsing what is about to be dropped would be most of the generator's time.
fn without_impls(items: proc_macro2::TokenStream) -> proc_macro2::TokenStream {
    use proc_macro2::{Delimiter, TokenTree};
    let (mut kept, mut item, mut declares) = (Vec::new(), Vec::new(), false);
    for token in items {
        declares |= matches!(&token, TokenTree::Ident(word) if word == "struct" || word == "enum");
        let ends = matches!(&token, TokenTree::Group(body) if body.delimiter() == Delimiter::Brace);
        item.push(token);
        if ends && std::mem::take(&mut declares) {
            kept.append(&mut item);
        } else if ends {
            item.clear();
        }
    }
    kept.into_iter().collect()
}

fn leaf() -> Value {
    json!({ "type": "string", "format": "toolcast-leaf" })
}

// typify sorts by key, so keys are numbered at a fixed width.
fn variant_key(at: usize) -> String {
    format!("V{at:08}")
}

fn record_shape(record: &Struct) -> Value {
    let key = |at: usize| format!("f{at:08}");
    let count = record.fields.len() + usize::from(record.extra.is_some());
    let is_required = |at: &usize| {
        record.fields.get(*at).is_none_or(|field| field.presence != Presence::Optional)
    };
    let properties: Map<String, Value> = (0..count).map(|at| (key(at), leaf())).collect();
    let required: Vec<String> = (0..count).filter(is_required).map(key).collect();
    let mut shape = json!({ "type": "object", "properties": properties, "required": required });
    if record.extra.is_none() {
        shape["additionalProperties"] = json!(false);
    }
    shape
}

fn union_shape(variants: &[Variant]) -> Value {
    let unit = |at: usize| json!({ "type": "string", "enum": [variant_key(at)] });
    let branch = |(at, variant): (usize, &Variant)| match variant.content {
        Content::Constant(_) => unit(at),
        Content::Holds(_) => {
            json!({ "type": "object", "properties": { variant_key(at): leaf() }, "required": [variant_key(at)], "additionalProperties": false })
        }
    };
    // typify would unwrap a union of one, so each gets a spare variant, which has no name to take.
    json!({ "oneOf": variants.iter().enumerate().map(branch).chain([unit(variants.len())]).collect::<Vec<_>>() })
}
