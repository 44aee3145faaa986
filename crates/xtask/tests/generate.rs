//! `cargo xtask generate`, as a developer runs it.

use std::process::Command;

#[test]
fn ignore_changes_has_a_tag_and_an_entry_for_each_step_of_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let status = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .args(["generate", "ignore-changes", "12"])
        .arg(folder.path())
        .status()
        .unwrap();
    assert!(status.success());

    let text = std::fs::read_to_string(folder.path().join("main.tf")).unwrap();
    assert_eq!(text.matches("resource ").count(), 1);
    assert_eq!(text.matches(" = \"value\"\n").count(), 12);
    assert_eq!(text.matches(",\n").count(), 12);
    assert_eq!(text.matches("tags[\"Tag").count(), 6);
}
