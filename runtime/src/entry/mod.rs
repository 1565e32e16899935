//! The ways into the decoder.

use crate::{Arguments, CallError, Options, Repair, Toolset};

pub fn parse<T: Toolset>(_name: &str, _text: &str) -> Result<T::Call, CallError> {
    unimplemented!()
}
pub fn parse_with<T: Toolset>(
    _name: &str,
    _text: &str,
    _options: &Options,
) -> Result<(T::Call, Vec<Repair>), CallError> {
    unimplemented!()
}
pub fn from_value<T: Toolset>(
    _name: &str,
    _value: &serde_json::Value,
) -> Result<T::Call, CallError> {
    unimplemented!()
}
pub fn parse_arguments<A: Arguments>(
    _text: &str,
    _options: &Options,
) -> Result<(A, Vec<Repair>), CallError> {
    unimplemented!()
}
