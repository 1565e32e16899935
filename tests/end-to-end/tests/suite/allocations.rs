//! A call allocates only for what its result owns.

use allocation_counter::measure;
use toolcast_end_to_end::shop::{Call, dispatch, dispatch_async};
use toolcast_runtime::Context;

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
