//! The command's refusals. None of these needs Node.

use std::process::Command;

fn refusal(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_same-order"));
    let output = command.args(arguments).env("PATH", env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn without_node_it_says_so_and_fails() {
    assert!(refusal(&[]).contains("needs Node 20 or later on the PATH"));
}

#[test]
fn zero_cases_is_not_a_pass() {
    assert!(refusal(&["--cases", "0"]).contains("--cases"));
}
