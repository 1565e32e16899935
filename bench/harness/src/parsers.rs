//! The peers that fill serde structs and check no constraint.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Contestant;

/// A way from the text of a call to a serde struct.
pub trait Parser {
    fn parse<T: DeserializeOwned>(&mut self, tool: &str, text: &str) -> Option<T>;
}

/// A toolset as an enum of plain serde structs.
pub trait Structs: Serialize + Sized {
    fn parse(parser: &mut impl Parser, tool: &str, text: &str) -> Option<Self>;

    fn contestant<'a>(name: &'static str, mut parser: impl Parser + 'a) -> Contestant<'a> {
        Contestant::new(name, move |call, output| {
            output.take(&Self::parse(&mut parser, &call.name, &call.text))
        })
    }
}

pub struct SerdeJson;

impl Parser for SerdeJson {
    fn parse<T: DeserializeOwned>(&mut self, _: &str, text: &str) -> Option<T> {
        serde_json::from_str(text).ok()
    }
}

pub struct Jiter;

impl Parser for Jiter {
    fn parse<T: DeserializeOwned>(&mut self, _: &str, text: &str) -> Option<T> {
        jiter::serde::from_str(text).ok()
    }
}

pub struct Sonic;

impl Parser for Sonic {
    fn parse<T: DeserializeOwned>(&mut self, _: &str, text: &str) -> Option<T> {
        sonic_rs::from_str(text).ok()
    }
}

/// simd-json parses in place, so it needs a copy of the text. Its buffers are used again.
#[derive(Default)]
pub struct SimdJson {
    copy: Vec<u8>,
    buffers: simd_json::Buffers,
}

impl Parser for SimdJson {
    fn parse<T: DeserializeOwned>(&mut self, _: &str, text: &str) -> Option<T> {
        self.copy.clear();
        self.copy.extend_from_slice(text.as_bytes());
        simd_json::serde::from_slice_with_buffers(&mut self.copy, &mut self.buffers).ok()
    }
}
