//! The builder's options show in the generated code.

use std::collections::HashSet;

use toolcast_end_to_end::options::{Call, Tool, catalogue, edit_order};

#[test]
fn only_included_tools_exist_and_renaming_keeps_the_wire_name() {
    assert_eq!(Tool::ALL, [Tool::EditOrder, Tool::Catalogue]);
    let call =
        Call::parse("find_items", r#"{"query":"a","filters":{"status":"in_stock"}}"#).unwrap();
    let Call::Catalogue(args) = call else { panic!("another tool") };
    assert_eq!(args.filters.unwrap().status, catalogue::Status::InStock);
}

#[test]
fn a_tool_that_updates_a_record_gets_no_defaults() {
    let call = Call::parse("edit_order", r#"{"owner":null}"#).unwrap();
    assert_eq!(call.arguments_json(), r#"{"owner":null}"#);
    assert_eq!(
        call,
        Call::EditOrder(edit_order::Args { note: None, owner: Some(None), urgent: None })
    );
}

#[test]
fn extra_derives_apply() {
    let distinct: HashSet<edit_order::Args> = [Default::default(), Default::default()].into();
    assert_eq!(distinct.len(), 1);
}
