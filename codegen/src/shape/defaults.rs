//! Decides which optional members are filled in with their default.

use toolcast_runtime::__private::Json;

use super::Shaper;
use super::types::{Presence, Type};
use crate::analysis::{Flat, Position};
use crate::diagnostic::Problem;

impl Shaper<'_> {
    pub(super) fn optional(
        &mut self,
        flat: &Flat,
        name: &str,
        position: &Position,
        ty: &Type,
    ) -> Presence {
        let Some((holder, default)) = self.annotation(&position.must, "default") else {
            return Presence::Optional;
        };
        let default = default.clone();
        let place = self.schemas.notes(holder).place.child("default");
        let problem = if position.is_loose() {
            return Presence::Optional;
        } else if !self.schemas.judge(&position.must)(&default) {
            match self.schemas.first_fault(&position.must, &default) {
                Some(fault) => format!("breaks its own schema ({fault})"),
                None => "breaks its own schema".to_owned(),
            }
        } else if !fits(&default, ty) {
            "holds a number beyond the range of its type".to_owned()
        } else if self.schemas.presence_matters(flat, name) {
            return Presence::Optional;
        } else {
            return Presence::Default(default);
        };
        if default != Json::Null {
            let warning = Problem::warning(
                &place,
                format!("the default of {name:?} {problem}, so it is ignored"),
            );
            self.problems
                .push(warning.help("correct or remove it; until then the field is an `Option`"));
        }
        Presence::Optional
    }
}

/// The checker knows nothing of Rust's ranges.
fn fits(default: &Json, ty: &Type) -> bool {
    let beyond = |value: &Json| {
        let Some(numeral) = value.as_number().map(|number| number.numeral()) else { return false };
        match (ty, numeral.to_integer()) {
            (Type::Number { .. } | Type::Any, _) => !numeral.to_f64().is_finite(),
            (Type::Uint { .. }, exact) => exact.is_none(),
            (_, Some(exact)) => i64::try_from(exact).is_err(),
            (_, None) => numeral.is_integer() || !numeral.to_f64().is_finite(),
        }
    };
    match ty {
        Type::Nullable(inner) => fits(default, inner),
        _ => !any_within(default, &beyond),
    }
}

fn any_within(value: &Json, test: &dyn Fn(&Json) -> bool) -> bool {
    test(value)
        || match value {
            Json::Array(items) => items.iter().any(|item| any_within(item, test)),
            Json::Object(members) => members.iter().any(|(_, member)| any_within(member, test)),
            _ => false,
        }
}
