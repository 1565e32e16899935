//! Decides which optional members read as their default when they are absent.

use toolcast_core::json::{Json, Number};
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
        let beyond = |value: &Json| {
            let Some(numeral) = value.as_number().map(Number::numeral) else { return false };
            let is_signed = numeral.to_integer().is_some_and(|exact| i64::try_from(exact).is_ok());
            match leaf {
                Some(Type::Int { .. }) => !is_signed,
                Some(Type::Uint { .. }) => numeral.to_integer().is_none(),
                Some(Type::Number { .. }) => numeral.held_as_f64().is_err(),
                Some(Type::Any | Type::IntOrFloat) => numeral.held_as_value().is_err(),
                _ => numeral.held_as_f64().is_err() || (numeral.is_integer() && !is_signed),
            }
        };
        !any_within(default, &beyond)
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
