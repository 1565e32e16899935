//! Generates the tools in `schemas/`.

fn main() {
    toolcast_codegen::Builder::new("schemas").build();
}
