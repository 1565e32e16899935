//! `Live` against `parse`, on a text that is split at random. It never refuses a valid call, and
//! the split changes nothing that it shows.
#![no_main]

use std::hash::{DefaultHasher, Hash, Hasher};

use libfuzzer_sys::fuzz_target;
use toolcast_runtime::{Live, Options, RepairKind, serde_json};

toolcast_runtime::include_tools!("decoders");

/// Fragments of up to 8 bytes, chosen by the text itself so that its seeds stay readable.
fn split(text: &str) -> Vec<&str> {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let (mut rest, mut fragments) = (text, Vec::new());
    while !rest.is_empty() {
        hasher.write_u8(0);
        let wanted = (hasher.finish() as usize % 9).min(rest.len());
        let end = (wanted..).find(|&end| rest.is_char_boundary(end)).unwrap();
        fragments.push(&rest[..end]);
        rest = &rest[end..];
    }
    fragments
}

fn follow(tool: Tool, options: &Options, fragments: &[&str]) -> Live<Tool> {
    let mut live = Live::with_options(tool.name(), options).unwrap();
    for fragment in fragments {
        let before = live.refusal().cloned();
        let refusal = live.push(fragment).err();
        assert!(before.is_none() || before == refusal, "{tool}: the refusal changed");
        for added in live.added() {
            assert!(!added.text().is_empty(), "{tool}: nothing was added");
            live.is_finished(added.pointer());
        }
    }
    let snapshot = serde_json::from_str::<&serde_json::value::RawValue>(&live.snapshot_json())
        .map(|json| json.get().starts_with('{'));
    assert!(matches!(snapshot, Ok(true)), "{tool}: {} is no object", live.snapshot_json());
    live
}

fuzz_target!(|text: &str| {
    let (fragments, nulls) = (split(text), Options::new().allow(RepairKind::NullAsAbsent));
    for options in [Options::new(), nulls, Options::lenient()] {
        for &tool in Tool::ALL {
            let (live, whole) =
                (follow(tool, &options, &fragments), follow(tool, &options, &[text]));
            let parsed = Call::parse_with(tool.name(), text, &options);
            assert!(live.refusal().is_none() || parsed.is_err(), "{tool}: a valid call is refused");
            if live.refusal().or(whole.refusal()).is_none() {
                assert_eq!(live.snapshot_json(), whole.snapshot_json(), "{tool}");
                assert_eq!(live.partial(), whole.partial(), "{tool}");
            }
            assert_eq!(live.finish_with_repairs(), parsed, "{tool}");
        }
    }
});
