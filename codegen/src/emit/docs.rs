//! The docs of each type and of its members: the schema's description, and then our own remarks.

use toolcast_compile::pattern;
use toolcast_core::schema::{Constraint, Phrase};
use toolcast_core::slim::Collect;

use super::contents::Entry;
use super::text::code;
use crate::shape::types::{Constant, Field, Form, Named, Presence, Requirement, Type, Variant};

const CLOSED: &str = "It is `deny_unknown_fields`: its decoder, which `Deserialize` also uses, refuses any other member.";
const GUARD: &str = "No field holds it: it checks the text that a mapped type then reads.";
pub(super) const EXTRA: &str = "The members that the schema does not name.";

pub(super) fn of_type(entry: &Entry<'_>) -> String {
    let named = entry.named();
    let description = entry.role.clone().or_else(|| named.origin.description.clone());
    let description = description.unwrap_or_else(|| default_description(entry));
    let guard = (!entry.is_held).then(|| GUARD.to_owned());
    let closed = matches!(&named.form, Form::Struct(record) if record.extra.is_none());
    let remarks = [guard, constants(named), remark(named), closed.then(|| CLOSED.to_owned())];
    format!("{description}\n\n{}", remarks.into_iter().flatten().collect_vec().join(" "))
}

pub(super) fn of_field(field: &Field) -> String {
    let remark = match (&field.presence, &field.ty) {
        (Presence::Default(json), _) => &format!("Defaults to {}.", code(&json.to_string())),
        (Presence::Optional, Type::Nullable(_)) => "`None` if absent, and `Some(None)` if null.",
        _ => "",
    };
    format!("{}\n\n{remark}", field.description.as_deref().unwrap_or_default())
}

pub(super) fn of_variant(variant: &Variant) -> String {
    let value = || Some(code(&variant.constant()?.to_string()));
    variant.description.clone().or_else(value).unwrap_or_default()
}

fn default_description(entry: &Entry<'_>) -> String {
    let origin = &entry.named().origin;
    match (origin.identity(), origin.path.trim_start_matches("output:")) {
        (Some(name), _) if entry.is_shared() => {
            format!("{}, which several tools share.", code(name))
        }
        _ if entry.is_shared() => {
            format!("The {} of a type that several tools share.", code(&origin.word))
        }
        (_, "") => "The whole value.".to_owned(),
        (_, path) => format!("The value at {}.", code(path)),
    }
}

fn constants(named: &Named) -> Option<String> {
    let Form::Struct(record) = &named.form else { return None };
    let phrase = |it: &Constant| format!("{} is {}", code(&it.key), code(&it.value.to_string()));
    let phrases = record.constants.iter().map(phrase).collect_vec();
    (!phrases.is_empty()).then(|| format!("In JSON, its {}.", phrases.join(" and its ")))
}

/// What the type enforces that its declaration does not show.
fn remark(named: &Named) -> Option<String> {
    if let Some(keyword) = named.checked {
        return Some(format!(
            "The schema has a rule that this type does not show ({keyword}), which decoding enforces."
        ));
    }
    let Form::Newtype(newtype) = &named.form else { return None };
    let phrases = newtype.requirements.iter().map(in_words).collect_vec();
    (!phrases.is_empty()).then(|| format!("It must {}.", phrases.join(" and ")))
}

/// As it follows "must".
fn in_words(requirement: &Requirement) -> String {
    let phrase = match requirement {
        Requirement::Pattern(source) => {
            Constraint::Pattern(&pattern::owned(source.clone())).phrase(code)
        }
        Requirement::Format(format) => Constraint::Format(*format).phrase(code),
        Requirement::Bound(">=", bound) => Constraint::Minimum(bound).phrase(code),
        Requirement::Bound(">", bound) => Constraint::ExclusiveMinimum(bound).phrase(code),
        Requirement::Bound("<=", bound) => Constraint::Maximum(bound).phrase(code),
        Requirement::Bound(_, bound) => Constraint::ExclusiveMaximum(bound).phrase(code),
        Requirement::MultipleOf(step) => Constraint::MultipleOf(step).phrase(code),
        Requirement::OneOf(values) => Phrase::listed(values),
        Requirement::AnyOf(tests) => return tests.iter().map(in_words).collect_vec().join(" or "),
    };
    phrase.after_must()
}
