//! Several toolsets in one crate.

use toolcast_codegen::Builder;

fn main() {
    Builder::new("schemas/search").deny_warnings().build();
    for name in ["shop", "names", "text"] {
        Builder::new(format!("schemas/{name}")).name(name).deny_warnings().build();
    }
    Builder::new("schemas/shop")
        .name("options")
        .include("edit_order")
        .include("find_items")
        .keep_optional_for("edit_order")
        .rename_tool("find_items", "catalogue")
        .rename_type("find_items", "FiltersStatus", "Status")
        .derive("Eq")
        .type_attribute("edit_order", "Args", "#[derive(Hash)]")
        .build();
}
