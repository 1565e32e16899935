//! The types that a closure can take beside a `ToolInfo`.

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::check::CallError;
use crate::decode::Validator;
use crate::json::Limits;

/// A type that [`Registry::register_with`](crate::Registry::register_with) can give a call to: any
/// that is `Serialize` and `Deserialize`, or [`IgnoredAny`] for a closure that wants no arguments.
/// `Kind` only keeps those two apart, and is inferred.
///
/// A call is refused if the type would drop a member or change a value. Under `tag`, `untagged`
/// and `flatten`, serde does both silently, so there the value is written back and compared
/// with the call. Nothing is written for a type that serde reads directly.
///
/// | What is written back | The call |
/// |---|---|
/// | has more members, as with `default`; a set in another order; `42.0` for `42` | runs |
/// | lacks a member or renames it, as with `skip_serializing_if` or `alias` | runs if the type is seen to read it |
/// | spells a string another way, as a timestamp does | runs if the type has read the string, which `other` and `skip_deserializing` have not |
/// | has another number or boolean, beyond a fraction's nearest float | is refused |
/// | is an error | is refused |
///
/// The second and third are settled by reading that part of the call again with one edit. A call
/// that needs more such reading than 8 MiB and 32 times its length is refused. So is a value that no
/// edit shows to be read: one in a field that is never written, or a skipped one that is all there is
/// in a flattened `Option`.
#[diagnostic::on_unimplemented(
    message = "a tool's closure cannot take `{Self}`",
    label = "this needs `Serialize`, `Deserialize`, `Send` and `'static`",
    note = "`Serialize` is how a call is shown to have lost nothing: derive it beside `Deserialize`"
)]
pub trait FromArguments<Kind>: Sized + Send + 'static {
    #[doc(hidden)]
    fn from_arguments(validator: &Validator, text: &str, limits: Limits)
    -> Result<Self, CallError>;
}

#[diagnostic::do_not_recommend]
impl<A: Serialize + DeserializeOwned + Send + 'static> FromArguments<()> for A {
    #[inline]
    fn from_arguments(
        validator: &Validator,
        text: &str,
        limits: Limits,
    ) -> Result<Self, CallError> {
        validator.decode(text, limits)
    }
}

#[diagnostic::do_not_recommend]
impl FromArguments<Self> for IgnoredAny {
    #[inline]
    fn from_arguments(
        validator: &Validator,
        text: &str,
        limits: Limits,
    ) -> Result<Self, CallError> {
        validator.check_within(text, limits).map(|()| Self)
    }
}
