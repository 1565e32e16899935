//! Runs the snippets of the manual as doctests.

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme = "README.md",
    errors = "docs/errors.md",
    generator = "docs/generator.md",
    patterns_and_formats = "docs/patterns-and-formats.md",
    providers = "docs/providers.md",
    schema_files = "docs/schema-files.md",
    turn = "docs/turn.md",
    types = "docs/types.md",
}
