//! A call allocates only for what its result owns.

use allocation_counter::measure;
use toolcast_end_to_end::shop::{Call, Tool, dispatch, dispatch_async};
use toolcast_runtime::{Context, Live};

use crate::dispatch::{Shop, block_on};

fn allocations(run: impl FnOnce()) -> u64 {
    measure(run).count_total
}

#[test]
fn numbers_booleans_enums_and_short_bounded_strings_allocate_nothing() {
    let search = r#"{"limit": 7, "query": "tides", "search_type": "news"}"#;
    assert_eq!(
        allocations(|| assert!(toolcast_end_to_end::Call::parse("web_search", search).is_ok())),
        0
    );
    assert_eq!(
        allocations(|| assert!(
            Call::parse("edit_order", r#"{"urgent":false,"note":null}"#).is_ok()
        )),
        0
    );
}

#[test]
fn a_short_string_allocates_only_if_it_has_an_escape() {
    for (query, expected) in [("é".repeat(16), 0), ("é".repeat(17), 1), (r"a\n".into(), 1)] {
        let text = format!(r#"{{"query":"{query}"}}"#);
        let parse = || assert!(toolcast_end_to_end::Call::parse("web_search", &text).is_ok());
        assert_eq!(allocations(parse), expected, "{query}");
    }
}

#[test]
fn a_string_is_one_allocation() {
    assert_eq!(
        allocations(|| assert!(
            Call::parse("find_items", r#"{"query":"lamp","limit":1e2}"#).is_ok()
        )),
        1
    );
}

#[test]
fn dispatch_allocates_nothing() {
    assert_eq!(allocations(|| assert!(dispatch(&Shop, "ping", "{}", &Context::new()).is_ok())), 0);
    assert_eq!(
        allocations(|| assert!(
            block_on(dispatch_async(&Shop, "ping", "{}", &Context::new())).is_ok()
        )),
        0
    );
}

/// The text has no escapes, since the counter takes the decoder's buffer twice while it grows.
#[test]
fn a_live_call_takes_about_twice_its_size() {
    let text = format!(r#"{{"query":"{}"}}"#, "A sentence of a very long query. ".repeat(25_000));
    let follow = || {
        let mut live = Live::<Tool>::new("find_items").unwrap();
        for fragment in text.as_bytes().chunks(7) {
            live.push(str::from_utf8(fragment).unwrap()).unwrap();
        }
        assert!(live.partial().is_some());
        live
    };
    let mut live = None;
    let held = measure(|| live = Some(follow())).bytes_current;
    assert!(held as f64 <= 2.15 * text.len() as f64, "{held} bytes for {}", text.len());
    let more = measure(|| assert!(live.take().unwrap().finish().is_ok())).bytes_max;
    assert!(more as f64 <= 0.15 * text.len() as f64, "{more} more bytes to finish");
}
