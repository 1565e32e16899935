//! The runtime's optional features, on the real libraries.

mod forwarding;
mod manual;
mod mcp;
mod rig;
mod spans;
mod upstream;
