//! Frozen: every option of the first release.

use toolcast_codegen::{Builder, Fallback, Provider, Reading};

fn main() {
    let builder = Builder::new("schemas")
        .name("frozen")
        .reading(Reading::Strict)
        .exclude("retired")
        .keep_optional_for("edit-plot")
        .rename_tool("edit-plot", "edit")
        .rename_type("sow", "BedSoil", "Soil")
        .derive("Clone")
        .attribute("#[allow(deprecated)]")
        .type_attribute("edit-plot", "Args", "#[derive(Eq)]")
        .provider(Provider::Anthropic)
        .deny_warnings();
    builder.build();

    let generated = builder.generate().expect("the frozen schemas build");
    assert!(generated.warnings().is_empty() && !generated.code().is_empty());
    assert_eq!(generated.tools().collect::<Vec<_>>(), ["edit-plot", "find_seeds", "rest", "sow"]);
    let is_notes = |place: &&Fallback| place.tool() == "sow" && place.path() == "/notes/*";
    let notes = generated.fallbacks().iter().find(is_notes).expect("a free-form member");
    assert!(!notes.uses_checker() && !notes.reason().is_empty());
    assert!(Builder::new("schemas").include("absent").keep_optional().generate().is_err());
}
