//! How each type shows in the typed view of a call that is still being written.

use toolcast_core::schema::reach;

use super::types::{Form, Shapes, Type, TypeId};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Growth {
    /// It appears once it has ended, as this type.
    Whole(Type),
    /// A string that nothing but its length constrains.
    Text,
    /// The twin of this struct.
    Object(TypeId),
    List(Box<Growth>),
    Map(Box<Growth>),
    Nullable(Box<Growth>),
    Boxed(Box<Growth>),
}

impl Growth {
    fn twin(&self) -> Option<TypeId> {
        match self {
            Self::Whole(_) | Self::Text => None,
            Self::Object(id) => Some(*id),
            Self::List(inner) | Self::Map(inner) | Self::Nullable(inner) | Self::Boxed(inner) => {
                inner.twin()
            }
        }
    }
}

impl Shapes {
    pub fn growth(&self, ty: &Type) -> Growth {
        self.growth_within(ty, &mut Vec::new())
    }

    pub fn input_growth(&self) -> Growth {
        self.growth(&Type::Named(self.input))
    }

    /// The structs that the view of the arguments has twins of.
    pub fn twins(&self) -> Vec<TypeId> {
        reach(self.input_growth().twin().as_slice(), &|id| {
            let members = self.types[id].members();
            members.into_iter().filter_map(|ty| self.growth(ty).twin()).collect()
        })
    }

    /// `unwrapped` are the newtypes around `ty`. A view has none, so it cannot recur through one.
    fn growth_within(&self, ty: &Type, unwrapped: &mut Vec<TypeId>) -> Growth {
        let mut of = |inner: &Type| Box::new(self.growth_within(inner, unwrapped));
        let growth = match ty {
            Type::String(_) => Some(Growth::Text),
            Type::List(item, _) => Some(Growth::List(of(item))),
            Type::Map(values) => Some(Growth::Map(of(values))),
            Type::Nullable(inner) => Some(of(inner)).filter(|it| grows(it)).map(Growth::Nullable),
            Type::Boxed(inner) => Some(of(inner)).filter(|it| grows(it)).map(Growth::Boxed),
            &Type::Named(id) => match &self.types[id].form {
                Form::Struct(_) => Some(Growth::Object(id)),
                Form::Newtype(newtype) if !unwrapped.contains(&id) => {
                    unwrapped.push(id);
                    let inner = self.growth_within(&newtype.inner, unwrapped);
                    let is_guarded = self.types[id].is_opaque() && self.types[id].is_scalar();
                    (grows(&inner) && !is_guarded).then_some(inner)
                }
                _ => None,
            },
            _ => None,
        };
        growth.unwrap_or_else(|| Growth::Whole(ty.clone()))
    }
}

fn grows(growth: &Growth) -> bool {
    !matches!(growth, Growth::Whole(_))
}
