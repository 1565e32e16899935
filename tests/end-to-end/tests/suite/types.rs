//! Arguments arrive as the types that one would have written.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use toolcast_end_to_end::shop::{Call, count, edit_order, find_items, place_order, track};
use toolcast_end_to_end::web_search;
use toolcast_runtime::{BoundedInt, BoundedString, BoundedVec, CallError, Map, formats};

/// Parses a call, and checks that it comes back whole from its own JSON.
macro_rules! parse {
    ($variant:ident, $name:literal, $($json:tt)+) => {{
        let call = Call::parse($name, &json!($($json)+).to_string()).unwrap();
        assert_eq!(Call::parse($name, &call.arguments_json()).unwrap(), call);
        let Call::$variant(args) = call else { panic!("not a call to {}", $name) };
        args
    }};
}

fn pointers(error: &CallError) -> Vec<&str> {
    error.faults().iter().map(|fault| fault.pointer()).collect()
}

#[test]
fn json_schema_gives_bounded_fields_and_reads_defaults() {
    let call =
        toolcast_end_to_end::Call::parse("web_search", r#"{"search_type":"news","query":"tides"}"#)
            .unwrap();
    assert_eq!(call.arguments_json(), r#"{"query":"tides","search_type":"news"}"#);
    let toolcast_end_to_end::Call::WebSearch(args) = call;
    assert!(!args.limit.is_sent());
    let (query, limit): (BoundedString<1, 500>, BoundedInt<1, 100>) = (args.query, *args.limit);
    assert_eq!((&*query, limit.get()), ("tides", 10));
    assert_eq!(args.search_type, Some(web_search::SearchType::News));
}

#[test]
fn parameter_info_gives_nested_structs_and_enums() {
    let args = parse!(FindItems, "find_items", { "query": "lamp", "filters": { "status": "sold_out", "tags": ["brass"] } });
    let filters = find_items::Filters {
        status: find_items::FiltersStatus::SoldOut,
        tags: Some(vec!["brass".to_owned()]),
    };
    assert_eq!(args, find_items::Args { filters: Some(filters), ..find_items::Args::new("lamp") });
}

#[test]
fn a_string_enum_has_its_text() {
    use find_items::FiltersStatus;
    assert_eq!(FiltersStatus::ALL, [FiltersStatus::InStock, FiltersStatus::SoldOut]);
    assert_eq!(FiltersStatus::InStock.to_string(), "in_stock");
    assert_eq!("sold_out".parse::<FiltersStatus>().unwrap(), FiltersStatus::SoldOut);
    assert!("SoldOut".parse::<FiltersStatus>().is_err());
}

#[test]
fn a_tagged_union_with_shared_fields_is_an_enum() {
    let args = parse!(PlaceOrder, "place_order", {
        "lines": [{ "sku": "AB-1" }],
        "payment": { "amount": { "cents": 250 }, "email": "till@example.com", "by": "invoice" },
    });
    let Some(place_order::Payment::Invoice(invoice)) = args.payment else {
        panic!("not an invoice")
    };
    assert_eq!(invoice.email, formats::Email::try_from("till@example.com").unwrap());
    assert_eq!(
        (invoice.amount.cents.get(), *invoice.amount.currency),
        (250, place_order::MoneyCurrency::Eur)
    );
    let lines: BoundedVec<place_order::Line, 1, 3> = args.lines;
    assert_eq!((lines[0].sku.as_str(), lines[0].quantity.get()), ("AB-1", 1));
}

#[test]
fn tuples_maps_and_unions_of_types_keep_their_shape() {
    let args = parse!(PlaceOrder, "place_order", {
        "lines": [{ "sku": "AB-1" }], "when": "tonight", "spot": [59.9, 10], "tip": 1.15,
        "coupons": ["a", "b"], "labels": { "door": "red" }, "metadata": { "any": [1] },
    });
    assert_eq!(args.when, Some(Some(place_order::When::Tonight)));
    assert_eq!(args.spot.map(|(north, east)| (north.get(), east)), Some((59.9, 10.0)));
    assert_eq!(args.tip.map(place_order::Tip::get), Some(1.15));
    assert_eq!(args.coupons.unwrap().into_inner(), ["a", "b"]);
    assert_eq!(args.labels, Some(BTreeMap::from([("door".to_owned(), "red".to_owned())])));
    let metadata: Map<String, Value> = args.metadata.unwrap();
    assert_eq!(metadata["any"], json!([1]));
}

#[test]
fn a_constrained_type_cannot_be_given_a_bad_value() {
    assert_eq!(place_order::LineSku::try_from("AB-12").unwrap(), "AB-12");
    let error = place_order::LineSku::try_from("ab").unwrap_err().to_string();
    assert!(error.contains(r"^[A-Z]{2}-\d+$"), "{error}");
    for tip in [0.0, 1.16, f64::NAN] {
        assert!(place_order::Tip::try_from(tip).is_err(), "{tip}");
    }
    assert!(place_order::Coupons::try_from(vec!["a".to_owned(), "a".to_owned()]).is_err());
}

#[test]
fn absent_null_and_a_value_stay_distinct() {
    let empty = parse!(EditOrder, "edit_order", {});
    assert_eq!((empty.note, empty.owner.sent(), *empty.urgent), (None, None, true));
    assert_eq!(parse!(EditOrder, "edit_order", { "note": null, "owner": null }).note, Some(None));
    assert_eq!(parse!(EditOrder, "edit_order", { "note": "x" }).note, Some(Some("x".to_owned())));
    assert_eq!(parse!(EditOrder, "edit_order", {}), edit_order::Args::default());
}

#[test]
fn a_struct_with_rules_across_fields_is_still_a_struct() {
    let mut args = parse!(Track, "track", { "order": 7, "by": "air", "flight": "F1" });
    assert_eq!(
        (args.order, args.by, args.flight.as_deref()),
        (Some(7), Some(track::By::Air), Some("F1"))
    );
    args.validate().unwrap();
    args.flight = None;
    assert_eq!(pointers(&args.validate().unwrap_err()), ["/flight"]);
}

#[test]
fn a_recursive_union_is_chosen_by_its_keys() {
    let args = parse!(Count, "count", { "where": { "not": { "all": [{ "tag": "old" }] } }, "exact": true });
    let Some(count::Filter::Not(not)) = args.r#where else { panic!("not a negation") };
    let count::Filter::All(all) = *not.not else { panic!("not a conjunction") };
    assert_eq!(all.all, [count::Filter::Tag(count::FilterTag::new("old"))]);
    assert_eq!(args.extra, BTreeMap::from([("exact".to_owned(), true)]));
}

#[test]
fn a_value_that_draws_on_two_branches_is_still_typed() {
    let desk = parse!(Count, "count", { "notify": { "desk": 2 } });
    assert_eq!(desk.notify, Some(count::Notify::Desk(count::NotifyDesk { desk: 2 })));
    let both = parse!(Count, "count", { "notify": { "desk": 2, "room": "a" } });
    let mixed = count::NotifyMixed { room: Some("a".to_owned()), desk: Some(2) };
    assert_eq!(both.notify, Some(count::Notify::Mixed(mixed)));
}

#[test]
fn serde_is_as_strict_as_the_decoder() {
    let read = serde_json::from_str::<web_search::Args>;
    assert_eq!(read(r#"{"query":"a","limit":2.0}"#).unwrap().limit, 2);
    let refused = [
        r#"{"query":""}"#,
        r#"{"query":"a","page":2}"#,
        r#"{"query":"a","query":"b"}"#,
        r#"{"query":"a","search_type":{"web":null}}"#,
        r#"{"query":"a","search_type":null}"#,
        r#"["a",1,"web"]"#,
    ];
    for text in refused {
        assert!(read(text).is_err(), "{text}");
    }
    assert!(serde_json::from_value::<track::Args>(json!({ "order": 1, "parcel": "p" })).is_err());
}

#[test]
fn a_format_beside_a_pattern_compares_by_value() {
    let [early, late] = ["2025-01-31T10:00:00+05:00", "2025-01-31T09:00:00Z"]
        .map(|text| track::Since::try_from(text).unwrap());
    assert!(early < late && early == "2025-01-31T05:00:00Z");
}
