//! Several toolsets in one crate.

use toolcast_codegen::Builder;

fn main() {
    Builder::new("schemas/search").deny_warnings().build();
    for name in ["shop", "text"] {
        Builder::new(format!("schemas/{name}")).name(name).deny_warnings().build();
    }
    let mut names = Builder::new("schemas/names").name("names").deny_warnings();
    for name in ["Option", "Result", "Some", "None", "Ok", "Err", "String", "Vec"] {
        names = names.rename_type("prelude", &format!("{name}Value"), name);
    }
    names.build();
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
