//! The typed view of a call that is being written.

use toolcast_end_to_end::options;
use toolcast_end_to_end::shop::{Partial, Tool, count, edit_order, place_order};
use toolcast_runtime::{Live, Options};

fn order(live: &Live<Tool>) -> &place_order::partial::Args {
    let Some(Partial::PlaceOrder(args)) = live.partial() else { panic!("{live:?}") };
    args
}

fn after(name: &str, text: &str) -> Partial {
    let mut live = Live::<Tool>::new(name).unwrap();
    live.push(text).unwrap();
    live.partial().unwrap().clone()
}

#[test]
fn free_text_grows_and_other_scalars_appear_whole() {
    let mut live = Live::<Tool>::new("place_order").unwrap();
    assert_eq!(*order(&live), Default::default());
    live.push(r#"{"lines": [{"sku": "AB-1"#).unwrap();
    assert_eq!(order(&live).lines, Some(vec![Default::default()]));
    live.push(r#"", "quantity": 3"#).unwrap();
    let line = &order(&live).lines.as_ref().unwrap()[0];
    assert_eq!((line.sku.as_deref(), line.quantity), (Some("AB-1"), None));
    live.push(r#"}], "coupons": ["a\ud83c"#).unwrap();
    assert_eq!(order(&live).lines.as_ref().unwrap()[0].quantity.unwrap().get(), 3);
    assert_eq!(order(&live).coupons.as_deref().unwrap(), ["a"]);
    live.push(r#"\udf81\n"], "labels": {"t\u006f": "Ad"#).unwrap();
    assert_eq!(order(&live).coupons.as_deref().unwrap(), ["a🎁\n"]);
    assert_eq!(order(&live).labels.as_ref().unwrap()["to"], "Ad");
}

#[test]
fn null_is_shown_as_in_the_arguments() {
    let args = edit_order::partial::Args { note: Some(None), owner: Some(None), urgent: None };
    assert_eq!(after("edit_order", r#"{"note":null,"owner":null"#), Partial::EditOrder(args));
    let (note, owner) = (Some(Some("a".to_owned())), Some("b".to_owned()));
    let args = edit_order::partial::Args { note, owner: Some(owner), urgent: None };
    assert_eq!(after("edit_order", r#"{"note":"a","owner":"b"#), Partial::EditOrder(args));
}

#[test]
fn a_union_appears_once_it_has_ended() {
    let start = r#"{"open": true, "notify": {"desk": 4"#;
    let mut args = count::partial::Args::default();
    args.extra.insert("open".to_owned(), true);
    assert_eq!(after("count", start), Partial::Count(args));
    let Partial::Count(args) = after("count", &format!("{start}}}")) else { panic!() };
    assert!(matches!(args.notify, Some(count::Notify::Desk(_))));
}

#[test]
fn only_chosen_tools_have_a_view() {
    assert!(Live::<options::Tool>::new("edit_order").unwrap().partial().is_none());
    let live = Live::<options::Tool>::new("find_items").unwrap();
    assert!(matches!(live.partial(), Some(options::Partial::Catalogue(_))));
}

#[test]
fn a_value_that_waits_for_a_repair_is_left_out() {
    let mut live = Live::<Tool>::with_options("place_order", &Options::lenient()).unwrap();
    live.push(r#"{"lines": "[{\"sku\": \"AB-1\"}]", "tip": null, "coupons": ["x"#).unwrap();
    assert_eq!((&order(&live).lines, &order(&live).tip), (&None, &None));
    assert_eq!(order(&live).coupons.as_deref().unwrap(), ["x"]);
    live.push(r#""]}"#).unwrap();
    assert_eq!(live.finish_with_repairs().unwrap().1.len(), 2);
}

#[test]
fn the_view_stops_at_the_limit_on_memory() {
    let options = Options::new().max_decoded_bytes(10 * size_of::<String>());
    let mut live = Live::<Tool>::with_options("place_order", &options).unwrap();
    live.push(&format!(r#"{{"coupons": [{}"#, r#""a","#.repeat(100))).unwrap();
    assert_eq!(order(&live).coupons.as_ref().unwrap().len(), 10);
}
