//! Has Cargo build a command, and reads from its messages where that is.

use std::collections::HashMap;
use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tinyjson::JsonValue;

/// Builds the binary of the package `name`, in one `cargo build` with all that `options` add.
pub fn build(name: &str, options: &[&str]) -> io::Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--message-format=json-render-diagnostics", "--package", name]);
    // A person who waits sees Cargo's progress. A log gets only its errors.
    if !io::stderr().is_terminal() {
        cargo.arg("--quiet");
    }
    let built = cargo.args(options).stderr(Stdio::inherit()).output()?;
    if !built.status.success() {
        return Err(io::Error::other("see Cargo's message above"));
    }
    let messages = String::from_utf8_lossy(&built.stdout);
    let is_ours = |path: &PathBuf| path.file_stem() == Some(name.as_ref());
    let found = messages.lines().rev().filter_map(executable).find(is_ours);
    found.ok_or_else(|| io::Error::other("Cargo made no such program"))
}

fn executable(message: &str) -> Option<PathBuf> {
    let message: JsonValue = message.parse().ok()?;
    let fields: &HashMap<_, _> = message.get()?;
    fields.get("executable")?.get::<String>().map(PathBuf::from)
}
