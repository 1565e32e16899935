#![allow(warnings)]

include!(concat!(env!("OUT_DIR"), "/types.rs"));
#[cfg(feature = "parse")]
include!(concat!(env!("OUT_DIR"), "/parse.rs"));
