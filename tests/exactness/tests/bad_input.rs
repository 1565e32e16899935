//! Hostile arguments get the right verdict or a short refusal, on a 2 MiB stack and within 1 GiB.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use toolcast_runtime::FaultKind::{self, DuplicateItem, DuplicateKey, Limit, Pattern, UnknownKey};

toolcast_runtime::include_tools!("bad_input");

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: both methods pass their arguments to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (now, most) = HELD.get();
        HELD.set((now + layout.size(), most.max(now + layout.size())));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        let (now, most) = HELD.get();
        HELD.set((now.saturating_sub(layout.size()), most));
        // SAFETY: `alloc` got the block from the system's allocator.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The kind of the first fault, if any. Lenient parsing has to give the same verdict.
#[track_caller]
fn fault(tool: &str, text: &str) -> Option<FaultKind> {
    let parse = || {
        let error = Call::parse(tool, text).err();
        let is_repaired = error.is_some() && Call::parse_lenient(tool, text).is_ok();
        (error, is_repaired, HELD.get().1)
    };
    let (error, is_repaired, most) = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, parse);
        thread.expect("a thread starts").join().expect("parsing does not panic")
    });
    assert!(most < 1 << 30, "parsing held {most} bytes");
    assert!(!is_repaired);
    let error = error?;
    assert!(error.to_string().len() <= 4096 && error.faults().len() <= 20, "{error}");
    Some(error.faults()[0].kind())
}

#[track_caller]
fn fault_in(key: &str, value: &str) -> Option<FaultKind> {
    fault("typed", &format!(r#"{{"{key}":{value}}}"#))
}

fn nested(open: &str, core: &str, close: &str, levels: usize) -> String {
    [&open.repeat(levels), core, &close.repeat(levels)].concat()
}

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

#[test]
fn nesting_stops_at_127_levels() {
    for (key, open, close) in [
        ("free", "[", "]"),
        ("checked", "[", "]"),
        ("unique", "[", "]"),
        ("next", r#"{"next":"#, "}"),
    ] {
        assert_eq!(fault_in(key, &nested(open, "{}", close, 125)), None, "{key}");
        assert_eq!(fault_in(key, &nested(open, "{}", close, 126)), Some(Limit), "{key}");
        assert_eq!(fault_in(key, &nested(open, "{}", close, 100_000)), Some(Limit), "{key}");
        assert_eq!(fault_in(key, &open.repeat(100_000)), Some(Limit), "{key}");
    }
}

#[test]
fn text_stops_at_16_mib() {
    let quoted = |bytes: usize| format!("\"{}\"", "a".repeat(bytes - r#"{"text":""}"#.len()));
    assert_eq!(fault_in("text", &quoted(16 << 20)), None);
    assert_eq!(fault_in("text", &quoted((16 << 20) + 1)), Some(Limit));
    assert_eq!(fault_in("text", &quoted(17 << 20)), Some(Limit));
}

#[test]
fn a_huge_exponent_is_past_a_limit() {
    for key in ["whole", "real", "even", "free", "checked"] {
        assert_eq!(fault_in(key, "1e999999999"), Some(Limit), "{key}");
        assert_eq!(fault_in(key, "0e999999999"), None, "{key}");
    }
    assert_eq!(fault_in("whole", "1e-999999999"), Some(FaultKind::WrongType));
    assert_eq!(fault_in("even", "1e-999999999"), Some(FaultKind::NotMultiple));
}

#[test]
fn a_key_is_a_duplicate_at_any_depth_however_it_is_escaped() {
    for twice in [r#"{"whole":1,"whole":1}"#, r#"{"whole":1,"\u0077hol\u0065":1}"#] {
        assert_eq!(fault("typed", twice), Some(DuplicateKey));
        assert_eq!(fault_in("counts", twice), Some(DuplicateKey));
        assert_eq!(fault_in("next", &nested(r#"{"next":"#, twice, "}", 100)), Some(DuplicateKey));
        for key in ["free", "checked", "unique"] {
            assert_eq!(fault_in(key, &nested("[", twice, "]", 100)), Some(DuplicateKey), "{key}");
        }
    }
    assert_eq!(fault_in("free", r#"{"😀/":1,"\uD83D\ude00\/":2}"#), Some(DuplicateKey));
    assert_eq!(fault("late_tag", r#"{"last":"a","l\u0061st":"b"}"#), Some(DuplicateKey));
}

#[test]
fn a_recursive_union_whose_branch_shows_last() {
    for tool in ["late_tag", "late_type", "late_overlap", "late_unevaluated"] {
        for levels in [60, 125] {
            let around = |core| nested(r#"{"next":"#, core, r#","last":"b"}"#, levels);
            assert_eq!(fault(tool, &around(r#"{"last":"b"}"#)), None, "{tool}");
            for core in [r#"{"last":[]}"#, r#"{"last":"b","stray":1}"#] {
                let found = fault(tool, &around(core));
                assert!(
                    found.is_some_and(|kind| kind != Limit && kind != FaultKind::Other),
                    "{tool}: {found:?}"
                );
            }
        }
    }
}

#[test]
fn a_nested_repeat_on_a_long_near_miss() {
    let letters = "a".repeat(100_000);
    assert_eq!(fault_in("nested_repeat", &format!("\"{letters}\"")), None);
    assert_eq!(fault_in("nested_repeat", &format!("\"{letters}!\"")), Some(Pattern));
}

#[test]
fn a_spent_budget_is_not_a_miss_under_not() {
    assert_eq!(fault_in("not_backtracking", r#""aaaa!""#), None);
    assert_eq!(fault_in("not_backtracking", r#""aaaa""#), Some(FaultKind::Forbidden));
    assert_eq!(fault_in("not_backtracking", &format!("\"{}!\"", "a".repeat(100))), Some(Limit));
}

#[test]
fn a_million_tiny_objects() {
    let objects = |count: usize| format!(r#"[{}{{"":0}}]"#, r#"{"":0},"#.repeat(count - 1));
    assert_eq!(fault_in("free", &objects(1_000_000)), Some(Limit));
    // A map of one member takes as much memory as one of eleven.
    let chain = nested(r#"{"":"#, "0", "}", 99);
    assert_eq!(fault_in("free", &format!("[{}]", joined(9_999, |_| chain.clone()))), Some(Limit));
    assert_eq!(fault_in("free", &objects(200_000)), None);
}

#[test]
fn many_unique_items() {
    let items = joined(200_000, |at| if at % 2 == 0 { at.to_string() } else { format!("[{at}]") });
    assert_eq!(fault_in("unique", &format!("[{items}]")), None);
    assert_eq!(fault_in("unique", &format!("[{items},[1.0]]")), Some(DuplicateItem));
}

#[test]
fn many_escaped_strings() {
    let items = r#""a\n\u00e9","#.repeat(200_000);
    assert_eq!(fault_in("texts", &format!(r#"[{items}""]"#)), None);
    assert_eq!(fault_in("texts", &format!(r#"[{items}"\ud800"]"#)), Some(FaultKind::Syntax));
}

#[test]
fn many_unknown_keys() {
    let object = format!("{{{}}}", joined(200_000, |at| format!(r#""k{at}":0"#)));
    assert_eq!(fault("typed", &object), Some(UnknownKey));
    assert_eq!(fault_in("counts", &object), None);
}
