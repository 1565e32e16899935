//! Any file gives code or diagnostics, under both readings: never a panic or an internal error.
#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, process};

use libfuzzer_sys::fuzz_target;
use toolcast_codegen::{Builder, Reading};

static DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| {
    let directory = env::temp_dir().join(format!("toolcast-fuzz-{}", process::id()));
    fs::create_dir_all(&directory).expect("the temporary directory is writable");
    directory
});

// The first byte picks the format and the reading, and the rest is the file.
fuzz_target!(|input: &[u8]| {
    let Some((&choice, content)) = input.split_first() else { return };
    let extension = ["json", "yaml", "jsonc", "jsonl"][usize::from(choice % 4)];
    let reading = if choice & 4 == 0 { Reading::Strict } else { Reading::Standard };
    let file = DIRECTORY.join("tool").with_extension(extension);
    fs::write(&file, content).expect("the temporary directory is writable");
    let outcome = Builder::new(&*DIRECTORY).reading(reading).generate();
    fs::remove_file(&file).expect("the file was just written");
    let report = match outcome {
        Ok(generated) => generated.warnings().to_string(),
        Err(diagnostics) => diagnostics.to_string(),
    };
    assert!(!report.contains("this is a bug in toolcast"), "{report}");
});
