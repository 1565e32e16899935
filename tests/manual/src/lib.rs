//! Runs the snippets of the manual as doctests. The README's program needs the shipped schemas, so
//! `tests/checks/install` runs it.

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    agent = "docs/agent.md",
    errors = "docs/errors.md",
    generator = "docs/generator.md",
    live = "docs/live.md",
    patterns_and_formats = "docs/patterns-and-formats.md",
    providers = "docs/providers.md",
    schema_files = "docs/schema-files.md",
    turn = "docs/turn.md",
    mcp = "docs/mcp.md",
    wire = "docs/wire.md",
    types = "docs/types.md",
}
