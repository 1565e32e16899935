//! Options that choose tools, name nothing, or ask for a provider's rules.

use insta::assert_snapshot;
use toolcast_codegen::{Builder, Provider};

use crate::folder::{Folder, PING, TIDE};

fn tools(builder: Builder) -> Vec<String> {
    builder.generate().unwrap().tools().map(str::to_owned).collect()
}

#[test]
fn a_tool_that_is_left_out_is_not_checked() {
    let broken = r#"{"properties": {"x": {"type": "strng"}}}"#;
    let folder = Folder::new(&[("tide.json", TIDE), ("ping.yaml", PING), ("broken.json", broken)]);
    assert!(folder.builder().generate().is_err());
    assert_eq!(tools(folder.builder().exclude("broken")), ["get_tide", "ping"]);
    assert_eq!(tools(folder.builder().include("ping")), ["ping"]);
}

#[test]
fn options_that_name_nothing() {
    assert_snapshot!(Folder::new(&[("tide.json", TIDE)]).errors(|builder| {
        builder
            .exclude("get_tides")
            .keep_optional_for("update_issue")
            .rename_tool("GetTide", "tide")
            .rename_type("get_tide", "Units", "Measure")
            .type_attribute("get_tide", "Arguments", "#[non_exhaustive]")
    }));
}

#[test]
fn options_that_are_not_rust() {
    assert_snapshot!(Folder::new(&[("tide.json", TIDE)]).errors(|builder| {
        builder
            .derive("Eq, Hash")
            .attribute("non_exhaustive")
            .rename_type("get_tide", "Unit", "a b")
    }));
}

#[test]
fn provider_refusals() {
    let many: String = (0..129).map(|number| format!("{{\"name\": \"t{number}\"}}\n")).collect();
    let folder = Folder::new(&[("many.jsonl", &many)]);
    assert_snapshot!(folder.errors(|builder| builder.provider(Provider::OpenAiChat)));
    assert_eq!(tools(folder.builder().provider(Provider::OpenAiChat).exclude("t0")).len(), 128);
}

#[test]
fn provider_refusal_of_one_tool() {
    let folder = Folder::new(&[("list.json", r#"{"type": "array"}"#)]);
    assert_snapshot!(folder.errors(|builder| {
        builder.reading(toolcast_codegen::Reading::Standard).provider(Provider::Anthropic)
    }));
}

#[test]
fn mappings_that_apply_nowhere() {
    assert_snapshot!(Folder::new(&[("tide.json", TIDE)]).errors(|builder| {
        builder
            .map_format("uuid", "uuid::Uuid")
            .map_definition("Port", "crate::Port")
            .map_place("get_tide", "/day", "u8")
            .map_place("*", "days", "u8")
    }));
}

#[test]
fn a_mapped_type_needs_its_whole_path() {
    for path in ["Uuid", "Box<Unit>", "super::Id", "u8; fn f() {}", ""] {
        let errors =
            Folder::new(&[("tide.json", TIDE)]).errors(|it| it.map_place("*", "/days", path));
        assert!(errors.contains("by its whole path"), "{errors}");
    }
}

#[test]
fn no_tool_can_be_the_handlers_fallback() {
    let folder = Folder::new(&[("fallback.yaml", "name: fallback")]);
    assert_eq!(tools(folder.builder()), ["fallback"]);
    assert!(folder.errors(Builder::handler_fallback).contains("rename_tool"));
}

#[test]
fn deep_types_come_with_the_recursion_limit_that_they_need() {
    let nested = |levels| {
        let wrap = |inner, _| {
            format!(r#""next": {{"type": "array", "items": {{"properties": {{{inner}}}}}}}"#)
        };
        Folder::with_properties(&(0..levels).fold(r#""end": {}"#.to_owned(), wrap))
    };
    assert_eq!(nested(20).warnings(), "");
    assert!(nested(30).warnings().contains(r#"#![recursion_limit = "512"]"#));
    assert!(nested(30).builder().deny_warnings().generate().is_ok());
}

#[test]
fn a_schema_that_is_too_long_to_print_exactly_gets_a_warning() {
    let tangled = |count: usize, items: &str| {
        let rule = |n, then: &str| format!(r#"{{"if": {{"required": ["k{n}"]}}, "then": {then}}}"#);
        let rows = |n| {
            let item = rule(n, r#"{"properties": {"f": {}}}"#);
            format!(r#"{{"properties": {{"rows": {{"type": "array", "items": {item}}}}}}}"#)
        };
        let rules: Vec<_> = (0..count).map(|n| rule(n, &rows(n))).collect();
        let rows = format!(r#"{{"rows": {{"type": "array", "items": {items}}}}}"#);
        let rules = rules.join(",");
        Folder::with_properties(&format!(r#""a": {{"properties": {rows}, "allOf": [{rules}]}}"#))
    };
    assert_eq!(tangled(3, "{}").warnings(), "");
    assert!(tangled(30, "{}").warnings().contains("too long to print"));
    assert!(tangled(30, "{}").builder().deny_warnings().generate().is_ok());
    for advised in [r#"{"properties": {"f": {}}}"#, r#"{"additionalProperties": true}"#] {
        assert_eq!(tangled(30, advised).warnings(), "");
    }
}
