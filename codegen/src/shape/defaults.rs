//! Decides which optional members read as their default when they are absent.

use toolcast_core::json::{Json, Numeral};
use toolcast_core::schema::Problem;

use super::shaper::Shaper;
use super::types::{Form, Presence, Type};
use crate::analysis::Position;

impl Shaper<'_> {
    pub(super) fn optional(&mut self, name: &str, position: &Position, ty: &Type) -> Presence {
        let Some((holder, default)) = self.annotation(&position.must, "default") else {
            return Presence::Optional;
        };
        let default = default.clone();
        let place = self.schemas.notes(holder).location.child("default");
        let problem = if position.is_loose() || !self.settings.fill_defaults {
            return Presence::Optional;
        } else if !self.schemas.accepts(&position.must, &default) {
            match self.schemas.first_fault(&position.must, &default) {
                Some(fault) => format!("breaks its own schema ({fault})"),
                None => "breaks its own schema".to_owned(),
            }
        } else if !self.fits(&default, ty) {
            "holds a number that its type cannot keep".to_owned()
        } else {
            return Presence::Default(default);
        };
        if default != Json::Null {
            let message = format!("the default of {name:?} {problem}, so it is ignored");
            let help = "correct or remove it; until then the field is an `Option`";
            self.problems.push(Problem::warning(&place, message).help(help));
        }
        Presence::Optional
    }

    /// The checker knows nothing of Rust's ranges. Inside a struct or a union, a number has to fit
    /// whichever type it meets.
    fn fits(&self, default: &Json, ty: &Type) -> bool {
        let has_tuple = ty.parts().iter().any(|part| matches!(part, Type::Tuple(_)));
        let mut leaf = ty.parts().pop().filter(|_| !has_tuple);
        if let Some(&Type::Named(id)) = leaf
            && let Form::Newtype(newtype) = &self.types[id].form
        {
            leaf = Some(&newtype.inner);
        }
        let is_held = |numeral: Numeral<'_>| {
            let is_signed = numeral.to_integer().is_some_and(|exact| i64::try_from(exact).is_ok());
            match leaf {
                Some(Type::Int { .. }) => is_signed,
                Some(Type::Uint { .. }) => numeral.to_integer().is_some(),
                Some(Type::Number { .. }) => numeral.held_as_f64().is_ok(),
                Some(Type::Any | Type::IntOrFloat) => numeral.held_as_value().is_ok(),
                _ => numeral.held_as_f64().is_ok() && (is_signed || !numeral.is_integer()),
            }
        };
        all_numbers(default, &is_held)
    }
}

fn all_numbers(value: &Json, test: &dyn Fn(Numeral<'_>) -> bool) -> bool {
    match value {
        Json::Number(number) => test(number.numeral()),
        Json::Array(items) => items.iter().all(|item| all_numbers(item, test)),
        Json::Object(members) => members.iter().all(|(_, member)| all_numbers(member, test)),
        _ => true,
    }
}
