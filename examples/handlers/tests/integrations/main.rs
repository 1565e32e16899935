//! The runtime's optional features, on the real libraries.

mod mcp;
mod rig;
mod spans;
