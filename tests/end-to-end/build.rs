//! Several toolsets in one crate.

use toolcast_codegen::Builder;

fn main() {
    Builder::new("schemas/search").partial("web_search").deny_warnings().build();
    for name in ["shop", "text", "before", "after"] {
        Builder::new(format!("schemas/{name}")).name(name).partial_all().deny_warnings().build();
    }
    let forge = Builder::new("schemas/forge").name("forge").handler_fallback().deny_warnings();
    forge
        .partial("open_issue")
        .type_attribute("ship", "To", "#[derive(Eq, Hash)]")
        .type_attribute("bill", "Billing", "#[derive(Clone, std::cmp::Eq)]")
        .build();
    Builder::new("schemas/mapped")
        .name("mapped")
        .map_format("uuid", "uuid::Uuid")
        .map_format("date-time", "jiff::Timestamp")
        .map_format("uri", "url::Url")
        .map_format("double", "f64")
        .map_format("uint64", "u64")
        .map_definition("Money", "crate::Price")
        .map_place("*", "/room", "u64")
        .map_place("book", "/seats", "usize")
        .map_place("book", "/guests/*/age", "u8")
        .map_place("book", "/escort/age", "u8")
        .map_place("book", "/child/age", "u8")
        .map_place("book", "/floors", "std::collections::BTreeMap<u8, String>")
        .map_place("book", "/fares/*", "crate::Fare")
        .map_place("book", "output:/room", "u16")
        .partial_all()
        .deny_warnings()
        .build();
    Builder::new("schemas/nulls")
        .name("nulls")
        .map_format("uuid", "uuid::Uuid")
        .keep_optional_for("plain_ticket")
        .partial_all()
        .deny_warnings()
        .build();
    let harbour = Builder::new("schemas/harbour").answer("plan").deny_warnings();
    harbour.clone().name("harbour").answer("ledger").partial("plan").build();
    harbour.name("answers").include("plan").build();
    Builder::new("schemas/many").name("many").answer("a00").handler_fallback().build();
    let mut names = Builder::new("schemas/names").name("names").partial_all().deny_warnings();
    for name in ["Option", "Result", "Some", "None", "Ok", "Err", "String", "Vec"] {
        names = names.rename_type("prelude", &format!("{name}Value"), name);
    }
    names.build();
    Builder::new("schemas/shop")
        .name("options")
        .include("edit_order")
        .include("find_items")
        .keep_optional_for("edit_order")
        .partial("find_items")
        .rename_tool("find_items", "catalogue")
        .rename_type("find_items", "FiltersStatus", "Status")
        .derive("Eq")
        .type_attribute("edit_order", "Args", "#[derive(Hash)]")
        .build();
}
