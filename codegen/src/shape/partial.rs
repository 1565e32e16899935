//! How each type shows in the typed view of a call that is still being written.

use toolcast_core::schema::reach;
use toolcast_core::slim::Collect;

use super::types::{Form, Shapes, Type, TypeId};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum PartialShape {
    /// It appears once it has ended, as this type.
    Whole(Type),
    /// A string that nothing but its length constrains.
    Text,
    /// The partial form of this struct.
    Object(TypeId),
    List(Box<PartialShape>),
    Map(Box<PartialShape>),
    Nullable(Box<PartialShape>),
    Boxed(Box<PartialShape>),
}

impl PartialShape {
    fn object(&self) -> Option<TypeId> {
        match self {
            Self::Whole(_) | Self::Text => None,
            Self::Object(id) => Some(*id),
            Self::List(inner) | Self::Map(inner) | Self::Nullable(inner) | Self::Boxed(inner) => {
                inner.object()
            }
        }
    }
}

impl Shapes {
    pub fn partial(&self, ty: &Type) -> PartialShape {
        self.partial_within(ty, &mut Vec::new())
    }

    pub fn partial_input(&self) -> PartialShape {
        self.partial(&Type::Named(self.input))
    }

    /// The structs that the view of the arguments has partial forms of.
    pub fn partial_structs(&self) -> Vec<TypeId> {
        reach(self.partial_input().object().as_slice(), &|id| {
            let members = self.types[id].members();
            members.into_iter().filter_map(|ty| self.partial(ty).object()).collect_vec()
        })
    }

    /// `unwrapped` are the newtypes around `ty`. A view has none, so it cannot recur through one.
    fn partial_within(&self, ty: &Type, unwrapped: &mut Vec<TypeId>) -> PartialShape {
        let mut of = |inner: &Type| Box::new(self.partial_within(inner, unwrapped));
        let shape = match ty {
            Type::String(_) => Some(PartialShape::Text),
            Type::List(item, _) => Some(PartialShape::List(of(item))),
            Type::Map(values) => Some(PartialShape::Map(of(values))),
            Type::Nullable(inner) => {
                Some(of(inner)).filter(|it| is_partial(it)).map(PartialShape::Nullable)
            }
            Type::Boxed(inner) => {
                Some(of(inner)).filter(|it| is_partial(it)).map(PartialShape::Boxed)
            }
            &Type::Named(id) => match &self.types[id].form {
                Form::Struct(_) => Some(PartialShape::Object(id)),
                Form::Newtype(newtype) if !unwrapped.contains(&id) => {
                    unwrapped.push(id);
                    let inner = self.partial_within(&newtype.inner, unwrapped);
                    let is_guarded = self.types[id].is_opaque() && self.types[id].is_scalar();
                    (is_partial(&inner) && !is_guarded).then_some(inner)
                }
                _ => None,
            },
            _ => None,
        };
        shape.unwrap_or_else(|| PartialShape::Whole(ty.clone()))
    }
}

fn is_partial(shape: &PartialShape) -> bool {
    !matches!(shape, PartialShape::Whole(_))
}
