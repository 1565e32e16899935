//! Generated decoders against the checker. What they accept round-trips, and what they refuse is explained.
#![no_main]

use libfuzzer_sys::fuzz_target;
use toolcast_core::check::Checker;
use toolcast_core::json::Limits;
use toolcast_core::schema::Steps;
use toolcast_runtime::{FaultKind, Toolset};

toolcast_runtime::include_tools!("decoders");

fn checker_accepts(tool: Tool, text: &str) -> bool {
    let spec = tool.spec();
    let verdict =
        Checker::new(text, Limits::DEFAULT).accepts(spec.rules, spec.root(), 0, &mut Steps::new());
    verdict == Ok(true)
}

fuzz_target!(|text: &str| {
    for &tool in Tool::ALL {
        match Call::parse(tool.name(), text) {
            Ok(call) => {
                assert!(checker_accepts(tool, text), "{tool}: only the decoder accepts");
                let written = call.arguments_json();
                match Call::parse(tool.name(), &written) {
                    Ok(again) => assert_eq!(again, call, "{tool}"),
                    Err(error) => panic!("{tool}: {written} is refused: {error}"),
                }
            }
            Err(error) => {
                assert!(!error.faults().is_empty(), "{tool}: no fault");
                assert!(error.to_string().len() <= 4096, "{tool}: a long message");
                // The checker reads one value, and knows nothing of Rust's ranges.
                let beyond_the_checker = error
                    .faults()
                    .iter()
                    .any(|fault| matches!(fault.kind(), FaultKind::Syntax | FaultKind::Limit));
                assert!(beyond_the_checker || !checker_accepts(tool, text), "{tool}: {error}");
                if let Ok((_, repairs)) = Call::parse_lenient(tool.name(), text) {
                    assert!(!repairs.is_empty(), "{tool}: a silent repair");
                }
            }
        }
    }
});
