//! The program itself. Having this test also makes Cargo build it for the gateway's.

use std::process::Command;

#[test]
fn a_missing_directory_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_mcp-files"));
    let output = command.arg(folder.path().join("nowhere")).output().unwrap();
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("nowhere")
    );
}
