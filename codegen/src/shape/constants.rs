//! Takes away the fields that could hold only one value.

use toolcast_core::json::{Json, Number};
use toolcast_core::slim::{Collect, PushAll};

use super::types::{Choice, Constant, Content, Form, Named, Presence, Requirement, Type, Union};

pub(super) fn lift_constants(types: &mut [Named]) {
    for id in 0..types.len() {
        let Form::Struct(mut record) = types[id].form.clone() else { continue };
        for (position, field) in std::mem::take(&mut record.fields).into_iter().enumerate() {
            match only_value(&field.ty, types).filter(|_| field.presence == Presence::Required) {
                Some(value) => record.constants.push(Constant { key: field.key, value, position }),
                None => record.fields.push(field),
            }
        }
        types[id].form = Form::Struct(record);
    }
    for id in 0..types.len() {
        let Form::Union(union) = &types[id].form else { continue };
        let tags = lone_tags(union, types);
        let Form::Union(union) = &mut types[id].form else { continue };
        tags.into_iter().for_each(|(at, tag)| union.variants[at].content = Content::Constant(tag));
    }
}

fn only_value(ty: &Type, types: &[Named]) -> Option<Json> {
    let whole = |digits: String| Number::parse(&digits).map(Json::Number);
    let named = match ty {
        Type::Null => return Some(Json::Null),
        Type::Int { min, max, .. } if min == max => return whole(min.to_string()),
        Type::Uint { min, max } if min == max => return whole(min.to_string()),
        Type::Named(id) if types[*id].checked.is_none() => &types[*id],
        _ => return None,
    };
    match (&named.form, named.variants()) {
        (_, [only]) => only.constant().cloned(),
        (Form::Newtype(newtype), _) => match newtype.requirements.as_slice() {
            [Requirement::OneOf(values)] if values.len() == 1 => values.first().cloned(),
            _ => None,
        },
        _ => None,
    }
}

/// The variants that are nothing but the tag which selects them, and so need no struct.
fn lone_tags(union: &Union, types: &[Named]) -> Vec<(usize, Json)> {
    let lone = |key: &str, case: &Choice| {
        let Choice::Variant(at) = *case else { return None };
        let Type::Named(id) = *union.variants[at].held()? else { return None };
        let Form::Struct(record) = &types[id].form else { return None };
        let [tag] = record.constants.as_slice() else { return None };
        let is_bare = record.fields.is_empty() && record.extra.is_none();
        (is_bare && tag.key == key && types[id].checked.is_none())
            .then(|| (at, Json::object([(key.to_owned(), tag.value.clone())])))
    };
    let mut pending = union.arms.iter().filter_map(|arm| arm.otherwise.as_ref()).collect_vec();
    let mut tags = Vec::new();
    while let Some(choice) = pending.pop() {
        if let Choice::Tag { key, cases } = choice {
            tags.push_all(cases.iter().filter_map(|(_, case)| lone(key, case)));
            pending.extend(cases.iter().map(|(_, case)| case));
        }
    }
    tags
}
