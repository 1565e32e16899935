//! Generates the tools that the targets call.

use toolcast_codegen::{Builder, Reading};

fn main() {
    Builder::new("schemas/reader").name("reader").reading(Reading::Standard).build();
    Builder::new("schemas/decoders").name("decoders").partial_all().build();
}
